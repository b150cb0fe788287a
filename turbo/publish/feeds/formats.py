"""Atom, JSON Feed and OPML. The same feed always gives the same bytes."""

import json
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from lxml import etree

GENERATOR = "patchwork-turbo"
NEVER = "1970-01-01T00:00:00Z"  # when an empty feed was updated

_ATOM = "http://www.w3.org/2005/Atom"
_ATOM_END, _JSON_END = b"</feed>\n", b"\n ]\n}\n"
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

    @property
    def updated(self) -> str:
        return self.entries[0].time if self.entries else NEVER


class Format(NamedTuple):
    """A feed is written entry by entry, so that a static file can keep the entries that it has."""

    entry: Callable[[Entry], bytes]
    frame: Callable[[Feed, str, list[bytes]], bytes]  # puts written entries into a feed that was updated at a time
    split: Callable[[bytes], dict[str, bytes]]  # returns the entries of a written feed, by their ids
    media_type: str
    extension: str

    def write(self, feed: Feed) -> bytes:
        return self.frame(feed, feed.updated, list(map(self.entry, feed.entries)))


def _atom_entry(entry: Entry) -> bytes:
    element = etree.Element("entry")
    for name, text in (("id", entry.id), ("title", entry.title), ("updated", entry.time), ("published", entry.time)):
        _add(element, name, text)
    _link(element, "alternate", entry.link)
    _link(element, "related", entry.source)
    _add(element, "category", term=entry.track)
    _add(element, "summary", entry.summary)
    _add(element, "content", entry.html, type="html")
    etree.indent(element, level=1)
    return b"  %s\n" % etree.tostring(element, encoding="utf-8")


def _atom_frame(feed: Feed, updated: str, entries: list[bytes]) -> bytes:
    root = etree.Element("feed", xmlns=_ATOM)
    _add(root, "generator", GENERATOR)
    _add(root, "id", feed.id)
    _add(root, "title", feed.title)
    _add(root, "updated", updated)
    _add(_add(root, "author"), "name", "turbo")
    _link(root, "self", feed.address)
    _link(root, "alternate", feed.home)
    return b"".join([_written(root).removesuffix(_ATOM_END), *entries, _ATOM_END])


def _atom_split(data: bytes) -> dict[str, bytes]:
    return _by_id(data.removesuffix(_ATOM_END), b"  <entry>\n    <id>", b"<", b"</entry>\n")


def _json_entry(entry: Entry) -> bytes:
    item = (
        _filled(id=entry.id, url=entry.link, external_url=entry.source, title=entry.title, summary=entry.summary)
        | _filled(content_html=entry.html, date_published=entry.time)
        | {"tags": [entry.track]}
    )
    return b"\n  %s," % _as_json(item).replace(b"\n", b"\n  ")


def _json_frame(feed: Feed, updated: str, entries: list[bytes]) -> bytes:
    head = {"version": "https://jsonfeed.org/version/1.1", "_turbo": {"generator": GENERATOR}}
    about = _filled(title=feed.title, home_page_url=feed.home, feed_url=feed.address)
    empty = _as_json({**head, **about, "items": []})
    return empty.removesuffix(b"]\n}") + b"".join(entries).removesuffix(b",") + _JSON_END if entries else empty + b"\n"


def _json_split(data: bytes) -> dict[str, bytes]:
    return _by_id(data.removesuffix(_JSON_END) + b",", b'\n  {\n   "id": "', b'"', b"\n  },")


def _by_id(data: bytes, start: bytes, id_end: bytes, end: bytes) -> dict[str, bytes]:
    """Cut written entries apart at `start`, which text cannot imitate: XML escapes its `<`, and JSON its newline."""
    parts = (part for part in data.split(start)[1:] if part.endswith(end))
    return {part[: part.find(id_end)].decode("ascii", "replace"): start + part for part in parts}


def _as_json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, indent=1).encode()


def opml(feeds: Iterable[tuple[str, str, str]]) -> bytes:
    """Return a list of feeds as OPML. Each comes as its group, its title and its address."""
    root = etree.Element("opml", version="2.0")
    _add(_add(root, "head"), "title", "turbo")
    groups = {"": _add(root, "body")}
    for group, title, address in feeds:
        if group not in groups:
            groups[group] = _add(groups[""], "outline", text=group)
        _add(groups[group], "outline", text=title, title=title, type="rss", xmlUrl=address)
    return _written(root)


FORMATS = {
    "atom": Format(_atom_entry, _atom_frame, _atom_split, "application/atom+xml", ".xml"),
    "json": Format(_json_entry, _json_frame, _json_split, "application/feed+json", ".json"),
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
