"""Asking for a URL politely: robots.txt, the host's gap and its rest hold at every step of a redirect."""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from typing import TYPE_CHECKING, NamedTuple

from requests import PreparedRequest
from requests.cookies import RequestsCookieJar

from turbo.fetch import exchange, redirects, robots, sizes, validators
from turbo.fetch.cookies import Cookies, is_within
from turbo.fetch.exchange import Answer, Limits, Payload
from turbo.fetch.hosts import LONGEST_REST, Hosts
from turbo.model.records import Known
from turbo.model.settings import Form, Settings
from turbo.model.tracks import Track
from turbo.syntax import secrets, urls
from turbo.system.advice import Code
from turbo.system.errors import Failure

if TYPE_CHECKING:
    from turbo.fetch.browser import Browser
    from turbo.fetch.login import Session

# Finds the links that a track follows in a body, from its bytes, address and Content-Type. That takes the converters,
# which this package may not import.
LinkFinder = Callable[[Track, bytes, str, str], list[str] | None]

MAX_REDIRECTS = 10
ROBOTS_LIFE = 24 * 3600
ROBOTS_REFUSAL_LIFE = 600  # so that whoever mends their own robots.txt need not wait a day
ROBOTS_REST = 3600
_CODES: dict[int, Code] = {
    400: "bad-request",
    401: "refused",
    403: "refused",
    404: "not-found",
    407: "refused",
    410: "not-found",
    429: "slow-down",
    451: "refused",
}
_PAUSE = 60  # how long one process leaves a host alone that is down, or overloaded without saying for how long

_HEADERS = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8", "Accept-Encoding": "gzip"}


class Asking(NamedTuple):
    """On whose behalf a request is made."""

    settings: Settings
    home: str = ""  # the track's own address, expanded: only its origin gets the track's headers
    secret_names: tuple[str, ...] = ()
    written: str = ""  # the same address with its ${NAME}s, which hides values too short for masking
    session_secrets: Callable[[], Mapping[str, str]] = dict  # gives a login's passwords and cookies

    def masked(self, text: str) -> str:
        return secrets.mask(text, self.secret_names, self.session_secrets())

    def shown(self, url: str) -> str:
        """Return a URL as records and state may hold it."""
        if self.secret_names and self.written and url in (self.home, exchange.as_sent(self.home)):
            url = self.written
        return page_of(urls.without_tracking(self.masked(urls.without_login(url))), self.settings)

    def host(self, url: str) -> str:
        """Return a URL's host as messages and the hosts' state name it."""
        host = urls.ascii_host_of(url)
        if self.secret_names and "${" in urls.host_of(self.written) and host == urls.ascii_host_of(self.home):
            return urls.without_login(self.written).split("/")[2].partition("?")[0]
        return self.masked(host)


