"""Readers for the values of turbo.yaml. They take YAML nodes, which know their line and their text as written."""

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar
from urllib.parse import urlsplit

from yaml import MappingNode, Node, ScalarNode, SequenceNode

Reader = Callable[[Node], Any]
T = TypeVar("T")

_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_BYTES = {"": 1, "b": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30}
MAX_DURATION = 3650 * 86400
_MERGE_DEPTH = 20
_CALLED_ELSEWHERE = {  # our key → what other trackers and other programs call it
    "every": ("interval", "frequency", "period", "schedule"),
    "select": ("css", "xpath", "filter", "filters"),
    "ignore": ("remove", "skip", "strip"),
    "paused": ("enabled", "disabled", "active"),
    "feed": ("rss", "atom"),
    "data": ("json", "yaml", "csv", "xlsx"),
    "doc": ("pdf", "odt"),
    "host_gap": ("delay", "rate_limit"),
    "notify": ("email", "mail", "notifications", "webhook"),
    "repositories": ("svn", "git"),
    "tracks": ("urls", "pages", "sites", "watches"),
}


class Mistake(Exception):
    def __init__(self, node: Node, message: str) -> None:
        super().__init__(message)
        self.line = node.start_mark.line + 1


class UnknownKey(Mistake):
    def __init__(self, key: Node, known: list[str]) -> None:
        self.name = str(key.value)
        meant = next((ours for ours in known if self.name.lower() in _CALLED_ELSEWHERE.get(ours, ())), self.name)
        super().__init__(key, f'unknown key "{self.name}"; {suggestion(meant, known)}')
        self.known = known


def pairs(node: Node, depth: int = 0) -> dict[str, tuple[Node, Node]]:
    """Return a mapping's keys and values by name, with `<<` merges applied."""
    if not isinstance(node, MappingNode):
        raise Mistake(node, "expected keys and values here, as in `name: value`")
    if depth > _MERGE_DEPTH:
        raise Mistake(node, "this mapping is merged into itself; remove the `<<`")
    merged: dict[str, tuple[Node, Node]] = {}
    own: dict[str, tuple[Node, Node]] = {}
    for key, value in node.value:
        name = text(key)
        if name == "<<":
            for other in dict.fromkeys(value.value if isinstance(value, SequenceNode) else [value]):
                merged = pairs(other, depth + 1) | merged
        elif name in own:
            raise Mistake(key, f'"{name}" is already set on line {own[name][0].start_mark.line + 1}; keep one')
        else:
            own[name] = key, value
    return merged | own


def section(node: Node, readers: Mapping[str, Reader], required: tuple[str, ...] = ()) -> dict[str, Any]:
    values = {}
    for name, (key, value) in pairs(node).items():
        if name not in readers:
            raise UnknownKey(key, list(readers))
        try:
            values[name] = readers[name](value)
        except Mistake as mistake:
            if isinstance(value, ScalarNode):
                mistake.args = (f"{name}: {mistake}",)
            raise
    for name in required:
        if name not in values:
            raise Mistake(node, f'"{name}" is missing here; add it')
    return values


def suggestion(name: str, known: list[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(name.lower(), known, n=1, cutoff=0.6)
    if close:
        return f'did you mean "{close[0]}"?'
    return f"there are {', '.join(known[:20])}{' and more' if known[20:] else ''}" if known else "there are none"


def is_empty(node: Node) -> bool:
    return isinstance(node, ScalarNode) and node.tag.endswith(":null")


def text(node: Node) -> str:
    if not isinstance(node, ScalarNode):
        raise Mistake(node, "expected one value here; quote it if it starts with [ or {")
    if is_empty(node) or not node.value.strip():
        raise Mistake(node, "the value is empty; quote it if it starts with #")
    if not node.value.isprintable() and re.search("[\0\ud800-\udfff]", node.value):
        raise Mistake(node, "the value holds a character that is not text; remove it")
    return str(node.value)


def items(node: Node | None) -> list[Node]:
    """Return the items of a list, of which a single value is the short form."""
    if node is None:
        return []
    return node.value if isinstance(node, SequenceNode) else [node]


def each(reader: Callable[[Node], T]) -> Callable[[Node], list[T]]:
    return lambda node: list(map(reader, items(node)))


def track_names(node: Node) -> list[str]:
    if not items(node):
        raise Mistake(node, '"tracks" is empty; name some, or remove the key for all that are not private')
    return each(text)(node)


def one_of(*choices: str) -> Callable[[Node], str]:
    def read(node: Node) -> str:
        if text(node) not in choices:
            raise Mistake(node, f'"{node.value}" is not known; write {" or ".join(choices)}')
        return text(node)

    return read


def flag(node: Node) -> bool:
    if text(node).lower() not in ("true", "false", "yes", "no", "on", "off"):
        raise Mistake(node, f'"{node.value}" is neither true nor false; write one of those')
    return text(node).lower() in ("true", "yes", "on")


def count(node: Node) -> int:
    if not re.fullmatch(r"0*[1-9][0-9]{0,8}", text(node)):
        raise Mistake(node, f'"{node.value}" is no count; write a whole number from 1 up')
    return int(node.value)


def duration(node: Node) -> float:
    """Read a duration such as 1d12h, and return its seconds."""
    written = text(node).replace(" ", "")
    part = r"([0-9]{1,9}(?:\.[0-9]+)?)(ms|[smhdw])"
    if written != "0" and not re.fullmatch(f"(?:{part})+", written):
        raise Mistake(node, f'"{node.value}" is no duration; write it with a unit, like 5s, 15m, 6h or 1d12h')
    seconds = sum(float(number) * _SECONDS[unit] for number, unit in re.findall(part, written))
    if seconds > MAX_DURATION:
        raise Mistake(node, f'"{node.value}" is over ten years; write less')
    return int(seconds) if seconds == int(seconds) else seconds


def interval(node: Node) -> float:
    if duration(node) < 60:
        raise Mistake(node, f'"{node.value}" is too often; write at least 1m')
    return duration(node)


def pattern(node: Node) -> str:
    try:
        return re.compile(text(node)).pattern
    except (re.error, OverflowError, RecursionError) as error:
        raise Mistake(
            node, f'"{node.value}" is no regular expression ({error}); put \\ before a literal sign'
        ) from None


def cron(node: Node) -> str:
    from turbo.syntax.cron import next_after

    expression = " ".join(text(node).split())
    try:
        next_after(expression, "UTC", 0)
    except ValueError as error:
        raise Mistake(node, f'"{node.value}" is no cron time ({error}); write it like "0 9 * * mon-fri"') from None
    return expression


def size(node: Node) -> int:
    """Read a size such as 10MB, and return its bytes."""
    found = re.fullmatch(r"([0-9]{1,12}(?:\.[0-9]+)?) ?(b|[kmg](?=i?b|$)|)(?:i?b)?", text(node).lower())
    if not found or float(found[1]) * _BYTES[found[2]] < 1:
        raise Mistake(node, f'"{node.value}" is no size; write it like 500KB or 10MB')
    return int(float(found[1]) * _BYTES[found[2]])


def web_address(node: Node) -> str:
    address = text(node).strip()
    if address.startswith("${"):
        return address
    try:
        parts = urlsplit(address)
        sound = parts.scheme in ("http", "https") and parts.hostname and ("${" in parts.netloc or parts.port != 0)
    except ValueError:
        sound = False
    if not sound:
        raise Mistake(node, "this is no web address; write it like https://example.com/page")
    return address
