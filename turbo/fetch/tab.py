"""One page in the browser, from the document that turbo has fetched to the HTML that its scripts build.

Its requests are caught through the DevTools protocol, since Playwright's routes do not see where a redirect leads.
"""

import asyncio
import time
from base64 import b64decode, b64encode
from collections import defaultdict
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import urlsplit

from requests.structures import CaseInsensitiveDict

from turbo.fetch import exchange, sizes
from turbo.fetch.deadline import in_thread
from turbo.fetch.exchange import Answer, Payload
from turbo.fetch.relay import Relay
from turbo.fetch.web import MAX_REDIRECTS
from turbo.model.settings import Steps
from turbo.syntax import encoding, media_types, urls
from turbo.system.errors import Failure

if TYPE_CHECKING:
    from playwright.async_api import CDPSession, Locator, Page, Request, Response

Paused = dict[str, Any]  # a request that waits for its answer, as the event Fetch.requestPaused describes it

MAX_SETTLING = 10  # seconds for which a page may keep changing before it is taken as it is

_GLANCE = 0.5  # seconds between two looks at the page
_AT_ONCE = 6  # requests to one origin, as in Chromium
_NEVER_TEXT = ("image", "media", "font", "ping")
_BUILDING = ("script", "xhr", "fetch")
_HTML = "text/html; charset=utf-8"
_REMEDY = "if the page is whole without it, give browser a selector to wait for"

# outerHTML would leave out what web components and frames show, and keep <noscript>, which this browser does not show.
# A frame of another origin has no contentDocument, and a blank one that a script fills is mostly an advertisement.
# Each frame stands between comments that keep its own element, for pipeline/old_bodies.py.
_SHOWN_HTML = """() => {
    const inert = document.implementation.createHTMLDocument();
    const framed = node => {
        const inner = node.contentDocument;
        return inner && (node.getAttribute("src") || node.srcdoc) && inner.URL !== "about:blank"
            && node.checkVisibility() && inner.body;
    };
    const marked = frame => [
        inert.createComment("turbo-frame " + encodeURIComponent(frame.outerHTML.toWellFormed())),
        copied(frame),
        inert.createComment("/turbo-frame"),
    ];
    const copied = node => {
        const body = framed(node);
        const tag = body ? "div" : node.localName === "frameset" && "body";
        const copy = tag ? inert.createElement(tag) : inert.importNode(node, false);
        if (body) for (const name of ["id", "class"]) copy.setAttribute(name, node.getAttribute(name) ?? "");
        if (node.ownerDocument !== document)
            for (const name of ["href", "src"])
                if (node[name] && typeof node[name] === "string") copy.setAttribute(name, node[name]);
        const slotted = node.assignedNodes?.() ?? [];
        for (const child of slotted.length ? slotted : (body || node.shadowRoot || node).childNodes)
            if (child.ownerDocument === document && child.localName === "iframe") copy.append(...marked(child));
            else if (child.localName !== "noscript") copy.appendChild(copied(child));
        return copy;
    };
    return "<!doctype html>" + (document.documentElement ? copied(document.documentElement).outerHTML : "");
}"""
_STAY_IN_THE_TAB = "element => element.closest('a, form')?.removeAttribute('target')"


def get(relay: Relay, url: str) -> Answer:
    """Return the built page. An error, or a file that is no web page, comes back as the server sent it."""
    browser = relay.web.browser()
    document = relay.load(url, None)
    if not _is_web_page(document):
        return document
    relay, fragment = relay.at(document.url), urls.split(url)[2]  # scripts may pick a view by the fragment

    async def build(page: "Page") -> Answer:
        return await _Tab(page, await page.context.new_cdp_session(page), relay, document).build(fragment)

    built = browser.build(build, relay.asking.settings["user_agent"], is_private=relay.is_private)
    return built._replace(url=urls.without_anchor(built.url + fragment))


def _is_web_page(answer: Answer) -> bool:
    if answer.status not in (200, 203) or not sizes.is_page(answer.content_type, urls.path_of(answer.url), answer.body):
        return False
    return media_types.media_type(answer.content_type) != "text/plain"


