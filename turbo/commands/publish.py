"""Run turbo-commit, turbo-feeds and turbo-notify, where they are configured."""

import os
import sys
from importlib import import_module

from turbo.commands._arguments import Parser
from turbo.config import Config
from turbo.pipeline import published, stage, track_choice
from turbo.store import Store, marks
from turbo.system.errors import Fatal


def main() -> int:
    parser = Parser(__doc__)
    parser.flag("--news", "tell a failure only when it starts, changes or ends")
    options = parser.parse()
    configuration = _newest(options.config)
    store = Store(configuration.places)
    flags = ["--config", str(configuration.path), "--quiet", *["--news"] * options.news]
    commands = [name for key, name in published.COMMANDS.items() if configuration.top.get(key)]
    if not commands:
        return 0
    position = published.position(configuration, store)
    # Messages must not wait for a slow repository. Feeds do, since they link to its commits.
    notifying = _start("notify", flags) if "notify" in commands else None
    statuses = [_wait(_start(name, flags)) for name in commands if name != "notify"]
    statuses.append(_wait(notifying) if notifying else 0)
    marks.write_published(store, b"" if any(statuses) else position)
    return 2 if 2 in statuses else int(any(statuses))


def _start(command: str, flags: list[str]) -> int:
    """Run a command in a child of this process, which has the modules and the configuration loaded already."""
    if not (child := os.fork()):
        sys.argv = [f"turbo-{command}", *flags]
        stage.run(import_module(f"turbo.commands.{command}").main)
    return child


def _wait(child: int) -> int:
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def _newest(flag: str | None) -> Config:
    """Load the configuration as it is now, if that is sound.

    `turbo run` gave this run a copy of the file when it began, and a track may have been made private since.
    """
    if copy := os.environ.pop("TURBO_CONFIG_COPY", None):
        try:
            return track_choice.load(flag)
        except Fatal:
            os.environ["TURBO_CONFIG_COPY"] = copy
    return track_choice.load(flag)
