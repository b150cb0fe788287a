"""Command lines. A flag may be written with one dash, as the specification does, or with two."""

import argparse
import os
import sys
from collections.abc import Sequence
from functools import partial
from typing import Any, NoReturn

from turbo import VERSION
from turbo.system.errors import Fatal


class Parser(argparse.ArgumentParser):
    def __init__(self, description: str | None, *, config: bool = True) -> None:
        name = os.path.basename(sys.argv[0])
        epilog = f"The manual: turbo help {name.removeprefix('turbo-')}"
        # Without a width, argparse imports shutil and its compressors to ask for the terminal's.
        layout = partial(argparse.HelpFormatter, width=100)
        self._flags: set[str] = set()
        super().__init__(name, description=description, epilog=epilog, formatter_class=layout)
        self.allow_abbrev = False
        self.add_argument("--version", action="version", version=f"patchwork-turbo {VERSION}")
        if config:
            self.add_argument("--config", metavar="FILE", help="read this in place of turbo.yaml")

    def add_argument(self, *names: str, **options: Any) -> argparse.Action:
        self._flags.update(names)
        return super().add_argument(*names, **options)

    def flag(self, name: str, help: str) -> None:
        self.add_argument(name, action="store_true", help=help)

    def parse(self, words: Sequence[str] | None = None) -> Any:
        words = sys.argv[1:] if words is None else words
        return self.parse_intermixed_args(
            [f"-{word}" if f"-{word.partition('=')[0]}" in self._flags else word for word in words]
        )

    def error(self, message: str) -> NoReturn:
        raise Fatal(f"{message}; see {self.prog} --help")


def count(word: str) -> int:
    """Read a whole number from 1 up, as the `type=` of an argument."""
    if not word.isascii() or not word.isdigit() or not int(word):
        raise argparse.ArgumentTypeError(f"{word!r} is no whole number from 1 up")
    return int(word)
