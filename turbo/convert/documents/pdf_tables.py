"""The rows and columns of a PDF's tables. The answer must not depend on where cells wrap and pages break."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from turbo.convert.documents.pdf_lines import Cell, Line, stand_apart

Band = list[Line]  # lines that stand side by side: a row, or part of one
Row = list[list[Line]]  # the lines in each column

_MOST_COLUMNS = 64  # what has more is a chart or a map
_TALLEST_CELL = 15  # in font sizes; what is taller is a column of the page
_WIDEST_PITCH = 1.7  # in font sizes, of the lines in one cell


def tables_of(lines: Sequence[Line]) -> Iterator[tuple[tuple[Line, ...], list[Row]]]:
    """Yield the lines that each table takes up, and its rows."""
    for bands in _candidates(_bands(lines)):
        rows = _rows(list(_without_repeated_heads(bands)))
        released: set[Line] = set()
        while rows and not _is_row(rows[-1]):  # short lines below the table
            released.update(rows.pop())
        columns = _columns([_extents(row) for row in rows])
        if 1 < len(columns) <= _MOST_COLUMNS and _is_table(list(filter(_is_row, rows)), columns):
            taken = tuple(line for band in bands for line in band if line not in released)
            yield taken, [_in_columns(row, columns) for row in rows]


def _is_table(rows: list[Band], columns: list[Cell]) -> bool:
    """Whether rows keep to the columns, as the gaps in formulas and loosely set prose do not."""
    met = [[at for cell in _extents(row) for at, column in enumerate(columns) if column.overlaps(cell)] for row in rows]
    regular = sum(len(own) == len(set(own)) == len(_extents(row)) for own, row in zip(met, rows, strict=True))
    shares_a_page = len({row[0].page for row in rows}) < len(rows)  # a page of two columns looks like one row
    is_tagged = any(row[0].tags.row for row in rows)
    return is_tagged or (shares_a_page and 2 * regular > len(rows) and any(map(_is_surely_a_row, rows)))


def _bands(lines: Sequence[Line]) -> list[Band]:
    bands: list[Band] = []
    for line in lines:
        band = [line]
        while bands and _is_beside(line, bands[-1]):
            band = bands.pop() + band
        bands.append(band)
    return bands


def _is_beside(line: Line, band: Band) -> bool:
    if (line.page, line.angle, line.tags.row) != (band[-1].page, band[-1].angle, band[-1].tags.row):
        return False
    is_level = -_TALLEST_CELL < _gap(band, [line]) < 0.8
    return bool(line.tags.row) or (is_level and line.left > band[0].cells[0].right)


def _gap(above: Band, below: Band) -> float:
    return (min(line.top for line in below) - max(line.top for line in above)) / below[0].size


def _extents(band: Band) -> list[Cell]:
    """Return where a band has text, from the left."""
    extents: list[Cell] = []
    for cell in sorted(cell for line in band for cell in line.cells):
        first = extents.pop() if extents and extents[-1].overlaps(cell) else cell
        extents.append(Cell(first.left, max(first.right, cell.right)))
    return extents


def _is_row(band: Band) -> bool:
    return bool(band[0].tags.row) or len(_extents(band)) > 1


def _is_surely_a_row(band: Band) -> bool:
    return bool(band[0].tags.row) or stand_apart(_extents(band), band[0].size)


def _candidates(bands: list[Band]) -> Iterator[list[Band]]:
    table: list[Band] = []
    widest: list[Cell] = []  # of the band that has most cells
    for band in bands:
        if table and _ends_table(band, table, widest):
            yield table
            table, widest = [], []
        if table or _is_surely_a_row(band) or len(_extents(band)) > 2:
            table.append(band)
            widest = max(widest, _extents(band), key=len)
    yield table


def _ends_table(band: Band, table: list[Band], widest: list[Cell]) -> bool:
    line, before, extents = band[0], table[-1][-1], _extents(band)
    if line.tags.table or (table[0][0].tags.table and line.page == before.page and before.tags.table):
        return line.tags.table != table[0][0].tags.table
    is_heading_or_prose = line.size > 1.15 * before.size or sum(map(extents[0].overlaps, widest)) > 1
    is_far = line.page == before.page and _gap(table[-1], band) > 5
    return line.angle != before.angle or is_far or (is_heading_or_prose and len(extents) == 1)


def _without_repeated_heads(bands: list[Band]) -> Iterator[Band]:
    head: list[list[str]] = []
    for _, group in groupby(bands, lambda band: band[0].page):
        page = list(group)
        texts = [[line.text for line in band] for band in page]
        repeated = 0
        while repeated < min(len(head), len(page) - 1) and texts[repeated] == head[repeated]:
            repeated += 1
        yield from page[repeated:]
        head = head or texts


def _rows(bands: list[Band]) -> list[Band]:
    """Join the bands that are further lines of wrapped cells to their rows."""
    returns = sorted(_gap(a, b) for a, b in pairwise(bands) if a[0].page == b[0].page and _returns(a, b))
    row_gap = returns[3 * len(returns) // 4] if returns else 0
    rows: list[Band] = []
    for band in bands:
        if rows and _goes_on(rows[-1], band, row_gap):
            rows[-1] += band
        else:
            rows.append(list(band))
    return rows


def _returns(above: Band, below: Band) -> bool:
    return below[0].cells[0].right < above[-1].cells[-1].left


def _goes_on(row: Band, band: Band, row_gap: float) -> bool:
    if row[0].tags.row or band[0].tags.row:
        return row[0].tags.row == band[0].tags.row
    above, extents, gap = _extents(row), _extents(band), _gap(row, band)
    if row[-1].page != band[0].page or not 0 < gap < _WIDEST_PITCH:
        return False
    is_mid_sentence = band[0].text[0].islower()
    if _returns(row, band) and len(extents) >= len(above) and not is_mid_sentence:
        return False
    skips_first_column = extents[0].left > above[0].right
    return gap < row_gap - 0.1 or (skips_first_column and (is_mid_sentence or not _returns(row, band)))


def _columns(rows: list[list[Cell]]) -> list[Cell]:
    """Find the columns from the left. The fullest rows go first, so that a merged cell is seen to span several."""
    columns: list[Cell] = []
    for cell in (cell for row in sorted(rows, key=len, reverse=True) for cell in row):
        met = [at for at, column in enumerate(columns) if column.overlaps(cell)]
        if len(met) == 1:
            columns[met[0]] = Cell(min(columns[met[0]].left, cell.left), max(columns[met[0]].right, cell.right))
        elif not met and len(columns) <= _MOST_COLUMNS:
            columns.append(cell)
    return _under_their_heads(sorted(columns), rows)


def _under_their_heads(columns: list[Cell], rows: list[list[Cell]]) -> list[Cell]:
    """Join a head with nothing below it to a neighbour with no head: figures may be set right, and their head left."""
    joined: list[Cell] = []
    lacking = None  # what the last column has not, of a head and cells below it
    for column in columns:
        has_head = any(map(column.overlaps, rows[0]))
        has_cells = any(column.overlaps(cell) for row in rows[1:] for cell in row)
        if lacking == (has_head, has_cells):
            joined[-1], lacking = Cell(joined[-1].left, column.right), None
        else:
            joined.append(column)
            lacking = (not has_head, not has_cells)
    return joined


def _in_columns(row: Band, columns: list[Cell]) -> Row:
    extents = _extents(row)

    def column_of(cell: Cell) -> int:
        extent = next(filter(cell.overlaps, extents), cell)
        return sum(column.right <= extent.left for column in columns[:-1])

    cells: Row = [[] for _ in columns]
    for line in row:
        for at, own in groupby(line.cells, column_of):
            cells[at].append(line._replace(cells=tuple(own)))
    return cells
