"""Which tracks have been private. They stay so, whatever becomes of their entries, until they say `private: false`."""

import json
from collections.abc import Mapping
from contextlib import suppress

from turbo.store import Store, paths
from turbo.system import files

_LEAST_SKIPPED = 200  # lines of the journal, for which it pays to note that they have been read


def settle(store: Store, said: Mapping[str, bool]) -> frozenset[str]:
    """Return the names that are private, and remember them. `said` has the tracks whose settings decide it now."""
    names, record = _reckoned(store, said)
    if record:
        # A folder that is read-only or full must still be shown, and the next load tries again.
        with suppress(OSError), files.locked(paths.lock(store.folder, "private")):
            names, record = _reckoned(store, said)  # another process may have written meanwhile
            if record:
                files.replace(paths.private(store.folder), record, store.temporary(".private"))
                files.sync_folder(store.folder)
    return names


def _reckoned(store: Store, said: Mapping[str, bool]) -> tuple[frozenset[str], bytes]:
    """Return the private names, and a new record unless the old one and the journal give the same."""
    start, known = _read(store)
    revision = start
    for line in store.journal.since(start):
        revision = line["revision"]
        if line.get("private"):
            known.add(line["track"])
        if "renamed_to" in line and line["track"] in known:
            from turbo.store.index import track_of  # with SQLite, which no run needs

            known.remove(line["track"])
            known.add(track_of(line["renamed_to"]))
    names = frozenset(name for name in {*known, *said} if said.get(name, True))
    is_worth_writing = names != known or revision - start >= _LEAST_SKIPPED
    if not (is_worth_writing and store.journal.size()):
        return names, b""
    return names, json.dumps({"revision": revision, "tracks": sorted(names)}).encode() + b"\n"


def _read(store: Store) -> tuple[int, set[str]]:
    """Return the last revision that the record covers, and its names. Without a record, the whole journal counts."""
    try:
        record = json.loads(paths.private(store.folder).read_bytes())
        revision, names = int(record["revision"]), set(map(str, record["tracks"]))
    except (FileNotFoundError, ValueError, TypeError, KeyError):
        return 0, set()
    return revision if revision <= store.journal.last_revision() else 0, names
