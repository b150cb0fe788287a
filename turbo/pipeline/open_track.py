"""A track whose pages are being compared with their last versions."""

from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING

from turbo.compare import compare, names
from turbo.compare.judge import differences, verdict
from turbo.compare.judge.stored_version import StoredVersion
from turbo.model.journal_lines import Line, ObjectNames
from turbo.model.pages import Page, Verdict, text_digest, version_of
from turbo.model.records import Source
from turbo.model.settings import Condition
from turbo.model.state_entries import SourceEntry
from turbo.model.tracks import Track
from turbo.model.units import Units
from turbo.pipeline.feed_items import FeedItems
from turbo.pipeline.old_bodies import pages_today, without_new_frames
from turbo.store import Store, revisions, versions
from turbo.store.state import TrackState
from turbo.system.errors import Failure

if TYPE_CHECKING:
    from turbo.store.history import History


def _with_units_of(page: Page, last: StoredVersion) -> StoredVersion:
    """Return the last version with the units of a page that was made of the same body."""
    line = last.line | {"shape": page["shape"], "web": page.get("web", False)}
    return last._replace(line=line, units=lambda: page["units"])


def _with_text_of(page: Page, last: StoredVersion) -> StoredVersion:
    """Return the last version with the text and the units of a page that was made of the same body."""
    last = _with_units_of(page, last)
    objects = last.line["objects"] | {"text": text_digest(page), "units": ""}
    return last._replace(line=last.line | {"objects": objects}, text=lambda: page["text"])


def _as_read(page: Page) -> tuple[object, ...]:
    """Return all that a visitor can read of a page."""
    return page.get("title"), page["text"], differences.unprinted(version_of(page))


