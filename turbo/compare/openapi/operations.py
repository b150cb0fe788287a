"""The operations of a document, read into one form from OpenAPI 2 and 3."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from turbo.compare.openapi.document import ABSENT, Document, Node

_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
_TEMPLATE = re.compile(r"\{([^{}]*)\}")


class Operation(NamedTuple):
    method: str
    path: str  # or the name of a webhook
    is_webhook: bool  # the server calls the client, so requests are received and responses are sent
    node: Node
    path_item: Node

    @property
    def name(self) -> str:
        return f"{'webhook ' if self.is_webhook else ''}{self.method.upper()} {self.path}"

    @property
    def route(self) -> str:
        """The name without those of the path's parameters, which no request holds."""
        return _TEMPLATE.sub("{}", self.name)

    @property
    def stability(self) -> Node:
        return self.node["x-stability-level"]

    @property
    def is_stable(self) -> bool:
        return self.stability.text not in ("draft", "alpha")


class Parameter(NamedTuple):
    """A parameter, or a header of a response."""

    title: str = ""  # such as "query parameter limit"
    name: str = ""
    element: Node = ABSENT  # where it is listed, which may be a reference to it


class Media(NamedTuple):
    schema: Node
    node: Node  # what declares this media type


class Body(NamedTuple):
    element: Node  # where the operation names it, which may be a reference to it; absent if there is no body
    content: dict[str, Media]  # by media type


def operations(document: Document) -> Iterator[Operation]:
    for section in "paths", "webhooks":
        for path, entry in document.root[section].members().items():
            item = entry.resolved()
            for method in _METHODS:
                if item[method] and not path.startswith("x-"):
                    yield Operation(method, path, section == "webhooks", item[method], item)


def parameters(operation: Operation) -> dict[tuple[str, str | int], Parameter]:
    """Return the parameters of the path and of the operation, by what identifies them in a request."""
    found: dict[tuple[str, str | int], Parameter] = {}
    positions = {name: at for at, name in enumerate(_TEMPLATE.findall(operation.path))}
    for element in operation.path_item["parameters"].elements() + operation.node["parameters"].elements():
        node = element.resolved()
        # In a list that is keyed by name, the page has the name only in the brackets.
        location, name = node["in"].text, node["name"].text or node["$ref"].text or node.label
        key = {"path": positions.get(name, name), "header": name.lower(), "body": ""}.get(location, name)
        found[location, key] = Parameter(f"{location} parameter {name}".strip(), name, element)
    return found


def headers(response: Node) -> dict[str, Parameter]:
    listed = response.resolved()["headers"].members()
    return {name.lower(): Parameter(f"header {name}", name, element) for name, element in listed.items()}


def request_body(operation: Operation) -> Body:
    if parameter := parameters(operation).get(("body", "")):
        return Body(parameter.element, _declared(operation, "consumes", parameter.element.resolved()["schema"]))
    element = operation.node["requestBody"]
    return Body(element, content_of(element.resolved()))


def form(operation: Operation) -> dict[str, Media]:
    """Return the media types in which OpenAPI 2's form parameters are sent, if there are any."""
    if all(location != "formData" for location, _ in parameters(operation)):
        return {}
    return _declared(operation, "consumes", ABSENT, "application/x-www-form-urlencoded")


def responses(operation: Operation) -> dict[str, Body]:
    found = {}
    for status, element in operation.node["responses"].members().items():
        if not status.startswith("x-"):
            node = element.resolved()
            content = _declared(operation, "produces", node["schema"]) if node["schema"] else content_of(node)
            found[status.replace("x", "X")] = Body(element, content)
    return found


def content_of(node: Node) -> dict[str, Media]:
    return {name: Media(media["schema"], media) for name, media in node["content"].members().items()}


def _declared(operation: Operation, keyword: str, schema: Node, default: str = "application/json") -> dict[str, Media]:
    """OpenAPI 2 has one schema for all media types, and lists those for the operation or the whole document."""
    listed = operation.node[keyword] or operation.node.document.root[keyword]
    found = {element.text: Media(schema, listed) for element in listed.elements()}
    return found or {default: Media(schema, ABSENT)}
