"""The items of an RSS or Atom feed. feedparser reads them, from XML that was mended and found complete."""

import html
import io
import re
from typing import Any

import feedparser
from lxml import etree

from turbo.convert.body import Body
from turbo.convert.feed.items import Feed, Item, address, markup_of
from turbo.convert.text import one_line
from turbo.syntax import likeness, urls, xmltree
from turbo.system.errors import Failure

_LITERAL = re.compile(rb"(?s)<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)")
_ROOT = re.compile(rb"(?i)<(?:\w+:)?(?:rss|feed|rdf)[\s>/]")
_ROOT_END = re.compile(rb"(?i)</(?:\w+:)?(?:rss|feed|rdf)\s*>")
_ITEM = re.compile(rb"<(?:item|entry)[\s>]")
_PAGE = re.compile(rb"(?i)<(?:!doctype html|html|body)\b")
_EXTENSION = re.compile(rb"""(?i)xmlns:([\w.-]+)\s*=\s*["']https?://(?:search\.yahoo\.com/mrss|www\.itunes\.com/)""")
# Without its namespace, feedparser takes a <summary> or <title> in such content for the item's own.
_BARE_XHTML = re.compile(rb"""(type=["']xhtml["'][^<>]{0,200}>\s*<div)(?=[\s>])(?![^<>]*xmlns\s*=)""")
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>")


def read(body: Body) -> Feed:
    data = xmltree.mended(body.data, body.content_type)
    if b"xhtml" in data:
        data = _BARE_XHTML.sub(rb'\1 xmlns="http://www.w3.org/1999/xhtml"', data)
    tags = _LITERAL.sub(b"", data)
    root = _ROOT.search(tags)
    if _PAGE.search(tags[: root.start() if root else 4096]):
        raise Failure("this is an HTML page, not a feed")
    if not root:
        raise Failure("this is not an RSS, Atom or JSON feed")
    try:
        # Given bytes, feedparser would open the file that they name. Its sanitiser would defeat `select`.
        stream = io.BytesIO(_captions_apart(_complete(data, tags)))
        feed = feedparser.parse(stream, sanitize_html=False, resolve_relative_uris=False)
    except (Failure, MemoryError):
        raise
    except Exception as error:  # feedparser lets errors of any kind through
        raise Failure(f"the feed does not parse: {one_line(str(error))}") from None
    if not feed.get("version"):
        raise Failure("this is not an RSS, Atom or JSON feed")
    if feed.bozo and len(feed.entries) < len(_ITEM.findall(tags)):
        raise Failure("the feed's XML is broken: some of its items cannot be read")
    atom = feed.version.startswith("atom")
    items = [_item(entry, body.url, atom) for entry in feed.entries]
    if atom:
        items = _latest(items, [tuple(dict.get(entry, "updated_parsed") or ()) for entry in feed.entries])
    description = {"summary_detail": feed.feed.get("subtitle_detail", {})}
    return Feed(items, Item(title=_title(feed.feed, atom), markup=_content(description)[0]))


def _latest(items: list[Item], updated: list[tuple[int, ...]]) -> list[Item]:
    """Keep only the latest version of an entry that is repeated with its id and link (RFC 4287, 4.1.1).

    Some feeds reuse both for every notice about one page, so an entry that says something else is kept as well.
    """
    kept: dict[tuple[str, str], list[Item]] = {}
    superseded = set()
    for at in sorted(range(len(items)), key=updated.__getitem__, reverse=True):  # in a tie, the first is the latest
        item = items[at]
        later = kept.setdefault((item.id, item.link), [])
        if item.id and later and _is_version_of(item, later[-1]):
            superseded.add(at)
        else:
            later.append(item)
    return [item for at, item in enumerate(items) if at not in superseded]


def _is_version_of(old: Item, new: Item) -> bool:
    if old.date and new.date:
        return old.date == new.date
    return likeness.is_edit_of(*(_MARKUP.sub(" ", item.markup) or item.title for item in (old, new)))


def _complete(data: bytes, tags: bytes) -> bytes:
    """Return the XML for feedparser, or raise Failure if it stops early.

    feedparser reads broken XML, which is welcome, and XML that is cut short, which is not.
    """
    if b"<!ENTITY" in tags:
        return etree.tostring(xmltree.parse(data, "text/xml; charset=utf-8"), encoding="utf-8")
    ends = [found.end() for found in _ROOT_END.finditer(tags)]
    if not ends or _ITEM.search(tags, ends[-1]):
        xmltree.parse(data, "text/xml; charset=utf-8")  # fails with the place, unless the root is an empty tag
    return data


def _captions_apart(data: bytes) -> bytes:
    """Rename the captions and titles of media, which feedparser would take for the item's own."""
    prefixes = b"|".join(map(re.escape, {b"media", b"itunes", *_EXTENSION.findall(data)}))
    return re.sub(rb"<(/?)(?:%s):(description|summary|title)(?:\s[^<>]*?)?(/?)>" % prefixes, rb"<\1extra\2\3>", data)


def _item(entry: Any, url: str, atom: bool) -> Item:
    links = [link for link in entry.get("links", []) if link.get("href")]
    alternates = [link for link in links if link.get("rel") == "alternate"]
    link = next((link["href"] for link in sorted(alternates, key=lambda link: "html" not in link.get("type", ""))), "")
    name = entry.get("id", "")
    if not link and not atom and entry.get("guidislink") and urls.is_web(name):
        link = name
    markup, base = _content(entry)
    # An enclosed picture is a thumbnail, not what the item is about.
    files = [link for link in links if link.get("rel") == "enclosure" and not link.get("type", "").startswith("image")]
    return Item(
        id=name,
        link=address(url, link),
        title=_title(entry, atom),
        markup=markup,
        base=urls.resolve(url, base) if base else "",
        date=entry.get("published", ""),
        enclosures=tuple(filter(None, (address(url, file["href"]) for file in files))),
    )


def _content(entry: Any) -> tuple[str, str]:
    """Return the item's fullest text as HTML, and its `xml:base`."""
    untyped = {"type": "text/html"}  # feedparser loses the type of XHTML that holds Atom's own elements
    contents = list(filter(_is_text, (untyped | part for part in entry.get("content", []))))
    summaries = [untyped | entry.get("summary_detail", {}), _extra(entry, "extrasummary")]
    parts = contents or list(filter(_is_text, summaries)) or [_extra(entry, "extradescription")]
    part = max(parts, key=lambda part: ("html" in part["type"] and bool(contents), len(part["value"])))
    if "html" not in part["type"]:
        return markup_of(part["value"]), ""
    markup = part["value"] if _MARKUP.search(part["value"]) else re.sub(r"\n\s*\n", "<p>", part["value"])
    return markup, part.get("base", "")


def _is_text(part: Any) -> bool:
    return bool(part.get("value", "").strip()) and (part["type"].startswith("text") or "html" in part["type"])


def _extra(entry: Any, name: str) -> dict[str, str]:
    value = str(entry.get(name, ""))
    return {"value": value, "type": "text/html" if re.search(r"</\w+>|<br", value) else "text/plain"}


def _title(entry: Any, atom: bool) -> str:
    title = entry.get("title") or entry.get("extratitle", "")
    if "html" in entry.get("title_detail", {}).get("type", ""):
        title = html.unescape(_MARKUP.sub(lambda tag: " " if tag[0].startswith("<br") else "", title))
    elif not atom:  # RSS does not say whether a title is HTML, and feedparser guesses no when it holds `<T>`
        title = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), title)
    return one_line(title)
