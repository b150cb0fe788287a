"""Records in and out, as JSON Lines.

The jsonlines package writes the reports, but not the stream: importing it in every stage costs a sixth of a run
in which nothing has changed.
"""

import fcntl
import json
import os
import select
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache

from turbo.model import record_faults
from turbo.model.records import Record
from turbo.system import compression
from turbo.system.errors import Fatal

_CHUNK = 1 << 17  # bytes that are read at once
_PIPE = 1 << 20
# In ASCII, so that no tool takes U+2028 for the end of a line.
_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)


class Input:
    """Reads records, and can tell whether the next one would have to be waited for."""

    def __init__(self, descriptor: int = 0) -> None:
        self._descriptor = descriptor
        self._lines: deque[bytes] = deque()
        self._filled = (line for line in self._read_lines() if line and not line.isspace())
        self._number = 0
        self._over = False
        self._settings: object = None

    def __iter__(self) -> Iterator[Record]:
        return self

    def __next__(self) -> Record:
        try:
            record = json.loads(next(self._filled).decode().removeprefix("\ufeff"))
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise self.broken("not a JSON object")
        checked_before = self._settings
        lean = self._lean(record) if record.get("type") == "track" else record
        if fault := next(record_faults.faults(lean, checked_before), None):
            raise self.broken(fault)
        return lean

    def broken(self, fault: str) -> Fatal:
        return Fatal(f"stdin line {self._number}: {fault}; see turbo-records(5)")

    def fileno(self) -> int:
        return self._descriptor

    def ready(self, seconds: float = 0) -> bool:
        return bool(self._lines or self._over or select.select([self._descriptor], [], [], seconds)[0])

    def _lean(self, track: dict[str, object]) -> Record:
        """Let a track record share its keys, and its settings where it can, since ten thousand may be open at once."""
        if "settings" in track and track["settings"] == self._settings:
            track["settings"] = self._settings
        self._settings = track.get("settings")
        return {sys.intern(name): value for name, value in track.items()}

    def _read_lines(self) -> Iterator[bytes]:
        unfinished: list[bytes] = []
        while not self._over:
            flush()
            chunk = os.read(self._descriptor, _CHUNK)
            self._over = not chunk
            *whole, rest = chunk.split(b"\n") if chunk else [b"", b""]
            if whole:
                whole[0] = b"".join([*unfinished, whole[0]])
                unfinished.clear()
                self._lines.extend(whole)
                whole.clear()  # a line may be hundreds of megabytes
            unfinished.append(rest)
            while self._lines:
                self._number += 1
                yield self._lines.popleft()


def write(record: Record) -> None:
    """Print a record.

    Whoever is about to wait calls `flush`, since each flush wakes the next stage, which costs more than a small record.
    """
    widen_pipe(1)
    sys.stdout.buffer.write(line(record))


def line(record: Record) -> bytes:
    if isinstance(body := record.get("body_gzip"), str):
        with suppress(ValueError):  # base64 needs no escapes, and proving that is far quicker than looking for them
            compression.from_base64(body, strict=True)
            rest = {name: value for name, value in record.items() if name != "body_gzip"} | {"body_gzip": ""}
            return f'{_ENCODER.encode(rest)[:-2]}{body}"}}\n'.encode()
    return f"{_ENCODER.encode(record)}\n".encode()


def flush() -> None:
    sys.stdout.buffer.flush()


def report(objects: Iterable[Record]) -> None:
    """Print the objects of a command's `--json`."""
    import jsonlines

    jsonlines.Writer(sys.stdout, dumps=json.dumps).write_all(objects)


@cache
def widen_pipe(descriptor: int) -> None:
    """Let a pipe hold a whole page, which only Linux allows."""
    with suppress(OSError, AttributeError):
        fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, _PIPE)
