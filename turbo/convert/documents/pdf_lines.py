"""The lines of a PDF page. pypdf gives their text; where each one starts and ends is measured here."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from pypdf import PageObject, Transformation

from turbo.convert.documents.pdf_fonts import Font, font_of
from turbo.convert.text import visible

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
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


class _Shown(NamedTuple):
    pieces: list[Any]  # strings, and the shifts between them
    matrix: Sequence[float]
    moved: bool  # or else it starts where the text before it ended
    spacing: dict[bytes, float]
    mark: int


class _Stretch(NamedTuple):
    left: float
    right: float
    top: float
    size: float
    angle: int
    bold: bool
    mark: int


_PAGINATION = -1


def lines_of(page: PageObject, number: int, blocks: Mapping[int, int], fonts: dict[int, Font]) -> list[Line]:
    """In the order in which they are drawn, which keeps columns apart. `blocks` maps marked content to paragraphs."""
    pen = _Pen(page, number, blocks, fonts)
    page.extract_text(visitor_operand_before=pen.before, visitor_operand_after=pen.after, visitor_text=pen.write)
    pen.end_line()
    return pen.lines


class _Pen:
    """pypdf reports text, with its font, only after the operators that showed it."""

    def __init__(self, page: PageObject, number: int, blocks: Mapping[int, int], fonts: dict[int, Font]) -> None:
        self.box, self.number, self.blocks, self.fonts = page.mediabox, number, blocks, fonts
        self.lines: list[Line] = []
        self.text = ""
        self.shown: list[_Shown] = []
        self.stretches: list[_Stretch] = []
        self.forms = [Transformation()]
        self.spacings = [{b"Tc": 0.0, b"Tw": 0.0, b"Tz": 100.0}]
        self.marks = [0]
        self.moved = True
        self.advance = 0.0

    def before(self, operator: bytes, operands: list[Any], matrix: Any, _: Any) -> None:
        if operator == b"Do":
            self.forms.append(Transformation(tuple(matrix)).transform(self.forms[-1]))

    def after(self, operator: bytes, operands: list[Any], matrix: Any, text_matrix: Any) -> None:
        self.moved = self.moved or operator in _MOVING
        if operator in _SHOWING and operands:
            pieces = operands[-1] if isinstance(operands[-1], list) else operands[-1:]
            placed = _times(_times(text_matrix, matrix), self.forms[-1].ctm)
            self.shown.append(_Shown(pieces, placed, self.moved, self.spacings[-1], self.marks[-1]))
            self.moved = False
        elif operator in self.spacings[-1] and operands and isinstance(operands[0], int | float):
            self.spacings[-1] = self.spacings[-1] | {operator: float(operands[0])}
        elif operator == b"q":
            self.spacings.append(self.spacings[-1])
        elif operator in (b"BMC", b"BDC"):
            self.marks.append(self._mark(operands[-1] if operands else None) or self.marks[-1])
        elif operator == b"Q" and len(self.spacings) > 1:
            self.spacings.pop()
        elif operator == b"EMC" and len(self.marks) > 1:
            self.marks.pop()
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
            self.fonts[id(font)] = font_of(font)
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
        if shown.moved:
            self.advance = 0.0
        for piece in shown.pieces:
            start = self.advance
            if isinstance(piece, int | float):
                self.advance -= piece / 1000 * size * scale
            elif isinstance(piece, bytes) and piece:
                self.advance += font.width(piece, size, shown.spacing[b"Tc"], shown.spacing[b"Tw"]) * scale
                stretch = _Stretch(along + start, along + self.advance, down, height, angle, font.bold, shown.mark)
                self.stretches.append(stretch)

    def end_line(self) -> None:
        text, stretches = self.text.translate(_LIGATURES).rstrip("\n"), self.stretches
        self.text, self.stretches = "", []
        words = " ".join(visible(text).split())
        if words and stretches:
            line = self._line(words + "\xad" * text.rstrip().endswith("\xad"), stretches)
            self.lines.append(line._replace(ends_in_space=text.endswith(" ")))
        elif words:  # nothing says where it stands
            self.lines.append(Line(words, self.number, 0, 0, 0.5, 1, 1, 1))

    def _line(self, text: str, stretches: list[_Stretch]) -> Line:
        widths: dict[float, float] = defaultdict(float)
        for stretch in stretches:
            widths[stretch.size] += abs(stretch.right - stretch.left)
        # A bullet or a drop cap may be larger than the text, and code or a footnote's mark smaller.
        size = max(size for size, width in widths.items() if width >= max(widths.values()) / 4)
        main = next(stretch for stretch in stretches if stretch.size == size)
        cos, sin = math.cos(math.radians(main.angle)), math.sin(math.radians(main.angle))
        corners = [(float(x), float(y)) for x in self.box[0::2] for y in self.box[1::2]]
        xs, ys = [x * cos + y * sin for x, y in corners], [x * sin - y * cos for x, y in corners]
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


def _times(m: Sequence[float], n: Sequence[float]) -> tuple[float, ...]:
    """The product of two matrices. There may be one for each letter, so it builds no Transformation."""
    return (
        *(m[0] * n[0] + m[1] * n[2], m[0] * n[1] + m[1] * n[3]),
        *(m[2] * n[0] + m[3] * n[2], m[2] * n[1] + m[3] * n[3]),
        *(m[4] * n[0] + m[5] * n[2] + n[4], m[4] * n[1] + m[5] * n[3] + n[5]),
    )
