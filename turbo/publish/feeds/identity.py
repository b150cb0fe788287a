"""The ids of feeds and entries, which depend on no address and no folder."""

import uuid
from contextlib import suppress
from pathlib import Path

from turbo.store import Store, paths
from turbo.system import files


def installation(store: Store) -> uuid.UUID:
    """Return the random id of this state folder, which is made on first use."""
    path = paths.feed_id(store.folder)
    if found := _read(path):
        return found
    store.prepare()
    with store.journal.locked():
        found = _read(path) or uuid.uuid4()
        files.replace(path, f"{found}\n".encode(), store.temporary(".journal"))
        files.sync_folder(store.folder)
    return found


def _read(path: Path) -> uuid.UUID | None:
    with suppress(FileNotFoundError, ValueError):
        return uuid.UUID(path.read_text("ascii").strip())
    return None
