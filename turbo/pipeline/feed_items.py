"""A feed's items against the stored ones, where an item's key and last text alone would make false news."""

import re
from collections import defaultdict
from functools import cached_property

from turbo.compare import names
from turbo.model.journal_lines import Line
from turbo.model.pages import Page, text_digest
from turbo.model.records import Source
from turbo.model.tracks import Track
from turbo.pipeline.old_bodies import pages_today
from turbo.store import Store
from turbo.store.state import TrackState
from turbo.syntax import likeness, urls
from turbo.system.errors import Failure


class FeedItems:
    """The items of one answer of a feed."""

    def __init__(self, track: Track, source: Source, state: TrackState, store: Store) -> None:
        self._track, self._source, self._state, self._store = track, source, state, store
        self._claimed: set[str] = set()  # the keys of stored items that an item has taken over
        self._converted: dict[str, list[Page]] = {}  # older answers, by their digests

    def former_key(self, page: Page) -> str | None:
        """Return the key of the stored item that this one is, although its own key is new.

        Feeds renew ids, hosts and tokens, so an item with the link, title and text of one that left is that item. With
        an edited text it still is, unless other items have that link and title too.
        """
        twins = self._keys_by_heading[_heading(page["source"], page.get("title", ""))]
        lines = self._departed_like(page)
        if any(key in self._state.pages for key in twins):  # their keys last, so a new key is a new item
            lines = [line for line in lines if names.may_be_one_item(line["key"], page["key"])]
        found = next((line for line in lines if _has_text(line, page)), None)
        if not found and len(lines) == 1 and len(twins) == 1 and self._is_edit(lines[0], page):
            found = lines[0]
        if not found:
            return None
        self._claimed.add(found["key"])
        return found["key"]

    def differs_only_by_rules(self, page: Page) -> bool:
        """Whether the item is as it was, and was off the feed when new rules converted the others again."""
        source = self._source
        line = self._store.journal.find(page["previous"]) if "previous" in page else None
        if not line or source.get("stored") == "last" or (_has_text(line, page) and line["title"] == page.get("title")):
            return False
        if line["origin"].get("rules") == self._track.rules_digest:
            return False
        then = (old for old in self._converted_again(line) if old.get("key") == line["key"])
        return any((old["title"], old["text"]) == (page.get("title"), page["text"]) for old in then)

    @cached_property
    def _keys_by_heading(self) -> dict[tuple[str, str], list[str]]:
        keys = defaultdict(list)
        for page in self._source["pages"]:
            keys[_heading(page.get("source", self._source["key"]), page.get("title", ""))].append(page.get("key", ""))
        return keys

    @cached_property
    def _departed_keys(self) -> dict[int, str]:
        """The keys of the stored items that the feed no longer has, by their last revisions."""
        present = {page.get("key") for page in self._source["pages"]}
        return {entry["revision"]: key for key, entry in self._state.pages.items() if key not in present}

    @cached_property
    def _departed_by_mark(self) -> dict[str, set[int]]:
        """Those revisions by what the state knows of each item, so that few lines of the journal are read."""
        revisions = defaultdict(set)
        for revision, key in self._departed_keys.items():
            for mark in _marks(key, self._state.pages[key]["path"]):
                revisions[mark].add(revision)
        return revisions

    def _departed_like(self, page: Page) -> list[Line]:
        """Return the last lines of the items that have left and had this link and title, the latest first."""
        path = names.first_choice(self._track.name, page["source"], self._track.kind)
        revisions = {one for mark in _marks(page["key"], path) for one in self._departed_by_mark.get(mark, ())}
        free = (one for one in sorted(revisions, reverse=True) if self._departed_keys[one] not in self._claimed)
        heading = _heading(page["source"], page.get("title", ""))
        lines = filter(None, map(self._store.journal.find, free))
        alike = (line for line in lines if _heading(line["source"], line["title"]) == heading)
        return [line | {"key": self._departed_keys[line["revision"]]} for line in alike]  # it may have changed since

    def _is_edit(self, line: Line, page: Page) -> bool:
        is_named_alike = bool(line["title"]) or names.may_be_one_item(line["key"], page["key"])
        if line["source"] != page["source"] or not is_named_alike:
            return False
        try:
            return likeness.is_edit_of(self._store.objects.text(line["objects"]["text"]), page["text"])
        except Failure:
            return False

    def _converted_again(self, line: Line) -> list[Page]:
        """Return `pages_today`, converting each answer once: many items came from the same one."""
        digest = line["objects"]["source"]
        if digest not in self._converted:
            self._converted[digest] = pages_today(self._store, self._track, self._source["key"], line)
        return self._converted[digest]


def _has_text(line: Line, page: Page) -> bool:
    return line["objects"]["text"] == text_digest(page)


def _heading(link: str, title: str) -> tuple[str, str]:
    return _without_host(link), title


def _without_host(link: str) -> str:
    """Return a link without its host and tokens, and any other name as it is."""
    return likeness.without_tokens(re.sub(r"^[^/]*//[^/?#]*", "", link)) if urls.is_web(link) else link


def _marks(key: str, path: str) -> tuple[str, str]:
    """Return the start of an item's key, and its path without the suffix that sets it apart from a namesake."""
    return _without_host(key.partition(" ")[0]), re.sub(r"(?:-[0-9a-f]{6})*\.md$", "", path).casefold()
