"""Which old element of a list each new one is, where the page gives them no key of their own."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from itertools import chain
from typing import NamedTuple

from turbo.compare.data import elements
from turbo.compare.data.elements import SAMPLE, Element, unquoted
from turbo.compare.data.tree import Branch, is_plain, value_in
from turbo.compare.edits import matches
from turbo.compare.matching import by_best_score, by_equal_marks

_LONGEST_ORDERED = 10_000  # elements; finding the fewest moves among more takes too long
_MOST_SAMPLED = 5000  # of the elements that differ, to find their key by
_MOST_SCORED = 20_000  # elements that are left to be paired by likeness
_COMMON = 30  # elements; a value that more of them hold does not suggest a pair
_SENTENCE = 4  # words; a plain value with fewer is never edited, only replaced
# The last words in the names of lists whose order is their meaning.
_ORDERED = {"coordinates", "bbox", "point", "position", "range", "rank", "ranking", "rankings", "standings", "top"}
_ORDERED |= {"leaderboard", "order", "priority", "queue", "sequence", "steps", "args", "argv", "command", "entrypoint"}


class Pairs(NamedTuple):
    """What became of the elements, by their places in the two lists."""

    same: dict[int, int]  # for a new element, the old one that it equals
    edited: dict[int, int]  # or that it is an edit of
    moved: dict[int, int]  # likewise, for one that only moved in a list whose order matters
    gone: list[int]
    come: list[int]
    key: str  # the path of the field that identifies the elements, if one does
    is_usual_key: bool


def pair_up(old: list[Element], new: list[Element], *, ordered: bool) -> Pairs:
    """Pair the elements that are the same, then those with the same key, then those that are alike."""
    gone, come = list(range(len(old))), list(range(len(new)))

    def take(found: dict[int, int]) -> dict[int, int]:
        taken = set(found.values())
        gone[:], come[:] = [i for i in gone if i not in taken], [j for j in come if j not in found]
        return found

    def take_equal(mark: Callable[[Element], Hashable]) -> dict[int, int]:
        return take(by_equal_marks(((i, mark(old[i])) for i in gone), ((j, mark(new[j])) for j in come)))

    if ordered and len(old) + len(new) <= _LONGEST_ORDERED:
        same = take({j: i for i, j in matches([one.branch for one in old], [one.branch for one in new])})
    else:
        same = take_equal(lambda element: element)
    moved = take_equal(lambda element: element.branch)
    same |= moved
    if not (gone or come or (moved and ordered)):
        return Pairs(same, {}, {}, [], [], "", False)
    left = set(come)
    stayed = elements.sample_of(element for j, element in enumerate(new) if j not in left)
    sides = ((old, gone), (new, come))
    samples = [stayed + elements.sample_of((side[at] for at in places), _MOST_SAMPLED) for side, places in sides]
    usual = elements.usual_key(*samples)
    key = usual or elements.likely_key(*samples)
    edited = take_equal(lambda element: unquoted(value_in(element.branch, key)) or object()) if key else {}
    have_keys = all(value_in(side[at].branch, key) for side, places in sides for at in places)
    if not (usual and have_keys) and gone and come and len(gone) + len(come) <= _MOST_SCORED:
        edited |= take(_alike(old, gone, new, come, has_key=bool(key)))
    if not key:  # nothing says that an element is another than the one that stood in its place
        edited |= take_equal(lambda one: one.label if ordered or not is_plain(one.branch) else object())
    return Pairs(same, edited, moved if ordered else {}, gone, come, key, bool(usual))


def _alike(
    old: list[Element], gone: list[int], new: list[Element], come: list[int], *, has_key: bool
) -> dict[int, int]:
    """Pair the elements that share enough, the most alike first. A value counts for less the more elements hold it."""
    before = {i: _features(old[i].branch) for i in {*gone, *range(min(SAMPLE, len(old)))}}
    after = {j: _features(new[j].branch) for j in {*come, *range(min(SAMPLE, len(new)))}}
    holders = Counter(chain(*before.values())) | Counter(chain(*after.values()))

    def weight(features: frozenset[str]) -> float:
        return sum(holders[feature] ** -2.0 for feature in sorted(features))

    owners = defaultdict(list)
    for i in gone:
        for feature in before[i]:
            if holders[feature] <= _COMMON:
                owners[feature].append(i)
    old_weights = {i: weight(before[i]) for i in gone}
    scored = []
    for j in come:
        own, least = weight(after[j]), 0.5 if has_key or is_plain(new[j].branch) else 0.2
        for i in {i for feature in after[j] for i in owners.get(feature, ())}:
            if (share := weight(before[i] & after[j]) / max(old_weights[i], own)) > least:
                scored.append((share, i, j))
    return by_best_score(scored)


def _features(branch: Branch) -> frozenset[str]:
    """Return an element's fields, or the words of a sentence."""
    if not is_plain(branch):
        return frozenset(branch.split("\n")[1:])
    words = branch.split()
    return frozenset(words if len(words) >= _SENTENCE else ())


def is_ordered(old: list[Element], new: list[Element], path: str) -> bool:
    """Whether a list's order is its meaning: by its name, as a row of a table, or as a series of measurements."""
    if not path.endswith("]") and elements.last_word(path) in _ORDERED:
        return True
    if not all(is_plain(element.branch) for side in (old, new) for element in side):
        return False
    values = [element.branch[2:] for element in new]
    could_be_ids = all(map(str.isdecimal, values)) and len(set(values)) == len(values)
    return path.endswith("]") or (not could_be_ids and all(map(_is_measurement, values)))


def _is_measurement(value: str) -> bool:
    return value == "null" or (elements.is_number(value) and value.count(".") < 2)


def are_tuples(old: list[Element], new: list[Element], path: str) -> bool:
    """Whether two ordered lists are best compared position by position."""
    if len(old) != len(new) or not all(is_plain(element.branch) for element in (*old, *new)):
        return False
    return path.endswith("]") or sum(was != now for was, now in zip(old, new, strict=True)) <= 2
