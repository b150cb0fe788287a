"""A track's state as JSON Lines: a run appends the entries that it changes, and rewrites the file once, at its end."""

import json
from collections.abc import Collection, Container, Iterable, Mapping
from pathlib import Path
from typing import Any

from turbo.model import field_types
from turbo.model.state_entries import PageEntry, SourceEntry, TrackSummary
from turbo.store import paths
from turbo.store.state import WHOLE_FILE, TrackState
from turbo.system import files

_SOURCE, _PAGE, _SUMMARY = field_types.of(SourceEntry), field_types.of(PageEntry), field_types.of(TrackSummary)


def read_summary(path: Path) -> TrackSummary:
    """Read the first line alone, which is all that scheduling needs. Returns an empty summary if that fails."""
    try:
        with open(path, "rb", 4096) as file:
            summary: TrackSummary = json.loads(file.readline())["summary"]
        return {} if field_types.mistyped(summary, _SUMMARY) else summary
    except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
        return {}


def read(path: Path, name: str) -> TrackState:
    """Read a track's whole state. Raises ValueError for a damaged file."""
    whole, _, torn = files.read(path).rpartition(b"\n")
    state = TrackState(name)
    batch: list[Any] = []
    saved = False
    try:
        # One call, since the entries then share their keys' strings.
        for entry in json.loads(b"[%b]" % whole.replace(b"\n", b",")):
            if "saved" in entry:
                _take(state, batch)
                batch, saved = [], True
            else:
                batch.append(entry)
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError from error
    if not saved:
        raise ValueError
    if torn or batch:  # nothing may be appended to half a batch
        state.dirty.add(WHOLE_FILE)
    return state


def write(states: Collection[TrackState], folder: Path, *, growing: Container[str] = (), sync: bool) -> None:
    """Save states in the state folder. The files of those that are still `growing` are only appended to."""
    rewritten, appended = [], []
    for state in states:
        path, tables = paths.track(folder, state.name), _tables(state)
        if state.name in growing and not state.damaged and WHOLE_FILE not in state.dirty and path.exists():
            changed = [{table: key, **tables[table].get(key, {"gone": True})} for table, key in sorted(state.dirty)]
            files.append(path, _encoded(state, changed), sync=False)
            appended.append(path)
        else:
            entries = ({table: key, **entry} for table in tables for key, entry in tables[table].items())
            rewritten.append((path, _encoded(state, entries), paths.temporary(folder, state.name)))
    if sync:
        files.replace_all(rewritten)
        files.sync_all([*appended, paths.tracks(folder)])
    else:
        for path, data, temporary in rewritten:
            files.replace(path, data, temporary, sync=False)
    for state in states:
        state.dirty.clear()
        state.damaged = False


def _tables(state: TrackState) -> dict[str, Mapping[str, Mapping[str, object]]]:
    return {"source": state.sources, "page": state.pages}


def _encoded(state: TrackState, entries: Iterable[Mapping[str, object]]) -> bytes:
    """Write one batch.

    Its last line marks it as whole, since half of a batch could pair a new validator with an old page.
    """
    lines = [json.dumps({"summary": state.summary}), *map(json.dumps, entries), '{"saved": true}\n']
    return "\n".join(lines).encode()


def _take(state: TrackState, batch: list[Any]) -> None:
    if not batch or field_types.mistyped(batch[0]["summary"], _SUMMARY):
        raise ValueError
    state.summary = batch[0]["summary"]
    for entry in batch[1:]:
        is_source = "source" in entry
        if field_types.mistyped(entry, _SOURCE if is_source else _PAGE):
            raise ValueError
        entries, key = (state.sources, entry.pop("source")) if is_source else (state.pages, entry.pop("page"))
        if "gone" in entry:
            entries.pop(key, None)
        elif is_source or (entry["path"] and entry["revision"]):
            entries[key] = entry
