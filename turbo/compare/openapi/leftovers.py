"""The fields that no finding accounts for. They are told as ordinary fields, so that no change goes untold."""

import re
from collections.abc import Iterable

from turbo.compare.openapi.document import ABSENT, Document, Node
from turbo.model.packed_fields import pack
from turbo.model.units import Unit

_VARYING = re.compile(r"\[[^\[\]]*\]|\{[^{}]*\}")  # an element's label, or the name of a path parameter


def tell(*nodes: Node) -> None:
    """Record that a finding accounts for what differs at these places."""
    for node in filter(None, nodes):
        node.document.told.add(node)


def align(old: Node, new: Node, pairs: Iterable[tuple[Node, Node]]) -> None:
    """Record where the elements of a list went, since an element that only shifted has not changed."""
    if not old or not new or _VARYING.sub("", old.path) != _VARYING.sub("", new.path):
        return
    partners = {was: now for was, now in pairs if now.parent is new}
    taken = {now.label for now in partners.values()}
    for spare, element in enumerate(old.elements(), len(old.children) + len(new.children)):
        if element in partners:
            old.document.moved[element] = partners[element].path
        elif element.label in taken:
            old.document.moved[element] = f"{new.path}[{spare}]"


def units(old: Document, new: Document) -> tuple[list[Unit], list[Unit]]:
    """Return both versions without the differences that were told."""
    (before, old_told), (after, new_told) = _fields(old, new), _fields(new, old)
    for path in old_told | new_told:
        is_told = (path not in before or path in old_told) and (path not in after or path in new_told)
        if is_told and before.get(path) != after.get(path):
            before.pop(path, None)
            after.pop(path, None)
    return _units(before, after, new), _units(after, before, old)


def _fields(document: Document, other: Document) -> tuple[dict[str, str], set[str]]:
    """Return the value at each path, after the moves, and the paths that were told."""
    # One value that leaves a list moves all those after it, so such a list is told in both versions.
    lists = [document.nodes.get(node.path, ABSENT) for node in other.told if _is_list_of_values(node)]
    told = {leaf for node in (*document.told, *lists) for leaf in node.leaves()}
    fields: dict[str, str] = {}
    told_paths = set()
    pending = [("", document.root)]
    while pending:
        path, node = pending.pop()
        path = document.moved.get(node, path)
        if node.children and path == node.path and path not in document.affected and "[" not in path:
            # One field is enough to show that what holds an unchanged part is in both versions.
            leaf = next(node.leaves())
            fields[leaf.path] = leaf.value or ""
            continue
        if node.value is not None:
            path = path if path not in fields else f"{path} (2)"
            fields[path] = node.value
            if node in told:
                told_paths.add(path)
        pending += [(path + step, child) for step, child in reversed(node.children.items())]
    return fields, told_paths


def _is_list_of_values(node: Node) -> bool:
    return any(not element.children for element in node.elements()[:1])


def _units(fields: dict[str, str], others: dict[str, str], other: Document) -> list[Unit]:
    """Return the fields as units, less each empty list or object that the other version has filled."""
    lines = "".join(
        f"\n{path}\t{value}"
        for path, value in fields.items()
        if value not in ("[]", "{}") or path in others or not other.nodes.get(path, ABSENT).children
    )
    return [pack(lines)] if lines else []
