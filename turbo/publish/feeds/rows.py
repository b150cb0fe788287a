"""The versions that a revision compares, and their diff as the few rows that a feed shows."""

from collections.abc import Sequence
from typing import NamedTuple

from turbo.compare import diff, redline
from turbo.compare.diff import Piece, Version
from turbo.compare.edits import Edit
from turbo.model.journal_lines import Line
from turbo.model.pages import are_units
from turbo.store.objects import Objects

FEED_ROWS, FEED_SIGNS = 30, 6000
_AROUND = 160  # signs of unchanged text on each side of an edit, in a feed


class Row(NamedTuple):
    kind: str  # an Edit's
    block: str  # heading, paragraph, list, row, quote, code or line
    section: str
    pieces: list[Piece]


def version_of(objects: Objects, line: Line | None) -> Version:
    """Load a version to compare; that of a removal is empty. Raises Failure if an object is lost."""
    if line is None or "objects" not in line:
        return Version()
    shape = line.get("shape", "blocks")
    units = objects.units(line["objects"]["units"]) if shape == "blocks" else ()
    return Version(objects.text(line["objects"]["text"]), units if are_units(units) else (), shape)


def edits_of(objects: Objects, old: Line | None, new: Line | None) -> list[Edit]:
    return diff.edits_between(version_of(objects, old), version_of(objects, new))


def _row_of(edit: Edit) -> Row:
    unit = edit.new or edit.old
    assert unit
    pieces = redline.pieces(edit.old.value if edit.old else "", edit.new.value if edit.new else "")
    return Row(edit.kind, unit.key.partition(" ")[0], unit.section, pieces)


def cut(edits: Sequence[Edit]) -> tuple[list[Row], int]:
    """Return the first changed rows, shortened, and how many are left out."""
    changed = [edit for edit in edits if edit.kind != "same"]
    rows, room = [], FEED_SIGNS
    for row in map(_row_of, changed[:FEED_ROWS]):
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


def _context(text: str, follows: bool, leads: bool) -> str:
    if len(text) <= _AROUND * (follows + leads) + 20:
        return text
    return f"{text[:_AROUND] if follows else ''} … {text[-_AROUND:] if leads else ''}"
