"""Deleting a forgotten track's contents. Its journal lines stay, and `purged.jsonl` says that they have no objects."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from turbo.store import Store, journal, paths
from turbo.store.history import History, Query
from turbo.system import clock, files
from turbo.system.errors import Failure

_DIGEST = re.compile(rb"[0-9a-f]{64}")


def purged(store: Store) -> set[int]:
    """Return the revisions whose objects may be gone."""
    revisions: set[int] = set()
    for raw in _record(store).splitlines():
        with suppress(ValueError, KeyError, TypeError):
            revisions.update(json.loads(raw)["revisions"])
    return revisions


def purge(store: Store, name: str) -> int:
    """Delete a track's objects, and return how many went.

    Any that nothing refers to goes too, since it may be a version that was held back.
    """
    with _no_run(store):
        if store.load(name).pages:
            raise Failure(f"a run has just read {name} again; take it out of the configuration first")
        done = purged(store)
        if revisions := {line["revision"] for line in History(store).find(Query(tracks=[name]))} - done:
            entry = journal.encode({"time": clock.now(), "track": name, "revisions": sorted(revisions)})
            files.replace(paths.purged(store.folder), _record(store) + entry, store.temporary(".purge"))
            files.sync_folder(store.folder)
        needed = set(_mentioned(store, done | revisions))
        spare = [path for path in store.objects.folder.glob("??/*.gz") if path.parent.name + path.stem not in needed]
        for path in spare:
            path.unlink()
        shutil.rmtree(paths.wayback(store.folder, name), ignore_errors=True)
    return len(spare)


def _record(store: Store) -> bytes:
    try:
        return paths.purged(store.folder).read_bytes()
    except FileNotFoundError:
        return b""


def _mentioned(store: Store, without: set[int]) -> Iterator[str]:
    """Yield the name of every object that is still needed.

    They are found in the raw text, so that a damaged line, which someone may yet mend, keeps its objects.
    """
    if store.journal.size():
        with store.journal.path.open("rb") as file:
            for raw in file:
                if not (line := journal.parse(raw)) or line["revision"] not in without:
                    yield from map(bytes.decode, _DIGEST.findall(raw))
    for name in store.names():
        yield from map(bytes.decode, _DIGEST.findall(store.state_path(name).read_bytes()))


@contextmanager
def _no_run(store: Store) -> Iterator[None]:
    """Wait for all imports and runs to end. They rely on an object that they find stored, before any line names it."""
    tracks = paths.lock(store.folder, "tracks")
    files.make_folder(tracks.parent)
    with tracks.open("wb") as file, ExitStack() as stack:
        for path in paths.import_locks(store.folder):
            stack.enter_context(files.locked(path))
        os.lockf(file.fileno(), os.F_LOCK, 0)
        with store.journal.locked():
            yield
