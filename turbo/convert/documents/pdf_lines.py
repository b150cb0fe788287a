"""The lines of a PDF page. pypdf gives their text; where each one starts and ends is measured here."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from pypdf import PageObject
from pypdf.generic import create_string_object

from turbo.convert.documents.pdf_annotations import Link
from turbo.convert.documents.pdf_fonts import Font
from turbo.convert.documents.pdf_glyphs import Overprints, Span, Stretch, Target, spans_of
from turbo.convert.text import one_line

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_SHOWING = (b"Tj", b"TJ", b"'", b'"')
_MOVING = (b"BT", b"Td", b"TD", b"Tm", b"T*", b"'", b'"')


class Line(NamedTuple):
    """Distances are points from the page's upper left corner, with the page turned so that the line is upright."""

    text: str
    page: int
    left: float
    right: float
    top: float  # of the baseline
    size: float
    page_width: float
    page_height: float
    angle: int = 0
    bold: bool = False
    in_cells: bool = False  # it has wide gaps, like a table's row
    ends_in_space: bool = False
    block: int = 0  # the paragraph that a tagged PDF says it belongs to
    pagination: bool = False  # a tagged PDF says that it is a header, footer or watermark
    spans: tuple[Span, ...] = ()  # the text again, divided at links and cells
    goes_on: bool | None = None  # whether it is in the row of the line before it, where a table shows that


class _Shown(NamedTuple):
    pieces: list[Any]  # strings, and the shifts between them
    matrix: Sequence[float]
    moved: bool  # or else it starts where the text before it ended
    spacing: dict[bytes, float]
    mark: int
    actual_text: Iterator[str] | None  # gives the text that replaces a piece of marked content, once


_PAGINATION = -1
_IDENTITY = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)


def lines_of(
    page: PageObject, number: int, blocks: Mapping[int, int], fonts: dict[int, Font], links: Sequence[Link]
) -> list[Line]:
    """Return the lines in the order in which they are drawn, which keeps columns apart.

    `blocks` maps marked content to paragraphs.
    """
    pen = _Pen(page, number, blocks, fonts, links)
    page.extract_text(visitor_operand_before=pen.before, visitor_operand_after=pen.after, visitor_text=pen.write)
    pen.end_line()
    return pen.lines


