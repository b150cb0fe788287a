"""Lining up the blocks of two versions: which stayed, which moved, and which old one each new one replaces."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise, product
from math import sqrt

from turbo.compare.changes import Kind
from turbo.compare.edits import gaps, matches
from turbo.compare.matching import by_best_score, by_equal_marks
from turbo.syntax.ideographs import IDEOGRAPHS

ALIKE = 0.4  # two unrelated paragraphs of one document share up to a third of their words
_MOST_PAIRS = 10_000  # up to here, every old block is tried against every new one
_FEW = 3  # blocks; in a longer stretch that grew or shrank, a block's place says nothing of what it replaces
_RARE = 3  # old blocks that may have a word, for it to point at a partner
_SHORT = 5  # words; so short a block may lose all of them to one edit, as in "In stock" and "Sold out"
WORD = rf"[{IDEOGRAPHS}]|[^\W{IDEOGRAPHS}]+"

Words = frozenset[str]
Stretch = tuple[range, range]  # of the old places, and of the new ones
Pairing = tuple[Kind, int | None, int | None]  # an edit, with the old and the new place of its block


def pairings(old: Sequence[str | int], new: Sequence[str | int], headings: Collection[str] = ()) -> Iterator[Pairing]:
    """Yield what became of each block, in the new version's order.

    A removed block stands where it stood, and a moved one stands once, at its new place. A number stands for an
    item, which replaces nothing.
    """
    if old == new:  # as most items are
        yield from (("same", at, at) for at in range(len(old)))
        return
    stretches = _stretches(old, new, headings)
    moves = by_equal_marks(
        ((i, old[i]) for gone, _ in stretches for i in gone),
        ((j, new[j]) for _, come in stretches for j in come),
    )
    moved = set(moves.values())
    done_old = done_new = 0
    for gone, come in [*stretches, (range(len(old), len(old)), range(len(new), len(new)))]:
        yield from (("same", done_old + n, done_new + n) for n in range(gone.start - done_old))
        left, right = [i for i in gone if i not in moved], [j for j in come if j not in moves]
        before = {i: text for i in left if isinstance(text := old[i], str)}
        after = {j: text for j in right if isinstance(text := new[j], str)}
        found, olds, news = _partners([*before.values()], [*after.values()]), list(before), list(after)
        yield from _in_gap(left, come, {news[j]: olds[i] for j, i in sorted(found.items())}, moves)
        done_old, done_new = gone.stop, come.stop


def _stretches(old: Sequence[str | int], new: Sequence[str | int], headings: Collection[str]) -> list[Stretch]:
    """Return where the versions differ. What passes a heading has moved, unless more loose blocks would have to."""
    found = list(gaps(old, new))
    passed = {old[i] for gone, _ in found for i in gone}.intersection(headings)
    if passed.isdisjoint(new[j] for _, come in found for j in come):
        return found
    once = ({mark for mark, count in Counter(side).items() if count == 1} for side in (old, new))
    posts = set(headings).intersection(*once)
    before, after = ([at for at, mark in enumerate(side) if mark in posts] for side in (old, new))
    if [old[i] for i in before] != [new[j] for j in after]:
        return found
    pinned = [
        (range(i + gone.start + 1, i + gone.stop + 1), range(j + come.start + 1, j + come.stop + 1))
        for (i, j), (next_i, next_j) in pairwise([(-1, -1), *zip(before, after, strict=True), (len(old), len(new))])
        for gone, come in gaps(old[i + 1 : next_i], new[j + 1 : next_j])
    ]
    return min(pinned, found, key=lambda some: sum(isinstance(old[i], str) for gone, _ in some for i in gone))


def in_order(places: Sequence[int]) -> list[int]:
    """Return the most of these places that rise. The others are those of blocks that have passed their neighbours."""
    return [places[at] for at, _ in matches(places, sorted(places))]


def _in_gap(gone: list[int], come: range, changes: dict[int, int], moves: dict[int, int]) -> Iterator[Pairing]:
    """Yield the pairings of one gap. Between two changed blocks, those that went precede those that came."""
    removed, ahead = deque(sorted(set(gone).difference(changes.values()))), deque(in_order(list(changes.values())))
    for j in come:
        while removed and (not ahead or removed[0] < ahead[0]):
            yield "removed", removed.popleft(), None
        if j in changes:
            yield "changed", changes[j], j
            if ahead and ahead[0] == changes[j]:
                ahead.popleft()
        else:
            yield "moved" if j in moves else "added", moves.get(j), j
    yield from (("removed", i, None) for i in removed)


def _partners(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """Return, for the place of each new block that replaces an old one, the place of that old one.

    The most alike are paired first. A block that resembles none stays single, so a rewrite is not told as edits.
    """
    if not old or not new:
        return {}
    if len(old) == len(new) == 1:
        return {0: 0}
    before, after = list(map(words_of, old)), list(map(words_of, new))
    partners = by_best_score(
        (score, i, j) for i, j in candidates(before, after) if (score := likeness(before[i], after[j])) >= ALIKE
    )
    free = set(range(len(old))).difference(partners.values())
    places_tell = len(old) == len(new) or max(len(old), len(new)) <= _FEW
    i = -1
    for j in range(len(new)):  # what is left may replace the block that stood in its place
        i = partners.get(j, i + 1)
        if j in partners or i not in free:
            continue
        are_short = max(len(before[i]), len(after[j])) <= _SHORT
        if (are_short and places_tell) or likeness(before[i], after[j]) >= ALIKE:
            partners[j] = i
            free.remove(i)
    return partners


def words_of(text: str) -> Words:
    return frozenset(re.findall(WORD, text.casefold()))


def likeness(old: Words, new: Words) -> float:
    """Return the share of words that two blocks have in common, from 0 to 1."""
    return len(old & new) / sqrt(len(old) * len(new) or 1)


def candidates(old: list[Words], new: list[Words]) -> Iterable[tuple[int, int]]:
    """Return the pairs that are worth scoring. In a long stretch, those share a word that few old blocks have."""
    if len(old) * len(new) <= _MOST_PAIRS:
        return product(range(len(old)), range(len(new)))
    owners: defaultdict[str, list[int]] = defaultdict(list)
    for i, words in enumerate(old):
        for word in words:
            owners[word].append(i)
    rare = {word: places for word, places in owners.items() if len(places) <= _RARE}
    return {(i, j) for j, words in enumerate(new) for word in words for i in rare.get(word, ())}
