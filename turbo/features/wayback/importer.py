"""One import from the Internet Archive: each capture into the history, then to Patchwork, oldest first."""

import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from turbo.features.wayback import captures
from turbo.features.wayback.captures import Capture
from turbo.features.wayback.client import Archive, Copy, Unavailable
from turbo.features.wayback.versions import Past
from turbo.model.journal_lines import Line
from turbo.model.tracks import Track
from turbo.store import Store, pagefile
from turbo.store.wayback import Progress
from turbo.system.errors import Failure
from turbo.system.messages import complain, printable

TRIES = 3  # for one copy, before -skip-failed gives it up
_LAST_DAY = "99999999"


class Wishes(NamedTuple):
    limit: int
    dry_run: bool
    skip_failed: bool
    force: bool
    hand_over: Callable[[Line, Path], None] | None


class Import:
    def __init__(self, store: Store, track: Track, archive: Archive, wishes: Wishes) -> None:
        self._store, self._track, self._archive, self._wishes = store, track, archive, wishes
        self._past = Past(store, track, dry_run=wishes.dry_run)
        self._progress = Progress(store, track)
        self._unserved: list[str] = []
        self._printed: set[str] = set()
        self.counts = Counter[str]()

    def run(self, listed: list[Capture]) -> None:
        """`listed` is as `captures.changes` gives it. Raises Failure where a rerun should carry on."""
        days = ["", *(capture.day for capture in listed), _LAST_DAY]
        start = max(len(listed) - self._wishes.limit, 0)
        # What Patchwork has begun is finished, though newer captures have moved the limit on.
        floor = "" if self._progress.handed else days[start]
        if any(map(self._is_new, listed[start:])) or self._unhanded(floor, _LAST_DAY):
            self._refuse_if_tracked()
        tqdm.monitor_interval = 0  # no thread, since converting forks
        with tqdm(range(start, len(listed)), unit=" copies", leave=False, disable=not sys.stderr.isatty()) as bar:
            for index in bar:
                if self._is_new(listed[index]):
                    self._take(listed[index], days[index], days[index + 2])
                for line in self._unhanded(floor, days[index + 2]):
                    self._hand_over(line)

    def _is_new(self, capture: Capture) -> bool:
        seen = capture.timestamp in self._progress.done or capture.timestamp in self._progress.skipped
        return not seen and not self._past.has_day(capture.day)

    def _refuse_if_tracked(self) -> None:
        if self._wishes.hand_over and not self._wishes.force and (since := self._past.tracked_since()):
            raise Failure(
                f"the page already has newer history (since {since}), and Patchwork takes archived copies only before"
                " a page's first version; leave out -patchwork to fill turbo's own history"
            )

    def _take(self, capture: Capture, after: str, before: str) -> None:
        """`after` and `before` are the days of its neighbours, between which a stand-in must lie."""
        try:
            copy = self._fetch(capture)
            if not after < captures.day_of(copy.time) < before:
                raise Failure(f"the archive has lost it, and offers the copy of {copy.time}")
            line = self._past.add(copy)
        except Failure as failure:
            cause = f"the copy {capture.timestamp}: {failure}"
            if isinstance(failure, Unavailable):
                raise Failure(f"{cause}; run this again later to carry on") from None
            if failure.transient and not self._wishes.skip_failed:
                raise Failure(f"{cause}; run this again to carry on, with -skip-failed if it keeps failing") from None
            with tqdm.external_write_mode():
                complain(self._track.name, f"{cause}; skipping it")
            self.counts["skipped"] += 1
            if failure.transient:
                self._unserved.append(capture.timestamp)
                return
            self._progress.skipped.add(capture.timestamp)
        else:
            self.counts["imported" if line else "unchanged"] += 1
            self._progress.done.add(capture.timestamp)
            # Only now is it known that those failed by themselves, and not with the whole archive.
            self._progress.skipped.update(self._unserved)
            if line:
                self._print(line, self._archive.link(capture))
        self._save()

    def _fetch(self, capture: Capture) -> Copy:
        max_size = self._track.settings.get("max_size")
        for _ in range(TRIES - 1 if self._wishes.skip_failed else 0):
            try:
                return self._archive.copy_of(capture, max_size)
            except Failure as failure:
                if isinstance(failure, Unavailable) or not failure.transient:
                    raise
        return self._archive.copy_of(capture, max_size)

    def _unhanded(self, after: str, before: str) -> list[Line]:
        lines = self._past.archived() if self._wishes.hand_over else []
        return [
            line
            for line in lines
            if line["time"] > self._progress.handed and after < captures.day_of(line["time"]) < before
        ]

    def _hand_over(self, line: Line) -> None:
        if self._wishes.hand_over and not self._wishes.dry_run:
            page = pagefile.render(line, self._store.objects.text(line["objects"]["text"]))
            file = self._progress.write(Path(line["path"]).name, page)
            try:
                self._wishes.hand_over(line, file)
            except Failure as failure:
                raise Failure(f"{failure}; run this again to carry on") from None
        self._progress.handed = line["time"]
        self._save()
        self.counts["handed to Patchwork"] += 1
        self._print(line, "(to Patchwork)")

    def _save(self) -> None:
        if not self._wishes.dry_run:
            self._progress.save()

    def _print(self, line: Line, remark: str) -> None:
        if line["time"] not in self._printed:
            self._printed.add(line["time"])
            with tqdm.external_write_mode():
                print(printable(f"{line['path']}: {line['note']} {remark}"), flush=True)
