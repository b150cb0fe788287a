"""How far each address has been told, and where a new one starts."""

import json
from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager
from functools import cache
from typing import NamedTuple

from turbo.publish.notify.addresses import Address
from turbo.store import Store, events, paths
from turbo.syntax import cron
from turbo.system import clock, files

REACH = 24 * 3600  # how far back a new address is told at most


class Position(NamedTuple):
    """How far a recipient has been told."""

    revision: int  # the last that it has had, or did not want
    events: int  # an offset in events.jsonl
    digest_time: float  # when its last digest was made, in seconds since 1970; 0 for an address without `cron`


class Place(NamedTuple):
    """An address's file in the state folder. Its first three fields are the position of the hindmost recipient."""

    revision: int  # as in Position
    events: int  # as in Position
    digest_time: float = 0  # as in Position
    error: str = ""  # why the last try failed
    joined: int = 0  # the offset in events.jsonl at which the address began
    ahead: Mapping[str, Position] = {}  # by their digests, the recipients that took a message which others did not
    told: int = 0  # the journal's last revision when the hindmost recipient last had a message

    @property
    def hindmost(self) -> Position:
        return Position(self.revision, self.events, self.digest_time)

    def positions(self) -> list[Position]:
        return sorted({self.hindmost, *self.ahead.values()})

    def stands_at(self, position: Position, recipient: str) -> bool:
        return self.ahead.get(recipient, self.hindmost) == position

    def moved(self, start: Position, end: Position, reached: Collection[str], *, is_whole: bool) -> "Place":
        """Return the place after a message for those at `start` has reached some of them or, with `is_whole`, all."""
        ahead = {**self.ahead, **dict.fromkeys(reached, end)}
        if not is_whole:
            return self._replace(ahead=ahead)
        ahead = {recipient: end if at == start else at for recipient, at in ahead.items()}
        hindmost = min([end, *ahead.values()]) if self.hindmost == start else self.hindmost
        return self._replace(**hindmost._asdict(), ahead={one: at for one, at in ahead.items() if at != hindmost})


def due(position: Position, address: Address, timezone: str, now: float) -> float:
    """Return when the recipients at a position are next to be told. However many times were missed, that is once."""
    if not address.cron or not 0 < position.digest_time <= now + 60:  # the clock may have been set back
        return 0
    return cron.next_after(address.cron, timezone, position.digest_time)


def locked(store: Store, address: Address) -> AbstractContextManager[int]:
    """Wait for the address's lock: whoever holds the lock may have read the journal before our run wrote to it."""
    return files.locked(paths.lock(store.folder, f"notify-{address.key}"))


def read(store: Store, key: str) -> Place | None:
    """Return None for a new address, and for a place that is damaged or lies beyond the history."""
    try:
        fields = json.loads(paths.address(store.folder, key).read_bytes())
        place = Place(**fields)
        place = place._replace(
            digest_time=float(place.digest_time),
            joined=int(place.joined),
            told=int(fields.get("told", place.revision)),
            ahead={one: Position(int(at[0]), int(at[1]), float(at[2])) for one, at in place.ahead.items()},
        )
        if not all(0 <= at.revision <= store.journal.last_revision() for at in place.positions()):
            return None
        if not all(0 <= at.events <= events.size(store.folder) for at in place.positions()):
            return place._replace(events=0, joined=0, ahead={})
        return place
    except (FileNotFoundError, ValueError, TypeError, AttributeError, LookupError):
        return None


def write(store: Store, address: Address, place: Place) -> None:
    """On a full disk, the place is written over the old one, since a message that is out must not be sent again."""
    path, data = paths.address(store.folder, address.key), json.dumps(place._asdict()).encode() + b"\n"
    try:
        files.replace(path, data, store.temporary(f".notify-{address.key}"))
    except OSError as error:
        if not (files.is_full(error) and path.exists()):
            raise
        files.overwrite(path, data)
    files.sync_folder(path.parent)


def first(store: Store, configured: float, now: float) -> Place:
    """Return a place before each track's last run, and before all that came since the configuration was saved.

    The first covers the run that meets the address; the second covers that run if it died before it could notify.
    """
    summary = cache(store.summary)

    def is_of_last_run(track: str, time: float) -> bool:
        return bool(time >= summary(track).get("started", 0))

    revision, pages = store.journal.last_revision(), set()
    for line in store.journal.newest_first():
        if line["cause"] == "archive":
            continue
        time, track = clock.seconds(line["time"]), line["track"]
        if time < now - REACH:
            break
        # Two runs may start in one second. `runs` counts from the last revision, and a run revises a page once.
        latest = line["path"] not in pages and summary(track).get("runs", 0) <= 1
        pages.add(line["path"])
        if time > configured or (latest and is_of_last_run(track, time)):
            revision = min(revision, line["revision"] - 1)
    offset = 0
    for event, after in events.since(store.folder, 0):
        time = clock.seconds(event["time"])
        if time >= now - REACH and (time > configured or is_of_last_run(event["track"], time)):
            break
        offset = after
    return Place(revision, offset, joined=offset, told=revision)
