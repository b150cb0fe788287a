"""Keeping out/ in step with the history. Every method but `is_in_step` needs the journal's lock."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from turbo.model import digests
from turbo.model.journal_lines import Line
from turbo.model.state_entries import PageEntry
from turbo.store import Store, pagefile, paths
from turbo.store.state import TrackState
from turbo.system import files
from turbo.system.errors import Failure
from turbo.system.messages import cause_of

REMEDY = "restore the state folder from a backup, or let `turbo verify --rebuild` start the page afresh"
TEMPORARY = ".turbo-writing"


class Out:
    def __init__(self, store: Store, warn: Callable[[str, str], None]) -> None:
        self._store, self._folder, self.warn = store, store.out, warn
        self._unsynced: set[Path] = set()
        self.errors: dict[str, str] = {}  # track → why one of its files is behind

    def is_in_step(self, entry: PageEntry) -> bool:
        """Whether a page's file needs no writing. One whose text is lost cannot be written until it is read again."""
        return "lost" in entry or ("stamp" in entry and entry["stamp"] == _stamp(f"{self._folder}/{entry['path']}"))

    def apply(self, state: TrackState, line: Line, text: str | None = None, *, replay: bool = False) -> None:
        """Apply a line to the state, and write or remove its file. `replay` is for a line whose run was lost."""
        before = state.pages.get(line["key"], {})
        if replay:
            state.replay(line)
        else:
            state.apply(line)
        if line["change"] == "removed":
            self.remove(state, line["path"], before.get("file"))
        else:
            self.write(state, line["key"], line, text)

    def write(self, state: TrackState, key: str, line: Line | None = None, text: str | None = None) -> None:
        """Write a page's file. A failure leaves the entry without a stamp, so that the next run writes it."""
        entry = state.pages[key]
        path = self._folder / entry["path"]
        try:
            line = line or self._store.journal.find(entry["revision"])
            if line is None:
                raise Failure(f"revision {entry['revision']} is not in the journal")
            data = pagefile.render(line, self._store.objects.text(line["objects"]["text"]) if text is None else text)
            found = _read(path)
            if found != data:
                if found is None and "stamp" in entry:
                    self.warn(state.name, f"{path} was deleted; writing it again")
                self._rescue(state.name, entry["path"], found, entry.get("file"))
                files.replace(path, data, self._folder / TEMPORARY)
            self._unsynced.add(path.parent)
            state.set_page(key, entry | {"file": digests.short(data), "stamp": _stamp(str(path))})
        except OSError as error:
            self.errors[state.name] = f"cannot write {entry['path']} ({cause_of(error)})"
        except Failure as failure:
            self.errors[state.name] = f"the stored text of {entry['path']} is lost ({failure}); {REMEDY}"

    def remove(self, state: TrackState, name: str, written: str | None) -> None:
        path = self._folder / name
        leftovers = [one for one in state.summary.pop("leftovers", []) if one[0] != name]
        try:
            if (found := _read(path)) is not None:
                self._rescue(state.name, name, found, written)
                path.unlink()
            with suppress(OSError):  # until a folder is not empty
                while (path := path.parent) != self._folder:
                    path.rmdir()
            self._unsynced.add(path)
        except OSError as error:
            self.errors[state.name] = f"cannot remove {name} ({cause_of(error)})"
            leftovers.append([name, written])
        if leftovers:
            state.summary["leftovers"] = leftovers

    def remove_leftovers(self, state: TrackState) -> None:
        leftovers = state.summary.pop("leftovers", [])
        in_use = {entry["path"] for entry in state.pages.values()} if leftovers else set()
        for name, written in leftovers:
            if name and name not in in_use:
                self.remove(state, name, written)

    def sweep(self) -> None:
        with suppress(OSError):
            (self._folder / TEMPORARY).unlink()

    def sync(self) -> None:
        files.sync_all(self._unsynced)
        self._unsynced.clear()

    def _rescue(self, track: str, name: str, found: bytes | None, written: str | None) -> None:
        """Copy a file that is not as turbo wrote it, since someone's work is in it."""
        if found is not None and digests.short(found) != written:
            copy = paths.edited(self._store.folder, name, found)
            files.replace(copy, found, self._store.temporary(".journal"))
            files.sync_folder(copy.parent)
            self.warn(track, f"{self._folder / name} was edited; the edited text is now in {copy}")


def _stamp(path: str) -> str | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return f"{status.st_size}@{status.st_mtime_ns}"


def _read(path: Path) -> bytes | None:
    try:
        return files.read(path)
    except FileNotFoundError:
        return None
