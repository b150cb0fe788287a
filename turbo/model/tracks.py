"""The kinds of track, and what a track is once the configuration has been read."""

import json
import re
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple, cast

from turbo.model import digests
from turbo.model.settings import RuleKeys, Scope, Settings
from turbo.syntax import urls


class Kind(NamedTuple):
    """How one kind of track behaves. Other code asks for these properties, and never for a kind by its name."""

    address: Literal["url", "url or file", "folder", "file or folder"]  # what turbo.yaml may give as its address
    converter: str  # the form that convert/formats.py reads its bodies as; "any" goes by what arrives
    keys: tuple[str, ...]  # the keys that it takes, beside those of every kind
    selectors: Literal["", "css", "field paths", "either"] = ""  # the language of `select` and `ignore`
    lister: str = ""  # the module of fetch/ that lists its sources, each of which is one page
    listing_name: str = "sitemap"  # what messages call the place where its sources are listed
    has_items: bool = False  # its one source gives many pages, and they outlive it
    is_archived: bool = False  # the Internet Archive may hold its past

    @property
    def has_listing(self) -> bool:
        """Whether it first lists its sources, and then reads each one."""
        return bool(self.lister)

    @property
    def has_one_page(self) -> bool:
        """Whether it writes <name>.md. The other kinds write a folder of pages."""
        return not (self.has_listing or self.has_items)

    @property
    def is_crawl(self) -> bool:
        """Whether it lists URLs, of which it reads up to `max_pages`."""
        return self.has_listing and self.address == "url"

    @property
    def lists_files(self) -> bool:
        """Whether its sources are the files at or below its address."""
        return self.address == "file or folder"

    @property
    def lists_documents(self) -> bool:
        """Whether it lists URLs or files, which `include` and `exclude` choose among."""
        return self.is_crawl or self.lists_files

    @property
    def lists_folders(self) -> bool:
        """Whether its sources are folders below its address."""
        return self.address == "folder"

    @property
    def reads_anything(self) -> bool:
        """Whether it reads whatever it is sent, which is mostly a web page."""
        return self.converter == "any"


_REQUEST = ("host_gap", "timeout", "max_size", "robots", "headers", "via", "recheck", "post", "login")
_BYTES = ("raw", "verify_type")
_PARTS = ("select", "ignore", "ignore_text")
_PAGE = (*_REQUEST, *_BYTES, *_PARTS, "key", "quiet", "encoding", "browser")
_CRAWL = ("max_pages", "include", "exclude")
_FILES = ("max_size", "raw", *_PARTS, "key", "quiet", "encoding", "include", "exclude")
_PAGING = ("next", "max_pages")
COMMON_KEYS = ("every", "cron", "when", "paused", "private", "confirm")

KINDS = {
    "url": Kind("url", "any", (*_PAGE, *_PAGING), "either", is_archived=True),
    "sitemap": Kind("url", "any", (*_PAGE, *_CRAWL), "either", lister="sitemap"),
    "links": Kind("url", "any", (*_PAGE, *_CRAWL, "follow"), "either", lister="links", listing_name="index"),
    "feed": Kind("url or file", "feed", (*_REQUEST, *_PARTS, "quiet", "encoding"), "css", has_items=True),
    "data": Kind("url or file", "data", (*_REQUEST, *_BYTES, *_PARTS, *_PAGING, "key", "encoding"), "field paths"),
    "doc": Kind("url or file", "document", (*_REQUEST, *_BYTES, "ignore_text")),
    "files": Kind("file or folder", "any", _FILES, "either", lister="folder", listing_name="folder"),
    "go": Kind("folder", "go", (), lister="go_track", listing_name="module"),
    "deps": Kind("url or file", "deps", (*_REQUEST, *_BYTES, "encoding")),
}

ADDED = "_added/"  # starts the name of a track that was added through the web pages
MAX_NAME = 100  # bytes

_NAME = re.compile(rf"(?:{ADDED})?[^\W_][\w.-]*")


def kind_named(name: str) -> Kind:
    """Return a kind's properties. A damaged journal line may name no kind, and then counts as that of a url track."""
    return KINDS.get(name) or KINDS["url"]


