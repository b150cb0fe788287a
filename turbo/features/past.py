"""A page's versions in the order of time, and what an archived copy adds to them."""

from contextlib import suppress

from turbo.compare import change
from turbo.features.wayback import captures
from turbo.features.wayback.client import Copy
from turbo.model import digests, records
from turbo.model.journal_lines import Line, ObjectNames
from turbo.model.pages import Page
from turbo.model.records import Source
from turbo.model.tracks import Track
from turbo.pipeline import pool
from turbo.store import Store, revisions, wayback
from turbo.system.errors import Failure


class Past:
    def __init__(self, store: Store, track: Track, *, dry_run: bool) -> None:
        self._store, self._track, self._dry_run = store, track, dry_run
        self._path = f"{track.name}.md"
        self._lines = [line for line in store.journal.lines() if line["path"] == self._path]
        self._unwritten: dict[str, change.Version] = {}  # a dry run's copies, by their time

    def archived(self) -> list[Line]:
        return sorted((line for line in self._lines if line["cause"] == "archive"), key=lambda line: line["time"])

    def tracked_since(self) -> str | None:
        return next((line["time"] for line in self._lines if line["cause"] != "archive"), None)

    def has_day(self, day: str) -> bool:
        return any(captures.day_of(line["time"]) == day for line in self._lines if line["cause"] == "archive")

    def add(self, copy: Copy) -> Line | None:
        """None when it is no revision. Raises Failure when it does not convert."""
        if self.has_day(captures.day_of(copy.time)):
            return None
        source = self._converted(copy._replace(original=captures.base_of(copy.original, self._track.key)))
        page = source["pages"][0] | {"key": "", "source": self._track.key, "path": self._path}
        earlier = [line for line in self._lines if line["time"] <= copy.time]
        before = max(reversed(earlier), key=lambda line: line["time"], default=None)
        last = self._version(before) if before and before["change"] != "removed" else None
        # As `stored`, it is never held back: there is no next run to confirm the past.
        verdict = change.judge(page, source | {"stored": "archive"}, last, {}, {"timezone": source["timezone"]})
        page = {**page, **verdict}
        if page["change"] == "unchanged":
            return None
        page["cause"] = "archive"
        if before and last:
            page["previous"] = before["revision"]
        if self._dry_run:
            self._unwritten[copy.time] = _as_version(source, page)
            names: ObjectNames = {"text": "", "units": "", "source": ""}
            line: Line = {"revision": 0, **revisions.line_of(self._track, source, page, names, len(copy.data))}
        else:
            line = wayback.append(self._store, self._track, source, page)
        self._lines.append(line)
        return line

    def _converted(self, copy: Copy) -> Source:
        source = records.source(self._track, self._track.key) | {"time": copy.time}
        source |= {"url": copy.original, "content_type": copy.content_type, "digest": digests.of_bytes(copy.data)}
        records.put_body(source, copy.data)
        source = pool.converted(source)
        if not source.get("pages"):
            raise Failure(source.get("error", "it has no text"))
        return source

    def _version(self, line: Line) -> change.Version:
        """Under the present rules where it can be had so, since a change of rules is no change of the page."""
        if not line["revision"]:
            return self._unwritten[line["time"]]
        objects, names, origin = self._store.objects, line["objects"], line["origin"]
        if origin["rules"] != self._track.rules_digest:
            with suppress(Failure):
                data = objects.get(names["source"])
                source = self._converted(Copy(line["time"], origin["url"], origin["content_type"], data))
                return _as_version(source, source["pages"][0] | {"source": line["source"], "note": line["note"]})
        try:
            text, units = objects.text(names["text"]), objects.units(names["units"])
        except Failure:  # `turbo verify` tells of lost objects; here they only make the note plain
            text, units = "", None
        return change.Version.of(line, lambda: text, lambda: units)


def _as_version(source: Source, page: Page) -> change.Version:
    text, units = page["text"], page["units"]
    about = page["title"], page["source"], page["note"], page["shape"], source["content_type"]
    text_digest = digests.of_bytes(text.encode("utf-8", "replace"))
    return change.Version(*about, text_digest, source["digest"], lambda: text, lambda: units)
