"""Stored bodies as a stream, so that they go through the same stages as fetched ones."""

from collections.abc import Iterator, Sequence

from turbo.model import digests, records, tracks
from turbo.model.records import Record
from turbo.model.tracks import Track
from turbo.pipeline import track_choice
from turbo.store import Store
from turbo.store.state import Entry
from turbo.system import clock
from turbo.system.errors import Failure


def replay(config_flag: str | None, names: Sequence[str], *, held: bool) -> Iterator[Record]:
    configuration = track_choice.load(config_flag)
    store = Store(configuration.places)
    for track in track_choice.runnable(configuration, store, names, unattended=not held):
        if not held and not track_choice.needs_replay(track, store):
            continue
        state = store.load(track.name)
        wanted = [key for key, entry in state.sources.items() if _is_wanted(track, key, entry, held)]
        if track.kind in tracks.LISTED and not state.is_kind_of(track):
            wanted = []  # these are no pages of a listing
        if held and not wanted:
            continue
        stored = {"stored": "held" if held else "last"}
        yield track_choice.track_record(track, clock.now()) | {"generation": state.generation} | stored
        yield from (_source(store, track, key, state.sources[key], held) | stored for key in wanted)
        yield records.end(track.name, len(wanted))


def _is_wanted(track: Track, key: str, entry: Entry, held: bool) -> bool:
    if track.kind not in tracks.LISTED and key != track.key:
        return False
    if held:
        return "held" in entry
    return "digest" in entry and entry.get("rules") != track.rules_digest


def _source(store: Store, track: Track, key: str, entry: Entry, held: bool) -> Record:
    # Some items of a feed that is partly held are newer than its last good body.
    held = held or (track.kind == "feed" and "held" in entry)
    source, about = records.source(track, key), entry["held"] if held else entry
    try:
        data = store.objects.get(about["digest"]) if held else store.last_body(track.name, key, entry)
    except Failure as failure:
        return records.failed(source, failure)
    source |= {"url": about.get("url", key), "content_type": about.get("content_type", ""), "outcome": "read"}
    source |= {"digest": digests.of_bytes(data), "fetched": about.get("fetched", about.get("time", source["time"]))}
    records.put_body(source, data)
    return source
