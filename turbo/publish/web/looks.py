"""The previews that were made lately. They wait in memory, so that the one a user saw can become the baseline."""

import threading
import time
from typing import NamedTuple

from turbo.model.records import Source

KEPT_FOR = 3600  # seconds
_ROOM = 32 << 20  # characters of bodies and pages
_LEAST_SIZE = 64 << 10  # what even the smallest preview counts as


class _Look(NamedTuple):
    url: str  # that the user would track
    source: Source
    time: float  # on the monotonic clock
    size: int


class Looks:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._looks: list[_Look] = []  # newest first

    def put(self, url: str, source: Source) -> None:
        size = len(source.get("body_gzip", "")) + 2 * sum(len(page["text"]) for page in source.get("pages", ()))
        with self._lock:
            looks = [_Look(url, source, time.monotonic(), max(size, _LEAST_SIZE)), *self._looks]
            while len(looks) > 1 and sum(one.size for one in looks) > _ROOM:
                looks.pop()
            self._looks = looks

    def find(self, url: str, digest: str = "") -> Source | None:
        """Return the last preview of a URL, or the last that had this body."""
        recent = (one.source for one in self._looks if one.url == url and time.monotonic() < one.time + KEPT_FOR)
        return next((source for source in recent if digest in ("", source.get("digest"))), None)
