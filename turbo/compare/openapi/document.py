"""An OpenAPI document or a JSON Schema, rebuilt as a tree from the fields of its page."""

import weakref
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import unquote

from turbo.model.packed_fields import LABEL, lines_in, name_step, with_signs
from turbo.model.units import Units


class Node:
    """One place in a document. A place that the document lacks is `ABSENT`, which is false."""

    __slots__ = ("children", "document", "path", "value")

    def __init__(self, document: "Document", path: str) -> None:
        self.document = document
        self.path = path  # coded, as in a pack; the root has an empty one
        self.value: str | None = None  # as on the page; None for a list or an object that holds something
        self.children: dict[str, Node] = {}  # by coded step, which is ".name" or "[element]"

    def __bool__(self) -> bool:
        return self is not ABSENT

    def __getitem__(self, name: str) -> "Node":
        return self.children.get("." + name, ABSENT)

    @property
    def text(self) -> str:
        """The value, without the quotes that the page gives to a string such as "200"."""
        value = self.value or ""
        return value[1:-1] if len(value) > 1 and value[0] == value[-1] == '"' else value

    @property
    def is_true(self) -> bool:
        return self.text.lower() in ("true", "yes", "on")

    @property
    def label(self) -> str:
        """What stands in the brackets of a list's element: its position, or its key."""
        return with_signs(_split(self.path)[1][1:-1].partition(LABEL)[0])

    @property
    def name(self) -> str:
        """The name of an object's member."""
        return with_signs(_split(self.path)[1][1:])

    @property
    def parent(self) -> "Node":
        """What holds this place. The root is its own parent."""
        return self.document.nodes[_split(self.path)[0]]

    @property
    def target(self) -> "Node":
        """What its `$ref` points to. That is absent if it lies in another file, or is hidden by the rules."""
        return self.document.at(self["$ref"].text) if self["$ref"].text else ABSENT

    def resolved(self) -> "Node":
        """Follow a chain of references to its end. One that leads nowhere is returned with its `$ref`."""
        node, seen = self, set()
        while node.target and node not in seen:
            seen.add(node)
            node = node.target
        return node

    def elements(self) -> list["Node"]:
        return [child for step, child in self.children.items() if step[0] == "["]

    def members(self) -> dict[str, "Node"]:
        return {with_signs(step[1:]): child for step, child in self.children.items() if step[0] == "."}

    def leaves(self) -> Iterator["Node"]:
        """Every field at or under this place."""
        pending = [self]
        while pending:
            node = pending.pop()
            if node.value is not None:
                yield node
            pending += reversed(node.children.values())

    def fields(self) -> list[tuple[str, str]]:
        """Return the rest of the path, and the value, of every field at or under this place."""
        return [(leaf.path[len(self.path) :], leaf.value or "") for leaf in self.leaves()]


class Document:
    """All places of one version, and what the comparison with the other version has found out about them."""

    def __init__(self, units: Units) -> None:
        self.root = Node(weakref.proxy(self), "")  # with a cycle, a large document would stay in memory for long
        self.nodes = {"": self.root}  # by path
        self.affected: set[str] = set()  # the paths that differ, or that hold or refer to one that does
        self.told: set[Node] = set()  # a finding accounts for what differs at these places
        self.moved: dict[Node, str] = {}  # in the old version: the path that a place has in the new one
        self._targets: dict[str, Node] = {}
        for unit in units:
            for line in lines_in(unit).replace(f"{LABEL}]", "]").split("\n")[1:]:
                path, _, value = line.partition("\t")
                self._node(path).value = value

    @property
    def is_schema(self) -> bool:
        """Whether the whole document is one JSON Schema."""
        return not (self.root["openapi"] or self.root["swagger"] or self.root["paths"])

    def _node(self, path: str) -> Node:
        node = self.nodes.get(path)
        if node is None:
            parent, step = _split(path)
            node = self.nodes[path] = self._node(parent).children[step] = Node(self.root.document, path)
        return node

    def at(self, reference: str) -> Node:
        """Return the place that a reference such as `#/definitions/Pet` names."""
        if reference not in self._targets:
            self._targets[reference] = self._follow(reference)
        return self._targets[reference]

    def _follow(self, reference: str) -> Node:
        address, _, pointer = reference.partition("#")
        if pointer and not pointer.startswith("/"):
            return self._identified.get("#" + pointer, ABSENT)
        node = self._identified.get(address, ABSENT) if address or not reference else self.root
        for token in unquote(pointer).split("/")[1:]:
            name = token.replace("~1", "/").replace("~0", "~")
            node = node.children.get(name_step(name)) or node.children.get(f"[{name}]", ABSENT)
        return node

    @cached_property
    def _identified(self) -> dict[str, Node]:
        """The schemas that give themselves an address or an anchor, by that."""
        return {
            ("" if node.name == "$id" else "#") + node.text.removesuffix("#"): node.parent
            for path, node in self.nodes.items()
            if path.endswith((".$id", ".$anchor", ".$dynamicAnchor")) and node.text
        }


_NOWHERE = Document([])
ABSENT = _NOWHERE.root


def _split(path: str) -> tuple[str, str]:
    """Return the path of the parent, and the last step."""
    at = path.rfind("[" if path.endswith("]") else ".")
    return path[:at], path[at:]
