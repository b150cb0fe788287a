"""Ways to pair the things of two versions, whether they are blocks, elements of a list or operations."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence


def shared_start(old: Sequence[object], new: Sequence[object]) -> int:
    """Return how many items, or characters, are the same at the start of both."""
    differences = (at for at, (was, now) in enumerate(zip(old, new, strict=False)) if was != now)
    return next(differences, min(len(old), len(new)))


def by_equal_marks(old: Iterable[tuple[int, Hashable]], new: Iterable[tuple[int, Hashable]]) -> dict[int, int]:
    """Return, for each new place, an old one with the same mark. Places that share a mark are paired in order."""
    first: dict[Hashable, int] = {}
    later: defaultdict[Hashable, deque[int]] = defaultdict(deque)  # a deque for every mark would not fit in memory
    for i, mark in old:
        if first.setdefault(mark, i) != i:
            later[mark].append(i)
    found = {}
    for j, mark in new:
        if mark in first:
            found[j] = first.pop(mark)
            if later.get(mark):
                first[mark] = later[mark].popleft()
    return found


def by_best_score(scored: Iterable[tuple[float, int, int]]) -> dict[int, int]:
    """Return, for each new place, the old one that is most like it, given a score with an old and a new place.

    The highest scores choose first, and of equal ones those whose places lie nearest. No place is paired twice.
    """
    found: dict[int, int] = {}
    taken = set()
    for _, _, i, j in sorted((-score, abs(i - j), i, j) for score, i, j in scored):
        if j not in found and i not in taken:
            found[j] = i
            taken.add(i)
    return found


def in_page_order(
    old_count: int, new_count: int, partners: Mapping[int, int]
) -> Iterator[tuple[int | None, int | None]]:
    """Yield the old and the new place of everything, in the new order. `partners` gives the old place for a new one.

    What was removed follows the thing that it followed before.
    """
    kept = set(partners.values())

    def removed_after(i: int) -> Iterator[tuple[int, None]]:
        while (i := i + 1) < old_count and i not in kept:
            yield i, None

    yield from removed_after(-1)
    for j in range(new_count):
        yield partners.get(j), j
        if j in partners:
            yield from removed_after(partners[j])
