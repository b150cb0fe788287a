"""A page's versions in the order of time, and what an archived copy adds to them."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

from turbo.compare.judge.stored_version import StoredVersion
from turbo.compare.judge.verdict import judge
from turbo.model import digests, records
from turbo.model.journal_lines import Line, ObjectNames
from turbo.model.pages import Page, text_digest
from turbo.model.records import Source
from turbo.model.tracks import Track
from turbo.pipeline import pool
from turbo.store import Store, revisions, versions, wayback
from turbo.store.history import History, Query
from turbo.system.bars import tqdm
from turbo.system.errors import Failure
from turbo.system.messages import complain, printable

T = TypeVar("T")


class Copy(NamedTuple):
    """What a source held at some time before today."""

    time: str  # in RFC 3339 and UTC
    original: str  # where it was; links are resolved against this
    content_type: str  # empty if none is known
    data: bytes  # the body


class Past:
    """The history of a track that has one page, which imports add to."""

    def __init__(self, store: Store, track: Track, *, dry_run: bool) -> None:
        self._store, self._track, self._dry_run = store, track, dry_run
        self._path = f"{track.name}.md"
        found = History(store).find(Query(paths=[self._path]))  # also from before a renaming
        self._lines = sorted((line for line in found if "renamed_to" not in line), key=lambda line: line["revision"])
        self._unwritten: dict[str, StoredVersion] = {}  # a dry run's copies, by their time
        self.counts = Counter[str]()  # of the copies, by what became of them

    def skip(self, cause: str) -> None:
        self.counts["skipped"] += 1
        with tqdm.external_write_mode():
            complain(self._track.name, f"{cause}; skipping it")

    def archived(self) -> list[Line]:
        return sorted((line for line in self._lines if line["cause"] == "archive"), key=lambda line: line["time"])

    def tracked_since(self) -> str | None:
        return next((line["time"] for line in self._lines if line["cause"] != "archive"), None)

    def add(self, source: Source) -> Line | None:
        """Add a converted copy at its time. Returns None if it does not differ from the version before it."""
        time = source["time"]
        page = source["pages"][0] | {"key": "", "source": self._track.key, "path": self._path}
        earlier = [line for line in self._lines if line["time"] <= time]
        before = max(reversed(earlier), key=lambda line: line["time"], default=None)
        last = self._version(before) if before and before["change"] != "removed" else None
        # As `stored`, it is never held back: there is no next run to confirm the past.
        verdict = judge(page, source | {"stored": "archive"}, last, {}, self._track.settings | {"when": []})
        page = {**page, **verdict}
        if page["change"] == "unchanged":
            return None
        page["cause"] = "archive"
        if before and last:
            page["previous"] = before["revision"]
        if self._dry_run:
            self._unwritten[time] = self._unstored(source, page)
            line = self._unwritten[time].line
        else:
            line = wayback.append(self._store, self._track, source, page)
        self._lines.append(line)
        return line

    def converted(self, copy: Copy) -> Source:
        """Convert a copy with the track's rules. Raises Failure when it gives no page."""
        source = records.source(self._track, self._track.key) | {"time": copy.time}
        source |= {"url": copy.original, "content_type": copy.content_type, "digest": digests.of_bytes(copy.data)}
        records.put_body(source, copy.data)
        source = pool.converted(source)
        if not source.get("pages"):
            raise Failure(source.get("error", "it has no text"))
        return source

    def _version(self, line: Line) -> StoredVersion:
        """Return a line's version, under the present rules if possible: new rules are no change of the page."""
        if not line["revision"]:
            return self._unwritten[line["time"]]
        objects, names, origin = self._store.objects, line["objects"], line["origin"]
        if origin["rules"] != self._track.rules_digest:
            with suppress(Failure):
                data = objects.get(names["source"])
                source = self.converted(Copy(line["time"], origin["url"], origin["content_type"], data))
                page = source["pages"][0] | {"path": self._path, "change": "added", "note": line["note"]}
                return self._unstored(source, page)
        try:
            text, units = objects.text(names["text"]), versions.units(objects, line)
        except Failure:  # `turbo verify` tells of lost objects; here they only make the note plain
            text, units = "", None
        return StoredVersion(line, lambda: text, lambda: units)

    def _unstored(self, source: Source, page: Page) -> StoredVersion:
        """Make a version of a page that is in no object. Its revision's number is 0."""
        text, units = page["text"], page["units"]
        names: ObjectNames = {"text": text_digest(page), "units": "", "source": source["digest"]}
        line: Line = {"revision": 0, **revisions.line_of(self._track, source, page, names, 0)}
        return StoredVersion(line, lambda: text, lambda: units)


def with_progress(copies: Sequence[T], unit: str) -> Iterator[T]:
    with tqdm(copies, unit=unit, leave=False, disable=not sys.stderr.isatty()) as bar:
        yield from bar


def tell(line: Line, remark: str) -> None:
    with tqdm.external_write_mode():
        print(printable(f"{line['path']}: {line['note']} {remark}"), flush=True)
