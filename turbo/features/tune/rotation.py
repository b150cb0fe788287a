"""Teasers and their like: blocks that come, go and swap places from one read to the next.

The markup suggests selectors for such a block, and the converter says what each of them would take.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, islice
from typing import NamedTuple

from turbo.features.tune import selector_choice, values
from turbo.features.tune.evidence import IS_MONEY, MAY_BE_REAL, MONEY, Evidence, Proposal, changes, shown
from turbo.features.tune.versions import Block, Element, Version

MAX_RULES = 8
MAX_PLACES = 30  # for which selectors are tried
LABEL_WORDS = 8  # of standing text, such as "Read more", that may go with a list
BULK_WORDS = 150  # a list that is longer than this, and than the rest of the page, is the page

_TEASERS = re.compile(r"(?i)related|teaser|recommend|trending|popular|promo|sponsor|also.?like|advert")
_REACH = 3  # ancestors of a block that may be its list


class _Motion(NamedTuple):
    """How the blocks of a page behave. One that is in neither set has a counter, for which there are narrower rules."""

    standing: set[Block]
    wandering: set[Block]


class _Cut(NamedTuple):
    """What ignoring a selector does to a version."""

    taken: list[Block]  # whole or in part
    rest: list[Block]  # what is left of those that are taken in part


def proposals(evidence: Evidence) -> Iterator[Proposal]:
    return islice(_proposals(evidence), MAX_RULES if evidence.versions[-1].is_markup else 0)


def _proposals(evidence: Evidence) -> Iterator[Proposal]:
    motion, tried = _motion(evidence), set[str]()
    for at, block in list(islice(_places(evidence, motion), MAX_PLACES)):
        version = evidence.versions[at]
        if block not in motion.wandering:  # an earlier rule has taken it
            continue
        ranks = {one: rank for one, rank in _selectors(version, block).items() if one not in tried}
        tried |= ranks.keys()
        for selector in _best_first(version, block, ranks, motion):
            if proposal := _proposal(evidence, selector, ranks[selector], motion):
                yield proposal
                evidence = evidence.under(version.ignoring(selector).body.rules)
                motion = _motion(evidence)
                break


def _motion(evidence: Evidence) -> _Motion:
    """A block stands if every version has it, and it swaps places with no other."""
    counts = [Counter(version.blocks) for version in evidence.versions]
    standing = {block for block in counts[0] if all(block in count for count in counts)}
    single = {block for block in standing if all(count[block] == 1 for count in counts)}
    first, *rest = ([block for block in version.blocks if block in single] for version in evidence.versions)
    places = {block: at for at, block in enumerate(first)}
    for order in rest:
        moved = [places[block] for block in order]
        highest = accumulate(moved, max)
        standing -= {order[at] for at, high in enumerate(highest) if not high == moved[at] == at}
    counters = {block for row in values.rows(evidence) for block in row}
    return _Motion(standing, set().union(*counts) - standing - counters)


def _places(evidence: Evidence, motion: _Motion) -> Iterator[tuple[int, Block]]:
    """Yield an example of each sort of block that keeps changing after one that stands, with its version's index."""
    places: defaultdict[object, list[list[Block]]] = defaultdict(lambda: [[] for _ in evidence.versions])
    for at, version in enumerate(evidence.versions):
        anchor = None
        for block in version.blocks:
            if block in motion.standing:
                anchor = block
            elif block in motion.wandering:
                places[anchor, block.look, block.series][at].append(block)
    for contents in filter(evidence.moves, places.values()):
        newest = max(at for at, blocks in enumerate(contents) if blocks)
        # The block that keeps its position least often is the least likely to be a real edit.
        stays = Counter(entry for blocks in contents for entry in enumerate(blocks))
        yield newest, min(enumerate(contents[newest]), key=stays.__getitem__)[1]


def _selectors(version: Version, block: Block) -> dict[str, int]:
    """Return selectors, with their ranks, for the elements around a block and for those inside it."""
    inside = [(text, element) for text, element in version.texts if text in block.text]
    longest = max((len(text) for text, _ in inside), default=0)
    found: dict[str, int] = {}
    for inner in islice((element for text, element in inside if len(text) == longest), _REACH):
        whole = _whole(inner, block)
        for element in (whole, *islice(whole.iterancestors(), _REACH), *inner.iterancestors("a"), inner, *whole[:4]):
            found |= selector_choice.selectors_for(element)
    return found


def _whole(element: Element, block: Block) -> Element:
    """Return the outermost element around this one that holds no more than the block."""
    while (parent := element.getparent()) is not None and selector_choice.size_of(parent) <= len(block.text):
        element = parent
    return element


def _cut(version: Version, selector: str) -> _Cut:
    after = version.ignoring(selector)
    return _Cut(version.beyond(after), after.beyond(version))


def _words(blocks: Sequence[Block]) -> int:
    return sum(len(text.split()) for text in {block.text for block in blocks})


def _best_first(version: Version, block: Block, ranks: dict[str, int], motion: _Motion) -> list[str]:
    """Return the selectors that take a block: first those that spare what stands, and of those the most lasting."""
    costs = {}
    alike: dict[tuple[int, ...], str] = {}  # converting is slow, and most selectors match what another does
    for selector, rank in ranks.items():
        matched = tuple(node.mem_id for node in version.matches(selector))
        taken, rest = _cut(version, alike.setdefault(matched, selector))
        if block in taken and _is_whole_list(version, taken, motion):
            harm = _words([one for one in taken if one in motion.standing])
            costs[selector] = harm, rank, -len(taken), -_words(rest)
    return sorted(costs, key=costs.__getitem__)


