"""The one way in which a command starts: the entry points in setup.cfg and the stubs in bin/ both take it from here.

The stubs are not installed, since pip writes the interpreter's path into their first line, where a space ends it.
Any public name in this module would hide the command of that name, so its imports are private or inside the function.
"""

from collections.abc import Callable as _Callable


def __getattr__(command: str) -> _Callable[[], None]:
    """Return the entry point of the module with this name. No other command is imported, so start-up stays short."""
    from importlib import import_module

    from turbo.pipeline import stage

    if command.startswith("_"):
        raise AttributeError(command)
    return lambda: stage.run(import_module(f"turbo.commands.{command}").main)
