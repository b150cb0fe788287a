"""A web page as its scripts build it: turbo fetches each document, and the browser runs it."""

from collections.abc import Callable
from functools import partial
from urllib.parse import urlsplit

from requests.cookies import RequestsCookieJar

from turbo.fetch import addresses, exchange, redirects, sizes
from turbo.fetch.cookies import Cookies
from turbo.fetch.exchange import Answer, Payload
from turbo.fetch.tab import Navigation, Visit
from turbo.fetch.web import MAX_REDIRECTS, Asking, Web
from turbo.syntax import encoding, media_types, urls
from turbo.system.errors import Failure

_BUILT_TYPE = "text/html; charset=utf-8"


def get(web: Web, url: str, asking: Asking, cookies: Cookies, load: Callable[[str, Payload | None], Answer]) -> Answer:
    """Return the built page. An error, or a file that is no web page, comes back as the server sent it."""
    browser, settings = web.browser(), asking.settings
    step = Navigation(url, None)
    for _ in range(MAX_REDIRECTS + 1):
        answer = load(*step)
        if not _is_web_page(answer):
            return answer
        jar = cookies.jar_for(answer.url)
        built = browser.build(
            Visit(
                document=_as_served(answer, settings.get("encoding", "")),
                selector=wanted if isinstance(wanted := settings["browser"], str) else "",
                user_agent=settings["user_agent"],
                timeout=settings["timeout"],
                is_private=addresses.is_private_host(urlsplit(answer.url).hostname or ""),
                cookies={} if "login" in settings else _cookies_for(answer.url, jar),
                keep_cookie=partial(_keep_cookie, jar, answer.url),
                ask=partial(_ask, web, asking, jar),
            )
        )
        if isinstance(built, str):
            # Only a byte order mark keeps the track's `encoding` from being applied a second time.
            data = built.encode("utf-8-sig" if "encoding" in settings else "utf-8", "replace")
            headers = {"Content-Type": _BUILT_TYPE, "Link": answer.headers.get("Link", "")}
            return Answer(200, answer.url, headers, data, is_open_ended=answer.is_open_ended)
        step = built
    raise Failure(f"the scripts of {asking.host(url)} redirect over {MAX_REDIRECTS} times, as in a loop")


def _is_web_page(answer: Answer) -> bool:
    if answer.status not in (200, 203) or not sizes.is_page(answer.content_type, urls.path_of(answer.url), answer.body):
        return False
    return media_types.media_type(answer.content_type) != "text/plain"


def _as_served(answer: Answer, label: str) -> Answer:
    """Return the document in UTF-8, decoded as it would be without a browser."""
    data = answer.body
    data = encoding.decode_as(data, label).encode() if label else encoding.markup_in_utf8(data, answer.content_type)
    return answer._replace(body=data, headers={"Content-Type": _BUILT_TYPE})


def _cookies_for(url: str, jar: RequestsCookieJar) -> dict[str, str]:
    pairs = (
        pair.partition("=") for pair in str(exchange.prepare("GET", url, {}, jar).headers.get("Cookie", "")).split("; ")
    )
    return {name: value for name, _, value in pairs if name}


def _keep_cookie(jar: RequestsCookieJar, url: str, name: str, value: str) -> None:
    host = urlsplit(url).hostname or ""
    jar.set(name, value, domain=host if "." in host else f"{host}.local")  # as http.cookiejar names such a host


def _ask(web: Web, asking: Asking, jar: RequestsCookieJar, method: str, url: str, payload: Payload) -> Answer:
    """Make a request for the page. A redirect to another origin is left to the browser, which has no secrets."""
    for _ in range(MAX_REDIRECTS + 1):
        answer = web.ask_for_page(method, url, asking, payload, jar)
        following = urls.resolve(answer.url, redirects.target(answer.status, answer.headers, b"") or "")
        if answer.status not in range(300, 400) or urls.origin_of(following) != urls.origin_of(url):
            return answer
        url = following
        if answer.status not in redirects.KEEPING_THE_METHOD:
            method, payload = "GET", payload._replace(data=b"")
    raise Failure(f"{asking.host(url)} redirects over {MAX_REDIRECTS} times, as in a loop")
