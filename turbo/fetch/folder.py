"""A files track: the files in a folder on this machine, and then each of them."""

import os
import re
from collections.abc import Container, Iterator
from functools import partial
from pathlib import Path

from turbo.fetch.reader import Reader
from turbo.fetch.sources import Steps, source
from turbo.model import tracks
from turbo.model.records import TrackRecord, end
from turbo.model.tracks import Track
from turbo.system.errors import Failure

_VERSION_CONTROL = frozenset({".git", ".hg", ".svn"})


def steps(record: TrackRecord, track: Track, reader: Reader) -> Steps:
    known = record.pop("known", {})
    folder = Folder(reader, track)
    addresses = folder.addresses(known)
    yield record | {"listing": list(addresses), "complete": not folder.failure}
    for key, address in addresses.items():
        yield source(track, key, known.get(key, {}), partial(reader.page, address))
    yield end(track.name, len(addresses), folder.failure)


class Folder:
    """What a files track names, which may also be a single file."""

    def __init__(self, reader: Reader, track: Track) -> None:
        reader.refuse_for_strangers(reader.home())
        self._home, self._root, self._track = reader.home(), _real(reader.path()), track
        self._own = [_real(own) for own in track.settings.get("own", ())]
        self.failure: Failure | None = None  # of a folder that cannot be listed

    def addresses(self, known: Container[str] = ()) -> dict[str, str]:
        """Return the address of each file, by its key. An empty file counts only if it is known.

        A folder without any fails, so that no page is removed: that is how a disk looks while it is not mounted.
        """
        if self._is_own(self._root):
            raise Failure(f"{self._track.key} is what turbo itself writes or keeps, so it cannot be tracked")
        if os.path.isfile(self._root):
            found = {_key(os.path.basename(self._home)): self._home}
        else:
            paths = (path for path in self._paths() if _key(path) in known or not _is_empty(self._root / path))
            found = {_key(path): os.path.join(self._home, path) for path in sorted(paths)}
        if wanted := {key: address for key, address in found.items() if tracks.includes(self._track.settings, key)}:
            return wanted
        reason = "include and exclude leave none of the files" if found else f"{self._track.key} holds no files to read"
        raise self.failure or Failure(reason, code="no-file")

    def _paths(self) -> Iterator[str]:
        """Yield the files below the root. A link to a folder leads either out, or to files that are listed anyway."""
        include, exclude = self._track.settings.get("include", []), self._track.settings.get("exclude", [])
        for folder, folders, names in os.walk(self._root, onerror=self._fail):
            inside = Path(folder).relative_to(self._root)
            folders[:] = [
                name
                for name in folders
                if self._covers(Path(folder, name))
                and tracks.includes({"exclude": exclude}, f"{inside / name}/")
                and (not name.startswith(".") or any(_spells(pattern, name) for pattern in include))
            ]
            for name in names:
                if not self._covers(target := _real(Path(folder, name))) or not _may_be_file(target):
                    continue
                if not _stays_hidden(inside / name, target.relative_to(self._root), include):
                    yield str(inside / name)

    def _covers(self, path: Path) -> bool:
        if not path.is_relative_to(self._root) or self._is_own(path):
            return False
        return _VERSION_CONTROL.isdisjoint(path.relative_to(self._root).parts)

    def _is_own(self, path: Path) -> bool:
        return path.name in _VERSION_CONTROL or any(map(path.is_relative_to, self._own))

    def _fail(self, error: OSError) -> None:
        inside = Path(error.filename).relative_to(self._root)
        shown = os.path.join(self._track.key, *map(_key, inside.parts))
        self.failure = self.failure or Failure(f"cannot read {shown}: {error.strerror}", code="no-file")


def _stays_hidden(path: Path, target: Path, include: list[str]) -> bool:
    """Whether a file, or the one that it links to, has a hidden name in its path that `include` does not ask for.

    Such files often hold secrets, as .env does, and a page may reach feeds.
    """
    hidden = [name for name in (*path.parts, *target.parts) if name.startswith(".")]
    matching = (pattern for pattern in include if tracks.includes({"include": [pattern]}, _key(str(path))))
    return bool(hidden) and not any(all(_spells(pattern, name) for name in hidden) for pattern in matching)


def _spells(pattern: str, hidden_name: str) -> bool:
    """Whether a pattern has this name, dot and all. As in a shell, `*` stands for any part of it but that dot."""
    parts = (part for part in pattern.split("/") if part.startswith("."))
    return any(re.fullmatch(re.escape(part).replace(r"\*", ".*"), hidden_name) for part in parts)


def _real(path: Path | str) -> Path:
    try:
        return Path(os.path.realpath(path))
    except ValueError:
        raise Failure(f"cannot read {str(path)!r}: no file can have such a name") from None


def _may_be_file(path: Path) -> bool:
    """Whether it is no pipe, socket or dead link. One that cannot be looked at must fail, and not seem gone."""
    try:
        return path.is_file()
    except OSError:
        return True


def _is_empty(path: Path) -> bool:
    try:
        return not path.stat().st_size
    except OSError:
        return False  # reading it will name the cause


def _key(path: str) -> str:
    """Return a path as text, whatever bytes its names are made of."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")