class Track(NamedTuple):
    name: str
    kind: str
    address: str  # as written: a URL with its ${NAME}s, or a path
    settings: Settings

    @property
    def traits(self) -> Kind:
        """The properties of the track's kind."""
        return kind_named(self.kind)

    @property
    def key(self) -> str:
        """The address as pages, state and messages show it."""
        return urls.without_login(self.address)

    @property
    def is_private(self) -> bool:
        return bool(self.settings.get("private"))

    @property
    def secret_names(self) -> list[str]:
        """The ${NAME}s in all that the track sends. What a stranger wrote must not read our environment."""
        sent = [json.dumps(self.settings.get(key)) for key in ("headers", "post", "login") if key in self.settings]
        if self.settings.get("added") or not (sent or "${" in self.address):
            return []
        from turbo.syntax import secrets  # it is slow to load, and most tracks have none

        return secrets.names_in([self.address, *sent])

    @property
    def has_credentials(self) -> bool:
        """Whether it may see more than the public does, or needs something that only this machine has."""
        has_key = not self.settings.keys().isdisjoint(("headers", "via", "login"))
        return has_key or bool(self.secret_names) or self.address != self.key

    @property
    def rules(self) -> RuleKeys:
        return cast(RuleKeys, self._settings_in(RuleKeys))

    @property
    def rules_digest(self) -> str:
        return digests.of_settings(self.kind, self.rules)

    @property
    def scope(self) -> Scope:
        """What decides which pages there are, as `rules` decides what is in them."""
        chosen = self._settings_in(Scope) if self.traits.lists_documents else {}
        if self.traits.is_crawl and "post" in self.settings:  # it asks for the listing, and not for the pages
            chosen["post"] = digests.short(json.dumps(self.settings["post"], sort_keys=True))
        return cast(Scope, {self.kind: self.key} | chosen | ({"view": view} if (view := self.view) else {}))

    @property
    def view(self) -> str:
        """A digest of the keys that make the same address give another body; empty if the track has none of them.

        A login counts by its page alone, since a new password opens the same pages.
        """
        keys: dict[str, object] = {key: self.settings[key] for key in ("browser", "next") if key in self.settings}
        if "post" in self.settings and not self.traits.is_crawl:
            keys["post"] = self.settings["post"]
        if "next" in self.settings:
            keys["max_pages"] = self.settings["max_pages"]
        if "browser" in self.settings and (fragment := urls.split(self.key)[2]):
            keys["fragment"] = fragment
        if "login" in self.settings:
            keys["login"] = self.settings["login"]["url"]
        return digests.short(json.dumps(keys, sort_keys=True)) if keys else ""

    @property
    def digest(self) -> str:
        """A digest that changes when an edit to the track is worth a run before its time."""
        asking = [self.settings.get(name) for name in ("headers", "via", "robots", "max_size")]
        return digests.of_settings(self.scope, self.rules, asking)

    def _settings_in(self, group: type) -> dict[str, object]:
        return {name: self.settings.get(name) for name in group.__annotations__ if name in self.settings}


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


def includes(settings: Scope, url: str) -> bool:
    """Whether a listed URL, or the path of a file within its folder, passes `include` and `exclude`."""
    wanted = settings.get("include")
    return (not wanted or _matches(wanted, url)) and not _matches(settings.get("exclude", []), url)


def _matches(patterns: list[str], url: str) -> bool:
    """A pattern with `*` covers the whole path, or the whole URL if it is one; without, it is their beginning."""
    path = "/" + (url[8:].partition("/")[2] if urls.is_web(url) else url)
    for pattern in patterns:
        subject = url if urls.is_web(pattern) else path
        if "*" not in pattern:
            found = subject.startswith(pattern) if pattern.startswith("/") or subject is url else pattern in subject
        else:
            glob = re.sub(r"[?\[]", r"[\g<0>]", pattern)
            found = fnmatchcase(subject, glob) or fnmatchcase(subject[1:], glob)
        if found:
            return True
    return False
