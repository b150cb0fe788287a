"""One page in the browser, from the document that turbo has fetched to the HTML that its scripts build.

turbo makes the page's requests to its own origin. So the track's headers and a login's cookies never enter Chromium,
which would take them along to other origins.
"""

import asyncio
import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

from turbo.fetch.exchange import Answer, Payload
from turbo.syntax import urls
from turbo.system.errors import Failure

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, Page, Request, Response, Route

MAX_SETTLING = 10  # seconds for which a page may keep changing before it is taken as it is

_GLANCE = 0.5  # seconds between two looks at the page
_AT_ONCE = 6  # requests to the page's origin, as in Chromium
_NEVER_TEXT = ("image", "media", "font", "ping")
_BUILDING = ("script", "xhr", "fetch")
_OF_THE_TRANSFER = (
    "content-encoding",
    "content-length",
    "transfer-encoding",
    "set-cookie",
    "accept-encoding",
    "cookie",
)
_REMEDY = "if the page is whole without it, give browser a selector to wait for"

# outerHTML would leave out what web components show, and keep <noscript>, which this browser does not show.
_SHOWN_HTML = """() => {
    const inert = document.implementation.createHTMLDocument();
    const copied = node => {
        const copy = inert.importNode(node, false);
        const slotted = node.assignedNodes?.() ?? [];
        for (const child of slotted.length ? slotted : (node.shadowRoot ?? node).childNodes)
            if (child.localName !== "noscript") copy.appendChild(copied(child));
        return copy;
    };
    return "<!doctype html>" + (document.documentElement ? copied(document.documentElement).outerHTML : "");
}"""


class Navigation(NamedTuple):
    """Where a script sends the browser."""

    url: str
    payload: Payload | None  # if it sends a form


class Visit(NamedTuple):
    """What the browser is asked to build."""

    document: Answer
    selector: str  # to wait for; may be empty
    user_agent: str
    timeout: float  # seconds
    is_private: bool  # the page is at a private address, and so may load from others
    cookies: dict[str, str]  # those that the page's scripts may read
    keep_cookie: Callable[[str, str], None]  # takes the name and value of one that a script has set
    ask: Callable[[str, str, Payload], Answer]  # makes a request to the page's origin, from its method and URL