class Web:
    """What the tracks of a run share: the hosts' state, their robots.txt, the logins' sessions and the browser."""

    def __init__(self, hosts: Hosts, find_links: LinkFinder | None = None) -> None:
        self.find_links = find_links  # only tracks with `next` and links tracks need it
        self._sessions: dict[str, Session] = {}
        self._refused_logins: dict[str, Failure] = {}
        self._browser: Browser | None = None
        self._sharing = threading.Lock()
        self._is_closed = False
        self._hosts = hosts
        self._robots: dict[str, tuple[float, str]] = {}
        self._reading: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._paused: dict[str, tuple[float, Failure]] = {}

    def session(self, url: str, form: Form) -> "Session":
        from turbo.fetch.login import Session

        return self._sessions.setdefault(repr((url, sorted(form.items()))), Session(url, form, self._refused_logins))

    def wait_at_most(self, seconds: float) -> None:
        """Make each request fail at once whose turn would come later than this from now."""
        self._hosts.last_turn = time.time() + seconds

    def browser(self) -> "Browser":
        from turbo.fetch.browser import Browser

        with self._sharing:
            if self._is_closed:
                raise Failure("the run is ending", transient=True)
            self._browser = self._browser or Browser()
            return self._browser

    def close(self) -> None:
        """End the browser, if one was started."""
        with self._sharing:
            self._is_closed = True
            if self._browser:
                self._browser.close()

    def get(
        self,
        url: str,
        asking: Asking,
        size: int,
        known: Known | None = None,
        *,
        payload: Payload | None = None,
        cookies: Cookies | None = None,
    ) -> Answer:
        """Return the answer at the end of any redirects.

        `known` holds validators, and the `url` that gave them. With a payload, the first request is a POST.
        """
        cookies, visits = cookies or Cookies(), Counter[tuple[str, ...]]()
        for _ in range(MAX_REDIRECTS + 1):
            method, jar = "POST" if payload else "GET", cookies.jar_for(url)
            # A site may send a visitor back once, or as often as it has a new cookie to give.
            visits[visit := (method, url, *(f"{one.name}={one.value}" for one in jar))] += 1
            if visits[visit] > 2:
                raise Failure(
                    f"{asking.host(url)} keeps redirecting to the same address, as in a loop", code="redirect-loop"
                )
            answer = self.ask(method, url, asking, size, known=known, jar=jar, payload=payload)
            reference = redirects.target(answer.status, answer.headers, answer.body)
            if reference is None:
                return answer
            following = urls.resolve(answer.url, reference).partition("#")[0]
            if answer.status == 200 and (not urls.is_web(following) or exchange.as_sent(following) == answer.url):
                return answer  # a page that reloads itself, or opens an app
            if not urls.is_web(following):
                raise Failure(f"{asking.host(url)} redirects to something that is no web address")
            payload = payload if answer.status in redirects.KEEPING_THE_METHOD else None
            if payload and not is_within(following, url):
                raise Failure(f"{asking.host(url)} redirects the POST to another origin, {asking.host(following)}")
            url = following
        raise Failure(f"{asking.host(url)} redirects over {MAX_REDIRECTS} times, as in a loop", code="redirect-loop")

    def ask(
        self,
        method: str,
        url: str,
        asking: Asking,
        size: int,
        *,
        known: Known | None = None,
        jar: RequestsCookieJar | None = None,
        payload: Payload | None = None,
    ) -> Answer:
        """Make one request, and follow no redirect."""
        jar = RequestsCookieJar() if jar is None else jar
        request = _prepared(method, url, asking, jar, payload)
        if known and known.get("url") == asking.shown(str(request.url)):  # only there do its validators mean anything
            request.headers.update(validators.conditions(known))
        host = asking.host(url)
        with self.turn(str(request.url), asking):
            answer = exchange.send(request, jar, _limits(asking, size), host)
        self._heed(answer, host)
        return answer

    def ask_for_page(self, method: str, url: str, asking: Asking, payload: Payload, jar: RequestsCookieJar) -> Answer:
        """Make a request for a page in the browser. It belongs to that page's turn, and so waits for nothing."""
        limits, host = _limits(asking, max(sizes.FILE, asking.settings.get("max_size", 0))), asking.host(url)
        answer = exchange.send(_prepared(method, url, asking, jar, payload), jar, limits, host)
        self._heed(answer, host)
        return answer

    @contextmanager
    def turn(self, url: str, asking: Asking) -> Iterator[None]:
        """Wait for the host's turn before a request, ours or a browser's, and note its end."""
        gap = self.admit(url, asking)
        try:
            yield
        finally:
            if gap:
                self._hosts.answered(asking.host(url))

    def resting(self, host: str) -> str:
        """Return why a request to this host would fail at once, if it would."""
        return str(self._pausing(host) or self._hosts.resting(host))

    def admit(self, url: str, asking: Asking) -> float:
        """Return, with the gap in force, once it is this URL's turn; fail if robots.txt or a rest forbids it."""
        host, gap = asking.host(url), float(asking.settings["host_gap"])
        self._fail_if_paused(host)
        if asking.settings["robots"]:
            agent = asking.settings["user_agent"]
            verdict = robots.verdict(self.robots_text(url, asking), agent, url)
            if not verdict.allowed:
                verdict = robots.verdict(self.robots_text(url, asking, ROBOTS_REFUSAL_LIFE), agent, url)
            if not verdict.allowed:
                raise Failure(f"robots.txt of {host} forbids this address", code="robots")
            gap = max(gap, verdict.delay)
        self._hosts.wait_turn(host, gap)
        return gap

    def _heed(self, answer: Answer, host: str) -> None:
        if answer.status in (429, 503) and "Retry-After" in answer.headers:
            seconds = min(redirects.rest(answer.headers["Retry-After"], time.time()), LONGEST_REST)
            if seconds:
                reason = f"HTTP {answer.status} from {host}, which asks to slow down"
                self._hosts.rest(host, seconds, reason)
                raise Failure(reason, code="slow-down", transient=True)
        elif answer.status == 429:
            self._paused[host] = time.monotonic(), refusal(answer, host)

    def _pausing(self, name: str) -> Failure | None:
        since, failure = self._paused.get(name, (0, None))
        return failure if time.monotonic() < since + _PAUSE else None

    def _fail_if_paused(self, name: str) -> None:
        if failure := self._pausing(name):
            raise failure.reworded(str(failure))

    def robots_text(self, url: str, asking: Asking, life: float = ROBOTS_LIFE) -> str:
        origin = urls.origin_of(url)
        name = f"{asking.host(url)}@{origin.partition(':')[0]}-robots"
        with self._reading[name]:
            if not _is_younger(self._robots.get(name), life):
                with self._hosts.edit(name) as state:
                    self._robots[name] = state.get("read", 0), state.get("text", "")
            if not _is_younger(self._robots[name], life):
                # Kept under the file's name, not the host's, so that `robots: false` is a remedy at once.
                self._fail_if_paused(name)
                if reason := self._hosts.resting(name):
                    raise Failure(reason, code="server-error", transient=True)
                text = self._read_robots(origin, asking, name)
                self._robots[name] = time.time(), text
                with self._hosts.edit(name) as state:
                    state["read"], state["text"] = self._robots[name]
            return self._robots[name][1]

    def _read_robots(self, origin: str, asking: Asking, name: str) -> str:
        url, host, jar = f"{origin}/robots.txt", asking.host(origin), RequestsCookieJar()
        limits = _limits(asking, sizes.PAGE)._replace(truncate=True)
        for _ in range(MAX_REDIRECTS + 1):
            asked = asking.host(url)
            request = _prepared("GET", url, asking, jar)
            self._hosts.wait_turn(asked, asking.settings["host_gap"])
            try:
                answer = exchange.send(request, jar, limits, asked)
            except Failure as failure:
                if failure.transient:
                    self._paused[name] = time.monotonic(), failure
                raise
            finally:
                self._hosts.answered(asked)
            if answer.status >= 500 or answer.status == 429:
                reason = f"robots.txt of {host} answered HTTP {answer.status}, so the host gets an hour's rest"
                self._hosts.rest(name, ROBOTS_REST, reason)
                self._heed(answer, asked)
                raise Failure(reason, code="server-error", transient=True)
            reference = redirects.target(answer.status, answer.headers, b"")
            url = urls.resolve(answer.url, reference) if reference else ""
            if not urls.is_web(url):
                return asking.masked(robots.text_of(answer.body))
        return ""  # RFC 9309 lets a file behind endless redirects count as missing


