"""The work of turbo-diff-note: each page gets its path, its change and its note."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, cast

from turbo.model.records import Record, Source, TrackRecord, failed, is_end, is_source, is_track
from turbo.model.settings import Settings
from turbo.store import Store
from turbo.system.errors import Failure, contained

if TYPE_CHECKING:
    from turbo.pipeline.open_track import OpenTrack


def annotate(records: Iterable[Record], store: Store) -> Iterator[Record]:
    """Yield the records with their pages compared. A track is opened when its listing or its first page comes."""
    announced: dict[str, TrackRecord] = {}
    opened: dict[str, OpenTrack] = {}
    for record in records:
        if is_track(record):
            announced[record["track"]] = record
            opened.pop(record["track"], None)
            if record.get("complete"):
                opened[record["track"]] = _open(record, store)
        elif is_end(record):
            announced.pop(record["track"], None)
            opened.pop(record["track"], None)
        elif is_source(record) and record.get("pages"):
            if (name := record["track"]) not in opened:
                opened[name] = _open(announced.get(name) or _track_around(record), store)
            record = _compared(record, opened[name])  # noqa: PLW2901 - a second name would keep a huge page alive
        yield record
        del record


def _compared(source: Source, track: "OpenTrack") -> Source:
    try:
        with contained("the comparison"):
            track.annotate(source)
    except Failure as failure:
        return failed(source, failure)
    return source


def _open(record: TrackRecord, store: Store) -> "OpenTrack":
    from turbo.pipeline.open_track import OpenTrack  # with compare/, it takes 25 ms, and most runs compare nothing

    return OpenTrack(record, store)


def _track_around(source: Source) -> TrackRecord:
    """Make up the `track` record for a source that was picked out of its stream."""
    kind, settings = source.get("kind", "url"), cast(Settings, source.get("rules", {}))
    return {"type": "track", "track": source["track"], "kind": kind, "address": source["key"], "settings": settings}
