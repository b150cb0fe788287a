"""The entries of `repositories`."""

from typing import Any

from yaml import Node

from turbo.config import values

_KEYS: dict[str, values.Reader] = {
    "name": values.text,
    "svn": values.text,
    "git": values.text,
    "username": values.text,
    "password": values.text,
    "store": values.one_of("source", "markdown"),
    "browse": values.web_address,
    "tracks": values.each(values.text),
}


def read(node: Node) -> list[dict[str, Any]]:
    return [] if values.is_empty(node) else values.each(lambda one: values.section(one, _KEYS, ("name",)))(node)
