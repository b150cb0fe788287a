"""A web page as its scripts build it: turbo fetches each document, and the browser runs it."""

from collections.abc import Callable
from functools import partial

from turbo.fetch import tab
from turbo.fetch.cookies import Cookies
from turbo.fetch.exchange import Answer, Payload
from turbo.fetch.relay import Relay
from turbo.fetch.web import Asking, Web
from turbo.syntax import urls


def get(web: Web, url: str, asking: Asking, cookies: Cookies, load: Callable[[str, Payload | None], Answer]) -> Answer:
    """Return the built page. An error, or a file that is no web page, comes back as the server sent it."""
    browser = web.browser()
    document = load(url, None)
    if not tab.is_web_page(document):
        return document
    relay, fragment = Relay(web, asking, cookies, load).at(document.url), urls.split(url)[2]
    builder = partial(tab.build, relay, document, fragment)
    built = browser.build(builder, asking.settings["user_agent"], is_private=relay.is_private)
    return built._replace(url=urls.without_anchor(built.url + fragment))
