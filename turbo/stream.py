"""Records in and out, as JSON Lines."""

import fcntl
import json
import os
import select
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import suppress

import jsonlines

from turbo import records
from turbo.errors import Fatal
from turbo.records import Record

_CHUNK = 1 << 20


class Input:
    """Reads records, and can tell whether the next one would have to be waited for."""

    def __init__(self, descriptor: int = 0) -> None:
        self._descriptor = descriptor
        self._lines: deque[bytes] = deque()
        self._reader = jsonlines.Reader(self._read_lines())
        self._number = 0
        self._over = False

    def __iter__(self) -> Iterator[Record]:
        return self

    def __next__(self) -> Record:
        try:
            record: Record = self._reader.read(type=dict, skip_empty=True)
        except EOFError:
            raise StopIteration from None
        except (jsonlines.InvalidLineError, RecursionError):
            raise self.broken("not a JSON object") from None
        if fault := next(records.faults(record), None):
            raise self.broken(fault)
        return record

    def broken(self, fault: str) -> Fatal:
        return Fatal(f"stdin line {self._number}: {fault}; see turbo-records(5)")

    def fileno(self) -> int:
        return self._descriptor

    def ready(self) -> bool:
        return bool(self._lines or self._over or select.select([self._descriptor], [], [], 0)[0])

    def _read_lines(self) -> Iterator[bytes]:
        unfinished: list[bytes] = []
        while not self._over:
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


class Output:
    def __init__(self) -> None:
        with suppress(OSError, AttributeError):  # only Linux lets a pipe hold a whole page
            fcntl.fcntl(sys.stdout.fileno(), fcntl.F_SETPIPE_SZ, _CHUNK)
        self._writer = jsonlines.Writer(sys.stdout.buffer, dumps=_dumps, flush=True)

    def write(self, record: Record) -> None:
        self._writer.write(record)


def _dumps(record: object) -> bytes:
    """In ASCII, so that no tool takes U+2028 for the end of a line."""
    return json.dumps(record, separators=(",", ":"), check_circular=False).encode()
