"""Excel workbooks: one table per sheet, under the sheet's name."""

import io
import zipfile
from collections.abc import Iterator

from lxml import etree
from openpyxl.formula.tokenizer import TokenizerError
from openpyxl.formula.translate import TranslatorError

from turbo.convert.data.header import Row, table_of
from turbo.convert.data.tree import CELL_BREAK, LINK, Node, Object, Table
from turbo.convert.data.xlsx_cells import CellReader, Sheet, SheetRow
from turbo.convert.data.xlsx_parts import Workbook
from turbo.convert.zip_guard import check_zip
from turbo.syntax.urls import is_web, without_tracking
from turbo.system.errors import Failure


def read_xlsx(data: bytes) -> Node:
    check_zip(data)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            book = Workbook(archive)
            reader = CellReader(book)
            tables = [(title, table) for title, part in book.sheets() if (table := _table(reader.sheet(part)))]
    except (etree.XMLSyntaxError, IndexError, OverflowError, ValueError, TokenizerError, TranslatorError) as error:
        raise Failure(f"the file is damaged, or is no XLSX workbook: {' '.join(str(error).split())[:200]}") from None
    if not tables:
        raise Failure("the workbook holds no cells")
    return Object(tuple(title for title, _ in tables), [table for _, table in tables])


def _table(sheet: Sheet) -> Node:
    """Return the sheet's table with its links, or None for a blank sheet."""
    table = table_of(_with_gaps(sheet.rows))
    if table is None:
        return None
    start = len(sheet.rows) - len(table.rows)
    table.above += [link for row in sheet.rows[:start] for link in _links(sheet, row).values()]
    if sheet.links:
        _add_link_columns(table, [_links(sheet, row) for row in sheet.rows[start:]])
    return table


def _with_gaps(rows: list[SheetRow]) -> Iterator[Row]:
    """Yield the rows, and an empty one for each run of blank rows, since those help to find the header."""
    previous = 0
    for number, cells in rows:
        if number > previous + 1:
            yield []
        yield cells.split(CELL_BREAK)
        previous = number


def _links(sheet: Sheet, row: SheetRow) -> dict[int, str]:
    """Return the targets in a row by column, except on empty cells and on those that spell their own target."""
    targets = sheet.links.get(row.number, {})
    return {
        at: without_tracking(target) if is_web(target) else target
        for at, text in enumerate(map(str.strip, row.cells.split(CELL_BREAK) if targets else ()))
        if text and (target := targets.get(at)) and text.rstrip("/") != target.removeprefix("mailto:").rstrip("/")
    }


def _add_link_columns(table: Table, links: list[dict[int, str]]) -> None:
    """Give each column that has links a second one, `NAME.link`, so that a new target changes no row's key."""
    names, linked = table.names, sorted({at for row in links for at in row})
    table.columns += [names[at] + LINK for at in linked]
    table.links = range(len(names), len(table.columns))
    for place, targets in enumerate(links):
        if targets:
            padding = [""] * (len(names) - table.rows[place].count(CELL_BREAK) - 1)
            table.rows[place] = CELL_BREAK.join([table.rows[place], *padding, *(targets.get(at, "") for at in linked)])
