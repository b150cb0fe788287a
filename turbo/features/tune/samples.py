"""The bodies that `turbo tune` learns from: some read just now, and those behind the track's last revisions."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from turbo.convert import formats
from turbo.convert.body import Body
from turbo.fetch import crawl, folder, sitemap, sources
from turbo.fetch.reader import Reader
from turbo.fetch.web import Web
from turbo.model.journal_lines import Line, Origin
from turbo.model.records import Source, is_source
from turbo.model.state_entries import SourceEntry
from turbo.model.tracks import Track
from turbo.pipeline import dry_run, pool
from turbo.store import Store
from turbo.system import clock
from turbo.system.errors import Failure

SAMPLE = 3  # pages of a sitemap
MAX_REVISIONS = 40
MAX_GUARDS = 20  # further pages of a sitemap, as they are stored
MAX_STORED = 40 << 20  # bytes


class Stored:
    """What the state folder holds of a track."""

    def __init__(self, store: Store, track: Track) -> None:
        self._store, self._track = store, track
        self._bodies: dict[tuple[str, str], Body] = {}
        self.state = store.load(track.name)
        own = (line for line in store.journal.newest_first() if line["track"] == track.name)
        self.lines = list(
            islice((line for line in own if "objects" in line and line["cause"] != "archive"), MAX_REVISIONS)
        )

    def bodies(self) -> dict[str, list[Body]]:
        """Return the stored bodies by their sources' keys, oldest first."""
        found: dict[str, list[Body]] = {}
        for line in self.lines:
            for version in (line, self._before(line)):
                if version and (body := self._body(version)):
                    found.setdefault(self._key(version["origin"]["key"]), []).append(body)
        found = {key: sorted(dict.fromkeys(each[::-1]), key=lambda body: body.time or 0) for key, each in found.items()}
        keys = sorted(self.state.sources, key=lambda key: key not in found)
        for key in keys[: len(found) + MAX_GUARDS]:
            with suppress(Failure, KeyError):
                entry, each = self.state.sources[key], found.get(self._key(key), [])
                data = self._store.last_body(self._track.name, key, entry)
                if not each or each[-1].data != data:
                    time = entry.get("fetched") or clock.from_seconds(entry.get("read", 0))
                    found[self._key(key)] = [*each, self._made(data, entry, key, time)]
        return found

    def edits(self) -> Iterator[tuple[Line, Body, Body]]:
        """Yield each change that the source made, oldest first, with the bodies before and after it."""
        for line in reversed(self.lines):
            if line["change"] == "changed" and line["cause"] == "source" and (earlier := self._before(line)):
                old, new = self._body(earlier), self._body(line)
                if old and new:
                    yield line, old, new

    def _before(self, line: Line) -> Line | None:
        earlier = self._store.journal.find(line["previous"]) if "previous" in line else None
        return earlier if earlier and "objects" in earlier else None

    def _body(self, line: Line) -> Body | None:
        """Return the body that a revision came from, or None if it is lost or enough are in memory."""
        origin, digest = line["origin"], line["objects"]["source"]
        if (origin["key"], digest) not in self._bodies:
            if sum(len(body.data) for body in self._bodies.values()) > MAX_STORED:
                return None
            with suppress(Failure):
                made = self._made(self._store.objects.get(digest), origin, origin["key"], line["time"])
                self._bodies[origin["key"], digest] = made
        return self._bodies.get((origin["key"], digest))

    def _key(self, key: str) -> str:
        """Return the key under which a source's history goes.

        A track of one source has one history, though its address was edited.
        """
        return key if self._track.traits.has_listing else self._track.key

    def _made(self, data: bytes, about: Origin | SourceEntry, key: str, time: str) -> Body:
        moment = clock.local(time, self._track.settings["timezone"])
        return formats.whole(
            Body(data, about.get("url", key), about.get("content_type", ""), time=moment), self._track.kind
        )


def body_of(source: Source) -> Body:
    """Return a source's body as rules see it, with its parts joined."""
    return formats.whole(pool.body_of(source), source["kind"])


def rounds(track: Track, web: Web, stored: Stored) -> Iterator[list[Source]]:
    """Read the track's source, or the same few pages of its listing, again and again, and yield each round."""
    while not track.traits.has_listing:
        yield [record for record in dry_run.fetch(track, web) if is_source(record)]
    reader = Reader(web, track)
    addresses = _listed(reader, track)
    keys = list(addresses)[: track.settings["max_pages"]]
    changed = Counter(line["origin"]["key"] for line in stored.lines if line["change"] == "changed")
    failing = [key for key in keys if "select " in stored.state.sources.get(key, {}).get("error", "")]
    noisy = [key for key, _ in changed.most_common() if key in addresses]
    spread = keys[:: max(len(keys) // SAMPLE, 1)]
    sample = list(dict.fromkeys([*failing[:1], *noisy[: SAMPLE - 1], *spread]))[:SAMPLE]
    while True:
        yield [sources.source(track, key, {}, partial(reader.page, addresses[key])) for key in sample]


def _listed(reader: Reader, track: Track) -> dict[str, str]:
    """Return the address of each source of a listing, by its key."""
    if track.traits.lists_files:
        return folder.Folder(reader, track).addresses()
    listing = sitemap.Listing()
    for _ in crawl.list_pages(reader, track, listing):
        pass
    return {key: entry.url for key, entry in listing.pages.items()}
