"""The small files in which the publishers note how far they have come. Losing one only causes work to be redone."""

import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypedDict

from turbo.store import Store, paths
from turbo.store.paths import RepositoryFiles
from turbo.system import files


class FeedsMark(TypedDict, total=False):
    """What turbo-feeds last wrote, or why it could not."""

    basis: str  # a digest of all that decides how old revisions are shown
    revision: int  # the last that the feeds include
    events: int  # how much of events.jsonl they include
    linked: int  # the entries up to this revision have their links to commits, and so are final
    named: list[str]  # the files of the feeds that exist even without news
    added: str  # a digest of the added URLs and their users
    files: int  # how many there were, which shows a deleted one
    error: str  # why the last try failed


def read_published(state: Path) -> bytes:
    return files.read_or_empty(paths.published(state))


def write_published(store: Store, position: bytes) -> None:
    store.prepare()
    with store.journal.locked():
        files.replace(paths.published(store.folder), position, store.temporary(".journal"), sync=False)


def read_addresses(state: Path) -> list[list[str]] | None:
    """Return the key and the traits of each address that turbo-notify last met, or None if that is not known."""
    with suppress(FileNotFoundError, ValueError, TypeError):
        return [[str(key), *traits] for key, *traits in json.loads(paths.addresses(state).read_bytes())]
    return None


def write_addresses(store: Store, addresses: list[list[str]]) -> None:
    files.replace(paths.addresses(store.folder), json.dumps(addresses).encode(), store.temporary(".addresses"))


def feeds_locked(state: Path) -> AbstractContextManager[int]:
    return files.locked(paths.lock(state, "feeds"))


def read_feeds(state: Path) -> FeedsMark:
    """Return the mark of the static feeds, or an empty one if it is missing or damaged."""
    with suppress(FileNotFoundError, ValueError, TypeError, AttributeError):
        mark: FeedsMark = json.loads(paths.feeds_mark(state).read_bytes())
        has_numbers = type(mark.get("revision")) is int and type(mark.get("linked", 0)) is int
        if (has_numbers and type(mark.get("named")) is list) or "basis" not in mark:
            return mark
    return {}


def write_feeds(state: Path, mark: FeedsMark) -> None:
    with suppress(OSError):
        files.replace(paths.feeds_mark(state), json.dumps(mark).encode(), paths.temporary(state, ".feeds"), sync=False)


@contextmanager
def repository_locked(kept: RepositoryFiles, *, may_leave: bool) -> Iterator[int]:
    """Wait for a repository's lock.

    With `may_leave`, raise BlockingIOError if another run waits already, so that cron's runs do not pile up behind a
    slow server.
    """
    with ExitStack() as stack:
        with files.locked(kept.queue, wait=not may_leave):
            lock = stack.enter_context(files.locked(kept.lock))
        yield lock


def read_troubles(kept: RepositoryFiles) -> list[str]:
    return files.read_or_empty(kept.failure).decode("utf-8", "replace").splitlines()


def write_troubles(kept: RepositoryFiles, troubles: list[str]) -> None:
    files.replace(kept.failure, "\n".join(troubles).encode("utf-8", "replace"), kept.new_failure)
