"""A unified diff, as patch(1) reads it."""

import re
from collections.abc import Iterator

from turbo.compare.edits import gaps

CONTEXT = 3
_Gap = tuple[range, range]


def unified(old_text: str, new_text: str, old_label: str, new_label: str) -> Iterator[str]:
    """Its lines, without their line breaks; none for equal texts."""
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (old_text, new_text))
    hunks: list[list[_Gap]] = []
    for gap in gaps(old, new):
        if not hunks or gap[0].start - hunks[-1][-1][0].stop > 2 * CONTEXT:
            hunks.append([])
        hunks[-1].append(gap)
    if hunks:
        yield from (f"--- {old_label}", f"+++ {new_label}")
    for hunk in hunks:
        yield from _hunk(old, new, hunk)


def _hunk(old: list[str], new: list[str], hunk: list[_Gap]) -> Iterator[str]:
    lead, trail = min(CONTEXT, hunk[0][0].start), min(CONTEXT, len(old) - hunk[-1][0].stop)
    before, after = (range(hunk[0][side].start - lead, hunk[-1][side].stop + trail) for side in (0, 1))
    yield f"@@ -{before.start + bool(before)},{len(before)} +{after.start + bool(after)},{len(after)} @@"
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
