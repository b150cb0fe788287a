"""A progress bar on a terminal, for work that lasts."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from turbo.model.records import Record, is_end, is_source, is_track, track_of


class Progress:
    def __init__(self) -> None:
        self._bar: Any = None
        if sys.stderr.isatty():
            from turbo.system.bars import tqdm

            self._bar = tqdm(total=0, unit=" sources", delay=1, leave=False, miniters=0)
        self._open: dict[str, int] = {}

    def see(self, record: Record) -> None:
        if self._bar is None:
            return
        if is_track(record):
            track = track_of(record)
            listed = record.get("listing", [track.key])
            self._open[track.name] = len(listed[: track.settings["max_pages"]] if track.traits.is_crawl else listed)
            self._bar.total += self._open[track.name]
        elif is_source(record) and self._open.get(record["track"]):
            self._open[record["track"]] -= 1
            self._bar.update()
        elif is_end(record):
            self._bar.update(self._open.pop(record["track"], 0))

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Clear the bar while lines are printed. It comes back with its next step."""
        if self._bar is not None:
            self._bar.clear()
        yield
        sys.stdout.flush()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
