"""Teasers and their like: blocks that come, go and swap places from one read to the next."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, islice
from typing import NamedTuple

from turbo.convert.tuning import naming, values
from turbo.convert.tuning.evidence import IS_MONEY, MAY_BE_REAL, MONEY, Evidence, Proposal, changes, movement, shown
from turbo.convert.tuning.outline import Block, Element, Outline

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
        before = _movement(evidence.versions)
        if not before:
            return
        counters = {block.strings for row in values.rows(evidence) for block in row}
        standing = _standing(evidence.versions)
        candidates = _candidates(evidence.versions, standing | counters)
        trials = (_trial(evidence, *ranked, standing, counters) for ranked in candidates.items())
        best = min((one for one in trials if one and one.cost[0] < before), key=lambda one: one.cost, default=None)
        if best is None:
            return
        yield best.proposal
        evidence = evidence._replace(versions=best.kept)


def _movement(versions: Sequence[Outline]) -> int:
    return movement([block.strings for block in version.blocks] for version in versions)


def _standing(versions: Sequence[Outline]) -> set[Strings]:
    """The blocks that every version has, and that swap places with no other."""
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
    """For each kind of block that moves: its links, itself, and the elements around it."""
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
            found |= naming.selectors_for(element)
    return found


def _kind(block: Block) -> Kind:
    if block.element is None:
        return ()
    parent = block.element.getparent()
    return block.element.tag, parent is not None and parent.tag, len(block.strings) > 1, not block.within


def _list_of(block: Block) -> Element | None:
    lists = () if block.element is None else block.element.iterancestors("ul", "ol", "table", "dl")
    return next(iter(lists), None)


def _words(blocks: Sequence[Block]) -> int:
    return sum(len(text.split()) for text in {block.text for block in blocks})


def _trial(
    evidence: Evidence[Outline], selector: str, rank: int, standing: set[Strings], counters: set[Strings]
) -> Trial | None:
    """None unless the selector takes what moves, and next to nothing else."""
    splits = []
    for version in evidence.versions:
        splits.append(version.split(selector))
        fixed = [block for block in splits[-1][1] if (block.within or block.strings) in standing]
        if _words(fixed) > BULK_WORDS or any(block.within for block in fixed):
            return None
    taken = [gone for _, gone in splits]
    every = [block for gone in taken for block in gone]
    always = set.intersection(*({block.strings for block in gone} for gone in taken))
    still = standing | {one.strings for one in every if one.within and one.strings in always and not one.strings[1:]}
    sentences = {strings for strings in counters if len(strings[0].split()) > LABEL_WORDS}
    if any(block.within in counters or (block.strings in sentences and _list_of(block) is None) for block in every):
        return None
    moving = {
        kind
        for kind in set(map(_kind, every))
        if evidence.moves(
            [one.strings for one in gone if _kind(one) == kind and one.strings not in still] for gone in taken
        )
    }
    entries = [block for block in every if _kind(block) in moving]
    labels = [block for block in every if _kind(block) not in moving]
    pinned = [block for block in entries if block.strings in still or block.strings in sentences]
    if all(block.strings in counters or block.strings in still for block in entries) or _words(labels) > LABEL_WORDS:
        return None
    if any(block.strings not in still for block in labels) or _is_sentence(taken) or not _belong(pinned, entries):
        return None
    past = [gone for other in evidence.others if (gone := other.split(selector)[1])]
    if not all(_is_alike(gone, taken, moving, labels) for gone in past):
        return None
    kept = [version._replace(blocks=left) for version, (left, _) in zip(evidence.versions, splits, strict=True)]
    cost = _movement(kept), rank == naming.PLACED, _words(labels) + _words(pinned), rank
    doubt = _doubt(evidence, selector, taken, past, _words(splits[-1][0][1:]))
    why = "rotates: " + shown(block.text for block in entries if block.strings not in still)
    return Trial(cost, Proposal("ignore", selector, why + naming.caution(rank), doubt), kept)


def _is_sentence(taken: list[list[Block]]) -> bool:
    """One block that keeps most of its words is not replaced; a part of it moves."""
    if any(len(gone) != 1 for gone in taken):
        return False
    words = [Counter(gone[0].text.split()) for gone in taken]
    shared = sum(min(count[word] for count in words) for word in words[0])
    return shared > LABEL_WORDS and shared * 2 > max(count.total() for count in words)


def _belong(pinned: list[Block], entries: list[Block]) -> bool:
    """An entry may stand still by chance, but only among others that move."""
    strings = {block.strings for block in pinned}
    lively = {_list_of(block) for block in entries if block.strings not in strings}
    placed = all(_list_of(one) in lively and (_list_of(one) is not None or one.strings[1:]) for one in pinned)
    return placed and len(pinned) * 2 <= len(entries)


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
