"""What others ask about a repository: which tracks it takes, how far it has come, and where things are in it."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import quote

from turbo.model.settings import RepositorySettings
from turbo.store.paths import RepositoryFiles


def takes(repository: RepositorySettings, track_name: str, private: bool) -> bool:
    return track_name in repository["tracks"] if "tracks" in repository else not private


def browse_url(state: Path, repository: RepositorySettings, revision: int) -> str | None:
    """Return the link to a revision's commit, or None without a `browse` pattern or while there is no commit."""
    if "browse" not in repository:
        return None
    rows = _ask(state, repository, "SELECT id, path FROM commits WHERE revision = ?", revision)
    if not rows:
        return None
    values = {"commit": rows[0][0], "path": quote(rows[0][1])}
    return re.sub(r"\{(commit|path)\}", lambda found: values[found[1]], repository["browse"])


def place(state: Path, repository: RepositorySettings) -> int:
    """Return the revision up to which the repository has had all that it takes."""
    rows = _ask(state, repository, "SELECT value FROM marks WHERE name = 'place'")
    return int(rows[0][0]) if rows else 0


def suffixed_files(state: Path, repository: RepositorySettings, only: str | None = None) -> dict[str, int]:
    """Return the sources whose paths end as after a collision, in `/index` or `~track`, each with its last revision."""
    if repository.get("store") == "markdown":
        return {}
    suffixed = "(path LIKE '%/index' OR path LIKE '%~%') AND page NOT GLOB '_archive/*'"
    named, values = ("", []) if only is None else ("AND path = ?", [only])
    return dict(_ask(state, repository, f"SELECT path, revision FROM files WHERE {suffixed} {named}", *values))


def _ask(state: Path, repository: RepositorySettings, search: str, *values: object) -> list[Any]:
    ledger = RepositoryFiles(state, repository["name"]).ledger.absolute()
    try:
        with closing(sqlite3.connect(f"{ledger.as_uri()}?mode=ro", uri=True)) as database:
            return database.execute(search, values).fetchall()
    except sqlite3.Error:  # missing or damaged; the next `turbo commit` makes it again
        return []
