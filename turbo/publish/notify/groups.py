"""Finding the revisions that are one edit on many pages, and the events that are one trouble in many tracks."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from turbo.compare import redline
from turbo.model.journal_lines import Event, Line, base_of
from turbo.publish import versions
from turbo.publish.wording import gist
from turbo.store import Store
from turbo.system.errors import Failure, contained

MAX_COMPARED = 2000  # revisions whose versions are read; later ones go by their note and detail

_Item = TypeVar("_Item", Line, Event)


class _Edit(NamedTuple):
    """What is the same wherever one edit is made."""

    words: tuple[Hashable, ...]  # all that went and came, since a detail quotes only the first edits
    detail: str  # without its sections, which differ from page to page


def of_news(news: Sequence[Line], store: Store) -> list[list[Line]]:
    """Group the revisions that are one edit. The first line of a group says only what is true of all its pages."""
    notes = Counter(map(gist, news))
    keyed: list[tuple[Hashable, str, Line]] = []
    shared_details: dict[int, str] = {}
    for number, line in enumerate(news):
        wording, edit = gist(line), _Edit((), line.get("detail", ""))
        only_blocks = line.get("shape") == "blocks" and "; " not in wording
        if only_blocks and notes[wording] > 1 and number < MAX_COMPARED and line["change"] != "added":
            edit = _edit(line, store) or edit
        shared_details[line["revision"]] = edit.detail
        keyed.append((line["revision"] if line["change"] == "added" else (wording, edit), line["path"], line))
    groups = _grouped(keyed)
    for group in groups:
        if len({line.get("detail") for line in group}) > 1:
            group[0] = group[0] | {"detail": shared_details[group[0]["revision"]]}
    return groups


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


def _edit(line: Line, store: Store) -> _Edit | None:
    """Return a revision's edit, or None if a version is lost."""
    last = store.journal.find(base_of(line))
    if not last or "objects" not in last:
        return None
    try:
        with contained("the comparison"):
            edits = versions.edits_of(versions.compared(store.objects, last, line))
    except Failure:
        return None
    words: list[Hashable] = []
    for edit in edits:
        marked = tuple(piece for piece in redline.of_edit(edit) if piece.mark != "same")
        words.append(marked or (edit.kind, str(edit.old), str(edit.new)))
    detail = line.get("detail", "")
    for section in dict.fromkeys(unit.get("section") for edit in edits for unit in (edit.new, edit.old) if unit):
        if section and section in detail:
            detail = re.sub(f"(^|; ){re.escape(section)}[:,] ", r"\1", detail)
    return _Edit(tuple(words), detail)
