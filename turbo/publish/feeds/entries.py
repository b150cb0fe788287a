"""The entries of feeds: for a selection's news and trouble, and for a track's new items."""

import heapq
import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from html import escape
from itertools import islice, takewhile
from typing import NamedTuple
from urllib.parse import quote

from turbo.compare.summary import beyond, clipped, counted, listed
from turbo.model.journal_lines import Event, Line
from turbo.publish import rows, versions, wording
from turbo.publish.feeds import troubles
from turbo.publish.feeds.catalog import Catalog, Selection, selecting
from turbo.publish.feeds.formats import Entry, Feed
from turbo.publish.repositories.links import browse_url
from turbo.publish.versions import Excerpt, Item
from turbo.store import Store, events, paths
from turbo.store.users import Start
from turbo.system import files
from turbo.system.errors import Failure

ENTRIES = 50
LISTED_ITEMS = 30  # in one entry
ITEMS = 500  # entries in a feed of items
ITEMS_KEY = "items"  # the first part of such a feed's address

_ITEM_LENGTH = 2000


class Told(NamedTuple):
    """An entry that is yet to be made. That takes time, and a static feed may have it already."""

    id: str
    time: str
    revision: int  # 0 for an event
    entry: Callable[[], Entry]


class Feeds:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self.installation = _installation(catalog.store)
        self._compared = lru_cache(1024)(lambda at: versions.excerpt(catalog.store.objects, *catalog.versions(at)))
        self._events = lru_cache(1)(lambda size: troubles.recorded(catalog))

    def feed(self, selection: Selection, address: str, server: str) -> Feed:
        """Return a feed. `server` is the web pages' address, or empty."""
        entries = [one.entry() for one in self.told(selection, server)]
        return self.empty(selection, address, server)._replace(entries=entries)

    def of_items(self, track: str, address: str, server: str, since: int = 0) -> Feed:
        """Return the feed of the items that a track's last news has brought. Revisions up to `since` are left out."""
        selection, entries = selecting("track", track), dict[str, Entry]()
        for line in self._lines(selection):
            if line["revision"] > since and len(entries) < ITEMS:
                for entry in self._item_entries(line, server):
                    entries.setdefault(entry.id, entry)
        empty = self.empty(selecting(ITEMS_KEY, track), address, server)
        return empty._replace(title=f"New in {self._catalog.title(selection)}", entries=list(entries.values())[:ITEMS])

    def empty(self, selection: Selection, address: str, server: str) -> Feed:
        name = self._id_for(Selection(tuple(sorted(selection.pairs))).address())
        return Feed(name, f"turbo: {self._catalog.title(selection)}", address, server and f"{server}/", [])

    def told(self, selection: Selection, server: str) -> list[Told]:
        """Return all that a feed holds, newest first."""
        lines, past = self._lines(selection), self._events(events.size(self._catalog.store.folder))
        news = [
            Told(self._id_of(line), line["time"], line["revision"], partial(self._news_entry, line, selection, server))
            for line in lines
        ]
        troubled: list[Told] = []
        for event, offset in troubles.told_in(self._catalog, selection, past, lines):
            name = self._id_for(f"event {offset} {event['time']}")
            troubled.append(Told(name, event["time"], 0, partial(self._trouble_entry, event, name, server)))
        return list(islice(heapq.merge(reversed(troubled), news, key=lambda one: one.time, reverse=True), ENTRIES))

    def _lines(self, selection: Selection) -> list[Line]:
        """Return the revisions that a feed holds, newest first. A user's has none from before the user's start."""
        query, starts = self._catalog.query(selection)._replace(news_only=True), self._catalog.starts(selection)
        if not starts:
            return self._catalog.find(query, ENTRIES)
        earliest = min(starts.values()).revision
        recent = takewhile(lambda line: line["revision"] > earliest, self._catalog.lines(query))
        own = (line for line in recent if line["revision"] > starts.get(line["track"], Start()).revision)
        return list(islice(own, ENTRIES))

    def _id_of(self, line: Line) -> str:
        """Return an entry's id. It covers the time, since a restored state folder gives its numbers out again."""
        return self._id_for(f"{line['revision']} {line['time']}")

    def _id_for(self, name: str) -> str:
        return uuid.uuid5(self.installation, name).urn

    def _trouble_entry(self, event: Event, entry_id: str, server: str) -> Entry:
        name, (gist, said) = event["track"], troubles.wording(event)
        source = wording.link_to(self._catalog.tracks[name].key)
        return Entry(
            id=entry_id,
            title=f"{self._catalog.long_label(name)}: {gist}",
            time=event["time"],
            track=name,
            summary=said,
            html=_as_paragraph(said),
            link=f"{server}/tracks/{quote(name)}" if server else source,
            source=source,
        )

    def _news_entry(self, line: Line, selection: Selection, server: str) -> Entry:
        commits = {
            name: found
            for name, repository in self._catalog.repositories.items()
            if (found := browse_url(self._catalog.store.folder, repository, line["revision"]))
        }
        page, source = server and f"{server}/diff/{line['revision']}", wording.link_to(line.get("source", ""))
        links = {"The whole diff": page, **{f"Commit in {name}": to for name, to in commits.items()}, "Source": source}
        footer = [f'<a href="{escape(to)}">{escape(label)}</a>' for label, to in links.items() if to]
        said = [text for text in (line["note"], beyond(line["note"], line.get("detail") or "")) if text]
        excerpt, gist = self._excerpt(line), wording.gist(line)
        titles = listed([item.title for item in excerpt.came], ", ", 100)
        html = [*_as_list(excerpt.came), *map(_as_paragraph, said), _as_diff(excerpt)]
        html.append(f"<p>{' · '.join([f'{wording.sizes(line)} lines', *footer])}</p>")
        own_commits = map(commits.get, selection.values("repository"))
        return Entry(
            id=self._id_of(line),
            title=f"{wording.title_of(line)}: {gist if titles in gist else f'{titles} ({gist})'}",
            time=line["time"],
            track=line["track"],
            summary=f"{' '.join(said)} ({wording.sizes(line)})",
            html="\n".join(html),
            link=next(filter(None, [*own_commits, page, *commits.values(), source]), ""),
            source=source,
        )

    def _item_entries(self, line: Line, server: str) -> Iterator[Entry]:
        excerpt = self._excerpt(line)
        if excerpt == versions.TOO_LARGE:  # it may have brought items, so the reader is at least told to look
            yield self._news_entry(line, Selection(), server)
        source, seen = wording.link_to(line.get("source", "")), Counter[tuple[str, str]]()
        is_new_page = line["change"] == "added" and line.get("key")
        for item in [Item(wording.title_of(line), source)] if is_new_page else excerpt.came:
            seen[item.title, item.link] += 1
            # A link shows that an item which comes back is the same one. Without it, this may be another outage.
            place = line.get("source", "") if item.link else self._id_of(line)
            text = clipped(item.text or item.title, _ITEM_LENGTH)
            yield Entry(
                id=self._id_for(f"{place} {item.link} {seen[item.title, item.link]} {item.title}"),
                title=item.title,
                time=line["time"],
                track=line["track"],
                summary=text,
                html=_as_paragraph(text),
                link=item.link or source,
                source=source,
            )

    def _excerpt(self, line: Line) -> Excerpt:
        """Return a revision's excerpt. Its objects are looked for every time, so that the cache outlives no purge."""
        try:
            is_too_large = versions.are_too_large(
                self._catalog.store.objects, *self._catalog.versions(line["revision"])
            )
            return versions.TOO_LARGE if is_too_large else self._compared(line["revision"])
        except (Failure, OSError):
            return versions.LOST


