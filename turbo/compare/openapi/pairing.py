"""Which things of the old version are which of the new one."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from turbo.compare.matching import by_equal_marks

T = TypeVar("T", bound=Hashable)


def paired(
    old: Iterable[T], new: Iterable[T], *keys: Callable[[T], Hashable]
) -> tuple[list[tuple[T, T]], list[T], list[T]]:
    """Return the pairs, what went and what came. Each key pairs what those before it left; a false one pairs none."""
    pairs: dict[T, T] = {}
    gone, come = list(old), list(new)
    for key in keys:
        if not gone or not come:
            break
        marks = ((i, mark) for i, thing in enumerate(gone) if (mark := key(thing)))
        found = by_equal_marks(marks, enumerate(map(key, come)))
        pairs |= {gone[i]: come[j] for j, i in sorted(found.items(), key=lambda pair: pair[1])}
        taken = set(pairs.values())
        gone, come = [thing for thing in gone if thing not in pairs], [thing for thing in come if thing not in taken]
    return list(pairs.items()), gone, come