class Tab:
    def __init__(self, context: "BrowserContext", visit: Visit) -> None:
        self._context, self._visit, self._url = context, visit, visit.document.url
        self._cookies = dict(visit.cookies)
        self._is_served = False
        self._navigation: asyncio.Future[Navigation] = asyncio.get_running_loop().create_future()
        self._turns = asyncio.Semaphore(_AT_ONCE)
        self._pending: set[Request] = set()
        self._events = 0  # requests that have begun or ended
        self._troubles: dict[str, str] = {}  # by the URL of a script or data that the site failed to send
        self._awaited = "the page"

    async def build(self) -> str | Navigation:
        page = await self._context.new_page()
        await self._context.add_cookies([{"name": n, "value": v, "url": self._url} for n, v in self._cookies.items()])
        await page.route("**", self._route)
        page.on("request", self._began)
        page.on("response", self._answered)
        page.on("requestfinished", self._ended)
        page.on("requestfailed", self._ended)
        building = asyncio.create_task(self._built(page))
        ends: list[asyncio.Future[Any]] = [building, self._navigation]
        await asyncio.wait(ends, timeout=self._visit.timeout, return_when="FIRST_COMPLETED")
        building.cancel()
        if self._navigation.done():
            await self._pass_cookies_on()
            return self._navigation.result()
        if not building.done():
            raise Failure(
                f"timeout: the browser waited {self._visit.timeout:g}s for {self._awaited}",
                code="unreachable",
                transient=True,
            )
        if self._troubles and not self._visit.selector:
            trouble = next(iter(self._troubles.values()))
            raise Failure(f"{trouble}, which may build the page; {_REMEDY}", transient=True)
        return building.result()

    async def _built(self, page: "Page") -> str:
        await page.goto(self._url, wait_until="domcontentloaded", timeout=0)
        if selector := self._visit.selector:
            self._awaited = f'"{selector}"'
            language = "xpath" if selector.startswith(("/", "(/")) else "css"
            await page.wait_for_selector(f"{language}={selector}", state="attached", timeout=0)
            self._awaited = "the page"
        return await self._settled(page)

    async def _settled(self, page: "Page") -> str:
        """Return the HTML once it and the network have been still for a moment, or have never been for long."""
        patience_ends = time.monotonic() + min(MAX_SETTLING, self._visit.timeout / 2)
        last, calm_glances, enough = None, 0, 1 if self._visit.selector else 2
        while True:
            html: str = await page.evaluate(_SHOWN_HTML)
            calm_glances = calm_glances + 1 if (html, self._events) == last and not self._pending else 0
            last = html, self._events
            awaited = [] if self._visit.selector else list(filter(self._may_build, self._pending))
            if calm_glances >= enough or (time.monotonic() > patience_ends and not awaited):
                return html
            self._awaited = f"{urls.path_of(awaited[0].url)}; {_REMEDY}" if awaited else "the page"
            await asyncio.sleep(_GLANCE)

    async def _route(self, route: "Route") -> None:
        request = route.request
        if request.is_navigation_request() and request.frame.parent_frame is None:
            await self._navigate(route)
        elif request.resource_type in _NEVER_TEXT:
            await route.abort()
        elif self._is_own(request.url) and self._is_own(request.frame.url) and request.resource_type != "eventsource":
            await self._ask(route)
        else:
            await route.continue_()

    async def _navigate(self, route: "Route") -> None:
        """Serve the document. A later one is fetched by turbo too, so that robots.txt and its status count."""
        request, document = route.request, self._visit.document
        if not self._is_served:
            self._is_served = True
            await route.fulfill(body=document.body, content_type=document.content_type or "text/html")
        elif not self._navigation.done():
            form = Payload(request.post_data_buffer or b"", {"Content-Type": request.headers.get("content-type", "")})
            self._navigation.set_result(Navigation(request.url, form if request.method == "POST" else None))

    async def _ask(self, route: "Route") -> None:
        request = route.request
        payload = Payload(request.post_data_buffer or b"", _end_to_end(request.headers))
        await self._pass_cookies_on()
        try:
            async with self._turns:
                answer = await asyncio.to_thread(self._visit.ask, request.method, request.url, payload)
        except Failure as failure:
            if self._may_build(request):
                self._troubles[request.url] = f"{failure}, for {urls.path_of(request.url)}"
            await route.abort()
        else:
            await route.fulfill(status=answer.status, headers=_end_to_end(answer.headers), body=answer.body)

    async def _pass_cookies_on(self) -> None:
        for cookie in await self._context.cookies(self._url):
            if self._cookies.get(cookie["name"]) != cookie["value"]:
                self._cookies[cookie["name"]] = cookie["value"]
                self._visit.keep_cookie(cookie["name"], cookie["value"])

    def _began(self, request: "Request") -> None:
        if request.resource_type not in (*_NEVER_TEXT, "eventsource"):
            self._pending.add(request)
            self._events += 1

    def _answered(self, response: "Response") -> None:
        self._troubles.pop(response.url, None)
        if (response.status >= 500 or response.status == 429) and self._may_build(response.request):
            self._troubles[response.url] = f"HTTP {response.status} for {urls.path_of(response.url)}"

    def _ended(self, request: "Request") -> None:
        self._events += request in self._pending
        self._pending.discard(request)
        was_withdrawn = request.failure == "net::ERR_ABORTED"
        if request.failure and not was_withdrawn and self._may_build(request):
            self._troubles.setdefault(request.url, f"{request.failure} for {urls.path_of(request.url)}")

    def _is_own(self, url: str) -> bool:
        return urls.origin_of(url) == urls.origin_of(self._url)

    def _may_build(self, request: "Request") -> bool:
        """Say whether this is a script or data from the page's own site, such as api.example.com for example.com."""
        site, host = (f".{urlsplit(url).hostname}".removeprefix(".www") for url in (self._url, request.url))
        return request.resource_type in _BUILDING and host.endswith(site)


def _end_to_end(headers: Mapping[str, str]) -> dict[str, str]:
    """Return the headers without the cookies, and without those that describe bytes as they were on the wire."""
    return {name: value for name, value in headers.items() if name.lower() not in _OF_THE_TRANSFER}
