"""The entries that say when a track keeps failing and when it recovers, so that silence means "unchanged"."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from turbo.model.journal_lines import Event, Line
from turbo.publish.feeds.catalog import Catalog, Selection
from turbo.store import events
from turbo.store.users import Start
from turbo.system import clock

_KEYS = ("user", "track", "url")  # a wider feed would fill up with the failures of strangers' URLs
_MOST = 50  # events in one feed
_SAME_RUN = 600  # seconds from a removal to the end of its run, at most


class Trouble(NamedTuple):
    event: Event
    offset: int  # of its end, in events.jsonl


def recorded(catalog: Catalog, offset: int = 0) -> list[Trouble]:
    """Return the events after an offset that may be shown, oldest first."""
    return [
        Trouble(event, after)
        for event, after in events.since(catalog.store.folder, offset)
        if event["track"] in catalog.tracks and not event.get("private")
    ]


def told_in(catalog: Catalog, selection: Selection, past: Sequence[Trouble], news: Sequence[Line]) -> Iterator[Trouble]:
    """Yield the events of a feed. It has none from before its user's start, and none that its news tells already."""
    if not past or not any(key in _KEYS for key, _ in selection.pairs):
        return
    names, starts = set(catalog.tracks_under(catalog.query(selection))), catalog.starts(selection)
    failed: dict[str, str] = {}
    for event, after in [one for one in past if one.event["track"] in names][-_MOST:]:
        name = event["track"]
        own = [line for line in news if line["track"] == name and not line.get("key") and line["time"] <= event["time"]]
        if event["event"] == "failed":
            failed[name] = event["time"]
            is_told = any(_is_removal_for(line, event) for line in own)
        else:
            is_told = any(line["change"] == "added" and line["time"] >= failed.get(name, "") for line in own)
        if not is_told and after > starts.get(name, Start()).events:
            yield Trouble(event, after)


def _is_removal_for(line: Line, event: Event) -> bool:
    is_recent = clock.seconds(event["time"]) - clock.seconds(line["time"]) < _SAME_RUN
    return line["change"] == "removed" and is_recent and event["message"] in line["note"]


def wording(event: Event) -> tuple[str, str]:
    """Return the gist of an event, and what its entry says."""
    if event["event"] == "failed":
        return "Failing", f"Two checks in a row have failed, so changes may go unseen: {event['message']}."
    return "Recovered", f"It can be read again. The failure was: {event['message']}."
