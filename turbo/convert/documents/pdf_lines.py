"""The lines of a PDF page, made of its glyphs."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from pdfminer.utils import Rect

from turbo.convert.documents.flow import Run
from turbo.convert.documents.pdf_annotations import Link
from turbo.convert.documents.pdf_direction import RIGHT_TO_LEFT, as_typed, is_right_to_left
from turbo.convert.documents.pdf_glyphs import HAIR, Glyph, Tags
from turbo.convert.text import one_line

_ACCENTS = dict(
    zip(
        "`ˋ´ˊˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛",
        "\u0300\u0300\u0301\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_VOWELS = {sign: sign for sign in map(chr, range(0x590, 0x900)) if unicodedata.combining(sign)}  # Hebrew and Arabic
_MARKS = _ACCENTS | _VOWELS
_DOTTED = {"ı": "i", "ȷ": "j"}  # typesetters put accents on these


class Cell(NamedTuple):
    """Part of a line that stands apart from the rest."""

    left: float
    right: float
    text: str = ""
    runs: tuple[Run, ...] = ()

    def overlaps(self, other: "Cell") -> bool:
        return self.left < other.right and other.left < self.right


class Line(NamedTuple):
    """Distances are points from the corner where reading starts, with the page turned so that the line is upright."""

    cells: tuple[Cell, ...]
    page: int
    left: float
    right: float
    top: float  # of the baseline
    size: float
    page_width: float
    page_height: float
    angle: int
    bold: bool
    in_cells: bool  # it has wide gaps, like a table's row
    ends_in_space: bool
    tags: Tags

    @property
    def runs(self) -> list[Run]:
        return [run for cell in self.cells for run in (Run(" ", cell.runs[0].link), *cell.runs)][1:]

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)


def lines_of(glyphs: list[Glyph], page: int, box: Rect, links: Sequence[Link]) -> Iterator[Line]:
    """Yield the lines in the order in which they are drawn, which keeps columns apart."""
    backwards = is_right_to_left(glyphs)
    for drawn in map(_with_marks, _on_one_baseline(glyphs)):
        if backwards or any(RIGHT_TO_LEFT.match(glyph.text) for glyph in drawn):
            drawn.sort(key=lambda glyph: glyph.left + glyph.right)
        if any(one_line(glyph.text) for glyph in drawn):
            yield _line(drawn, page, box, links, backwards)


def stand_apart(cells: Sequence[Cell], size: float) -> bool:
    """Whether cells have a wide gap. That after an item's number is none, nor are the like gaps of a justified line."""
    gaps = [b.left - a.right for a, b in pairwise(cells) if a.right - cells[0].left > 2 * size]
    is_justified = len(gaps) > 1 and max(gaps) - min(gaps) < size / 5
    return max(gaps, default=0) > 2 * size and not is_justified


def _on_one_baseline(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    line: list[Glyph] = []
    for glyph in (glyph for glyph in glyphs if glyph.text):
        if line:
            last, size = line[-1], max(line[-1].size, glyph.size)
            is_adjacent = -size < glyph.left - last.right < size / 2 and glyph.tags.cell == last.tags.cell
            leeway = 0.8 if is_adjacent else 0.45  # for an index or an exponent
            if glyph.angle != last.angle or abs(glyph.top - last.top) > leeway * size:
                yield line
                line = []
        line.append(glyph)
    yield line


def _with_marks(glyphs: list[Glyph]) -> list[Glyph]:
    """Join each accent that is a glyph of its own, as in TeX, to the letter that it is drawn over or under."""
    joined = dict(enumerate(glyphs))
    for at, mark in ((at, glyph) for at, glyph in enumerate(glyphs) if glyph.text in _MARKS):
        middle = (mark.left + mark.right) / 2 + (mark.size / 10 if mark.text in _VOWELS else 0)
        for under, letter in enumerate(glyphs):
            if letter.left < middle < letter.right and letter.text.isalpha() and letter.text not in _MARKS:
                text = joined[under].text
                joined[under] = letter._replace(text=_DOTTED.get(text, text) + _MARKS[joined.pop(at).text])
                break
    return list(joined.values())


def _line(glyphs: list[Glyph], page: int, box: Rect, links: Sequence[Link], backwards: bool) -> Line:
    inked = [glyph for glyph in glyphs if not glyph.text.isspace()]
    sizes = Counter(glyph.size for glyph in inked)
    # A bullet or a drop cap may be larger than the text, and code or a footnote's mark smaller.
    main = max((glyph for glyph in inked if 4 * sizes[glyph.size] >= max(sizes.values())), key=lambda glyph: glyph.size)
    xs, ys = _turned([(x, y) for x in box[0::2] for y in box[1::2]], main.angle)
    areas = [(link.url, *_turned(link.corners, main.angle)) for link in links]
    targets = [(url, min(x), max(x)) for url, x, y in areas if min(y) <= main.top - main.size / 3 <= max(y)]
    cells: list[Cell] = []
    for part in _parts(glyphs, main.size)[:: -1 if backwards else 1]:
        left, right = min(glyph.left for glyph in part), max(glyph.right for glyph in part)
        left, right = (max(xs) - right, max(xs) - left) if backwards else (left - min(xs), right - min(xs))
        runs = tuple(_runs(as_typed(part, backwards), targets))
        cells.append(Cell(left, right, "".join(run.text for run in runs), runs))
    return Line(
        cells=tuple(cells),
        page=page,
        left=min(cell.left for cell in cells),
        right=max(cell.right for cell in cells),
        top=main.top - min(ys),
        size=round(main.size, 1) or 1.0,
        page_width=max(xs) - min(xs),
        page_height=max(ys) - min(ys),
        angle=main.angle,
        bold=all(glyph.bold for glyph in inked),
        in_cells=stand_apart(cells, main.size),
        ends_in_space=glyphs[0 if backwards else -1].text.isspace(),
        tags=inked[-1].tags._replace(pagination=all(glyph.tags.pagination for glyph in inked)),
    )


def _parts(glyphs: list[Glyph], size: float) -> list[list[Glyph]]:
    """Divide a line at its wide gaps and tagged cells, and put one space between the words of each part."""
    parts: list[list[Glyph]] = []
    spaced = False
    for glyph in glyphs:
        if glyph.text.isspace():
            spaced = True
            continue
        last = parts[-1][-1] if parts else glyph
        gap = max(glyph.left - last.right, last.left - glyph.right - size)
        if not parts or glyph.tags.cell != last.tags.cell or (gap > 0.8 * size and not glyph.tags.cell):
            parts.append([])
        elif spaced or gap > HAIR * size:
            parts[-1].append(glyph._replace(text=" ", left=last.right, right=glyph.left))
        parts[-1].append(glyph)
        spaced = False
    return parts


def _runs(glyphs: list[Glyph], targets: list[tuple[str, float, float]]) -> Iterator[Run]:
    def link_at(glyph: Glyph) -> str:
        return next((url for url, left, right in targets if left <= (glyph.left + glyph.right) / 2 <= right), "")

    for link, linked in groupby(glyphs, link_at):
        yield Run(unicodedata.normalize("NFC", "".join(glyph.text for glyph in linked)), link)


def _turned(points: Sequence[tuple[float, float]], angle: int) -> tuple[list[float], list[float]]:
    """Return how far each point lies along a line at this angle, and how far down from it."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return [x * cos + y * sin for x, y in points], [x * sin - y * cos for x, y in points]
