"""Run turbo-commit, turbo-feeds and turbo-notify, where they are configured."""

import os

from turbo.commands._arguments import Parser, sibling
from turbo.config import Config
from turbo.model import digests
from turbo.pipeline import track_choice
from turbo.store import Store
from turbo.store.users import Users
from turbo.system import files
from turbo.system.errors import Fatal

_COMMANDS = {"repositories": "turbo-commit", "feeds": "turbo-feeds", "notify": "turbo-notify"}


def main() -> int:
    import subprocess

    parser = Parser(__doc__)
    parser.flag("--news", "tell a failure only when it starts, changes or ends")
    options = parser.parse()
    configuration = _newest(options.config)
    store = Store(configuration.places)
    flags = ["--config", str(configuration.path), "--quiet", *["--news"] * options.news]
    commands = {key: [sibling(name), *flags] for key, name in _COMMANDS.items() if configuration.top.get(key)}
    if not commands:
        return 0
    position = _position(configuration, store)
    # Messages must not wait for a slow repository. Feeds do, since they link to its commits.
    notifying = subprocess.Popen(commands.pop("notify")) if "notify" in commands else None
    statuses = [subprocess.call(command) for command in commands.values()] + [notifying.wait() if notifying else 0]
    store.prepare()
    with store.journal.locked():
        mark = b"" if any(statuses) else position
        files.replace(store.folder / "published", mark, store.temporary(".journal"), sync=False)
    return 2 if 2 in statuses else int(any(statuses))


def is_wanted(configuration: Config, store: Store, *, after_run: bool) -> bool:
    """Even with nothing due, what failed or was cut off last time is caught up with."""
    if not any(configuration.top.get(key) for key in _COMMANDS):
        return False
    mark = store.folder / "published"
    return after_run or not mark.exists() or mark.read_bytes() != _position(configuration, store)


def terms(configuration: Config) -> str:
    """Changes with whatever decides, beside the history, what is published: privacy, users' lists and purges."""
    state = configuration.places.state
    stamps = [track_choice.stamp_of(path) for path in (Users(state).path, state / "purged.jsonl")]
    return digests.short(configuration.text, repr(stamps))


def _position(configuration: Config, store: Store) -> bytes:
    events = store.folder / "events.jsonl"
    sizes = store.journal.size(), events.stat().st_size if events.exists() else 0
    return b"%d %d %s\n" % (*sizes, terms(configuration).encode())


def _newest(flag: str | None) -> Config:
    """`turbo run` gave this run a copy of the file when it began, and a track may have been made private since."""
    if copy := os.environ.pop("TURBO_CONFIG_COPY", None):
        try:
            return track_choice.load(flag)
        except Fatal:
            os.environ["TURBO_CONFIG_COPY"] = copy
    return track_choice.load(flag)
