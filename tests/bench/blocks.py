"""Whether comparing a page takes time near linear in its blocks."""

import random
import timeit

from tests.bench.measuring import at_most
from turbo.compare import compare
from turbo.model.pages import Version

EDITS = {
    "one changed": lambda values: [*values[: len(values) // 2], "Other words", *values[len(values) // 2 + 1 :]],
    "all changed": lambda values: [f"{value} now" for value in values],
    "all shuffled": lambda values: random.Random(0).sample(values, len(values)),
}


def seconds(edit, count):
    values = [f"Clause {number} says that nothing may be resold" for number in range(count)]
    old, new = (
        Version(units=[{"kind": "paragraph", "text": value} for value in side]) for side in (values, edit(values))
    )
    return min(timeit.repeat(lambda: compare(old, new).summary(), number=1, repeat=9))


def main() -> bool:
    times = {name: (seconds(edit, 1000), seconds(edit, 10_000)) for name, edit in EDITS.items()}
    held = [
        at_most(f"{name}: 10,000 blocks, {large * 1000:.0f} ms, over 1,000", large / small, 20)
        for name, (small, large) in times.items()
    ]
    return all(held)
