"""What is compared of a block: its words, the addresses that they lead to, and the borders of its cells."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, zip_longest
from operator import itemgetter

from turbo.model.units import BULLET, QUOTE, Unit
from turbo.syntax.ideographs import IDEOGRAPHS

_SIGNS = f"{IDEOGRAPHS}\u3000-\u303f\uff00-\uffef"  # with their punctuation
_WORD = rf"[{_SIGNS}]\s*|[^\s{_SIGNS}]+\s*|\s+"
_BEYOND_TEXT = frozenset(("links", "images", "styles", "cells", "renumbers", "path"))


class Address(str):
    """Where the link or image before it leads. Among `words`, it has its brackets and the space after it."""

    __slots__ = ()


class Border(str):
    """What stands between two cells."""

    __slots__ = ()


def of(unit: Unit) -> list[str]:
    """Return the runs of a block's text, with an Address after each link and a Border between cells."""
    if unit["kind"] == "field":
        return [unit["value"]]
    found = [f"{number} "] if (number := stated_number(unit)) else []
    for at, cell in enumerate(cells(unit)):
        found += [Border(" | "), *cell] if at else cell
    return found


def cells(unit: Unit) -> Iterator[list[str]]:
    """Yield the parts of each cell. One that a merged cell covers says what that one says."""
    text, start, insertions = unit["text"], 0, _insertions(unit)
    for words, cover in zip_longest(unit.get("cells") or [text], unit.get("covered", ()), fillvalue=""):
        cell, stop = [], start + len(words)
        while insertions and insertions[-1][0] <= stop:
            at, part = insertions.pop()
            cell += [text[start:at], part]
            start = at
        yield [*cell, text[start:stop] if words else cover]
        start = stop + 1


def _insertions(unit: Unit) -> list[tuple[int, str]]:
    """Return what stands between the characters of a block's text, each with its place, and the last one first."""
    text, found = unit["text"], list[tuple[int, str]]()
    for start, stop, link in unit.get("links", ()):
        if link and link != text[start:stop]:
            found.append((stop, Address(link)))
    for _, stop, image in unit.get("images", ()):
        found.append((stop, Address(image)))
    for start, stop, style in unit.get("styles", ()):
        if style == "struck":
            found = [(start, "~~"), *found, (stop, "~~")]
    return sorted(found, key=itemgetter(0), reverse=True)


def addresses(parts: Iterable[str]) -> list[str]:
    return [part for part in parts if isinstance(part, Address)]


def number(unit: Unit) -> str:
    """Return the numbers or letters of the list items that start with a block."""
    opened = unit.get("marks", [])[-unit["opens"] :] if unit.get("opens") else []
    return " ".join(mark for mark in opened if mark not in ("", BULLET, QUOTE))


def stated_number(unit: Unit) -> str:
    """Return a number that does not follow from its place. No other is compared, so a new item changes no other."""
    return number(unit) if unit.get("renumbers") else ""


def identity(unit: Unit) -> str:
    """Return what two blocks share if they say exactly the same."""
    if _BEYOND_TEXT.isdisjoint(unit):
        return unit["text"]
    return written(["\0" if isinstance(part, Border) else part for part in of(unit)])


def are_written_alike(old: Unit, new: Unit) -> bool:
    return type_of(old) == type_of(new) and identity(old) == identity(new)


def written(parts: Iterable[str]) -> str:
    """Return the parts as a diff shows them, with each address in angle brackets."""
    return "".join([f" <{part}>" if isinstance(part, Address) else part for part in parts])


def plain(parts: Iterable[str]) -> str:
    """Return the parts as a visitor reads them, without addresses."""
    return "".join([part for part in parts if not isinstance(part, Address)])


def lines(parts: Iterable[str]) -> list[list[str]]:
    """Cut the parts of a block at its line breaks, and leave out the lines that are empty."""
    found: list[list[str]] = [[]]
    for part in parts:
        first, *rest = [part] if isinstance(part, Address | Border) else part.split("\n")
        found[-1].append(first)
        found += [[line] for line in rest]
    return [line for line in found if any(line)]


def words(parts: Iterable[str]) -> list[str]:
    """Split the parts into words, each with the space after it, so that they join to what is `written`."""
    found: list[str] = []
    for kind, run in groupby(parts, key=type):
        if kind is Address:
            pieces: list[str] = [piece for address in run for piece in (" ", Address(f"<{address}>"))]
        elif kind is Border:
            pieces = [piece for _ in run for piece in (" ", Border("| "))]
        else:
            pieces = re.findall(_WORD, "".join(run))
        for piece in pieces:
            if found and piece.isspace():
                found[-1] = type(found[-1])(found[-1] + piece)
            else:
                found.append(piece)
    return found


def without_addresses(words: Iterable[str]) -> str:
    """Join some of a block's `words` as a visitor reads them."""
    text = ""
    for word in words:
        text = text.removesuffix(" ") + word[len(word.rstrip()) :] if isinstance(word, Address) else text + word
    return text


def type_of(unit: Unit) -> str:
    """Return what a reader would call a block."""
    if unit["kind"] == "heading":
        return f"heading {unit.get('level', 1)}"
    if unit["kind"] == "paragraph" and unit.get("marks"):
        return "quote" if unit["marks"][-1] == QUOTE else "list item"
    return "paragraph" if unit["kind"] == "text" else unit["kind"]


def section_of(unit: Unit) -> str:
    """Return the name under which a diff shows a block. A field of an offer stands under its own."""
    return ".".join(map(str, unit["path"])) if unit["kind"] == "field" else unit.get("section", "")
