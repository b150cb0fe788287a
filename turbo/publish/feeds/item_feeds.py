"""A track's new items as a feed, with an entry for each."""

from collections import Counter
from collections.abc import Iterator
from html import escape

from turbo.compare.summary import clipped
from turbo.model.journal_lines import Line
from turbo.publish.feeds import wording
from turbo.publish.feeds.catalog import Selection, selecting
from turbo.publish.feeds.entries import Feeds
from turbo.publish.feeds.formats import Entry, Feed
from turbo.publish.items import Item

KEY = "items"  # the first part of such a feed's address
ITEMS = 500

_TEXT_LENGTH = 2000


def name_of(track: str) -> Selection:
    """Return what gives the feed its address, its file and its id."""
    return selecting(KEY, track)


def feed(feeds: Feeds, track: str, address: str, server: str, since: int = 0) -> Feed:
    """Return the items that the track's last news has brought, newest first. Revisions up to `since` are left out."""
    selection, entries = selecting("track", track), dict[str, Entry]()
    for line in feeds.lines(selection):
        if line["revision"] > since and len(entries) < ITEMS:
            for entry in _entries(feeds, line, server):
                entries.setdefault(entry.id, entry)
    empty = feeds.empty(name_of(track), address, server)
    return empty._replace(title=f"New in {feeds.title(selection)}", entries=list(entries.values())[:ITEMS])


def _entries(feeds: Feeds, line: Line, server: str) -> Iterator[Entry]:
    if feeds.is_too_large(line):  # it may have brought items, so the reader is at least told to look
        yield feeds.entry(line, Selection(), server)
    source, seen = wording.link_to(line.get("source", "")), Counter[tuple[str, str]]()
    is_new_page = line["change"] == "added" and line.get("key")
    for item in [Item(wording.title_of(line), source)] if is_new_page else feeds.new_items(line):
        seen[item.title, item.link] += 1
        # A link shows that an item which comes back is the same one. Without it, this may be another outage.
        place = line.get("source", "") if item.link else feeds.id_of(line)
        text = clipped(item.text or item.title, _TEXT_LENGTH)
        yield Entry(
            id=feeds.id_for(f"{place} {item.link} {seen[item.title, item.link]} {item.title}"),
            title=item.title,
            time=line["time"],
            track=line["track"],
            summary=text,
            html=f"<p>{escape(text, quote=False)}</p>",
            link=item.link or source,
            source=source,
        )
