"""What a track is, once the configuration has been read."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from turbo import VERSION
from turbo.model import digests
from turbo.syntax import urls

KINDS = ("url", "sitemap", "feed", "data", "doc", "go", "deps")
ONE_PAGE = ("url", "data", "doc", "deps")  # these write <name>.md, the others a folder
LISTED = ("sitemap", "go")  # these have one source for each page
ADDED = "_added/"  # starts the name of a track that was added through the web pages

Settings = Mapping[str, Any]
DEFAULTS: Settings = {
    "every": 6 * 3600,
    "host_gap": 5,
    "timeout": 60,
    "robots": True,
    "max_pages": 500,
    "recheck": 7 * 86400,
    "user_agent": f"patchwork-turbo/{VERSION}",
    "timezone": "",
}

_NAME = re.compile(rf"(?:{ADDED})?[^\W_][\w.-]*")
MAX_NAME = 100  # bytes


class Track(NamedTuple):
    name: str
    kind: str
    address: str  # as written: a URL with its ${NAME}s, or a path
    settings: Settings

    @classmethod
    def of(cls, record: Mapping[str, Any]) -> "Track":
        return cls(record["track"], record["kind"], record["address"], {**DEFAULTS, **record.get("settings", {})})

    @property
    def key(self) -> str:
        """The address as pages, state and messages show it."""
        return urls.without_login(self.address)

    @property
    def rules(self) -> dict[str, Any]:
        return {name: self.settings[name] for name in digests.RULE_KEYS if name in self.settings}

    @property
    def rules_digest(self) -> str:
        return digests.of_rules(self.kind, self.rules)

    @property
    def scope(self) -> dict[str, Any]:
        """What decides which pages there are, as `rules` decides what is in them."""
        keys = ("include", "exclude", "max_pages") if self.kind == "sitemap" else ()
        return {self.kind: self.key} | {name: self.settings[name] for name in keys if name in self.settings}

    @property
    def digest(self) -> str:
        """Changes when an edit to the track is worth a run before its time."""
        asking = [self.settings.get(name) for name in ("headers", "via", "robots", "max_size")]
        return digests.of_settings(self.scope, self.rules, asking)


def is_name(name: str) -> bool:
    """Whether a track may be called this: it becomes a file name, a make target and part of an address."""
    return bool(_NAME.fullmatch(name)) and len(name.encode()) <= MAX_NAME and not name.lower().endswith((".", ".md"))


def name_for(address: str) -> str:
    """A name to start with, for an address that comes without one."""
    if urls.is_web(address):
        address = urls.host_of(address).removeprefix("www.").partition(":")[0] + urls.path_of(address)
    else:
        address = address.rstrip("/").rpartition("/")[2]
    words = re.findall(r"[a-z0-9]+", re.sub(r"\.(?:html?|php|aspx?)$", "", address.lower()))
    return "-".join(words)[:60].strip("-") or "page"


def includes(settings: Settings, url: str) -> bool:
    """Whether a listed URL passes `include` and `exclude`."""
    wanted = settings.get("include")
    return (not wanted or _matches(wanted, url)) and not _matches(settings.get("exclude", ()), url)


def _matches(patterns: list[str], url: str) -> bool:
    """A pattern with `*` covers the whole path, or the whole URL if it is one; without, it is their beginning."""
    for pattern in patterns:
        path = url[url.find("/", 8) :] if "/" in url[8:] else "/"
        subject = url if urls.is_web(pattern) else path
        if "*" not in pattern:
            found = subject.startswith(pattern) if pattern.startswith("/") or subject is url else pattern in subject
        else:
            glob = re.sub(r"[?\[]", r"[\g<0>]", pattern)
            found = fnmatchcase(subject, glob) or fnmatchcase(subject[1:], glob)
        if found:
            return True
    return False
