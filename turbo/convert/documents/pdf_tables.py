"""The columns of a PDF's tables. Without them, a tick that moves to another column would leave the same words."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from turbo.convert.documents.pdf_glyphs import Span
from turbo.convert.documents.pdf_lines import Line

EMPTY_CELL = "∅"

_MOST_COLUMNS = 64  # what has more is a chart or a map
_LONGEST_TICK = 12  # it may be a word, or a price


class _Extent(NamedTuple):
    left: float
    right: float

    def overlaps(self, other: "_Extent") -> bool:
        return self.left < other.right and other.left < self.right


def with_empty_cells(lines: Sequence[Line]) -> list[Line]:
    """Return the lines with a sign for each column that a table's row skips, and with the ends of rows marked."""
    marked = list(lines)
    for table in _tables(lines):
        if len(table) < 2 or not any(_is_surely_a_row(lines[at]) for at in table):
            continue
        columns = _columns([_cells(lines[at]) for at in table])
        for at in table if len(columns) > 2 else ():
            line = marked[at]
            if at and _is_beside(line, lines[at - 1]):
                rest = [column for column in columns if column.left > lines[at - 1].right]
                marked[at] = _marked(line, rest)._replace(goes_on=True)
            else:
                marked[at] = _marked(line, columns)
            if at + 1 < len(lines) and lines[at + 1].left < columns[0].right:
                marked[at + 1] = marked[at + 1]._replace(goes_on=False)
    return marked


def _cells(line: Line) -> list[_Extent]:
    cells: list[_Extent] = []
    for span in line.spans:
        left = cells.pop().left if cells and not span.opens_cell else span.left
        cells.append(_Extent(left, span.right))
    return cells


def _tables(lines: Sequence[Line]) -> Iterator[list[int]]:
    """Yield the indexes of each table's rows. The further lines of a wrapped cell may stand between them."""
    rows: list[int] = []
    widest: list[_Extent] = []  # the cells of the row that has most
    for at, line in enumerate(lines):
        cells = _cells(line)
        if rows and _ends_table(line, lines[at - 1], widest):
            yield rows
            rows, widest = [], []
        is_row = line.in_cells or len(cells) > (1 if rows else 2)
        if len(cells) <= _MOST_COLUMNS and (is_row or (rows and _is_lone_tick(line, lines[at - 1]))):
            rows.append(at)
            widest = max(widest, cells, key=len)
    yield rows


def _ends_table(line: Line, before: Line, widest: list[_Extent]) -> bool:
    cells = _cells(line)
    if len(cells) == 1 and (line.size > 1.15 * before.size or sum(map(cells[0].overlaps, widest)) > 1):
        return True  # a heading, or prose
    return line.angle != before.angle or (line.page == before.page and line.top - before.top > 5 * line.size)


def _is_surely_a_row(line: Line) -> bool:
    """Whether a line has a wide gap, and is no justified one, whose spaces may be as wide but are all alike."""
    gaps = [after.left - before.right for before, after in pairwise(_cells(line))]
    is_justified = len(gaps) > 1 and max(gaps) - min(gaps) < line.size / 5
    return max(gaps, default=0) > 2 * line.size and not is_justified


def _is_lone_tick(line: Line, before: Line) -> bool:
    return len(line.text) <= _LONGEST_TICK and " " not in line.text and _is_beside(line, before)


def _is_beside(line: Line, before: Line) -> bool:
    """Whether a line holds the cells to the right of a wrapped one, whose last line is the one before it."""
    return line.left > before.right and line.page == before.page and line.top < before.top + line.size / 2


def _columns(rows: list[list[_Extent]]) -> list[_Extent]:
    """Find the columns from the left. The fullest rows go first, so that a merged cell is seen to span several."""
    columns: list[_Extent] = []
    for cell in (cell for row in sorted(rows, key=len, reverse=True) for cell in row):
        met = [at for at, column in enumerate(columns) if column.overlaps(cell)]
        if len(met) == 1:
            columns[met[0]] = _Extent(min(columns[met[0]].left, cell.left), max(columns[met[0]].right, cell.right))
        elif not met and len(columns) < _MOST_COLUMNS:
            columns.append(cell)
    return _under_their_heads(sorted(columns), rows)


def _under_their_heads(columns: list[_Extent], rows: list[list[_Extent]]) -> list[_Extent]:
    """Join a head with nothing below it to a neighbour with no head: figures may be set right, and their head left."""
    joined = columns[:1]
    lacking = None  # what the last column has not, of a head and cells below it
    for column in columns[1:]:
        has_head = any(map(column.overlaps, rows[0]))
        has_cells = any(column.overlaps(cell) for row in rows[1:] for cell in row)
        if lacking == (has_head, has_cells):
            joined[-1], lacking = _Extent(joined[-1].left, column.right), None
        else:
            joined.append(column)
            lacking = (not has_head, not has_cells)
    return joined


def _marked(line: Line, columns: list[_Extent]) -> Line:
    spans: list[Span] = []
    cells, expected = iter(_cells(line)), 0
    for span in line.spans:
        cell = next(cells) if span.opens_cell else None
        if met := [at for at, column in enumerate(columns) if cell and column.overlaps(cell)]:
            signs = " ".join(EMPTY_CELL * (met[0] - expected))
            if signs:
                spans.append(Span(f" {signs}" if spans else f"{signs} "))
            expected = met[-1] + 1
        spans.append(span)
    if len(spans) == len(line.spans):
        return line
    return line._replace(text="".join(span.text for span in spans), spans=tuple(spans))
