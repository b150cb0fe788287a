"""The `revision` note of a page."""

import re
from importlib import import_module

from turbo.compare.summary import Summary
from turbo.model.pages import Units
from turbo.system import clock

_SHAPES = ("blocks", "fields", "api", "deps")


def describe(shape: str, old: Units, new: Units) -> Summary:
    """Each shape has a module of its name, with a function of this name."""
    if shape not in _SHAPES:
        return Summary("")
    summary: Summary = import_module(f"turbo.compare.{shape}").describe(old, new)
    return summary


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
