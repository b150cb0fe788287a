"""The note for a change in an OpenAPI document: what it means for each operation, and then the other fields."""

import re

from turbo.compare.data import note as fields
from turbo.compare.heads import headed
from turbo.compare.openapi.document import Document
from turbo.compare.openapi.report import Report
from turbo.compare.summary import NOTE_LENGTH, Item, Summary, clipped
from turbo.model.packed_fields import unpack
from turbo.model.pages import Units

_PART_LENGTH = NOTE_LENGTH * 3 // 4
_IS_WORDING = re.compile(
    r"""
    (?: (?:added|removed|moved)\ (?: [^:]{1,200}?\ (?:to|from|in)\ )? )?    # "added cat to "
    \S* (?<!\.properties)                                                   # a path, but not to a property's name
    \. (?:description|summary|title|examples?|externalDocs) (?![\w-])
    """,
    re.VERBOSE,
)


def items(old: Units, new: Units) -> list[Item]:
    """Return what breaks, the other changes to operations, the remaining fields, and last the wording."""
    report = _report(old, new)
    return _ordered(report, list(fields.items(*report.leftovers.units())))


def describe(old: Units, new: Units) -> Summary:
    report = _report(old, new)
    others = list(fields.items(*report.leftovers.units()))
    found = _ordered(report, others)
    if found == others:
        return fields.describe(*report.leftovers.units()) if others else fields.describe(old, new)
    note = headed((_part(item, report) for item in found), len(found))
    # The detail gives the new version where the note had no room for it, and the first place that it does not name.
    details = [item.text for item in others if item.text.startswith("info.version ") and item.text not in note]
    details += [f"at {place}" for _, place in report.operations if place][:1]
    return Summary(note, clipped("; ".join(details), NOTE_LENGTH))


def _report(old: Units, new: Units) -> Report:
    return Report(Document(unpack(old)), Document(unpack(new)))


def _ordered(report: Report, others: list[Item]) -> list[Item]:
    wording = [item for item in others if _IS_WORDING.match(item.text)]
    rest = [item for item in others if not _IS_WORDING.match(item.text)]
    return [*(item for item, _ in report.operations), *rest, *report.components, *wording]


def _part(item: Item, report: Report) -> tuple[str, str]:
    if item.breaking:
        return "Breaking", clipped(item.text, _PART_LENGTH)
    if item.text in report.added:
        return "Added", clipped(item.text.removeprefix("added "), _PART_LENGTH)
    return "Changed", clipped(item.text, _PART_LENGTH)
