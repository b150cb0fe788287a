"""Whether repositories, feeds and addresses have had all that there is to publish."""

from turbo.config import Config
from turbo.model import digests
from turbo.pipeline import track_choice
from turbo.store import Store
from turbo.store.users import Users

COMMANDS = {"repositories": "turbo-commit", "feeds": "turbo-feeds", "notify": "turbo-notify"}


def is_wanted(configuration: Config, store: Store, *, after_run: bool) -> bool:
    """Even with nothing due, what failed or was cut off last time is caught up with."""
    if not any(configuration.top.get(key) for key in COMMANDS):
        return False
    mark = store.folder / "published"
    return after_run or not mark.exists() or mark.read_bytes() != position(configuration, store)


def terms(configuration: Config) -> str:
    """Changes with whatever decides, beside the history, what is published: privacy, users' lists and purges."""
    state = configuration.places.state
    stamps = [track_choice.stamp_of(path) for path in (Users(state).path, state / "purged.jsonl")]
    return digests.short(configuration.text, repr(stamps))


def position(configuration: Config, store: Store) -> bytes:
    events = store.folder / "events.jsonl"
    sizes = store.journal.size(), events.stat().st_size if events.exists() else 0
    return b"%d %d %s\n" % (*sizes, terms(configuration).encode())
