"""Feeds: one page for each item of an RSS, Atom or JSON feed."""

import re
from html import escape

from turbo.convert.body import Body
from turbo.convert.feed.items import Item, keyed
from turbo.model import digests
from turbo.model.pages import Page
from turbo.syntax import likeness, urls
from turbo.syntax.encoding import decode
from turbo.system.errors import Failure

_HEAD = 8192
_ABOUT = "about-this-feed"  # the key, and so the name, of the page for the feed's own description
_FILE_SUFFIX = r"(?i)\.(?:mp[34]|m4[abv]|aac|og[gav]|opus|flac|wav|webm|mov|pdf|epub|zip)"
_XML_FEED = re.compile(
    r"(?s)(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)*+"
    r"<(?:\w+:)?(?:rss[\s>]|feed\s[^>]*(?:/2005/Atom|/atom/ns#)|RDF\s.*(?:purl\.org/rss/1\.0/|/rdf/simple/0\.9/))"
)
_MOMENT_OR_TAG = r"""(?x)
    <[^<>]*>
    | \b (?: (?: Mon | Tues? | Wed(?:nes)? | Thu(?:rs)? | Fri | Sat(?:ur)? | Sun ) (?:day)?
           | Jan(?:uary)? | Feb(?:ruary)? | Mar(?:ch)? | Apr(?:il)? | May | June? | July? | Aug(?:ust)?
           | Sep(?:t|tember)? | Oct(?:ober)? | (?:Nov|Dec)(?:ember)? | [AaPp][Mm] ) \b
"""
_JSON_FEED = re.compile(rb'"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org')


def recognise(body: Body) -> bool:
    head = _head(body)
    return bool(_JSON_FEED.search(body.data) if head.startswith("{") else _XML_FEED.match(head))


def convert(body: Body, known: str | None = None) -> tuple[list[Page], str]:
    """Return a page for each item, and a digest of the feed's own description.

    The description gets a page only when it differs from the `known` one, as when it says that the feed has ended.
    Its figures are left out of the digest, since some feeds count their items there or tell the time.
    """
    head = _head(body)
    if not head:
        raise Failure("the feed is empty")
    if head.startswith("{"):
        from turbo.convert.feed.json_feed import read
    else:
        from turbo.convert.feed.xml_feed import read
    feed = read(body)
    items = keyed(feed.items)
    digest = digests.short(*re.findall(r"[^\W\d]+", re.sub(_MOMENT_OR_TAG, " ", feed.about.markup)))
    if known and digest != known and feed.about.markup:
        items = {_ABOUT: feed.about} | items
    pages = (_page(key, item, body) for key, item in items.items())
    return [page for page in pages if page["units"] or page["title"] or "source" in page], digest


def _head(body: Body) -> str:
    return decode(body.data[:_HEAD], body.content_type, markup=True).lstrip()


def _page(key: str, item: Item, body: Body) -> Page:
    from turbo.convert.html import fragment_page

    base = item.base or item.link or body.url
    page = fragment_page(
        item.markup + "".join(_link(file, body.rules.quiet) for file in item.enclosures), base, item.title, body.rules
    )
    if not page["units"]:  # the headline is all that there is to read, and to compare
        page = fragment_page(escape(item.title or item.link), base, item.title, body.rules._replace(ignore=()))
    page["key"] = key
    if urls.is_web(item.link):
        page["source"] = item.link
    return page


def _link(enclosure: str, quiet: bool) -> str:
    """Return an enclosure as a link. Where its path names the file, a token in its query only grants access."""
    file = Body(b"", enclosure)
    address = likeness.without_tokens(enclosure) if quiet and re.fullmatch(_FILE_SUFFIX, file.suffix) else enclosure
    return f'<p><a href="{escape(address)}">{escape(file.name or "Enclosure")}</a></p>'
