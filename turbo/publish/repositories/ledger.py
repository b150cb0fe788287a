"""What a repository holds, and how far it has come. A cache: the repository's log and the journal rebuild it."""

import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from turbo.publish.repositories.changes import parents
from turbo.publish.repositories.message import Facts

_TABLES = {
    "marks": "name PRIMARY KEY, value",
    "commits": "revision INTEGER PRIMARY KEY, id, path",
    "tracks": "name PRIMARY KEY, handled DEFAULT 0, committed DEFAULT 0",  # the last revision of either sort
    "files": "path PRIMARY KEY, page, revision, digest, type",  # as our commits left them
    "tree": "path PRIMARY KEY, folded, is_folder, trusted",  # the head; trusted while nobody else has committed
    "newest": "page PRIMARY KEY, time",
}


class File(NamedTuple):
    path: str
    page: str
    revision: int
    digest: str
    type: str


class Ledger:
    """What is known of one repository's commits and files. A change to it lasts only once `save` is called."""

    def __init__(self, path: Path) -> None:
        self._database = sqlite3.connect(path, timeout=60)
        tables = "".join(f"CREATE TABLE IF NOT EXISTS {name} ({columns});" for name, columns in _TABLES.items())
        self._database.executescript(
            f"BEGIN; {tables} CREATE INDEX IF NOT EXISTS pages ON files (page);"
            "CREATE INDEX IF NOT EXISTS names ON tree (folded); COMMIT"
        )

    def save(self) -> None:
        self._database.commit()

    def undo(self) -> None:
        self._database.rollback()

    def close(self) -> None:
        self._database.close()

    def clear(self) -> None:
        for name in _TABLES:
            self._do(f"DELETE FROM {name}")

    def mark(self, name: str) -> str:
        return str(self._one("SELECT value FROM marks WHERE name = ?", name) or "")

    def set_marks(self, **marks: str) -> None:
        for name, value in marks.items():
            if self.mark(name) != value:  # so that a run without commits writes nothing
                self._do("REPLACE INTO marks VALUES (?, ?)", name, value)

    def commit_of(self, revision: int) -> str | None:
        commit: str | None = self._one("SELECT id FROM commits WHERE revision = ?", revision)
        return commit

    def set_commit(self, revision: int, commit: str) -> None:
        self._do("UPDATE commits SET id = ? WHERE revision = ?", commit, revision)

    def record(self, facts: Facts, commit: str, track: str, page: str) -> None:
        """Enter one of our commits. They must come in the order of the log."""
        self._do("REPLACE INTO commits VALUES (?, ?, ?)", facts.revision, commit, facts.path)
        self._do("INSERT OR IGNORE INTO tracks (name) VALUES (?)", track)
        self._do("UPDATE tracks SET committed = max(committed, ?) WHERE name = ?", facts.revision, track)
        for old, new in facts.moves:
            self._do("UPDATE OR REPLACE files SET path = ? WHERE path = ?", new, old)
        self._do("DELETE FROM files WHERE path = ? OR page = ?", facts.path, page)
        if facts.digest:
            file = File(facts.path, page, facts.revision, facts.digest, facts.type)
            self._do("INSERT INTO files VALUES (?, ?, ?, ?, ?)", *file)

    def committed(self, track: str) -> int:
        return int(self._one("SELECT committed FROM tracks WHERE name = ?", track) or 0)

    def handled(self, track: str) -> int:
        return int(self._one("SELECT handled FROM tracks WHERE name = ?", track) or 0)

    def set_handled(self, track: str, revision: int) -> None:
        self._do("INSERT OR IGNORE INTO tracks (name) VALUES (?)", track)
        self._do("UPDATE tracks SET handled = ? WHERE name = ?", revision, track)

    def newest(self, page: str) -> str:
        return str(self._one("SELECT time FROM newest WHERE page = ?", page) or "")

    def set_newest(self, page: str, time: str) -> None:
        self._do("REPLACE INTO newest VALUES (?, ?)", page, time)

    def file_of(self, page: str) -> File | None:
        row = self._do("SELECT * FROM files WHERE page = ? ORDER BY revision DESC", page).fetchone()
        return File(*row) if row else None

    def file_at(self, path: str) -> File | None:
        row = self._do("SELECT * FROM files WHERE path = ?", path).fetchone()
        return File(*row) if row else None

    def hand_over(self, old_page: str, new_page: str, before: int) -> None:
        self._do("UPDATE files SET page = ? WHERE page = ? AND revision < ?", new_page, old_page, before)

    def set_tree(self, paths: Iterable[str]) -> None:
        self._do("DELETE FROM tree")
        for path in paths:
            self.add(path.rstrip("/"), is_folder=path.endswith("/"), trusted=False)

    def add(self, path: str, *, is_folder: bool = False, trusted: bool = True) -> None:
        self._do("REPLACE INTO tree VALUES (?, ?, ?, ?)", path, path.casefold(), is_folder, trusted)

    def drop(self, path: str) -> None:
        self._do("DELETE FROM tree WHERE path = ?", path)

    def drop_emptied(self, path: str) -> str:
        """Drop the folders above a path that hold nothing, and return the outermost."""
        emptied = ""
        for folder in reversed(parents(path)):
            if self._one("SELECT 1 FROM tree WHERE path > ? AND path < ?", f"{folder}/", f"{folder}0"):
                break
            self.drop(emptied := folder)
        return emptied

    def is_file(self, path: str) -> bool:
        return bool(self._one("SELECT NOT is_folder FROM tree WHERE path = ?", path))

    def is_folder(self, path: str) -> bool:
        return bool(self._one("SELECT is_folder FROM tree WHERE path = ?", path))

    def is_trusted(self, path: str) -> bool:
        return bool(self._one("SELECT trusted FROM tree WHERE path = ?", path))

    def namesakes(self, path: str) -> list[str]:
        """Return the paths that differ from this one in letter case alone, and so are the same on some disks."""
        rows = self._do("SELECT path FROM tree WHERE folded = ? AND path != ?", path.casefold(), path)
        return [other for (other,) in rows]

    def _one(self, query: str, *values: object) -> Any:
        row = self._do(query, *values).fetchone()
        return row[0] if row else None

    def _do(self, query: str, *values: object) -> sqlite3.Cursor:
        return self._database.execute(query, values)
