"""The fields that no finding accounts for. They are told as ordinary fields, so that no change goes untold."""

import re
from collections.abc import Iterable

from turbo.compare.openapi.document import ABSENT, Document, Node
from turbo.model.packed_fields import pack
from turbo.model.units import Unit

_VARYING = re.compile(r"\[[^\[\]]*\]|\{[^{}]*\}")  # an element's label, or the name of a path parameter


class Leftovers:
    def __init__(self, old: Document, new: Document, changed: set[str]) -> None:
        self.old, self.new, self._changed = old, new, changed
        self._told: tuple[set[Node], set[Node]] = set(), set()
        self._moved: dict[str, str] = {}  # from a path of the old document to that of the same thing in the new one

    def tell(self, old: Iterable[Node], new: Iterable[Node]) -> None:
        """Record that a finding accounts for what differs at these places."""
        for side, nodes, other in (0, old, self.new), (1, new, self.old):
            for node in filter(None, nodes):
                self._told[side].add(node)
                # One value that leaves a list moves all those after it.
                if (elements := node.elements()) and not elements[0].children:
                    self._told[1 - side].add(other.nodes.get(node.path, ABSENT))

    def move(self, old: Node, new: Node) -> None:
        self._moved[old.path] = new.path

    def align(self, old: Node, new: Node, pairs: Iterable[tuple[Node, Node]]) -> None:
        """Record where the elements of a list went, since an element that only shifted has not changed."""
        if not old or not new or _VARYING.sub("", old.path) != _VARYING.sub("", new.path):
            return
        places = set(new.elements())
        partners = {was: now for was, now in pairs if now in places}
        taken = {now.label for now in partners.values()}
        for spare, element in enumerate(old.elements(), len(old.children) + len(new.children)):
            if element in partners:
                self.move(element, partners[element])
            elif element.label in taken:
                self._moved[element.path] = f"{new.path}[{spare}]"

    def units(self) -> tuple[list[Unit], list[Unit]]:
        """Return both versions without the differences that were told."""
        old, old_told = _fields(self.old, self._told[0], self._moved, self._changed)
        new, new_told = _fields(self.new, self._told[1], {}, self._changed)
        for path in old_told | new_told:
            is_told = (path not in old or path in old_told) and (path not in new or path in new_told)
            if is_told and old.get(path) != new.get(path):
                old.pop(path, None)
                new.pop(path, None)
        return _units(old, new, self.new), _units(new, old, self.old)


def _fields(
    document: Document, told: set[Node], moved: dict[str, str], changed: set[str]
) -> tuple[dict[str, str], set[str]]:
    """Return the value at each path, after the moves, and the paths that were told."""
    told_leaves = {leaf.path for node in told for leaf in node.leaves()}
    fields: dict[str, str] = {}
    told_paths = set()
    pending = [("", document.root)]
    while pending:
        path, node = pending.pop()
        path = moved.get(node.path, path)
        if node.children and node.path not in changed and "[" not in path and path == node.path:
            # One field is enough to show that what holds an unchanged part is in both versions.
            leaf = next(node.leaves())
            fields[leaf.path] = leaf.value or ""
            continue
        if node.value is not None:
            path = path if path not in fields else f"{path} (2)"
            fields[path] = node.value
            if node.path in told_leaves:
                told_paths.add(path)
        pending += [(path + step, child) for step, child in reversed(node.children.items())]
    return fields, told_paths


def _units(fields: dict[str, str], others: dict[str, str], other: Document) -> list[Unit]:
    """Return the fields as units, less each empty list or object that the other version has filled."""
    lines = "".join(
        f"\n{path}\t{value}"
        for path, value in fields.items()
        if value not in ("[]", "{}") or path in others or not other.nodes.get(path, ABSENT).children
    )
    return [pack(lines)] if lines else []
