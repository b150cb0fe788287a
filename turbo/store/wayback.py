"""Archived copies as journal lines, and how far a track's import has come."""

import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import TypedDict

from turbo.model import records
from turbo.model.journal_lines import Line
from turbo.model.pages import Page
from turbo.model.records import Source
from turbo.model.tracks import Track
from turbo.store import Store, paths, recovery, revisions
from turbo.store.out import Out
from turbo.system import files
from turbo.system.errors import Failure
from turbo.system.messages import complain


def locked(store: Store, name: str) -> AbstractContextManager[int]:
    """Hold a track against other imports only, so that tracking goes on meanwhile. Raises BlockingIOError."""
    return files.locked(paths.import_lock(store.folder, name), wait=False)


@contextmanager
def importing(store: Store, name: str) -> Iterator[None]:
    """Prepare the state folder, and hold a track for an import. Raises Failure if another import has it."""
    store.prepare()
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(store, name))
        except BlockingIOError:
            raise Failure("another import of this track is running") from None
        yield


def append(store: Store, track: Track, source: Source, page: Page) -> Line:
    data, temporary = records.body_of(source) or b"", _temporary(store, track.name)
    with recovery.committing(store, Out(store, complain)):  # around the objects too, which keeps a purge off them
        source = source | {"digest": store.objects.put(data, temporary)}
        line = revisions.version(store.objects, temporary, track, source, len(data), page)
        store.objects.sync()
        return store.journal.append([line])[0]


class SavedProgress(TypedDict):
    """The file in which a track's import from the Internet Archive notes how far it has come."""

    address: str  # the track's; `done` holds only for this one
    settings: str  # the track's digest; `skipped` and `contents` hold only for this one
    handed: str  # the time of the last copy that Patchwork took
    done: list[str]  # the timestamps of the captures that were imported, or found unchanged
    skipped: list[str]  # those of the captures that would fail the same way again
    contents: dict[str, str]  # for each capture that was read, a digest of the page that it gave


class Progress:
    """How far a track's import has come.

    Losing this costs only requests, and copies that are handed to Patchwork again, since the journal knows what it
    holds.
    """

    def __init__(self, store: Store, track: Track) -> None:
        self._store, self._track = store, track
        self.folder = paths.wayback(store.folder, track.name)
        # These are the fields of SavedProgress.
        self.done: set[str] = set()
        self.skipped: set[str] = set()
        self.contents: dict[str, str] = {}
        self.handed = ""
        try:
            saved: SavedProgress = json.loads((self.folder / "progress.json").read_bytes())
            self.handed = str(saved["handed"])
            self.done = set(saved["done"]) if saved["address"] == track.key else set()
            if saved["settings"] == track.digest:
                # A file without `contents` may have a passing 403 among the skipped, so those are tried again.
                self.contents = dict(saved["contents"])
                self.skipped = set(saved["skipped"])
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            pass

    def save(self) -> None:
        saved: SavedProgress = {
            "address": self._track.key,
            "settings": self._track.digest,
            "handed": self.handed,
            "done": sorted(self.done),
            "skipped": sorted(self.skipped),
            "contents": self.contents,
        }
        self.write("progress.json", json.dumps(saved).encode() + b"\n")
        files.sync_folder(self.folder)

    def write(self, name: str, data: bytes) -> Path:
        files.replace(self.folder / name, data, _temporary(self._store, self._track.name))
        return self.folder / name


def _temporary(store: Store, name: str) -> Path:
    return store.temporary(f".wayback-{name}")
