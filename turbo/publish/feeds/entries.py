"""A selection's news as a feed."""

import heapq
import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from html import escape
from itertools import islice, takewhile
from urllib.parse import quote

from turbo.compare.summary import beyond, counted, listed
from turbo.model.journal_lines import Line
from turbo.publish import items, versions
from turbo.publish.feeds import identity, rows, troubles, wording
from turbo.publish.feeds.catalog import Catalog, Selection
from turbo.publish.feeds.formats import Entry, Feed
from turbo.publish.feeds.troubles import Trouble
from turbo.publish.items import Item
from turbo.publish.repositories.links import browse_url
from turbo.store import events
from turbo.store.users import Start
from turbo.system.errors import Failure

ENTRIES = 50
LISTED_ITEMS = 30  # in one entry


class Feeds:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self.installation = identity.installation(catalog.store)
        self._versions = lru_cache(4096)(self._find_versions)
        self._diff = lru_cache(2048)(self._make_diff)
        self._items = lru_cache(512)(self._find_items)
        self._events = lru_cache(1)(lambda size: troubles.recorded(catalog))

    def feed(self, selection: Selection, address: str, server: str) -> Feed:
        """Return a feed. `server` is the web pages' address, or empty."""
        entries = [self.entry(one, selection, server) for one in self.told(selection)]
        return self.empty(selection, address, server)._replace(entries=entries)

    def empty(self, selection: Selection, address: str, server: str) -> Feed:
        name = self.id_for(Selection(tuple(sorted(selection.pairs))).address())
        return Feed(name, f"turbo: {self.title(selection)}", address, server and f"{server}/", [])

    def title(self, selection: Selection) -> str:
        return self._catalog.title(selection)

    def told(self, selection: Selection) -> list[Line | Trouble]:
        """Return all that a feed holds, newest first."""
        lines, past = self.lines(selection), self._events(events.size(self._catalog.store.folder))
        names = troubles.tracks_of(self._catalog, selection) if past else set()
        own = [one for one in past if one.event["track"] in names][-ENTRIES:]
        untold = list(troubles.untold(own, lines, self._catalog.starts(selection)))
        both: list[Iterable[Line | Trouble]] = [reversed(untold), lines]
        return list(islice(heapq.merge(*both, key=time_of, reverse=True), ENTRIES))

    def lines(self, selection: Selection) -> list[Line]:
        """Return the revisions that a feed holds, newest first. A user's has none from before the user's start."""
        query, starts = self._catalog.query(selection)._replace(news_only=True), self._catalog.starts(selection)
        if not starts:
            return self._catalog.find(query, ENTRIES)
        earliest = min(starts.values()).revision
        recent = takewhile(lambda line: line["revision"] > earliest, self._catalog.lines(query))
        own = (line for line in recent if line["revision"] > starts.get(line["track"], Start()).revision)
        return list(islice(own, ENTRIES))

    def id_of(self, told: Line | Trouble) -> str:
        """Return an entry's id. It covers the time, since a restored state folder gives its numbers out again."""
        number = f"event {told.offset}" if isinstance(told, Trouble) else told["revision"]
        return self.id_for(f"{number} {time_of(told)}")

    def id_for(self, name: str) -> str:
        return uuid.uuid5(self.installation, name).urn

    def entry(self, told: Line | Trouble, selection: Selection, server: str) -> Entry:
        if isinstance(told, Trouble):
            return self._trouble_entry(told, server)
        return self._news_entry(told, selection, server)

    def _trouble_entry(self, trouble: Trouble, server: str) -> Entry:
        name, (gist, said) = trouble.event["track"], troubles.wording(trouble.event)
        source = wording.link_to(self._catalog.tracks[name].key)
        return Entry(
            id=self.id_of(trouble),
            title=f"{self._catalog.long_label(name)}: {gist}",
            time=time_of(trouble),
            track=name,
            summary=said,
            html=f"<p>{escape(said, quote=False)}</p>",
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
        new, gist = self.new_items(line), wording.gist(line)
        titles = listed([item.title for item in new], ", ", 100)
        html = [*_as_list(new), *(f"<p>{escape(text, quote=False)}</p>" for text in said)]
        html.append(self._changes(line["revision"]))
        html.append(f"<p>{' · '.join([f'{wording.sizes(line)} lines', *footer])}</p>")
        own_commits = map(commits.get, selection.values("repository"))
        return Entry(
            id=self.id_of(line),
            title=f"{wording.title_of(line)}: {gist if titles in gist else f'{titles} ({gist})'}",
            time=line["time"],
            track=line["track"],
            summary=f"{' '.join(said)} ({wording.sizes(line)})",
            html="\n".join(html),
            link=next(filter(None, [*own_commits, page, *commits.values(), source]), ""),
            source=source,
        )

    def new_items(self, line: Line) -> list[Item]:
        """Return the items that a revision brought. Its objects are looked for every time, as for its edit."""
        with suppress(Failure, OSError):
            if not versions.are_too_large(self._catalog.store.objects, *self._versions(line["revision"])):
                return self._items(line["revision"])
        return []

    def is_too_large(self, line: Line) -> bool:
        with suppress(Failure, OSError):
            return versions.are_too_large(self._catalog.store.objects, *self._versions(line["revision"]))
        return False

    def _find_items(self, revision: int) -> list[Item]:
        line = self._versions(revision)[1]
        return items.turnover(self._catalog.store, line).came if line else []

    def _changes(self, revision: int) -> str:
        """Draw a revision's edit. Its objects are looked for every time, so that the cache outlives no purge."""
        with suppress(Failure, OSError):
            if versions.are_too_large(self._catalog.store.objects, *self._versions(revision)):
                return "<p>The page is too large to compare in a feed.</p>"
            return self._diff(revision)
        return "<p>The text of this change is not available.</p>"

    def _find_versions(self, revision: int) -> tuple[Line | None, Line | None]:
        line = self._catalog.store.journal.find(revision)
        return line and self._catalog.before(line), line

    def _make_diff(self, revision: int) -> str:
        shown, more = rows.cut(versions.edits(self._catalog.store.objects, *self._versions(revision)))
        rest = f"<p>… and {counted(more, 'more block')}.</p>" if more else ""
        return f"<blockquote>{''.join(_paragraphs(shown))}{rest}</blockquote>" if shown else ""


def time_of(told: Line | Trouble) -> str:
    return told.event["time"] if isinstance(told, Trouble) else told["time"]


def _as_list(new: list[Item]) -> Iterator[str]:
    titles = [(escape(item.title, quote=False), escape(item.link)) for item in new[:LISTED_ITEMS]]
    shown = [f'<a href="{link}">{title}</a>' if link else title for title, link in titles]
    if rest := new[LISTED_ITEMS:]:
        shown.append(f"… and {counted(len(rest), 'more new item')}.")
    if shown:
        yield f"<ul><li>{'</li><li>'.join(shown)}</li></ul>"


def _paragraphs(shown: list[rows.Row]) -> Iterator[str]:
    section = ""
    for row in shown:
        if row.section not in (section, "") and row.block != "heading":
            yield f"<p><b>{escape(row.section, quote=False)}</b></p>"
        section = row.section
        text = "".join(rows.marked(*piece) for piece in row.pieces).replace("</del><ins", "</del> <ins")
        text = f"<i>Moved:</i> {text}" if row.kind == "moved" else text
        yield f"<pre>{text}</pre>" if row.block == "code" else f"<p>{text}</p>"
