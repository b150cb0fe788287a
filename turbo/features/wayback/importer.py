"""One import from the Internet Archive: each capture into the history, then to Patchwork, oldest first."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from turbo.features.past import Copy, Past, tell, with_progress
from turbo.features.wayback import captures
from turbo.features.wayback.captures import Capture
from turbo.features.wayback.client import Archive, Unavailable
from turbo.model import digests
from turbo.model.journal_lines import Line
from turbo.model.records import Source
from turbo.model.tracks import Track
from turbo.store import Store, pagefile
from turbo.store.wayback import Progress
from turbo.system.errors import Failure

TRIES = 3  # for one copy, before -skip-failed gives it up
_LAST_DAY = "99999999"
_LARGEST_KEPT = 2 << 20  # bytes of a copy that waits in memory; a larger one is asked for again


class Wishes(NamedTuple):
    limit: int
    dry_run: bool
    skip_failed: bool
    force: bool
    hand_over: Callable[[Line, Path], None] | None


class Import:
    """One import of the captures that `captures.changes` has listed. Its methods name a capture by its index."""

    def __init__(self, store: Store, track: Track, archive: Archive, listed: list[Capture], wishes: Wishes) -> None:
        self._store, self._track, self._archive, self._wishes = store, track, archive, wishes
        self._listed = listed
        self._days = ["", *(capture.day for capture in listed), _LAST_DAY]
        self._past = Past(store, track, dry_run=wishes.dry_run)
        self._progress = Progress(store, track)
        self._kept: dict[int, Copy] = {}  # read while counting, and still to be imported
        self._unserved: set[str] = set()
        self._told: set[str] = set()  # the times of the revisions that this import has added
        self.counts = self._past.counts

    def run(self) -> int:
        """Import, and return how many captures lie beyond the limit. Raises Failure where a rerun should carry on."""
        self._refuse_if_tracked(max(len(self._listed) - self._wishes.limit, 0))  # before the long work of counting
        start = self._first_within_limit()
        self._refuse_if_tracked(start)
        for index in with_progress(range(start, len(self._listed)), " copies"):
            if self._is_new(index):
                self._take(index, is_first=index == start)
            for line in self._unhanded(start, self._days[index + 2]):
                self._hand_over(line)
        return start

    def _first_within_limit(self) -> int:
        """Find where the newest `limit` versions begin, by reading from the newest capture backwards.

        The list cannot say so: most pages change their bytes far more often than their content.
        """
        if len(self._listed) <= self._wishes.limit:
            return 0
        versions, first, newer = 0, 0, ""
        for index in with_progress(range(len(self._listed))[::-1], " copies"):
            if not self._content(index) and not self._is_skipped(index):
                self._read(index)
                self._save()
            if not (content := self._content(index)):
                continue
            if content == newer:
                self._kept.pop(first, None)
            elif (versions := versions + 1) > self._wishes.limit:
                return first
            first, newer = index, content
        return 0

    def _content(self, index: int) -> str:
        return self._progress.contents.get(self._listed[index].timestamp, "")

    def _is_skipped(self, index: int) -> bool:
        timestamp = self._listed[index].timestamp
        return timestamp in self._progress.skipped or timestamp in self._unserved

    def _is_new(self, index: int) -> bool:
        capture = self._listed[index]
        return not (capture.timestamp in self._progress.done or self._is_skipped(index) or self._has_day(capture.day))

    def _has_day(self, day: str) -> bool:
        return any(captures.day_of(line["time"]) == day for line in self._past.archived())

    def _refuse_if_tracked(self, start: int) -> None:
        if not self._wishes.hand_over or self._wishes.force:
            return
        has_work = any(map(self._is_new, range(start, len(self._listed)))) or self._unhanded(start, _LAST_DAY)
        if has_work and (since := self._past.tracked_since()):
            raise Failure(
                f"the page already has newer history (since {since}), and Patchwork takes archived copies only before"
                " a page's first version; leave out -patchwork to fill turbo's own history"
            )

    def _take(self, index: int, *, is_first: bool) -> None:
        capture, line = self._listed[index], None
        is_known_repeat = not is_first and self._content(index) and self._content(index) == self._content(index - 1)
        if not is_known_repeat:
            source = self._read(index)
            self._kept.pop(index, None)
            if source is None:
                self._save()
                return
            line = None if self._has_day(captures.day_of(source["time"])) else self._past.add(source)
        self.counts["imported" if line else "unchanged"] += 1
        self._progress.done.add(capture.timestamp)
        # Only now is it known that those failed by themselves, and not with the whole archive.
        self._progress.skipped.update(earlier for earlier in self._unserved if earlier < capture.timestamp)
        if line:
            tell(line, self._archive.link(capture))
            self._told.add(line["time"])
        self._save()

    def _read(self, index: int) -> Source | None:
        """Fetch and convert a capture, and note what it holds. Returns None if it is skipped."""
        capture = self._listed[index]
        try:
            copy = self._kept.get(index) or self._fetch(capture)
            if not self._days[index] < captures.day_of(copy.time) < self._days[index + 2]:  # its neighbours' days
                raise Failure(f"the archive has lost it, and offers the copy of {copy.time}")
            source = self._past.converted(copy._replace(original=captures.base_of(copy.original, self._track.key)))
        except Failure as failure:
            self._skip(capture, failure)
            return None
        page = source["pages"][0]
        self._progress.contents[capture.timestamp] = digests.short(page.get("title", ""), page["text"])
        if len(copy.data) <= _LARGEST_KEPT:
            self._kept[index] = copy
        return source

    def _skip(self, capture: Capture, failure: Failure) -> None:
        """Pass over a copy that failed, or raise Failure if a rerun could get it."""
        cause = f"the copy {capture.timestamp}: {failure}"
        if isinstance(failure, Unavailable):
            raise Failure(f"{cause}; run this again later to carry on") from None
        if failure.transient and not self._wishes.skip_failed:
            raise Failure(f"{cause}; run this again to carry on, with -skip-failed if it keeps failing") from None
        self._past.skip(cause)
        (self._unserved if failure.transient else self._progress.skipped).add(capture.timestamp)

    def _fetch(self, capture: Capture) -> Copy:
        max_size = self._track.settings.get("max_size")
        for _ in range(TRIES - 1 if self._wishes.skip_failed else 0):
            try:
                return self._archive.copy_of(capture, max_size)
            except Failure as failure:
                if isinstance(failure, Unavailable) or not failure.transient:
                    raise
        return self._archive.copy_of(capture, max_size)

    def _unhanded(self, start: int, before: str) -> list[Line]:
        """Return the revisions that Patchwork lacks, from the capture `start` until a day."""
        # What Patchwork has begun is finished, though newer captures have moved the limit on.
        after = "" if self._progress.handed else self._days[start]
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
        if line["time"] not in self._told:
            tell(line, "(to Patchwork)")

    def _save(self) -> None:
        if not self._wishes.dry_run:
            self._progress.save()
