"""A cache that finds journal lines without reading the journal. It may be deleted at any time.

Lines that no query can tell apart share a *shelf*, on which they stand in the order of their ranks. A line stands on a
shelf of its page, and on one of each folder above its repository path. So a query picks shelves, and walks along them.
"""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from typing import NamedTuple, TypeVar

from turbo.model import repository_paths, tracks
from turbo.model.journal_lines import Line, is_news
from turbo.store import paths
from turbo.store.journal import Journal, parse
from turbo.syntax import urls
from turbo.system import clock, files

Database = sqlite3.Connection
_Answer = TypeVar("_Answer")

REVISIONS = 1 << 28  # as many as a rank has room for
_FARTHEST = 1 << 34  # seconds from 1970
TRACKED = (_FARTHEST + 1) * REVISIONS  # the ranks above this are those of tracking, and the others imported ones
_VERSION = 2
_TABLES = (
    "shelves (id INTEGER PRIMARY KEY, place TEXT, path TEXT, track TEXT, host TEXT, news INTEGER, private INTEGER)",
    "ranks (shelf INTEGER, rank INTEGER, PRIMARY KEY (shelf, rank)) WITHOUT ROWID",
    "lines (revision INTEGER PRIMARY KEY, rank INTEGER, start INTEGER, shelf INTEGER, dated INTEGER)",
    "progress (version INTEGER, size INTEGER, last BLOB)",
)


class Shelf(NamedTuple):
    place: str  # a repository path, or a folder of one; the topmost is ""
    path: str  # the page's, as it is called now; "" on a folder's shelf
    track: str
    host: str
    news: bool
    private: bool


class Index:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._path = paths.index(journal.path.parent)
        self._lock = paths.lock(journal.path.parent, "index")
        self._memory: Database | None = None
        self._memory_lock = threading.Lock()

    def ask(self, question: Callable[[Database], _Answer]) -> _Answer:
        """Answer a question from an index that is up to date.

        Askers take turns, so one of them may replace a damaged file.
        """
        if self._memory is None:
            with suppress(OSError, sqlite3.DatabaseError), files.locked(self._lock):
                with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(self._path)) as database:
                    return question(self._caught_up(database))
                self._delete()
                with closing(sqlite3.connect(self._path)) as database:
                    return question(self._caught_up(database))
        with self._memory_lock:  # the folder is read-only, or its disk is full
            with suppress(sqlite3.DatabaseError):
                self._memory = self._memory or self._copy()
                return question(self._caught_up(self._memory))
            self._memory = sqlite3.connect(":memory:", check_same_thread=False)
            return question(self._caught_up(self._memory))

    def drop(self) -> None:
        """Delete the index.

        It watches only the journal's end, so it would not notice a line that was mended in place.
        """
        with files.locked(self._lock):
            self._delete()

    def _delete(self) -> None:
        for suffix in ("-journal", ""):
            self._path.with_name(self._path.name + suffix).unlink(missing_ok=True)

    def _copy(self) -> Database:
        memory = sqlite3.connect(":memory:", check_same_thread=False)
        with closing(sqlite3.connect(f"{self._path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            database.backup(memory)
        return memory

    def _caught_up(self, database: Database) -> Database:
        """Add the journal's new lines. Raises DatabaseError for an index that is not of this journal."""
        with database, self._journal.open() as file:
            database.execute("BEGIN")
            if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                _create(database)
            progress = database.execute("SELECT size, last FROM progress WHERE version = ?", [_VERSION]).fetchone()
            size, last = progress or (None, None)
            if not isinstance(size, int) or not isinstance(last, bytes) or size < len(last):
                raise sqlite3.DatabaseError
            file.seek(size - len(last))
            if file.read(len(last)) != last:
                raise sqlite3.DatabaseError
            known: dict[Shelf, int] = {}
            end = size
            for raw in file:
                if not raw.endswith(b"\n"):  # being written, or torn
                    break
                if line := parse(raw):
                    _add(database, line, end, known)
                end, last = end + len(raw), raw
            if end != size:
                database.execute("UPDATE progress SET size = ?, last = ?", (end, last))
        return database


def rank(time: str, revision: int) -> int:
    """Return one number that orders lines by time, and then by revision."""
    return int(max(-_FARTHEST, min(clock.seconds(time), _FARTHEST))) * REVISIONS + revision


def track_of(path: str) -> str:
    prefix = tracks.ADDED if path.startswith(tracks.ADDED) else ""
    return prefix + path.removeprefix(prefix).partition("/")[0].removesuffix(".md")


def storable(text: str) -> str:
    return text.encode("utf-8", "replace").decode()


def _create(database: Database) -> None:
    for table in _TABLES:
        database.execute(f"CREATE TABLE {table}")
    for name, columns in {"by_place": "place, track", "by_path": "path", "by_track": "track"}.items():
        database.execute(f"CREATE INDEX {name} ON shelves ({columns})")
    database.execute("INSERT INTO progress VALUES (?, 0, x'')", [_VERSION])


def _add(database: Database, line: Line, start: int, known: dict[Shelf, int]) -> None:
    try:
        dated, shelves = rank(line["time"], line["revision"]), list(_shelves(line))
    except (KeyError, ValueError, TypeError, AttributeError):  # damaged, though still JSON
        return
    if not 0 < line["revision"] < REVISIONS:
        return
    if "renamed_to" in line:  # the whole track's past moves, with the pages that it had lost
        change = "UPDATE shelves SET track = :new, path = iif(path = '', '', :new || substr(path, length(:old) + 1))"
        names = {"old": storable(line["track"]), "new": shelves[0].track}
        if database.execute(f"{change} WHERE track = :old", names).rowcount:
            known.clear()
    for shelf in shelves:
        if shelf not in known:
            known[shelf] = _number(database, shelf)
    # A wrong clock must not disorder what tracking found, so only imported lines go by their time.
    at = dated if line["cause"] == "archive" else TRACKED + line["revision"]
    row = (line["revision"], at, start, known[shelves[0]], dated)
    if database.execute("INSERT OR IGNORE INTO lines VALUES (?, ?, ?, ?, ?)", row).rowcount:
        database.executemany("INSERT INTO ranks VALUES (?, ?)", [(known[shelf], at) for shelf in shelves])


def _shelves(line: Line) -> Iterator[Shelf]:
    """Yield the shelves on which a line stands, that of its page first."""
    place, path = storable(repository_paths.repository_path(line)), storable(line.get("renamed_to") or line["path"])
    track = track_of(path) if "renamed_to" in line else storable(line["track"])
    host = urls.host_of(storable(line.get("origin", {}).get("key") or line["source"]))
    host = host if host.endswith("]") else host.rpartition(":")[0] or host
    rest = (track, host.rstrip("."), is_news(line), bool(line.get("private")))
    yield Shelf(place, path, *rest)
    while place:
        place = place.rpartition("/")[0]
        yield Shelf(place, "", *rest)


def _number(database: Database, shelf: Shelf) -> int:
    columns = f"({', '.join(Shelf._fields)})"
    search = f"SELECT id FROM shelves INDEXED BY by_place WHERE {columns} = (?, ?, ?, ?, ?, ?)"
    if found := database.execute(search, shelf).fetchone():
        return int(found[0])
    return database.execute(f"INSERT INTO shelves {columns} VALUES (?, ?, ?, ?, ?, ?)", shelf).lastrowid or 0
