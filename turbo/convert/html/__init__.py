"""Web pages, in two steps: finding the content is cheap, and rendering it is skipped when it has not changed."""

from typing import NamedTuple

from lxml import etree

from turbo.convert import text
from turbo.convert.body import Body, Rules
from turbo.convert.html import parser, selection, walls
from turbo.model.pages import Page
from turbo.syntax import urls
from turbo.syntax.encoding import markup_in_utf8
from turbo.system.errors import Failure


class Content(NamedTuple):
    roots: list[etree._Element]
    title: str
    base: str  # what its links are relative to

    def serialized(self) -> bytes:
        trees = (etree.tostring(root, encoding="utf-8", with_tail=False) for root in self.roots)
        return b"\0".join([self.title.encode(), self.base.encode(), *trees])


def content_of(body: Body) -> Content:
    markup = markup_in_utf8(body.data, body.content_type)
    root = parser.parse(markup)
    base = _base(root, body.url)
    signs = walls.signs_of(root, markup)
    selected = selection.apply(root, body.rules)
    title = text.one_line(root.findtext("head/title") or "")
    roots = selection.cleaned(root, selected, body.rules)
    if body.rules.quiet and (wall := walls.name(signs, roots, selected=bool(selected))):
        raise Failure(f"the site sent {wall} in place of the page", transient=True)
    if body.rules.select and not selected:
        raise Failure(f"select {selection.quoted(body.rules.select)} matches nothing (turbo tune can propose another)")
    return Content(roots, title, base)


def page_of(content: Content, body: Body) -> Page:
    page = _rendered(content, body)
    if not page["units"]:
        what = f"what select {selection.quoted(body.rules.select)} names" if body.rules.select else "the page"
        raise Failure(f"{what} has no text (if JavaScript builds it, see via in turbo.yaml(5))")
    if not page["title"]:
        page["title"] = next((unit.section for unit in page["units"] if unit.key == "heading 1"), "")
    return page


def fragment_page(markup: str, base_url: str, title: str, rules: Rules) -> Page:
    """A feed's item: all of it is content, unless `select` finds a part."""
    root = parser.parse(f"<body>{markup}".encode(errors="replace"))
    roots = selection.cleaned(root, selection.apply(root, rules) or root.findall("body"), rules)
    return _rendered(Content(roots, title, base_url), Body(b"", base_url, rules=rules))


def _rendered(content: Content, body: Body) -> Page:
    from turbo.convert.html import links, times
    from turbo.convert.prose import prose_page

    for root in content.roots:
        links.settle(root, content.base, body.rules.quiet)
        if body.rules.quiet:
            times.settle(root, body.time)
    return prose_page(content.roots, content.title, body.rules.ignore_text)


def _base(root: etree._Element, url: str) -> str:
    declared = next((href for base in root.iter("base") if (href := base.get("href"))), "")
    base = urls.resolve(url, declared) if declared else url
    return base if urls.is_web(base) else url
