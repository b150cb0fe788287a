"""A diff as rows to draw: folded for a page, cut for a feed."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from turbo.compare import diff
from turbo.compare.diff import Piece, Version
from turbo.compare.edits import Edit
from turbo.model.journal_lines import Line
from turbo.store.objects import Objects

CONTEXT = 2  # unchanged blocks on each side of a change
LONGEST_RUN = 40  # of changed blocks; the rest of a longer one is folded
LARGEST_FOLD = 300  # unchanged blocks; more are only counted
PAGE_ROWS = 2000
FEED_ROWS, FEED_SIGNS = 30, 6000
_AROUND = 160  # signs of unchanged text on each side of an edit, in a feed


class Row(NamedTuple):
    kind: str  # an Edit's
    block: str  # heading, paragraph, list, row, quote, code or line
    section: str
    pieces: list[Piece]


class Stretch(NamedTuple):
    rows: list[Row]
    fold: str = ""  # "unchanged" or "changed", when the rows are folded away
    size: int = 0  # of a fold; a large one has no rows


def version_of(objects: Objects, line: Line | None) -> Version:
    """Empty for a removal. Raises Failure if an object is lost."""
    if line is None or "objects" not in line:
        return Version()
    shape = line.get("shape", "blocks")
    units = objects.units(line["objects"]["units"]) if shape == "blocks" else ()
    return Version(objects.text(line["objects"]["text"]), units, shape)


def edits_of(objects: Objects, old: Line | None, new: Line | None) -> list[Edit]:
    edits = diff.edits_between(version_of(objects, old), version_of(objects, new))
    return [edit for edit in edits if not is_fence(edit)]


def row_of(edit: Edit) -> Row:
    unit = edit.new or edit.old
    assert unit
    return Row(edit.kind, unit.key.partition(" ")[0], unit.section, diff.pieces(edit))


def folded(edits: Sequence[Edit], start: int = 0) -> tuple[list[Stretch], int | None]:
    """One page of stretches, and where the next starts."""
    stretches: list[Stretch] = []
    room = PAGE_ROWS
    for fold, part in _parts(edits, start):
        if fold == "unchanged":
            shown = part if len(part) <= min(LARGEST_FOLD, room) else part[:0]
        elif room:
            shown = part[:room]
        else:
            return stretches, part.start
        room -= len(shown)
        size = len(part if fold == "unchanged" else shown) if fold else 0
        stretches.append(Stretch([row_of(edits[at]) for at in shown], fold, size))
        if fold != "unchanged" and len(shown) < len(part):
            return stretches, shown.stop
    return stretches, None


def cut(edits: Sequence[Edit]) -> tuple[list[Row], int]:
    """The first changed rows, shortened, and how many are left out."""
    changed = [edit for edit in edits if edit.kind != "same"]
    rows, room = [], FEED_SIGNS
    for row in map(row_of, changed[:FEED_ROWS]):
        pieces = []
        for at, (mark, whole) in enumerate(row.pieces):
            text = (
                _context(whole, at > 0 or len(row.pieces) == 1, at < len(row.pieces) - 1) if mark == "same" else whole
            )
            most = min(room, FEED_SIGNS // 3)  # a long deletion must leave room for what replaced it
            pieces.append(Piece(mark, text if len(text) <= most else text[:most] + "…"))
            if (room := room - len(pieces[-1].text)) <= 0:
                break
        rows.append(row._replace(pieces=pieces))
        if room <= 0:
            break
    return rows, len(changed) - len(rows)


def _parts(edits: Sequence[Edit], start: int) -> Iterator[tuple[str, range]]:
    for same, run in groupby(edits[start:], lambda edit: edit.kind == "same"):
        whole = range(start, start := start + sum(1 for _ in run))
        head = (CONTEXT if whole.start else 0) if same else LONGEST_RUN
        tail = CONTEXT if same and whole.stop < len(edits) else 0
        if len(whole) <= head + tail + 1:
            yield "", whole
            continue
        hidden = whole[head : len(whole) - tail]
        parts = [("", whole[:head]), ("unchanged" if same else "changed", hidden), ("", whole[len(whole) - tail :])]
        yield from (part for part in parts if part[1])


def _context(text: str, follows: bool, leads: bool) -> str:
    if len(text) <= _AROUND * (follows + leads) + 20:
        return text
    return f"{text[:_AROUND] if follows else ''} … {text[-_AROUND:] if leads else ''}"


def is_fence(edit: Edit) -> bool:
    unit = edit.new or edit.old
    return bool(unit and edit.kind == "same" and unit.key == "line" and unit.value.startswith("```"))
