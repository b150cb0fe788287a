"""Whether matching the items of a page takes time near linear in their number."""

import random
import timeit

from tests.bench.measuring import at_most
from turbo.compare import compare
from turbo.model.pages import Version

EDITS = {
    "one new": lambda numbers: [len(numbers), *numbers],
    "all new": lambda numbers: [number + len(numbers) for number in numbers],
    "all shuffled": lambda numbers: random.Random(0).sample(numbers, len(numbers)),
}


def cards(numbers, linked):
    units = []
    for place, number in enumerate(numbers, 1):
        title, link = f"Heater model {number}", f"https://shop.example/heaters/{number}"
        links = {"link": link, "links": [[0, len(title), link]]} if linked else {}
        units.append({"kind": "heading", "level": 3, "text": title, "item": place, "series": 1, "title": title} | links)
        units.append({"kind": "paragraph", "text": f"Warms {number % 40} square metres", "item": place})
    return Version(units=units)


def seconds(edit, count, linked):
    numbers = list(range(count))
    old, new = cards(numbers, linked), cards(edit(numbers), linked)
    return min(timeit.repeat(lambda: compare(old, new).summary(), number=1, repeat=3))


def main() -> bool:
    held = []
    for linked, kind in ((True, "with links"), (False, "without links")):
        for name, edit in EDITS.items():
            small, large = seconds(edit, 1000, linked), seconds(edit, 10_000, linked)
            held.append(at_most(f"{name}: 10,000 items {kind}, {large * 1000:.0f} ms, over 1,000", large / small, 20))
    return all(held)
