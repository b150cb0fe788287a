"""A sitemap's listing: XML in any namespace, indexes within indexes, text, gzip, and feeds used as sitemaps."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from turbo import tracks, urls, xmltree
from turbo.encoding import decode
from turbo.errors import Failure
from turbo.fetch import sizes
from turbo.fetch.reading import Reader
from turbo.tracks import Track

MAX_FILES = 50  # besides the one that the track names

_ENTRIES = {"urlset": "url", "sitemapindex": "sitemap", "rss": "item", "RDF": "item", "feed": "entry"}
_DATES = ("lastmod", "updated", "pubDate", "date")


class Entry(NamedTuple):
    url: str  # as listed
    lastmod: str = ""  # compared as text, since sites invent their own forms


class Listing:
    def __init__(self) -> None:
        self.pages: dict[str, Entry] = {}  # by key, in the sitemap's order
        self.failure: Failure | None = None  # of a file in the index
        self.unread = 0  # files beyond the limit

    @property
    def complete(self) -> bool:
        return self.failure is None and not self.unread


def read(reader: Reader, track: Track, listing: Listing) -> Iterator[None]:
    """Fill the listing, pausing after each file so that the host's other tracks get their turn."""
    home = reader.home()
    queue, seen, hosts, files, found = deque([home]), {home}, {urls.host_of(home)}, 0, 0
    while queue and files <= MAX_FILES:
        url = queue.popleft()
        files += 1
        try:
            file = reader.file(url, max(sizes.SITEMAP, track.settings.get("max_size", 0)), {}, unpack=True, plain=True)
            is_index, entries = parse(file.data or b"", file.content_type)
        except Failure as failure:
            if url == home:
                raise
            listing.failure = listing.failure or Failure(
                f"{reader.masked(url)}: {failure}", transient=failure.transient
            )
            continue
        if url == home:
            hosts |= {urls.host_of(file.url), reader.masked(urls.host_of(home))}
        for entry in entries:
            listed = entry.url if urls.is_web(entry.url) and " " not in entry.url else urls.resolve(file.url, entry.url)
            if is_index and listed not in seen and urls.is_web(listed):
                seen.add(listed)
                queue.append(listed)
            elif not is_index and urls.is_web(listed) and urls.host_of(listed) in hosts:
                found += 1
                key = urls.without_tracking(urls.without_login(listed).partition("#")[0])
                if tracks.includes(track.settings, key):
                    listing.pages.setdefault(key, entry._replace(url=key if key == listed else listed))
        yield
    listing.unread = len(queue)
    if not listing.pages:
        host = reader.masked(urls.host_of(home))
        reason = "include and exclude leave none of the sitemap's pages" if found else None
        raise listing.failure or Failure(reason or f"the sitemap lists no pages on its own host, {host}")


def parse(data: bytes, content_type: str = "") -> tuple[bool, list[Entry]]:
    """Whether the file is an index, and its entries."""
    start = decode(data[:1024], content_type).lstrip()
    if not start.startswith("<"):
        lines = [line.strip() for line in decode(data, content_type).splitlines() if line.strip()]
        listed = [Entry(line) for line in lines if urls.is_web(line)]
        if len(listed) * 2 <= len(lines):
            raise Failure("this is no sitemap: neither XML nor a list of addresses")
        return False, listed
    if start[:14].lower().startswith(("<!doctype html", "<html")):
        raise Failure("this is a web page, not a sitemap", transient=True)
    root = xmltree.parse(data, content_type)
    kind = xmltree.local_name(root)
    if kind not in _ENTRIES:
        raise Failure(f"this is no sitemap: its root element is <{kind}>")
    entries = []
    for element in root.iter(f"{{*}}{_ENTRIES[kind]}"):
        fields: dict[str, str] = {}
        for child in element:
            if child.get("rel", "alternate") == "alternate" and child.get("hreflang") is None:
                fields.setdefault(xmltree.local_name(child), (child.text or child.get("href") or "").strip())
        if url := fields.get("loc") or fields.get("link"):
            entries.append(Entry(url, next((fields[name] for name in _DATES if name in fields), "")))
    return kind == "sitemapindex", entries
