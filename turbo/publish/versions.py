"""Comparing the two stored versions of a revision, for what feeds, messages and web pages show of it."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from turbo.compare import compare
from turbo.compare.changes import Change, Comparison, Edit
from turbo.compare.summary import clipped
from turbo.model.journal_lines import Line, base_of, silenced_between
from turbo.publish import rows, wording
from turbo.publish.rows import Row
from turbo.store import Store
from turbo.store.objects import Objects
from turbo.store.versions import load
from turbo.system.errors import Failure, contained

LARGEST_COMPARED = 1 << 20  # packed bytes of a version; fifty larger ones would take a feed minutes
_MOST_EDITS = 100_000  # that are held at once
_TITLE_LENGTH = 200


class Item(NamedTuple):
    title: str
    link: str  # a web address, or empty
    text: str = ""  # all that the comparison says of it


class Excerpt(NamedTuple):
    """What a feed or a message shows of a revision, beside its note."""

    came: Sequence[Item] = ()
    went: Sequence[Item] = ()
    rows: Sequence[Row] = ()  # the start of its diff
    more: int = 0  # how many blocks of the diff are left out
    lack: str = ""  # why there is nothing to show


LOST = Excerpt(lack="The text of this change is not available.")
TOO_LARGE = Excerpt(lack="The page is too large to compare in a feed.")


def compared(objects: Objects, old: Line | None, new: Line) -> Comparison:
    return compare(load(objects, old), load(objects, new), silenced=silenced_between(old, new))


def edits_of(comparison: Comparison) -> list[Edit]:
    return list(islice((edit for edit in comparison.edits() if edit.kind != "same"), _MOST_EDITS))


def are_too_large(objects: Objects, *lines: Line | None, limit: int = LARGEST_COMPARED) -> bool:
    """Whether comparing the versions of these lines would take too long. Raises OSError if one is lost."""
    paths = [objects.path(line["objects"]["text"]) for line in lines if line and "objects" in line]
    return any(path.stat().st_size > limit for path in paths)


def excerpt_of(store: Store, line: Line) -> Excerpt:
    """Return a revision's excerpt, against the version that its note speaks of."""
    old = store.journal.find(base_of(line))
    with suppress(Failure, OSError):
        if old or not base_of(line):
            return TOO_LARGE if are_too_large(store.objects, old, line) else excerpt(store.objects, old, line)
    return LOST


def excerpt(objects: Objects, old: Line | None, new: Line) -> Excerpt:
    """Raises Failure if the versions cannot be compared. A page that only came or went has no items that did."""
    with contained("the comparison"):
        comparison = compared(objects, old, new)
        changes = comparison.changes() if old and new["change"] == "changed" else ()
        of_items = [change for change in changes if change.is_whole and change.title and not change.minor]
        came = [_item(change) for change in of_items if change.kind == "added"]
        went = [_item(change) for change in of_items if change.kind != "added"]
        return Excerpt(came, went, *rows.cut(edits_of(comparison)))


def _item(change: Change) -> Item:
    text = change.text.removeprefix(f"{change.kind} ")
    return Item(clipped(change.title, _TITLE_LENGTH), wording.link_to(change.link), text)