class OpenTrack:
    def __init__(self, track: Track, heirs: Mapping[str, str], state: TrackState, store: Store) -> None:
        self._track, self._heirs, self._state, self._store = track, heirs, state, store
        self._kind, self._settings = track.traits, track.settings

    @cached_property
    def _names(self) -> names.Names:
        return names.Names(self._state.name, (entry["path"] for entry in self._state.pages.values()))

    @cached_property
    def _vain(self) -> list[Condition]:
        from turbo.compare.judge import conditions

        return conditions.in_vain(self._settings["when"], versions.of_pages(self._store, self._state))

    def annotate(self, source: Source) -> None:
        source["kind"] = self._track.kind
        items = FeedItems(self._track, source, self._state, self._store) if self._kind.has_items else None
        # The oldest item of a feed comes last, and should be the first to get a name.
        for at, page in reversed(list(enumerate(source["pages"]))):
            self._place(page, source, items)
            entry = self._state.sources.get(source["key"], {})
            if items and items.differs_only_by_rules(page):
                entry = entry | {"cause": "rules"}
            last = self._last(source, page) if "previous" in page else self._removed(source, page, entry)
            if last and not items and (then := self._without_replay(source, entry, last.line)):
                last = _with_units_of(then, last)
                if _as_read(then) == _as_read(page):
                    entry = entry | {"cause": "rules"}
            found = self._despite_edit(page, source, last, entry) if last and not items else None
            if last and not found and "browser" in self._settings and not source.get("stored"):
                found = self._despite_frames(page, source, last, entry)
            found = found or verdict.judge(page, source, last, entry, self._settings, lambda: self._vain)
            if "warning" in found:
                source["warning"] = found["warning"]
            source["pages"][at] = {**page, **found}

    def _despite_edit(self, page: Page, source: Source, last: StoredVersion, entry: SourceEntry) -> Verdict | None:
        """Return the verdict on a change that is news, though it comes with an edit to the track's address or request.

        It is news if the address now gives mostly the same document, or if a condition has come to hold.
        """
        line = last.line
        is_edited = self._state.sources.get(source["key"], {}).get("cause") == "rules" and not source.get("stored")
        has_moved = self._kind.has_one_page and page["source"] != line["source"]
        if not is_edited or not (has_moved or self._settings.get("when")):
            return None
        from turbo.compare.judge import conditions

        new, when, verdicts = version_of(page), self._settings.get("when"), []
        # A relative link that has moved with the page is no edit, and neither is one that still leads where it did.
        for url in dict.fromkeys([source.get("url", source["key"]), line["origin"].get("url", source["key"])]):
            moved = line | {"origin": line["origin"] | {"url": url}}
            pages = pages_today(self._store, self._track, source["key"], moved)
            then = _with_text_of(pages[0], last) if pages else last
            old = then.load()
            is_same_document = has_moved and differences.is_same_document(old, new)
            if not is_same_document and not (when and conditions.met(when, old, new, compare(old, new), then.told)):
                return None
            found = verdict.judge(page, source, then, entry | {"cause": "source"}, self._settings)
            if found["change"] != "held" and (found.get("cause") != "source" or found.get("minor")):
                return None
            verdicts.append(found)
        return verdicts[0]

    def _despite_frames(self, page: Page, source: Source, last: StoredVersion, entry: SourceEntry) -> Verdict | None:
        """Return the verdict on a page whose frames are read for the first time. Only an edit outside them is news."""
        narrow = without_new_frames(source, partial(self._body, source))
        if not narrow or not narrow.get("pages"):
            return None
        edit = verdict.judge(page | narrow["pages"][0], narrow, last, entry, self._settings)
        if edit["change"] == "unchanged":
            return verdict.judge(page, source | {"widened": True}, last, entry, self._settings)
        return edit

    def _place(self, page: Page, source: Source, items: FeedItems | None) -> None:
        """Give a page its key, its address and its path, and the number of its last revision if it has one."""
        kind = self._kind
        key = page["key"] = page.get("key", "") if kind.has_items else source["key"] if kind.has_listing else ""
        named_after = page.get("source", key) if kind.has_items else key
        is_key_relative = kind.lists_folders or kind.lists_files
        page.setdefault("source", source.get("url", key) if is_key_relative else source["key"])
        page.pop("previous", None)
        entry = self._state.pages.get(key)
        if entry is None:  # it may take over the file and the past of a page that has left the track
            gone = items.former_key(page) if items else self._heirs.get(key)
            if gone is not None and gone in self._state.pages:
                page["replaces"], entry = gone, self._state.pages[gone]
        if entry:
            page.update({"path": entry["path"], "previous": entry["revision"]})
        elif kind.has_one_page:
            page["path"] = f"{self._state.name}.md"
        else:
            page["path"] = self._names.claim(names.wanted(named_after, source["kind"]), key)

    def _last(self, source: Source, page: Page) -> StoredVersion:
        line = self._store.journal.find(page["previous"])
        if line is None:  # it then counts as a version without text
            blank = page | {"change": "added", "note": "", "title": "", "units": []}
            names: ObjectNames = {"text": "", "units": "", "source": ""}
            line = {"revision": page["previous"], **revisions.line_of(self._track, source, blank, names, 0)}
        entry = self._state.pages[page.get("replaces", page["key"])]
        return self._version(source, line)._replace(is_lost="lost" in entry, body=partial(self._body, source))

    def _without_replay(self, source: Source, entry: SourceEntry, line: Line) -> Page | None:
        """Return what new rules make of the last version, if no replay has stored that.

        A user's own pipeline and a saved stream have no replay, and the new rules must not be news there either.
        """
        is_outdated = "rules" in entry and entry["rules"] != self._track.rules_digest
        counts_bytes = self._settings.get("raw")  # other bytes are then news, whatever the rules make of them
        if not is_outdated or counts_bytes or source.get("stored") or verdict.cause_of(source, entry) == "rules":
            return None
        return next(iter(pages_today(self._store, self._track, source["key"], line)), None)

    def _removed(self, source: Source, page: Page, entry: SourceEntry) -> StoredVersion | None:
        """Return the last version of a page that is coming back after its source had removed it."""
        if self._kind.has_items or "baseline" in entry or "cause" in entry:
            return None
        removal = next(self._history.lines_at(page["path"]), None)
        if not removal or (removal["change"], removal["cause"], removal["key"]) != ("removed", "source", page["key"]):
            return None
        line = self._store.journal.find(removal.get("previous", 0))
        return self._version(source, line)._replace(was_removed=True) if line and "objects" in line else None

    @cached_property
    def _history(self) -> "History":
        from turbo.store.history import History

        return History(self._store)

    def _version(self, source: Source, line: Line) -> StoredVersion:
        text, units = partial(self._text, source, line["objects"]), partial(self._units, source, line)
        return StoredVersion(line, text, units, partial(self._earlier, source, line))

    def _earlier(self, source: Source, line: Line) -> Iterator[StoredVersion]:
        while (older := self._before(line)) and "objects" in older:
            yield self._version(source, line := older)

    def _before(self, line: Line) -> Line | None:
        """Return the page's version before a line, under its old name if the track was renamed in between."""
        find = self._store.journal.find
        if "renamed_from" in line and (gone := find(line["revision"] - 1)) and gone.get("renamed_to") == line["path"]:
            line = gone
        return find(line.get("previous", 0))

    def _body(self, source: Source) -> bytes:
        entry = self._state.sources.get(source["key"], {})
        try:
            return self._store.last_body(self._state.name, source["key"], entry) if "digest" in entry else b""
        except Failure:
            return b""

    def _text(self, source: Source, objects: ObjectNames) -> str:
        try:
            return self._store.objects.text(objects["text"])
        except Failure as failure:
            source["warning"] = f"the last version cannot be read: {failure}"
            return ""

    def _units(self, source: Source, line: Line) -> Units | None:
        try:
            return versions.units(self._store.objects, line)
        except Failure as failure:
            source["warning"] = f"the last version cannot be read: {failure}"
            return None
