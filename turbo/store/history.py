"""Questions to the history. Any number of threads and processes may ask while a run writes."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from turbo.model.journal_lines import Line
from turbo.store import Store
from turbo.store.index import REVISIONS, Database, Index, Shelf, rank, storable
from turbo.store.journal import parse

_EVER = (1 << 63) - 1
_FIRST_BATCH, _LARGEST_BATCH = 16, 4096
_NEXT = "SELECT max(rank) FROM ranks WHERE shelf = {} AND rank >= ? AND rank < ?"


class Query(NamedTuple):
    """Which lines are wanted. None does not narrow, and an empty sequence matches nothing. Several values widen, and
    several fields narrow.

    A renamed track's lines answer to its present name and paths, though they still hold the old ones.
    """

    tracks: Sequence[str] | None = None
    paths: Sequence[str] | None = None  # under out/
    places: Sequence[str] | None = None  # repository paths
    owned: Sequence[tuple[str, str]] = ()  # more places, each with the one track for which it counts
    subtrees: Sequence[str] | None = None  # their beginnings, by whole segments
    domains: Sequence[str] | None = None  # a host or any subdomain, whatever the port
    news_only: bool = False
    hidden: Sequence[str] = ()  # tracks to leave out
    public_only: bool = False
    since: str | None = None  # RFC 3339; both ends count
    until: str | None = None
    before: int | None = None  # a revision: only what follows it, newest first


class History:
    def __init__(self, store: Store) -> None:
        self._journal = store.journal
        self._index = Index(store.journal)

    def find(self, query: Query, limit: int | None = None) -> Iterator[Line]:
        """Yield the lines that match, newest first: by time, and then by revision."""
        return islice(self._lines(query, min(limit or _FIRST_BATCH, _LARGEST_BATCH)), limit)

    def lines_at(self, path: str) -> Iterator[Line]:
        """Yield the revisions that tracking made of a page, newest first, without the imported ones."""
        return (line for line in self.find(Query(paths=[path])) if line["cause"] != "archive")

    def earlier(self, line: Line) -> Line | None:
        """Return the page's version before this line, which is never a removal."""
        older = self.find(Query(paths=[self.path_of(line)], before=line["revision"]))
        return next((one for one in older if one["change"] != "removed"), None)

    def path_of(self, line: Line) -> str:
        """Return what the line's page is called now."""
        search = "SELECT path FROM lines JOIN shelves ON shelf = id WHERE revision = ?"
        return next(iter(self._column(search, line["revision"])), str(line["path"]))

    def tracks(self) -> list[str]:
        """Return the tracks that have any revision."""
        return self._column("SELECT DISTINCT track FROM shelves WHERE place = '' ORDER BY track")

    def paths(self, track: str) -> list[str]:
        """Return every page that a track ever had."""
        search = "SELECT DISTINCT path FROM shelves INDEXED BY by_track WHERE track = ? AND path != '' ORDER BY path"
        return self._column(search, storable(track))

    def _column(self, search: str, *values: object) -> list[str]:
        if not self._journal.size():
            return []
        return self._index.ask(lambda database: [row[0] for row in database.execute(search, values)])

    def _lines(self, query: Query, count: int) -> Iterator[Line]:
        """Yield the lines in batches, so that a slow reader holds no lock."""
        if not self._journal.size():
            return
        end = rank(query.until, REVISIONS) if query.until else _EVER
        with self._journal.path.open("rb") as file:
            while True:
                batch = self._index.ask(partial(_batch, query, end, count))
                for at, start in batch:
                    file.seek(start)
                    if (line := parse(file.readline())) and line["revision"] == at % REVISIONS:
                        yield line
                if len(batch) < count:
                    return
                end, count = batch[-1][0], min(count * 4, _LARGEST_BATCH)


def _batch(query: Query, end: int, count: int, database: Database) -> list[tuple[int, int]]:
    """Find the next lines below a rank. Returns the rank of each, and where it starts in the journal."""
    if query.before is not None:
        found = database.execute("SELECT rank FROM lines WHERE revision = ?", [_in_range(query.before)]).fetchone()
        end = min(end, found[0] if found else -_EVER)
    start = rank(query.since, 0) if query.since else -_EVER
    condition, values = _narrowest(query)
    search = f"SELECT id, ({_NEXT.format('id')}), {', '.join(Shelf._fields)} FROM shelves {condition}"
    suits = _test(query)
    heads = [
        (-head, number)
        for value in set(map(storable, values))
        for number, head, *shelf in database.execute(search, (start, end, value))
        if head is not None and suits(Shelf(*shelf))
    ]
    heapq.heapify(heads)
    batch: list[tuple[int, int]] = []
    while heads and len(batch) < count:
        negated, number = heapq.heappop(heads)
        if not batch or batch[-1][0] != -negated:  # subtrees may overlap
            batch += database.execute("SELECT rank, start FROM lines WHERE revision = ?", [-negated % REVISIONS])
        if (head := database.execute(_NEXT.format("?"), (number, start, -negated)).fetchone()[0]) is not None:
            heapq.heappush(heads, (-head, number))
    return batch


def _in_range(revision: int) -> int:
    return max(0, min(revision, REVISIONS))


def _narrowest(query: Query) -> tuple[str, Sequence[str]]:
    if query.paths is not None:
        return "WHERE path = ?", [path for path in query.paths if path]
    if query.places is not None:
        return "INDEXED BY by_place WHERE place = ? AND path != ''", [
            *query.places,
            *(place for place, _ in query.owned),
        ]
    if query.subtrees is not None:
        return "WHERE place = ?", [subtree.strip("/") for subtree in query.subtrees]
    if query.tracks is not None:
        return "INDEXED BY by_place WHERE place = '' AND track = ?", query.tracks
    return "WHERE place = ?", [""]


def _test(query: Query) -> Callable[[Shelf], bool]:
    tracks, places, hidden = set(query.tracks or ()), set(query.places or ()), set(query.hidden)
    subtrees = tuple(f"{subtree.strip('/')}/".lstrip("/") for subtree in query.subtrees or ())
    domains = tuple(f".{domain.lower().strip('.')}" for domain in query.domains or () if domain.strip("."))
    return lambda shelf: (
        (query.tracks is None or shelf.track in tracks)
        and (query.places is None or shelf.place in places or (shelf.place, shelf.track) in query.owned)
        and (query.subtrees is None or f"{shelf.place}/".startswith(subtrees))
        and (query.domains is None or f".{shelf.host}".endswith(domains))
        and (shelf.news or not query.news_only)
        and not (shelf.private and query.public_only)
        and shelf.track not in hidden
    )
