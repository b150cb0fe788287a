"""Decimal commas, which a spreadsheet writes or not by the language of the machine that saves the file."""

import re

from turbo.convert.data.tree import CELL_BREAK, Table

_COMMA_NUMBER = re.compile(r"[-+]?(?:\d++|[1-9]\d{0,2}(?>[. \xa0\u202f]\d{3})++)(?:,\d++(?:[eE][-+]?\d++)?)?")
_ANY_NUMBER = re.compile(r"[-+]?[\d.,]*\d")
_MAY_BE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_MARK = re.compile("[,.\xa0\u202f]")
_TO_POINT = str.maketrans(",", ".", ". \xa0\u202f")


def use_decimal_points(table: Table) -> None:
    """Respell `1.234,50` as `1234.50` in the columns that can be read in no other way."""
    columns = _comma_columns(table)
    for number, row in enumerate(table.rows if columns else ()):
        cells = row.split(CELL_BREAK)
        for at in columns:
            if at < len(cells) and _COMMA_NUMBER.fullmatch(cell := cells[at].strip()):
                cells[at] = cell.translate(_TO_POINT)
        table.rows[number] = CELL_BREAK.join(cells)


def _comma_columns(table: Table) -> set[int]:
    """Return the columns whose numbers surely have a decimal comma.

    `1,234` or `1.234` alone proves nothing, and `1.5` or `1,2,3` shows that a column is something else.
    """
    if not any("," in row for row in table.rows):
        return set()
    marked, certain, refuted = set(), set(), set()
    for row in table.rows:
        for at, written in enumerate(row.split(CELL_BREAK)):
            if at in refuted or not _MARK.search(written):
                continue
            cell = written.strip()
            if not _COMMA_NUMBER.fullmatch(cell):
                if _ANY_NUMBER.fullmatch(cell):
                    refuted.add(at)
            elif "," in cell or "." not in cell:
                marked.add(at)
                if "," in cell and not _MAY_BE_THOUSANDS.fullmatch(cell):
                    certain.add(at)
    return marked - refuted if certain - refuted else set()
