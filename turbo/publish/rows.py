"""A diff as the few coloured rows that a feed or a mail shows."""

from collections.abc import Iterator, Sequence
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


def cut(edits: Sequence[Edit]) -> tuple[list[Row], int]:
    """Return the first changed rows, shortened, and how many are left out. News comes before minor edits."""
    changed = sorted((edit for edit in edits if edit.kind != "same"), key=lambda edit: bool(edit.minor))
    rows, room = [], FEED_SIGNS
    for edit in changed[:FEED_ROWS]:
        unit, whole = edit.new or edit.old, redline.of_edit(edit) + redline.column_names(edit)
        assert unit
        pieces = [Piece("same", "Minor: ")] if edit.minor and not changed[0].minor else []
        for mark, text in _with_less_context(whole):
            most = min(room, FEED_SIGNS // 3)  # a long deletion must leave room for what replaced it
            pieces.append(Piece(mark, text if len(text) <= most else text[:most] + "…"))
            if (room := room - len(pieces[-1].text)) <= 0:
                break
        rows.append(Row(edit.kind, unit["kind"], parts.section_of(unit), pieces))
        if room <= 0:
            break
    return rows, len(changed) - len(rows)


def marked(mark: str, text: str) -> str:
    """Return a piece of a diff as HTML, in its colour."""
    text = escape(text, quote=False)
    if mark == "same":
        return text
    return f'<{mark} style="background-color: {_COLOURS[mark]}; color: #111">{text}</{mark}>'


def _with_less_context(pieces: list[Piece]) -> Iterator[Piece]:
    """Shorten unchanged text to its start, if it follows an edit, and to its end, if it leads to one."""
    for at, (mark, text) in enumerate(pieces):
        follows, leads = at > 0 or len(pieces) == 1, at < len(pieces) - 1
        if mark == "same" and len(text) > _AROUND * (follows + leads) + 20:
            yield Piece(mark, f"{text[:_AROUND] if follows else ''} … {text[-_AROUND:] if leads else ''}")
        else:
            yield Piece(mark, text)
