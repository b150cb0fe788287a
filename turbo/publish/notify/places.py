"""How far each address has been told, and where a new one starts."""

import json
from contextlib import AbstractContextManager
from functools import cache
from typing import NamedTuple

from turbo.model.journal_lines import Event
from turbo.publish.notify.addresses import Address
from turbo.store import Store, events, paths
from turbo.system import clock, files

REACH = 24 * 3600  # how far back a new address is told at most


class Place(NamedTuple):
    revision: int
    events: int  # an offset in events.jsonl
    error: str = ""  # why the last try failed


def locked(store: Store, address: Address) -> AbstractContextManager[int]:
    """It waits: whoever holds the lock may have read the journal before our run wrote to it."""
    return files.locked(paths.lock(store.folder, f"notify-{address.key}"))


def read(store: Store, address: Address) -> Place | None:
    """None for a new address, and for a place that is damaged or lies beyond the history."""
    try:
        place = Place(**json.loads(paths.address(store.folder, address.key).read_bytes()))
        if not 0 <= place.revision <= store.journal.last_revision():
            return None
        return place if 0 <= place.events <= events.size(store.folder) else place._replace(events=0)
    except (FileNotFoundError, ValueError, TypeError):
        return None


def write(store: Store, address: Address, place: Place) -> None:
    path = paths.address(store.folder, address.key)
    files.replace(path, json.dumps(place._asdict()).encode() + b"\n", store.temporary(f".notify-{address.key}"))
    files.sync_folder(path.parent)


def first(store: Store, configured: float, now: float) -> Place:
    """Before what each track's last run found, and before all that came since the configuration was saved.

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
        time = clock.seconds(event["time"]) if is_sound(event) else 0
        if time >= now - REACH and (time > configured or is_of_last_run(event["track"], time)):
            break
        offset = after
    return Place(revision, offset)


def is_sound(event: Event) -> bool:
    return all(isinstance(event.get(name), str) for name in ("time", "track", "event", "message"))
