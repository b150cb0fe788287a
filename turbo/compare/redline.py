"""One changed text as a reader wants it marked: no word is struck that stayed, and a rewrite is not shredded."""

import re
from collections.abc import Iterator
from itertools import pairwise

from turbo.compare import diff
from turbo.compare.diff import Piece
from turbo.compare.edits import Edit, gaps
from turbo.compare.prose import partners
from turbo.model.pages import Unit

_LEAST_REWRITTEN = 8  # words; in a shorter text, even one that stays is a help
# A link's target; a word or number with the signs inside it, as in "1,000.50" and "don't"; or any other sign.
_TOKEN = re.compile(r"<[^<>\s]+>|[-−+]?\w+(?:[.,:/'’-]\w+)*|.", re.DOTALL)


def pieces(old: str, new: str) -> list[Piece]:
    """Return the text with what went and what came marked."""
    if old == new:
        return [Piece("same", new)]
    before, after = partners.words_of(old), partners.words_of(new)
    shorter = min(len(before), len(after))
    is_rewritten = shorter >= _LEAST_REWRITTEN and len(before & after) < partners.ALIKE * shorter
    if is_rewritten or not old or not new:
        return [piece for piece in (Piece("del", old), Piece("ins", new)) if piece.text]
    found: list[Piece] = []
    by_words = diff.pieces(Edit("changed", Unit("", old), Unit("", new)))
    for last, piece in pairwise([Piece("same", ""), *by_words]):
        if (last.mark, piece.mark) == ("del", "ins"):
            found[-1:] = _narrowed(last.text, piece.text)
        else:
            found.append(piece)
    return [piece for piece in found if piece.text]


def _narrowed(old: str, new: str) -> Iterator[Piece]:
    """Unmark what both ends share. Words carry their punctuation, so "days." gave way to "days, or less."."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    stretches = list(gaps(before, after)) or [(range(0), range(0))]
    (first_gone, first_come), (last_gone, last_come) = stretches[0], stretches[-1]
    yield Piece("same", "".join(after[: first_come.start]))
    yield Piece("del", "".join(before[first_gone.start : last_gone.stop]))
    yield Piece("ins", "".join(after[first_come.start : last_come.stop]))
    yield Piece("same", "".join(after[last_come.stop :]))
