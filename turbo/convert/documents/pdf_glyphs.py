"""A PDF line glyph by glyph, for what only their places tell: overprinting, drawn accents, links and cells."""

import unicodedata
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from turbo.convert.text import one_line

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_COMBINING = dict(
    zip(
        "`ˋ´ˊˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛",
        "\u0300\u0300\u0301\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_DOTTED = {"ı": "i", "ȷ": "j"}  # typesetters put accents on these
_HAIR = 0.15  # of the font's size: less than any space between words


class Stretch(NamedTuple):
    """One string that a page shows. Distances are points along its direction, and down from there."""

    left: float
    right: float
    top: float
    size: float
    angle: int
    bold: bool
    mark: int  # the tagged paragraph that it belongs to
    texts: tuple[str, ...]  # of its glyphs
    edges: list[float]  # where each glyph starts, and the last one ends
    repeats: bool = False  # it is drawn over the same string, to look bold or to cast a shadow
    actual_text: str | None = None  # what the file says that it reads as; empty if an earlier stretch has that


class Glyph(NamedTuple):
    text: str
    left: float
    right: float
    spaced: bool  # a space stands before it


class Target(NamedTuple):
    """A link, and where it begins and ends along a line."""

    url: str
    left: float
    right: float


class Span(NamedTuple):
    """Part of a line. A new one starts with each link and each cell."""

    text: str  # with the space that stands before it
    link: str = ""
    left: float = 0
    right: float = 0
    opens_cell: bool = False


class Overprints:
    """Remembers where a page has shown which strings."""

    def __init__(self) -> None:
        self._places: dict[tuple[tuple[str, ...], int, int, int], tuple[float, float]] = {}

    def repeats(self, stretch: Stretch, rise: float) -> bool:
        """Note the stretch, and return whether the same string already stands within a hair of it."""
        step, left, top = _HAIR * stretch.size or 1, stretch.left, stretch.top - rise
        column, row = round(left / step), round(top / step)
        reach = min(step, 0.4 * abs(stretch.right - left))  # the second l of "ll" is no repeat, however narrow
        for across, down in product((column - 1, column, column + 1), (row - 1, row, row + 1)):
            place = self._places.get((stretch.texts, stretch.angle, across, down))
            if place and abs(place[0] - left) < reach and abs(place[1] - top) < step:
                return True
        self._places[stretch.texts, stretch.angle, column, row] = left, top
        return False


def spans_of(text: str, stretches: Sequence[Stretch], size: float, targets: Sequence[Target]) -> list[Span]:
    """Divide the text that pypdf gives for a line. It stays whole where its letters cannot be placed."""
    glyphs = _placed(text, stretches)
    if glyphs is None:
        return [Span(_clean(text))]
    if not _COMBINING.keys().isdisjoint(text):
        glyphs = _with_accents(glyphs, size)
    links = [_link_at(glyph, targets) for glyph in glyphs] if targets else [""] * len(glyphs)
    cells = {at for at, (a, b) in enumerate(pairwise(glyphs), 1) if b.spaced and b.left - a.right > size} | {0}
    starts = sorted(cells | {at for at, (a, b) in enumerate(pairwise(links), 1) if a != b})
    spans: list[Span] = []
    for start, end in pairwise([*starts, len(glyphs)]):
        own = glyphs[start:end]
        if words := _clean("".join([" " + glyph.text if glyph.spaced else glyph.text for glyph in own])):
            space = " " if spans and own[0].spaced else ""
            spans.append(Span(space + words, links[start], own[0].left, own[-1].right, start in cells or not spans))
    return spans


def _clean(text: str) -> str:
    return one_line(text.translate(_LIGATURES))


def _link_at(glyph: Glyph, targets: Sequence[Target]) -> str:
    middle = (glyph.left + glyph.right) / 2
    return next((target.url for target in targets if target.left <= middle <= target.right), "")


def _placed(text: str, stretches: Sequence[Stretch]) -> list[Glyph] | None:
    """Match pypdf's text, which has the spaces, with the glyphs, and leave out those that are printed over others.

    Return None if they do not match, as when pypdf has turned right-to-left text round.
    """
    glyphs, at, spaced = [], 0, False
    for stretch in stretches:
        if stretch.actual_text and not stretch.repeats:
            spaced = spaced or text[at : at + 1].isspace()
            glyphs.append(Glyph(stretch.actual_text, stretch.left, stretch.right, spaced))
        is_left_out = stretch.repeats or stretch.actual_text is not None
        for written, (left, right) in zip(stretch.texts, pairwise(stretch.edges), strict=True):
            if not (sign := written.strip()):
                continue
            while text[at : at + 1].isspace():
                at, spaced = at + 1, True
            if not text.startswith(sign, at):
                return None
            at += len(sign)
            if not is_left_out:
                glyphs.append(Glyph(sign, left, right, spaced))
            # The spaces inside a repeated string go with it.
            spaced = spaced and stretch.repeats and left == stretch.left
    return None if text[at:].strip() else glyphs


def _with_accents(glyphs: list[Glyph], size: float) -> list[Glyph]:
    """Join each accent that is a glyph of its own, as in TeX, to the letter that it is drawn over or under."""
    marks, accents = [""] * len(glyphs), set()
    for accent, letter in _accented(glyphs):
        marks[letter] += _COMBINING[glyphs[accent].text]
        accents.add(accent)
    joined: list[Glyph] = []
    for at, glyph in enumerate(glyphs):
        text, spaced = _DOTTED.get(glyph.text, glyph.text) + marks[at] if marks[at] else glyph.text, glyph.spaced
        if at - 1 in accents and joined:  # pypdf measured its spaces from the accent
            spaced = not -size < glyph.left - joined[-1].right < _HAIR * size
        if at not in accents:
            joined.append(Glyph(text, glyph.left, glyph.right, spaced))
    return joined


def _accented(glyphs: list[Glyph]) -> Iterator[tuple[int, int]]:
    """Yield the index of each accent whose middle lies within a letter, and that letter's index."""
    letters = sorted((g.left, at) for at, g in enumerate(glyphs) if g.text.isalpha() and g.text not in _COMBINING)
    for at, glyph in enumerate(glyphs):
        middle = (glyph.left + glyph.right) / 2
        if glyph.text in _COMBINING and (after := bisect(letters, (middle, 0))):
            letter = letters[after - 1][1]
            if middle < glyphs[letter].right:
                yield at, letter
