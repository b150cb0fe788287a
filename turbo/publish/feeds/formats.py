"""Atom, JSON Feed and OPML. The same feed always gives the same bytes."""

import json
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from lxml import etree

GENERATOR = "patchwork-turbo"
NEVER = "1970-01-01T00:00:00Z"  # when an empty feed was updated

_ATOM = "http://www.w3.org/2005/Atom"
_NO_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Entry(NamedTuple):
    id: str
    title: str
    time: str
    track: str
    summary: str
    html: str
    link: str  # this and the next may be empty
    source: str


class Feed(NamedTuple):
    id: str
    title: str
    address: str  # this and the next may be empty
    home: str
    entries: list[Entry]


class Format(NamedTuple):
    write: Callable[[Feed], bytes]
    media_type: str
    extension: str


def atom(feed: Feed) -> bytes:
    root = etree.Element("feed", xmlns=_ATOM)
    _add(root, "generator", GENERATOR)
    _add(root, "id", feed.id)
    _add(root, "title", feed.title)
    _add(root, "updated", max((entry.time for entry in feed.entries), default=NEVER))
    _add(_add(root, "author"), "name", "turbo")
    _link(root, "self", feed.address)
    _link(root, "alternate", feed.home)
    for entry in feed.entries:
        element = _add(root, "entry")
        for name, text in (
            ("id", entry.id),
            ("title", entry.title),
            ("updated", entry.time),
            ("published", entry.time),
        ):
            _add(element, name, text)
        _link(element, "alternate", entry.link)
        _link(element, "related", entry.source)
        _add(element, "category", term=entry.track)
        _add(element, "summary", entry.summary)
        _add(element, "content", entry.html, type="html")
    return _written(root)


def json_feed(feed: Feed) -> bytes:
    items = [
        _filled(id=entry.id, url=entry.link, external_url=entry.source, title=entry.title, summary=entry.summary)
        | _filled(content_html=entry.html, date_published=entry.time)
        | {"tags": [entry.track]}
        for entry in feed.entries
    ]
    head = {"version": "https://jsonfeed.org/version/1.1", "_turbo": {"generator": GENERATOR}}
    about = _filled(title=feed.title, home_page_url=feed.home, feed_url=feed.address)
    return json.dumps({**head, **about, "items": items}, ensure_ascii=False, indent=1).encode() + b"\n"


def opml(feeds: Iterable[tuple[str, str, str]]) -> bytes:
    """Each feed is its group, its title and its address."""
    root = etree.Element("opml", version="2.0")
    _add(_add(root, "head"), "title", "turbo")
    groups = {"": _add(root, "body")}
    for group, title, address in feeds:
        if group not in groups:
            groups[group] = _add(groups[""], "outline", text=group)
        _add(groups[group], "outline", text=title, title=title, type="rss", xmlUrl=address)
    return _written(root)


FORMATS = {
    "atom": Format(atom, "application/atom+xml", ".xml"),
    "json": Format(json_feed, "application/feed+json", ".json"),
}


def _add(parent: etree._Element, tag: str, content: str = "", /, **attributes: str) -> etree._Element:
    element = etree.SubElement(parent, tag, _filled(**attributes))
    element.text = _NO_XML.sub("\ufffd", content) or None
    return element


def _link(parent: etree._Element, relation: str, address: str) -> None:
    if address:
        _add(parent, "link", rel=relation, href=address)


def _filled(**fields: str) -> dict[str, str]:
    return {name: _NO_XML.sub("\ufffd", text) for name, text in fields.items() if text}


def _written(root: etree._Element) -> bytes:
    return etree.tostring(root, xml_declaration=True, encoding="utf-8", pretty_print=True)
