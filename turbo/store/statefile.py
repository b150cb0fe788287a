"""A track's state as JSON Lines: a run appends the entries that it changes, and rewrites the file once, at its end."""

import json
from collections.abc import Iterable
from pathlib import Path

from turbo.store.state import WHOLE_FILE, Entry, TrackState
from turbo.system import files

_NUMBER = (int, float)
_TYPES: dict[str, type | tuple[type, ...]] = {
    "revision": int, "runs": int, "next": _NUMBER, "started": _NUMBER, "read": _NUMBER, "misses": int, "scope": dict,
    "path": str, "digest": str, "error": str, "leftovers": list, "renaming": dict, "converted": list,
}  # fmt: skip


def read_summary(path: Path) -> Entry:
    """The first line alone: all that scheduling needs, however many pages follow. Empty if it cannot be read."""
    try:
        with open(path, "rb", 4096) as file:
            summary: Entry = json.loads(file.readline())["summary"]
        return summary if _is_sound(summary) else {}
    except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
        return {}


def read(path: Path, name: str) -> TrackState:
    """Raises ValueError for a damaged file."""
    whole, _, torn = files.read(path).rpartition(b"\n")
    state = TrackState(name)
    batch: list[Entry] = []
    saved = False
    try:
        # One call, since the entries then share their keys' strings.
        for entry in json.loads(b"[" + whole.replace(b"\n", b",") + b"]"):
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


def append(path: Path, state: TrackState, temporary: Path, *, sync: bool) -> None:
    if state.damaged or WHOLE_FILE in state.dirty or not path.exists():
        rewrite(path, state, temporary, sync=sync)
        return
    tables = {"source": state.sources, "page": state.pages}
    changed = [{table: key, **tables[table].get(key, {"gone": True})} for table, key in sorted(state.dirty)]
    files.append(path, _encoded(state, changed), sync=sync)
    state.dirty.clear()


def rewrite(path: Path, state: TrackState, temporary: Path, *, sync: bool) -> None:
    tables = (("source", state.sources), ("page", state.pages))
    entries = ({table: key, **entry} for table, entries in tables for key, entry in entries.items())
    files.replace(path, _encoded(state, entries), temporary, sync=sync)
    state.dirty.clear()
    state.damaged = False


def _encoded(state: TrackState, entries: Iterable[Entry]) -> bytes:
    """The last line marks the batch as whole: half of one could pair a new validator with an old page."""
    lines = [json.dumps({"summary": state.summary}), *map(json.dumps, entries), '{"saved": true}\n']
    return "\n".join(lines).encode()


def _take(state: TrackState, batch: list[Entry]) -> None:
    if not batch or not all(map(_is_sound, [batch[0]["summary"], *batch[1:]])):
        raise ValueError
    state.summary = batch[0]["summary"]
    for entry in batch[1:]:
        entries, key = (state.sources, entry.pop("source")) if "source" in entry else (state.pages, entry.pop("page"))
        if "gone" in entry:
            entries.pop(key, None)
        elif entries is state.sources or (entry["path"] and entry["revision"]):
            entries[key] = entry


def _is_sound(entry: Entry) -> bool:
    return all(isinstance(entry[name], _TYPES[name]) for name in entry.keys() & _TYPES.keys())
