"""A lock for each track. They are bytes of one file, so ten thousand open tracks cost one descriptor."""

import os
from pathlib import Path

from turbo.model import digests
from turbo.store import paths
from turbo.system import files

_descriptors: dict[Path, int] = {}  # never closed: closing any descriptor of the file drops all of a process's locks


class Locks:
    """The tracks' locks.

    The system releases them when the process ends, however it ends. They do not keep threads apart.
    """

    def __init__(self, state: Path) -> None:
        self._path = paths.lock(state, "tracks")

    def take(self, name: str) -> bool:
        if self._path not in _descriptors:
            files.make_folder(self._path.parent)
            _descriptors[self._path] = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o666)
        return self._try(name, os.F_TLOCK)

    def release(self, name: str) -> None:
        self._try(name, os.F_ULOCK)

    def is_taken(self, name: str) -> bool:
        """Whether another process holds the track. Asking takes no lock, so it cannot make a writer skip the track."""
        if self._path not in _descriptors:
            try:
                _descriptors[self._path] = os.open(self._path, os.O_RDWR)
            except OSError:
                return False
        return not self._try(name, os.F_TEST)

    def _try(self, name: str, command: int) -> bool:
        descriptor = _descriptors[self._path]
        os.lseek(descriptor, int(digests.short(name.casefold()), 16) % (1 << 42), os.SEEK_SET)
        try:
            os.lockf(descriptor, command, 1)
        except (BlockingIOError, PermissionError):
            return False
        return True
