"""Comparing the stored versions that feeds, messages and web pages show."""

from itertools import islice

from turbo.compare import compare
from turbo.compare.changes import Comparison, Edit
from turbo.model.journal_lines import Line, silenced_between
from turbo.store.objects import Objects
from turbo.store.versions import load
from turbo.system.errors import contained

LARGEST_COMPARED = 1 << 20  # packed bytes of a version; fifty larger ones would take a feed minutes
MOST_EDITS = 100_000  # that are held at once


def compared(objects: Objects, old: Line | None, new: Line | None) -> Comparison:
    return compare(load(objects, old), load(objects, new), silenced=silenced_between(old, new))


def edits(objects: Objects, old: Line | None, new: Line | None) -> list[Edit]:
    """Return what differs between the versions of two lines. Raises Failure if they cannot be compared."""
    with contained("the comparison"):
        found = compared(objects, old, new).edits()
        return list(islice((edit for edit in found if edit.kind != "same"), MOST_EDITS))


def are_too_large(objects: Objects, *lines: Line | None, limit: int = LARGEST_COMPARED) -> bool:
    """Whether comparing the versions of these lines would take too long. Raises OSError if one is lost."""
    paths = [objects.path(line["objects"]["text"]) for line in lines if line and "objects" in line]
    return any(path.stat().st_size > limit for path in paths)
