"""Telling a table of data from one that lays out a page, and finding its grid."""

import re

from turbo.convert.blocks import Attributes, Piece
from turbo.convert.html import parser
from turbo.convert.html.parser import Node

MAX_SPAN = 100

_LONG_CELL = 1000
_ICON_SIGNS = {r"check|tick|\byes\b": "✓", r"\b(?:times|xmark|cross|close|minus|no|x)(?![\w-]*\d)\b": "✗"}


def holds_data(table: Node) -> bool:
    """Whether rows of cells show all that the table holds, and show it better than paragraphs would."""
    if parser.get(table, "role") in ("presentation", "none"):
        return False
    if any(part.css_first("table, pre") for part in table.iter() if part.is_element_node):
        return False
    if not any(len(row.css("td, th")) > 1 for row in table.css("tr")):
        return False
    if table.css_first("th"):
        return True
    is_long = (len(cell.text()) >= _LONG_CELL and parser.size(cell) >= _LONG_CELL for cell in table.css("td"))
    return not table.css_first("h1, h2, h3, blockquote") and not any(is_long)


class Grid:
    """Puts each row's cells into their columns. Where a merged cell reaches, there is an empty one."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.cells: list[list[Piece]] = []  # of the row at hand
        self._row = -1
        self._reaching: dict[int, int] = {}  # column → the last row that a cell from above covers
        self._are_headers: list[bool] = []  # for each cell that has text

    def start_row(self) -> None:
        self.cells, self._are_headers = [], []
        self._row += 1

    def add(self, pieces: list[Piece], tag: str | None, attributes: Attributes) -> None:
        while self._reaching.get(len(self.cells), -1) >= self._row:
            self.cells.append([])
        columns, rows = _span(attributes.get("colspan")), _span(attributes.get("rowspan"))
        if rows > 1:
            self._reaching |= dict.fromkeys(range(len(self.cells), len(self.cells) + columns), self._row + rows - 1)
        self.cells += [pieces, *[[]] * (columns - 1)]
        if pieces:
            is_bold = self._row == 0 and all(piece.is_bold or piece.text.isspace() for piece in pieces)
            self._are_headers.append(tag == "th" or is_bold)

    @property
    def has_only_headers(self) -> bool:
        """Whether the row at hand names the columns. Many tables only set their first row in bold."""
        return all(self._are_headers) and (self._row == 0 or len(self._are_headers) > 1)


def icon_in(cell: Node) -> str:
    """Return the words for an icon that is all a cell holds, such as the tick in a table of plans."""
    if cell.css_first("input, button"):
        return ""
    inner = [one for one in cell.css("*") if one.mem_id != cell.mem_id]
    for one in inner:
        title = one.text() if one.tag == "title" else "" if one.tag == "img" else parser.get(one, "title")
        if label := parser.get(one, "aria-label") or title:
            return label
    names = " ".join(parser.get(one, "class") for one in inner if one.tag in ("i", "svg", "span"))
    return next((sign for pattern, sign in _ICON_SIGNS.items() if re.search(pattern, names)), "")


def _span(written: str | None) -> int:
    found = re.match(r"\s*([0-9]{1,9})", written) if written else None
    return min(max(int(found[1]), 1), MAX_SPAN) if found else 1
