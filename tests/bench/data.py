"""One changed value in a large CSV or JSON file: storing it, and showing it again. And matching many rows."""

import json
import random
import time

from tests.bench.measuring import at_most, cost, folder
from turbo.compare.data import compare
from turbo.convert.body import Body
from turbo.convert.data import convert

MB = 1_000_000


def row(number):
    return {
        "id": f"SKU{number:07}",
        "name": f"Café chair {number}",
        "price": number % 900,
        "stock": number % 37,
        "shelf": "upper",
    }


def csv(count):
    return "\n".join([",".join(row(0)), *(",".join(map(str, row(number).values())) for number in range(count))])


def json_list(count):
    return json.dumps([row(number) for number in range(count)], ensure_ascii=False)


def change(write, name, size, commands=()):
    text = write(size * 100_000 // len(write(100_000).encode()))
    with folder() as project:
        project.configure({"data": name})
        for edition in (text, text.replace("chair 5000", "table 5000", 1)):
            (project.root / name).write_text(edition, "utf-8")
            spent = cost(project, "turbo", "once")
        assert "Café chair 5000 → Café table 5000" in spent.output
        shown = {command: cost(project, "turbo", *command.split(), "t") for command in commands}
        assert all("table" in one.output for one in shown.values())
        return spent, shown


def all_new(rows):
    return [row(number + len(rows)) for number in range(len(rows))]


def all_shuffled(rows):
    return random.Random(1).sample(rows, len(rows))


def all_with_new_ids(rows):
    return [one | {"id": f"new-{one['id']}"} for one in rows]


def matching(edit, count, is_keyed):
    """Return the least processor time of three for a note. In capitals, no field keys the list on the page."""
    rows = [row(number) for number in range(count)]
    texts = (json.dumps(side) for side in (rows, edit(rows)))
    if not is_keyed:
        texts = (text.replace('"id"', '"ID"').replace('"name"', '"NAME"') for text in texts)
    old, new = (convert(Body(text.encode()), "json")["units"] for text in texts)
    times = []
    for _ in range(3):
        start = time.process_time()
        compare(old, new).summary()
        times.append(time.process_time() - start)
    return min(times)


def main() -> bool:
    held = []
    for edit in (all_new, all_shuffled, all_with_new_ids):
        for is_keyed in (True, False):
            large, small = (matching(edit, count, is_keyed) for count in (10_000, 1000))
            what = f"{edit.__name__.replace('_', ' ')}, {'with' if is_keyed else 'without'} a key"
            held.append(at_most(f"{what}: 10,000 rows, {large:.2f} s, over 1,000", large / small, 20))
    for write, name in ((csv, "big.csv"), (json_list, "big.json")):
        small, _ = change(write, name, 2 * MB)
        large, shown = change(write, name, 20 * MB, ("diff", "diff --list", "diff -u", "blame"))
        held.append(at_most(f"{name}: 20 MB, {large.seconds:.1f} s, over 2 MB", large.seconds / small.seconds, 12))
        held.append(at_most(f"{name}: memory over the size of 20 MB", large.kilobytes * 1024 / (20 * MB), 40))
        for command, spent in shown.items():
            held.append(at_most(f"{name}: {command}, time over that of once", spent.seconds / large.seconds, 1))
            held.append(at_most(f"{name}: {command}, memory over that of once", spent.kilobytes / large.kilobytes, 1))
    return all(held)
