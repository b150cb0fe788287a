"""The edits between two versions as lines to read: each under its section's heading, with a few words around it."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from turbo.compare.diff import Piece, pieces
from turbo.compare.edits import Edit
from turbo.compare.prose.quotes import words

CONTEXT = 8  # words on each side of an edit
_HEADING = re.compile(r"#{1,6} (.+)")


class Excerpt(NamedTuple):
    section: str
    kind: str
    pieces: list[Piece]


def excerpts(edits: Iterable[Edit]) -> Iterator[Excerpt]:
    heading = ""  # lines of Markdown, unlike blocks, do not know their section
    for edit in edits:
        unit = edit.new or edit.old
        assert unit
        if unit.key == "line" and (found := _HEADING.fullmatch(unit.value)):
            heading = found[1]
        if edit.kind == "same":
            continue
        parts = pieces(edit)
        if edit.old and edit.new:
            parts = list(shortened(parts))
            if edit.old.key != edit.new.key:
                parts.append(Piece("same", f" (now a {edit.new.key}, not a {edit.old.key})"))
        yield Excerpt(unit.section or heading, edit.kind, parts)


def shortened(parts: list[Piece]) -> Iterator[Piece]:
    """Yield the pieces with only a few unchanged words on each side of an edit."""
    runs = [Piece(mark, "".join(piece.text for piece in run)) for mark, run in groupby(parts, lambda one: one.mark)]
    for at, run in enumerate(runs):
        found = words(run.text)
        start = found[: CONTEXT + run.text[:1].isspace()] if at > 0 or len(runs) == 1 else []
        end = found[-CONTEXT:] if at < len(runs) - 1 else []
        if run.mark == "same" and len(found) > len(start) + len(end) + 2:
            yield Piece("same", "".join([*start, "… " if end else "…", *end]))
        else:
            yield run
