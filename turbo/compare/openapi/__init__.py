"""The note for a change in an OpenAPI document or a JSON Schema: what it means for a client, then the rest."""

import re
from collections.abc import Iterator

from turbo.compare.changes import Change, Edit, Kind
from turbo.compare.data.comparison import FieldComparison
from turbo.compare.data.matching import Pair
from turbo.compare.openapi import leftovers
from turbo.compare.openapi.document import Document
from turbo.compare.openapi.report import UNJUDGED, Report
from turbo.compare.summary import NOTE_LENGTH, Summary, clipped, headed
from turbo.model.packed_fields import uncoded
from turbo.model.units import Units

_PART_LENGTH = NOTE_LENGTH * 3 // 4
_IS_WORDING = re.compile(
    r"""
    (?: (?:added|removed|moved)\ (?: [^:]{1,200}?\ (?:to|from|in)\ )? )?    # "added cat to "
    (?: \S* (?<!\.properties) (?<!^properties) \. )?                       # a path, but not to a property's name
    (?:description|summary|title|examples?|externalDocs) (?![\w-])
    """,
    re.VERBOSE,
)


class ApiComparison:
    def __init__(self, old: Units, new: Units) -> None:
        self._fields = FieldComparison(old, new)
        self._documents = Document(old), Document(new)
        self._report = Report(*self._documents)
        self._leftovers = FieldComparison(*leftovers.units(*self._documents))
        self._others = list(self._leftovers.changes())

    def summary(self) -> Summary:
        report, others, found = self._report, self._others, list(self.changes())
        if found == others:
            return (self._leftovers if others else self._fields).summary()
        note = headed((_part(item, report) for item in found), len(found))
        # The detail gives the new version where the note had no room for it, and the first place that it does not name.
        details = [item.text for item in others if item.text.startswith("info.version ") and item.text not in note]
        details += [f"at {place}" for _, place in report.operations if place][:1]
        return Summary(note, clipped("; ".join(details), NOTE_LENGTH))

    def changes(self) -> Iterator[Change]:
        """Yield what breaks, the other changes to operations, the remaining fields, and last the wording."""
        yield from (item for item, _ in self._report.operations)
        yield from (item for item in self._others if not _IS_WORDING.match(item.text))
        yield from self._report.components
        yield from (item for item in self._others if _IS_WORDING.match(item.text))

    def entries(self, kind: Kind) -> Iterator[str]:
        return (change.text for change in self.changes() if change.kind == kind)

    def edits(self) -> Iterator[Edit]:
        """Yield the edits of the fields. Those at, in or around a place that a breaking finding names are breaking."""
        places = self._report.breaking_places
        broken = [{uncoded(node.path) for node in places if node.document == one} for one in self._documents]
        holders = [{start for path in paths for start in _beginnings(path)} - {""} for paths in broken]

        def breaks(pair: Pair) -> bool:
            sides = zip((pair.old, pair.new), pair.place.on_pages, broken, holders, strict=True)
            return any(
                path in around or not at.isdisjoint(_beginnings(path)) for branch, path, at, around in sides if branch
            )

        return self._fields.edits(breaks)


def _beginnings(path: str) -> Iterator[str]:
    """Yield a path as the page spells it, cut wherever a step may end, and whole."""
    return (path[: sign.start()] for sign in re.finditer(r"[.\[]|$", path))


def _part(item: Change, report: Report) -> tuple[str, str]:
    if item.breaking and item.text.endswith(UNJUDGED):
        return "May break", clipped(item.text.removesuffix(UNJUDGED), _PART_LENGTH)
    if item.breaking:
        return "Breaking", clipped(item.text, _PART_LENGTH)
    if item.text in report.added:
        return "Added", clipped(item.text.removeprefix("added "), _PART_LENGTH)
    return "Changed", clipped(item.text, _PART_LENGTH)
