"""The history: one line for each revision, in the order of their numbers, only ever appended to."""

import io
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import BinaryIO

from turbo.model.journal_lines import Line, NewLine
from turbo.store import paths
from turbo.system import files

_BLOCK = 1 << 16
_TRACK = rb'"track": "([^"]*)"'
_ESSENTIAL = {"revision": int, "time": str, "track": str, "path": str, "change": str, "cause": str, "note": str}


class Journal:
    """The journal's file.

    Reading needs no lock, and passes over a line that is torn or damaged; `turbo verify` reports those.
    """

    def __init__(self, state: Path) -> None:
        self.path = paths.journal(state)
        self._applied = paths.applied(state)
        self._lock = paths.lock(state, "journal")
        self._settled_size: int | None = None

    def open(self) -> BinaryIO:
        """Open the file for reading. Before the first revision there is none, which reads as empty."""
        try:
            return self.path.open("rb")
        except FileNotFoundError:
            return io.BytesIO()

    def size(self) -> int:
        try:
            return os.stat(self.path).st_size
        except FileNotFoundError:
            return 0

    def lines(self, offset: int = 0) -> Iterator[Line]:
        with self.open() as file:
            file.seek(offset)
            yield from filter(None, map(parse, file))

    def since(self, revision: int) -> Iterator[Line]:
        """Yield the lines after a revision. The first is found by bisection."""
        with self.open() as file:
            low, high = 0, self.size()
            while high - low > 2048:
                middle = (low + high) // 2
                file.seek(middle)
                file.readline()
                line = next(filter(None, map(parse, file)), None)
                low, high = (middle, high) if line and line["revision"] <= revision else (low, middle)
            file.seek(low)
            yield from (line for line in map(parse, file) if line and line["revision"] > revision)

    def find(self, revision: int) -> Line | None:
        line = next(self.since(revision - 1), None)
        return line if line and line["revision"] == revision else None

    def newest_first(self) -> Iterator[Line]:
        return filter(None, map(parse, self._backwards()))

    def last_revision(self) -> int:
        """Return the number of the last revision. A damaged line keeps its number, so that none is given out twice."""
        damaged = 0
        for raw in self._backwards():
            if line := parse(raw):
                return line["revision"] + damaged
            damaged += raw.endswith(b"\n") and not raw.isspace()
        return damaged

    def track_names(self, end: int) -> set[str]:
        """Return the tracks that have lines before an offset."""
        names: set[bytes] = set()
        with self.open() as file:
            while (room := min(end - file.tell(), 1 << 20)) > 0 and (lines := file.readlines(room - 1 or 1)):
                names.update(re.findall(_TRACK, b"".join(lines)))
        return {name.decode("utf-8", "replace") for name in names}

    def applied(self) -> int:
        """Return the offset up to which out/ and the tracks' states are known to agree with the journal."""
        try:
            return int(files.read(self._applied))
        except (FileNotFoundError, ValueError):
            return 0

    def unapplied(self) -> list[Line]:
        return list(self.lines(self.applied()))

    def is_settled(self) -> bool:
        """Whether all lines are applied. A run asks for each track, and the answer stays until the journal grows."""
        size = self.size()
        if size != self._settled_size and size == self.applied():
            self._settled_size = size
        return size == self._settled_size

    def locked(self) -> AbstractContextManager[int]:
        """Hold the journal against other writers. The methods below need this lock."""
        return files.locked(self._lock)

    def drop_torn_line(self) -> bool:
        last = next(self._backwards(), b"\n")
        if not last.endswith(b"\n"):
            os.truncate(self.path, self.size() - len(last))
        return not last.endswith(b"\n")

    def append(self, lines: list[NewLine]) -> list[Line]:
        """Number the lines and commit them."""
        numbered: list[Line] = [
            {"revision": number, **line} for number, line in enumerate(lines, self.last_revision() + 1)
        ]
        if numbered:
            files.append(self.path, b"".join(map(encode, numbered)))
        return numbered

    def mark_applied(self) -> None:
        """Note that all lines are applied.

        The note is not synced: if it is lost, lines are applied again, which changes nothing.
        """
        with files.locked(self._applied) as descriptor:
            os.pwrite(descriptor, b"%020d\n" % self.size(), 0)

    def _backwards(self) -> Iterator[bytes]:
        with self.open() as file:
            position, rest, size = file.seek(0, os.SEEK_END), b"", 4096
            while position:
                start = max(position - size, 0)
                file.seek(start)
                lines = (file.read(position - start) + rest).splitlines(keepends=True)
                rest = lines.pop(0) if start and lines else b""
                yield from reversed(lines)
                position, size = start, _BLOCK


def parse(raw: bytes) -> Line | None:
    try:
        line = json.loads(raw) if raw.endswith(b"\n") else None
    except ValueError:
        return None
    sound = isinstance(line, dict) and all(isinstance(line.get(name), kind) for name, kind in _ESSENTIAL.items())
    return line if sound else None


def encode(line: Mapping[str, object]) -> bytes:
    """Write a line so that grep can read it, and so that every tool takes it for one line."""
    text = json.dumps(line, ensure_ascii=False)
    if not text.isascii():
        text = re.sub("[\x85\u2028\u2029\ud800-\udfff]", lambda sign: f"\\u{ord(sign[0]):04x}", text)
    return text.encode() + b"\n"
