"""A unified diff, as patch(1) reads it."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from turbo.compare.edits import gaps

CONTEXT = 3
_LONGEST_SAME = 100_000  # characters; a longer unchanged stretch is never split into lines
_WHOLE_LINE = re.compile(r"(?m)^.*\n")
_Gap = tuple[range, range]


def unified(old_text: str, new_text: str, old_label: str, new_label: str) -> Iterator[str]:
    """Yield the lines of the patch, without their line breaks. Equal texts have none."""
    if old_text == new_text:
        return
    yield from (f"--- {old_label}", f"+++ {new_label}")
    lines_before = [0, 0]
    for old_part, new_part, skipped in _parts(old_text, new_text):
        old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (old_part, new_part))
        hunks: list[list[_Gap]] = []
        for gap in gaps(old, new):
            if not hunks or gap[0].start - hunks[-1][-1][0].stop > 2 * CONTEXT:
                hunks.append([])
            hunks[-1].append(gap)
        for hunk in hunks:
            yield from _hunk(old, new, hunk, lines_before)
        lines_before = [lines_before[0] + len(old) + skipped, lines_before[1] + len(new) + skipped]


def _parts(old: str, new: str) -> Iterator[tuple[str, str, int]]:
    """Yield the parts of both texts that lie between long unchanged stretches, and how many lines follow each."""
    i = j = 0
    for old_start, new_start, length in _long_stretches(old, new):
        start, stop = old_start, old_start + length
        for _ in range(CONTEXT):
            start, stop = old.find("\n", start) + 1, old.rfind("\n", 0, max(stop - 1, 0)) + 1
        if start < stop:
            shift = new_start - old_start
            yield old[i:start], new[j : start + shift], old.count("\n", start, stop)
            i, j = stop, stop + shift
    yield old[i:], new[j:], 0


def _long_stretches(old: str, new: str) -> Iterator[tuple[int, int, int]]:
    """Yield where each long run of the same whole lines starts in both texts, and its length."""
    i = j = 0
    while i < len(old) and j < len(new):
        length = _shared_length(old, i, new, j)
        if length > _LONGEST_SAME:
            yield i, j, length
        i, j = _next_shared_line(old, i + length, new, j + length)


def _shared_length(old: str, i: int, new: str, j: int) -> int:
    """Return the length of the whole lines that are the same from these places on."""
    length, step, room = 0, 64, min(len(old) - i, len(new) - j)
    while step := min(step, room - length):
        if old.startswith(new[j + length : j + length + step], i + length):
            length, step = length + step, min(2 * step, _LONGEST_SAME)
        else:
            room, step = length + step - 1, step // 2
    return max(0, old.rfind("\n", i, i + length) + 1 - i)


def _next_shared_line(old: str, i: int, new: str, j: int) -> tuple[int, int]:
    """Return where the nearest two equal lines start, or else where the texts end. Both texts are read in turn."""
    in_old: dict[str, int] = {}
    in_new: dict[str, int] = {}
    for was, now in zip_longest(_WHOLE_LINE.finditer(old, i), _WHOLE_LINE.finditer(new, j)):
        if was:
            if was[0] in in_new:
                return was.start(), in_new[was[0]]
            in_old.setdefault(was[0], was.start())
        if now:
            if now[0] in in_old:
                return in_old[now[0]], now.start()
            in_new.setdefault(now[0], now.start())
    return len(old), len(new)


def _hunk(old: list[str], new: list[str], hunk: list[_Gap], lines_before: list[int]) -> Iterator[str]:
    lead, trail = min(CONTEXT, hunk[0][0].start), min(CONTEXT, len(old) - hunk[-1][0].stop)
    before, after = (range(hunk[0][side].start - lead, hunk[-1][side].stop + trail) for side in (0, 1))
    old_start, new_start = lines_before[0] + before.start + bool(before), lines_before[1] + after.start + bool(after)
    yield f"@@ -{old_start},{len(before)} +{new_start},{len(after)} @@"
    done = before.start
    for gone, come in hunk:
        yield from _marked(" ", old[done : gone.start])
        yield from _marked("-", old[gone.start : gone.stop])
        yield from _marked("+", new[come.start : come.stop])
        done = gone.stop
    yield from _marked(" ", old[done : before.stop])


def _marked(mark: str, lines: list[str]) -> Iterator[str]:
    for line in lines:
        yield mark + line.removesuffix("\n")
        if not line.endswith("\n"):
            yield "\\ No newline at end of file"
