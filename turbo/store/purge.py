"""Deleting the contents of revisions. Their journal lines stay, and purged.jsonl says that they have no objects."""

import json
import os
import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Literal, NotRequired, TypedDict

from turbo.store import Store, journal, paths
from turbo.store.history import History, Query
from turbo.system import clock, files
from turbo.system.errors import Failure

_DIGEST = re.compile(rb"[0-9a-f]{64}")


Reason = Literal["forgotten", "pruned", "lost"]
_WORDING = {
    "forgotten": "it was purged by turbo forget",
    "pruned": "it was pruned by turbo prune",
    "lost": "its objects were lost, and turbo verify --rebuild gave them up",
}


class Purged(TypedDict):
    """One line of purged.jsonl."""

    time: str  # when the revisions were given up
    revisions: list[int]  # their numbers
    reason: NotRequired[Reason]  # without this, "forgotten"
    track: NotRequired[str]  # the one that was forgotten


def purged(store: Store) -> dict[int, Reason]:
    """Return the revisions whose objects may be gone, each with the reason."""
    revisions: dict[int, Reason] = {}
    for raw in files.read_or_empty(paths.purged(store.folder)).splitlines():
        with suppress(ValueError, KeyError, TypeError, AttributeError):
            entry: Purged = json.loads(raw)
            revisions |= dict.fromkeys(entry["revisions"], entry.get("reason", "forgotten"))
    return revisions


def why_gone(store: Store, revision: int) -> str:
    """Say why a revision's objects are gone, if that is known."""
    return _WORDING.get(purged(store).get(revision, ""), "")


def purge(store: Store, name: str) -> None:
    """Delete a forgotten track's objects."""
    with no_run(store):
        if store.load(name).pages:
            raise Failure(f"a run has just read {name} again; take it out of the configuration first")
        revisions = {line["revision"] for line in History(store).find(Query(tracks=[name]))}
        delete(store, spare_objects(store, revisions), revisions, "forgotten", name)
        shutil.rmtree(paths.wayback(store.folder, name), ignore_errors=True)


def delete(store: Store, spare: list[Path], revisions: set[int], reason: Reason, track: str = "") -> None:
    """Give these revisions up, and delete the objects that are then spare.

    On a full disk the objects go first, to make room for the note. After a crash in between, a second try writes it.
    """
    try:
        give_up(store, revisions, reason, track)
    except OSError as error:
        if not files.is_full(error):
            raise
    for path in spare:
        path.unlink()
    give_up(store, revisions, reason, track)


def give_up(store: Store, revisions: set[int], reason: Reason, track: str = "") -> None:
    """Note that these revisions need no objects. If this comes before any is deleted, a crash leaves no fault.

    The caller holds the journal's lock.
    """
    if new := revisions - purged(store).keys():
        entry: Purged = {"time": clock.now(), "revisions": sorted(new), "reason": reason}
        line = journal.encode(entry | {"track": track} if track else entry)
        record = paths.purged(store.folder)
        files.replace(record, files.read_or_empty(record) + line, store.temporary(".purge"))
        paths.search_index(store.folder).unlink(missing_ok=True)  # it holds their words
        with files.locked(paths.lock(store.folder, "values")):
            shutil.rmtree(paths.values(store.folder), ignore_errors=True)
        files.sync_folder(store.folder)


def spare_objects(store: Store, also_gone: Collection[int] = ()) -> list[Path]:
    """Return the objects that no revision and no state needs, such as a version that was held and never taken."""
    needed = set(_mentioned(store, {*purged(store), *also_gone}))
    return [path for path in store.objects.folder.glob("??/*.gz") if path.parent.name + path.stem not in needed]


def _mentioned(store: Store, without: set[int]) -> Iterator[str]:
    """Yield the name of every object that is still needed.

    They are found in the raw text, so that a damaged line, which someone may yet mend, keeps its objects.
    """
    with store.journal.open() as file:
        for raw in file:
            if not (line := journal.parse(raw)) or line["revision"] not in without:
                yield from map(bytes.decode, _DIGEST.findall(raw))
    for name in store.names():
        yield from map(bytes.decode, _DIGEST.findall(store.state_path(name).read_bytes()))


@contextmanager
def no_run(store: Store) -> Iterator[None]:
    """Wait for all imports and runs to end. They rely on an object that they find stored, before any line names it."""
    tracks = paths.lock(store.folder, "tracks")
    files.make_folder(tracks.parent)
    with tracks.open("wb") as file, ExitStack() as stack:
        for path in paths.import_locks(store.folder):
            stack.enter_context(files.locked(path))
        os.lockf(file.fileno(), os.F_LOCK, 0)
        with store.journal.locked():
            yield
