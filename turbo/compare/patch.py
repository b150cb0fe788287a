"""A unified diff, as patch(1) reads it."""

import re
from collections.abc import Iterator

from turbo.compare.data import field_lines
from turbo.compare.edits import gaps

CONTEXT = 3
_LONGEST_SAME = 100_000  # characters; a longer unchanged stretch is never split into lines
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
    for kind, before, after in field_lines.stretches(old, new):
        if kind == "same" and len(before) > _LONGEST_SAME and (hidden := field_lines.inner_span(old, before, CONTEXT)):
            shift = after.start - before.start
            yield old[i : hidden.start], new[j : hidden.start + shift], old.count("\n", hidden.start, hidden.stop)
            i, j = hidden.stop, hidden.stop + shift
    yield old[i:], new[j:], 0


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
