"""An OpenAPI document or a JSON Schema, rebuilt as a tree from the fields of its page."""

from collections.abc import Iterator
from functools import cached_property
from urllib.parse import unquote

from turbo.model.packed_fields import LABEL, lines_in, name_step, with_signs
from turbo.model.units import Units


class Node:
    """One place in a document. A place that the document lacks is `ABSENT`, which is false."""

    __slots__ = ("children", "path", "value")

    def __init__(self, path: str, value: str | None = None) -> None:
        self.path = path  # coded, as in a pack; the root has an empty one
        self.value = value  # as on the page; None for a list or an object that holds something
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


ABSENT = Node("")


class Document:
    """All places of one version, by their paths, and what its references point to."""

    def __init__(self, units: Units) -> None:
        self.root = Node("")
        self.nodes = {"": self.root}  # by path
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
            node = self.nodes[path] = self._node(parent).children[step] = Node(path)
        return node

    def target(self, reference: str) -> Node:
        """Return what a `$ref` points to. It is absent if that lies in another file, or is hidden by the rules."""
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
            ("" if node.name == "$id" else "#") + node.text.removesuffix("#"): self.nodes[parent_of(path)]
            for path, node in self.nodes.items()
            if path.endswith((".$id", ".$anchor", ".$dynamicAnchor")) and node.text
        }

    def resolved(self, node: Node) -> Node:
        """Follow a chain of references to its end. One that leads nowhere is returned with its `$ref`."""
        seen = set()
        while node["$ref"] and node.path not in seen and (target := self.target(node["$ref"].text)):
            seen.add(node.path)
            node = target
        return node


def parent_of(path: str) -> str:
    """Return the path of what holds this place. The root is its own parent."""
    return _split(path)[0]


def _split(path: str) -> tuple[str, str]:
    """Return the path of the parent, and the last step."""
    at = path.rfind("[" if path.endswith("]") else ".")
    return path[:at], path[at:]
