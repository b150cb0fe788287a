"""What is known of one track, and how a run or a journal line changes it. There is no I/O here."""

from collections.abc import Collection, Mapping
from typing import TypeVar, cast

from turbo.model import digests, tracks, unrest
from turbo.model.journal_lines import Line
from turbo.model.pages import HeldPage
from turbo.model.records import Known, Source
from turbo.model.state_entries import (
    HeldBody,
    LastRead,
    PageEntry,
    SourceEntry,
    TrackSummary,
    has_trusted_body,
    settling,
)
from turbo.model.tracks import Track, kind_named
from turbo.system import clock

WHOLE_FILE = ("file", "")  # is among the dirty entries when the file must be rewritten, and not appended to

_Entry = TypeVar("_Entry", SourceEntry, PageEntry)
_BODY = ("url", "content_type", "digest")
_VALIDATORS = ("etag", "last_modified")
_NEXT_VERSION = ("baseline", "cause")  # how a source's next version will be recorded
_TROUBLE = ("error", "code", "misses", "held", "wall")
_LAST_READS = ("restless", "unsettled", "places")
_RESTLESS_RUNS = 2  # for which a page must stay put after a return, or its next return is a swap
_UNFINISHED: SourceEntry = {"rules": ""}  # equal to no rules, so the stored body goes through the stages again


