"""One changed text as a reader wants it marked: no word is struck that stayed, and a rewrite is not shredded."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from turbo.compare.changes import Edit
from turbo.compare.edits import gaps
from turbo.compare.prose import match, parts

CONTEXT = 8  # words on each side of an edit
_LEAST_REWRITTEN = 8  # words; in a shorter text, even one that stays is a help
# A word or number with the signs inside it, as in "1,000.50" and "don't"; or any other sign.
_TOKEN = re.compile(r"[-−+]?\w+(?:[.,:/'’-]\w+)*|.", re.DOTALL)


class Piece(NamedTuple):
    mark: Literal["same", "del", "ins"]
    text: str


def pieces(old: str, new: str) -> list[Piece]:
    """Return a text with what went and what came marked."""
    return _of_parts([old], [new])


def of_edit(edit: Edit) -> list[Piece]:
    """Return a block with its addresses and the borders of its cells, and with what went and what came marked."""
    return _of_parts(parts.of(edit.old) if edit.old else [], parts.of(edit.new) if edit.new else [])


def by_words(old: Sequence[str], new: Sequence[str]) -> list[Piece]:
    """Return the parts of a block with whole words marked, as in a terminal."""
    return [piece for piece in _marked(parts.words(old), parts.words(new)) if piece.text]


def column_names(edit: Edit) -> list[Piece]:
    """Return what follows a changed row that is shown without its table: the names of the cells that differ."""
    old, new = (unit.get("cells", []) if unit else [] for unit in (edit.old, edit.new))
    if len(old) != len(new) or tuple(new) == edit.columns:
        return []
    names = [name for name, was, now in zip(edit.columns, old, new, strict=False) if was != now]
    telling = ", ".join(name for name in names if name not in ("", "Value"))
    return [Piece("same", f" ({telling})")] if telling else []


def shortened(pieces: list[Piece]) -> Iterator[Piece]:
    """Yield the pieces with only a few unchanged words on each side of an edit."""
    runs = [Piece(mark, "".join(piece.text for piece in run)) for mark, run in groupby(pieces, lambda one: one.mark)]
    for at, run in enumerate(runs):
        found = parts.words([run.text])
        start = found[: CONTEXT + run.text[:1].isspace()] if at > 0 or len(runs) == 1 else []
        end = found[-CONTEXT:] if at < len(runs) - 1 else []
        if run.mark == "same" and len(found) > len(start) + len(end) + 2:
            yield Piece("same", "".join([*start, "… " if end else "…", *end]))
        else:
            yield run


def _of_parts(old_parts: list[str], new_parts: list[str]) -> list[Piece]:
    old, new = parts.written(old_parts), parts.written(new_parts)
    if old == new:
        return [Piece("same", new)]
    before, after = match.words_of(parts.plain(old_parts)), match.words_of(parts.plain(new_parts))
    shorter = min(len(before), len(after))
    is_rewritten = shorter >= _LEAST_REWRITTEN and len(before & after) < match.ALIKE * shorter
    if is_rewritten or not old or not new:
        return [piece for piece in (Piece("del", old), Piece("ins", new)) if piece.text]
    found: list[Piece] = []
    for last, piece in pairwise([Piece("same", ""), *by_words(old_parts, new_parts)]):
        if (last.mark, piece.mark) == ("del", "ins"):
            found[-1:] = _narrowed(last.text, piece.text)
        else:
            found.append(piece)
    return [piece for piece in found if piece.text]


def _marked(old: Sequence[str], new: Sequence[str]) -> Iterator[Piece]:
    done = 0
    for gone, come in gaps([word.strip() for word in old], [word.strip() for word in new]):
        same = "".join(new[done : come.start])
        before, after = "".join(old[gone.start : gone.stop]), "".join(new[come.start : come.stop])
        yield Piece("same", same + " " if same[-1:].strip() and old[gone.start - 1][-1:].isspace() else same)
        yield Piece("del", before.rstrip())
        yield Piece("ins", after.rstrip())
        last = after or before
        yield Piece("same", last[len(last.rstrip()) :] if come.stop < len(new) else "")
        done = come.stop
    yield Piece("same", "".join(new[done:]))


def _narrowed(old: str, new: str) -> Iterator[Piece]:
    """Unmark what both ends share. Words carry their punctuation, so "days." gave way to "days, or less."."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    stretches = list(gaps(before, after)) or [(range(0), range(0))]
    (first_gone, first_come), (last_gone, last_come) = stretches[0], stretches[-1]
    yield Piece("same", "".join(after[: first_come.start]))
    yield Piece("del", "".join(before[first_gone.start : last_gone.stop]))
    yield Piece("ins", "".join(after[first_come.start : last_come.stop]))
    yield Piece("same", "".join(after[last_come.stop :]))
