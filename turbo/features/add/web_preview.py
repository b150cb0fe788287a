"""A look at a URL that somebody is about to add. The real stages do it: converting forks, which threads must not."""

import json
import os
import signal
import subprocess
import threading
import time
from contextlib import suppress
from urllib.parse import urlsplit

from turbo.fetch.addresses import public_addresses
from turbo.model.pages import Page
from turbo.model.places import Places
from turbo.model.tracks import Track
from turbo.pipeline import track_choice
from turbo.system import clock
from turbo.system.errors import Failure
from turbo.system.programs import sibling

AT_ONCE = 3
PATIENCE = 30  # seconds for a whole preview
KEPT, KEPT_FOR = 8, 60  # previews, and seconds

_PIPELINE = '"$1" --quiet --fresh - | "$2" --quiet'


def refuse_private(url: str) -> None:
    """Raises Failure. A name that does not resolve now passes: every fetch checks again, at each redirect."""
    host = urlsplit(url).hostname or ""
    if f".{host}".endswith(".localhost"):
        raise Failure(f"{host} is a private address, which URLs added through the web may not reach")
    with suppress(OSError, UnicodeError):
        public_addresses(host, 0)


class Previews:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._recent: dict[str, tuple[float, Page]] = {}
        self._running: set[subprocess.Popen[bytes]] = set()
        self._room = threading.Semaphore(AT_ONCE)

    def look(self, track: Track, places: Places) -> Page:
        """The track's page. Raises Failure. Looking again at a page that was just read costs no second fetch."""
        key, now = repr(track), time.monotonic()
        if (recent := self._recent.get(key)) and now < recent[0]:
            return recent[1]
        if not self._room.acquire(blocking=False):
            raise Failure("the server is busy with other previews")
        try:
            page = self._read(track, places)
        finally:
            self._room.release()
        with self._lock:
            self._recent = dict([*self._recent.items(), (key, (time.monotonic() + KEPT_FOR, page))][-KEPT:])
        return page

    def stop(self) -> None:
        for process in list(self._running):
            _end(process)

    def _read(self, track: Track, places: Places) -> Page:
        process = subprocess.Popen(
            ["sh", "-c", _PIPELINE, "sh", sibling("turbo-fetch"), sibling("turbo-convert")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"TURBO_STATE": str(places.state), "TURBO_OUT": str(places.out)},
            start_new_session=True,
        )
        self._running.add(process)
        try:
            record = json.dumps(track_choice.track_record(track, clock.now())).encode()
            output = process.communicate(record + b"\n", PATIENCE)[0]
        except subprocess.TimeoutExpired:
            _end(process)
            process.communicate()
            raise Failure(f"it was not read within {PATIENCE} seconds") from None
        finally:
            self._running.discard(process)
        for found in map(json.loads, output.split(b"\n")[:-1]):
            if "error" in found:
                raise Failure(found["error"])
            if found.get("pages"):
                page: Page = found["pages"][0]
                return page
        raise Failure("reading it was cut short")


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
