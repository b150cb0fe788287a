"""Lining up two versions: which blocks, lines or words stayed."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from turbo.compare.matching import shared_start

_LONGEST_EXACT = 20_000  # lines that differ; beyond that, counting them disregards their order


def matches(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int]]:
    """Return the positions of a longest common subsequence.

    The shared ends, and items that only one side has, are set aside first: that leaves the quadratic
    step little to do whether one item changed or all.
    """
    start, end = shared_start(old, new), 0
    while start + end < min(len(old), len(new)) and old[-1 - end] == new[-1 - end]:
        end += 1
    shared = set(old[start : len(old) - end]).intersection(new[start : len(new) - end])
    numbers = {item: number for number, item in enumerate(shared)}
    left = [at for at in range(start, len(old) - end) if old[at] in numbers]
    right = [at for at in range(start, len(new) - end) if new[at] in numbers]
    a, b = [numbers[old[at]] for at in left], [numbers[new[at]] for at in right]
    middle = list(zip(left, right, strict=True)) if a == b else [(left[i], right[j]) for i, j in _common(a, b)]
    return [*((n, n) for n in range(start)), *middle, *((len(old) - n, len(new) - n) for n in range(end, 0, -1))]


def gaps(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[range, range]]:
    """Yield the stretches of each side that the other lacks, in order."""
    i = j = 0
    for a, b in [*matches(old, new), (len(old), len(new))]:
        if a > i or b > j:
            yield range(i, a), range(j, b)
        i, j = a + 1, b + 1


def line_counts(old: str, new: str) -> tuple[int, int]:
    """Return how many lines were added, and how many were removed."""
    old, new = _without_shared_ends(old, new)
    before, after = old.split("\n")[:-1], new.split("\n")[:-1]
    if max(len(before), len(after)) > _LONGEST_EXACT:
        kept = (Counter(map(hash, before)) & Counter(map(hash, after))).total()
    else:
        kept = len(matches(before, after))
    return len(after) - kept, len(before) - kept


def _without_shared_ends(old: str, new: str) -> tuple[str, str]:
    """Return both texts without most of the lines that they share at each end.

    A data file's page may have millions of lines, which are not worth splitting for one edit.
    """
    old, new = (text if text.endswith("\n") or not text else text + "\n" for text in (old, new))
    step, start, end = 1 << 14, 0, 0
    room = min(len(old), len(new))
    while start + step <= room and old[start : start + step] == new[start : start + step]:
        start += step
    start = old.rfind("\n", 0, start) + 1
    while start + end + step <= room and old[-end - step : len(old) - end] == new[-end - step : len(new) - end]:
        end += step
    end = len(old) - old.find("\n", len(old) - end) - 1 if end else 0
    return old[start : len(old) - end], new[start : len(new) - end]


def _common(a: list[int], b: list[int]) -> Iterator[tuple[int, int]]:
    from rapidfuzz.distance import Indel

    for block in Indel.editops(a, b).as_matching_blocks():
        yield from ((block.a + n, block.b + n) for n in range(block.size))
