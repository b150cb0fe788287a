"""What kind of track an address needs, and which feeds and sitemaps its site announces."""

import re
from contextlib import suppress
from typing import cast

from turbo.convert import data, feed, formats
from turbo.convert.body import Body
from turbo.convert.html import parser
from turbo.fetch import sitemap_file, sizes
from turbo.fetch.reader import Reader
from turbo.fetch.web import Asking, Web
from turbo.model import tracks
from turbo.model.records import Source, is_source
from turbo.model.tracks import Track
from turbo.pipeline import dry_run, pool, track_choice
from turbo.syntax import urls
from turbo.syntax.encoding import decode, markup_in_utf8
from turbo.syntax.media_types import media_type
from turbo.system.advice import Code
from turbo.system.errors import Failure

MAX_ANNOUNCED = 5

_SITEMAP = re.compile(r"(?s)(?>\s+|<\?.*?\?>|<!--.*?-->)*+<(?:\w+:)?(?:urlset|sitemapindex)[\s>]")
_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json")


def kind_of(track: Track, web: Web) -> tuple[str, Source | None]:
    """Return the kind that an address needs, with the source that was read to tell. A folder needs no reading."""
    if track.traits.has_listing and Reader(web, track).path().is_dir():
        return track.kind, None
    # Read as data, it is unpacked if it is gzip, and may be as large as any file.
    roomy = track.settings | {"max_size": track.settings.get("max_size", sizes.SITEMAP)}
    source = _read(track._replace(kind="data", settings=roomy), web)
    body = pool.body_of(source)
    kind = kind_of_body(body, track.key)
    traits = tracks.KINDS[kind]
    if traits.address == "url" and not urls.is_web(track.address):
        return "files", None
    if not traits.has_listing and len(body.data) > (sizes.PAGE if traits.reads_anything else sizes.FILE):
        _read(track._replace(kind=kind), web)  # it may be too large, so let it fail as a run would
    return kind, source


def _read(track: Track, web: Web) -> Source:
    source = next(one for one in dry_run.fetch(track, web) if is_source(one))
    if "error" in source:
        raise Failure(source["error"], code=cast(Code, source.get("code", "other")))
    return source


def kind_of_body(body: Body, address: str) -> str:
    """Return the kind of track that reads this answer best."""
    form = formats.format_of(body, "url")
    if form != "html" and track_choice.kind_by_name(address) == "deps":
        return "deps"
    if form in ("document", "markdown"):
        return "doc"
    if feed.recognise(body):
        return "feed"
    if _SITEMAP.match(decode(body.data[:8192], body.content_type, markup=True)):
        return "sitemap"
    with suppress(Failure):
        if form == "text" and urls.is_web(address) and sitemap_file.parse(body.data, body.content_type)[1]:
            return "sitemap"
    return "data" if form in data.FORMATS else "url"


def announced(track: Track, source: Source, web: Web) -> list[tuple[str, str]]:
    """Return the kind and address of the feeds and sitemaps that a page or its robots.txt names."""
    body, found = pool.body_of(source), {}
    if formats.format_of(body, "url") == "html":
        root = parser.parse(markup_in_utf8(body.data, body.content_type))
        base = parser.base_of(root, body.url)
        for link in root.css("link"):
            relations, url = parser.get(link, "rel").lower().split(), urls.resolve(base, parser.get(link, "href"))
            if "alternate" in relations and media_type(parser.get(link, "type")) in _FEED_TYPES:
                found[url] = "feed"
            elif "sitemap" in relations:
                found[url] = "sitemap"
    with suppress(Failure):
        robots = web.robots_text(body.url, Asking(track.settings))
        for url in re.findall(r"(?im)^\s*sitemap\s*:[ \t]*(\S+)", robots):
            found[urls.resolve(body.url, url)] = "sitemap"
    each = ([(kind, url) for url in found if found[url] == kind and urls.is_web(url)] for kind in tracks.KINDS)
    return [one for kind in each for one in kind[:MAX_ANNOUNCED]]
