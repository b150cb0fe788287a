"""The rules for the credentials that an operation asks for."""

from collections.abc import Iterator

from turbo.compare.openapi.document import ABSENT, Node
from turbo.compare.openapi.findings import Finding, unjudged
from turbo.compare.openapi.operations import Operation

# One way to be let in: every scheme that it needs, each with the scopes that it needs.
Requirement = dict[str, frozenset[str]]

_ADDRESSES = ("authorizationUrl", "deviceAuthorizationUrl", "tokenUrl", "refreshUrl")
_NEWER_FLOW_NAMES = {"application": "clientCredentials", "accessCode": "authorizationCode"}


def compare(old: Operation, new: Operation) -> Iterator[Finding]:
    before, after = _declared(old), _declared(new)
    was, now = _requirements(before), _requirements(after)
    if _worded(was) != _worded(now):
        locks_out = any(not any(_satisfies(held, asked) for asked in now) for held in was)
        words = f"{_worded(was)} → {_worded(now)}"
        yield Finding("changed", locks_out and not old.is_webhook, "changed", words, [before], [after], "security")
    for name in sorted({name for each in was for name in each} & {name for each in now for name in each}):
        scopes = {scope for each in now for scope in each.get(name, ())}
        for found in _schemes(_scheme(old, name), _scheme(new, name), scopes):
            yield found._replace(step=f"security scheme {name}{':' if found.after else ''}")


def _schemes(old: Node, new: Node, needed_scopes: set[str]) -> Iterator[Finding]:
    if old and (not new or old["$ref"].text != new["$ref"].text):
        yield unjudged("$ref" if new else "type", [old], [new])
        return
    # Only the names of headers and of HTTP's own schemes are the same in any letter case.
    caseless = ("type", "in", "scheme", "name") if new["in"].text == "header" else ("type", "in", "scheme")
    yield from _replaced(("type", "in", "name", "scheme", "openIdConnectUrl"), old, new, caseless)
    before, after = _flows(old), _flows(new)
    for name, flow in before.items():
        if name not in after:
            yield Finding("removed", True, "changed", f"no more {name} flow", [flow["flow"] or flow])
            continue
        yield from _replaced(_ADDRESSES, flow, after[name])
        for scope, node in flow["scopes"].members().items():
            if scope in needed_scopes and scope not in after[name]["scopes"].members():
                yield Finding("removed", True, "changed", f"no more scope {scope} in the {name} flow", [node])


def _replaced(keywords: tuple[str, ...], old: Node, new: Node, caseless: tuple[str, ...] = ()) -> Iterator[Finding]:
    """Tell the keywords whose value a client has relied on, and which now have another or none."""
    for keyword in keywords:
        was, now = old[keyword].text, new[keyword].text
        is_same = was.lower() == now.lower() if keyword in caseless else was == now
        if was and not is_same:
            # OpenAPI 2 calls "basic" a type, which version 3 calls a scheme of the type "http".
            is_basic = all("basic" in (each["type"].text, each["scheme"].text.lower()) for each in (old, new))
            words = f"{keyword} {was} → {now or 'none'}"
            yield Finding("changed", not is_basic, "changed", words, [old[keyword]], [new[keyword]])


def _flows(scheme: Node) -> dict[str, Node]:
    """Return the OAuth flows by their names. In OpenAPI 2, a scheme is its one flow."""
    if name := scheme["flow"].text:
        return {_NEWER_FLOW_NAMES.get(name, name): scheme}
    return {name: flow for name, flow in scheme["flows"].members().items() if not name.startswith("x-")}


def _declared(operation: Operation) -> Node:
    return operation.node["security"] or operation.node.document.root["security"]


def _requirements(security: Node) -> list[Requirement]:
    """Return the alternatives. An empty one lets in a client without credentials."""
    found = [
        {name: frozenset(scope.text for scope in scopes.elements()) for name, scopes in element.members().items()}
        for element in security.elements()
    ]
    return found or [{}]


def _satisfies(held: Requirement, asked: Requirement) -> bool:
    return all(name in held and scopes <= held[name] for name, scopes in asked.items())


def _worded(requirements: list[Requirement]) -> str:
    def scheme(name: str, scopes: frozenset[str]) -> str:
        return f"{name} ({' '.join(sorted(scopes))})" if scopes else name

    ways = {" and ".join(scheme(*each) for each in sorted(way.items())) or "none" for way in requirements}
    return " or ".join(sorted(ways))


def _scheme(operation: Operation, name: str) -> Node:
    root = operation.node.document.root
    schemes = root["components"]["securitySchemes"] or root["securityDefinitions"]
    return schemes.members().get(name, ABSENT).resolved()