class _Tab:
    def __init__(self, page: "Page", devtools: "CDPSession", relay: Relay, document: Answer) -> None:
        self._page, self._devtools, self._relay, self._document = page, devtools, relay, document
        self._settings = relay.asking.settings
        wanted = self._settings["browser"]
        steps: Steps = wanted if isinstance(wanted, dict) else {"click": []}
        self._clicks = list(steps["click"])  # those still to come
        self._selector = wanted if isinstance(wanted, str) else steps.get("wait", "")
        self._main_frame = ""
        self._is_served = False
        self._navigation: asyncio.Future[Paused] = asyncio.Future()  # where the page sends the browser
        self._arrived = asyncio.Event()  # the document is in the tab
        self._turns: defaultdict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(_AT_ONCE))
        self._pending: set[Request] = set()
        self._events = 0  # requests that have begun or ended
        self._troubles: dict[str, str] = {}  # by the URL of a script or data that the site failed to send
        self._awaited = "the page"

    async def build(self, fragment: str) -> Answer:
        await self._open(self._document.url + fragment)
        navigations_left = MAX_REDIRECTS + len(self._clicks)
        while True:
            html = await self._step()
            await self._keep_cookies()
            if self._navigation.done():
                if not navigations_left:
                    host = self._relay.asking.host(self._document.url)
                    raise Failure(f"the scripts of {host} redirect over {MAX_REDIRECTS} times, as in a loop")
                navigations_left -= 1
                await self._follow(self._navigation.result())
                if not _is_web_page(self._document):
                    return self._document
            elif html:
                break
        if self._troubles and not self._selector:
            trouble = next(iter(self._troubles.values()))
            raise Failure(f"{trouble}, which may build the page; {_REMEDY}", transient=True)
        # Only a byte order mark keeps the track's `encoding` from being applied a second time.
        data = html.encode("utf-8-sig" if "encoding" in self._settings else "utf-8", "replace")
        headers = {"Content-Type": _HTML, "Link": self._document.headers.get("Link", "")}
        return Answer(200, self._document.url, headers, data, is_open_ended=self._document.is_open_ended)

    async def _open(self, url: str) -> None:
        self._page.on("request", self._began)
        self._page.on("response", self._answered)
        self._page.on("requestfinished", self._ended)
        self._page.on("requestfailed", self._ended)
        self._page.on("domcontentloaded", lambda _: self._arrived.set())
        self._devtools.on("Fetch.requestPaused", self._route)
        self._main_frame = (await self._devtools.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        await self._devtools.send("Fetch.enable")
        await self._give_cookies()
        await self._devtools.send("Page.navigate", {"url": url})

    async def _step(self) -> str:
        """Make the next click, or after the last one return the HTML. A navigation cuts either short."""
        timeout = self._settings["timeout"]
        step = asyncio.create_task(self._click() if self._clicks else self._built())
        ends: list[asyncio.Future[Any]] = [step, self._navigation]
        await asyncio.wait(ends, timeout=timeout, return_when="FIRST_COMPLETED")
        step.cancel()
        if self._navigation.done():
            return ""
        if not step.done():
            reason = f"timeout: the browser waited {timeout:g}s for {self._awaited}"
            raise Failure(reason, code="unreachable", transient=True)
        return step.result() or ""

    async def _click(self) -> None:
        await self._arrived.wait()
        self._awaited = awaited = f'"{self._clicks[0]}", to click it'
        element = self._find(self._clicks[0]).locator("visible=true").first
        await element.wait_for(timeout=0)
        await self._settled()  # a button may be there before the script that listens to it
        self._awaited = awaited
        await element.evaluate(_STAY_IN_THE_TAB, timeout=0)
        del self._clicks[0]
        await element.click(timeout=0)

    async def _built(self) -> str:
        self._awaited = "the page"
        await self._arrived.wait()
        if self._selector:
            self._awaited = f'"{self._selector}"'
            await self._find(self._selector).first.wait_for(state="attached", timeout=0)
        return await self._settled()

    def _find(self, selector: str) -> "Locator":
        return self._page.locator(f"{'xpath' if selector.startswith(('/', '(/')) else 'css'}={selector}")

    async def _settled(self) -> str:
        """Return the HTML once it and the network have been still for a moment, or have never been for long."""
        self._awaited = "the page"
        patience_ends = time.monotonic() + min(MAX_SETTLING, self._settings["timeout"] / 2)
        last, calm_glances, enough = None, 0, 1 if self._selector else 2
        while True:
            html: str = await self._page.evaluate(_SHOWN_HTML)
            calm_glances = calm_glances + 1 if (html, self._events) == last and not self._pending else 0
            last = html, self._events
            awaited = [] if self._selector else list(filter(self._may_build, self._pending))
            if calm_glances >= enough or (time.monotonic() > patience_ends and not awaited):
                return html
            self._awaited = f"{urls.path_of(awaited[0].url)}; {_REMEDY}" if awaited else "the page"
            await asyncio.sleep(_GLANCE)

    async def _follow(self, paused: Paused) -> None:
        """Read a later document as the first was read, so that robots.txt and its status count."""
        request, payload = paused["request"], _payload_of(paused)
        form = Payload(payload.data, {"Content-Type": payload.headers.get("Content-Type", "")})
        load = partial(self._relay.load, request["url"], form if request["method"] == "POST" else None)
        self._document = await asyncio.wrap_future(in_thread(load))
        if not _is_web_page(self._document):
            return
        self._relay = await asyncio.to_thread(self._relay.at, self._document.url)
        await self._give_cookies()
        self._navigation, self._is_served = asyncio.Future(), False
        self._arrived.clear()
        self._pending.clear()
        self._troubles.clear()
        if self._document.url == exchange.as_sent(request["url"]):
            await self._serve_document(paused)
        else:
            await self._fulfill(paused, Answer(303, request["url"], {"Location": self._document.url}))

    async def _route(self, paused: Paused) -> None:
        from playwright.async_api import Error

        kind, accepted = paused["resourceType"].lower(), _payload_of(paused).headers.get("Accept", "")
        with suppress(Error):  # the page has withdrawn the request, or is closed
            if kind == "document" and paused["frameId"] == self._main_frame:
                if not self._is_served:
                    await self._serve_document(paused)
                elif not self._navigation.done():
                    self._navigation.set_result(paused)
            elif kind in _NEVER_TEXT or accepted.startswith("image/"):
                await self._reply("failRequest", paused, errorReason="Aborted")
            elif accepted == "text/event-stream":  # it has no end to wait for
                await self._reply("continueRequest", paused)
            else:
                await self._ask(paused)

    async def _serve_document(self, paused: Paused) -> None:
        """Hand the document over in UTF-8, decoded as it would be without a browser."""
        self._is_served = True
        data, content_type, label = self._document.body, self._document.content_type, self._settings.get("encoding")
        data = encoding.decode_as(data, label).encode() if label else encoding.markup_in_utf8(data, content_type)
        await self._fulfill(paused, Answer(200, self._document.url, {"Content-Type": _HTML}, data))

    async def _ask(self, paused: Paused) -> None:
        method, url = paused["request"]["method"], paused["request"]["url"]
        is_own = self._is_own(url) and await self._is_own_frame(paused["frameId"])
        if is_own and self._relay.has_login:
            await self._keep_cookies()
        try:
            async with self._turns[urls.origin_of(url)]:
                ask = partial(self._relay.ask, method, url, _payload_of(paused), is_own=is_own)
                answer = await asyncio.wrap_future(in_thread(ask))
        except Failure as failure:
            if any(request.url == url and self._may_build(request) for request in self._pending):
                self._troubles[url] = f"{failure}, for {urls.path_of(url)}"
            await self._reply("failRequest", paused, errorReason="Failed")
        else:
            await self._fulfill(paused, answer)

    async def _fulfill(self, paused: Paused, answer: Answer) -> None:
        headers = [*answer.headers.items(), *(("Set-Cookie", cookie) for cookie in answer.cookies)]
        await self._reply(
            "fulfillRequest",
            paused,
            responseCode=answer.status,
            responsePhrase=str(answer.status),  # without one, Chromium refuses a status that it does not know
            responseHeaders=[{"name": name, "value": value} for name, value in headers],
            body=b64encode(answer.body).decode(),
        )

    async def _reply(self, command: str, paused: Paused, **details: object) -> None:
        await self._devtools.send(f"Fetch.{command}", {"requestId": paused["requestId"], **details})

    async def _give_cookies(self) -> None:
        from playwright.async_api import Error

        if not self._relay.has_login:
            await self._page.context.clear_cookies()
        for cookie in self._relay.cookies_for_browser(self._document.url):
            with suppress(Error):  # a browser ignores a cookie that breaks its rules
                await self._page.context.add_cookies([cast(Any, cookie)])

    async def _keep_cookies(self) -> None:
        self._relay.keep_cookies(self._document.url, await self._page.context.cookies())

    def _began(self, request: "Request") -> None:
        if request.resource_type not in (*_NEVER_TEXT, "eventsource"):
            self._pending.add(request)
            self._events += 1

    def _answered(self, response: "Response") -> None:
        self._troubles.pop(response.url, None)
        if response.status >= 400 and response.request in self._pending and self._may_build(response.request):
            self._troubles[response.url] = f"HTTP {response.status} for {urls.path_of(response.url)}"

    def _ended(self, request: "Request") -> None:
        if request not in self._pending:
            return
        self._events += 1
        self._pending.remove(request)
        was_withdrawn = request.failure == "net::ERR_ABORTED"
        if request.failure and not was_withdrawn and self._may_build(request):
            self._troubles.setdefault(request.url, f"{request.failure} for {urls.path_of(request.url)}")

    def _is_own(self, url: str) -> bool:
        return urls.origin_of(url) == urls.origin_of(self._document.url)

    async def _is_own_frame(self, frame: str) -> bool:
        """Say whether a frame, and each that it lies in, is of the page's origin or has no document yet."""
        if frame == self._main_frame:
            return True
        trees = [(await self._devtools.send("Page.getFrameTree"))["frameTree"]]
        for tree in trees:
            if self._is_own(tree["frame"]["url"]) or tree["frame"]["url"] in ("", ":", "about:blank", "about:srcdoc"):
                if tree["frame"]["id"] == frame:
                    return True
                trees += tree.get("childFrames", [])
        return False

    def _may_build(self, request: "Request") -> bool:
        """Say whether this is a frame that is read, or a script or data from the page's own site, such as
        api.example.com for example.com.
        """
        if request.resource_type == "document":
            return request.frame.parent_frame is not None and self._is_own(request.url)
        site, host = (f".{urlsplit(url).hostname}".removeprefix(".www") for url in (self._document.url, request.url))
        return request.resource_type in _BUILDING and host.endswith(site)


def _payload_of(paused: Paused) -> Payload:
    data = b"".join(b64decode(entry.get("bytes", "")) for entry in paused["request"].get("postDataEntries", []))
    return Payload(data, CaseInsensitiveDict(paused["request"]["headers"]))
