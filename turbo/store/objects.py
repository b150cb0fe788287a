"""Contents, gzipped and named by the SHA-256 of what they hold."""

import re
from collections import defaultdict
from itertools import zip_longest
from pathlib import Path

from turbo.model import digests
from turbo.store import paths
from turbo.system import compression, files
from turbo.system.errors import Failure

_MOST_WAITING = 4 << 20  # bytes


class Objects:
    def __init__(self, state: Path) -> None:
        self.folder = paths.objects(state)
        self._unsynced: set[Path] = set()
        self._waiting = defaultdict[Path, dict[Path, bytes]](dict)  # what to write, by the temporary file to use
        self._waiting_bytes = 0

    def path(self, digest: str) -> Path:
        if not is_digest(digest):
            raise Failure(f"{digest!r} is no object's name")
        return self.folder / digest[:2] / f"{digest[2:]}.gz"

    def get(self, digest: str) -> bytes:
        return unpack(self.path(digest), digest)

    def text(self, digest: str) -> str:
        return self.get(digest).decode()

    def put(self, data: bytes, temporary: Path, packed: bytes | None = None) -> str:
        """Take the data for storing, and return its name.

        Call `sync` before anything reads or names it. `packed` is the same data, if it is at hand as gzip.
        """
        digest = digests.of_bytes(data)
        path = self.path(digest)
        try:
            unpack(path, digest)
        except Failure:  # missing, or damaged and now mended
            packed = packed or compression.pack(data)
            self._waiting[temporary][path] = packed
            self._waiting_bytes += len(packed)
        self._unsynced.add(path.parent)
        if self._waiting_bytes > _MOST_WAITING:
            self.sync()
        return digest

    def sync(self) -> None:
        """Bring all that was put onto the disk: each file before it gets its name, and then the folders."""
        if not self._unsynced:
            return
        for folder in self._unsynced:
            files.make_folder(folder, sync=False)
        queues = (
            [(path, packed, temporary) for path, packed in waiting.items()]
            for temporary, waiting in self._waiting.items()
        )
        for heads in zip_longest(*queues):  # a temporary file serves one object at a time
            files.replace_all(list(filter(None, heads)))
        files.sync_all({self.folder, *self._unsynced})
        self._unsynced.clear()
        self._waiting.clear()
        self._waiting_bytes = 0


def is_digest(name: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{64}", name))


def unpack(path: Path, digest: str) -> bytes:
    try:
        data = compression.unpack(files.read(path))
    except FileNotFoundError:
        raise Failure(f"the object {digest} is missing") from None
    except ValueError:
        data = None
    if data is None or digests.of_bytes(data) != digest:
        raise Failure(f"the object {digest} is damaged ({path})")
    return data
