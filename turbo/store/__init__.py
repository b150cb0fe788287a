"""The state folder and out/; turbo-state(5) describes their files."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path

from turbo.model.journal_lines import Line
from turbo.model.places import Places
from turbo.model.state_entries import SourceEntry, TrackSummary
from turbo.store import objects, paths, statefile
from turbo.store.journal import Journal
from turbo.store.locks import Locks
from turbo.store.objects import Objects
from turbo.store.state import TrackState
from turbo.system import files
from turbo.system.errors import Failure, Fatal

FORMAT = 2
_READ = ("1", "2")  # a release of format 1 would misread typed units, so writing raises the number


class Store:
    """One state folder with its out/. Reading takes no lock and writes nothing."""

    def __init__(self, places: Places) -> None:
        self.folder, self.out = places
        self.journal = Journal(self.folder)
        self.objects = Objects(self.folder)
        self.locks = Locks(self.folder)
        self._prepared = False
        self._check_format()

    def prepare(self) -> None:
        """Create the folder and its format number, or raise that. Call this before writing."""
        if not self._prepared and self._check_format() != str(FORMAT):
            with self.journal.locked():
                files.replace(paths.format_number(self.folder), b"%d\n" % FORMAT, self.temporary(".journal"))
        self._prepared = True

    def summary(self, name: str) -> TrackSummary:
        return statefile.read_summary(self.state_path(name))

    def load(self, name: str) -> TrackState:
        """Return a track's state, with the lines that a crash has left unapplied."""
        unapplied = [] if self.journal.is_settled() else self.journal.unapplied()
        state = self.saved(name)
        for line in unapplied:
            if is_pending(line, state):
                state.replay(line)
        return state

    def saved(self, name: str) -> TrackState:
        """Return a track's state as its file has it.

        If the file is damaged, lost or ahead of the journal, the state is rebuilt from the journal.
        """
        try:
            state = statefile.read(self.state_path(name), name)
            if state.revision <= self._last_seen or state.revision <= self.journal.last_revision():
                return state
        except FileNotFoundError:
            if name not in self._journaled:
                return TrackState(name)
        except ValueError:
            pass
        return self._rebuilt(name)

    def names(self) -> list[str]:
        """Return the name of every track that has a state, configured or not."""
        return paths.track_names(self.folder)

    def keep_body(self, name: str, key: str, packed: bytes) -> None:
        """Store the last good body of a source, where it made no revision.

        It is not synced, since `last_body` can fall back on the last body that made one.
        """
        files.replace(paths.body(self.folder, name, key), packed, self.temporary(name), sync=False)

    def drop_body(self, name: str, key: str) -> None:
        paths.body(self.folder, name, key).unlink(missing_ok=True)

    def last_body(self, name: str, key: str, entry: SourceEntry) -> bytes:
        with suppress(Failure):
            return objects.unpack(paths.body(self.folder, name, key), entry["digest"])
        return self.objects.get(entry.get("object") or entry["digest"])

    def state_path(self, name: str) -> Path:
        return paths.track(self.folder, name)

    def temporary(self, name: str) -> Path:
        """Return the temporary file of whoever holds this track's lock."""
        return paths.temporary(self.folder, name)

    @cached_property
    def _last_seen(self) -> int:
        return self.journal.last_revision()

    @cached_property
    def _journaled(self) -> set[str]:
        """The tracks that the journal knows.

        Only applied lines count, since a track's first lines are in the journal before it has a state file.
        """
        return self.journal.track_names(self.journal.applied())

    def _rebuilt(self, name: str) -> TrackState:
        state = TrackState(name)
        for line in self.journal.lines():
            if is_pending(line, state):
                state.replay(line)
        for entry in state.sources.values():  # the runs behind these lines ended long ago
            entry.pop("baseline", None)
            entry.pop("cause", None)
        state.summary["listed"] = bool(state.pages)
        state.damaged = bool(state.pages) or self.state_path(name).exists()
        return state

    def _check_format(self) -> str:
        """Return the folder's format number, or nothing if it is new. Raises Fatal for one that cannot be read."""
        try:
            found = paths.format_number(self.folder).read_text("ascii", "replace").strip()
        except FileNotFoundError:
            return ""
        except NotADirectoryError:
            raise Fatal(f"the state folder {self.folder} is not a folder") from None
        if found not in _READ:
            age = "was written by a newer release of turbo" if found.isdigit() else "has a damaged `format` file"
            raise Fatal(f"{self.folder} {age} (format {found[:20]}, not {FORMAT}); nothing was touched")
        return found


def wall_key(key: str) -> str:
    """Return the key among the bodies of the wall that a source last sent."""
    return f"wall {key}"


def is_pending(line: Line, state: TrackState) -> bool:
    """Whether the line concerns this track's pages, and is newer than its state."""
    return line["track"] == state.name and line["cause"] != "archive" and line["revision"] > state.revision
