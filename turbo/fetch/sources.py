"""From a `track` record to its sources and its end."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module

from requests.utils import parse_header_links

from turbo.fetch import sizes, validators
from turbo.fetch.reader import Read, Reader
from turbo.fetch.web import Web
from turbo.model import digests, records
from turbo.model.records import End, Known, Source, TrackRecord
from turbo.model.tracks import Track
from turbo.syntax import multipart, urls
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
        yield from import_module(f"turbo.fetch.{module}").steps(record, track, reader)
        return
    known = record.get("known", {}).get(track.key, {})
    read = source(track, track.key, known, partial(_read_whole, reader, track))
    warning, end = read.pop("warning", ""), records.end(track.name, 1)
    yield read
    yield end | {"warning": warning} if warning else end


def _read_whole(reader: Reader, track: Track, known: Known) -> Read:
    if "next" not in track.settings:
        return reader.page(reader.home(), {} if validators.is_date_stale(known, time.time()) else known)
    return _read_parts(reader, track)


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


def _read_parts(reader: Reader, track: Track) -> Read:
    """Read a page that comes in parts as one body. If a part fails, all do, or its entries would seem removed."""
    most, limit = track.settings["max_pages"], max(sizes.FILE, track.settings.get("max_size", 0))
    parts: list[Read] = []
    seen: set[str] = set()
    url: str | None = reader.home()
    while url and len(parts) < most:
        seen.add(reader.key_of(url))
        try:
            part = reader.unmasked_page(url, {})
            is_repeat = any(part.url == earlier.url or part.data == earlier.data for earlier in parts)
            following = [] if is_repeat else _following(reader, track, part)
        except Failure as failure:
            if not parts:
                raise
            raise failure.reworded(f"part {len(parts) + 1}, {reader.key_of(url)}: {failure}") from None
        if not is_repeat:
            parts.append(part)
        if sum(len(part.data or b"") for part in parts) > limit:
            raise sizes.too_large(limit)
        seen.add(reader.key_of(part.location))
        url = next((link for link in following if reader.key_of(link) not in seen), None)
    warning = f"there are more parts than max_pages; reading the first {most}" if url else ""
    parts = [reader.masked_read(part) for part in parts]
    data = multipart.packed([multipart.Part(part.data or b"", part.url, part.content_type) for part in parts])
    is_open_ended = any(part.is_open_ended for part in parts)
    return Read(parts[0].url, data, multipart.CONTENT_TYPE, warning=warning, is_open_ended=is_open_ended)


def _following(reader: Reader, track: Track, part: Read) -> list[str]:
    """Return the links that may lead to the next part. A selector may also match those that lead back."""
    declared = parse_header_links(part.link_header) if track.settings["next"] is True else []
    named = [link["url"] for link in declared if "next" in link.get("rel", "").lower().split()]
    return [url for one in named if urls.is_web(url := urls.resolve(part.location, one))] or reader.links_in(part)
