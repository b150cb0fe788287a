"""The entries of `notify`."""

from typing import Any

from yaml import Node

from turbo.config import values

_KEYS: dict[str, values.Reader] = {"to": values.text, "tracks": values.each(values.text)}


def read(node: Node) -> list[dict[str, Any]]:
    return [] if values.is_empty(node) else values.each(lambda one: values.section(one, _KEYS, ("to",)))(node)
