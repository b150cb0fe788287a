"""Which fields `select` and `ignore` leave."""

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
        """The scope one step down, or None where nothing is left."""
        if not (self.select or self.ignore):
            return self
        select = self.select and fieldpaths.advance(self.select, step)
        ignore = self.ignore and fieldpaths.advance(self.ignore, step)
        if () in ignore or (self.select and not select):
            return None
        return Scope(_NOTHING if () in select else select, ignore)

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
