"""Fetching and converting one track inside a command, with nothing stored."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from turbo.compare.summary import counted, word_count
from turbo.fetch import sources
from turbo.fetch.hosts import Hosts
from turbo.fetch.web import Web
from turbo.model import tracks
from turbo.model.records import Record
from turbo.model.tracks import Track
from turbo.pipeline import pool, track_choice
from turbo.system import clock

FEW_WORDS = 30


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


def troubles(record: Record) -> Iterator[str]:
    if not record.get("told"):
        yield from filter(None, (record.get("error"), record.get("warning")))
    pages: Iterable[Record] = record.get("pages", ()) if record.get("kind") in ("url", "sitemap") else ()
    for page in pages:
        if page.get("shape") == "blocks" and (count := word_count(page["text"])) < FEW_WORDS:
            yield (
                f"warning: only {counted(count, 'word')}, fewer than {FEW_WORDS};"
                " if JavaScript builds the page, see via in turbo.yaml(5)"
            )
