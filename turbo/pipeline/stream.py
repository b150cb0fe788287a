"""Records in and out, as JSON Lines.

The jsonlines package writes the reports, but not the stream: importing it in every stage costs a sixth of a run
in which nothing has changed.
"""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress

from turbo.model import record_faults
from turbo.model.records import Record
from turbo.pipeline.lines import Lines
from turbo.system import compression
from turbo.system.errors import Fatal

# In ASCII, so that no tool takes U+2028 for the end of a line.
_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)


class Input:
    """Reads records, and refuses those that are faulty."""

    def __init__(self, lines: Lines | None = None) -> None:
        self.lines = lines or Lines()
        self._number = 0
        self._settings: object = None

    def __iter__(self) -> Iterator[Record]:
        return self

    def __next__(self) -> Record:
        try:
            record = json.loads(self._next_line().decode().removeprefix("\ufeff"))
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

    def _next_line(self) -> bytes:
        for line in self.lines:
            self._number += 1
            if not line.isspace():
                return line
        raise StopIteration

    def _lean(self, track: dict[str, object]) -> Record:
        """Let a track record share its keys, and its settings where it can, since ten thousand may be open at once."""
        if "settings" in track and track["settings"] == self._settings:
            track["settings"] = self._settings
        self._settings = track.get("settings")
        return {sys.intern(name): value for name, value in track.items()}


def write(record: Record) -> None:
    sys.stdout.buffer.write(line(record))


def line(record: Record) -> bytes:
    if isinstance(body := record.get("body_gzip"), str):
        with suppress(ValueError):  # base64 needs no escapes, and proving that is far quicker than looking for them
            compression.from_base64(body, strict=True)
            rest = {name: value for name, value in record.items() if name != "body_gzip"} | {"body_gzip": ""}
            return f'{_ENCODER.encode(rest)[:-2]}{body}"}}\n'.encode()
    return f"{_ENCODER.encode(record)}\n".encode()


def report(objects: Iterable[Record]) -> None:
    """Print the objects of a command's `--json`."""
    import jsonlines

    jsonlines.Writer(sys.stdout, dumps=json.dumps).write_all(objects)
