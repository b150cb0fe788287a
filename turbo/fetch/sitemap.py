"""A sitemap's listing: XML in any namespace, indexes within indexes, text, gzip, and feeds used as sitemaps."""

import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from turbo.fetch import sizes
from turbo.fetch.reader import Reader
from turbo.model import tracks
from turbo.model.tracks import Track
from turbo.syntax import urls, xmltree
from turbo.syntax.encoding import decode
from turbo.system.errors import Failure

MAX_FILES = 50  # besides the one that the track names
MAX_PARTS = 4_000_000  # tags, entities and lines in a file; 50 MB of tiny ones would take gigabytes

_ENTRIES = {"urlset": "url", "sitemapindex": "sitemap", "rss": "item", "RDF": "item", "feed": "entry"}
_DATES = ("lastmod", "updated", "pubDate", "date")
_OPENING = re.compile(rb"<(?:\w+:)?(?:urlset|sitemapindex)[\s>]")
_CLOSING = re.compile(rb"</(?:\w+:)?(?:urlset|sitemapindex)\s*>")
_LOCATION = re.compile(rb"<(?:\w+:)?loc[\s>]")
_MAX_JUNK = 65536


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

    def add(self, key: str, entry: Entry) -> None:
        """A page that is listed twice has moved when either date has."""
        first = self.pages.setdefault(key, entry)
        if entry.lastmod not in first.lastmod and len(first.lastmod) < 200:
            self.pages[key] = first._replace(lastmod=f"{first.lastmod} {entry.lastmod}".strip())

    def fail(self, failure: Failure) -> None:
        """The first failure is told, unless a later one may pass, which earns the track a retry."""
        if self.failure is None or failure.transient > self.failure.transient:
            self.failure = failure


def read(reader: Reader, track: Track, listing: Listing) -> Iterator[None]:
    """Fill the listing, pausing after each file so that the host's other tracks get their turn."""
    home = reader.home()
    queue, seen, hosts, files, found = deque([home]), {home}, {urls.ascii_host_of(home)}, 0, 0
    while queue and files <= MAX_FILES:
        url = queue.popleft()
        files += 1
        try:
            file = reader.listing(url, max(sizes.SITEMAP, track.settings.get("max_size", 0)))
            is_index, entries = parse(file.data or b"", file.content_type)
        except Failure as failure:
            where = "" if url == home else f"{urls.without_login(url)}: "
            listing.fail(Failure(reader.masked(f"{where}{failure}"), transient=failure.transient))
            yield
            continue
        if url == home:
            hosts.add(urls.ascii_host_of(file.url))
        for listed, lastmod in entries:
            plain = urls.is_web(listed) and " " not in listed and listed.isprintable()
            address = listed if plain else urls.resolve(file.url, listed)
            if is_index and address not in seen and urls.is_web(address):
                seen.add(address)
                queue.append(address)
            elif not is_index and urls.is_web(address) and urls.ascii_host_of(address) in hosts:
                found += 1
                key = urls.without_tracking(reader.masked(urls.without_login(address)).partition("#")[0])
                if tracks.includes(track.settings, key):
                    listing.add(key, Entry(address, reader.masked(lastmod)))
        del file, entries  # many tracks may be waiting here
        yield
    listing.unread = len(queue)
    if not listing.pages:
        host = urls.host_of(track.address)
        reason = "include and exclude leave none of the sitemap's pages" if found else None
        raise listing.failure or Failure(reason or f"the sitemap lists no pages on its own host, {host}")


def parse(data: bytes, content_type: str = "") -> tuple[bool, list[Entry]]:
    """Whether the file is an index, and its entries."""
    if sum(map(data.count, b"<&\n\r")) > MAX_PARTS:
        raise Failure(f"the sitemap has over {MAX_PARTS:,} tags and lines")
    try:
        return _parse(data, content_type)
    except Failure:
        if (bare := _without_junk(data, content_type)) is None:
            raise
    return _parse(bare, "text/xml; charset=utf-8")


def _without_junk(data: bytes, content_type: str) -> bytes | None:
    """A script's warning may stand before the XML, and a cache's stamp after it. Junk never holds an entry."""
    if not _OPENING.search(data, 0, _MAX_JUNK):
        return None
    data = xmltree.mended(data, content_type)
    opening, closing = _OPENING.search(data), _CLOSING.search(data, max(0, len(data) - _MAX_JUNK))
    if not opening or not closing or _LOCATION.search(data[: opening.start()] + data[closing.end() :]):
        return None
    if _OPENING.search(data, closing.end()) or re.search(rb"(?i)<(?:html|body)\b", data[: opening.start()]):
        return None  # a second sitemap that was cut short, or a page that quotes one
    return b"\n" * data.count(b"\n", 0, opening.start()) + data[opening.start() : closing.end()]


def _parse(data: bytes, content_type: str) -> tuple[bool, list[Entry]]:
    start = decode(data[:65536], content_type).replace("\ufeff", "").lstrip()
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
            is_picture = child.prefix in ("image", "video")  # its loc is sometimes left outside its wrapper
            if child.get("rel", "alternate") == "alternate" and child.get("hreflang") is None and not is_picture:
                fields.setdefault(xmltree.local_name(child), (child.text or "").strip() or child.get("href", ""))
        if url := fields.get("loc") or fields.get("link"):
            url = url.replace("&amp;", "&")  # escaped twice, or once inside CDATA
            entries.append(Entry(url, next((fields[name] for name in _DATES if name in fields), "")))
    return kind == "sitemapindex", entries
