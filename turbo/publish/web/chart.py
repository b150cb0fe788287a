"""The sizes of a page's changes over time, as bars: lines added go up, lines removed go down."""

from collections import defaultdict
from collections.abc import Sequence
from math import sqrt
from typing import Literal, NamedTuple

from turbo.model.journal_lines import Line
from turbo.system import clock

SLOTS = 60
HEIGHT = 44  # of the tallest bar


class Bar(NamedTuple):
    middle: float  # in percent of the width
    up: float
    down: float
    added: int
    removed: int
    lines: list[Line]  # those whose times fall into its slot, oldest first


def bars(lines: Sequence[Line]) -> list[Bar]:
    """Return a history's bars. Heights go by the square root, so that a first version does not flatten later edits."""
    times = sorted((clock.seconds(line["time"]), line["revision"], line) for line in lines)
    slots: defaultdict[int, list[Line]] = defaultdict(list)
    for at, (time, _, line) in enumerate(times):
        span = times[-1][0] - times[0][0]
        share = (time - times[0][0]) / span if span else (at + 0.5) / len(times)
        slots[round(share * (SLOTS - 1))].append(line)
    sizes = {slot: (_total(held, "lines_added"), _total(held, "lines_removed")) for slot, held in slots.items()}
    largest = max((max(size) for size in sizes.values()), default=0)

    def height(count: int) -> float:
        return round(max(2, HEIGHT * sqrt(count / largest)), 1) if count else 0

    return [
        Bar(round((slot + 0.5) * 100 / SLOTS, 2), height(added), height(removed), added, removed, slots[slot])
        for slot, (added, removed) in sizes.items()
    ]


def _total(lines: list[Line], name: Literal["lines_added", "lines_removed"]) -> int:
    return sum(line.get(name, 0) for line in lines)
