"""Another tracker's job on its way to being a track. Foreign files may hold anything in any place."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from turbo.syntax import urls

_FLAGS = re.compile(r"\(\?([aimsx]+)\)")


@dataclass
class Job:
    place: str  # in its file, such as "job 3"
    title: str = ""
    address: str = ""  # with its secrets; empty when the job cannot be carried over
    kind: str = "url"
    settings: dict[str, Any] = field(default_factory=dict)
    headers: dict[str, str] = field(default_factory=dict)
    left: list[str] = field(default_factory=list)  # these name keys, never their values

    def read_from(self, address: str) -> None:
        address = address.strip().partition("#")[0]
        if urls.is_web(address):
            self.address = re.sub(r"^\w+", lambda scheme: scheme[0].lower(), address)
        elif address.startswith("file:"):
            self.refuse("it reads a local file, which `turbo add` can track")
        else:
            self.refuse("it has no web address")

    def refuse(self, reason: str) -> None:
        self.address, self.left = "", [f"not imported: {reason}"]

    def add(self, key: str, rule: str) -> None:
        if rule.strip() and rule not in self.settings.get(key, ()):
            self.settings.setdefault(key, []).append(rule)

    def leave(self, names: list[str]) -> None:
        if names:
            self.left.append(f"left behind: {', '.join(dict.fromkeys(names))}")


def text_of(value: object) -> str:
    return str(value) if isinstance(value, str | int | float) else ""


def texts_of(value: object) -> list[str]:
    return [text for item in (value if isinstance(value, list) else [value]) if (text := text_of(item).strip())]


def mapping_of(value: object) -> dict[str, Any]:
    return {text_of(key): item for key, item in value.items()} if isinstance(value, Mapping) else {}


def lines_with(pattern: str, flags: str = "") -> str:
    """The peers drop the whole line around a match."""
    if found := _FLAGS.match(pattern):
        pattern, flags = pattern[found.end() :], flags + found[1]
    return f"(?{''.join(sorted(set(flags + 'm') - {'s'}))})^.*{f'(?:{pattern})' if '|' in pattern else pattern}.*$"


def literal(text: str) -> str:
    return re.escape(text).replace("\\ ", " ")
