"""The glyphs that a PDF page draws, each with its text and place."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from pdfminer.encodingdb import EncodingDB
from pdfminer.pdfdevice import PDFTextDevice
from pdfminer.pdffont import PDFFont, PDFSimpleFont, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager, PDFTextState
from pdfminer.utils import Matrix

from turbo.convert.documents.formulas import SYMBOL_FONT
from turbo.convert.documents.pdf_objects import get, text_of

HAIR = 0.15  # of the font's size: less than any space between words

_BOLD = re.compile(r"(?i)bold|black|heavy|cmbx|-medi(?:ital)?$")
# Ligatures, and the shapes that Hebrew and Arabic letters take. Other signs stay, such as the ² of x².
_FORMS = {
    code: unicodedata.normalize("NFKC", chr(code)).strip() for code in (*range(0xFB00, 0xFE00), *range(0xFE70, 0xFEFD))
}
# pdfminer would read these two standard fonts as Latin letters, and so μg as mg.
_DINGBATS = {code: chr(0x26E0 + code if code < 128 else 0x26C0 + code) for code in range(33, 255)} | {32: " "}
_SYMBOLS = {"Symbol": SYMBOL_FONT, "ZapfDingbats": _DINGBATS}


class Tags(NamedTuple):
    """What a tagged PDF says that text belongs to. Each number is 0 where it says nothing."""

    block: int = 0
    table: int = 0
    row: int = 0
    cell: int = 0
    pagination: int = 0  # a header, footer or watermark


class Glyph(NamedTuple):
    """Distances are points along its direction, and down from there."""

    text: str  # several letters for a ligature
    left: float
    right: float
    top: float  # of the baseline
    size: float
    angle: int
    bold: bool
    tags: Tags
    is_spelled: bool = False  # the file says what it reads as


def glyphs_of(
    streams: Sequence[Any], resources: Any, fonts: PDFResourceManager, tags: Mapping[int, Tags]
) -> list[Glyph]:
    pen = _Pen(fonts, tags)
    _Interpreter(fonts, pen).render_contents(resources, streams)
    return list(_first_prints(pen.glyphs))


class _Interpreter(PDFPageInterpreter):
    def do__w(self, aw: Any, ac: Any, s: Any) -> None:
        self.do_T_a()  # pdfminer forgets that the " operator starts a line
        super().do__w(aw, ac, s)

    def do_Do(self, xobjid_arg: Any) -> None:
        super().do_Do(xobjid_arg)
        self.device.set_ctm(self.ctm)  # pdfminer would go on in the coordinates of the form


class _Pen(PDFTextDevice):
    def __init__(self, fonts: PDFResourceManager, tags: Mapping[int, Tags]) -> None:
        super().__init__(fonts)
        self.tags, self.spacing = tags, 0.0
        self.glyphs: list[Glyph] = []
        self.marks = [(Tags(), "", 0)]  # the open ones, each with what it reads as and the index of its first glyph

    def begin_tag(self, tag: Any, props: Any = None) -> None:
        is_pagination = text_of(get(props, "Type")) == "Pagination"
        tags = Tags(pagination=1) if is_pagination else self.tags.get(get(props, "MCID"), self.marks[-1][0])
        self.marks.append((tags, text_of(get(props, "ActualText")), len(self.glyphs)))

    def end_tag(self) -> None:
        _, text, start = self.marks.pop() if len(self.marks) > 1 else self.marks[0]
        if text and (drawn := [glyph for glyph in self.glyphs[start:] if not glyph.text.isspace()]):
            left, right = min(glyph.left for glyph in drawn), max(glyph.right for glyph in drawn)
            self.glyphs[start:] = [drawn[0]._replace(text=text, left=left, right=right, is_spelled=True)]

    def render_string(self, textstate: PDFTextState, *rest: Any) -> None:
        font = textstate.font
        if isinstance(font, PDFSimpleFont) and font.cid2unicode is EncodingDB.std2unicode:
            font.cid2unicode = _SYMBOLS.get(font.fontname, font.cid2unicode)
        # The spacing goes with each glyph, since pdfminer leaves it out after a string's last.
        self.spacing, textstate.charspace = textstate.charspace, 0
        super().render_string(textstate, *rest)
        textstate.charspace = self.spacing

    def render_char(
        self, matrix: Matrix, font: PDFFont, size: float, scaling: float, rise: float, cid: int, *_: Any
    ) -> float:
        try:
            text = font.to_unichr(cid).translate(_FORMS)
        except PDFUnicodeNotDefined:
            is_control = cid < 32 and cid not in b"\t\n\r"
            text = chr(0x2400 + cid if is_control else cid)  # a sign of its own, so that an edit shows
        a, b, c, d, x, y = matrix
        width = font.char_width(cid) * size
        advance = (width + self.spacing) * scaling
        if font.is_vertical():
            a, b, c, d, width = -c, -d, a, b, -width
        scale = math.hypot(a, b) or 1.0
        left, top = (x * a + y * b) / scale, (x * b - y * a) / scale
        right = left + (width + min(self.spacing, abs(size) / 2)) * scaling * scale
        height, angle = abs(size) * math.hypot(c, d) or 1.0, round(math.degrees(math.atan2(b, a)))
        bold = bool(_BOLD.search(str(getattr(font, "basefont", ""))))
        self.glyphs.append(Glyph(text, left, right, top, height, angle, bold, self.marks[-1][0]))
        return advance


def _first_prints(glyphs: list[Glyph]) -> Iterator[Glyph]:
    """Leave out each glyph that is drawn within a hair of its like, to look bold or to cast a shadow."""
    places: dict[tuple[str, int], list[Glyph]] = defaultdict(list)
    for glyph in glyphs:
        hair = HAIR * glyph.size
        reach = min(hair, 0.4 * (glyph.right - glyph.left))  # the second l of "ll" is no repeat, however narrow
        column = round(glyph.left / hair)
        near = (other for step in (-1, 0, 1) for other in places[glyph.text, column + step])
        if not any(abs(other.top - glyph.top) < hair and abs(other.left - glyph.left) < reach for other in near):
            places[glyph.text, column].append(glyph)
            yield glyph
