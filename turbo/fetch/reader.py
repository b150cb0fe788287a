"""Reading one address for a track, whether it is on the web, on disk or behind `via`."""

import codecs
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypedDict, cast

from turbo.fetch import exchange, local, sizes, validators
from turbo.fetch.cookies import Cookies
from turbo.fetch.exchange import Answer, Payload
from turbo.fetch.web import Asking, Web, page_of, refusal
from turbo.model.records import Known
from turbo.model.tracks import Track
from turbo.syntax import encoding, secrets, urls
from turbo.system.errors import Failure

if TYPE_CHECKING:
    from turbo.fetch.login import Session

_TEXTUAL = ("text/", "json", "xml", "yaml")
# With these, a 304 would say nothing of the page: a POST has none, scripts fetch more, and a later part may differ.
_BEYOND_VALIDATORS = ("post", "browser", "next")


class Validators(TypedDict, total=False):
    etag: str  # for If-None-Match
    last_modified: str  # for If-Modified-Since


class Read(NamedTuple):
    url: str  # after redirects, without secrets
    data: bytes | None  # None when the server says that it has not changed
    content_type: str = ""
    validators: Validators = Validators()
    location: str = ""  # the address after redirects as it was asked for, against which links are resolved
    link_header: str = ""
    warning: str = ""
    sent: int = 0  # the size of the body on the wire, if a server sent it
    is_open_ended: bool = False  # nothing shows that the body came whole


