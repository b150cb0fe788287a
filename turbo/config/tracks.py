"""The entries of `tracks`, and `defaults`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, cast

from yaml import MappingNode, Node, SequenceNode

from turbo.config import conditions, reach, values
from turbo.config.values import Mistake, Reader
from turbo.model.settings import DEFAULTS, Settings
from turbo.model.tracks import ADDED, COMMON_KEYS, KINDS, MAX_NAME, Track, is_name
from turbo.syntax import encoding

_SELECTOR_KEYS = ("select", "ignore", "next", "browser", "follow")
_IMPLIED = (("quiet", True), ("raw", False))
_FIELD_PATH = r"(?:[\w*$@-]+|\[[\w *-]+\])(?:\.[\w*$@-]+|\[[\w *-]+\])*"


def _name(node: Node) -> str:
    name = values.text(node)
    if not is_name(name) or name.startswith(ADDED):
        raise Mistake(
            node,
            f'"{name}" cannot name a file; use up to {MAX_NAME} letters, digits, "-", "_" and ".",'
            ' with a letter or digit first and no ".md" last',
        )
    return name


def _place(node: Node) -> str:
    return values.web_address(node) if "://" in values.text(node) else values.text(node)


def _folder(node: Node) -> str:
    if "://" in values.text(node):
        raise Mistake(node, "a Go module is read from disk; clone it, and write its folder here")
    return values.text(node)


def _path(node: Node) -> str:
    if "://" in values.text(node):
        raise Mistake(node, "files are read from disk; for a web address, write url, links or sitemap")
    return values.text(node)


def _headers(node: Node) -> dict[str, str]:
    headers = {}
    for name, (key, value) in values.pairs(node).items():
        headers[name] = values.text(value).strip()
        if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII) or not headers[name].isprintable():
            raise Mistake(key, f'"{name}" is no header; write a name without spaces and a value on one line')
    return headers


def _command(node: Node) -> list[str]:
    words = values.each(values.text)(node)
    if not isinstance(node, SequenceNode) or not any("{url}" in word for word in words[1:]):
        raise Mistake(node, 'expected a list of words with {url} among them, like [chromium, --dump-dom, "{url}"]')
    return words


def _timeout(node: Node) -> float:
    if not values.duration(node):
        raise Mistake(node, "no answer comes in no time; write something like 60s")
    return values.duration(node)


def _encoding(node: Node) -> str:
    if not encoding.is_known(label := values.text(node)):
        raise Mistake(node, f'"{label}" is no encoding that turbo knows; write one like windows-1251 or shift_jis')
    return label


_texts = values.each(values.text)
_SETTINGS: dict[str, Reader] = {
    "every": values.interval,
    "cron": values.cron,
    "when": conditions.read,
    "paused": values.flag,
    "private": values.flag,
    "confirm": values.flag,
    "select": _texts,
    "ignore": _texts,
    "ignore_text": values.each(values.pattern),
    "quiet": values.flag,
    "key": _texts,
    "encoding": _encoding,
    "max_pages": values.count,
    "include": _texts,
    "exclude": _texts,
    "recheck": values.duration,
    "host_gap": values.duration,
    "timeout": _timeout,
    "max_size": values.size,
    "robots": values.flag,
    "headers": _headers,
    "via": _command,
    "raw": values.flag,
    "verify_type": values.flag,
    **reach.READERS,
}
_ADDRESS_READERS = {"url": values.web_address, "url or file": _place, "folder": _folder, "file or folder": _path}
_ADDRESSES = {name: _ADDRESS_READERS[kind.address] for name, kind in KINDS.items()}
_TRACK = {"name": _name, **_ADDRESSES, **_SETTINGS}
KEYS = tuple(_TRACK)


def read_defaults(node: Node) -> dict[str, Any]:
    return {} if values.is_empty(node) else values.section(node, _SETTINGS)


def read_tracks(node: Node, top: Settings, defaults: dict[str, Any], file: str) -> list[Track]:
    if values.is_empty(node):
        return []
    if not isinstance(node, SequenceNode):
        raise Mistake(node, 'tracks is a list; start each track with "- name: …"')
    inherited = {kind: {**DEFAULTS, **top, **_inherited(defaults, kind)} for kind in KINDS}
    tracks, lines = [], dict[str, int]()
    for item in node.value:
        track = _track(item, inherited, defaults, file)
        if (name := track.name.casefold()) in lines:
            raise Mistake(item, f'the track on line {lines[name]} is also called "{track.name}"; rename one')
        lines[name] = item.start_mark.line + 1
        tracks.append(track)
    return tracks


def selectors_of(track: Track) -> Iterator[tuple[str, str]]:
    """Yield each selector that the track has, after its key."""
    for key in _SELECTOR_KEYS:
        written = track.settings.get(key)
        if isinstance(written, dict):
            written = [*written["click"], written.get("wait")]
        for selector in written if isinstance(written, list) else [written]:
            if isinstance(selector, str):
                yield key, selector


@lru_cache(maxsize=1024)  # many tracks share theirs
def selector_fault(selector: str, kind: str, key: str) -> str:
    language = "css" if key in ("browser", "follow") else KINDS[kind].selectors
    try:
        if language == "field paths":
            from turbo.syntax import fieldpaths

            fieldpaths.parse(selector)
        elif language == "css" or not re.fullmatch(_FIELD_PATH, selector):
            from turbo.syntax import selectors

            selectors.as_xpath(selector)
    except ValueError as error:
        if language == "field paths":
            return f"is no field path ({error}); write it like plans[*].price"
        return f"is no selector ({error}); write CSS, or XPath that starts with /"
    return ""


def _takes(kind: str, key: str) -> bool:
    return key in COMMON_KEYS or key in KINDS[kind].keys


def _inherited(defaults: dict[str, Any], kind: str) -> dict[str, Any]:
    """Return the defaults that a track of this kind takes.

    A default `select` is meant for web pages, so data gets none, and only those `ignore`s that are field paths.
    """
    taken = {key: value for key, value in defaults.items() if _takes(kind, key)}
    if KINDS[kind].selectors == "field paths":
        taken.pop("select", None)
        if "ignore" in taken:
            taken["ignore"] = [path for path in taken["ignore"] if re.fullmatch(_FIELD_PATH, path)]
    return taken


def _track(node: Node, inherited: dict[str, dict[str, Any]], defaults: dict[str, Any], file: str) -> Track:
    if not isinstance(node, MappingNode):
        raise Mistake(node, "a track has a name and an address, like - {name: terms, url: https://example.com/terms}")
    own = values.section(node, _TRACK, required=("name",))
    name, kinds = own.pop("name"), [kind for kind in KINDS if kind in own]
    if len(kinds) != 1:
        found = f"has both {' and '.join(kinds[:2])}" if kinds else "does not say what to read"
        raise Mistake(node, f'the track "{name}" {found}; give it one of {", ".join(KINDS)}')
    kind = kinds[0]
    address = own.pop(kind)
    for key in own:
        if not _takes(kind, key):
            fitting = ", ".join(other for other in KINDS if _takes(other, key))
            raise Mistake(values.pairs(node)[key][0], f'"{key}" is for {fitting} tracks, not {kind}; remove it')
    if "cron" in own and "every" in own:
        raise Mistake(values.pairs(node)["cron"][0], f'the track "{name}" has both "every" and "cron"; keep one')
    # Rules that say nothing are left out, so that writing them down is no change of rules.
    merged = (inherited[kind] | own).items()
    settings = {key: value for key, value in merged if value != [] and (key, value) not in _IMPLIED}
    if "every" in own:
        settings.pop("cron", None)  # that of `defaults`
    reach.settle(settings, node, defaults, file)
    track = Track(name, kind, address, cast(Settings, settings))
    if "max_pages" in own and not track.traits.is_crawl and "next" not in settings:
        raise Mistake(values.pairs(node)["max_pages"][0], '"max_pages" is for sitemap tracks, links tracks and "next"')
    if track.has_credentials:
        track.settings.setdefault("private", True)
    return track
