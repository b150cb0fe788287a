"""The stages' work for the web pages: looking at an address, and storing what was seen as its baseline."""

import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urlsplit

from turbo.fetch.addresses import public_addresses
from turbo.model import records
from turbo.model.places import Places
from turbo.model.records import Record, Source
from turbo.model.tracks import Track
from turbo.pipeline import replay, stream, track_choice
from turbo.store import Store
from turbo.system import clock
from turbo.system.errors import Failure
from turbo.system.programs import sibling

AT_ONCE = 3
PATIENCE = 30  # seconds for a whole preview


def refuse_private(url: str) -> None:
    """Raise Failure for a private address. A name that does not resolve passes, since every fetch checks again."""
    host = urlsplit(url).hostname or ""
    if f".{host}".endswith(".localhost"):
        raise Failure(
            f"{host} is a private address, which URLs added through the web may not reach", code="private-address"
        )
    with suppress(OSError, UnicodeError):
        public_addresses(host, 0)


class Previews:
    """Runs the stages in processes of their own, a few at a time. `look` and `held` raise Failure when busy."""

    def __init__(self) -> None:
        self._running: set[subprocess.Popen[bytes]] = set()
        self._room = threading.Semaphore(AT_ONCE)

    def look(self, track: Track, places: Places) -> Source:
        """Read a url track now, and return its source with its kind and its pages, or with its error."""
        record = track_choice.track_record(track._replace(settings=track.settings | {"packed": True}), clock.now())
        return self._source([sys.executable, "-P", "-m", "turbo.features.add.look"], record, places)

    def held(self, track: Track, key: str, places: Places) -> Source:
        """Convert the answer of a source that is held back, or that was taken for a wall, as `turbo accept` would."""
        store = Store(places)
        entry = store.load(track.name).sources.get(key, {})
        if "held" not in entry and "wall" not in entry:
            raise Failure("a run has just replaced it")
        source = replay.stored_source(store, track, key, entry, held=True)
        return self._source([sibling("turbo-convert"), "--quiet"], source, places)

    def keep(self, track: Track, source: Source, places: Places) -> None:
        """Store what `look` gave as a run of the track, unless the history holds something later.

        If this fails, nothing is lost but the head start: the track is then due at once.
        """
        store = Store(places)
        state = store.load(track.name)
        last_read = max(state.summary.get("started", 0), state.sources.get(track.key, {}).get("read", 0))
        if last_read >= clock.seconds(source["time"]) or track_choice.needs_replay(track, store):
            return
        opening = track_choice.track_record(track, source["time"]) | {"generation": state.generation}
        run = [opening, source | {"track": track.name, "key": track.key}, records.end(track.name, 1)]
        command = ["sh", "-c", '"$1" | "$2" --news', "sh", sibling("turbo-diff-note"), sibling("turbo-write")]
        with suppress(Failure):
            self._run(command, run, places)

    def stop(self) -> None:
        for process in list(self._running):
            _end(process)

    def _source(self, command: list[str], record: Record, places: Places) -> Source:
        if not self._room.acquire(blocking=False):
            raise Failure("the server is busy with other previews", code="busy")
        try:
            output = self._run(command, [record], places)
        finally:
            self._room.release()
        if not output.endswith(b"\n"):
            raise Failure("reading it was cut short", code="busy")
        source: Source = json.loads(output)
        return source

    def _run(self, command: list[str], sent: Sequence[Record], places: Places) -> bytes:
        process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"TURBO_STATE": str(places.state), "TURBO_OUT": str(places.out)},
            start_new_session=True,
        )
        self._running.add(process)
        try:
            return process.communicate(b"".join(map(stream.line, sent)), PATIENCE)[0]
        except subprocess.TimeoutExpired:
            _end(process)
            process.communicate()
            raise Failure(f"it was not read within {PATIENCE} seconds", code="too-slow") from None
        finally:
            self._running.discard(process)


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
