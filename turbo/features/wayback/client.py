"""Asking the Internet Archive, within its limits, and telling its own answers from the ones that it captured."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import time as now
from typing import NamedTuple
from urllib.parse import urlencode

from requests.cookies import RequestsCookieJar

from turbo.features.past import Copy
from turbo.features.wayback import captures
from turbo.features.wayback.captures import Capture
from turbo.fetch import exchange, redirects, sizes
from turbo.fetch.exchange import Answer, Limits
from turbo.fetch.hosts import Hosts
from turbo.fetch.web import MAX_REDIRECTS, Asking, Web, refusal
from turbo.model.settings import Settings
from turbo.syntax import secrets, urls
from turbo.system import clock
from turbo.system.errors import Failure

ADDRESS = "https://web.archive.org"
PART_ROWS = 5000  # in one part of a list; the archive times out on heavy queries
MAX_PARTS = 100
_PLAYBACK = re.compile(r"/web/([0-9]{1,14})(?:[a-z]{2}_)?/(https?):/+(.+)", re.I)


class Unavailable(Failure):
    """The archive is not to be asked now, which says nothing about any one copy."""


class Pace(NamedTuple):
    """How many seconds the archive is given between requests, and after it has asked to slow down."""

    listing: float
    playback: float
    rest: float  # after a 429 that does not say for how long


def pace(address: str, host_gap: float) -> Pace:
    """Return the pace for an archive. The real one's staff ask for at most 24 lists a minute and 8 copies a second."""
    if f".{urls.host_of(address)}".endswith(".archive.org"):
        return Pace(max(host_gap, 2.5), max(host_gap, 0.125), 60)
    return Pace(host_gap, host_gap, min(12 * host_gap, 60))


class Archive:
    def __init__(self, address: str, hosts: Hosts, settings: Settings) -> None:
        """Take only the user agent, the gap and the timeout from `settings`. No headers are meant for the archive."""
        self._address = secrets.expand_address(address).rstrip("/")
        own: Settings = {"user_agent": settings["user_agent"], "timeout": settings["timeout"], "robots": True}
        self._asking = Asking(own, self._address, tuple(secrets.names_in([address])), address.rstrip("/"))
        self._host = self._asking.host(self._address)
        self._hosts, self._web = hosts, Web(hosts)
        self._pace = pace(self._address, settings["host_gap"])

    def link(self, capture: Capture) -> str:
        """Return the address at which a person can see a capture."""
        return f"{urls.without_login(self._asking.written)}/web/{capture.timestamp}/{capture.original}"

    def captures_of(self, url: str) -> list[Capture]:
        """List every capture. The archive could keep one a day itself, but that one may be a repeated redirect."""
        query = [
            ("url", url.partition("#")[0].replace("*", "%2A")),  # a star would widen the search
            ("output", "json"),
            ("fl", ",".join(captures.FIELDS)),
            ("filter", "statuscode:(200|-)"),
            ("filter", f"!digest:{captures.EMPTY_BODY}"),
            ("limit", str(PART_ROWS)),
            ("showResumeKey", "true"),
        ]
        found, key = list[Capture](), ""
        for _ in range(MAX_PARTS):
            path = "/cdx/search/cdx?" + urlencode(query + [("resumeKey", key)] * bool(key))
            answer = self._ask(path, self._pace.listing, sizes.FILE)
            if answer.status != 200:
                raise self._own_failure(answer)
            part, key = captures.parse(_unpacked(answer.body, sizes.FILE))
            found += part
            if not key:
                return found
        raise Failure(f"the list does not end after {MAX_PARTS} parts")

    def copy_of(self, capture: Capture, max_size: int | None) -> Copy:
        """Fetch a capture. The archive may send a copy of another time than was asked for.

        A Failure that is not transient would come every time.
        """
        timestamp, original, limit = capture.timestamp, capture.original, max_size or sizes.FILE
        for _ in range(MAX_REDIRECTS + 1):
            answer = self._ask(f"/web/{timestamp}id_/{original}", self._pace.playback, limit)
            location = redirects.target(answer.status, answer.headers, b"")
            if location is None:
                break
            if not (found := _PLAYBACK.search(location)):
                captured = "Memento-Datetime" in answer.headers
                raise Failure("it redirects to something that is no capture", transient=not captured)
            timestamp, original = found[1], f"{found[2]}://{found[3]}"  # on our archive, wherever it points
        else:
            raise Failure(f"it redirects over {MAX_REDIRECTS} times, as in a loop")
        if "Memento-Datetime" not in answer.headers:
            raise self._own_failure(answer)
        if answer.status not in (200, 203):
            raise Failure(f"the site answered HTTP {answer.status} at the time")
        textual = any(word in answer.content_type.lower() for word in ("text/", "json", "xml", "yaml"))
        data = _unpacked(answer.body, limit) if textual or not answer.content_type else answer.body
        is_page = sizes.is_page(answer.content_type, urls.path_of(original), data)
        sizes.check(data, sent=answer.sent, as_page=is_page, max_size=max_size)
        return Copy(_time(answer.headers["Memento-Datetime"], timestamp), original, answer.content_type, data)

    def _ask(self, path: str, gap: float, size: int) -> Answer:
        """Make one request. `Web.ask` will not do, since it would take a captured 429 for the archive's own."""
        settings = self._asking.settings | {"host_gap": gap}
        headers, jar = {"User-Agent": settings["user_agent"], "Accept-Encoding": "gzip"}, RequestsCookieJar()
        request = exchange.prepare("GET", self._address + path, headers, jar)
        try:
            self._web.admit(str(request.url), self._asking._replace(settings=settings))
        except Failure as failure:
            raise (Unavailable(str(failure), transient=True) if failure.transient else failure) from None
        try:
            answer = exchange.send(request, jar, Limits(settings["timeout"], size), self._host)
        finally:
            self._hosts.answered(self._host)
        wait = answer.headers.get("Retry-After")
        if "Memento-Datetime" not in answer.headers and (answer.status == 429 or (answer.status == 503 and wait)):
            seconds = redirects.rest(wait, now()) if wait else self._pace.rest
            reason = f"HTTP {answer.status} from {self._host}, which asks to slow down"
            reason += f" for {seconds:.0f}s" if seconds >= 1 else ""
            self._hosts.rest(self._host, seconds, reason)
            raise Unavailable(reason, transient=True)
        return answer

    def _own_failure(self, answer: Answer) -> Failure:
        error = answer.headers.get("X-Archive-Wayback-Runtime-Error", "")
        if "RobotAccessControlException" in error:
            return Failure("the archive withholds it because of the site's robots.txt")
        if "AccessControlException" in error or b"URL has been excluded" in answer.body:
            return Failure("the site is blocked or excluded from the archive")
        if answer.status == 200:
            return Failure(f"{self._host} sent a page of its own in place of the copy", transient=True)
        # A 403 that names no block comes from the archive's own defences, and passes.
        return Failure(str(refusal(answer, self._host)), transient=answer.status not in (404, 410, 451))


def _unpacked(data: bytes, limit: int) -> bytes:
    return sizes.gunzipped(data, limit) if data.startswith(sizes.GZIP_MARK) else data


def _time(memento: str, timestamp: str) -> str:
    try:
        try:
            moment = parsedate_to_datetime(memento)
        except ValueError:
            moment = datetime.strptime(timestamp, "%Y%m%d%H%M%S")
        if 1990 <= moment.year < 9000:
            return clock.written(moment.replace(tzinfo=moment.tzinfo or UTC))
    except (ValueError, OverflowError):
        pass
    raise Failure("the archive gives it no valid date")
