"""The text and the width of each glyph in a PDF's font, which pypdf's extraction keeps to itself."""

import re
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from pypdf.generic._font import Font as Tables

_BOLD = re.compile(r"(?i)bold|black|heavy|cmbx|-medi(?:ital)?$")


class Sign(NamedTuple):
    text: str  # several letters for a ligature
    width: float  # as a share of the font's size
    word_spacings: float  # 1 for the space that word spacing widens, else 0


_UNKNOWN = Sign("\ufffd", 0.5, 0)


class Font:
    def __init__(self, source: Any) -> None:
        self.source = source  # kept alive, since fonts are looked up by its identity
        self.bold = bool(source and _BOLD.search(str(source.get("/BaseFont", ""))))
        self._tables = None
        if source:
            with suppress(AttributeError, TypeError):  # pypdf reads on without such a font too
                self._tables = Tables.from_font_resource(source)
        self._sign = cache(self._look_up)

    def signs(self, string: bytes) -> list[Sign]:
        return list(map(self._sign, self._tables.decode(string))) if self._tables else [_UNKNOWN] * len(string)

    def _look_up(self, code: str) -> Sign:
        assert self._tables  # codes come from them
        return Sign(
            "".join(self._tables.get_unicode_characters(code)),
            self._tables.get_advance(code, font_size=1) / 1000,
            self._tables.get_spacing(code, character_spacing=0, word_spacing=1),
        )
