"""Contents, gzipped and named by the SHA-256 of what they hold."""

import re
from pathlib import Path

from turbo.model import digests
from turbo.model.pages import encoded
from turbo.model.units import Units
from turbo.store import paths
from turbo.system import compression, files
from turbo.system.errors import Failure

_MOST_WAITING = 4 << 20  # bytes


class Objects:
    def __init__(self, state: Path) -> None:
        self.folder = paths.objects(state)
        self._unsynced: set[Path] = set()
        self._waiting: dict[Path, dict[Path, bytes]] = {}  # the files to write, by the temporary file that they use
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
            self._waiting.setdefault(temporary, {})[path] = packed
            self._waiting_bytes += len(packed)
        self._unsynced.add(path.parent)
        if self._waiting_bytes > _MOST_WAITING:
            self.sync()
        return digest

    def put_units(self, units: Units, temporary: Path) -> str:
        return self.put(encoded(units), temporary)

    def sync(self) -> None:
        """Bring all that was put onto the disk: each file before it gets its name, and then the folders."""
        files.side_by_side(self._write, self._waiting)
        files.side_by_side(files.sync_folder, self._unsynced)
        self._waiting, self._waiting_bytes, self._unsynced = {}, 0, set()

    def _write(self, temporary: Path) -> None:
        for path, packed in self._waiting[temporary].items():
            files.replace(path, packed, temporary)


def is_digest(name: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{64}", name))


def unpack(path: Path, digest: str) -> bytes:
    try:
        data = compression.unpack(path.read_bytes())
    except FileNotFoundError:
        raise Failure(f"the object {digest} is missing") from None
    except ValueError:
        data = None
    if data is None or digests.of_bytes(data) != digest:
        raise Failure(f"the object {digest} is damaged ({path})")
    return data
