"""Which fields `select` and `ignore` leave."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from turbo.convert.body import Rules
from turbo.syntax import fieldpaths
from turbo.syntax.fieldpaths import Pending
from turbo.system.errors import Failure

_NOTHING: Pending = frozenset()


class Scope(NamedTuple):
    """The rules as they stand at one place in the data."""

    select: Pending  # empty once this place is selected
    ignore: Pending

    def enter(self, step: str) -> "Scope | None":
        """Return the scope one step down, or None where nothing is left."""
        if not (self.select or self.ignore):
            return self
        select = self.select and fieldpaths.advance(self.select, step)
        ignore = self.ignore and fieldpaths.advance(self.ignore, step)
        if () in ignore or (self.select and not select):
            return None
        return Scope(_NOTHING if () in select else select, ignore)

    def enter_keyed(self, label: str, position: int | None) -> "Scope | None":
        """Return the scope in an element of a keyed list, which `ignore` may also name by its position."""
        inner = self.enter(f"[{label}]")
        also = None if position is None else fieldpaths.by_position(self.ignore).get(position)
        if not inner or not also:
            return inner
        return None if () in also else Scope(inner.select, inner.ignore | also)

    def selected_positions(self, labels: Sequence[str], positions: range) -> Iterator[tuple[int, "Scope"]]:
        """Yield each position of a keyed list that `select` names, with the scope in the element that stands there."""
        for position, select in fieldpaths.by_position(self.select).items():
            inner = position in positions and Scope(_NOTHING, self.ignore).enter_keyed(labels[position], position)
            if inner:
                yield position, Scope(_NOTHING if () in select else select, inner.ignore)

    def ignores_in_elements(self, name: str) -> bool:
        return () in fieldpaths.advance(fieldpaths.advance(self.ignore, "[*]"), "." + name)


def scope_of(rules: Rules) -> Scope:
    ignore = set()
    for path in rules.ignore:
        # A url track may have selectors for HTML, and be sent data. What is no field path names no field.
        with suppress(ValueError):
            ignore.add(fieldpaths.parse(path))
    try:
        return Scope(frozenset(map(fieldpaths.parse, rules.select)), frozenset(ignore))
    except ValueError as error:
        raise Failure(f"select: {error}") from None
