"""Dropping what is certainly surroundings: navigation, and scraps in sidebars, in forms and outside `main`.

Markup often lies, so whatever has substance stays. `zones` then says whether it is content or margin.
"""

import re
from collections.abc import Iterator
from itertools import islice

from lxml import etree

from turbo.convert.html import controls, rescue, substance
from turbo.convert.html.parser import empty
from turbo.convert.html.substance import holds, size

NAVIGATION_ROLES = ("navigation", "search")
_LANDMARK = "data-turbo-landmark"
_LEAST_PAGE = 200  # bytes of text
_LEAST_TEXT = 1000  # beside so much, a sidebar of links is not the page, however long it is
_VALUES = 3  # of a sidebar, that are read to tell a list of facts from a menu
_SECTIONING = ("main", "article", "section", "aside", "blockquote", "figure", "li", "td")
_OUTERMOST_LISTS = etree.XPath(".//ul[not(ancestor::ul)]")
_LINKED = etree.XPath(".//text()[ancestor::a]", smart_strings=False)
_TICKED = etree.XPath(f"boolean(.//*[@{substance.CHECK_BOX} = 'ticked'])")


def drop_navigation(elements: list[etree._Element], root: etree._Element) -> None:
    """Drop menus, except one that holds the page: a forgotten end tag puts all that follows into the menu."""
    whole = 0
    for element in substance.not_deeply_nested(elements):
        if holds(element, "main"):
            continue
        if holds(element, "p", "h1") and substance.has_paragraph(element):
            whole = whole or size(root)
            if _unlinked_size(element) > whole / (4 if holds(element, "h1") else 2):
                continue
        empty(element)


def drop_scrap_boxes(root: etree._Element, with_roles: list[etree._Element]) -> None:
    """Drop the sidebars and forms that hold nothing of substance."""
    boxes = [*root.iterdescendants("aside", "form"), *(one for one in with_roles if one.get("role") == "complementary")]
    whole = size(root) if boxes else 0
    for box in substance.not_deeply_nested(boxes):
        own = size(box)
        is_most = own > max(whole // 2, _LEAST_PAGE) and (box.tag == "form" or whole - own < _LEAST_TEXT)
        is_page = is_most or (box.tag == "form" and holds(box, "article"))
        is_sold_out = box.tag == "form" and any(controls.says_sold_out(piece.strip()) for piece in box.itertext())
        if not (is_page or is_sold_out or _TICKED(box) or _lists_facts(box) or substance.is_in(box)):
            empty(box)


def _lists_facts(box: etree._Element) -> bool:
    """Whether a sidebar has terms with their values, as beside a vacancy, or links to files, as beside a tender."""
    if box.tag == "form":  # it lays out its labels and fields as terms and values
        return False
    has_values = any(_unlinked_size(one) for one in islice(box.iter("dd"), _VALUES))
    return has_values or bool(re.search(rescue.DOCUMENT, "#".join(one.get("href", "") for one in box.iter("a"))))


def drop_surroundings(body: etree._Element, with_roles: list[etree._Element]) -> None:
    """Drop the scraps in the site's header and footer, and those before and after `main` or the articles."""
    if not holds(body, "main"):
        for one in with_roles:
            if one.get("role") == "main" and one.tag in ("div", "section"):
                one.tag = "main"
    if marked := _find_landmarks(body):
        for one in marked:
            one.set(_LANDMARK, "")
        least = sum(map(size, marked))
        for part in _parts_around(marked, body):
            if not _is_notice(part):
                _drop_scraps(part, least)
    ends = _header_and_footer(body, with_roles)
    whole = size(body) if ends else 0
    for part in ends:
        _drop_scraps(part, whole)


def _is_notice(part: etree._Element) -> bool:
    """Whether a part of the surroundings is a whole sentence that stands in no box, as a short notice does."""
    is_sentence = part.tag == "p" and "".join(part.itertext()).rstrip().endswith((".", "!", "。", "！"))
    return is_sentence and 2 * _unlinked_size(part) > size(part)


def _drop_scraps(part: etree._Element, content_size: int) -> None:
    """Drop a part of the surroundings, unless it is larger than the content. Where it has substance, drop its menus."""
    if size(part) >= content_size:
        return
    if not substance.is_in(part):
        if part.get("role") == "contentinfo" or holds(part, "footer"):
            part.tag = "footer"  # the shell still shows where the page ends
        empty(part)
    elif not holds(part, "h1"):
        for menu in _OUTERMOST_LISTS(part):
            if 5 * _unlinked_size(menu) < size(menu) and not substance.is_in(menu):
                empty(menu)


def landmarks(body: etree._Element) -> list[etree._Element]:
    """Return what a cleaned body marks as its content, if anything."""
    return [one for one in body.iter("main", "article") if one.get(_LANDMARK) is not None]


def _find_landmarks(body: etree._Element) -> list[etree._Element]:
    """Return what the page marks as its content: `main`, else the articles, if these have the headline or most text."""
    mains = [one for one in _outermost(body, "main") if size(one)]
    if mains:
        return mains
    articles = _outermost(body, "article")
    has_headline = any(holds(one, "h1") and substance.has_paragraph(one) for one in articles)
    return articles if has_headline or (articles and 2 * sum(map(size, articles)) > _unlinked_size(body)) else []


def is_top_level(element: etree._Element) -> bool:
    """Whether a header, menu or footer belongs to the site, and not to some part of the page."""
    return next(element.iterancestors(*_SECTIONING), None) is None


def _outermost(body: etree._Element, tag: str) -> list[etree._Element]:
    return [one for one in body.iter(tag) if next(one.iterancestors(tag), None) is None]


def _parts_around(marked: list[etree._Element], body: etree._Element) -> Iterator[etree._Element]:
    """Yield what stands before and after the marked content. What follows a headline belongs with it, and stays."""
    headline = next(body.iter("h1"), None)
    above_headline = set() if headline is None else {headline, *headline.iterancestors()}
    before = list(beside(marked[0], body, preceding=True))
    is_outside = not any(holds(one, "h1") for one in marked)
    start = next((at for at, part in enumerate(before) if is_outside and part in above_headline), 0)
    yield from before[start:]
    yield from beside(marked[-1], body, preceding=False)


def beside(element: etree._Element, body: etree._Element, preceding: bool) -> Iterator[etree._Element]:
    """Yield the siblings on one side of an element and of its ancestors, the nearest first."""
    for ancestor in (element, *element.iterancestors()):
        if ancestor is body:
            return
        yield from ancestor.itersiblings(preceding=preceding)


def _header_and_footer(body: etree._Element, with_roles: list[etree._Element]) -> list[etree._Element]:
    """Cards and posts have headers and footers too, so only those at the page's two ends are the site's."""
    headers, footers = (list(filter(is_top_level, body.iter(tag))) for tag in ("header", "footer"))
    first = headers[:1] if next(body.iter("header", "h1"), None) in headers else []
    banners = [one for one in first if holds(one, "nav") or (len(headers) < 3 and 2 * _unlinked_size(one) < size(one))]
    ends = [one for one in footers[-1:] if next(one.itersiblings("p", "h2", "h3"), None) is None]
    return [*banners, *ends, *(one for one in with_roles if one.get("role") in ("banner", "contentinfo"))]


def _unlinked_size(element: etree._Element) -> int:
    return size(element) - substance.size_of_text("".join(_LINKED(element)))
