"""A sitemap's listing, gathered from its files: an index, the indexes within it, and what they name."""

import re
from collections import deque
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import NamedTuple

from turbo.fetch import sizes
from turbo.fetch.reader import Reader
from turbo.fetch.sitemap_file import Entry, Kind, NoSitemap, parse
from turbo.model import digests, tracks
from turbo.model.records import Known
from turbo.model.tracks import Track
from turbo.syntax import urls
from turbo.system.errors import Failure

MAX_FILES = 50  # besides the one that the track names

_XML_FILE = re.compile(r"(?i)\.xml(?:\.gz)?(?:\?|$)")
_GZIPPED = re.compile(r"(?i)(?:\.xml|sitemap[^/.]*(?:\.txt)?)\.gz(?:\?|$)")


class _Child(NamedTuple):
    """A sitemap that is listed as if it were a page."""

    key: str  # which it would have as a page
    digest: str  # of its body
    pages: list[str]  # the keys that it has added to the listing, itself or through other files


class Listing:
    def __init__(self) -> None:
        self.pages: dict[str, Entry] = {}  # by key, in the sitemap's order
        self.failure: Failure | None = None  # of a file in the index
        self.unread = 0  # files beyond the limit
        self.has_feed = False  # which lists only recent pages
        self.is_open_ended = False  # a file of it may have been cut short unseen
        self.empty_files: list[str] = []
        self.children: list[_Child] = []

    def relisted(self, known: Mapping[str, Known]) -> Iterator[str]:
        """Yield the child sitemaps that were stored as pages until now, and the pages that now take their place.

        A child that has changed meanwhile may list pages that are really new, so those are left to be news.
        """
        for child in self.children:
            if child.key in known:
                yield child.key
                if known[child.key].get("digest", child.digest) == child.digest:
                    yield from (key for key in child.pages if key not in known)

    def is_complete(self, empty_before: Collection[str]) -> bool:
        """Say whether a page that is not listed has left the site.

        A file is often empty while the site writes it anew, so it is believed only if it was empty last time too.
        """
        newly_empty = any(file not in empty_before for file in self.empty_files)
        return not (self.failure or self.unread or self.has_feed or newly_empty)

    def add(self, key: str, entry: Entry) -> None:
        """Add a page. One that is listed twice counts as changed when either of its dates changes."""
        first = self.pages.setdefault(key, entry)
        if entry.lastmod not in first.lastmod and len(first.lastmod) < 200:
            self.pages[key] = first._replace(lastmod=f"{first.lastmod} {entry.lastmod}".strip())

    def fail(self, failure: Failure) -> None:
        """Keep the first failure. A later one replaces it only if it may pass, so that the track is retried."""
        if self.failure is None or failure.transient > self.failure.transient:
            self.failure = failure


def read(reader: Reader, track: Track, listing: Listing) -> Iterator[None]:
    """Fill the listing, pausing after each file so that the host's other tracks get their turn."""
    walk, files = _Walk(reader, track, listing), 0
    while walk.queue and files <= MAX_FILES:
        walk.read_next()
        files += 1
        yield
    listing.unread = len(walk.queue)
    if not listing.pages:
        host = urls.host_of(track.address)
        reason = "include and exclude leave none of the sitemap's pages" if walk.found else None
        raise listing.failure or Failure(reason or f"the sitemap lists no pages on its own host, {host}")


class _Walk:
    """The way through a sitemap's files, breadth first."""

    def __init__(self, reader: Reader, track: Track, listing: Listing) -> None:
        self._reader, self._settings, self._listing, self._home = reader, track.settings, listing, reader.home()
        self._seen, self._hosts = {self._home}, {urls.ascii_host_of(self._home)}
        self._suspects: dict[str, Entry] = {}  # listed as pages, but named like sitemaps
        self._children: dict[str, _Child] = {}  # for each file, the suspect that has led to it
        self.queue = deque([self._home])
        self.found = False  # a page on the sitemap's host, wanted or not

    def read_next(self) -> None:
        url = self.queue.popleft()
        try:
            file = self._reader.listing(url, max(sizes.SITEMAP, self._settings.get("max_size", 0)))
            kind, entries = parse(file.data or b"", file.content_type)
        except Failure as failure:
            if url in self._suspects and isinstance(failure, NoSitemap):
                self._add_page(self._suspects[url])
            else:
                where = "" if url == self._home else f"{urls.without_login(url)}: "
                self._listing.fail(failure.reworded(self._reader.masked(f"{where}{failure}")))
            return
        if url in self._suspects and kind == "feed":
            self._add_page(self._suspects[url])
            return
        if url == self._home:
            self._hosts.add(urls.ascii_host_of(file.url))
        self._listing.has_feed |= kind == "feed"
        is_xml = (file.data or b"").rstrip().endswith(b">")  # which would not parse if it were cut short
        self._listing.is_open_ended |= file.is_open_ended and not is_xml
        if not entries:
            self._listing.empty_files.append(self._reader.key_of(url))
        if url in self._suspects and url not in self._children:
            self._children[url] = _Child(self._reader.key_of(url), digests.of_bytes(file.data or b""), [])
            self._listing.children.append(self._children[url])
        pages, files = len(self._listing.pages), len(self.queue)
        self._take(kind, [Entry(_absolute(listed, file.url), lastmod) for listed, lastmod in entries])
        if child := self._children.get(url):
            child.pages.extend(islice(self._listing.pages, pages, None))
            self._children |= dict.fromkeys(islice(self.queue, files, None), child)

    def _take(self, kind: Kind, entries: list[Entry]) -> None:
        likely = _like_sitemaps([entry.url for entry in entries]) if kind == "pages" else set()
        not_excluded = partial(tracks.includes, {"exclude": self._settings.get("exclude", [])})
        suspects = set(filter(not_excluded, likely))
        for entry in entries:
            if not urls.is_web(entry.url):
                continue
            if kind == "index":
                self._follow(entry.url)
            elif urls.ascii_host_of(entry.url) not in self._hosts:
                continue
            elif kind == "pages" and (entry.url in self._seen or entry.url in suspects):
                if entry.url not in self._seen:
                    self._suspects[entry.url] = entry
                self._follow(entry.url)
            else:
                self._add_page(entry)

    def _follow(self, url: str) -> None:
        if url not in self._seen:
            self._seen.add(url)
            self.queue.append(url)

    def _add_page(self, entry: Entry) -> None:
        self.found = True
        if tracks.includes(self._settings, key := self._reader.key_of(entry.url)):
            self._listing.add(key, Entry(entry.url, self._reader.masked(entry.lastmod)))


def _like_sitemaps(listed: list[str]) -> set[str]:
    """Return the entries whose names suggest a sitemap. Some sites write their index, or a part of it, as a <urlset>.

    More files than could be followed are taken for a site's data, unless their names say otherwise.
    """
    files = [url for url in listed if _XML_FILE.search(url) or _GZIPPED.search(url)]
    named = {url for url in files if "sitemap" in urls.path_of(url).lower()}
    gzipped = list(filter(_GZIPPED.search, files))
    unnamed = files if len(files) == len(listed) <= MAX_FILES else gzipped
    return named.union(unnamed) if len(unnamed) <= MAX_FILES else named


def _absolute(listed: str, base: str) -> str:
    is_plain = urls.is_web(listed) and " " not in listed and listed.isprintable()
    return listed if is_plain else urls.resolve(base, listed)
