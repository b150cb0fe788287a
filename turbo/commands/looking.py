"""Fetching and converting one track inside a command, with nothing stored."""

from collections.abc import Iterator
from pathlib import Path

from turbo import clock, tracks
from turbo.commands import choosing, converting
from turbo.fetch import sources
from turbo.fetch.hosts import Hosts
from turbo.fetch.web import Web
from turbo.records import Record
from turbo.tracks import Track


def polite_web(state: Path | None = None) -> Web:
    """It shares the hosts' state with real runs where a state folder exists, and creates none."""
    return Web(Hosts(state / "hosts" if state and state.is_dir() else None))


def fetch(track: Track, web: Web | None = None) -> Iterator[Record]:
    """The track's stream, as `turbo-fetch --fresh` would print it. Nothing is read before it is asked for."""
    record = choosing.track_record(track, clock.now())
    if track.kind not in tracks.LISTED:
        yield record
    yield from filter(None, sources.steps(record, web or polite_web()))


def look(track: Track, web: Web | None = None) -> Iterator[Record]:
    """The same stream, converted."""
    return map(converting.converted, fetch(track, web))
