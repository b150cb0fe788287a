"""The text and the link of each cell in a workbook's sheet."""

import re
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from lxml import etree
from openpyxl.formula.translate import Translator
from openpyxl.utils.cell import column_index_from_string, get_column_letter, range_boundaries
from openpyxl.utils.datetime import from_excel, from_ISO8601

from turbo.convert.data.tree import CELL_BREAK
from turbo.convert.data.xlsx_parts import Workbook, relationship_id, rich_text
from turbo.syntax.xmltree import local_name
from turbo.system.errors import Failure

MAX_CELLS = 10_000_000  # in a workbook; the empty cells and rows before a filled one count too

_LAST_ROW, _LAST_COLUMN = 1 << 20, 1 << 14  # in Excel
_HYPERLINK = re.compile(r'(?i)\s*HYPERLINK\(\s*"([^"#][^"]*)"\s*[,)]')


class SheetRow(NamedTuple):
    number: int  # from 1
    cells: str  # joined by CELL_BREAK


class Sheet(NamedTuple):
    rows: list[SheetRow]  # those that are not blank, from the top
    links: dict[int, dict[int, str]]  # the target, by the row's number and the column's index


class CellReader:
    """Reads the sheets of one workbook, and counts their cells against the limit."""

    def __init__(self, book: Workbook) -> None:
        self._book = book
        self._room = MAX_CELLS
        self._shared_formulas: dict[str | None, tuple[str, str]] = {}  # each with the cell that spells it out

    def sheet(self, part: str) -> Sheet:
        sheet, related = Sheet([], {}), self._book.relationships(part)
        number = height = width = 0
        for element in self._book.elements(part, "row", "hyperlink"):
            if local_name(element) == "row":
                number = int(float(element.get("r") or number + 1))
                self._count(max(min(number, _LAST_ROW) - height - 1, 0))
                if number > _LAST_ROW:
                    raise Failure(f"the workbook is damaged: a sheet goes on past row {_LAST_ROW:,}")
                cells = self._row(element, number, sheet)
                height, width = max(height, number), max(width, len(cells))
                if any(map(str.strip, cells)):
                    sheet.rows.append(SheetRow(number, CELL_BREAK.join(cells)))
            elif found := related.get(relationship_id(element)):
                target = "#".join(filter(None, [found.target, element.get("location")]))
                self._link(sheet, element.get("ref", ""), target, height, width)
        sheet.rows.sort(key=lambda row: row.number)
        return sheet

    def _count(self, cells: int) -> None:
        self._room -= cells
        if self._room < 0:
            raise Failure(f"the workbook spans more than {MAX_CELLS:,} cells")

    def _link(self, sheet: Sheet, cells: str, target: str, height: int, width: int) -> None:
        try:
            left, top, right, bottom = range_boundaries(cells)
        except ValueError:
            return  # the link is on no cell
        columns = range((left or 1) - 1, min(right or width, width))
        for number in range(top or 1, min(bottom or height, height) + 1):
            self._count(len(columns) or 1)
            sheet.links.setdefault(number, {}).update(dict.fromkeys(columns, target))

    def _row(self, row: etree._Element, number: int, sheet: Sheet) -> list[str]:
        cells: list[str] = []
        column = 0
        for cell in row.iterchildren("{*}c"):
            letters = cell.get("r", "").rstrip("0123456789").strip("$")
            column = column_index_from_string(letters) if letters else column + 1
            if column > _LAST_COLUMN:
                raise Failure(f"the workbook is damaged: a sheet goes on past column {_LAST_COLUMN:,}")
            inner = {local_name(child): child for child in cell}
            text = self._stored(cell, inner)
            if (formula := inner.get("f")) is not None:
                text = self._with_formula(text, formula, f"{get_column_letter(column)}{number}")
                if link := _HYPERLINK.match(formula.text or ""):
                    sheet.links.setdefault(number, {})[column - 1] = link[1]
            if text:
                cells += [""] * (column - len(cells))
                cells[column - 1] = text.replace("_x000D_", "").replace(CELL_BREAK, " ")
        self._count(max(len(cells), len(row), 1))
        return cells

    def _stored(self, cell: etree._Element, inner: dict[str, etree._Element]) -> str | None:
        """Return the text of the value that a cell stores, or None if it stores none."""
        kind = cell.get("t", "n")
        if "is" in inner:
            return rich_text(inner["is"])
        if "v" not in inner:
            return None
        written = inner["v"].text
        if not written:
            return "" if kind == "str" else None
        if kind == "s":
            return self._book.strings[int(written)]
        if kind == "b":
            return "FALSE" if written.strip().lower() in ("0", "false") else "TRUE"
        try:
            if kind == "n":
                return self._number(written, cell.get("s", "0"))
            return _moment(from_ISO8601(written)) if kind == "d" else written
        except (OverflowError, ValueError):
            return written  # text that is labelled as a number, or a number that no calendar has

    def _number(self, written: str, style: str) -> str:
        number = float(written) if "." in written or "e" in written.lower() else int(written)
        if style in self._book.date_styles:
            return _moment(from_excel(number, self._book.epoch, timedelta=style in self._book.duration_styles))
        # Excel's own precision; the digits beyond differ from one save to the next.
        return f"{number:.15g}" if isinstance(number, float) else str(number)

    def _with_formula(self, result: str | None, formula: etree._Element, place: str) -> str:
        """Return the stored result, or the formula itself where the program that wrote the file stored none."""
        written, group = f"={formula.text or ''}", formula.get("si")
        if formula.text and group:
            self._shared_formulas[group] = written, place
        if result is not None:
            return result
        if not formula.text and group in self._shared_formulas:
            return str(Translator(*self._shared_formulas[group]).translate_formula(place))
        return written


def _moment(value: date | time | timedelta | None) -> str:
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return value.isoformat() if value else ""
