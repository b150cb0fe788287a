"""When tracks had failed in two runs in a row, and when they recovered."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import cast

from turbo.model.journal_lines import Event
from turbo.store import paths
from turbo.store.journal import encode
from turbo.system import files

_ESSENTIAL = ("time", "track", "event", "message")


def record(state: Path, event: Event) -> None:
    """Append an event. It starts on a line of its own, even if a crash tore the last one.

    While a track's state cannot be saved, as on a full disk, each run finds the same event. It is recorded once.
    """
    path, line = paths.events(state), encode(event)
    with files.locked(path):
        past = path.read_bytes()
        if not _repeats(line, past):
            is_torn = bool(past) and not past.endswith(b"\n")
            files.append(path, b"\n" * is_torn + line)


def _repeats(line: bytes, past: bytes) -> bool:
    """Whether a line says what its track's last one said, apart from the time, which stands first."""
    said = line[line.index(b'"track": ') :]
    last = past.rfind(said[: said.index(b'"event": ')])
    return last >= 0 and past.startswith(said, last)


def since(state: Path, offset: int) -> Iterator[tuple[Event, int]]:
    """Yield each event after an offset, with the offset that follows it. A damaged line is passed over."""
    try:
        file = paths.events(state).open("rb")
    except FileNotFoundError:
        return
    with file:
        file.seek(offset)
        for raw in file:
            offset += len(raw)
            try:
                event = json.loads(raw) if raw.endswith(b"\n") else None
            except ValueError:
                continue
            if isinstance(event, dict) and all(isinstance(event.get(name), str) for name in _ESSENTIAL):
                yield cast(Event, event), offset


def size(state: Path) -> int:
    """Return the offset at which the next event will be written."""
    path = paths.events(state)
    return path.stat().st_size if path.exists() else 0
