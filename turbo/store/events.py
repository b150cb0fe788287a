"""When tracks began to fail, and when they recovered."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from turbo.store.journal import encode
from turbo.system import files

Event = dict[str, Any]


def record(state: Path, event: Event) -> None:
    """An event has `time`, `track`, `event` (failed or recovered) and `message`."""
    path = state / "events.jsonl"
    with files.locked(path), path.open("rb") as file:
        torn = file.seek(0, 2) and file.seek(-1, 2) >= 0 and file.read() != b"\n"
        files.append(path, b"\n" * bool(torn) + encode(event))


def since(state: Path, offset: int) -> Iterator[tuple[Event, int]]:
    """Each event after an offset, with the offset that follows it."""
    try:
        file = (state / "events.jsonl").open("rb")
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
                yield event, offset
