"""Finding the revisions that are one edit on many pages, and the events that are one trouble in many tracks."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from turbo.compare import redline
from turbo.model.journal_lines import Event, Line, base_of
from turbo.publish import versions
from turbo.publish.feeds.wording import gist
from turbo.store.journal import Journal
from turbo.store.objects import Objects
from turbo.system.errors import Failure

MAX_COMPARED = 2000  # revisions whose versions are read; later ones go by their note and detail

_Item = TypeVar("_Item", Line, Event)


def of_news(news: Sequence[Line], journal: Journal, objects: Objects) -> list[list[Line]]:
    # A detail names its section, which differs from page to page, and quotes only the first edits.
    notes = Counter(map(gist, news))
    keyed: list[tuple[Hashable, str, Line]] = []
    for number, line in enumerate(news):
        wording = gist(line)
        only_blocks = line.get("shape") == "blocks" and "; " not in wording
        if line["change"] == "added":
            key: Hashable = line["revision"]
        elif only_blocks and notes[wording] > 1 and number < MAX_COMPARED:
            key = wording, _edit(line, journal, objects) or line.get("detail")
        else:
            key = wording, line.get("detail")
        keyed.append((key, line["path"], line))
    return _grouped(keyed)


def of_events(events: Sequence[Event]) -> list[list[Event]]:
    return _grouped(((event["event"], event["message"]), event["track"], event) for event in events)


def _grouped(keyed: Iterable[tuple[Hashable, str, _Item]]) -> list[list[_Item]]:
    """Group the items that share a key. Each comes as its key, its owner (a page or a track) and itself.

    An item joins no group that is told before its owner's last, so that each owner's story stays in order.
    """
    groups: list[list[_Item]] = []
    by_key: dict[Hashable, int] = {}
    by_owner: dict[str, int] = {}
    for key, owner, item in keyed:
        if by_key.get(key, -1) <= by_owner.get(owner, -1):
            by_key[key] = len(groups)
            groups.append([])
        by_owner[owner] = by_key[key]
        groups[by_key[key]].append(item)
    return groups


def _edit(line: Line, journal: Journal, objects: Objects) -> tuple[Hashable, ...]:
    """Return the words that went and came, or nothing if a version is lost."""
    last = journal.find(base_of(line))
    if not last or "objects" not in last:
        return ()
    try:
        edits = versions.edits(objects, last, line)
    except Failure:
        return ()
    marked = [[piece for piece in redline.of_edit(edit) if piece.mark != "same"] for edit in edits]
    return tuple(
        tuple(pieces) or (edit.kind, str(edit.old), str(edit.new)) for edit, pieces in zip(edits, marked, strict=True)
    )
