"""The work of turbo-diff-note: each page gets its path, its change and its note."""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import Any

from turbo.compare import change, names
from turbo.model import tracks
from turbo.model.pages import Units
from turbo.model.records import Record
from turbo.model.tracks import Track
from turbo.store import Store
from turbo.store.state import TrackState
from turbo.system.errors import Failure


def annotate(records: Iterable[Record], store: Store) -> Iterator[Record]:
    opened: dict[str, _OpenTrack] = {}
    for record in records:
        if record.get("type") == "track":
            opened[record["track"]] = _OpenTrack(record, store)
        elif record.get("type") == "end":
            opened.pop(record["track"], None)
        elif record.get("type") == "source" and record.get("pages"):
            if record["track"] not in opened:  # a source that was picked out of its stream
                alone = {"track": record["track"], "kind": record.get("kind", "url"), "address": record["key"]}
                opened[record["track"]] = _OpenTrack(alone | {"settings": record.get("rules", {})}, store)
            opened[record["track"]].annotate(record)
        yield record
        del record


class _OpenTrack:
    def __init__(self, record: Record, store: Store) -> None:
        self._record, self._store = record, store
        if record["kind"] == "sitemap" and record.get("complete"):
            paths = {key: entry["path"] for key, entry in self._state.pages.items()}
            record["heirs"] = names.heirs(record.get("listing", ()), paths, record["track"])

    @cached_property
    def _state(self) -> TrackState:
        state, record = self._store.load(self._record["track"]), self._record
        if not record.get("stored"):
            state.begin(Track.of(record), record.get("listing"))
        state.dirty.clear()
        return state

    @cached_property
    def _names(self) -> names.Names:
        return names.Names(self._state.name, (entry["path"] for entry in self._state.pages.values()))

    def annotate(self, source: Record) -> None:
        track = Track.of(self._record)
        source["kind"] = track.kind
        # The oldest item of a feed comes last, and should be the first to get a name.
        for page in reversed(source["pages"]):
            key = page.get("key", "") if track.kind == "feed" else source["key"] if track.kind in tracks.LISTED else ""
            address = page.get("source", key) if track.kind == "feed" else key
            page["key"] = key
            page.setdefault("source", source.get("url", key) if track.kind == "go" else source["key"])
            entry = self._state.pages.get(key)
            if entry is None and (gone := self._former_key(page, source)) in self._state.pages:
                page["replaces"], entry = gone, self._state.pages[gone]
            if entry:
                page.update(path=entry["path"], previous=entry["revision"])
            elif track.kind in tracks.ONE_PAGE:
                page["path"] = f"{track.name}.md"
            else:
                page["path"] = self._names.claim(names.wanted(address, track.kind), key)
            last = self._version(source, entry["revision"]) if entry else None
            page.update(change.judge(page, source, last, self._state.sources.get(source["key"], {}), track.settings))

    def _former_key(self, page: Record, source: Record) -> Any:
        if source["kind"] != "feed":
            return self._record.get("heirs", {}).get(page["key"])
        # An item's key has more parts for as long as another item shares its id, and a feed may give out new ids.
        key, path = page["key"], f"{self._state.name}/{names.wanted(page['source'], 'feed')}.md"
        for old, entry in self._state.pages.items():
            alike = (
                key.startswith(f"{old} ") or old.startswith(f"{key} ") or (entry["path"] == path and page.get("title"))
            )
            if alike and all(old not in (item.get("key"), item.get("replaces")) for item in source["pages"]):
                line = self._store.journal.find(entry["revision"]) or {}
                if (line.get("source"), line.get("title")) == (page["source"], page.get("title")):
                    return old
        return None

    def _version(self, source: Record, revision: int) -> change.Version:
        lost: Record = {"objects": {"text": "", "source": ""}, "origin": source, "title": "", "source": "", "note": ""}
        line = self._store.journal.find(revision) or lost
        objects = line["objects"]
        return change.Version(line, partial(self._text, source, objects), partial(self._units, source, objects))

    def _text(self, source: Record, objects: dict[str, str]) -> str:
        try:
            return self._store.objects.text(objects["text"])
        except Failure as failure:
            source["warning"] = f"the last version cannot be read: {failure}"
            return ""

    def _units(self, source: Record, objects: dict[str, str]) -> Units | None:
        try:
            return self._store.objects.units(objects["units"])
        except Failure as failure:
            source["warning"] = f"the last version cannot be read: {failure}"
            return None
