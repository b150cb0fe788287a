"""Which things of the old version are which of the new one."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from turbo.compare.matching import by_equal_marks

T = TypeVar("T", bound=Hashable)


def paired(
    old: Iterable[T],
    new: Iterable[T],
    keys: Sequence[Callable[[T], Hashable]],
    new_keys: Sequence[Callable[[T], Hashable]] = (),
) -> tuple[list[tuple[T, T]], list[T], list[T]]:
    """Return the pairs, what went and what came.

    Each key pairs what the keys before it left over, and a false key pairs nothing. `new_keys` stand in for `keys`
    on the new side.
    """
    pairs: dict[T, T] = {}
    gone, come = list(old), list(new)
    for old_key, new_key in zip(keys, new_keys or keys, strict=True):
        if not gone or not come:
            break
        marks = ((i, mark) for i, thing in enumerate(gone) if (mark := old_key(thing)))
        found = by_equal_marks(marks, enumerate(map(new_key, come)))
        pairs |= {gone[i]: come[j] for j, i in sorted(found.items(), key=lambda pair: pair[1])}
        taken = set(pairs.values())
        gone, come = [thing for thing in gone if thing not in pairs], [thing for thing in come if thing not in taken]
    return list(pairs.items()), gone, come
