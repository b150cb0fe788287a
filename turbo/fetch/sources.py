"""From a `track` record to its sources and its end, for each kind of track."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from turbo.fetch.reader import Read, Reader
from turbo.fetch.web import Web
from turbo.model import digests, records
from turbo.model.records import Record, end
from turbo.model.tracks import LISTED, Track
from turbo.system import clock
from turbo.system.errors import Failure

Known = Mapping[str, Any]
Steps = Iterator[Record | None]  # None only marks a pause, at which another track may take its turn


def opening(record: Record) -> Record:
    """The track record as later stages get it: they read what is known from the state itself."""
    return {name: value for name, value in record.items() if name != "known"}


def steps(record: Record, web: Web) -> Steps:
    """A track with a listing opens itself, once it has one; the caller has opened any other."""
    track = Track.of(record)
    reader = Reader(web, track)
    if track.kind in LISTED:
        yield from (_site if track.kind == "sitemap" else _module)(record, track, reader)
        return
    known = record.get("known", {}).get(track.key, {})
    yield source(track, track.key, known, lambda usable: reader.page(reader.home(), usable))
    yield end(track.name, 1)


def source(track: Track, key: str, known: Known, read: Callable[[Known], Read]) -> Record:
    usable = known if known.get("rules") == track.rules_digest else {}
    try:
        got = read(usable)
    except Failure as failure:
        return records.failed(records.source(track, key), failure)
    record = records.source(track, key) | {"url": got.url, **got.validators}
    if got.data is None:
        return record | {"outcome": "unchanged"}
    record |= {"content_type": got.content_type, "digest": digests.of_bytes(got.data)}
    if all(usable.get(name) == record[name] for name in ("digest", "url", "content_type")):
        return record | {"outcome": "unchanged"}
    record["outcome"] = "read"
    if "tree" in usable:
        record["known"] = {"tree": usable["tree"]}
    records.put_body(record, got.data, packed=bool(track.settings.get("packed")))
    return record


def needs_reading(known: Known, lastmod: str, rules: str, recheck: float, now: float) -> bool:
    if not lastmod or known.get("lastmod") != lastmod or known.get("rules") != rules:
        return True
    return "error" in known or "held" in known or not 0 <= now - known.get("read", 0) < recheck


def _site(record: Record, track: Track, reader: Reader) -> Steps:
    from turbo.fetch import sitemap

    listing = sitemap.Listing()
    try:
        yield from sitemap.read(reader, track, listing)
    except Failure as failure:
        yield from (opening(record), end(track.name, 0, failure))
        return
    keys, known, cap = list(listing.pages), record.pop("known", {}), track.settings["max_pages"]
    # What a file that may come back would list still belongs to the first listing.
    partial_for_now = {"provisional": True} if listing.failure and listing.failure.transient else {}
    yield record | {"listing": keys, "complete": listing.complete} | partial_for_now
    rules, recheck, now = track.rules_digest, track.settings["recheck"], clock.seconds(clock.now())
    due = [
        key for key in keys[:cap] if needs_reading(known.get(key, {}), listing.pages[key].lastmod, rules, recheck, now)
    ]
    # Longest unread first, so that a crawl that was interrupted goes on where it stopped.
    due.sort(key=lambda key: (known.get(key, {}).get("read", 0), "error" in known.get(key, {})))
    sent, failure_at_end = 0, listing.failure
    for key in due:
        url, lastmod = listing.pages[key]
        read = source(track, key, known.pop(key, {}), partial(reader.page, url))
        yield read | {"lastmod": lastmod} if lastmod else read
        sent += 1
        if read.get("transient") and sent < len(due) and (reason := reader.resting(url)):
            failure_at_end = Failure(f"{reason}; leaving the other pages for the next run", transient=True)
            break
    warnings = []
    if len(keys) > cap:
        warnings.append(f"the sitemap lists more than max_pages; reading the first {cap}")
    if listing.unread:
        warnings.append(f"the index has over {sitemap.MAX_FILES} files; reading the first, and removing nothing")
    warning = {"warning": "; ".join(warnings)} if warnings else {}
    yield end(track.name, sent, failure_at_end, skipped=min(len(keys), cap) - len(due), **warning)


def _module(record: Record, track: Track, reader: Reader) -> Steps:
    from turbo.fetch import gomodule

    try:
        root = reader.path()
        folders = gomodule.packages(root)
    except Failure as failure:
        yield from (opening(record), end(track.name, 0, failure))
        return
    known = record.pop("known", {})
    yield record | {"listing": folders, "complete": True}

    def package(folder: str, _: Known) -> Read:
        path = track.key if folder == "." else f"{track.key.rstrip('/')}/{folder}"
        return Read(path, gomodule.read_package(root, folder))

    yield from (source(track, folder, known.get(folder, {}), partial(package, folder)) for folder in folders)
    yield end(track.name, len(folders))
