"""How long `turbo values` takes for one field of a file of 400 rows, as its versions grow in number."""

from tests.bench.measuring import at_most, cost, folder
from turbo.model import digests
from turbo.model.places import Places
from turbo.store import Store
from turbo.system import clock, compression

SIZES = (100, 1000)
ROWS, PLACEHOLDER = 400, "987654321"
COMMAND = ("turbo", "values", "t", "[Article 200].price")


def fill(project, count):
    """Track one version, and add copies of it with other prices."""
    rows = (f"{n},Article {n},{PLACEHOLDER if n == 200 else n * 3},{n % 7},in stock\n" for n in range(ROWS))
    (project.root / "stock.csv").write_text("id,name,price,shelf,state\n" + "".join(rows))
    project.configure({"data": "stock.csv"})
    project.turbo("once")
    store, (first,) = Store(Places(project.state, project.out)), project.journal()
    units, start, lines = store.objects.text(first["objects"]["units"]), clock.seconds(first.pop("time")), []
    for number in range(1, count):
        data = units.replace(PLACEHOLDER, str(number)).encode()
        path = store.objects.path(digest := digests.of_bytes(data))
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(compression.pack(data))
        own = {"time": clock.from_seconds(start + number), "objects": first["objects"] | {"units": digest}}
        lines.append({key: value for key, value in first.items() if key != "revision"} | own)
    with store.journal.locked():
        store.journal.append(lines)


def measure(count):
    """Return the seconds of the first question, and of a later one."""
    with folder() as project:
        fill(project, count)
        first, *later = (cost(project, *COMMAND) for _ in range(4))
    assert all(one.output.count("\n") == count + 1 for one in (first, *later))
    print(f"{count:,} versions: {first.seconds:.1f} s for the first question (no goal)")
    return first.seconds, min(one.seconds for one in later)


def main() -> bool:
    small, large = map(measure, SIZES)
    held = [
        at_most("seconds for 1,000 versions, once cached", large[1], 1),
        at_most("the first question: 1,000 versions over 100", large[0] / small[0], 12),
        at_most("a later one: 1,000 versions over 100", large[1] / small[1], 12),
    ]
    return all(held)
