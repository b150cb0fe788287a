"""What an address has yet to be told."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from turbo.model.journal_lines import Event, Line, is_news
from turbo.publish.notify.addresses import Address
from turbo.publish.notify.places import Position, is_sound
from turbo.store import Store, events
from turbo.store.history import History
from turbo.store.index import track_of


class Backlog(NamedTuple):
    news: list[Line]  # oldest first, under the names that their tracks have now
    troubles: list[Event]  # oldest first


def between(
    start: Position, end: Position, joined: int, address: Address, store: Store, private: Mapping[str, bool]
) -> Backlog:
    """Return what the address wants of all between two positions. `joined` is its first offset in the events."""
    news = [line for line in _news(store, start.revision, end.revision, private) if address.wants(line, private)]
    return Backlog(
        news, [one for one in _troubles(store, start.events, end.events, joined) if address.wants(one, private)]
    )


def _news(store: Store, start: int, end: int, configured: Mapping[str, bool]) -> Iterator[Line]:
    history = History(store)
    for line in store.journal.since(start):
        if line["revision"] <= end and is_news(line):
            path = line["path"] if line["track"] in configured else history.path_of(line)  # it may have been renamed
            yield line if path == line["path"] else line | {"track": track_of(path), "path": path}


def _troubles(store: Store, start: int, end: int, joined: int) -> Iterator[Event]:
    """Yield the events between two offsets, less the recoveries from failures that the address never heard of."""
    unheard: set[str] = set()
    for event, after in events.since(store.folder, 0) if start < end else ():
        if not is_sound(event):
            continue
        name, has_failed = event["track"], event["event"] == "failed"
        if start < after <= end and (has_failed or name not in unheard):
            yield event
        unheard = unheard | {name} if has_failed and after <= joined else unheard - {name}
