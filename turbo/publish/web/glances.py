"""A revision of prose at a glance: its weightiest edits with a few words around them, for the lists of revisions."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from turbo.compare import redline
from turbo.compare.prose import quotes
from turbo.compare.redline import Piece, shortened
from turbo.compare.summary import clipped
from turbo.model.journal_lines import Line
from turbo.publish import versions
from turbo.publish.feeds.catalog import Catalog
from turbo.publish.web.blocks import Block, blocks_of
from turbo.publish.web.markup import texts_of
from turbo.publish.web.reading import retitled
from turbo.system.errors import Failure

SHOWN = 2  # edits of one revision
LARGEST_COMPARED = 100 << 10  # packed bytes of a version, since fifty revisions make one page
_LENGTH = 200  # characters of one edit
_LONGEST_WORD = 60
_MOST_RANKED = 50  # edits; of a longer rewrite, any is as good an example as another


class Glance(NamedTuple):
    place: str  # its section; in a table also its row and its columns
    kind: str  # an Edit's
    pieces: list[Piece]


class Glances:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._made = lru_cache(2048)(self._make)

    def of(self, line: Line, words: Sequence[str] = ()) -> list[Glance]:
        """Return a revision's edits, those with any of these words first. It has none where the note must do.

        The objects are looked for every time, so that what was purged does not live on in the cache.
        """
        if line.get("shape") != "blocks" or not (words or line["change"] == "changed"):
            return []
        with suppress(Failure, OSError):
            both = self._catalog.versions(line["revision"])
            if not versions.are_too_large(self._catalog.store.objects, *both, limit=LARGEST_COMPARED):
                return self._made(line["revision"], tuple(words))
        return []

    def _make(self, revision: int, words: tuple[str, ...]) -> list[Glance]:
        old, new = self._catalog.versions(revision)
        blocks = blocks_of(versions.compared(self._catalog.store.objects, old, new).edits())
        changed = [block for block in blocks if block.weight != "same"]
        matching = [block for block in changed if _find(_words_in(block), words) >= 0]
        weighty = [block for block in changed if block.weight == "change"] or changed
        found = [_glance(block, words) for block in sorted((matching or weighty)[:_MOST_RANKED], key=_rank)[:SHOWN]]
        if title := retitled(old, new):
            found.append(Glance("Title", "changed", title))
        return found


def _words_in(block: Block) -> str:
    return " ".join(texts_of(block.edit.old) + texts_of(block.edit.new))


def _rank(block: Block) -> int:
    """Rank an edit as the detail does. An offer's fields come before all else."""
    return -1 if block.unit["kind"] == "field" else min(quote.rank for quote in quotes.of(block.edit))


def _glance(block: Block, words: Sequence[str]) -> Glance:
    cells = list(zip_longest(texts_of(block.edit.old), texts_of(block.edit.new), fillvalue=""))
    places = list(block.trail[-1:])
    if columns := block.changed_columns:
        places += [*(() if 0 in columns else cells[0][:1]), ", ".join(columns.values())]
        cells = [cells[at] for at in columns]
    pieces = [piece for old, new in cells for piece in (Piece("same", " · "), *redline.pieces(old, new))][1:]
    if all(old == new for old, new in cells):  # then the edit, if it has one, is in an address
        pieces = redline.of_edit(block.edit) if block.edit.kind == "changed" else pieces
    return Glance(" › ".join(clipped(one, 60) for one in places), block.edit.kind, _brief(pieces, words))


def _brief(pieces: list[Piece], words: Sequence[str]) -> list[Piece]:
    """Shorten a block to what surrounds a word that was searched for, or else to its first edits."""
    if (at := _find("".join(piece.text for piece in pieces), words)) >= 0:
        return list(_window(pieces, at - _LENGTH // 3, _LENGTH))
    # A long deletion must leave room for what replaced it.
    capped = [part for piece in shortened(pieces) for part in _window([piece], 0, _LENGTH // 2)]
    return list(_window(capped, 0, _LENGTH))


def _window(pieces: list[Piece], start: int, length: int) -> Iterator[Piece]:
    """Yield about so many characters of the pieces, in whole words, with an ellipsis where some are cut off."""
    whole = "".join(piece.text for piece in pieces)
    start = whole.find(" ", start, start + _LONGEST_WORD) + 1 or start if start > 0 else 0
    end = whole.find(" ", start + length, start + length + _LONGEST_WORD)
    end, done = end if end > 0 else start + length + _LONGEST_WORD, 0
    for mark, text in pieces:
        if kept := text[max(start - done, 0) : max(end - done, 0)]:
            opens, closes = start >= max(done, 1), end <= min(done + len(text), len(whole) - 1)
            yield Piece(mark, "… " * opens + kept + " …" * closes)
        done += len(text)


def _find(text: str, words: Sequence[str]) -> int:
    """Return the place of the first of these words that the text holds, or -1."""
    return next((at for word in words if (at := text.lower().find(word.lower())) >= 0), -1)
