"""Questions to the history. Any number of threads and processes may ask while a run writes."""

import heapq
import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from turbo.model.journal_lines import Line
from turbo.store import Store
from turbo.store.index import REVISIONS, TRACKED, Database, Index, Shelf, rank, storable
from turbo.store.journal import parse

_EVER = (1 << 63) - 1
_IMPORTED_RANKS, _TRACKED_RANKS = range(-_EVER, TRACKED), range(TRACKED, _EVER)
_FIRST_BATCH, _LARGEST_BATCH = 16, 4096
_IN_TIME = "SELECT rank, start FROM lines WHERE revision = ? AND dated >= ? AND dated < ?"
_AMONG = f"""
    SELECT rank, start, {", ".join(f"shelves.{name}" for name in Shelf._fields)}
    FROM json_each(?) CROSS JOIN lines ON revision = value CROSS JOIN shelves ON shelf = shelves.id
    WHERE rank >= ? AND rank < ? AND dated >= ? AND dated < ? ORDER BY rank DESC
"""
_NEXT = "SELECT max(rank) FROM ranks WHERE shelf = {} AND rank >= ? AND rank < ?"
_LAST = """
    SELECT path, start FROM (
        SELECT path, max((SELECT max(rank) FROM ranks WHERE shelf = id)) AS last
        FROM shelves INDEXED BY by_track WHERE track = ? AND path != '' GROUP BY path, news
    ) CROSS JOIN lines ON revision = last % ? ORDER BY last
"""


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
    revisions: Sequence[int] | None = None  # such as those that a search has found


class History:
    def __init__(self, store: Store) -> None:
        self._journal = store.journal
        self._index = Index(store.journal)

    def find(self, query: Query, limit: int | None = None) -> Iterator[Line]:
        """Yield the lines that match, newest first.

        Those that tracking made go by their numbers, whatever the clock said. Imported ones stand among them by time.
        """
        count = min(limit or _FIRST_BATCH, _LARGEST_BATCH)
        tracked, imported = (self._lines(query, ranks, count) for ranks in (_TRACKED_RANKS, _IMPORTED_RANKS))
        return islice(heapq.merge(tracked, imported, key=_dated, reverse=True), limit)

    def lines_at(self, path: str) -> Iterator[Line]:
        """Yield the revisions that tracking made of a page, newest first, without the imported ones."""
        return self._lines(Query(paths=[path]), _TRACKED_RANKS, _FIRST_BATCH)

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

    def last_lines(self, track: str) -> dict[str, list[Line]]:
        """Return, for every page that a track ever had, its last news and its last other revision, oldest first."""
        found: dict[str, list[Line]] = {}
        with self._journal.open() as file:
            for path, start in self._rows(_LAST, storable(track), REVISIONS):
                file.seek(start)
                if line := parse(file.readline()):
                    found.setdefault(path, []).append(line)
        return found

    def _column(self, search: str, *values: object) -> list[str]:
        return [row[0] for row in self._rows(search, *values)]

    def _rows(self, search: str, *values: object) -> list[Any]:
        if not self._journal.size():
            return []
        return self._index.ask(lambda database: database.execute(search, values).fetchall())

    def _lines(self, query: Query, ranks: range, count: int) -> Iterator[Line]:
        """Yield the lines in batches, so that a slow reader holds no lock."""
        if not self._journal.size():
            return
        with self._journal.open() as file:
            while True:
                batch = self._index.ask(partial(_batch, query, ranks, count))
                for at, start in batch:
                    file.seek(start)
                    if (line := parse(file.readline())) and line["revision"] == at % REVISIONS:
                        yield line
                if len(batch) < count:
                    return
                ranks, count = range(ranks.start, batch[-1][0]), min(count * 4, _LARGEST_BATCH)


def _dated(line: Line) -> int:
    return rank(line["time"], line["revision"])


def _batch(query: Query, ranks: range, count: int, database: Database) -> list[tuple[int, int]]:
    """Find the last lines within some ranks. Returns the rank of each, and where it starts in the journal."""
    start, end = ranks.start, ranks.stop
    since = rank(query.since, 0) if query.since else -_EVER
    until = rank(query.until, REVISIONS) if query.until else _EVER
    if query.before is not None:
        search, before = "SELECT rank, dated FROM lines WHERE revision = ?", max(0, min(query.before, REVISIONS))
        at, dated = database.execute(search, [before]).fetchone() or (-_EVER, -_EVER)
        end, until = (min(end, at), until) if start >= TRACKED and at >= TRACKED else (end, min(until, dated))
    if start < TRACKED:  # these ranks are times
        start, end = max(start, since), min(end, until)
    if query.revisions is not None:
        return _among(query, database.execute(_AMONG, (json.dumps(query.revisions), start, end, since, until)), count)
    condition, values = _narrowest(query)
    search = f"SELECT id, ({_NEXT.format('id')}), {', '.join(Shelf._fields)} FROM shelves {condition}"
    suits = shelf_test(query)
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
            batch += database.execute(_IN_TIME, (-negated % REVISIONS, since, until))
        if (head := database.execute(_NEXT.format("?"), (number, start, -negated)).fetchone()[0]) is not None:
            heapq.heappush(heads, (-head, number))
    return batch


def _among(query: Query, rows: sqlite3.Cursor, count: int) -> list[tuple[int, int]]:
    """Choose among given revisions. Walking the shelves would pass all the lines that lie between them."""
    suits, paths = shelf_test(query), query.paths
    found = ((at, start, Shelf(*shelf)) for at, start, *shelf in rows)
    kept = ((at, start) for at, start, shelf in found if suits(shelf) and (paths is None or shelf.path in paths))
    return list(islice(kept, count))


def _narrowest(query: Query) -> tuple[str, Sequence[str]]:
    if query.paths is not None:
        return "WHERE path = ?", [path for path in query.paths if path]
    if query.places is not None:
        owned = [place for place, _ in query.owned]
        return "INDEXED BY by_place WHERE place = ? AND path != ''", [*query.places, *owned]
    if query.subtrees is not None:
        return "WHERE place = ?", [subtree.strip("/") for subtree in query.subtrees]
    if query.tracks is not None:
        return "INDEXED BY by_place WHERE place = '' AND track = ?", query.tracks
    return "WHERE place = ?", [""]


def shelf_test(query: Query) -> Callable[[Shelf], bool]:
    """Return the test of whether a shelf's lines match a query, apart from its paths, times and revisions."""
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
