"""Finding the place in turbo.yaml where something is written. A node that is not there is None."""

import yaml
from yaml import MappingNode, Node

from turbo.config import values

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def compose(text: str) -> Node | None:
    node: Node | None = yaml.compose(text, _LOADER)
    return node


def child(node: Node | None, name: str) -> Node | None:
    pairs = values.pairs(node) if isinstance(node, MappingNode) else {}
    return pairs[name][1] if name in pairs else None


def scalars(node: Node | None) -> list[Node]:
    """Return one value, those of a list, or those under the keys of a mapping."""
    if isinstance(node, MappingNode):
        return [item for _, value in values.pairs(node).values() for item in scalars(value)]
    return values.items(node)


def track(root: Node | None, name: str) -> Node | None:
    entries = values.items(child(root, "tracks"))
    return next((entry for entry in entries if (own := child(entry, "name")) and own.value == name), None)


def setting(root: Node | None, name: str, key: str) -> Node | None:
    """Return a key of the named track, or else that of `defaults`."""
    return child(track(root, name), key) or child(child(root, "defaults"), key)


def mentioned_tracks(root: Node | None) -> list[Node]:
    """Return the names in the `tracks` of repositories and addresses."""
    outlets = [*values.items(child(root, "repositories")), *values.items(child(root, "notify"))]
    return [name for outlet in outlets for name in values.items(child(outlet, "tracks"))]
