"""The previews that were made lately. They wait on disk, so that the one a user saw can become the baseline."""

import json
import time
from contextlib import suppress
from pathlib import Path

from turbo.model import digests
from turbo.model.records import Source
from turbo.store import paths
from turbo.system import files

KEPT_FOR = 3600  # seconds
_ROOM = 64 << 20  # bytes for all of them
_LEAST_SIZE = 64 << 10  # what even the smallest preview counts as


class Looks:
    def __init__(self, state: Path) -> None:
        self._folder = paths.previews(state)
        self._lock, self._temporary = paths.lock(state, "previews"), paths.temporary(state, ".previews")

    def put(self, url: str, source: Source) -> None:
        """Keep a preview, and drop those that are too old or have no room."""
        path, room = self._folder / _name(url, digests.short(source.get("digest", ""))), _ROOM
        with suppress(OSError), files.locked(self._lock):  # a full disk need not cost the user the preview
            files.replace(path, json.dumps(source).encode(), self._temporary, sync=False)
            for file in self._newest_first("*"):
                room -= max(file.stat().st_size, _LEAST_SIZE)
                if file != path and (room < 0 or not _is_recent(file)):
                    file.unlink()

    def find(self, url: str, digest: str = "") -> Source | None:
        """Return the last preview of a URL, or the last that had this body."""
        with suppress(OSError, ValueError), files.locked(self._lock):
            for file in filter(_is_recent, self._newest_first(_name(url, digests.short(digest) if digest else "*"))):
                source: Source = json.loads(file.read_bytes())
                return source
        return None

    def _newest_first(self, pattern: str) -> list[Path]:
        return sorted(self._folder.glob(pattern), key=lambda file: file.stat().st_mtime_ns, reverse=True)


def _name(url: str, body: str) -> str:
    """Name a preview's file. The pages that another release made of a body must not become a version."""
    return f"{digests.short(url, str(digests.CONVERTER_VERSION))}-{body}.json"


def _is_recent(file: Path) -> bool:
    return time.time() < file.stat().st_mtime + KEPT_FOR
