"""Feeds: one page for each item of an RSS, Atom or JSON feed."""

import re
from html import escape

from turbo.convert.body import Body
from turbo.convert.feed.items import Item, keyed
from turbo.model.pages import Page
from turbo.syntax import urls
from turbo.syntax.encoding import decode
from turbo.system.errors import Failure

_HEAD = 8192
_XML_FEED = re.compile(
    r"(?s)(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)*+"
    r"<(?:\w+:)?(?:rss[\s>]|feed\s[^>]*(?:/2005/Atom|/atom/ns#)|RDF\s.*(?:purl\.org/rss/1\.0/|/rdf/simple/0\.9/))"
)
_JSON_FEED = re.compile(rb'"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org')


def recognise(body: Body) -> bool:
    head = _head(body)
    return bool(_JSON_FEED.search(body.data) if head.startswith("{") else _XML_FEED.match(head))


def convert(body: Body) -> list[Page]:
    head = _head(body)
    if not head:
        raise Failure("the feed is empty")
    if head.startswith("{"):
        from turbo.convert.feed.json_feed import read
    else:
        from turbo.convert.feed.xml_feed import read
    pages = (_page(key, item, body) for key, item in keyed(read(body)).items())
    return [page for page in pages if page["units"] or page["title"] or "source" in page]


def _head(body: Body) -> str:
    return decode(body.data[:_HEAD], body.content_type, markup=True).lstrip()


def _page(key: str, item: Item, body: Body) -> Page:
    from turbo.convert.html import fragment_page

    base = item.base or item.link or body.url
    page = fragment_page(item.markup + "".join(map(_link, item.enclosures)), base, item.title, body.rules)
    if not page["units"]:  # the headline is all that there is to read, and to compare
        page = fragment_page(escape(item.title or item.link), base, item.title, body.rules._replace(ignore=()))
    page["key"] = key
    if urls.is_web(item.link):
        page["source"] = item.link
    return page


def _link(enclosure: str) -> str:
    return f'<p><a href="{escape(enclosure)}">{escape(Body(b"", enclosure).name or "Enclosure")}</a></p>'
