"""From a `track` record to its sources and its end."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module

from turbo.fetch import validators
from turbo.fetch.reader import Read, Reader
from turbo.fetch.web import Web
from turbo.model import digests, records
from turbo.model.records import End, Known, Source, TrackRecord
from turbo.model.tracks import Track
from turbo.system.errors import Failure

Steps = Iterator[TrackRecord | Source | End | None]  # None marks a pause, at which another track may take its turn


def opening(record: TrackRecord) -> TrackRecord:
    """Return the track record as later stages get it. They read what is known from the state itself."""
    opened = record.copy()
    opened.pop("known", None)
    return opened


def steps(record: TrackRecord, web: Web) -> Steps:
    """Read a track. One with a listing opens itself, once it has that listing; the caller has opened any other."""
    track = records.track_of(record)
    reader = Reader(web, track)
    if track.traits.has_listing:
        module = "crawl" if track.traits.is_crawl else track.traits.lister
        try:
            yield from import_module(f"turbo.fetch.{module}").steps(record, track, reader)
        except Failure as failure:  # of the listing, since a source's own travels in its record
            yield from (opening(record), records.end(track.name, 0, failure))
        return
    known = record.get("known", {}).get(track.key, {})
    read = source(track, track.key, known, partial(_read_whole, reader, track))
    warning, end = read.pop("warning", ""), records.end(track.name, 1)
    yield read
    yield end | {"warning": warning} if warning else end


def _read_whole(reader: Reader, track: Track, known: Known) -> Read:
    if "next" not in track.settings:
        return reader.page(reader.home(), {} if validators.is_date_stale(known, time.time()) else known)
    from turbo.fetch import parts

    return parts.read(reader, track)


def source(track: Track, key: str, known: Known, read: Callable[[Known], Read]) -> Source:
    """Read one source. Its record carries the body only if that differs from the known one."""
    usable = known if known.get("rules") == track.rules_digest else {}
    try:
        got = read(usable)
    except Failure as failure:
        return records.failed(records.source(track, key), failure)
    record: Source = {**records.source(track, key), "url": got.url, **got.validators}
    if got.warning:
        record["warning"] = got.warning
    if got.data is None:
        return record | {"outcome": "unchanged"}
    record |= {"content_type": got.content_type, "digest": digests.of_bytes(got.data)}
    if all(usable.get(name) == record[name] for name in ("digest", "url", "content_type")):
        return record | {"outcome": "unchanged"}
    if got.is_open_ended:
        record["open_ended"] = True
    if "overruled" in known:
        record["overruled"] = known["overruled"]
    if "tree" in usable:
        record["known"] = {"tree": usable["tree"]}
    records.put_body(record, got.data, packed=bool(track.settings.get("packed")))
    return record
