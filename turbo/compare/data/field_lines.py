"""Lining up two pages of fields by their paths, in place: such a page may have millions of lines."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

SHAPES = ("fields",)  # of the pages that have one line for each field

_LONGEST_STEP = 1 << 20  # characters that are compared at once
# A line up to the colon after its path, as in "- [Alien: Covenant].year"; or all of a line that has no such colon.
_PATH = re.compile(r"(?>[^:\[\n]++|\[[^\]\n]{0,300}+\]|\[|:(?![ \n]))*+")


class Stretch(NamedTuple):
    """Whole lines, as the places of their characters in each text. A changed stretch is one line."""

    kind: Literal["same", "changed", "added", "removed"]
    old: range
    new: range


def stretches(old: str, new: str) -> Iterator[Stretch]:
    """Yield all of both texts, in order. Only lines with the same path are paired as changed."""
    i = j = 0
    while i < len(old) or j < len(new):
        if length := _shared_length(old, i, new, j):
            yield Stretch("same", range(i, i + length), range(j, j + length))
            i, j = i + length, j + length
        old_at, new_at = _next_shared_path(old, i, new, j)
        if old_at > i:
            yield Stretch("removed", range(i, old_at), range(j, j))
        if new_at > j:
            yield Stretch("added", range(old_at, old_at), range(j, new_at))
        i, j = old_at, new_at
        old_end, new_end = line_end(old, i), line_end(new, j)
        if old[i:old_end] != new[j:new_end]:
            yield Stretch("changed", range(i, old_end), range(j, new_end))
            i, j = old_end, new_end


def line_end(text: str, at: int) -> int:
    """Return the place after the line break that follows `at`."""
    return text.find("\n", at) + 1 or len(text)


def parts(text: str, span: range) -> Iterator[str]:
    """Yield the lines of a span in parts of a handy size, each without its last line break."""
    start = span.start
    while start < span.stop:
        stop = line_end(text, min(start + _LONGEST_STEP, span.stop - 1))
        yield text[start:stop].removesuffix("\n")
        start = stop


def inner_span(text: str, span: range, margin: int) -> range:
    """Return the span without `margin` lines at either end."""
    start, stop = span.start, span.stop
    for _ in range(margin):
        start, stop = line_end(text, start), text.rfind("\n", 0, max(stop - 1, 0)) + 1
    return range(start, stop)


def _shared_length(old: str, i: int, new: str, j: int) -> int:
    """Return the length of the whole lines that are the same from these places on."""
    length, step, room = 0, 64, min(len(old) - i, len(new) - j)
    while step := min(step, room - length):
        if old.startswith(new[j + length : j + length + step], i + length):
            length, step = length + step, min(2 * step, _LONGEST_STEP)
        else:
            room, step = length + step - 1, step // 2
    if i + length == len(old) and j + length == len(new):
        return length
    return max(0, old.rfind("\n", i, i + length) + 1 - i)


def _next_shared_path(old: str, i: int, new: str, j: int) -> tuple[int, int]:
    """Return where the nearest two lines with the same path start, or else where the texts end.

    Both texts are read in turn, so the cost is that of the lines that differ.
    """
    in_old: dict[str, int] = {}
    in_new: dict[str, int] = {}
    while (i < len(old) and (j < len(new) or in_new)) or (j < len(new) and in_old):
        if i < len(old):
            if (path := path_at(old, i)) in in_new:
                return i, in_new[path]
            in_old.setdefault(path, i)
            i = line_end(old, i)
        if j < len(new):
            if (path := path_at(new, j)) in in_old:
                return in_old[path], j
            in_new.setdefault(path, j)
            j = line_end(new, j)
    return len(old), len(new)


def path_at(text: str, start: int) -> str:
    """Return the line that starts here, up to the colon after its path."""
    found = _PATH.match(text, start)
    assert found  # the pattern may match nothing
    return found[0]
