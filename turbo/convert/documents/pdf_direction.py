"""Right-to-left text, which a PDF holds as it is seen, in the order in which it was typed."""

import re
import unicodedata
from collections.abc import Sequence

from turbo.convert.documents.pdf_glyphs import Glyph

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")

# Unicode's classes of direction, as one sign each. In Arabic, a sign or a unit does not stick to its number.
_ARABIC = {"L": "L", "R": "R", "AL": "R", "EN": "0", "AN": "0", "CS": "."}
_HEBREW = _ARABIC | {"ES": ".", "ET": "%"}
_FORWARDS = re.compile(r"L(?:[^R]*[L0])?|%*0(?:\.?0)*%*")
_BACKWARDS = re.compile(r"R(?:[^L]*R)?")
_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")


def is_right_to_left(glyphs: Sequence[Glyph]) -> bool:
    letters = "".join(glyph.text for glyph in glyphs if glyph.text.isalpha())
    return 2 * len(RIGHT_TO_LEFT.findall(letters)) > len(letters)


def as_typed(glyphs: list[Glyph], on_right_to_left_page: bool) -> list[Glyph]:
    """Reorder glyphs that are given from the left."""
    classes = [unicodedata.bidirectional(glyph.text[0]) for glyph in glyphs]
    signs = _ARABIC if "AL" in classes else _HEBREW
    kinds = "".join(signs.get(name, " ") for name in classes)
    ends_backwards = re.search("^[^L]*R|R[^L]*$", kinds)
    is_all_backwards = is_right_to_left(glyphs) or (on_right_to_left_page and ends_backwards)
    typed = list(glyphs)
    for start, end in [(0, len(kinds))] if is_all_backwards else [run.span() for run in _BACKWARDS.finditer(kinds)]:
        turned = [
            glyph if glyph.is_spelled else glyph._replace(text=glyph.text.translate(_MIRRORED)) for glyph in glyphs
        ]
        typed[start:end] = turned[start:end][::-1]
        for run in _FORWARDS.finditer(kinds, start, end):
            typed[start + end - run.end() : start + end - run.start()] = glyphs[run.start() : run.end()]
    return typed
