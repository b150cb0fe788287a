"""The lines of a stream, as bytes. This module loads no part of the model, so a stage can start with it alone."""

import fcntl
import io
import os
import select
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import suppress

_CHUNK = 1 << 17  # bytes that are read at once
_PIPE = 1 << 20
_KEPT = 1 << 22  # bytes that `pass_on_until` keeps at most


class Lines:
    """Reads lines, and can tell whether the next one would have to be waited for."""

    def __init__(self, descriptor: int = 0) -> None:
        self._descriptor = descriptor
        self._whole: deque[bytes] = deque()
        self._pieces: list[bytes] = []  # of the line that has yet to end
        self._over = False

    def __iter__(self) -> Iterator[bytes]:
        return self

    def __next__(self) -> bytes:
        while not self._whole:
            if self._over:
                raise StopIteration
            self._read()
        return self._whole.popleft()

    def fileno(self) -> int:
        return self._descriptor

    def ready(self, seconds: float = 0) -> bool:
        return bool(self._whole or self._over or select.select([self], [], [], seconds)[0])

    def read_all(self) -> None:
        while not self._over:
            self._read()

    def pass_on_until(self, marks: tuple[bytes, ...]) -> int | None:
        """Print lines as they are, until one holds a mark or is not in the form that our stages write.

        Then go back, so that the `track` records among them are read again, and return how many those are. Return None
        if the input ends first.
        """
        again: list[bytes] = []
        tracks = size = 0
        for line in self:
            is_ours = line.startswith(b'{"type":"') and line.endswith(b"}\n")
            if not is_ours or size > _KEPT or any(mark in line for mark in marks):
                self._whole.extendleft([line, *reversed(again)])
                return tracks
            sys.stdout.buffer.write(line)
            is_track = line.startswith(b'{"type":"track"')
            again.append(line if is_track else b"\n")  # a blank line keeps the numbers of later ones right
            tracks += is_track
            size += len(again[-1])
        return None

    def _read(self) -> None:
        flush()
        chunk = os.read(self._descriptor, _CHUNK)
        self._over = not chunk
        for piece in io.BytesIO(chunk):  # this finds the ends of lines ten times as fast as `split`
            self._pieces.append(piece)
            if piece.endswith(b"\n"):
                self._end_line()
        if self._over and self._pieces:
            self._end_line()

    def _end_line(self) -> None:
        self._whole.append(b"".join(self._pieces))
        self._pieces.clear()


def flush() -> None:
    """Whoever is about to wait calls this. Each flush wakes the next stage, which costs more than a small record."""
    sys.stdout.buffer.flush()


def widen_pipe(descriptor: int) -> None:
    """Let a pipe hold a whole page, which only Linux allows."""
    with suppress(OSError, AttributeError):
        fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, _PIPE)
