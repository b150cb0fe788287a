"""Aliases of types in the module's internal packages. Users can call their methods, so those are part of the API."""

from collections.abc import Mapping
from typing import NamedTuple

from turbo.convert.go.meaning import Meanings, inside
from turbo.convert.go.scope import base_name
from turbo.convert.go.syntax import field, text, without_parentheses


class Target(NamedTuple):
    """The defined type that an alias stands for."""

    name: str
    path: str  # of its package
    meanings: Meanings  # of that package
    arguments: list[str]  # the type arguments on the way to it


def internal_target(name: str, meanings: Meanings, internal: Mapping[str, Meanings]) -> Target | None:
    """Follow an alias, through any others, to a defined type of an internal package. Return None if it is not one."""
    path = ""
    arguments: list[str] = []
    seen = set()
    while (source := meanings.scope.types.get(name)) and (path, name) not in seen:
        if source.node.type != "type_alias":
            return Target(name, path, meanings, arguments) if path else None
        seen.add((path, name))
        node = without_parentheses(field(source.node, "type"))
        arguments += meanings.arguments(node, inside(source))
        node = field(node, "type") if node.type == "generic_type" else node
        if node.type == "qualified_type":
            path = source.place.imports.get(text(field(node, "package")), "")
            if path not in internal:
                return None
            meanings = internal[path]
        elif node.type != "type_identifier":
            return None
        name = base_name(node)
    return None