def _installation(store: Store) -> uuid.UUID:
    """Return the random id of this state folder, which is made on first use. No address or folder decides an id."""
    path = paths.feed_id(store.folder)

    def stored() -> uuid.UUID | None:
        with suppress(FileNotFoundError, ValueError):
            return uuid.UUID(path.read_text("ascii").strip())
        return None

    if found := stored():
        return found
    store.prepare()
    with store.journal.locked():
        found = stored() or uuid.uuid4()
        files.replace(path, f"{found}\n".encode(), store.temporary(".journal"))
        files.sync_folder(store.folder)
    return found


def _as_paragraph(text: str) -> str:
    return f"<p>{escape(text, quote=False)}</p>"


def _as_list(new: Sequence[Item]) -> Iterator[str]:
    titles = [(escape(item.title, quote=False), escape(item.link)) for item in new[:LISTED_ITEMS]]
    shown = [f'<a href="{link}">{title}</a>' if link else title for title, link in titles]
    if rest := new[LISTED_ITEMS:]:
        shown.append(f"… and {counted(len(rest), 'more new item')}.")
    if shown:
        yield f"<ul><li>{'</li><li>'.join(shown)}</li></ul>"


def _as_diff(excerpt: Excerpt) -> str:
    if not excerpt.rows:
        return excerpt.lack and _as_paragraph(excerpt.lack)
    html, section = [], ""
    for row in excerpt.rows:
        if row.section not in (section, "") and row.block != "heading":
            html.append(f"<p><b>{escape(row.section, quote=False)}</b></p>")
        section = row.section
        text = "".join(rows.marked(*piece) for piece in row.pieces).replace("</del><ins", "</del> <ins")
        text = f"<i>Moved:</i> {text}" if row.kind == "moved" else text
        html.append(f"<pre>{text}</pre>" if row.block == "code" else f"<p>{text}</p>")
    if excerpt.more:
        html.append(f"<p>… and {counted(excerpt.more, 'more block')}.</p>")
    return f"<blockquote>{''.join(html)}</blockquote>"
