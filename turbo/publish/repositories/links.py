"""What others ask about a repository: which tracks it takes, and where a revision's commit can be seen."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

from turbo.model.settings import RepositorySettings
from turbo.store.paths import RepositoryFiles


def takes(repository: RepositorySettings, track_name: str, private: bool) -> bool:
    return track_name in repository["tracks"] if "tracks" in repository else not private


def browse_url(state: Path, repository: RepositorySettings, revision: int) -> str | None:
    """None without a `browse` pattern, or while the revision has no commit."""
    if "browse" not in repository:
        return None
    ledger = RepositoryFiles(state, repository["name"]).ledger.absolute()
    try:
        with closing(sqlite3.connect(f"{ledger.as_uri()}?mode=ro", uri=True)) as database:
            row = database.execute("SELECT id, path FROM commits WHERE revision = ?", (revision,)).fetchone()
    except sqlite3.Error:  # missing or damaged; the next `turbo commit` makes it again
        return None
    if row is None:
        return None
    values = {"commit": row[0], "path": quote(row[1])}
    return re.sub(r"\{(commit|path)\}", lambda found: values[found[1]], repository["browse"])
