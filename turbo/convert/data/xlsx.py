"""Excel workbooks: one table per sheet, under the sheet's name."""

import io
import warnings
from collections.abc import Callable, Iterator
from datetime import date, datetime, time, timedelta
from functools import cache
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.reader.excel import ExcelReader

from turbo.convert.data.header import Row, table_of
from turbo.convert.data.tree import CELL_BREAK, Node, Object
from turbo.convert.zip_guard import check_zip
from turbo.system.errors import Failure

MAX_CELLS = 10_000_000  # in a workbook; the empty cells and rows before a filled one count too
_LAST_ROW = 1 << 20  # in Excel; openpyxl makes up every empty row before any number


def read_xlsx(data: bytes) -> Node:
    check_zip(data)
    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns of every feature that it could not write back
            sheets = _sheets(data)
    except (Failure, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part makes it raise
        raise Failure(f"the file is damaged, or is no XLSX workbook: {' '.join(str(error).split())[:200]}") from None
    if not sheets:
        raise Failure("the workbook holds no cells")
    return Object(tuple(sheets), list(sheets.values()))


def _sheets(data: bytes) -> dict[str, Node]:
    @cache
    def workbook(results: bool) -> Any:
        return openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=results, keep_links=False)

    room = MAX_CELLS

    def counted(rows: Iterator[Row]) -> Iterator[Row]:
        nonlocal room
        for row in rows:
            room -= len(row) or 1
            if room < 0:
                raise Failure(f"the workbook spans more than {MAX_CELLS:,} cells")
            yield row

    book = workbook(False)
    # openpyxl passes over a sheet whose part is missing.
    if len(book.sheetnames) < len(_listed_sheets(data)):
        raise Failure("the workbook is damaged: one of its sheets is missing")
    tables = {sheet.title: table_of(counted(_rows(workbook, sheet.title))) for sheet in book.worksheets}
    return {name: table for name, table in tables.items() if table}


def _listed_sheets(data: bytes) -> list[Any]:
    reader: Any = ExcelReader(io.BytesIO(data), read_only=True, keep_links=False)
    reader.read_manifest()
    reader.read_workbook()
    return list(reader.parser.sheets)


def _rows(workbook: Callable[[bool], Any], title: str) -> Iterator[Row]:
    """A formula gives its stored result, or itself where the program that wrote the file stored none."""
    results = None
    for number, cells in enumerate(_cells(workbook(False)[title])):
        if number == _LAST_ROW:
            raise Failure(f"the workbook is damaged: a sheet goes on past row {_LAST_ROW:,}")
        if results is None and any(cell.data_type == "f" for cell in cells):
            results = islice(_cells(workbook(True)[title]), number, None)
        shown = cells if results is None else map(_result, cells, next(results))
        yield [_text(cell.value) for cell in shown]


def _cells(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # the stored ones are often wrong
    yield from sheet.iter_rows()


def _result(formula: Any, result: Any) -> Any:
    return formula if result.value is None and result.data_type != "str" else result


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case str():
            return value.replace("_x000D_", "").replace(CELL_BREAK, " ")
        case bool():
            return "TRUE" if value else "FALSE"
        case float():
            return f"{value:.15g}"  # Excel's own precision; the digits beyond differ from one save to the next
        case int():
            return str(value)
        case datetime():
            return value.isoformat(" ").removesuffix(" 00:00:00")
        case date() | time():
            return value.isoformat()
        case timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(getattr(value, "text", "") or "")  # an array formula
