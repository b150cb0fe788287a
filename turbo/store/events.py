"""When tracks had failed in two runs in a row, and when they recovered."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import cast

from turbo.model.journal_lines import Event
from turbo.store import paths
from turbo.store.journal import encode
from turbo.system import files


def record(state: Path, event: Event) -> None:
    """Append an event. It starts on a line of its own, even if a crash tore the last one."""
    path = paths.events(state)
    with files.locked(path), path.open("rb") as file:
        torn = file.seek(0, 2) and file.seek(-1, 2) >= 0 and file.read() != b"\n"
        files.append(path, b"\n" * bool(torn) + encode(event))


def since(state: Path, offset: int) -> Iterator[tuple[Event, int]]:
    """Yield each event after an offset, with the offset that follows it."""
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
            if isinstance(event, dict):
                yield cast(Event, event), offset


def size(state: Path) -> int:
    """Return the offset at which the next event will be written."""
    path = paths.events(state)
    return path.stat().st_size if path.exists() else 0
