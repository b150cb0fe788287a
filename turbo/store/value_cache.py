"""A cache of the answers of turbo-values, with a file for each question. It may be deleted.

Whoever asks decides whether an answer still holds.
"""

import json
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from turbo.model import digests
from turbo.store import Store, paths, purge
from turbo.system import files

MOST_ANSWERS = 500  # since any visitor may ask


def load(store: Store, question: str) -> Any:
    """Return the answer that was saved, or None."""
    try:
        check, _, data = (paths.values(store.folder) / digests.short(question)).read_bytes().partition(b"\n")
    except OSError:
        return None
    return json.loads(data) if check == digests.of_bytes(data).encode() else None


def save(store: Store, question: str, answer: object, gone: Collection[int]) -> None:
    """Save an answer if the disk allows. `gone` has the revisions that were purged when the work on it began."""
    path, data = paths.values(store.folder) / digests.short(question), json.dumps(answer).encode()
    with suppress(OSError), files.locked(paths.lock(store.folder, "values")):
        if len(purge.purged(store)) != len(gone):
            return
        files.replace(path, f"{digests.of_bytes(data)}\n".encode() + data, store.temporary(".values"), sync=False)
        for old in sorted(path.parent.iterdir(), key=lambda one: -one.stat().st_mtime)[MOST_ANSWERS:]:
            old.unlink()
