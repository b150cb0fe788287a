"""An OpenAPI document, rebuilt as a tree from the fields of its page.

A path does not show whether a dot ends a name or is part of one, as in `application/vnd.api+json`. So the tree
branches at every dot, and `entries` joins the steps again where the format has names of the author's choice.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import unquote

from turbo.syntax.fieldpaths import ELEMENT

MAX_STEPS = 400  # a field with a longer path stays out of the tree, and is told as an ordinary field

_LAST_ELEMENT = re.compile(rf"{ELEMENT.pattern}\Z")


class Node:
    """One place in a document. A place that the document lacks is `ABSENT`, which is false."""

    __slots__ = ("children", "path", "value")

    def __init__(self, path: str, value: str | None = None) -> None:
        self.path = path  # as on the page, but after a dot; the root has an empty one
        self.value = value  # as on the page; None for a list or an object that holds something
        self.children: dict[str, Node] = {}  # by step, which is ".name" or "[element]"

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
        return _split(self.path)[1][1:-1]

    def elements(self) -> list["Node"]:
        return [child for step, child in self.children.items() if step[0] == "["]

    def members(self) -> dict[str, "Node"]:
        """The members of an object whose names hold no dots."""
        return {step[1:]: child for step, child in self.children.items() if step[0] == "."}

    def leaves(self) -> Iterator["Node"]:
        """Every field at or under this place."""
        pending = [self]
        while pending:
            node = pending.pop()
            if node.value is not None:
                yield node
            pending += reversed(node.children.values())


ABSENT = Node("")

# Whether an object under this name is a keyword's value, rather than the rest of a longer name.
IsKeyword = Callable[[str, Node], bool]


class Document:
    """All places of one version, by their paths, and what its references point to."""

    def __init__(self, fields: Iterable[tuple[str, str]]) -> None:
        self.root = Node("")
        self.nodes = {"": self.root}  # by path
        self._targets: dict[str, Node] = {}
        self.too_deep: dict[str, str] = {}
        for path, value in fields:
            if len(path) > MAX_STEPS and path.count(".") + path.count("[") > MAX_STEPS:
                self.too_deep["." + path] = value
            else:
                self._node("." + path).value = value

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
        if not reference.startswith("#/"):
            return ABSENT
        node = self.root
        for token in unquote(reference[2:]).split("/"):
            name = token.replace("~1", "/").replace("~0", "~")
            node = self.nodes.get(f"{node.path}.{name}") or node.children.get(f"[{name}]", ABSENT)
            if not node:
                break
        return node

    def resolved(self, node: Node) -> Node:
        """Follow a chain of references to its end. One that leads nowhere is returned with its `$ref`."""
        seen = set()
        while node["$ref"] and node.path not in seen and (target := self.target(node["$ref"].text)):
            seen.add(node.path)
            node = target
        return node


def entries(node: Node, is_keyword: IsKeyword) -> dict[str, Node]:
    """Return the members of an object whose names may hold dots and brackets, such as `paths` or `properties`."""
    found = {}
    pending = list(reversed(node.children.values()))
    while pending:
        place = pending.pop()
        entry = Node(place.path, place.value)
        for step, child in place.children.items():
            if step[0] == "." and _is_two_places(child):
                entry.children[step], longer_name = _parted(child)
                pending.append(longer_name)
            elif step[0] == "." and (holds_no_object(child) or step.startswith(".x-") or is_keyword(step[1:], child)):
                entry.children[step] = child
            else:
                pending.append(child)
        if entry.children or entry.value is not None:
            found[place.path[len(node.path) + 1 :]] = entry
    return found


def _is_two_places(node: Node) -> bool:
    """Whether a value or a list also has members, as the type of `source` has beside a property `source.type`."""
    is_plain = node.value not in (None, "{}") or "[0]" in node.children
    return is_plain and bool(node.members())


def _parted(node: Node) -> tuple[Node, Node]:
    """Return the value or the list at a place, and the object."""
    plain, rest = Node(node.path, node.value), Node(node.path)
    for step, child in node.children.items():
        (plain if step[0] == "[" else rest).children[step] = child
    return plain, rest


def one_of(names: str) -> IsKeyword:
    """Return the test for the keywords in this list, which has spaces between them."""
    keywords = frozenset(names.split())
    return lambda name, _: name in keywords


def holds_no_object(node: Node) -> bool:
    """Whether this is a plain value or a list."""
    if node.value is not None:
        return node.value != "{}"
    return next(iter(node.children), "").startswith("[")


def parent_of(path: str) -> str:
    """Return the path of what holds this place. The root is its own parent."""
    return _split(path)[0]


def _split(path: str) -> tuple[str, str]:
    """Return the path of the parent, and the last step."""
    element = _LAST_ELEMENT.search(path) if path.endswith("]") else None
    at = element.start() if element else path.rfind(".")
    return path[:at], path[at:]
