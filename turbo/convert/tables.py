"""Telling a table of data from one that lays out a page, and finding its grid."""

import re
from collections.abc import Iterator

from lxml import etree

MAX_SPAN = 100

_ROWS = etree.XPath(".//tr")
_CELLS = etree.XPath(".//*[self::td or self::th]")  # libxml2 takes quadratic time for a union with "|"
_LONG_CELL = 1000


def holds_data(table: etree._Element) -> bool:
    """Whether rows of cells show all that the table holds, and show it better than paragraphs would."""
    if table.get("role") in ("presentation", "none") or next(table.iterdescendants("table", "pre"), None) is not None:
        return False
    if not any(len(_CELLS(row)) > 1 for row in _ROWS(table)):
        return False
    cells = _CELLS(table)
    sizes = [_size(cell) for cell in cells]
    # Sloppy markup leaves text between cells, or cells outside rows; only paragraphs would keep that.
    in_rows = sum(size for cell, size in zip(cells, sizes, strict=True) if cell.getparent().tag == "tr")
    if in_rows + sum(map(_size, table.findall("caption"))) != _size(table):
        return False
    if any(cell.tag == "th" for cell in cells):
        return True
    return max(sizes) < _LONG_CELL and next(table.iter("h1", "h2", "h3", "blockquote"), None) is None


def grid(table: etree._Element) -> Iterator[list[etree._Element | None]]:
    """Each row's cells in their columns, with None where a merged cell reaches."""
    reaching: dict[int, int] = {}  # column → the last row that a cell from above covers
    for number, row in enumerate(_ROWS(table)):
        cells: list[etree._Element | None] = []
        for cell in row.iterchildren("td", "th"):
            while reaching.get(len(cells), -1) >= number:
                cells.append(None)
            columns, rows = _span(cell.get("colspan")), _span(cell.get("rowspan"))
            if rows > 1:
                reaching.update(dict.fromkeys(range(len(cells), len(cells) + columns), number + rows - 1))
            cells += [cell, *[None] * (columns - 1)]
        yield cells


def _span(written: str | None) -> int:
    found = re.match(r"\s*([0-9]{1,9})", written) if written else None
    return min(max(int(found[1]), 1), MAX_SPAN) if found else 1


def _size(element: etree._Element) -> int:
    return len("".join(etree.tostring(element, method="text", encoding="unicode", with_tail=False).split()))
