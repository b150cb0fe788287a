"""Reading one address for a track, whether it is on the web, on disk or behind `via`."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from turbo import secrets, urls
from turbo.errors import Failure
from turbo.fetch import local, sizes
from turbo.fetch.exchange import Answer
from turbo.fetch.web import Asking, Web, refusal
from turbo.tracks import Track

_VALIDATORS = {"etag": "ETag", "last_modified": "Last-Modified"}
_TEXTUAL = ("text/", "json", "xml", "yaml")


class Read(NamedTuple):
    url: str  # after redirects, without secrets
    data: bytes | None  # None when the server says that it has not changed
    content_type: str = ""
    validators: Mapping[str, str] = {}


class Reader:
    def __init__(self, web: Web, track: Track) -> None:
        self._web, self._track, self._settings = web, track, track.settings
        written = [track.address, *self._settings.get("headers", {}).values()]
        # What a stranger wrote must not read our environment.
        self._names = () if self._settings.get("added") else tuple(secrets.names_in(written))

    def home(self) -> str:
        """The track's own address, with its secrets filled in."""
        return secrets.expand(self._track.address) if self._names else self._track.address

    def path(self) -> Path:
        return Path(self._settings.get("folder", "."), os.path.expanduser(self.home()))

    def masked(self, text: str) -> str:
        return secrets.mask(text, self._names)

    def page(self, url: str, known: Mapping[str, str]) -> Read:
        """A source of the track, under the limit that fits what arrives."""
        whatever = self._track.kind in ("url", "sitemap")
        limit = self._settings.get("max_size", sizes.FILE)
        read = self.file(url, limit, known, unpack=not whatever)
        data = read.data or b""
        large = whatever and "max_size" not in self._settings and len(data) > sizes.PAGE
        if large and sizes.is_page(read.content_type, urls.path_of(read.url), data[:64]):
            raise sizes.too_large(sizes.PAGE)
        return read

    def file(self, url: str, limit: int, known: Mapping[str, str], *, unpack: bool, plain: bool = False) -> Read:
        """`unpack` opens gzip that no header announces; `plain` leaves `via` out."""
        try:
            read = self._read(url, limit, known, plain)
        except Failure as failure:
            failure.args = (self.masked(str(failure)),)
            raise
        data = read.data
        textual = any(word in read.content_type.lower() for word in _TEXTUAL)
        if data and data.startswith(sizes.GZIP_MARK) and (unpack or textual):
            data = sizes.gunzipped(data, limit)
        if data and self._names and (textual or b"\0" not in data[:1024]) and not data.startswith(b"%PDF"):
            data = self.masked(data.decode("utf-8", "surrogateescape")).encode("utf-8", "surrogateescape")
        return read._replace(data=data)

    def _read(self, url: str, limit: int, known: Mapping[str, str], plain: bool) -> Read:
        settings = self._settings
        if not urls.is_web(url):
            return Read(self._track.key, local.read_file(self.path(), self._track.key, limit))
        asking = Asking(settings, self.home(), self._names)
        if "via" in settings and not plain:
            self._web.admit(url, asking)
            data = local.run_via(settings["via"], url, settings.get("folder", "."), settings["timeout"], limit)
            return Read(self._shown(url, asking), data, "text/html; charset=utf-8" if _is_html(data) else "")
        answer = self._web.get(url, asking, limit, known)
        if answer.status == 304 and settings.get("verify_type") and self._type_changed(answer, asking, known):
            answer, known = self._web.get(url, asking, limit), {}
        confirmed = answer.status == 304 and not known.keys().isdisjoint(_VALIDATORS)
        if answer.status not in (200, 203) and not confirmed:
            raise refusal(answer, urls.host_of(answer.url))
        validators = {name: value for name, header in _VALIDATORS.items() if (value := answer.headers.get(header))}
        usable = {name: value for name, value in validators.items() if value.isprintable()}
        return Read(asking.shown(answer.url), None if confirmed else answer.body, answer.content_type, usable)

    def _shown(self, url: str, asking: Asking) -> str:
        return self._track.key if url == asking.home else asking.shown(url)

    def _type_changed(self, answer: Answer, asking: Asking, known: Mapping[str, str]) -> bool:
        """A server that refuses HEAD says nothing by that, so GET decides."""
        head = self._web.ask("HEAD", answer.url, asking, 0)
        return head.status != 200 or head.content_type != known.get("content_type", "")


def _is_html(data: bytes) -> bool:
    """A browser prints its tree in UTF-8, whatever encoding the page declares."""
    return data.lstrip()[:9].lower().startswith((b"<!doctype", b"<html"))