class TrackState:
    def __init__(self, name: str) -> None:
        self.name = name
        self.summary: TrackSummary = {}
        self.sources: dict[str, SourceEntry] = {}
        self.pages: dict[str, PageEntry] = {}  # a track of one page keeps it under the key ""
        self.dirty: set[tuple[str, str]] = set()  # the entries that differ from the file
        self.damaged = False  # the file could not be trusted, and this was rebuilt from the journal

    @property
    def revision(self) -> int:
        return self.summary.get("revision", 0)

    @property
    def generation(self) -> int:
        """A number that grows with every revision and every run. A rebuilt state forgets only the runs."""
        return self.revision * 1_000_000 + self.summary.get("runs", 0)

    def set_source(self, key: str, entry: SourceEntry | None) -> None:
        self._set("source", self.sources, key, entry)

    def set_page(self, key: str, entry: PageEntry | None) -> None:
        self._set("page", self.pages, key, entry)

    def known(self) -> dict[str, Known]:
        """Return what turbo-fetch may rely on about each source."""
        return {key: known for key, entry in self.sources.items() if (known := _known_of(entry))}

    def is_kind_of(self, track: Track) -> bool:
        """Whether the last run read the same kind of thing."""
        return "scope" not in self.summary or track.kind in self.summary["scope"]

    def unlisted(self) -> list[str]:
        """Return the pages that have left the listing, and whose removal is held back."""
        return [key for key in self.pages if "unlisted" in self.sources.get(key, {})]

    def has_other_view(self, track: Track) -> bool:
        """Whether the track now asks in another way than in the last run, so that nothing known of a body holds."""
        return "scope" in self.summary and self.summary["scope"].get("view", "") != track.view

    def begin(self, track: Track, listing: Collection[str] | None, *, provisional: bool = False) -> None:
        """Note, before anything is read, which versions will be baselines and which the work of an edited track."""
        first = not self.summary.get("listed")
        if self.has_other_view(track):
            for key in [key for key, entry in self.sources.items() if "digest" in entry]:
                self.set_source(key, self.sources[key] | {"cause": "rules", "unsure": True})
        if not track.traits.has_listing:
            if track.key not in self.sources:
                self.set_source(track.key, {"baseline": True} if first else {"cause": "rules"})
            self.summary["scope"] = track.scope
        elif listing is not None:
            self._begin_listing(track, listing, first=first)
            self.summary |= {"scope": track.scope, "listed": not (first and provisional)}

    def note_relisted(self, track: Track, keys: Collection[str]) -> None:
        """Note the sources that come or go because this release lists differently, which is no news.

        For a module that holds only in the release's first run. Later, an edit to its go.mod is the cause.
        """
        if keys and (track.traits.is_crawl or self.summary.get("settings") != track.digest):
            for key in keys:
                self.set_source(key, self.sources.get(key, {}) | {"cause": "rules"})

    def note_empty_files(self, files: list[str]) -> None:
        """Keep which of a sitemap's files list nothing, since the next run believes only those."""
        self.summary.pop("empty_files", None)
        if files:
            self.summary["empty_files"] = files

    def accept(self, source: Source, *, revised: bool) -> None:
        """Take in a good answer. `revised` says that its body has become an object."""
        key, old = source["key"], self.sources.get(source["key"], {})
        if not kind_named(source["kind"]).has_listing:
            self._forget_sources_but(key)
            self.summary["listed"] = True
        entry = _entry_after(source, old, revised=revised)
        if source.get("stored") == "last":  # nothing was asked, so nothing new is known about the server
            entry |= _only(
                old, *_TROUBLE, "read", "checked", *_LAST_READS, "unlisted", *(() if "unsure" in old else _NEXT_VERSION)
            )
            entry |= _only(old, *_VALIDATORS, "lastmod") if entry["digest"] == old.get("digest") else {}
        else:
            entry = _without(entry, *_NEXT_VERSION, *_LAST_READS) | _only(source, "lastmod") | _last_reads(source, old)
            entry["read"] = int(clock.seconds(source["time"]))
            entry["checked"] = entry["read"] if "digest" in source else old.get("checked", old.get("read", 0))
        self._set_converted(key, entry)

    def hold(self, source: Source, pages: dict[str, HeldPage], *, revised: bool) -> None:
        """Note an answer whose pages are held back.

        The validators and digests stay those of the stored version, so that the next run looks again.
        """
        entry = _without(self.sources.get(source["key"], {}), "error", "code", "misses", "wall")
        if revised:  # other items of a feed were taken, so the stored version no longer stands for the pages
            entry["unsure"] = True
            if entry.get("rules") != _rules_digest(source):
                entry |= _UNFINISHED
        entry["held"] = cast(HeldBody, _only(source, *_BODY, "time")) | {"pages": pages}
        self._set_converted(source["key"], entry)

    def fail(self, source: Source) -> None:
        old = self.sources.get(source["key"], {})
        entry = _without(old, "wall", *(() if source["outcome"] == "missing" else ("misses",)))
        if source["outcome"] == "missing" and kind_named(source["kind"]).has_one_page:
            entry = _without(entry, "baseline")  # the page is awaited, so its arrival is news
        # It goes to the back of the next crawl, or a page that always asks for a rest would keep the others unread.
        if source.get("listed"):
            entry["read"] = int(clock.seconds(source["time"]))
        self.set_source(
            source["key"], entry | {"error": source.get("error", "failed"), "code": source.get("code", "other")}
        )

    def note_wall(self, source: Source) -> None:
        wall = cast(HeldBody, _only(source, *_BODY, "time"))
        self.set_source(source["key"], self.sources[source["key"]] | {"wall": wall})

    def forget_body(self, key: str) -> None:
        self.set_source(key, _only(self.sources[key], "error", "code", "misses"))

    def apply(self, line: Line) -> None:
        """Point the page at a revision. Until it has a `stamp`, its file counts as behind."""
        key = line.get("replaces", line["key"])
        old = self.pages.get(key, {})
        self.set_page(key, None)
        if line["change"] != "removed":
            entry: PageEntry = {"path": line["path"], "revision": line["revision"]}
            self.set_page(line["key"], entry | {"file": old["file"]} if "file" in old else entry)
        self.summary |= {"revision": line["revision"], "runs": 0, "changed": line["time"]}

    def replay(self, line: Line) -> None:
        """Apply a line whose run was lost. The line names the source's body, but no validator can be trusted."""
        self.apply(line)
        if "forgotten" in line or "renamed_to" in line:  # whatever has this name next starts afresh
            self._forget_sources_but(None)
            self.summary = cast(TrackSummary, _only(self.summary, "revision", "runs", "leftovers"))
        elif line["change"] == "removed":  # a source that went missing is still the track's, and its return is news
            self.set_source(line.get("missed") or line["key"], {} if "missed" in line else None)
        elif not ("renamed_from" in line and has_trusted_body(self.sources.get(line["origin"]["key"], {}))):
            self._recall(line)

    def _begin_listing(self, track: Track, listing: Collection[str], *, first: bool) -> None:
        old, is_crawl = self.summary.get("scope", track.scope), track.traits.is_crawl
        has_moved = any(old.get(name) != track.scope.get(name) for name in (track.kind, "follow", "post", "view"))
        for place, key in enumerate(listing):
            entry = self.sources.get(key)
            if entry and "unlisted" in entry:
                self.set_source(key, entry := _without(entry, "unlisted"))
            if entry is None or not self.is_kind_of(track):
                was_capped = is_crawl and place >= min(track.settings["max_pages"], old.get("max_pages", 0))
                entry = {"baseline": True} if first else {}
                if has_moved or was_capped or not tracks.includes(old, key):
                    entry["cause"] = "rules"
                self.set_source(key, entry)
            elif has_moved and not is_crawl:  # its keys are paths, which stay the same in another folder
                self.set_source(key, entry | {"cause": "rules"})
            elif track.traits.lists_documents and "cause" in entry and has_trusted_body(entry):
                self.set_source(key, _without(entry, "cause"))  # the edit that was to remove it has been undone
        if has_moved or old != track.scope:
            for key in self.sources.keys() - listing:
                if has_moved or not tracks.includes(track.settings, key):
                    self.set_source(key, self.sources[key] | {"cause": "rules"})

    def _recall(self, line: Line) -> None:
        origin, kind = line["origin"], kind_named(line["kind"])
        if not kind.has_listing:
            self._forget_sources_but(origin["key"])
        entry = _only(origin, "url", "content_type", "rules")
        entry |= {"digest": line["objects"]["source"], "fetched": line["time"], "unsure": True}
        if "returns_to" in line:
            entry["restless"] = {line["key"]: _RESTLESS_RUNS}
        if "swapping" in line and "minor" in line:
            entry["unsettled"] = [line["key"]]
        # A feed may have more items to come from the same answer, which are no more news than this one.
        if kind.has_items and "renamed_from" not in line and (line["baseline"] or line["cause"] == "rules"):
            entry |= _UNFINISHED | _only(line, *_NEXT_VERSION)
        self._set_converted(origin["key"], entry)
        if kind.has_one_page or not line["baseline"]:
            self.summary["listed"] = True

    def _set_converted(self, key: str, entry: SourceEntry) -> None:
        """Set a source, and drop the summary's `converted` if that no longer holds for every source."""
        self.set_source(key, entry)
        if "converted" in self.summary and entry.get("rules") not in self.summary["converted"]:
            del self.summary["converted"]
            self.dirty.add(WHOLE_FILE)  # since it is read from the file's first line

    def _forget_sources_but(self, key: str | None) -> None:
        for other in self.sources.keys() - {key}:
            self.set_source(other, None)

    def _set(self, table: str, entries: dict[str, _Entry], key: str, entry: _Entry | None) -> None:
        if entry is None:
            entries.pop(key, None)
        else:
            entries[key] = entry
        self.dirty.add((table, key))


