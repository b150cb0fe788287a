"""The keys of `feeds` and `serve`."""

from typing import Any

from yaml import Node

from turbo.config import values
from turbo.config.values import Mistake
from turbo.model.settings import ServeSettings, Settings, TopSettings
from turbo.model.tracks import KINDS, Track

_LIMITS: ServeSettings = {"max_urls": 100, "max_users": 10_000, "adds_per_minute": 120, "users_per_minute": 60}
_SERVE = _LIMITS | {"base_url": "", "allow_private": False, "add": True}


def read_feeds(node: Node) -> dict[str, Any]:
    return values.section(node, {"folder": values.text, "base_url": _base_url}, ("folder",))


def read_serve(node: Node) -> dict[str, Any]:
    readers: dict[str, values.Reader] = {
        "base_url": _base_url,
        "allow_private": values.flag,
        "add": values.flag,
        "every": values.interval,
        **dict.fromkeys(_LIMITS, values.count),
    }
    return {} if values.is_empty(node) else values.section(node, readers)


def serving(top: TopSettings) -> ServeSettings:
    """Return the keys of `serve`, with their defaults."""
    return _SERVE | top.get("serve", {})


def added_track(name: str, kind: str, url: str, settings: Settings, top: TopSettings) -> Track:
    """Make the track for a URL that a stranger chose. It gets nothing from `defaults`, which may hold a command."""
    serve = serving(top)
    own = settings | {"added": True, "every": serve.get("every", settings["every"])}
    own["verify_type"] = "verify_type" in KINDS[kind].keys
    return Track(name, kind, url, own if serve["allow_private"] else own | {"public_only": True})


def _base_url(node: Node) -> str:
    address = values.web_address(node)
    if any(sign in address for sign in ("${", "?", "#", "@", " ", ";")) or not address.isascii():
        raise Mistake(node, "expected a plain address in ASCII, like https://example.com/changes")
    return address.rstrip("/")
