"""Whether repositories, feeds and addresses have had all that there is to publish."""

from turbo.config import Config
from turbo.model import digests
from turbo.pipeline import track_choice
from turbo.store import Store, events, marks, paths

COMMANDS = {"repositories": "turbo-commit", "feeds": "turbo-feeds", "notify": "turbo-notify"}


def is_wanted(configuration: Config, store: Store, *, after_run: bool) -> bool:
    """Whether turbo-publish has work.

    Even with no track due, it catches up with what failed or was cut off last time.
    """
    if not any(configuration.top.get(key) for key in COMMANDS):
        return False
    return after_run or marks.read_published(store.folder) != position(configuration, store)


def basis(configuration: Config) -> str:
    """Return a digest of all that decides, beside the history, what is published: privacy, users' lists and purges."""
    state = configuration.places.state
    stamps = [track_choice.stamp_of(path) for path in (paths.added(state), paths.purged(state))]
    return digests.short(configuration.text, repr(stamps))


def position(configuration: Config, store: Store) -> bytes:
    """Return how far publishing will have come once it has taken all that there is now."""
    sizes = store.journal.size(), events.size(store.folder)
    return b"%d %d %s\n" % (*sizes, basis(configuration).encode())
