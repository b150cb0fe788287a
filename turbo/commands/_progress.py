"""A progress bar on a terminal, for work that lasts."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from turbo.model.records import Record
from turbo.model.tracks import DEFAULTS


class Progress:
    def __init__(self) -> None:
        self._bar: Any = None
        if sys.stderr.isatty():
            from tqdm import tqdm

            self._bar = tqdm(total=0, unit=" sources", delay=1, leave=False, miniters=0)
        self._open: dict[str, int] = {}

    def see(self, record: Record) -> None:
        if self._bar is None:
            return
        kind, name = record.get("type"), record.get("track", "")
        if kind == "track":
            cap = record.get("settings", {}).get("max_pages", DEFAULTS["max_pages"])
            self._open[name] = len(record.get("listing", [name])[: cap if record["kind"] == "sitemap" else None])
            self._bar.total += self._open[name]
        elif kind == "source" and self._open.get(name):
            self._open[name] -= 1
            self._bar.update()
        elif kind == "end":
            self._bar.update(self._open.pop(name, 0))

    @contextmanager
    def aside(self) -> Iterator[None]:
        """For printing lines; the bar comes back with its next step."""
        if self._bar is not None:
            self._bar.clear()
        yield
        sys.stdout.flush()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
