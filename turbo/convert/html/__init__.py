"""Web pages, in two steps: finding the content is cheap, and rendering it is skipped when it has not changed."""

from lxml import etree

from turbo.convert import text
from turbo.convert.body import Body, Rules
from turbo.convert.html import parser, selection
from turbo.convert.html.content import Content, of_trees
from turbo.convert.html.offers import Offer, declared
from turbo.convert.walls import web
from turbo.model.pages import Page
from turbo.syntax import urls
from turbo.system.errors import Failure


def content_of(body: Body, markup: bytes) -> Content:
    """Parse and clean a web page, given its markup in UTF-8. Whatever is read of it must be part of its skeleton."""
    root = parser.parse(markup)
    base = base_of(root, body.url)
    selected = selection.apply(root, body.rules)
    web.refuse(root, body, selected=bool(selected))
    title = text.one_line(root.findtext("head/title") or "")
    offer = Offer() if selected else declared.find(root, markup)
    roots = selection.cleaned(root, selected, body.rules)
    if body.rules.select and not selected:
        raise Failure(
            f"select {selection.quoted(body.rules.select)} matches nothing (turbo tune can propose another)",
            code="no-match",
        )
    return of_trees(roots, title, base, offer)


def page_of(content: Content, body: Body) -> Page:
    from turbo.convert.html import page as pages

    if body.rules.select:
        page = pages.of_parts(content, body)
        page["margin"] = []
    else:
        page = pages.of_whole(content, body)
    if not page["units"]:
        what = f"what select {selection.quoted(body.rules.select)} names" if body.rules.select else "the page"
        raise Failure(f"{what} has no text (if JavaScript builds it, see browser in turbo.yaml(5))", code="no-text")
    if not page["title"]:
        page["title"] = next((unit.section for unit in page["units"] if unit.key == "heading 1"), "")
    return page


def fragment_page(markup: str, base_url: str, title: str, rules: Rules) -> Page:
    """A feed's item: all of it is content, unless `select` finds a part."""
    from turbo.convert.html import page as pages

    root = parser.parse(f"<body>{markup}".encode(errors="replace"))
    roots = selection.cleaned(root, selection.apply(root, rules) or root.findall("body"), rules)
    return pages.of_parts(of_trees(roots, title, base_url, Offer()), Body(b"", base_url, rules=rules))


def base_of(root: etree._Element, url: str) -> str:
    written = next((href for base in root.iter("base") if (href := base.get("href"))), "")
    base = urls.resolve(url, written) if written else url
    return base if urls.is_web(base) else url
