"""A schema with its `$ref` and `allOf` followed, so that its keywords can be read as those of one object."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from turbo.compare.openapi.document import Node

_ANNOTATIONS = frozenset((".description", ".summary", ".title", ".example", ".examples", ".externalDocs", ".$comment"))
_NO_CONSTRAINTS = _ANNOTATIONS | {".$ref", ".allOf"}
_ASIDE = re.compile(
    rf"""(?<!\.properties)                                                      # not the name of a property,
    (?: {"|".join(map(re.escape, _ANNOTATIONS))} | \.\$defs | \.definitions )    # but one of these keywords
    (?= [.\[] | $ )""",
    re.VERBOSE,
)


class Schema(NamedTuple):
    parts: tuple[Node, ...]  # a value must satisfy them all
    unions: tuple[Node, ...]  # the `oneOf` and `anyOf` lists that offer a real choice
    null_branches: tuple[Node, ...]  # branches that only allow null, which is one way to write `nullable`
    unknown: frozenset[str]  # references that cannot be followed

    @property
    def is_false(self) -> bool:
        """Whether it is written as `false`, which allows no value."""
        return any(part.text.lower() == "false" for part in self.parts)

    def all(self, keyword: str) -> list[Node]:
        """Return this keyword of each part that has it."""
        step = "." + keyword
        return [part.children[step] for part in self.parts if step in part.children]

    def keywords(self) -> set[str]:
        return {name for part in self.parts for name in part.members()}

    def says(self, keyword: str) -> bool:
        return any(node.is_true for node in self.all(keyword))

    def named(self, keyword: str) -> dict[str, list[Node]]:
        """Return the schemas under a keyword such as `properties`, by name."""
        found = defaultdict(list)
        for node in self.all(keyword):
            for name, entry in node.members().items():
                found[name].append(entry)
        return dict(found)

    def required(self) -> dict[str, list[Node]]:
        """Return the required names, each with the lists that hold it, or with its own flag as in draft 3."""
        properties = self.named("properties").items()
        found = {name: [node["required"]] for name, nodes in properties for node in nodes if node["required"].is_true}
        for names in self.all("required"):
            for name in names.elements():
                found.setdefault(name.text, []).append(names)
        return found

    def branches(self) -> list[Node]:
        return [branch for union in self.unions for branch in union.elements() if branch not in self.null_branches]


def merged(*nodes: Node) -> Schema:
    """Return the schema of a value that must satisfy all these nodes."""
    parts, unions, null_branches, unknown = [], [], [], set()
    pending, seen = [node for node in nodes if node][::-1], set()
    while pending:
        node = pending.pop()
        if node in seen:
            continue
        seen.add(node)
        if node.text.lower() == "false" or not _NO_CONSTRAINTS.issuperset(node.children):
            parts.append(node)
        if node.target:
            pending.append(node.target)
        elif node["$ref"].text:
            unknown.add(node["$ref"].text)
        pending += reversed(node["allOf"].elements())
        for union in filter(None, (node["oneOf"], node["anyOf"])):
            nulls = _null_branches(union)
            null_branches += nulls
            if nulls and len(union.children) == len(nulls) + 1:
                pending += [branch for branch in union.elements() if branch not in nulls]
            else:
                unions.append(union)
    return Schema(tuple(parts), tuple(unions), tuple(null_branches), frozenset(unknown))


def _null_branches(union: Node) -> list[Node]:
    """Return the branches that stand for `nullable`.

    A validator of JSON Schema may refuse null all the same: by another keyword, or because it fits two branches of a
    `oneOf`. Where that may be so, they are branches like any other.
    """
    branches = union.elements()
    nulls = [branch for branch in branches if branch["type"].text == "null"]
    if not nulls or not union.document.is_schema:
        return nulls
    may_fit_twice = union.name == "oneOf" and not all(branch.resolved()["type"].text for branch in branches)
    is_narrowed = any(union.parent[keyword] for keyword in ("type", "enum", "const", "not", "allOf", "$ref"))
    return [] if may_fit_twice or is_narrowed else list(filter(is_only_a_type, nulls))


def is_only_a_type(node: Node) -> bool:
    return node.children.keys() - _ANNOTATIONS == {".type"}


def with_branch(schema: Schema, branch: Node) -> Schema:
    """Return what a schema demands of a value that takes this one of its branches."""
    chosen = merged(branch)
    nulls, unknown = schema.null_branches + chosen.null_branches, schema.unknown | chosen.unknown
    return Schema(schema.parts + chosen.parts, chosen.unions, nulls, unknown)


def content(node: Node) -> frozenset[tuple[str, str]]:
    """Return the fields under a node without its place, annotations or definitions, to find it elsewhere."""
    return frozenset(field for field in node.fields() if not _ASIDE.search(field[0]))


def deep_content(nodes: Iterable[Node]) -> set[tuple[str, str]]:
    """Return the content of these nodes, and of all that their references lead to."""
    found, seen = set(), set()
    pending = [(f"{at}.{node.name}", node) for at, node in enumerate(filter(None, nodes))]
    while pending:
        origin, node = pending.pop()
        for path, value in content(node):
            found.add((origin + path, value))
            if (origin + path).endswith(".$ref") and value not in seen:
                seen.add(value)
                pending.append((value, node.document.at(value)))
    return found
