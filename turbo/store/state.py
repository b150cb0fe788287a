"""What is known of one track, and how a run or a journal line changes it. No I/O; turbo-state(5) has the fields."""

from collections.abc import Collection, Mapping
from typing import Any

from turbo.model import digests, tracks
from turbo.model.records import Record
from turbo.model.tracks import Track
from turbo.store.journal import Line
from turbo.system import clock

Entry = dict[str, Any]

WHOLE_FILE = ("file", "")  # dirty when the file must be rewritten, and not appended to

_BODY = ("url", "content_type", "digest")
_VALIDATORS = ("etag", "last_modified")
_DEBUT = ("baseline", "cause")  # how a source's next version will be recorded
_UNFINISHED = {"rules": ""}  # equal to no rules, so the stored body goes through the stages again
_KNOWN = (*_BODY, *_VALIDATORS, "rules", "tree", "lastmod", "read", "error")


class TrackState:
    __slots__ = ("damaged", "dirty", "name", "pages", "sources", "summary")

    def __init__(self, name: str) -> None:
        self.name = name
        self.summary: Entry = {}
        self.sources: dict[str, Entry] = {}
        self.pages: dict[str, Entry] = {}  # a track of one page keeps it under the key ""
        self.dirty: set[tuple[str, str]] = set()  # the entries that differ from the file
        self.damaged = False  # the file could not be trusted, and this was rebuilt from the journal

    @property
    def revision(self) -> int:
        return int(self.summary.get("revision", 0))

    @property
    def generation(self) -> int:
        """Grows with every revision and every run. A state rebuilt from the journal forgets only the runs."""
        return self.revision * 1_000_000 + int(self.summary.get("runs", 0))

    def set_source(self, key: str, entry: Entry | None) -> None:
        self._set("source", self.sources, key, entry)

    def set_page(self, key: str, entry: Entry | None) -> None:
        self._set("page", self.pages, key, entry)

    def known(self) -> dict[str, Entry]:
        """What turbo-fetch may rely on. Of a source without a sure body, that is only its place in a crawl."""
        failed = {key: _only(entry, "read", "error") for key, entry in self.sources.items() if "error" in entry}
        return failed | {
            key: {name: entry[name] for name in _KNOWN if name in entry} | ({"held": True} if "held" in entry else {})
            for key, entry in self.sources.items()
            if _is_sure(entry)
        }

    def is_kind_of(self, track: Track) -> bool:
        """Whether the last run read the same kind of thing."""
        return "scope" not in self.summary or track.kind in self.summary["scope"]

    def begin(self, track: Track, listing: Collection[str] | None, *, provisional: bool = False) -> None:
        """Note, before anything is read, which versions will be baselines and which the work of an edited track."""
        first = not self.summary.get("listed")
        if track.kind not in tracks.LISTED:
            if track.key not in self.sources:
                self.set_source(track.key, {"baseline": True} if first else {"cause": "rules"})
            self.summary["scope"] = track.scope
            return
        if listing is None:
            return
        old = self.summary.get("scope", track.scope)
        moved = old.get(track.kind) != track.key
        for place, key in enumerate(listing):
            entry = self.sources.get(key)
            if entry is None or not self.is_kind_of(track):
                capped = track.kind == "sitemap" and place >= min(track.settings["max_pages"], old.get("max_pages", 0))
                by_rules = moved or capped or not tracks.includes(old, key)
                self.set_source(key, ({"baseline": True} if first else {}) | ({"cause": "rules"} if by_rules else {}))
            elif moved and track.kind == "go":
                self.set_source(key, entry | {"cause": "rules"})
            elif track.kind == "sitemap" and "cause" in entry and "digest" in entry:
                self.set_source(key, _without(entry, "cause"))  # the edit that was to remove it has been undone
        if moved or old != track.scope:
            for key in self.sources.keys() - listing:
                if moved or not tracks.includes(track.settings, key):
                    self.set_source(key, self.sources[key] | {"cause": "rules"})
        self.summary |= {"scope": track.scope, "listed": not (first and provisional)}

    def accept(self, source: Record, *, revised: bool) -> None:
        """Take in a good answer. `revised` says that its body has become an object."""
        key, old = source["key"], self.sources.get(source["key"], {})
        if source["kind"] not in tracks.LISTED:
            self._forget_sources_but(key)
            self.summary["listed"] = True
        if "digest" not in source:  # a 304, which repeats only some validators
            entry = _without(old, "error", "misses", "held", "lastmod") | _only(source, *_VALIDATORS)
        elif source["outcome"] == "unchanged" and source["digest"] == old.get("digest"):
            entry = _without(old, "error", "misses", "held", "lastmod", *_VALIDATORS) | _only(source, *_VALIDATORS)
            entry |= _only(source, *_BODY)
        else:
            entry = _only(source, *_BODY, *_VALIDATORS, "tree")
            entry["rules"] = digests.of_rules(source["kind"], source.get("rules", {}))
            entry["fetched"] = source.get("fetched", source["time"])
            if not revised and (last := old.get("object", old.get("digest"))):
                entry["object"] = last
            if source.get("pages") == []:
                entry["empty"] = True
        if source.get("stored") == "last":  # nothing was asked, so nothing new is known about the server
            entry |= _only(old, "error", "misses", "held", "read", *(() if "unsure" in old else _DEBUT))
            entry |= _only(old, *_VALIDATORS, "lastmod") if entry["digest"] == old.get("digest") else {}
        else:
            entry = _without(entry, *_DEBUT) | _only(source, "lastmod") | {"read": int(clock.seconds(source["time"]))}
        self._set_converted(key, entry)

    def hold(self, source: Record, pages: Mapping[str, Any], *, revised: bool) -> None:
        """The validators and digests stay those of the stored version, so the next run looks again."""
        entry = _without(self.sources.get(source["key"], {}), "error", "misses")
        if revised:  # other items of a feed were taken, so the stored version no longer stands for the pages
            same_rules = entry.get("rules") == digests.of_rules(source["kind"], source.get("rules", {}))
            entry |= {"unsure": True} | ({} if same_rules else _UNFINISHED)
        self._set_converted(source["key"], entry | {"held": _only(source, *_BODY, "time") | {"pages": pages}})

    def fail(self, source: Record) -> None:
        old = self.sources.get(source["key"], {})
        in_a_row = old if source["outcome"] == "missing" else _without(old, "misses")
        # It goes to the back of the next crawl, or a page that always asks for a rest would keep the others unread.
        tried = {"read": int(clock.seconds(source["time"]))} if source.get("listed") else {}
        self.set_source(source["key"], in_a_row | tried | {"error": source.get("error", "failed")})

    def forget_body(self, key: str) -> None:
        self.set_source(key, _only(self.sources[key], "error", "misses"))

    def apply(self, line: Line) -> None:
        """Point the page at a revision. Until it has a `stamp`, its file counts as behind."""
        key = str(line.get("replaces", line["key"]))
        old = self.pages.get(key, {})
        self.set_page(key, None)
        if line["change"] != "removed":
            self.set_page(line["key"], {"path": line["path"], "revision": line["revision"]} | _only(old, "file"))
        self.summary |= {"revision": line["revision"], "runs": 0, "changed": line["time"]}

    def replay(self, line: Line) -> None:
        """Apply a line whose run was lost: the source's body is known from it, but no validator can be trusted."""
        self.apply(line)
        if "forgotten" in line or "renamed_to" in line:  # whatever has this name next starts afresh
            self._forget_sources_but(None)
            self.summary = _only(self.summary, "revision", "runs", "leftovers")
        elif line["change"] == "removed":  # a source that went missing is still the track's, and its return is news
            self.set_source(line.get("missed") or line["key"], {} if "missed" in line else None)
        elif not ("renamed_from" in line and _is_sure(self.sources.get(line["origin"]["key"], {}))):
            self._recall(line)

    def _recall(self, line: Line) -> None:
        origin = line["origin"]
        if line["kind"] not in tracks.LISTED:
            self._forget_sources_but(origin["key"])
        entry = _only(origin, "url", "content_type", "rules")
        entry |= {"digest": line["objects"]["source"], "fetched": line["time"], "unsure": True}
        # A feed may have more items to come from the same answer, which are no more news than this one.
        if line["kind"] == "feed" and "renamed_from" not in line and (line["baseline"] or line["cause"] == "rules"):
            entry |= _UNFINISHED | _only(line, *_DEBUT)
        self._set_converted(origin["key"], entry)
        if line["kind"] in tracks.ONE_PAGE or not line["baseline"]:
            self.summary["listed"] = True

    def _set_converted(self, key: str, entry: Entry) -> None:
        """The summary's `converted` vouches for every source, and is read from the file's first line."""
        self.set_source(key, entry)
        if "converted" in self.summary and entry.get("rules") not in self.summary["converted"]:
            del self.summary["converted"]
            self.dirty.add(WHOLE_FILE)

    def _forget_sources_but(self, key: str | None) -> None:
        for other in self.sources.keys() - {key}:
            self.set_source(other, None)

    def _set(self, table: str, entries: dict[str, Entry], key: str, entry: Entry | None) -> None:
        if entry is None:
            entries.pop(key, None)
        else:
            entries[key] = entry
        self.dirty.add((table, key))


def _is_sure(entry: Entry) -> bool:
    return "digest" in entry and "unsure" not in entry


def _only(entry: Mapping[str, Any], *names: str) -> Entry:
    return {name: entry[name] for name in names if name in entry}


def _without(entry: Entry, *names: str) -> Entry:
    return {name: value for name, value in entry.items() if name not in names}
