"""A schema with its `$ref` and `allOf` followed, so that its keywords can be read as those of one object."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from turbo.compare.openapi.document import Document, Node

ANNOTATIONS = frozenset((".description", ".summary", ".title", ".example", ".examples", ".externalDocs", ".$comment"))
_NO_CONSTRAINTS = ANNOTATIONS | {".$ref", ".allOf"}
_ASIDE = re.compile(
    rf"""(?<!\.properties)                                                      # not the name of a property,
    (?: {"|".join(map(re.escape, ANNOTATIONS))} | \.\$defs | \.definitions )    # but one of these keywords
    (?= [.\[] | $ )""",
    re.VERBOSE,
)


class Schema(NamedTuple):
    parts: tuple[Node, ...]  # a value must satisfy them all
    unions: tuple[Node, ...]  # the `oneOf` and `anyOf` lists that offer a real choice
    null_branches: tuple[Node, ...]  # branches that only allow null, which is one way to write `nullable`
    unknown: frozenset[str]  # references that cannot be followed

    def all(self, keyword: str) -> list[Node]:
        """Return this keyword of each part that has it."""
        step = "." + keyword
        return [part.children[step] for part in self.parts if step in part.children]

    def says(self, keyword: str) -> bool:
        return any(node.is_true for node in self.all(keyword))

    def named(self, keyword: str) -> dict[str, list[Node]]:
        """Return the schemas under a keyword such as `properties`, by name."""
        found = defaultdict(list)
        for node in self.all(keyword):
            for name, entry in node.members().items():
                found[name].append(entry)
        return dict(found)

    def branches(self) -> list[Node]:
        return [branch for union in self.unions for branch in union.elements() if not _is_null(branch)]

    def identity(self) -> tuple[object, ...]:
        """Return a key that is the same wherever this schema is referred to."""
        return *(tuple([node.path for node in nodes]) for nodes in self[:3]), self.unknown


def merged(document: Document, nodes: Iterable[Node]) -> Schema:
    """Return the schema of a value that must satisfy all these nodes."""
    parts, unions, null_branches, unknown = [], [], [], set()
    pending, seen = [node for node in nodes if node][::-1], set()
    while pending:
        node = pending.pop()
        if node.path in seen:
            continue
        seen.add(node.path)
        if node.text.lower() == "false" or not _NO_CONSTRAINTS.issuperset(node.children):
            parts.append(node)
        if reference := node["$ref"].text:
            if target := document.target(reference):
                pending.append(target)
            else:
                unknown.add(reference)
        pending += reversed(node["allOf"].elements())
        for union in filter(None, (node["oneOf"], node["anyOf"])):
            nulls = [branch for branch in union.elements() if _is_null(branch)]
            null_branches += nulls
            if nulls and len(union.children) == len(nulls) + 1:
                pending += [branch for branch in union.elements() if not _is_null(branch)]
            else:
                unions.append(union)
    return Schema(tuple(parts), tuple(unions), tuple(null_branches), frozenset(unknown))


def with_branch(document: Document, schema: Schema, branch: Node) -> Schema:
    """Return what a schema demands of a value that takes this one of its branches."""
    chosen = merged(document, [branch])
    nulls, unknown = schema.null_branches + chosen.null_branches, schema.unknown | chosen.unknown
    return Schema(schema.parts + chosen.parts, chosen.unions, nulls, unknown)


def content(node: Node) -> frozenset[tuple[str, str]]:
    """Return the fields under a node without its place, annotations or definitions, to find it elsewhere."""
    fields = ((leaf.path[len(node.path) :], leaf.value or "") for leaf in node.leaves())
    return frozenset(field for field in fields if not _ASIDE.search(field[0]))


def deep_content(document: Document, nodes: Iterable[Node]) -> set[tuple[str, str]]:
    """Return the content of these nodes, and of all that their references lead to."""
    found, seen = set(), set()
    pending = [(f"{at}.{node.name}", node) for at, node in enumerate(filter(None, nodes))]
    while pending:
        origin, node = pending.pop()
        for path, value in content(node):
            found.add((origin + path, value))
            if (origin + path).endswith(".$ref") and value not in seen:
                seen.add(value)
                pending.append((value, document.target(value)))
    return found


def _is_null(branch: Node) -> bool:
    return branch["type"].text == "null"
