"""Teasers and their like: blocks that come, go and swap places from one read to the next."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, islice
from typing import NamedTuple

from turbo.features.tune import selector_choice, values
from turbo.features.tune.evidence import IS_MONEY, MAY_BE_REAL, MONEY, Evidence, Proposal, changes, movement, shown
from turbo.features.tune.outline import Block, Element, Outline

MAX_RULES = 8
MAX_PLACES = 30  # kinds of moving block for which selectors are tried
LABEL_WORDS = 8  # of standing text, such as "Read more", that may go with a list
BULK_WORDS = 150  # a list that is longer than this, and than the rest of the page, is the page

_TEASERS = re.compile(r"(?i)related|teaser|recommend|trending|popular|promo|sponsor|also.?like|advert")

Strings = tuple[str, ...]
Kind = tuple[object, ...]


class Trial(NamedTuple):
    cost: tuple[int, bool, int, int]  # what still moves; whether it goes by place; what stands still and goes too; rank
    proposal: Proposal
    kept: list[Outline]


def proposals(evidence: Evidence[Outline]) -> Iterator[Proposal]:
    for _ in range(MAX_RULES):
        counters = {block.strings for row in values.rows(evidence) for block in row}
        if not (before := _movement(evidence.versions, counters)):
            return
        standing = _standing(evidence.versions)
        candidates = _candidates(evidence.versions, standing | counters)
        trials = (_trial(evidence, *ranked, standing, counters) for ranked in candidates.items())
        best = min((one for one in trials if one and one.cost[0] < before), key=lambda one: one.cost, default=None)
        if best is None:
            return
        yield best.proposal
        evidence = evidence._replace(versions=best.kept)


def _movement(versions: Sequence[Outline], counters: set[Strings]) -> int:
    """Return how much the versions move, apart from counters.

    Those have narrower rules, so a list earns nothing by taking one along.
    """
    return movement([one.strings for one in version.blocks if one.strings not in counters] for version in versions)


def _standing(versions: Sequence[Outline]) -> set[Strings]:
    """Return the blocks that every version has, and that swap places with no other."""
    counts = [Counter(block.strings for block in version.blocks) for version in versions]
    common = {strings for strings in counts[0] if all(strings in count for count in counts)}
    single = {strings for strings in common if all(count[strings] == 1 for count in counts)}
    first, *rest = ([block.strings for block in version.blocks if block.strings in single] for version in versions)
    places = {strings: at for at, strings in enumerate(first)}
    for order in rest:
        moved = [places[strings] for strings in order]
        highest = accumulate(moved, max)
        common -= {order[at] for at, high in enumerate(highest) if not high == moved[at] == at}
    return common


def _candidates(versions: Sequence[Outline], still: set[Strings]) -> dict[str, int]:
    """Return selectors, with their ranks, for each kind of moving block, its links and what holds it."""
    places: dict[Kind, Block] = {}
    for version in versions:
        for block in version.blocks:
            if block.strings not in still and block.element is not None:
                around = islice(block.element.iterancestors(), 1, 3)
                places.setdefault(
                    (*_kind(block), *(one.getroottree().getpath(one) for one in list(around)[-1:])), block
                )
    found: dict[str, int] = {}
    for block in islice(places.values(), MAX_PLACES):
        assert block.element is not None
        inner = list(dict.fromkeys(piece.element for piece in block.pieces))[:4]
        for element in dict.fromkeys([block.element, *islice(block.element.iterancestors(), 3), *inner]):
            found |= selector_choice.selectors_for(element)
    return found


def _kind(block: Block) -> Kind:
    if block.element is None:
        return ()
    parent = _parent(block)
    return block.element.tag, parent is not None and parent.tag, len(block.strings) > 1, not block.within


def _parent(block: Block) -> Element | None:
    return None if block.element is None else block.element.getparent()


def _list_of(block: Block) -> Element | None:
    lists = () if block.element is None else block.element.iterancestors("ul", "ol", "table", "dl")
    return next(iter(lists), None)


def _words(blocks: Sequence[Block]) -> int:
    return sum(len(text.split()) for text in {block.text for block in blocks})


def _trial(
    evidence: Evidence[Outline], selector: str, rank: int, standing: set[Strings], counters: set[Strings]
) -> Trial | None:
    """Try a selector. Return None unless it takes a whole list that moves, and next to nothing else."""
    splits = []
    for version in evidence.versions:
        splits.append(version.split(selector))
        if _harms(splits[-1][1], standing, counters):
            return None
    taken = [gone for _, gone in splits]
    every = [block for gone in taken for block in gone]
    always = set.intersection(*({block.strings for block in gone} for gone in taken))
    still = standing | {one.strings for one in every if one.within and one.strings in always and not one.strings[1:]}
    wandering = [block for block in every if block.strings not in still and block.strings not in counters]
    kinds = {
        kind
        for kind in {_kind(block) for block in every if block.strings not in still}
        if evidence.moves([one.strings for one in gone if _kind(one) == kind] for gone in taken)
    }
    labels = [block for block in every if _kind(block) not in kinds]
    pinned = [block for block in every if _kind(block) in kinds and block.strings in still]
    if not wandering or _is_sentence(taken) or not _are_labels(labels, still) or not _belong(pinned, wandering):
        return None
    if any(_list_of(block) is None and _keeps_place(block, taken) for block in pinned):
        return None
    places = {(_kind(block), _parent(block)) for block in wandering}
    missed = (one for left, _ in splits for one in left if one.strings not in still and one.strings not in counters)
    past = [gone for other in evidence.others if (gone := other.split(selector)[1])]
    if any((_kind(one), _parent(one)) in places for one in missed):
        return None
    if not all(_is_alike(gone, taken, kinds, labels) for gone in past):
        return None
    kept = [version._replace(blocks=left) for version, (left, _) in zip(evidence.versions, splits, strict=True)]
    counted = sum(block.strings in counters for block in every)
    # A value in every entry is a part of the entry; any other has a narrower rule of its own.
    lost = _words(labels) + _words(pinned) + (-counted if counted >= len(wandering) else counted)
    cost = _movement(kept, counters), rank == selector_choice.PLACED, lost, rank
    why = "rotates: " + shown(block.text for block in wandering) + selector_choice.caution(rank)
    doubt = _doubt(evidence, selector, taken, past, _words(splits[-1][0][1:]))
    return Trial(cost, Proposal("ignore", selector, why, doubt), kept)


def _harms(gone: list[Block], standing: set[Strings], counters: set[Strings]) -> bool:
    """Whether much that stands still would go, or a part of a sentence, or a sentence for its counter."""
    if any(block.within in standing or block.within in counters for block in gone):
        return True
    sentences = any(block.strings in counters and _words([block]) > LABEL_WORDS for block in gone)
    return sentences or _words([block for block in gone if block.strings in standing]) > BULK_WORDS


def _are_labels(blocks: list[Block], still: set[Strings]) -> bool:
    plain = all(block.strings in still and not re.search(r"\d", block.text) for block in blocks)
    return plain and _words(blocks) <= LABEL_WORDS


def _is_sentence(taken: list[list[Block]]) -> bool:
    """Whether a selector takes one block that keeps most of its words, so that only a part of it moves."""
    if any(len(gone) != 1 for gone in taken):
        return False
    words = [Counter(" ".join(one.text for one in gone[0].pieces if not one.link).split()) for gone in taken]
    shared = sum(min(count[word] for count in words) for word in words[0])
    return shared > LABEL_WORDS


def _belong(pinned: list[Block], wandering: list[Block]) -> bool:
    """Whether the blocks that stand still are entries of the moving list.

    An entry may stand still by chance, but only among others like it that move.
    """
    lively = {(_kind(block), _list_of(block)) for block in wandering}
    longest = max(len(block.text) for block in wandering)
    return len(pinned) <= len(wandering) and all(
        (_kind(one), _list_of(one)) in lively
        and (_list_of(one) is not None or one.strings[1:])
        and len(one.text) <= 2 * longest
        for one in pinned
    )


def _keeps_place(block: Block, taken: list[list[Block]]) -> bool:
    """Whether a block keeps its place among those taken, counted from either end.

    A paragraph that does is the list's neighbour, though it looks like an entry.
    """
    orders = [[one.strings for one in gone] for gone in taken]
    if any(block.strings not in order for order in orders):
        return True
    return any(not changes(order[::step].index(block.strings) for order in orders) for step in (1, -1))


def _is_alike(gone: list[Block], taken: list[list[Block]], moving: set[Kind], labels: list[Block]) -> bool:
    """Whether the selector finds the same list in another version, and nothing besides."""
    known = {block.strings for block in labels}
    lists = max(len(set(map(_list_of, blocks))) for blocks in taken)
    fits = all(_kind(block) in moving or block.strings in known for block in gone)
    return fits and len(set(map(_list_of, gone))) <= lists and len(gone) <= 3 * max(map(len, taken))


def _doubt(
    evidence: Evidence[Outline], selector: str, taken: list[list[Block]], past: list[list[Block]], words_left: int
) -> str:
    sets = [{block.strings for block in gone} for gone in taken]
    if not words_left or _words(taken[-1]) > max(BULK_WORDS, words_left):
        return "it is most of the page"
    if not evidence.live:
        returned = [one for one in set.union(*sets) if changes([False, *(one in each for each in sets), False]) > 2]
        linked = all(any(block.strings[1:] for block in gone) for gone in taken if gone)
        return "" if linked and (_TEASERS.search(selector) or len(returned) > 2) else MAY_BE_REAL
    if not changes(sets) and any(MONEY.search(strings[0]) for strings in sets[0]):
        return IS_MONEY
    always, ever = set.intersection(*sets), set.union(*sets)
    for old in ({block.strings for block in gone} for gone in past):
        reworded = (_is_edit(was, now) for was in old - ever for now in always - old)
        if (not changes(sets) and old != always and old & always) or any(reworded):
            return "its entries were also edited in the past"
    return ""


def _is_edit(was: Strings, now: Strings) -> bool:
    return was[1:] == now[1:] and (bool(was[1:]) or SequenceMatcher(None, was[0].split(), now[0].split()).ratio() > 0.7)
