"""A tree as fields: a path and a value each, in an order that does not depend on the file's."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby

from turbo.convert.body import Rules
from turbo.convert.data.keys import element_keys, named_columns, row_labels
from turbo.convert.data.scope import Scope, scope_of
from turbo.convert.data.tree import CELL_BREAK, LINK, MAX_DEPTH, OWN_TEXT, Node, Object, Table, too_deep
from turbo.convert.data.values import spelled
from turbo.model.packed_fields import COPY, DOT, LONG_LIST, NOTED_LISTS, KeyedList, label_step, name_step, unnumbered
from turbo.syntax import fieldpaths
from turbo.system.errors import Failure

_MAY_CLASH = re.compile(r"[.\[]| \(\d+\)$")

# How often each path was used. Only parts of the tree where two paths can meet have one, as it would not fit for all.
Seen = dict[str, int] | None
Members = list[tuple[str, str, int]]  # the step to each, as a rule names it and coded, and its place among the values
Add = Callable[[str, str, str], None]  # takes a coded path, a value, and the page's path if that may be another


def flatten(tree: Node, rules: Rules, literal: re.Pattern[str] | None, add: Add) -> dict[str, KeyedList]:
    """Hand every field to `add`, and return the keyed lists. A string that matches `literal` is given quotes."""
    walk = _Walk(rules, literal, add)
    walk.node(tree, "", scope_of(rules), None, 0)
    if rules.key and walk.unkeyed_columns and not walk.keyed_table:
        columns = ", ".join(walk.unkeyed_columns[:20])
        raise Failure(f"key {_quoted(rules.key)} names no column; the columns are {columns}")
    if walk.count or walk.selects_in_empty_lists():
        return walk.lists
    if rules.select:
        raise Failure(f"select {_quoted(rules.select)} matches no field", code="no-match")
    raise Failure(f"ignore {_quoted(rules.ignore)} leaves no field")


class _Walk:
    def __init__(self, rules: Rules, literal: re.Pattern[str] | None, add: Add) -> None:
        self.rules, self.literal, self.add = rules, literal, add
        self.layout = cache(_layout)
        self.count = 0
        self.lists: dict[str, KeyedList] = {}
        self.keyed_table = False
        self.unkeyed_columns: list[str] = []
        self.has_elements: dict[fieldpaths.Pending, bool] = {}  # by what was left of `select` at a list

    def selects_in_empty_lists(self) -> bool:
        """Whether `select` leads into lists that are all empty. Elements that lack the field show a wrong path."""
        reached = (select for select, has_elements in self.has_elements.items() if not has_elements)
        return any(steps[0] != fieldpaths.ANY_DEPTH for select in reached for steps in select)

    def node(self, node: Node, path: str, scope: Scope, seen: Seen, depth: int) -> None:
        if scope.select and isinstance(node, (list, Table)):
            elements = node.rows if isinstance(node, Table) else node
            self.has_elements[scope.select] = bool(elements) or self.has_elements.get(scope.select, False)
        if not isinstance(node, (Object, list, Table)):
            if not scope.select:
                value = spelled(node, self.rules.ignore_text)
                quoted = self.literal and isinstance(node, str) and self.literal.fullmatch(value)
                self.field(path, f'"{value}"' if quoted else value, seen)
        elif depth >= MAX_DEPTH:
            raise too_deep()
        elif isinstance(node, Table):
            if node.rows:
                self.table(node, path, scope)
            else:
                self.members(Object(("columns",), (list(filter(None, node.columns)),)), path, scope, seen, depth)
            if node.above:
                self.members(Object(("above header",), (node.above,)), path, scope, seen, depth)
        elif isinstance(node, Object) and node.names:
            self.members(node, path, scope, seen, depth)
        elif isinstance(node, list) and node:
            self.elements(node, path, scope, seen, depth)
        elif not scope.select:
            self.field(path, "[]" if isinstance(node, list) else "{}", seen)

    def members(self, node: Object, path: str, scope: Scope, seen: Seen, depth: int, keys: Sequence[str] = ()) -> None:
        members, key_members, may_clash = self.layout(node.names, keys)
        if may_clash and seen is None:
            seen = {}
        before = self.count
        for group in members, key_members:
            for step, coded, at in group:
                if inner := scope.enter(step) if step else scope:
                    self.node(node.values[at], path + coded, inner, seen, depth + 1)
            if self.count > before:  # the keys get a line only when nothing else does
                break

    def elements(self, elements: list[Node], path: str, scope: Scope, seen: Seen, depth: int) -> None:
        names, labels = element_keys(elements, self.rules.key, scope.ignores_in_elements)
        if not names:
            # An element that `select` names by its position is known by that, and not by what it holds.
            are_labels = fieldpaths.by_position(scope.select)
            for at, element in enumerate(elements):
                if inner := scope.enter(step := f"[{at}]"):
                    self.node(element, path + (label_step(str(at)) if are_labels else step), inner, seen, depth + 1)
            return
        keys, positions = tuple(names), self.keyed(path, names, labels, scope)
        if seen is None and any("]" in label for label in labels):
            seen = {}
        for at, selected in scope.selected_positions(labels, positions):
            self.node(elements[at], path + label_step(str(at)), selected, seen, depth + 1)
        for label, places in _by_label(labels):
            own: Seen = {} if seen is None and len(places) > 1 else seen
            for row, at in enumerate(places, 1):
                element, inner = elements[at], scope.enter_keyed(label, at if at in positions else None)
                if inner and isinstance(element, Object) and element.names:
                    self.members(element, path + label_step(label, row), inner, own, depth + 1, keys)
                elif inner:
                    self.node(element, path + label_step(label, row), inner, own, depth + 1)

    def keyed(self, path: str, keys: list[str], labels: list[str], scope: Scope) -> range:
        """Note a keyed list, and return the numbers that stand for positions in it."""
        positions = fieldpaths.positions_in(labels)
        if any(scope.selected_positions(labels, positions)):
            return positions
        if len(self.lists) < NOTED_LISTS:
            self.lists[path] = KeyedList(keys, labels[: min(LONG_LIST, len(positions))])
        elif len(labels) >= LONG_LIST:
            self.lists[path] = KeyedList(keys, ())
        return positions

    def table(self, table: Table, path: str, scope: Scope) -> None:
        names = table.names
        keys = named_columns(names, self.rules.key)
        self.keyed_table |= bool(keys)
        if not keys:
            self.unkeyed_columns += names
            heeded = (at for at in range(table.first, len(names)) if not scope.ignores_in_elements(names[at]))
            keys = [next(heeded, table.first)]
        labels = row_labels(table, keys)
        positions = self.keyed(path, [names[at] for at in keys], labels, scope)
        padding, names_repeat = [""] * len(names), len(set(names)) < len(names)
        always = {at for at, name in enumerate(table.columns) if name and at not in table.links}  # even when empty

        @cache
        def columns_in(inner: Scope) -> tuple[Members, Members]:
            steps = sorted(("." + name, at) for at, name in enumerate(names))
            left = [
                (step, name_step(names[at]), at) for step, at in steps if _is_in_scope(inner, step, at in table.links)
            ]
            return [each for each in left if each[2] not in keys], [each for each in left if each[2] in keys]

        def fields_of(row: int, inner: Scope | None, *, with_keys: bool = False) -> list[tuple[str, str, str]]:
            cells, patterns = table.rows[row].split(CELL_BREAK) + padding, self.rules.ignore_text
            others, own = columns_in(inner) if inner else ([], [])
            for group in (sorted(others + own),) if with_keys else (others, own):
                fields = [
                    (step, spelled(cells[at], patterns), coded)
                    for step, coded, at in group
                    if cells[at] or at in always
                ]
                if fields:
                    break
            return fields

        def add_rows(label: str, rows: list[list[tuple[str, str, str]]]) -> None:
            seen: Seen = {} if names_repeat or len(rows) > 1 else None
            for number, fields in enumerate(filter(None, rows), 1):
                row = path + label_step(label, number)
                for _, value, step in fields:
                    self.field(row + step, value, seen)

        for at, selected in scope.selected_positions(labels, positions):
            add_rows(str(at), [fields_of(at, selected, with_keys=True)])
        for label, group in _by_label(labels):
            # Rows that share a label are sorted by what they show, so that their order in the file is no change.
            rows = [fields_of(at, scope.enter_keyed(label, at if at in positions else None)) for at in group]
            add_rows(label, sorted(rows))

    def field(self, path: str, value: str, seen: Seen) -> None:
        self.count += 1
        if seen is None:
            self.add(path, value, "")
            return
        # The page numbers a path that it has shown before. A field needs that only if no step tells it apart either.
        on_page, copy = unnumbered(path), _number("\0" + path.replace(DOT, "."), seen)
        self.add(path + (copy and COPY + copy), value, on_page + _number(on_page, seen))


def _by_label(labels: list[str]) -> Iterator[tuple[str, list[int]]]:
    """Yield the labels in order, each with the places of the elements that have it."""
    ordered = sorted(range(len(labels)), key=labels.__getitem__)
    return ((label, list(places)) for label, places in groupby(ordered, labels.__getitem__))


def _is_in_scope(row: Scope, column: str, holds_links: bool) -> bool:
    """Whether the rules leave a column. One of links is selected and ignored with the column that it belongs to."""
    cell = row.enter(column.removesuffix(LINK) if holds_links else column)
    if cell and holds_links:
        cell = cell.enter(LINK)
    return cell is not None and not cell.select


def _layout(names: tuple[str, ...], keys: Sequence[str]) -> tuple[Members, Members, bool]:
    """Return the members that are no keys, those that are, and whether two of their paths can be the same."""
    shown = ["" if name == OWN_TEXT else "." + (spelled(name) or '""') for name in names]
    key_places = {names.index(key) for key in keys if key in names}
    order = sorted(range(len(names)), key=lambda at: (shown[at], names[at]))
    coded = [step and name_step(step[1:]) for step in shown]
    return (
        [(shown[at], coded[at], at) for at in order if at not in key_places],
        [(shown[at], coded[at], at) for at in order if at in key_places],
        len(set(shown)) < len(shown) or any(_MAY_CLASH.search(step, 1) for step in shown),
    )


def _number(path: str, seen: dict[str, int]) -> str:
    """Return "", or " (2)" and so on where the path is taken; a name in the data may itself end like that."""
    number = seen.get(path, 0) + 1
    numbered = number == 1 and fieldpaths.NUMBERED.fullmatch(path)
    if numbered and seen.get(numbered[1], 0) >= int(numbered[2]):
        number = 2
    while number > 1 and f"{path} ({number})" in seen:
        number += 1
    seen[path] = number
    return f" ({number})" if number > 1 else ""


def _quoted(rules: Sequence[str]) -> str:
    return ", ".join(f'"{rule}"' for rule in rules)
