"""Fetching and converting one track inside a command, with nothing stored."""

from collections.abc import Iterator
from pathlib import Path

from turbo.fetch import sources
from turbo.fetch.hosts import Hosts
from turbo.fetch.web import Web
from turbo.model import tracks
from turbo.model.records import Record
from turbo.model.tracks import Track
from turbo.pipeline import pool, track_choice
from turbo.system import clock


def polite_web(state: Path | None = None) -> Web:
    """It shares the hosts' state with real runs where a state folder exists, and creates none."""
    return Web(Hosts(state / "hosts" if state and state.is_dir() else None))


def fetch(track: Track, web: Web | None = None) -> Iterator[Record]:
    """The track's stream, as `turbo-fetch --fresh` would print it. Nothing is read before it is asked for."""
    record = track_choice.track_record(track, clock.now())
    if track.kind not in tracks.LISTED:
        yield record
    yield from filter(None, sources.steps(record, web or polite_web()))


def look(track: Track, web: Web | None = None) -> Iterator[Record]:
    """The same stream, converted."""
    return map(pool.converted, fetch(track, web))
