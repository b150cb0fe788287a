"""Telling a table of data from one that lays out a page, and finding its grid."""

import re

from turbo.convert.blocks import Attributes, Piece
from turbo.convert.html import parser
from turbo.convert.html.parser import Node

MAX_SPAN = 100

_LONG_CELL = 1000
_ICON_SIGNS = {r"check|tick(?!et|y)|\byes\b": "✓", r"\b(?:times|xmark|cross|close|minus|no|x)(?![\w-]*\d)\b": "✗"}
_ICON_FONT = re.compile(r"\b(?:fa|bi|mdi|lucide|\w*icons?)-+(check|tick|times|xmark|cross|close|x)\b")
_ICON_FILE = re.compile(r"(?i)(?:^|/)(?![\w-]*(?:spacer|pixel|blank|clear|trans))([a-z_-]{1,20})\.(?:png|gif|svg)\b")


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
        self.covered: dict[int, list[Piece]] = {}  # its columns that a merged cell reaches, with that cell's text
        self._row = -1
        self.reaching: dict[int, tuple[int, list[Piece]]] = {}  # by column, a merged cell's last row and its text
        self._are_headers: list[bool] = []  # for each cell that has text

    def start_row(self) -> None:
        self.cells, self._are_headers = [], []
        self._row += 1
        if self.reaching:
            self.reaching = {column: cell for column, cell in self.reaching.items() if cell[0] >= self._row}
        self.covered = {column: pieces for column, (_, pieces) in self.reaching.items()}

    def add(self, pieces: list[Piece], tag: str | None, attributes: Attributes) -> None:
        while len(self.cells) in self.covered:
            self.cells.append([])
        columns, rows = _span(attributes.get("colspan")), _span(attributes.get("rowspan"))
        if rows > 1 or columns > 1:
            reached = range(len(self.cells), len(self.cells) + columns)
            self.reaching |= dict.fromkeys(reached, (self._row + rows - 1, pieces))
            self.covered |= dict.fromkeys(reached[1:], pieces)
        self.cells += [pieces, *[[]] * (columns - 1)]
        if pieces:
            is_bold = self._row == 0 and all(piece.is_bold or piece.text.isspace() for piece in pieces)
            self._are_headers.append(tag == "th" or is_bold)

    @property
    def is_one_cell(self) -> bool:
        return list(self.covered) == list(range(1, len(self.cells))) and all(
            pieces is self.cells[0] for pieces in self.covered.values()
        )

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
    files = (_ICON_FILE.search(parser.get(one, "src")) for one in inner if one.tag == "img")
    file = next((found[1] for found in files if found), "")
    return _sign(names) or _sign(file) or file


def icon_before(item: Node) -> str:
    """Return the tick or the cross of an icon font that leads a list item."""
    first = item.first_child
    if first and first.is_text_node and (first.text_content or "").isspace():
        first = first.next
    if not first or first.tag not in ("i", "svg", "span"):
        return ""
    found = _ICON_FONT.search(parser.get(first, "class"))
    return _sign(found[1]) if found and not first.text().strip() and not parser.get(first, "aria-label") else ""


def _sign(names: str) -> str:
    return next((sign for pattern, sign in _ICON_SIGNS.items() if re.search(pattern, names)), "")


def _span(written: str | None) -> int:
    found = re.match(r"\s*([0-9]{1,9})", written) if written else None
    return min(max(int(found[1]), 1), MAX_SPAN) if found else 1
