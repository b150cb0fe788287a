"""How wide a PDF's font sets a string, which pypdf keeps to itself."""

import re
from collections.abc import Iterator
from string import ascii_uppercase
from typing import Any, NamedTuple

_BOLD = re.compile(r"(?i)bold|black|heavy|cmbx|-medi(?:ital)?$")
# The standard fonts come without widths. These are near enough to compare one line with another.
_ROUGH_WIDTHS = {
    ord(sign): width
    for signs, width in ((ascii_uppercase, 680), ("ijl'|", 230), (" ftI.,:;!/", 280), ("r()-", 333), ("mwMW", 800))
    for sign in signs
}
_CODES = 1 << 16


class Font(NamedTuple):
    widths: dict[int, float]  # by character code, in thousandths of the size
    default: float
    two_bytes: bool = False
    bold: bool = False
    source: object = None  # kept alive, since fonts are looked up by its identity

    def width(self, string: bytes, size: float, letter_spacing: float, word_spacing: float) -> float:
        codes = [int.from_bytes(string[at : at + 2]) for at in range(0, len(string), 2)] if self.two_bytes else string
        spacing = len(codes) * letter_spacing + (0 if self.two_bytes else string.count(b" ") * word_spacing)
        return sum(self.widths.get(code, self.default) for code in codes) / 1000 * size + spacing


def font_of(source: Any) -> Font:
    name = str(source.get("/BaseFont", "")) if source else ""
    font = Font({}, 600) if "Courier" in name else Font(dict(_ROUGH_WIDTHS), 540)
    font = font._replace(bold=bool(_BOLD.search(name)), source=source)
    try:
        if "/DescendantFonts" in source:
            inner = source["/DescendantFonts"][0].get_object()
            default = float(inner["/DW"]) if "/DW" in inner else 1000
            widths = dict(_ranges(inner["/W"])) if "/W" in inner else {}
            return font._replace(widths=widths, default=default, two_bytes=True)
        scale = 1000 * float(source["/FontMatrix"][0]) if "/FontMatrix" in source else 1
        listed = enumerate(source["/Widths"], int(source["/FirstChar"]))
        return font._replace(widths={code: float(width.get_object()) * scale for code, width in listed})
    except (AttributeError, LookupError, TypeError, ValueError):
        return font


def _ranges(array: Any) -> Iterator[tuple[int, float]]:
    """Entries are `first [width …]` or `first last width`."""
    entries = [entry.get_object() for entry in reversed(array)]
    while entries:
        first, second = int(entries.pop()), entries.pop()
        if isinstance(second, list):
            yield from enumerate((float(width.get_object()) for width in second), first)
        else:
            width = float(entries.pop())
            yield from ((code, width) for code in range(max(first, 0), min(int(second) + 1, _CODES)))