def _is_whole_list(version: Version, taken: list[Block], motion: _Motion) -> bool:
    """Whether these are all that moves in their lists, with what each entry repeats, and a label at most besides."""
    wandering = [block for block in taken if block in motion.wandering]
    lists = {block.series for block in wandering if block.series}
    left = {block for block in version.blocks if block.series in lists}.difference(taken)
    missed = left - motion.standing if wandering[1:] else left & motion.wandering  # an entry's counters go with it
    single = {block for block, count in Counter(taken).items() if count == 1 and block in motion.standing}
    pinned = [block for block in taken if block.series in lists and block in motion.standing]
    labels = [*single, *(block for block in taken if block.series not in lists and block not in motion.wandering)]
    are_labels = _words(labels) <= LABEL_WORDS and not any(re.search(r"\d", block.text) for block in labels)
    return are_labels and not missed and _words(pinned) <= _words(wandering)


def _proposal(evidence: Evidence, selector: str, rank: int, motion: _Motion) -> Proposal | None:
    """Try a selector on every version. Return None unless it takes what moves, and next to nothing else."""
    cuts = []
    for version in evidence.versions:
        cuts.append(_cut(version, selector))
        # Only a name is trusted for what is not always there: a neighbour that is missing may be rotating itself.
        if not _is_whole_list(version, cuts[-1].taken, motion) or (rank and not cuts[-1].taken):
            return None
    taken = [cut.taken for cut in cuts]
    wandering = [block for blocks in taken for block in blocks if block in motion.wandering]
    moving = {
        look
        for look in {block.look for blocks in taken for block in blocks}
        if evidence.moves([block for block in blocks if block.look == look] for blocks in taken)
    }
    cuts = [cut for cut in cuts if cut.taken]
    if any(block.look not in moving for block in wandering) or changes(set(cut.rest) for cut in cuts):
        return None
    if len(set.intersection(*(_own_words(cut, motion) for cut in cuts))) > LABEL_WORDS or _are_reworded(cuts):
        return None
    past = [blocks for other in evidence.others if (blocks := _cut(other, selector).taken)]
    if not all(_is_alike(blocks, taken, moving) for blocks in past):
        return None
    why = "rotates: " + shown(block.text for block in wandering) + selector_choice.caution(rank)
    return Proposal("ignore", selector, why, _doubt(evidence, selector, taken, past))


def _own_words(cut: _Cut, motion: _Motion) -> set[str]:
    """Return the words that go with blocks that are no entries. Where they are always the same, they are a sentence."""
    wandering = [block for block in cut.taken if block in motion.wandering]
    gone = {word for block in wandering if not (block.series and wandering[1:]) for word in block.unlinked.split()}
    return gone - {word for block in cut.rest for word in block.unlinked.split()}


def _are_reworded(cuts: list[_Cut]) -> bool:
    """Whether an entry stays in its place with its links, and with a sentence or a price that would go."""
    spared = {word for block in cuts[-1].rest for word in block.text.split()}
    for entry in zip(*(cut.taken for cut in cuts), strict=False):
        if changes(entry) and not changes(block.links for block in entry):
            lost = set.intersection(*(set(block.text.split()) for block in entry)) - spared
            if len(lost) > LABEL_WORDS or any(map(MONEY.search, lost)):
                return True
    return False


def _is_alike(old: list[Block], taken: list[list[Block]], moving: set[tuple[object, ...]]) -> bool:
    """Whether the selector finds the same list in another version, and nothing besides."""
    most_lists = max(len({block.series for block in blocks}) for blocks in taken)
    fits = all(block.look in moving or any(block in blocks for blocks in taken) for block in old)
    return fits and len({block.series for block in old}) <= most_lists and len(old) <= 3 * max(map(len, taken))


def _doubt(evidence: Evidence, selector: str, taken: list[list[Block]], past: list[list[Block]]) -> str:
    sets = list(map(set, taken))
    always, ever = set.intersection(*sets), set.union(*sets)
    words_left = _words([block for block in evidence.versions[-1].ignoring(selector).blocks if block.look])
    if not words_left or _words(taken[-1]) > max(BULK_WORDS, words_left):
        return "it is most of the page"
    if not evidence.live:
        returned = [one for one in ever if changes([False, *(one in each for each in sets), False]) > 2]
        linked = all(any(block.links for block in blocks) for blocks in taken if blocks)
        return "" if linked and (_TEASERS.search(selector) or len(returned) > 2) else MAY_BE_REAL
    if always == ever and any(MONEY.search(block.text) for block in always):
        return IS_MONEY
    for old in map(set, past):
        reworded = (_is_edit(was, now) for was in old - ever for now in always - old)
        if (always == ever and old != always and old & always) or any(reworded):
            return "its entries were also edited in the past"
    return ""


def _is_edit(was: Block, now: Block) -> bool:
    is_reworded = SequenceMatcher(None, was.text.split(), now.text.split()).ratio() > 0.7
    return was.links == now.links and (bool(was.links) or is_reworded)
