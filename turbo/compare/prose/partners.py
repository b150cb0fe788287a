"""Which old block each new one replaces, where a stretch of blocks gave way to another."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from math import sqrt

from turbo.compare.matching import by_best_score
from turbo.model.pages import Unit

ALIKE = 0.4  # two unrelated paragraphs of one document share up to a third of their words
_SAME_TYPE = 0.01  # of two blocks that are about as alike, the one of the same type wins
_MOST_PAIRS = 10_000  # up to here, every old block is tried against every new one
_FEW = 3  # blocks; in a longer stretch that grew or shrank, a block's place says nothing of what it replaces
_RARE = 3  # old blocks that may have a word, for it to point at a partner
_SHORT = 5  # words; so short a block may lose all of them to one edit, as in "In stock" and "Sold out"
_IDEOGRAPHS = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # written without spaces, so each is a word
_WORD = re.compile(rf"<[^<>\s]+>|[{_IDEOGRAPHS}]|[^\W{_IDEOGRAPHS}]+")

Words = frozenset[str]


def find(old: Sequence[Unit], new: Sequence[Unit]) -> dict[int, int]:
    """Return, for the place of each new block that replaces an old one, the place of that old one.

    The most alike are paired first. A block that resembles none stays single, so a rewrite is not told as edits.
    """
    if not old or not new:
        return {}
    if len(old) == len(new) == 1:
        return {0: 0}
    before, after = [words_of(unit.value) for unit in old], [words_of(unit.value) for unit in new]
    partners = by_best_score(
        (score + _SAME_TYPE * (old[i].key == new[j].key), i, j)
        for i, j in _candidates(before, after)
        if (score := likeness(before[i], after[j])) >= ALIKE
    )
    free = set(range(len(old))).difference(partners.values())
    places_tell = len(old) == len(new) or max(len(old), len(new)) <= _FEW
    i = -1
    for j in range(len(new)):  # what is left may replace the block that stood in its place
        i = partners.get(j, i + 1)
        if j in partners or i not in free:
            continue
        are_short = old[i].key == new[j].key and max(len(before[i]), len(after[j])) <= _SHORT
        if (are_short and places_tell) or likeness(before[i], after[j]) >= ALIKE:
            partners[j] = i
            free.remove(i)
    return partners


def words_of(text: str) -> Words:
    return frozenset(_WORD.findall(text.casefold()))


def likeness(old: Words, new: Words) -> float:
    """Return the share of words that two blocks have in common, from 0 to 1."""
    return len(old & new) / sqrt(len(old) * len(new) or 1)


def _candidates(old: list[Words], new: list[Words]) -> Iterable[tuple[int, int]]:
    """Return the pairs that are worth scoring. In a long stretch, those share a word that few old blocks have."""
    if len(old) * len(new) <= _MOST_PAIRS:
        return product(range(len(old)), range(len(new)))
    owners: defaultdict[str, list[int]] = defaultdict(list)
    for i, words in enumerate(old):
        for word in words:
            owners[word].append(i)
    rare = {word: places for word, places in owners.items() if len(places) <= _RARE}
    return {(i, j) for j, words in enumerate(new) for word in words for i in rare.get(word, ())}