class _Pen:
    """pypdf reports text, with its font, only after the operators that showed it."""

    def __init__(
        self, page: PageObject, number: int, blocks: Mapping[int, int], fonts: dict[int, Font], links: Sequence[Link]
    ) -> None:
        self.box, self.number, self.blocks, self.fonts = page.mediabox, number, blocks, fonts
        self.lines: list[Line] = []
        self.text = ""
        self.shown: list[_Shown] = []
        self.stretches: list[Stretch] = []
        self.links, self.overprints = links, Overprints()
        self.forms: list[tuple[Any, Sequence[float]]] = [(page, _IDENTITY)]  # the open ones, each with its place
        self.spacings = [{b"Tc": 0.0, b"Tw": 0.0, b"Tz": 100.0, b"Ts": 0.0}]
        self.marks = [0]
        self.actual_texts: list[Iterator[str] | None] = [None]
        self.moved = True
        self.advance = 0.0

    def before(self, operator: bytes, operands: list[Any], matrix: Any, _: Any) -> None:
        if operator == b"Do":
            holder, place = self.forms[-1]
            try:
                form = holder["/Resources"]["/XObject"][operands[0]]
                own = _times([*map(float, form["/Matrix"])], matrix) if "/Matrix" in form else matrix
            except (AttributeError, LookupError, TypeError, ValueError):
                form, own = holder, matrix  # pypdf reports a form that it cannot read
            self.forms.append((form, _times(own, place)))

    def after(self, operator: bytes, operands: list[Any], matrix: Any, text_matrix: Any) -> None:
        self.moved = self.moved or operator in _MOVING
        if operator in _SHOWING and operands:
            pieces = operands[-1] if isinstance(operands[-1], list) else operands[-1:]
            placed = _times(_times(text_matrix, matrix), self.forms[-1][1])
            self.shown.append(
                _Shown(pieces, placed, self.moved, self.spacings[-1], self.marks[-1], self.actual_texts[-1])
            )
            self.moved = False
        elif operator in self.spacings[-1] and operands and isinstance(operands[0], int | float):
            self.spacings[-1] = self.spacings[-1] | {operator: float(operands[0])}
        elif operator == b"q":
            self.spacings.append(self.spacings[-1])
        elif operator in (b"BMC", b"BDC"):
            self.marks.append(self._mark(operands[-1] if operands else None) or self.marks[-1])
            self.actual_texts.append(self.actual_texts[-1] or _actual_text(operands[-1] if operands else None))
        elif operator == b"Q" and len(self.spacings) > 1:
            self.spacings.pop()
        elif operator == b"EMC" and len(self.marks) > 1:
            self.marks.pop()
            self.actual_texts.pop()
        elif operator == b"Do":
            self.forms.pop()

    def _mark(self, properties: Any) -> int:
        if not isinstance(properties, dict):
            return 0
        return (
            _PAGINATION if properties.get("/Type") == "/Pagination" else self.blocks.get(properties.get("/MCID", -1), 0)
        )

    def write(self, text: str, _: Any, __: Any, font: Any, size: float) -> None:
        if id(font) not in self.fonts:
            self.fonts[id(font)] = Font(font)
        for shown in self.shown:
            self._measure(shown, self.fonts[id(font)], size)
        self.shown.clear()
        self.text += text
        if text.endswith("\n"):
            self.end_line()

    def _measure(self, shown: _Shown, font: Font, size: float) -> None:
        a, b, c, d, x, y = shown.matrix
        scale = math.hypot(a, b) or 1.0
        along, down = (x * a + y * b) / scale, (x * b - y * a) / scale
        height, angle = abs(size) * math.hypot(c, d), round(math.degrees(math.atan2(b, a)))
        scale *= shown.spacing[b"Tz"] / 100
        per_sign, per_word, rise = shown.spacing[b"Tc"], shown.spacing[b"Tw"], shown.spacing[b"Ts"] * math.hypot(c, d)
        if shown.moved:
            self.advance = 0.0
        for piece in shown.pieces:
            if isinstance(piece, int | float):
                self.advance -= piece / 1000 * size * scale
            elif isinstance(piece, bytes) and (signs := font.signs(piece)):
                steps = [(width * size + per_sign + spaces * per_word) * scale for _, width, spaces in signs]
                edges = list(accumulate(steps, initial=along + self.advance))
                self.advance = edges[-1] - along
                texts = tuple([sign.text for sign in signs])
                stretch = Stretch(edges[0], edges[-1], down, height, angle, font.bold, shown.mark, texts, edges)
                if shown.actual_text:
                    stretch = stretch._replace(actual_text=next(shown.actual_text, ""))
                repeats = self.overprints.repeats(stretch, rise)
                self.stretches.append(stretch._replace(repeats=True) if repeats else stretch)

    def end_line(self) -> None:
        text, stretches = self.text.rstrip("\n"), self.stretches
        self.text, self.stretches = "", []
        if not (words := one_line(text)) and not any(stretch.actual_text for stretch in stretches):
            return
        if not stretches:  # nothing says where it stands
            self.lines.append(Line(words, self.number, 0, 0, 0.5, 1, 1, 1, spans=(Span(words),)))
        elif first_prints := [stretch for stretch in stretches if not stretch.repeats]:
            line = self._line(words, first_prints)
            spans = spans_of(text, stretches, line.size, list(self._targets(first_prints[0])))
            if spans and text.rstrip().endswith("\xad"):
                spans[-1] = spans[-1]._replace(text=spans[-1].text + "\xad")
            if words := "".join(span.text for span in spans):
                self.lines.append(line._replace(text=words, spans=tuple(spans), ends_in_space=text.endswith(" ")))

    def _targets(self, stretch: Stretch) -> Iterator[Target]:
        """Yield the links whose areas the line of this stretch runs through."""
        for link in self.links:
            xs, ys = _turned(link.corners, stretch.angle)
            if min(ys) <= stretch.top - stretch.size / 3 <= max(ys):
                yield Target(link.url, min(xs), max(xs))

    def _line(self, text: str, stretches: list[Stretch]) -> Line:
        widths: dict[float, float] = defaultdict(float)
        for stretch in stretches:
            widths[stretch.size] += abs(stretch.right - stretch.left)
        # A bullet or a drop cap may be larger than the text, and code or a footnote's mark smaller.
        size = max(size for size, width in widths.items() if width >= max(widths.values()) / 4)
        main = next(stretch for stretch in stretches if stretch.size == size)
        xs, ys = _turned([(float(x), float(y)) for x in self.box[0::2] for y in self.box[1::2]], main.angle)
        left, right = min(stretch.left for stretch in stretches), max(stretch.right for stretch in stretches)
        # The gap after an item's number makes no cell.
        in_cells = any(b.left - a.right > 2 * size and a.right - left > 2 * size for a, b in pairwise(stretches))
        if 2 * len(_RIGHT_TO_LEFT.findall(text)) > len(text):
            left, right = min(xs) + max(xs) - right, min(xs) + max(xs) - left
        return Line(
            text,
            self.number,
            left - min(xs),
            right - min(xs),
            main.top - min(ys),
            round(size, 1) or 1.0,
            max(xs) - min(xs),
            max(ys) - min(ys),
            main.angle,
            bold=all(stretch.bold for stretch in stretches),
            in_cells=in_cells,
            block=max(stretches[-1].mark, 0),
            pagination=all(stretch.mark == _PAGINATION for stretch in stretches),
        )


def _actual_text(properties: Any) -> Iterator[str] | None:
    """Return what marked content says that it reads as. Browsers say so for ligatures and other forms of digits."""
    written = properties.get("/ActualText") if isinstance(properties, dict) else None
    text = create_string_object(bytes(written)) if isinstance(written, bytes) else written
    # A blank one would take away the hyphen that tells of a divided word.
    return iter([str(text)]) if isinstance(text, str) and one_line(text) else None


def _turned(points: Sequence[tuple[float, float]], angle: int) -> tuple[list[float], list[float]]:
    """Return how far each point lies along a line at this angle, and how far down from it."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return [x * cos + y * sin for x, y in points], [x * sin - y * cos for x, y in points]


def _times(m: Sequence[float], n: Sequence[float]) -> tuple[float, ...]:
    """Multiply two matrices. There may be a product for each letter, and pypdf's Transformation is slow."""
    return (
        *(m[0] * n[0] + m[1] * n[2], m[0] * n[1] + m[1] * n[3]),
        *(m[2] * n[0] + m[3] * n[2], m[2] * n[1] + m[3] * n[3]),
        *(m[4] * n[0] + m[5] * n[2] + n[4], m[4] * n[1] + m[5] * n[3] + n[5]),
    )
