"""What identifies the elements of a list and the rows of a table."""

from collections.abc import Callable, Sequence

from turbo.convert.data.tree import CELL_BREAK, Node, Object, Table
from turbo.convert.data.values import spelled
from turbo.syntax.fieldpaths import USUAL_KEYS

JOINT = ", "

Ignored = Callable[[str], bool]


def element_keys(elements: list[Node], wanted: Sequence[str], ignored: Ignored) -> tuple[list[str], list[str]]:
    """Return the fields that key the list and each element's label; both are empty for a list that goes by position."""
    if not all(isinstance(element, Object) for element in elements):
        return [], []
    names = [name for name in wanted if any(_field(element, name) for element in elements)]
    if names:
        return names, [JOINT.join(_field(element, name) for name in names) for element in elements]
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


def named_columns(table: Table, wanted: Sequence[str]) -> list[int]:
    names = [name.casefold() for name in column_names(table)]
    return [names.index(name) for name in (spelled(name).casefold() for name in wanted) if name in names]


def first_column(table: Table, ignored: Ignored) -> int:
    names = column_names(table)
    return next((at for at in range(table.first, len(names)) if not ignored(names[at])), table.first)


def row_labeller(keys: list[int]) -> Callable[[str], str]:
    if keys == [0]:
        return lambda row: spelled(row.partition(CELL_BREAK)[0])
    padding = [""] * max(keys)

    def label(row: str) -> str:
        cells = row.split(CELL_BREAK) + padding
        return JOINT.join([spelled(cells[at]) for at in keys])

    return label


def column_names(table: Table) -> list[str]:
    return [name or f"column {number}" for number, name in enumerate(table.columns, 1)]
