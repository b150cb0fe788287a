"""Reading one address for a track, whether it is on the web, on disk or behind `via`."""

import os
import time
from pathlib import Path
from typing import NamedTuple, TypedDict, cast

from turbo.fetch import exchange, local, sizes, validators
from turbo.fetch.exchange import Answer
from turbo.fetch.web import Asking, Web, refusal
from turbo.model.records import Known
from turbo.model.tracks import Track
from turbo.syntax import secrets, urls
from turbo.system.errors import Failure

_TEXTUAL = ("text/", "json", "xml", "yaml")


class Validators(TypedDict, total=False):
    etag: str  # for If-None-Match
    last_modified: str  # for If-Modified-Since


class Read(NamedTuple):
    url: str  # after redirects, without secrets
    data: bytes | None  # None when the server says that it has not changed
    content_type: str = ""
    validators: Validators = Validators()


class Reader:
    def __init__(self, web: Web, track: Track) -> None:
        self._web, self._track, self._settings = web, track, track.settings
        written = [track.address, *self._settings.get("headers", {}).values()]
        # What a stranger wrote must not read our environment.
        self._names = () if self._settings.get("added") else tuple(secrets.names_in(written))

    def home(self) -> str:
        """The track's own address, with its secrets filled in."""
        return secrets.expand_address(self._track.address) if self._names else self._track.address

    def path(self) -> Path:
        return Path(self._settings.get("folder", "."), os.path.expanduser(self.home()))

    def masked(self, text: str) -> str:
        return secrets.mask(text, self._names)

    def resting(self, url: str) -> str:
        """Why a request for this URL would fail at once, if it would."""
        return self._web.resting(self._asking().host(url))

    def listing(self, url: str, limit: int) -> Read:
        """Never through `via`, and with its secrets left in, since the addresses in it are still to be asked for."""
        answer = self._web.get(url, self._asking(), limit)
        if answer.status not in (200, 203):
            raise refusal(answer, self._asking().host(answer.url))
        packed = answer.body.startswith(sizes.GZIP_MARK)
        return Read(answer.url, sizes.gunzipped(answer.body, limit) if packed else answer.body, answer.content_type)

    def page(self, url: str, known: Known) -> Read:
        """A source of the track, under the limit that fits what arrives."""
        whatever = self._track.traits.reads_anything
        limit = self._settings.get("max_size", sizes.FILE)
        read = self.file(url, limit, known, unpack=not whatever)
        data = read.data or b""
        large = whatever and "max_size" not in self._settings and len(data) > sizes.PAGE
        if large and sizes.is_page(read.content_type, urls.path_of(read.url), data):
            raise sizes.too_large(sizes.PAGE)
        return read

    def file(self, url: str, limit: int, known: Known, *, unpack: bool) -> Read:
        """`unpack` opens gzip that no header announces."""
        try:
            read = self._read(url, limit, known)
        except Failure as failure:
            failure.args = (self.masked(str(failure)),)
            raise
        data = read.data
        textual = any(word in read.content_type.lower() for word in _TEXTUAL)
        if data and data.startswith(sizes.GZIP_MARK) and (unpack or textual):
            data = sizes.gunzipped(data, limit)
        if data and self._names and (textual or b"\0" not in data[:1024]) and not data.startswith(b"%PDF"):
            data = self.masked(data.decode("utf-8", "surrogateescape")).encode("utf-8", "surrogateescape")
        return read._replace(data=data, content_type=self.masked(read.content_type))

    def _asking(self) -> Asking:
        return Asking(self._settings, self.home(), self._names, self._track.address)

    def _read(self, url: str, limit: int, known: Known) -> Read:
        settings = self._settings
        if (settings.get("added") or settings.get("public_only")) and ("via" in settings or not urls.is_web(url)):
            raise Failure("a URL added through the web may neither read a file nor run a command")
        if not urls.is_web(url):
            return Read(self._track.key, local.read_file(self.path(), self._track.key, limit))
        asking = self._asking()
        if "via" in settings:
            with self._web.turn(exchange.as_sent(url), asking):
                data = local.run_via(settings["via"], url, settings.get("folder", "."), settings["timeout"], limit)
            return Read(asking.shown(url), data, "text/html; charset=utf-8" if _is_html(data) else "")
        return self._read_web(url, asking, limit, known)

    def _read_web(self, url: str, asking: Asking, limit: int, known: Known) -> Read:
        if validators.is_recheck_due(known, self._settings["recheck"], time.time()):
            known = {}
        answer = self._web.get(url, asking, limit, known)
        if answer.status == 304 and self._is_doubtful(answer, asking, known):
            answer, known = self._web.get(url, asking, limit), {}
        shown = asking.shown(answer.url)
        confirmed = answer.status == 304 and known.get("url") == shown and not known.keys().isdisjoint(validators.NAMES)
        if answer.status not in (200, 203) and not confirmed:
            raise refusal(answer, asking.host(answer.url))
        # A kind of validator that first comes with a 304 may stand for a body that we have never seen.
        sent = {name: value for name, value in validators.of(answer.headers).items() if not confirmed or name in known}
        usable = {name: value for name, value in sent.items() if value.isprintable() and self.masked(value) == value}
        return Read(shown, None if confirmed else answer.body, answer.content_type, cast(Validators, usable))

    def _is_doubtful(self, answer: Answer, asking: Asking, known: Known) -> bool:
        """Say whether a 304 may hide a change."""
        if validators.differ(known, validators.of(answer.headers)):
            return True
        return bool(self._settings.get("verify_type")) and self._type_changed(answer, asking, known)

    def _type_changed(self, answer: Answer, asking: Asking, known: Known) -> bool:
        """A server that refuses HEAD says nothing by that, so GET decides."""
        try:
            head = self._web.ask("HEAD", answer.url, asking, 0)
        except Failure:
            return True
        return head.status != 200 or head.content_type != known.get("content_type", "")


def _is_html(data: bytes) -> bool:
    """A browser prints its tree in UTF-8, whatever encoding the page declares."""
    return data.lstrip()[:9].lower().startswith((b"<!doctype", b"<html"))