class Reader:
    def __init__(self, web: Web, track: Track) -> None:
        self._web, self._track, self._settings = web, track, track.settings
        self._names = tuple(track.secret_names)
        self._session: Session | None = None  # from the first request on
        # The parts of a page may belong to one search, which a cookie names.
        self._cookies = Cookies() if "next" in self._settings else None

    def home(self) -> str:
        """Return the track's own address, with its secrets filled in."""
        return secrets.expand_address(self._track.address) if self._names else self._track.address

    def path(self, address: str = "") -> Path:
        """Return where a local address leads; by default, the track's own."""
        return Path(self._settings.get("folder", "."), os.path.expanduser(address or self.home()))

    def refuse_for_strangers(self, url: str) -> None:
        """Raise Failure if a track that was added through the web would do more than ask for a URL."""
        settings = self._settings
        if settings.get("added") or settings.get("public_only"):
            if "via" in settings or "browser" in settings or not urls.is_web(url):
                raise Failure("a URL added through the web may neither read a file nor run a command")
            if "login" in settings or "post" in settings:
                raise Failure("a URL added through the web may neither sign in nor post")

    def masked(self, text: str) -> str:
        return secrets.mask(text, self._names, self._session_secrets())

    def key_of(self, url: str) -> str:
        """Return a listed URL as records and state may hold it."""
        return urls.without_tracking(page_of(self.masked(urls.without_login(url)), self._settings))

    def links_in(self, read: Read) -> list[str] | None:
        """Return the web addresses in a body that `next` or `follow` leads to, or None if `next` matches nothing."""
        assert self._web.find_links
        try:
            return self._web.find_links(self._track, read.data or b"", read.location, read.content_type)
        except Failure as failure:
            raise failure.reworded(self.masked(str(failure))) from None

    def resting(self, url: str) -> str:
        """Return why a request for this URL would fail at once, if it would."""
        return self._web.resting(self._asking.host(url))

    def listing(self, url: str, limit: int) -> Read:
        """Read a sitemap's file, never through `via`. Its secrets stay in, since its addresses are still to be read."""
        answer = self._get(url, None, limit, {}, self._fresh_cookies())
        if answer.status not in (200, 203):
            raise refusal(answer, self._asking.host(answer.url))
        packed = answer.body.startswith(sizes.GZIP_MARK)
        data = sizes.gunzipped(answer.body, limit) if packed else answer.body
        return Read(answer.url, data, answer.content_type, is_open_ended=answer.is_open_ended)

    def page(self, url: str, known: Known) -> Read:
        """Read a source of the track."""
        return self.masked_read(self.unmasked_page(url, known))

    def unmasked_page(self, url: str, known: Known) -> Read:
        """Read a source under the limit that fits what arrives. The secrets stay in its body, for its links' sake."""
        whatever = self._track.traits.reads_anything
        limit = self._settings.get("max_size", sizes.FILE)
        try:
            read = self._read(url, limit, known)
        except Failure as failure:
            failure.args = (self.masked(str(failure)),)
            raise
        if read.data and read.data.startswith(sizes.GZIP_MARK) and (not whatever or _is_textual(read)):
            read = read._replace(data=sizes.gunzipped(read.data, limit))  # though no header announced it
        data = read.data or b""
        is_page = whatever and sizes.is_page(read.content_type, urls.path_of(read.url), data)
        sizes.check(data, sent=read.sent, as_page=is_page, max_size=self._settings.get("max_size"))
        return read

    def masked_read(self, read: Read) -> Read:
        """Return what was read without the secrets that the server has repeated in it."""
        if not (self._names or self._session or self._basic_secret):
            return read
        data = read.data
        if data and _is_text(read, data):
            own = encoding.name_of(data, read.content_type, self._settings.get("encoding", ""))
            # A server may repeat the very bytes that it was sent, and `own` may be a wrong guess.
            for codec in dict.fromkeys((own, "utf-8", "cp1252")):
                with suppress(UnicodeError, LookupError):
                    text = data.decode(codec, "surrogateescape")
                    if (masked := self.masked(text)) != text:
                        data = masked.encode(codec, "surrogateescape")
        return read._replace(data=data, content_type=self.masked(read.content_type))

    @cached_property
    def _asking(self) -> Asking:
        return Asking(self._settings, self.home(), self._names, self._track.address, self._session_secrets)

    def _session_secrets(self) -> Mapping[str, str]:
        return self._basic_secret | (self._session.secrets() if self._session else {})

    @cached_property
    def _basic_secret(self) -> dict[str, str]:
        """The login in the track's address as a header carries it, with the name that stands for it."""
        with suppress(Failure, UnicodeError):  # then nothing is sent, so nothing can come back
            if login := urls.login_of(self.home()):
                return {exchange.basic_token(login): "login"}
        return {}

    def _fresh_cookies(self) -> Cookies:
        """Return the cookies to start a reading with: none, or those of the track's login."""
        if "login" in self._settings and not self._session:
            from turbo.config import login_form

            login = self._settings["login"]
            self._session = self._web.session(login["url"], login_form(self._track.name, login))
            self._cookies = Cookies(self._session.jar, (self._session.url, self.home()))
        return self._cookies or Cookies()

    def _get(self, url: str, payload: Payload | None, limit: int, known: Known, cookies: Cookies) -> Answer:
        """Ask for a URL as the track does: signed in, and with its `post` if this is its own address."""
        asking = self._asking
        if not payload and "post" in self._settings and url == asking.home:
            from turbo.fetch import posts

            payload = posts.payload(self._settings)
        ask = partial(self._web.get, url, asking, limit, known, payload=payload, cookies=cookies)
        if not self._session:
            return ask()
        return self._session.read(
            ask,
            partial(ask, cookies=Cookies()),
            lambda at, form: self._web.get(at, asking, sizes.FILE, payload=form, cookies=cookies),
        )

    def _answer(self, url: str, limit: int, known: Known) -> Answer:
        cookies = self._fresh_cookies()
        load = partial(self._get, limit=limit, known=known, cookies=cookies)
        if "browser" not in self._settings:
            return load(url, None)
        from turbo.fetch import relay, tab

        return tab.get(relay.Relay(self._web, self._asking, cookies, load), url)

    def _read(self, url: str, limit: int, known: Known) -> Read:
        settings = self._settings
        self.refuse_for_strangers(url)
        if not urls.is_web(url):
            shown = self._track.key + url.removeprefix(self.home())
            return Read(shown, local.read_file(self.path(url), shown, limit))
        if "via" in settings:
            with self._web.turn(exchange.as_sent(url), self._asking):
                data = local.run_via(settings["via"], url, settings.get("folder", "."), settings["timeout"], limit)
            content_type = "text/html; charset=utf-8" if _is_html(data) else ""
            return Read(self._asking.shown(url), data, content_type, location=url)
        return self._read_web(url, limit, known)

    def _read_web(self, url: str, limit: int, known: Known) -> Read:
        has_validators = self._settings.keys().isdisjoint(_BEYOND_VALIDATORS)
        if not has_validators or validators.is_recheck_due(known, self._settings["recheck"], time.time()):
            known = {}
        answer = self._answer(url, limit, known)
        if answer.status == 304 and self._is_doubtful(answer, known):
            answer, known = self._answer(url, limit, {}), {}
        shown = self._asking.shown(answer.url)
        confirmed = answer.status == 304 and known.get("url") == shown and not known.keys().isdisjoint(validators.NAMES)
        if answer.status not in (200, 203) and not confirmed:
            raise refusal(answer, self._asking.host(answer.url))
        # A kind of validator that first comes with a 304 may stand for a body that we have never seen.
        sent = {name: value for name, value in validators.of(answer.headers).items() if not confirmed or name in known}
        usable = {name: value for name, value in sent.items() if value.isprintable() and self.masked(value) == value}
        kept = cast(Validators, usable if has_validators else {})
        data = None if confirmed else answer.body
        return Read(
            shown,
            data,
            answer.content_type,
            kept,
            location=answer.url,
            link_header=answer.headers.get("Link", ""),
            sent=answer.sent,
            is_open_ended=answer.is_open_ended,
        )

    def _is_doubtful(self, answer: Answer, known: Known) -> bool:
        """Say whether a 304 may hide a change. With `verify_type`, a HEAD must show the same media type."""
        if validators.differ(known, validators.of(answer.headers)):
            return True
        if not self._settings.get("verify_type"):
            return False
        try:
            head = self._web.ask("HEAD", answer.url, self._asking, 0, jar=self._fresh_cookies().jar_for(answer.url))
        except Failure:
            return True
        return head.status != 200 or head.content_type != known.get("content_type", "")


def _is_textual(read: Read) -> bool:
    return any(word in read.content_type.lower() for word in _TEXTUAL)


def _is_text(read: Read, data: bytes) -> bool:
    """Say whether the bytes are text, which masking cannot damage."""
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return (_is_textual(read) or is_utf16 or b"\0" not in data[:1024]) and not data.startswith(b"%PDF")


def _is_html(data: bytes) -> bool:
    """A browser prints its tree in UTF-8, whatever encoding the page declares."""
    return data.lstrip()[:9].lower().startswith((b"<!doctype", b"<html"))
