"""A page's last version, as a comparison is handed it, and those before it."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby, islice
from operator import itemgetter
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

    def as_told(self) -> "StoredVersion":
        """Return the last version that the user has heard of, as newer rules have made it if they have met its body."""
        told, *converted = self.since_told()
        if not converted:
            return told
        body = told.line["objects"]["source"]
        return next(one for one in chain([self], self.earlier()) if one.line["objects"]["source"] == body)

    def contents(self, content: str, body: str, text: str) -> list[tuple[str, Line]]:
        """Return the digests of the page's recent contents, the present one first, each with the line that brought it.

        The arguments are the digests of the version that has just been read. Revisions that differ only in their
        margin have one content. One from before a change of rules has that of a later version with its body or text.
        """
        content_of, is_outdated = {body: content, text: content}, False
        found = []
        for line in [self.line, *(version.line for version in islice(self.earlier(), LOOKED_AT))]:
            body, text = line["objects"]["source"], line["objects"]["text"]
            content = line.get("content") or text
            if is_outdated:
                content = content_of.get(body) or content_of.get(text) or content
            found.append((content, line))
            content_of[body] = content_of[text] = content
            is_outdated |= line["cause"] == "rules"
        return [list(same)[-1] for _, same in groupby(found, itemgetter(0))]
