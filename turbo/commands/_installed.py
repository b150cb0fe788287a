"""The entry points in setup.cfg, which do for an installed command what its stub in bin/ does in a checkout.

The stubs are not installed, since pip writes the interpreter's path into their first line, where a space ends it.
"""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from turbo.pipeline.stage import run


def __getattr__(command: str) -> Callable[[], None]:
    """Return the entry point of the module with this name. No other command is imported, so start-up stays short."""
    if command.startswith("_"):
        raise AttributeError(command)
    return partial(run, import_module(f"turbo.commands.{command}").main)
