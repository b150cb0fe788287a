"""What others ask about a repository: which tracks it takes, and where a revision's commit can be seen."""

import re
import sqlite3
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import quote


def takes(repository: Mapping[str, Any], track_name: str, private: bool) -> bool:
    return track_name in repository["tracks"] if "tracks" in repository else not private


def browse_url(state: Path, repository: Mapping[str, Any], revision: int) -> str | None:
    """None without a `browse` pattern, or while the revision has no commit."""
    if "browse" not in repository:
        return None
    ledger = (folder_of(state, repository) / "ledger.sqlite").absolute()
    try:
        with closing(sqlite3.connect(f"{ledger.as_uri()}?mode=ro", uri=True)) as database:
            row = database.execute("SELECT id, path FROM commits WHERE revision = ?", (revision,)).fetchone()
    except sqlite3.Error:  # missing or damaged; the next `turbo commit` makes it again
        return None
    if row is None:
        return None
    values = {"commit": row[0], "path": quote(row[1])}
    return re.sub(r"\{(commit|path)\}", lambda found: values[found[1]], repository["browse"])


def folder_of(state: Path, repository: Mapping[str, Any]) -> Path:
    return state / "repositories" / str(repository["name"])
