"""Joining the parts of JSON or YAML: lists are continued, and of a value that each part has, the first counts."""

import json
from collections.abc import Callable
from functools import partial

from turbo.convert import data
from turbo.convert.body import Body
from turbo.convert.data.tree import Node, Object, too_deep
from turbo.convert.data.values import YAML_LITERAL
from turbo.syntax import urls
from turbo.system.errors import Failure


def joined(parts: list[Body], form: str) -> bytes:
    """Return the whole as JSON, which is YAML too."""
    try:
        trees = [data.read(part, form) for part in parts]
        for number, tree in enumerate(trees, 1):
            if not _continues(tree, trees[0]):
                raise Failure(f"part {number} has none of the first part's fields", transient=True)
        whole = _merged(trees, partial(_leads_to, parts[0].url, {part.url for part in parts[1:]}))
        lines = whole if isinstance(whole, list) and data.is_json_lines(parts[0]) else [whole]
        text = "\n".join(map(_as_json, lines))
    except RecursionError:
        raise too_deep() from None
    return f"{'--- ' * (form == 'yaml')}{text}".encode("utf-8", "replace")


def _continues(tree: Node, first: Node) -> bool:
    if isinstance(tree, Object) and isinstance(first, Object):
        # The names of objects that are entries, such as those under their ids, differ from part to part.
        holds_entries = all(isinstance(value, Object) for value in (*tree.values, *first.values))
        return holds_entries or not tree.names or not set(tree.names).isdisjoint(first.names)
    return isinstance(tree, list) and isinstance(first, list)


def _leads_to(base: str, part_urls: set[str], node: Node) -> bool:
    return isinstance(node, str) and urls.without_tracking(urls.resolve(base, node)) in part_urls


def _merged(nodes: list[Node], is_link_to_part: Callable[[Node], bool]) -> Node:
    """Merge what the parts hold at one place. A list that is the same as the first, such as of columns, comes once."""
    if any(node for node in nodes if isinstance(node, list)):
        lists = [elements for elements in map(_as_elements, nodes) if elements]
        return lists[0] + [element for later in lists[1:] if later != lists[0] for element in later]
    objects = [node for node in nodes if isinstance(node, Object)]
    if is_link_to_part(nodes[0]):
        return None  # the whole has no next part, and the link often holds a cursor that is new on every read
    if len(objects) < 2:
        return (objects or nodes)[0]
    members: dict[str, list[Node]] = {}
    for one in objects:
        for name, value in zip(one.names, one.values, strict=True):
            members.setdefault(name, []).append(value)
    return Object(tuple(members), [_merged(values, is_link_to_part) for values in members.values()])


def _as_elements(node: Node) -> list[Node]:
    """Return what a part adds to a list. Services that make JSON of XML send a single entry without its list."""
    if isinstance(node, list):
        return node
    return [node] if isinstance(node, Object) and node.names else []


def _as_json(node: Node) -> str:
    if isinstance(node, Object):
        members = (f"{_as_json(name)}: {_as_json(value)}" for name, value in zip(node.names, node.values, strict=True))
        return f"{{{', '.join(members)}}}"
    if isinstance(node, list):
        return f"[{', '.join(map(_as_json, node))}]"
    if not isinstance(node, bytes):
        return json.dumps(node, ensure_ascii=False)
    bare = node.decode()  # a number, or any text that YAML has without quotes
    return bare if bare and YAML_LITERAL.fullmatch(bare) else _as_json(bare)
