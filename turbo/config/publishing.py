"""The keys of `feeds` and `serve`."""

from typing import Any

from yaml import Node

from turbo.config import values


def read_feeds(node: Node) -> dict[str, Any]:
    return values.section(node, {"folder": values.text, "base_url": values.web_address}, ("folder",))


def read_serve(node: Node) -> dict[str, Any]:
    return values.section(node, {"base_url": values.web_address, "allow_private": values.flag, "add": values.flag})
