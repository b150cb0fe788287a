"""A line of text that markup has cut into pieces, such as `<b>5</b> minutes ago`."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from lxml import etree

from turbo.convert.html.parser import writable

JOINT = "\x1f"  # between pieces; patterns take it for white space, so "49" and "5 minutes" never read 495

_INLINE = {
    "span", "a", "b", "i", "em", "strong", "small", "abbr", "font", "u", "mark", "time", "relative-time", "time-ago",
}  # fmt: skip
_TEXTS = etree.XPath("descendant::text()")
_CODE = ("pre", "code")
_REACH = 12  # pieces on either side; a longer line is no stamp, and walking it for each hint would be quadratic


class Piece(NamedTuple):
    element: etree._Element
    side: str  # "text" or "tail"

    @property
    def text(self) -> str:
        return getattr(self.element, self.side) or ""

    @property
    def owner(self) -> etree._Element:
        parent = self.element.getparent()
        return self.element if self.side == "text" or parent is None else parent


class Texts:
    """The pieces of a tree that are more than white space. They are gathered once, since several rules search them."""

    def __init__(self, root: etree._Element) -> None:
        self._texts = [text for text in _TEXTS(root) if not text.isspace()]
        self.whole = " ".join(self._texts)

    def hinted(self, hint: Callable[[str], object]) -> Iterator[Piece]:
        """Yield the pieces in whose text a rule may find something. Code is left alone."""
        for text in filter(hint, self._texts):
            piece = Piece(text.getparent(), "tail" if text.is_tail else "text")
            if piece.owner.tag not in _CODE and not _is_in_code(piece.owner):
                yield piece


def replace(piece: Piece, pattern: str, decide: Callable[[re.Match[str]], str | None]) -> None:
    """Replace the matches that touch the piece. Their `string` is the line around it."""
    before = _neighbours(piece, _previous)[::-1]
    pieces = [*before, piece, *_neighbours(piece, _next)]
    texts = [one.text.replace(JOINT, " ") for one in pieces]
    line = JOINT.join(texts)
    start = sum(len(text) + 1 for text in texts[: len(before)])
    parts, done = [], 0
    for found in re.compile(pattern).finditer(line, max(start - 100, 0), start + len(piece.text) + 100):
        if found.end() > start and found.start() < start + len(piece.text) and (settled := decide(found)):
            parts += [line[done : found.start()], settled, JOINT * found[0].count(JOINT)]
            done = found.end()
    if parts:
        for one, old, new in zip(pieces, texts, "".join([*parts, line[done:]]).split(JOINT), strict=True):
            if new != old:
                setattr(one.element, one.side, writable(new))


def _is_in_code(element: etree._Element) -> bool:
    return next(element.iterancestors(*_CODE), None) is not None


def _neighbours(piece: Piece, step: Callable[[Piece], Piece | None]) -> list[Piece]:
    found: list[Piece] = []
    while len(found) < _REACH and (neighbour := step(found[-1] if found else piece)):
        found.append(neighbour)
    return found


def _previous(piece: Piece) -> Piece | None:
    element = piece.element
    if element.tag not in _INLINE:
        return None
    if piece.side == "tail":
        return Piece(element[-1], "tail") if len(element) else Piece(element, "text")
    if (sibling := element.getprevious()) is not None:
        return Piece(sibling, "tail")
    return None if (parent := element.getparent()) is None else Piece(parent, "text")


def _next(piece: Piece) -> Piece | None:
    following = next(iter(piece.element), None) if piece.side == "text" else piece.element.getnext()
    if following is not None:
        return Piece(following, "text") if following.tag in _INLINE else None
    return Piece(piece.owner, "tail") if piece.owner.tag in _INLINE and piece != (piece.owner, "tail") else None
