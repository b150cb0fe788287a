"""Rows as a table: where the header is, under whatever title people put above it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from turbo.convert.data.tree import CELL_BREAK, Node, Table
from turbo.convert.data.values import spelled

MAX_TITLE_ROWS = 30
_SAMPLE = 200
_FIGURE = re.compile(r"[-+(]?[$€£]?\d[\d.,:/ T-]*+[%)Z]?")  # a number, a date or a time
_AMOUNT = re.compile(r"(?!(?:19|20)\d\d$)[-+(]?[$€£]?\d++(?:[,. ]\d{3}(?!\d))*(?:[.,]\d++)?[%)]?")  # but no year
# "Exported on 2 May 2026" changes with every download. A row with any other word may be a notice.
_EXPORT_STAMP = re.compile(
    r"""(?ix) \W*+ (?: report\ | file\ | date\ )?
    (?: exported | generated | printed | downloaded | extracted | created | (?:export|print|run)\ (?:date|time) ) \b
    (?= .* \d ) (?> [\W\d] | by\ \S+ | (?: on | at | t | z | [ap]m | st | nd | rd | th
      | utc | gmt | ces?t | bst | [ecmp][sd]t
      | (?: mon | tues? | wed(?:nes)? | thu(?:rs)? | fri | sat(?:ur)? | sun ) (?:day)?
      | jan(?:uary)? | feb(?:ruary)? | mar(?:ch)? | apr(?:il)? | may | june? | july? | aug(?:ust)? | sept?
      | oct(?:ober)? | (?:sept|nov|dec)ember | nov | dec ) (?![a-z]) )*+"""
)

Row = list[str]


def table_of(rows: Iterator[Row]) -> Table | None:
    """Return the rows as a table under their header, or None where there are no cells."""
    sample: list[Row] = []
    gaps = set()  # the rows of the sample that follow a blank one
    for row in map(_trimmed, rows):
        if not row:
            gaps.add(len(sample))
            continue
        sample.append(row)
        if len(sample) == _SAMPLE:
            break
    if not sample:
        return None
    top = _header_place(sample, gaps)
    named = not _is_data(sample[top])
    columns = [spelled(cell) for cell in sample[top]] if named else []
    joined = []
    for row in chain(islice(sample, top + named, None), map(_trimmed, rows)):
        if row:
            columns += [""] * (len(row) - len(columns))
            joined.append(CELL_BREAK.join(row))
    titles = (", ".join(filter(None, map(str.strip, row))) for row in sample[:top])
    above: list[Node] = [title for title in titles if not _EXPORT_STAMP.fullmatch(title)]
    return Table(columns, joined, min(map(_indent, sample[top:])), above)


def _header_place(rows: list[Row], gaps: set[int]) -> int:
    left = min(map(_indent, rows))
    rows = [row[left:] for row in rows]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    width = max(widths, key=lambda each: (widths[each], each), default=1)
    top = 0
    while top < min(MAX_TITLE_ROWS, len(rows) - 1) and _is_title(rows, top, width, gaps):
        top += 1
    under = rows[top + 1 :]
    # Rows above the header lose their columns, so what is left must look like a table with a header.
    tabular = top in gaps or (under and 2 * sum(len(row) > 1 for row in under) >= len(under))
    heads = not (_is_data(rows[top]) or any(_amounts(rows[top])) or _is_title(rows, top, width, gaps))
    return top if tabular and heads else 0


def _is_title(rows: list[Row], at: int, width: int, gaps: set[int]) -> bool:
    row = rows[at]
    filled = sum(bool(cell.strip()) for cell in row)
    set_apart = at + 1 in gaps and at + 2 not in gaps
    if len(row) < width and (filled == 1 or 2 * len(row) <= width or row[0].startswith("#")):
        return True
    if width == 1:
        return at == 0 and set_apart and len(rows) > 2
    wide = next(place for place in range(at, len(rows) + 1) if place == len(rows) or len(rows[place]) >= width)
    if at < wide < len(rows) and wide in gaps and wide + 1 not in gaps and _is_words(rows[wide], width):
        return True  # one of several short rows that a blank one parts from the header
    # Names of column groups, or a title with a separator in it: the next row holds words, and the one after, figures.
    header_follows = at + 2 < len(rows) and _is_words(rows[at + 1], width) and not _is_words(rows[at + 2], 0)
    return header_follows and (filled + (not row[0].strip()) < width or set_apart or row[0].startswith("# "))


def _is_words(row: Row, width: int) -> bool:
    """Whether the row holds no figure, and fills at least that many cells."""
    cells = [cell.strip() for cell in row if cell.strip()]
    return len(cells) >= width and not any(map(_FIGURE.fullmatch, cells))


def _is_data(row: Row) -> bool:
    """Whether a row holds data, and so is no header.

    Years and dates may head any column but the first; amounts do not head them all.
    """
    rest = row[_indent(row) + 1 :]
    return bool(_FIGURE.fullmatch(row[0].strip()) or (rest and all(_amounts(rest))))


def _amounts(cells: Row) -> list[bool]:
    return [bool(_AMOUNT.fullmatch(cell.strip())) for cell in cells]


def _indent(row: Row) -> int:
    return next(at for at, cell in enumerate(row) if cell.strip())


def _trimmed(row: Row) -> Row:
    while row and not row[-1].strip():
        row.pop()
    return row
