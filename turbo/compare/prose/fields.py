"""The fields of a page of prose by their paths: an offer's `price`, `[Panel heater].price` and `[EU].Yearly`."""

from collections import Counter
from collections.abc import Iterator

from turbo.compare.prose import parts
from turbo.model.units import Unit, Units, cells_of, is_content
from turbo.syntax import fieldpaths


def of(units: Units, path: str = "") -> dict[str, str]:
    """Return the values of a version by their paths: all of them, or those that a path as in `when` covers.

    Where two paths read the same, the later one ends in " (2)". Raises ValueError if `path` is none.
    """
    asked = frozenset([fieldpaths.parse(path)]) if path else None
    found, seen = {}, Counter[str]()
    for steps, key, value in _fields(units):
        name = "".join(steps).removeprefix(".")
        seen[name] += 1
        numbered = name if seen[name] == 1 else f"{name} ({seen[name]})"
        paths = [steps, (f"[{key}]", steps[-1])] if key else [steps]
        if asked is None or path == numbered or any(_covers(asked, one) for one in paths):
            found[numbered] = value
    return found


def columns(units: Units) -> dict[int, tuple[str, ...]]:
    """Return the names of each table's columns: its header, or else its first row, unless that holds figures."""
    rows = [unit for unit in reversed(units) if "table" in unit]
    first = {row["table"]: row.get("cells", []) for row in rows}
    names = {table: [] if any(map(str.isdigit, "".join(cells))) else cells for table, cells in first.items()}
    names |= {row["table"]: row.get("cells", []) for row in rows if row.get("header")}
    return {table: tuple(cells) for table, cells in names.items()}


def not_struck(unit: Unit) -> list[str]:
    """Return the cells of a block without what is struck out, such as a former price."""
    return ["".join(span.text for span in cell if span.style != "struck").strip() for cell in cells_of(unit)]


def _fields(units: Units) -> Iterator[tuple[fieldpaths.Steps, str, str]]:
    """Yield the path of each field, the key to which its row answers too, and its value."""
    tables = columns(units)
    for unit in filter(is_content, units):
        if unit["kind"] == "field":
            yield (f".{parts.section_of(unit)}",), "", unit["value"]
            continue
        cells, names = unit.get("cells", []), tables.get(unit.get("table", 0), ())
        # The only row of a table is no item, and has its fields all the same.
        title = unit.get("title") or (cells[0] if cells and "item" not in unit else "")
        if not title or (cells and tuple(cells) == names):
            continue
        own = [(name, cell) for name, cell in zip(names, not_struck(unit), strict=False) if name and cell != title]
        if "price" in unit and not own:
            own.append(("price", unit["price"]))
        yield from (((f"[{title}]", f".{name}"), unit.get("key", ""), value) for name, value in own if value)


def _covers(pending: fieldpaths.Pending, steps: fieldpaths.Steps) -> bool:
    """Whether a path covers a field. A bare `price` is the offer's, and never that of the products beside it."""
    if len(steps) > 1:
        pending = frozenset(path for path in pending if path[0].startswith(("[", ".*")))
    for step in steps:
        pending = fieldpaths.advance(pending, step)
    return () in pending
