"""What an address has yet to be told."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from turbo.model.journal_lines import Event, Line, is_news
from turbo.publish.notify.addresses import Address
from turbo.publish.notify.places import Place, Position
from turbo.store import Store, events
from turbo.store.history import History
from turbo.store.index import track_of


class Backlog(NamedTuple):
    news: list[Line]  # oldest first, under the names that their tracks have now
    troubles: list[Event]  # oldest first
    quiet: int  # how many minor revisions there were since the last message


def between(
    start: Position, end: Position, place: Place, address: Address, store: Store, privacy: Mapping[str, bool]
) -> Backlog | None:
    """Return what an address wants of all between two positions, or None if that is worth no message."""
    history = History(store)

    def wanted(suits: Callable[[Line], bool], since: int) -> Iterator[Line]:
        for line in store.journal.since(since):
            if line["revision"] <= end.revision and suits(line):
                path = line["path"] if line["track"] in privacy else history.path_of(line)  # it may have been renamed
                present = line if path == line["path"] else line | {"track": track_of(path), "path": path}
                if address.wants(present, privacy):
                    yield present

    news = list(wanted(is_news, start.revision))
    troubles = [one for one in _troubles(store, start.events, end.events, place.joined) if address.wants(one, privacy)]
    if not news and not troubles:
        return None
    last_message = place.told if start == place.hindmost else start.revision
    return Backlog(news, troubles, sum(1 for _ in wanted(_is_kept_quiet, last_message)))


def _is_kept_quiet(line: Line) -> bool:
    return line["cause"] == "source" and bool(line.get("minor"))


def _troubles(store: Store, start: int, end: int, joined: int) -> Iterator[Event]:
    """Yield the events between two offsets, less the recoveries from failures that came before the address joined."""
    unheard: set[str] = set()
    for event, after in events.since(store.folder, 0) if start < end else ():
        name, has_failed = event["track"], event["event"] == "failed"
        if start < after <= end and (has_failed or name not in unheard):
            yield event
        unheard = unheard | {name} if has_failed and after <= joined else unheard - {name}
