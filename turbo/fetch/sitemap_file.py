"""One file of a sitemap: XML in any namespace, a list of addresses, or a feed that is used as a sitemap."""

import re
from typing import Literal, NamedTuple

from lxml import etree

from turbo.syntax import urls, xmltree
from turbo.syntax.encoding import decode
from turbo.system.errors import Failure

Kind = Literal["index", "pages", "feed"]

MAX_PARTS = 4_000_000  # tags, entities and lines in a file; 50 MB of tiny ones would take gigabytes

# The root element's name, the kind of file that it opens, and the name of its entries.
_ROOTS: dict[str, tuple[Kind, str]] = {
    "urlset": ("pages", "url"),
    "sitemapindex": ("index", "sitemap"),
    "rss": ("feed", "item"),
    "RDF": ("feed", "item"),
    "feed": ("feed", "entry"),
}
_DATES = ("lastmod", "updated", "pubDate", "date")
_MAX_DATES = 10  # of one entry, since each of its addresses carries them all
_OPENING = re.compile(rb"<(?:\w+:)?(?:urlset|sitemapindex)[\s>]")
_CLOSING = re.compile(rb"</(?:\w+:)?(?:urlset|sitemapindex)\s*>")
_LOCATION = re.compile(rb"<(?:\w+:)?loc[\s>]")
_MAX_JUNK = 65536


class Entry(NamedTuple):
    url: str  # as listed
    lastmod: str = ""  # compared as text, since sites invent their own forms


class NoSitemap(Failure):
    """The file is sound XML of another kind."""


def parse(data: bytes, content_type: str = "") -> tuple[Kind, list[Entry]]:
    """Return what kind of file this is, and its entries."""
    if sum(map(data.count, b"<&\n\r")) > MAX_PARTS:
        raise Failure(f"the sitemap has over {MAX_PARTS:,} tags and lines")
    try:
        return _parse(data, content_type)
    except Failure:
        if (bare := _without_junk(data, content_type)) is None:
            raise
    return _parse(bare, "text/xml; charset=utf-8")


def _without_junk(data: bytes, content_type: str) -> bytes | None:
    """Drop what stands around the XML, such as a script's warning or a cache's timestamp."""
    if not _OPENING.search(data, 0, _MAX_JUNK):
        return None
    data = xmltree.mended(data, content_type)
    opening, closing = _OPENING.search(data), _CLOSING.search(data, max(0, len(data) - _MAX_JUNK))
    if not opening or not closing or _LOCATION.search(data[: opening.start()] + data[closing.end() :]):
        return None
    if _OPENING.search(data, closing.end()) or re.search(rb"(?i)<(?:html|body)\b", data[: opening.start()]):
        return None  # a second sitemap that was cut short, or a page that quotes one
    return b"\n" * data.count(b"\n", 0, opening.start()) + data[opening.start() : closing.end()]


def _parse(data: bytes, content_type: str) -> tuple[Kind, list[Entry]]:
    start = decode(data[:65536], content_type).replace("\ufeff", "").lstrip()
    if not start.startswith("<"):
        lines = [line.strip() for line in decode(data, content_type).splitlines() if line.strip()]
        listed = [Entry(line) for line in lines if urls.is_web(line)]
        if len(listed) * 2 <= len(lines):
            raise Failure("this is no sitemap: neither XML nor a list of addresses")
        return "pages", listed
    if start[:14].lower().startswith(("<!doctype html", "<html")):
        raise Failure("this is a web page, not a sitemap", transient=True)
    root = xmltree.parse(data, content_type)
    name = xmltree.local_name(root)
    if name not in _ROOTS:
        raise NoSitemap(f"this is no sitemap: its root element is <{name}>")
    kind, tag = _ROOTS[name]
    return kind, [entry for element in root.iter(f"{{*}}{tag}") for entry in _entries(element, kind)]


def _entries(element: etree._Element, kind: Kind) -> list[Entry]:
    """Read the addresses of one entry. A hand-made sitemap may put several in it, or one without a <loc>."""
    fields: dict[str, list[str]] = {}
    translations = []  # a feed may have no other link, whereas a sitemap gives each translation its own entry
    for child in element:
        name, value = xmltree.local_name(child), (child.text or "").strip() or child.get("href", "")
        is_picture = child.prefix in ("image", "video")  # its loc is sometimes left outside its wrapper
        if not value or is_picture or child.get("rel", "alternate") != "alternate":
            continue
        if child.get("hreflang") is None:
            fields.setdefault(name, []).append(value)
        elif kind == "feed" and name == "link":
            translations.append(value)
    bare = [text] if urls.is_web(text := (element.text or "").strip()) else []
    addresses = fields.get("loc") or [*fields.get("link", [])[:1], *translations] or bare
    lastmod = " ".join(next((fields[name][:_MAX_DATES] for name in _DATES if name in fields), []))
    return [Entry(url.replace("&amp;", "&"), lastmod) for url in addresses]  # escaped twice, or once inside CDATA
