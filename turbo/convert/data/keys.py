"""What identifies the elements of a list and the rows of a table."""

from collections.abc import Callable, Sequence

from turbo.convert.data.tree import CELL_BREAK, Node, Object, Table
from turbo.convert.data.values import spelled
from turbo.syntax.fieldpaths import USUAL_KEYS

_JOINT = ", "

Ignored = Callable[[str], bool]


def element_keys(elements: list[Node], wanted: Sequence[str], ignored: Ignored) -> tuple[list[str], list[str]]:
    """Return the fields that key the list and each element's label; both are empty for a list that goes by position."""
    if not all(isinstance(element, Object) for element in elements):
        return [], []
    names = [name for name in wanted if any(_field(element, name) for element in elements)]
    if names:
        return names, [_JOINT.join(_field(element, name) for name in names) for element in elements]
    for name in USUAL_KEYS:
        if _field(elements[0], name) and not ignored(name):
            labels = [_field(element, name) for element in elements]
            if all(labels) and len(set(labels)) == len(labels):
                return [name], labels
    return [], []


def _field(node: Node, name: str) -> str:
    """Return the value of that name, or at that dotted path; empty if there is none."""
    if not isinstance(node, Object):
        return ""
    if name in node.names:
        value = node.values[node.names.index(name)]
        return "" if value is None or isinstance(value, list | Object | Table) else spelled(value)
    outer, dot, inner = name.partition(".")
    return _field(node.values[node.names.index(outer)], inner) if dot and outer in node.names else ""


def named_columns(names: list[str], wanted: Sequence[str]) -> list[int]:
    """Return the places of the wanted columns, in any letter case."""
    folded = [name.casefold() for name in names]
    return [folded.index(name) for name in (spelled(name).casefold() for name in wanted) if name in folded]


def row_labels(table: Table, keys: list[int]) -> list[str]:
    if keys == [0]:  # as in most tables; this is faster
        return [spelled(row.partition(CELL_BREAK)[0]) for row in table.rows]
    padding = [""] * max(keys)
    rows = (row.split(CELL_BREAK) + padding for row in table.rows)
    return [_JOINT.join([spelled(cells[at]) for at in keys]) for cells in rows]
