"""A page's last version, as a comparison is handed it, and those before it."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby, islice
from typing import NamedTuple

from turbo.model.journal_lines import Line
from turbo.model.pages import Version
from turbo.model.units import Units

LOOKED_AT = 12  # revisions before the last, for one that a page goes back to


class StoredVersion(NamedTuple):
    """A journal line, and how to load what is too large to load in vain."""

    line: Line
    text: Callable[[], str]  # empty if it is lost
    units: Callable[[], Units | None]  # None if they are lost or spoiled
    earlier: Callable[[], Iterable["StoredVersion"]] = tuple  # the page's versions before this one, newest first
    was_removed: bool = False  # the page was removed after this version
    is_lost: bool = False  # its objects are gone, so the page must be stored again even if it has not changed
    body: Callable[[], bytes] = bytes  # its source's last good body; empty if it is lost

    def load(self) -> Version:
        return Version.of(self.line, self.text(), self.units())

    def since_told(self) -> list["StoredVersion"]:
        """Return the last version that the user has heard of, or else the first one that there is.

        Those that new rules have made since follow it, the oldest first: a field may have come only with them.
        """
        converted = []
        for version in chain([self], self.earlier()):
            if version.line["cause"] == "rules":
                converted.append(version)
            elif not version.line.get("minor"):
                break
        return [version, *reversed(converted)]

    def told(self) -> Iterator[Version]:
        return map(StoredVersion.load, self.since_told())

    def contents(self) -> list[tuple[str, Line]]:
        """Return the digests of the page's recent contents, the present one first, each with the line that brought it.

        Revisions that differ only in their margin have one content.
        """
        lines = [self.line, *(version.line for version in islice(self.earlier(), LOOKED_AT))]
        runs = groupby(lines, lambda line: line.get("content") or line["objects"]["text"])
        return [(content, list(same)[-1]) for content, same in runs]
