"""One request and its answer. It goes through an adapter and no Session, so nothing follows a redirect,
keeps a cookie, sleeps on Retry-After or reads netrc behind our back."""

import http.client
import socket
import ssl
from base64 import b64encode
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple
from urllib.parse import unquote_to_bytes, urlsplit
from urllib.request import getproxies

import requests
import urllib3
from requests.cookies import RequestsCookieJar, extract_cookies_to_jar

from turbo.fetch import connections, deadline, sizes, trust
from turbo.fetch.addresses import public_addresses
from turbo.syntax import urls
from turbo.system.errors import Failure

_ERRORS = (OSError, urllib3.exceptions.HTTPError, http.client.HTTPException, ValueError)
# What versions of OpenSSL make of an answer in plain HTTP.
_NO_TLS = ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE", "PACKET_LENGTH_TOO_LONG")
_CHUNK = 1 << 18


class Answer(NamedTuple):
    status: int
    url: str
    headers: Mapping[str, str]
    body: bytes = b""  # unpacked; read only with a status from 200 to 299
    sent: int = 0  # the size of the body before it was unpacked
    is_open_ended: bool = False  # nothing shows that the body came whole
    cookies: tuple[str, ...] = ()  # each Set-Cookie header, which `headers` joins beyond telling apart

    @property
    def content_type(self) -> str:
        return self.headers.get("Content-Type", "")


class Payload(NamedTuple):
    """What a request sends beside its address."""

    data: bytes
    headers: Mapping[str, str]


class Limits(NamedTuple):
    timeout: float
    size: int
    public_only: bool = False
    truncate: bool = False  # keep the start of a body that is too large, in place of failing


def as_sent(url: str) -> str:
    """Return the URL as it is sent: quoted, with its dot segments resolved, and without login or fragment."""
    request, bare = requests.PreparedRequest(), urls.without_login(url).partition("#")[0]
    try:
        request.prepare_url(bare, None)
    except ValueError:
        raise Failure(f"{bare} is no valid address") from None
    return str(request.url)


def prepare(
    method: str, url: str, headers: Mapping[str, str], jar: RequestsCookieJar, data: bytes = b""
) -> requests.PreparedRequest:
    request = requests.PreparedRequest()
    request.method = method
    request.url = as_sent(url)
    try:
        # As Latin-1 on the wire, a value's UTF-8 bytes arrive as they are.
        request.prepare_headers({name: value.encode().decode("latin-1") for name, value in headers.items()})
    except ValueError:
        raise Failure("a header's value is not one line of text") from None
    if data or method == "POST":
        request.body, request.headers["Content-Length"] = data, str(len(data))
    if login := urls.login_of(url):  # requests drops one without a password, and fails on one beyond Latin-1
        request.headers.setdefault("Authorization", f"Basic {basic_token(login)}")
    if jar:
        given = request.headers.pop("Cookie", None)
        request.prepare_cookies(jar)
        if given:
            request.headers["Cookie"] = "; ".join(map(str, filter(None, (given, request.headers.get("Cookie")))))
    return request


def basic_token(login: str) -> str:
    """Return the login of an address as the Authorization header carries it."""
    return b64encode(unquote_to_bytes(login if ":" in login else f"{login}:")).decode()


def send(request: requests.PreparedRequest, jar: RequestsCookieJar, limits: Limits, host: str) -> Answer:
    """Send the request and read its answer, all within the time limit. `host` is how messages name the server."""
    if _goes_through_socks(str(request.url)):
        host = f"{host} or its proxy"  # the library's errors do not tell them apart
    with deadline.Deadline(limits.timeout) as timer:
        try:
            try:
                response = _open(request, limits)
            except requests.ConnectionError:
                if not timer.reused or timer.passed:
                    raise
                response = _open(request, limits)  # the server closed an idle connection just as we spoke
            with response:
                if "Set-Cookie" in response.headers:
                    extract_cookies_to_jar(jar, request, response.raw)  # type: ignore[no-untyped-call]
                has_body = 200 <= response.status_code < 300 or response.status_code == 304
                sent = _read(response, limits) if has_body else b""
                body = sizes.decoded(sent, response.headers.get("Content-Encoding", ""), limits.size) if sent else b""
        except (*_ERRORS, Failure) as error:
            if not timer.passed:
                raise error if isinstance(error, Failure) else _failure(error, host, limits) from None
        if timer.passed:
            raise _failure(TimeoutError(), host, limits)
    is_open_ended = _is_open_ended(response, sent, body)
    cookies = tuple(response.raw.headers.getlist("Set-Cookie"))
    return Answer(response.status_code, str(request.url), response.headers, body, len(sent), is_open_ended, cookies)


