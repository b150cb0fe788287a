"""The state folder and out/; turbo-state(5) describes their files."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path

from turbo.model import digests
from turbo.model.places import Places
from turbo.store import objects, statefile
from turbo.store.journal import Journal, Line
from turbo.store.locks import Locks
from turbo.store.objects import Objects
from turbo.store.state import Entry, TrackState
from turbo.system import files
from turbo.system.errors import Failure, Fatal

FORMAT = 1


class Store:
    """Reading takes no lock and writes nothing."""

    def __init__(self, places: Places) -> None:
        self.folder, self.out = places
        self.journal = Journal(self.folder)
        self.objects = Objects(self.folder)
        self.locks = Locks(self.folder)
        self._tracks, self._bodies, self._tmp = (self.folder / name for name in ("tracks", "bodies", "tmp"))
        self._prepared = False
        self._check_format()

    def prepare(self) -> None:
        """Call this before writing."""
        if not self._prepared and not (self.folder / "format").exists():
            with self.journal.locked():
                files.replace(self.folder / "format", b"%d\n" % FORMAT, self.temporary(".journal"))
        self._prepared = True

    def summary(self, name: str) -> Entry:
        return statefile.read_summary(self.state_path(name))

    def load(self, name: str) -> TrackState:
        """The state as it will be once the journal's last lines are applied, which a crash may have prevented."""
        unapplied = [] if self.journal.is_settled() else self.journal.unapplied()
        state = self.saved(name)
        for line in unapplied:
            if is_pending(line, state):
                state.replay(line)
        return state

    def saved(self, name: str) -> TrackState:
        """The state as its file has it; from the journal if that is damaged, lost, or ahead of the journal."""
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

    def save(self, state: TrackState, *, whole: bool, sync: bool) -> None:
        write = statefile.rewrite if whole else statefile.append
        write(self.state_path(state.name), state, self.temporary(state.name), sync=sync)

    def names(self) -> list[str]:
        """Every track that has a state, configured or not."""
        return sorted(path.stem.replace("+", "/") for path in self._tracks.glob("*.jsonl"))

    def keep_body(self, name: str, key: str, packed: bytes) -> None:
        """The last good body that made no revision. Not synced: `last_body` falls back on the last that made one."""
        files.replace(self.body_path(name, key), packed, self.temporary(name), sync=False)

    def drop_body(self, name: str, key: str) -> None:
        with suppress(FileNotFoundError):
            self.body_path(name, key).unlink()

    def last_body(self, name: str, key: str, entry: Entry) -> bytes:
        with suppress(Failure):
            return objects.unpack(self.body_path(name, key), entry["digest"])
        return self.objects.get(entry.get("object") or entry["digest"])

    def state_path(self, name: str) -> Path:
        return self._tracks / f"{_flat(name)}.jsonl"

    def body_path(self, name: str, key: str) -> Path:
        return self._bodies / f"{_flat(name)}/{digests.short(key)}.gz"

    def temporary(self, name: str) -> Path:
        """A file for whoever holds this track's lock."""
        return self._tmp / _flat(name)

    @cached_property
    def _last_seen(self) -> int:
        return self.journal.last_revision()

    @cached_property
    def _journaled(self) -> set[str]:
        """A track's first lines are in the journal before it has a file, so only applied lines count."""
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

    def _check_format(self) -> None:
        try:
            found = (self.folder / "format").read_text("ascii", "replace").strip()
        except FileNotFoundError:
            return
        except NotADirectoryError:
            raise Fatal(f"the state folder {self.folder} is not a folder") from None
        if found != str(FORMAT):
            age = "was written by a newer release of turbo" if found.isdigit() else "has a damaged `format` file"
            raise Fatal(f"{self.folder} {age} (format {found[:20]}, not {FORMAT}); nothing was touched")


def is_pending(line: Line, state: TrackState) -> bool:
    """Whether the line concerns this track's pages, and is newer than its state."""
    return bool(line["track"] == state.name and line["cause"] != "archive" and line["revision"] > state.revision)


def _flat(name: str) -> str:
    return name.replace("/", "+")
