"""Fetching and converting one track inside a command, with nothing stored."""

from collections.abc import Iterator
from pathlib import Path

from turbo.compare.summary import counted, word_count
from turbo.fetch import sources
from turbo.fetch.hosts import Hosts
from turbo.fetch.web import Web
from turbo.model.records import End, Source, TrackRecord, is_source
from turbo.model.tracks import KINDS, Track
from turbo.pipeline import pool, track_choice
from turbo.store import paths
from turbo.system import clock

FEW_WORDS = 30


def polite_web(state: Path | None = None) -> Web:
    """Return a client that shares the hosts' state with real runs where a state folder exists, and creates none."""
    return Web(Hosts(paths.hosts(state) if state and state.is_dir() else None))


def fetch(track: Track, web: Web | None = None) -> Iterator[TrackRecord | Source | End]:
    """Yield the track's stream, as `turbo-fetch --fresh` would print it. Nothing is read before it is asked for."""
    record = track_choice.track_record(track, clock.now())
    if not track.traits.has_listing:
        yield record
    yield from filter(None, sources.steps(record, web or polite_web()))


def look(track: Track, web: Web | None = None) -> Iterator[TrackRecord | Source | End]:
    """Yield the same stream, converted."""
    return (pool.converted(record) if is_source(record) else record for record in fetch(track, web))


def troubles(record: Source | End) -> Iterator[str]:
    """Yield the failure and the warnings of a record that no earlier stage has told."""
    if not record.get("told"):
        yield from filter(None, (record.get("error"), record.get("warning")))
    if record["type"] == "source" and KINDS[record.get("kind", "url")].reads_anything:
        for page in record.get("pages", ()):
            if page.get("shape") == "blocks" and (count := word_count(page["text"])) < FEW_WORDS:
                yield (
                    f"warning: only {counted(count, 'word')}, fewer than {FEW_WORDS};"
                    " if JavaScript builds the page, see via in turbo.yaml(5)"
                )
