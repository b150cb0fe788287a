"""The rules for the credentials that an operation asks for."""

from collections.abc import Iterator

from turbo.compare.openapi.document import Node
from turbo.compare.openapi.findings import Finding
from turbo.compare.openapi.operations import Operation

# One way to be let in: every scheme that it needs, each with the scopes that it needs.
Requirement = dict[str, frozenset[str]]


def compare(old: Operation, new: Operation) -> Iterator[Finding]:
    before, after = _declared(old), _declared(new)
    was, now = _requirements(before), _requirements(after)
    if _worded(was) != _worded(now):
        locks_out = any(not any(_satisfies(held, asked) for asked in now) for held in was)
        words = f"{_worded(was)} → {_worded(now)}"
        yield Finding("changed", locks_out and not old.is_webhook, "changed", words, [before], [after], "security")
    for name in sorted({name for each in was for name in each} & {name for each in now for name in each}):
        old_scheme, new_scheme = _scheme(old, name), _scheme(new, name)
        for keyword in "type", "in", "name", "scheme":
            a, b = old_scheme[keyword], new_scheme[keyword]
            if a and b and a.text.lower() != b.text.lower():
                # OpenAPI 2 calls "basic" a type, which version 3 calls a scheme of the type "http".
                breaking = {a.text, b.text} != {"basic", "http"}
                words = f"{keyword} {a.text} → {b.text}"
                yield Finding("changed", breaking, "changed", words, [a], [b], f"security scheme {name}:")


def _declared(operation: Operation) -> Node:
    return operation.node["security"] or operation.document.root["security"]


def _requirements(security: Node) -> list[Requirement]:
    """Return the alternatives. An empty one lets in a client without credentials."""
    found = []
    for element in security.elements():
        requirement: Requirement = {}
        for leaf in element.leaves():
            name, is_scope, _ = leaf.path[len(element.path) + 1 :].partition("[")
            if name:
                requirement[name] = requirement.get(name, frozenset()) | ({leaf.text} if is_scope else set())
        found.append(requirement)
    return found or [{}]


def _satisfies(held: Requirement, asked: Requirement) -> bool:
    return all(name in held and scopes <= held[name] for name, scopes in asked.items())


def _worded(requirements: list[Requirement]) -> str:
    def scheme(name: str, scopes: frozenset[str]) -> str:
        return f"{name} ({' '.join(sorted(scopes))})" if scopes else name

    ways = {" and ".join(scheme(*each) for each in sorted(way.items())) or "none" for way in requirements}
    return " or ".join(sorted(ways))


def _scheme(operation: Operation, name: str) -> Node:
    document = operation.document
    token = name.replace("~", "~0").replace("/", "~1")
    found = document.target(f"#/components/securitySchemes/{token}") or document.target(
        f"#/securityDefinitions/{token}"
    )
    return document.resolved(found)
