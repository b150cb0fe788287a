"""A diff as the few coloured rows that a feed or a mail shows."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from turbo.compare import redline
from turbo.compare.changes import Edit
from turbo.compare.prose import parts
from turbo.compare.redline import Piece

FEED_ROWS, FEED_SIGNS = 30, 6000
_AROUND = 160  # signs of unchanged text on each side of an edit, in a feed
_COLOURS = {"ins": "#c9f0d3", "del": "#ffd9d6"}


class Row(NamedTuple):
    kind: str  # an Edit's
    block: str  # a unit's kind
    section: str
    pieces: list[Piece]


def _row_of(edit: Edit) -> Row:
    unit = edit.new or edit.old
    assert unit
    return Row(edit.kind, unit["kind"], parts.section_of(unit), redline.of_edit(edit) + redline.column_names(edit))


def cut(edits: Sequence[Edit]) -> tuple[list[Row], int]:
    """Return the first changed rows, shortened, and how many are left out. News comes before minor edits."""
    changed = sorted((edit for edit in edits if edit.kind != "same"), key=lambda edit: bool(edit.minor))
    rows, room = [], FEED_SIGNS
    for edit in changed[:FEED_ROWS]:
        row, comes_with_news = _row_of(edit), edit.minor and not changed[0].minor
        pieces = [Piece("same", "Minor: ")] if comes_with_news else []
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


def marked(mark: str, text: str) -> str:
    """Return a piece of a diff as HTML, in its colour."""
    text = escape(text, quote=False)
    if mark == "same":
        return text
    return f'<{mark} style="background-color: {_COLOURS[mark]}; color: #111">{text}</{mark}>'


def _context(text: str, follows: bool, leads: bool) -> str:
    """Shorten unchanged text to its start, if it follows an edit, and to its end, if it leads to one."""
    if len(text) <= _AROUND * (follows + leads) + 20:
        return text
    return f"{text[:_AROUND] if follows else ''} … {text[-_AROUND:] if leads else ''}"
