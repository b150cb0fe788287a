"""Whether repositories, feeds and addresses have had all that there is to publish."""

import time
from collections.abc import Iterable

from turbo.config import Config
from turbo.model import digests
from turbo.model.tracks import Track
from turbo.pipeline import track_choice
from turbo.store import Store, events, marks, paths
from turbo.system.messages import complain

COMMANDS = {"repositories": "commit", "feeds": "feeds", "notify": "notify"}


def is_wanted(configuration: Config, store: Store, *, after_run: bool) -> bool:
    """Whether turbo-publish has work.

    Even with no track due, it catches up with what failed or was cut off last time, and sends the digests that are due.
    """
    if not any(configuration.top.get(key) for key in COMMANDS):
        return False
    if after_run or marks.read_published(store.folder) != position(configuration, store):
        return True
    now = time.time()
    return any(due <= now for due in digest_times(configuration, store, now))


def digest_times(configuration: Config, store: Store, now: float) -> list[float]:
    """Return when each digest is next due. That is 0 for an address that has yet to begin its wait."""
    entries = configuration.top.get("notify", [])
    if not any("cron" in entry for entry in entries):
        return []
    from turbo.publish.notify import addresses, places

    times, timezone = list[float](), configuration.settings["timezone"]
    for address in filter(lambda address: address.cron, addresses.of(entries)):
        place = places.read(store, address.key)
        times += [places.due(at, address, timezone, now) for at in place.positions()] if place else [0]
    return times


def warn_of_unreached(configuration: Config, tracks: Iterable[Track]) -> None:
    """Name the private tracks that no address, or no repository, lists.

    A track can be private without its user having said so.
    """
    entries, repositories = configuration.top.get("notify", []), configuration.top.get("repositories", [])
    named = {name for entry in entries for name in entry.get("tracks", ())}
    committed = {name for repository in repositories for name in repository.get("tracks", ())}
    has_catch_all = any("tracks" not in repository for repository in repositories)
    for track in (track for track in tracks if track.is_private):
        if has_catch_all and track.name not in committed:
            complain(track.name, "it is private, so no repository keeps it; name it in a repository's `tracks`")
        if entries and track.name not in named:
            remedy = f"add an entry with `tracks: [{track.name}]` to `notify`"
            if any("tracks" not in entry for entry in entries):
                remedy += ", or set `private: false`, which also shows it in feeds and web pages"
            complain(track.name, f"it is private, so no address is told of its changes; {remedy}")


def basis(configuration: Config) -> str:
    """Return a digest of all that decides, beside the history, what is published: privacy, users' lists and purges."""
    state = configuration.places.state
    stamps = [track_choice.stamp_of(path) for path in (paths.added(state), paths.purged(state))]
    return digests.short(configuration.text, repr(stamps), *sorted(configuration.private_names))


def position(configuration: Config, store: Store) -> bytes:
    """Return how far publishing will have come once it has taken all that there is now."""
    sizes = store.journal.size(), events.size(store.folder)
    return b"%d %d %s\n" % (*sizes, basis(configuration).encode())
