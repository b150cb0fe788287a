"""The requests of a page in the browser, which turbo makes in Chromium's place.

So the proxy, the certificates and the size limit are those of any other request. And the track's headers and a login's
cookies never enter Chromium, which would take them along to other origins. Chromium keeps all other cookies.
"""

from collections.abc import Callable, Iterable, Mapping
from http.cookiejar import CookieJar
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from requests.cookies import RequestsCookieJar

from turbo.fetch import addresses, exchange
from turbo.fetch.cookies import Cookies
from turbo.fetch.exchange import Answer, Payload
from turbo.fetch.web import Asking, Web
from turbo.system.errors import Failure

_OF_THE_TRANSFER = ("accept-encoding", "content-encoding", "content-length", "transfer-encoding")


class Relay(NamedTuple):
    web: Web
    asking: Asking
    cookies: Cookies
    load: Callable[[str, Payload | None], Answer]  # reads a document, in its turn and if robots.txt allows it
    is_private: bool = False  # the page is at a private address, and so may load from others

    def at(self, url: str) -> "Relay":
        """Return the relay for the page at this URL."""
        return self._replace(is_private=_is_private(url))

    @property
    def has_login(self) -> bool:
        return "login" in self.asking.settings

    def ask(self, method: str, url: str, payload: Payload, *, is_own: bool) -> Answer:
        """Make one request, and follow no redirect. `is_own` says that the page itself asks its own origin."""
        pairs = (pair.partition("=") for pair in payload.headers.get("Cookie", "").split("; "))
        jar = RequestsCookieJar()
        jar.update({name: value for name, _, value in pairs if name})
        uses_session = is_own and self.has_login
        answer = self.web.ask_for_page(
            method,
            url,
            self.asking if is_own else self._as_stranger(url),
            payload._replace(headers=_end_to_end(payload.headers)),
            self.cookies.jar_for(url) if uses_session else jar,
        )
        return answer._replace(headers=_end_to_end(answer.headers), cookies=() if uses_session else answer.cookies)

    def cookies_for_browser(self, url: str) -> list[dict[str, Any]]:
        """Return the cookies that came with the documents, in Playwright's form."""
        host = urlsplit(url).hostname or ""
        jar: CookieJar = CookieJar() if self.has_login else self.cookies.jar_for(url)
        return [
            {
                "name": cookie.name,
                "value": cookie.value or "",
                "domain": host if cookie.domain == _in_jar(host) else cookie.domain,
                "path": cookie.path,
                "secure": cookie.secure,
                "httpOnly": any(map(cookie.has_nonstandard_attr, ("HttpOnly", "httponly"))),
            }
            for cookie in jar
        ]

    def keep_cookies(self, url: str, cookies: Iterable[Mapping[str, Any]]) -> None:
        """Take over the browser's cookies, for the requests that it does not add them to."""
        jar, host = self.cookies.jar_for(url), urlsplit(url).hostname or ""
        if not self.has_login:
            jar.clear()
        for cookie in cookies:
            if not self.has_login or f".{host}".endswith(f".{cookie['domain'].lstrip('.')}"):
                place = {"domain": _in_jar(cookie["domain"]), "path": cookie["path"], "secure": cookie["secure"]}
                jar.set(cookie["name"], cookie["value"], rest={"HttpOnly": None} if cookie["httpOnly"] else {}, **place)

    def _as_stranger(self, url: str) -> Asking:
        """Return how to ask without the track's secrets, and without leading a public page to a private address."""
        settings = self.asking.settings.copy()
        if not self.is_private:
            if _is_private(url):
                raise Failure("a public page may not load from a private address")
            # The name may lead elsewhere at the next look-up. Behind a proxy, it need not resolve here at all.
            settings["public_only"] = not exchange.is_proxied(url)
        return self.asking._replace(settings=settings, home="", written="")


def _is_private(url: str) -> bool:
    return addresses.is_private_host(urlsplit(url).hostname or "")


def _in_jar(domain: str) -> str:
    """Return a cookie's domain as http.cookiejar names it."""
    return domain if "." in domain else f"{domain}.local"


def _end_to_end(headers: Mapping[str, str]) -> dict[str, str]:
    """Return the headers without the cookies, and without those that describe bytes as they were on the wire."""
    dropped = (*_OF_THE_TRANSFER, "cookie", "set-cookie")
    return {name: value for name, value in headers.items() if name.lower() not in dropped}
