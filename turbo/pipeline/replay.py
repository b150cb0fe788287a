"""Stored bodies as a stream, so that they go through the same stages as fetched ones."""

from collections.abc import Iterator, Sequence

from turbo.model import digests, records
from turbo.model.records import Record, Source, Stored
from turbo.model.state_entries import HeldBody, SourceEntry
from turbo.model.tracks import Track
from turbo.pipeline import track_choice
from turbo.store import Store, wall_key
from turbo.store.state import TrackState
from turbo.syntax import multipart
from turbo.system import clock
from turbo.system.errors import Failure, Fatal


def replay(config_flag: str | None, names: Sequence[str], *, held: bool, page: str | None = None) -> Iterator[Record]:
    """Yield the last good bodies of the tracks whose rules have changed; with `held`, the bodies that are held back.

    A `page` narrows these to one source.
    """
    configuration = track_choice.load(config_flag)
    store = Store(configuration.places)
    for track in track_choice.runnable(configuration, store, names, unattended=not held):
        if not held and not track_choice.needs_replay(track, store):
            continue
        state = store.load(track.name)
        sources = state.sources if page is None else _named_source(track, state, page)
        wanted = [key for key, entry in sources.items() if _is_wanted(track, key, entry, held)]
        has_unlisted = any("unlisted" in entry for entry in sources.values())
        # Whoever accepts a held version must not get a captcha with it, so walls are taken only if nothing else waits.
        if held and names and not wanted and not has_unlisted:
            wanted = [key for key, entry in sources.items() if "wall" in entry]
        if track.traits.has_listing and not state.is_kind_of(track):
            wanted = []  # these are no pages of a listing
        if held and not wanted and not has_unlisted:
            continue
        stored: Stored = "held" if held else "last"
        opening = track_choice.track_record(track, clock.now()) | {"generation": state.generation, "stored": stored}
        if page is not None and track.traits.has_listing:  # so that no other page's removal is taken
            opening["listing"] = [key for key in state.sources if key not in sources or not has_unlisted]
        yield opening
        yield from (
            stored_source(store, track, key, state.sources[key], held=held) | {"stored": stored} for key in wanted
        )
        yield records.end(track.name, len(wanted))


def _named_source(track: Track, state: TrackState, page: str) -> dict[str, SourceEntry]:
    """Return the one source that has this address, or this path under out/."""
    keys = {entry["path"]: key or track.key for key, entry in state.pages.items()}
    key = page if page in state.sources else keys.get(page, page)
    if track.traits.has_items and key != track.key:
        raise Fatal(f"{track.name}: the items of a feed come in one answer, so they are taken together, without --page")
    if state.sources.get(key, {}).keys().isdisjoint(("held", "wall", "unlisted")):
        raise Fatal(f"{track.name}: nothing is held back for {page}")
    return {key: state.sources[key]}


def _is_wanted(track: Track, key: str, entry: SourceEntry, held: bool) -> bool:
    if not track.traits.has_listing and key != track.key:
        return False
    if held:
        return "held" in entry
    return "digest" in entry and entry.get("rules") != track.rules_digest


def stored_source(store: Store, track: Track, key: str, entry: SourceEntry, *, held: bool) -> Source:
    source = records.source(track, key)
    if "overruled" in entry:
        source["overruled"] = entry["overruled"]
    about: HeldBody | SourceEntry
    try:
        # Some items of a feed that is partly held are newer than its last good body.
        if "held" in entry and (held or track.traits.has_items):
            about, fetched = entry["held"], entry["held"].get("time")
            data = store.objects.get(about["digest"])
        elif held:
            about, fetched, source["overruled"] = entry["wall"], entry["wall"].get("time"), entry["error"]
            data = store.last_body(track.name, wall_key(key), {"digest": about["digest"]})
        else:
            about, fetched = entry, entry.get("fetched")
            data = store.last_body(track.name, key, entry)
        if track.has_credentials:
            data = _masked(track, data, about.get("content_type", ""))
    except Failure as failure:
        return records.failed(source, failure)
    source |= {"url": about.get("url", key), "content_type": about.get("content_type", "")}
    source |= {"digest": digests.of_bytes(data), "fetched": fetched or source["time"]}
    records.put_body(source, data)
    return source


def _masked(track: Track, data: bytes, content_type: str) -> bytes:
    """Mask a stored body as a fetched one is. A secret that it still held would else go, and be quoted as news."""
    from turbo.fetch.reader import Read, Reader
    from turbo.pipeline import client

    if content_type == multipart.CONTENT_TYPE:
        parts = multipart.unpacked(data)
        return multipart.packed(part._replace(data=_masked(track, part.data, part.content_type)) for part in parts)
    return Reader(client.web(None), track).masked_read(Read(track.key, data, content_type)).data or b""
