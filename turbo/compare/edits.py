"""Lining up two versions: which blocks, lines or words stayed, and what became of the others."""

from collections import Counter, deque
from collections.abc import Hashable, Iterator, Sequence
from typing import Literal, NamedTuple

from turbo.compare.matching import by_equal_marks, shared_start
from turbo.compare.prose import partners
from turbo.model.pages import Unit, Units

_LONGEST_EXACT = 20_000  # lines that differ; beyond that, counting them disregards their order

Kind = Literal["same", "changed", "added", "removed", "moved"]


class Edit(NamedTuple):
    kind: Kind
    old: Unit | None
    new: Unit | None


class Pairing(NamedTuple):
    """An edit that names its blocks by their places."""

    kind: Kind
    old: int | None  # None for a block that was added
    new: int | None  # None for one that was removed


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


def align(old_units: Units, new_units: Units) -> list[Edit]:
    """Return every block of both versions once, in the order of `pairings`."""
    old, new = [Unit(*unit) for unit in old_units], [Unit(*unit) for unit in new_units]
    return [
        Edit(kind, None if i is None else old[i], None if j is None else new[j]) for kind, i, j in pairings(old, new)
    ]


def pairings(old: Sequence[Unit], new: Sequence[Unit]) -> Iterator[Pairing]:
    """Yield what became of each block, in the new version's order.

    A removed block stands where it stood, and a moved one stands once, at its new place.
    """
    stretches = list(gaps([unit[:2] for unit in old], [unit[:2] for unit in new]))
    moves = by_equal_marks(
        ((i, old[i][:2]) for gone, _ in stretches for i in gone),
        ((j, new[j][:2]) for _, come in stretches for j in come),
    )
    moved = set(moves.values())
    done_old = done_new = 0
    for gone, come in [*stretches, (range(len(old), len(old)), range(len(new), len(new)))]:
        yield from (Pairing("same", done_old + n, done_new + n) for n in range(gone.start - done_old))
        left, right = [i for i in gone if i not in moved], [j for j in come if j not in moves]
        found = partners.find([old[i] for i in left], [new[j] for j in right])
        yield from _in_gap(left, come, {right[j]: left[i] for j, i in sorted(found.items())}, moves)
        done_old, done_new = gone.stop, come.stop


def in_order(places: Sequence[int]) -> list[int]:
    """Return the most of these places that rise. The others are those of blocks that have passed their neighbours."""
    return [places[at] for at, _ in matches(places, sorted(places))]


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


def _in_gap(gone: list[int], come: range, changes: dict[int, int], moves: dict[int, int]) -> Iterator[Pairing]:
    """Yield the pairings of one gap. Between two changed blocks, those that went precede those that came."""
    removed, ahead = deque(sorted(set(gone).difference(changes.values()))), deque(in_order(list(changes.values())))
    for j in come:
        while removed and (not ahead or removed[0] < ahead[0]):
            yield Pairing("removed", removed.popleft(), None)
        if j in changes:
            yield Pairing("changed", changes[j], j)
            if ahead and ahead[0] == changes[j]:
                ahead.popleft()
        else:
            yield Pairing("moved" if j in moves else "added", moves.get(j), j)
    yield from (Pairing("removed", i, None) for i in removed)