def _is_open_ended(response: requests.Response, sent: bytes, body: bytes) -> bool:
    """Say whether only the closing of the connection ended the body, so that a cut would look the same."""
    is_framed = response.raw.chunked or response.raw.length_remaining is not None
    was_packed = body != sent or sent.startswith(sizes.GZIP_MARK)  # then a cut makes the unpacking fail
    has_end_tag = body[-1024:].rstrip().lower().endswith(b"</html>")
    return not (is_framed or was_packed or has_end_tag)


def _open(request: requests.PreparedRequest, limits: Limits) -> requests.Response:
    url = str(request.url)
    proxies = _proxies(urls.origin_of(url))
    if proxies and limits.public_only:  # the proxy resolves again, so it must keep its own guard
        deadline.current().wait_for(lambda: public_addresses(urlsplit(url).hostname or "", 0))
    adapter, trusted = connections.adapter(limits.public_only and not proxies), trust.authorities()
    return adapter.send(request, stream=True, timeout=limits.timeout, verify=trusted, proxies=proxies)


def _read(response: requests.Response, limits: Limits) -> bytes:
    chunks, size = [], 0
    at_once = min(response.raw.length_remaining or _CHUNK, limits.size + 1)  # one chunk needs no joining
    while chunk := response.raw.read(at_once, decode_content=False):
        chunks.append(chunk)
        size += len(chunk)
        if size > limits.size:
            if limits.truncate and "Content-Encoding" not in response.headers:
                return b"".join(chunks)[: limits.size]
            raise sizes.too_large(limits.size)
    response.raw.release_conn()
    return b"".join(chunks)


def _failure(error: BaseException, host: str, limits: Limits) -> Failure:
    """Word an error ourselves, since the libraries' texts hold the whole URL, secrets included."""
    proxied = isinstance(error, requests.exceptions.ProxyError)
    host = f"the proxy for {host}" if proxied else host
    causes: list[BaseException] = [error]
    while (inner := causes[-1].__cause__ or causes[-1].__context__) and inner not in causes:
        causes.append(inner)
    wordings: dict[type[BaseException], Callable[[Any], str]] = {
        TimeoutError: lambda _: f"timeout: {host} gave no whole answer within {limits.timeout:g}s",
        socket.gaierror: lambda _: f"the name {host} does not resolve",
        urllib3.exceptions.LocationValueError: lambda _: f"the name of {host} or of its proxy is not valid",
        ssl.SSLCertVerificationError: lambda e: f"the certificate of {host} is not trusted: {e.verify_message}",
        ssl.SSLError: lambda e: (
            f"{host} does not speak https" if e.reason in _NO_TLS else f"TLS with {host} failed: {e.reason}"
        ),
        http.client.IncompleteRead: lambda _: f"the answer from {host} was cut short",
        http.client.RemoteDisconnected: lambda _: f"{host} hung up without an answer",
        http.client.HTTPException: lambda _: f"the answer from {host} is not HTTP",
    }
    for kind, wording in wordings.items():
        for cause in causes:
            if isinstance(cause, kind):
                return Failure(
                    wording(cause), code="unknown-host" if kind is socket.gaierror else "unreachable", transient=True
                )
    last = causes[-1]
    reason = last.strerror or str(last) if isinstance(last, OSError) else "the answer is cut short or malformed"
    return Failure(f"cannot read from {host}: {reason}", code="unreachable", transient=True)


def is_proxied(url: str) -> bool:
    return bool(_proxies(urls.origin_of(url)))


def _goes_through_socks(url: str) -> bool:
    proxies = _proxies(urls.origin_of(url))
    return bool(proxies) and str(requests.utils.select_proxy(url, proxies)).lower().startswith("socks")


@lru_cache(maxsize=1024)
def _proxies(origin: str) -> dict[str, str]:
    proxies = _all_proxies()
    is_used = requests.utils.select_proxy(origin, proxies) and not requests.utils.should_bypass_proxies(origin, None)
    return proxies if is_used else {}


@cache
def _all_proxies() -> dict[str, str]:
    """Reading them costs more than a request does, since it goes through the whole environment."""
    return getproxies()
