"""Choosing the old revisions whose objects can go."""

import time
from collections.abc import Iterator
from contextlib import closing
from itertools import chain

from turbo.config import Config
from turbo.model.journal_lines import Line, is_news
from turbo.publish.notify import addresses, handover, places
from turbo.publish.repositories.ledger import Ledger
from turbo.publish.repositories.pending import Pending
from turbo.store import Store, purge
from turbo.store.paths import RepositoryFiles


def chosen(store: Store, configuration: Config, before: str, *, only_minor: bool) -> tuple[set[int], dict[str, int]]:
    """Return the revisions to prune, and how many more each repository or address has yet to take."""
    old = {
        line["revision"]
        for line in store.journal.lines()
        if "objects" in line and line["time"] < before and (line.get("minor") or not only_minor)
    }
    old -= {*purge.purged(store), *_present(store)}
    waiting = {name: old.intersection(_needed_for(lines)) for name, lines in _untaken(store, configuration)}
    return old.difference(*waiting.values()), {name: len(kept) for name, kept in waiting.items() if kept}


def _present(store: Store) -> Iterator[int]:
    """Return each page's last version, and the last that was told: the next comparison may need both.

    A removed page counts too, since it is compared with its last version when it returns.
    """
    last: dict[str, int] = {}
    told: dict[str, list[int]] = {}  # with what new rules have made of the page since
    for line in store.journal.lines():
        if "objects" in line and line["cause"] != "archive":
            path = line["path"]
            last[path] = line["revision"]
            if line["cause"] == "rules":
                told.setdefault(path, []).append(line["revision"])
            elif not line.get("minor") or "previous" not in line:
                told[path] = [line["revision"]]
    return chain(last.values(), *told.values())


def _untaken(store: Store, configuration: Config) -> Iterator[tuple[str, list[Line]]]:
    """Yield each repository and address with the lines that it has yet to take."""
    for repository in configuration.top.get("repositories", ()):
        taken = [line for line, names in Pending(store, repository, configuration.privacy).after(0) if names]
        if (path := RepositoryFiles(store.folder, repository["name"]).ledger).exists() and path.stat().st_size:
            with closing(Ledger(path)) as ledger:
                handled = {track: ledger.handled(track) for track in {line["track"] for line in taken}}
            taken = [line for line in taken if line["revision"] > handled[line["track"]]]
        yield f"the repository {repository['name']}", taken
    configured = addresses.of(configuration.top.get("notify", []))
    inherited = handover.inherited(store, configured)
    for address in configured:
        saved = inherited[address][1] if address in inherited else places.read(store, address.key)
        place = saved or places.first(store, configuration.path.stat().st_mtime, time.time())
        yield address.label, list(filter(is_news, store.journal.since(place.revision)))


def _needed_for(lines: list[Line]) -> Iterator[int]:
    """Yield the revisions of these lines, and those that their edits are drawn against."""
    for line in lines:
        yield from (line["revision"], line.get("previous", 0), line.get("compared_with", 0))
