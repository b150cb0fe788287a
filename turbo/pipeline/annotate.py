"""The work of turbo-diff-note: each page gets its path, its change and its note."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, cast

from turbo.compare import names
from turbo.model.records import Record, Source, TrackRecord, failed, is_end, is_source, is_track, track_of
from turbo.model.settings import Settings
from turbo.model.tracks import KINDS
from turbo.store import Store
from turbo.store.state import TrackState
from turbo.system.errors import Failure, contained

if TYPE_CHECKING:
    from turbo.pipeline.open_track import OpenTrack


def annotate(records: Iterable[Record], store: Store) -> Iterator[Record]:
    """Yield the records with their pages compared."""
    tracks: dict[str, _Announced] = {}
    for record in records:
        if is_track(record):
            tracks[record["track"]] = _Announced(record, store)
            if record.get("complete") and KINDS[record["kind"]].lists_documents:
                record["heirs"] = tracks[record["track"]].heirs()
        elif is_end(record):
            tracks.pop(record["track"], None)
        elif is_source(record) and record.get("pages"):
            if (name := record["track"]) not in tracks:
                tracks[name] = _Announced(_track_around(record), store)
            record = tracks[name].compared(record)  # noqa: PLW2901 - a second name would keep a huge page alive
        yield record
        del record


class _Announced:
    """A track of the stream. Its state is loaded, and so are the modules that compare, only if they are needed."""

    def __init__(self, record: TrackRecord, store: Store) -> None:
        self._record, self._store = record, store

    def heirs(self) -> dict[str, str]:
        paths = {key: entry["path"] for key, entry in self._state.pages.items()}
        return names.heirs(self._record.get("listing", ()), paths, self._record["track"], self._record["kind"])

    def compared(self, source: Source) -> Source:
        try:
            with contained("the comparison"):
                self._opened.annotate(source)
        except Failure as failure:
            return failed(source, failure)
        return source

    @cached_property
    def _state(self) -> TrackState:
        state, record = self._store.load(self._record["track"]), self._record
        if not record.get("stored"):
            state.begin(track_of(record), record.get("listing"))
            state.note_relisted(track_of(record), record.get("relisted", ()))
        state.dirty.clear()
        return state

    @cached_property
    def _opened(self) -> "OpenTrack":
        from turbo.pipeline.open_track import OpenTrack

        return OpenTrack(track_of(self._record), self._record.get("heirs", {}), self._state, self._store)


def _track_around(source: Source) -> TrackRecord:
    """Make up the `track` record for a source that was picked out of its stream."""
    kind, settings = source.get("kind", "url"), cast(Settings, source.get("rules", {}))
    return {"type": "track", "track": source["track"], "kind": kind, "address": source["key"], "settings": settings}
