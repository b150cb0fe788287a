"""The `revision` note of a page."""

import re
from collections.abc import Iterator
from importlib import import_module
from types import ModuleType

from turbo.compare.data.openapi_marks import is_openapi
from turbo.compare.summary import Item, Summary
from turbo.model.pages import Margin, Units
from turbo.system import clock

_MODULES = {"blocks": "prose.note", "fields": "data.note", "api": "code.api", "deps": "code.deps"}


def describe(shape: str, old: Units, new: Units, margins: tuple[Margin, Margin] = ((), ())) -> Summary:
    """Say in a line what changed. `margins` are those of the two versions, which only prose has."""
    if shape not in _MODULES:
        return Summary("")
    summary: Summary = _module_of(shape, old, new).describe(old, new, *(margins if shape == "blocks" else ()))
    return summary


def items(shape: str, old: Units, new: Units, margins: tuple[Margin, Margin] = ((), ())) -> Iterator[Item]:
    """Yield every item of a change, in the order of the note."""
    if shape in _MODULES:
        yield from _module_of(shape, old, new).items(old, new, *(margins if shape == "blocks" else ()))


def _module_of(shape: str, old: Units, new: Units) -> ModuleType:
    """Return the module with the `describe` and `items` for these units. It has the name of their shape.

    An OpenAPI document has the shape of any data, and is known by its fields.
    """
    if shape == "fields" and is_openapi(old) and is_openapi(new):
        return import_module("turbo.compare.openapi")
    return import_module(f"turbo.compare.{_MODULES[shape]}")


def dated(opening: str, what: str, time: str, timezone: str, previous: str = "") -> str:
    """Patchwork sees a revision only in a note that differs from the last, so add seconds, then a counter."""
    ending = f": {what}." if what else "."
    minute, second = clock.shown(time, timezone), clock.shown(time, timezone, with_seconds=True)
    stamp, _, zone = minute.rpartition(" ")
    repeat = re.fullmatch(
        rf"{opening} on ({re.escape(stamp)}(?::\d\d)? {re.escape(zone)})(?: \((\d+)\))?{re.escape(ending)}", previous
    )
    if not repeat:
        return f"{opening} on {minute}{ending}"
    counter = f" ({int(repeat[2] or 1) + 1})" if repeat[1] == second else ""
    return f"{opening} on {second}{counter}{ending}"
