"""The work of turbo-diff-note: each page gets its path, its change and its note."""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import cast

from turbo.compare import change, names
from turbo.model.journal_lines import ObjectNames
from turbo.model.pages import Page, Units
from turbo.model.records import Record, Source, TrackRecord, is_end, is_source, is_track, track_of
from turbo.model.settings import Settings
from turbo.model.tracks import KINDS
from turbo.store import Store
from turbo.store.state import TrackState
from turbo.system.errors import Failure


def annotate(records: Iterable[Record], store: Store) -> Iterator[Record]:
    opened: dict[str, _OpenTrack] = {}
    for record in records:
        if is_track(record):
            opened[record["track"]] = _OpenTrack(record, store)
        elif is_end(record):
            opened.pop(record["track"], None)
        elif is_source(record) and record.get("pages"):
            if record["track"] not in opened:
                opened[record["track"]] = _OpenTrack(_track_around(record), store)
            opened[record["track"]].annotate(record)
        yield record
        del record


def _track_around(source: Source) -> TrackRecord:
    """Make up the `track` record for a source that was picked out of its stream."""
    kind, settings = source.get("kind", "url"), cast(Settings, source.get("rules", {}))
    return {"type": "track", "track": source["track"], "kind": kind, "address": source["key"], "settings": settings}


class _OpenTrack:
    def __init__(self, record: TrackRecord, store: Store) -> None:
        self._record, self._store, self._kind = record, store, KINDS[record["kind"]]
        if self._kind.is_crawl and record.get("complete"):
            paths = {key: entry["path"] for key, entry in self._state.pages.items()}
            record["heirs"] = names.heirs(record.get("listing", ()), paths, record["track"], record["kind"])

    @cached_property
    def _state(self) -> TrackState:
        state, record = self._store.load(self._record["track"]), self._record
        if not record.get("stored"):
            state.begin(track_of(record), record.get("listing"))
        state.dirty.clear()
        return state

    @cached_property
    def _names(self) -> names.Names:
        return names.Names(self._state.name, (entry["path"] for entry in self._state.pages.values()))

    def annotate(self, source: Source) -> None:
        track = track_of(self._record)
        source["kind"] = track.kind
        # The oldest item of a feed comes last, and should be the first to get a name.
        for at, page in reversed(list(enumerate(source["pages"]))):
            self._place(page, source)
            last = self._version(source, page["previous"]) if "previous" in page else None
            verdict = change.judge(page, source, last, self._state.sources.get(source["key"], {}), track.settings)
            source["pages"][at] = {**page, **verdict}

    def _place(self, page: Page, source: Source) -> None:
        """Give a page its key, its address and its path, and the number of its last revision if it has one."""
        kind = self._kind
        key = page["key"] = page.get("key", "") if kind.has_items else source["key"] if kind.has_listing else ""
        named_after = page.get("source", key) if kind.has_items else key
        page.setdefault("source", source.get("url", key) if kind.lists_folders else source["key"])
        page.pop("previous", None)
        entry = self._state.pages.get(key)
        if entry is None and (gone := self._former_key(page, source)) is not None and gone in self._state.pages:
            page["replaces"], entry = gone, self._state.pages[gone]
        if entry:
            page.update({"path": entry["path"], "previous": entry["revision"]})
        elif kind.has_one_page:
            page["path"] = f"{self._state.name}.md"
        else:
            page["path"] = self._names.claim(names.wanted(named_after, source["kind"]), key)

    def _former_key(self, page: Page, source: Source) -> str | None:
        """Return the key of a page that has left the track, and whose file and past this one takes over.

        A feed may give its items new ids, so an item with the address and the title of one that left is that item.
        """
        if not self._kind.has_items:
            return self._record.get("heirs", {}).get(page["key"])
        path = names.first_choice(self._state.name, page["source"], source["kind"])
        for old, entry in self._state.pages.items():
            is_alike = names.may_be_one_item(old, page["key"]) or (entry["path"] == path and page.get("title"))
            if is_alike and all(old not in (item.get("key"), item.get("replaces")) for item in source["pages"]):
                line = self._store.journal.find(entry["revision"])
                if line and (line.get("source"), line.get("title")) == (page["source"], page.get("title")):
                    return old
        return None

    def _version(self, source: Source, revision: int) -> change.Version:
        line = self._store.journal.find(revision)
        if line is None:
            source["warning"] = f"the last version cannot be read: revision {revision} is not in the journal"
            return change.Version(content_type=source.get("content_type", ""))
        objects = line["objects"]
        return change.Version.of(line, partial(self._text, source, objects), partial(self._units, source, objects))

    def _text(self, source: Source, objects: ObjectNames) -> str:
        try:
            return self._store.objects.text(objects["text"])
        except Failure as failure:
            source["warning"] = f"the last version cannot be read: {failure}"
            return ""

    def _units(self, source: Source, objects: ObjectNames) -> Units | None:
        try:
            return self._store.objects.units(objects["units"])
        except Failure as failure:
            source["warning"] = f"the last version cannot be read: {failure}"
            return None