def page_of(url: str, settings: Settings) -> str:
    """Return a URL without its fragment. Only in the browser does a route there make another page."""
    return urls.without_anchor(url) if "browser" in settings else url.partition("#")[0]


def refusal(answer: Answer, host: str) -> Failure:
    status = answer.status
    phrase = next((f" ({known.phrase})" for known in HTTPStatus if known == status), "")
    transient = status >= 500 or status in (202, 408, 425, 429)
    code = _CODES.get(status, "server-error" if status >= 500 else "other")
    return Failure(f"HTTP {status}{phrase} from {host}", code=code, transient=transient, missing=code == "not-found")


def _limits(asking: Asking, size: int) -> Limits:
    return Limits(asking.settings["timeout"], size, bool(asking.settings.get("public_only")))


def _prepared(
    method: str, url: str, asking: Asking, jar: RequestsCookieJar, payload: Payload | None = None
) -> PreparedRequest:
    """Return the request to send. The track's headers, and a login in its address, go to its own origin only."""
    data, own = payload or (b"", {})
    headers = {"User-Agent": asking.settings["user_agent"], **_HEADERS, **own}
    if is_within(url, asking.home):
        headers |= {name: secrets.expand(value) for name, value in asking.settings.get("headers", {}).items()}
        if login := urls.login_of(asking.home):
            url = urls.without_login(url).replace("://", f"://{login}@", 1)
    request = exchange.prepare(method, url, headers, jar, data)
    request.headers.update({name: value for name, value in own.items() if name.lower() == "content-type"})
    return request


def _is_younger(robots_file: tuple[float, str] | None, life: float) -> bool:
    return robots_file is not None and 0 <= time.time() - robots_file[0] < life