def _known_of(entry: SourceEntry) -> Known:
    """Return what turbo-fetch may rely on about one source.

    Without a trusted body, that is only when and why it last failed, which orders the next crawl, and which wall
    the user has accepted. A page that may have come to rest after swapping must reach the comparison too.
    """
    if not has_trusted_body(entry) or settling(entry):
        return cast(Known, _only(entry, "overruled", *(("read", "error") if "error" in entry else ())))
    known = cast(Known, _only(entry, *LastRead.__annotations__))
    return known | {"held": True} if "held" in entry or "restless" in entry else known


def _last_reads(source: Source, old: SourceEntry) -> SourceEntry:
    """Return what must be remembered of the last reads, after one more. An answer without pages is a rest for all."""
    pages = {page.get("key", ""): page for page in source.get("pages", ())}
    if not pages and old.keys().isdisjoint(_LAST_READS):  # as in most reads
        return {}
    restless = {key: runs - 1 for key, runs in old.get("restless", {}).items() if runs > 1}
    restless |= {key: _RESTLESS_RUNS for key, page in pages.items() if "returns_to" in page}
    told = {key for key, page in pages.items() if "note" in page and not page.get("minor")}
    swapped = {*old.get("unsettled", ()), *(key for key, page in pages.items() if "swapping" in page)}
    stirred = {key: page["stirred"] for key, page in pages.items() if "stirred" in page}
    before = old.get("places", {})
    places = {key: unrest.after_read(before.get(key, {}), stirred.get(key, ())) for key in (*before, *stirred)}
    found: SourceEntry = {
        "restless": restless,
        "unsettled": sorted(swapped.intersection(restless) - told),
        "places": {key: history for key, history in places.items() if history},
    }
    return _only(found, *(name for name, value in found.items() if value))


def _entry_after(source: Source, old: SourceEntry, *, revised: bool) -> SourceEntry:
    """Return what a good answer says of its source's body and validators."""
    if "digest" not in source:  # a 304, which repeats only some validators
        return _without(old, *_TROUBLE, "lastmod") | _only(source, *_VALIDATORS)
    if source["outcome"] == "unchanged" and source["digest"] == old.get("digest"):
        return _without(old, *_TROUBLE, "lastmod", *_VALIDATORS) | _only(source, *_VALIDATORS, *_BODY)
    entry = _only(source, *_BODY, *_VALIDATORS, "tree", "overruled")
    entry |= {"rules": _rules_digest(source), "fetched": source.get("fetched", source["time"])}
    if not revised and (last := old.get("object", old.get("digest"))):
        entry["object"] = last
    if source.get("pages") == []:
        entry["empty"] = True
    return entry


def _rules_digest(source: Source) -> str:
    return digests.of_settings(source["kind"], source.get("rules", {}))


def _only(fields: Mapping[str, object], *names: str) -> SourceEntry:
    return cast(SourceEntry, {name: fields[name] for name in names if name in fields})


def _without(entry: SourceEntry, *names: str) -> SourceEntry:
    return cast(SourceEntry, {name: value for name, value in entry.items() if name not in names})
