"""Which part of a page is its content: what `select` names, less what `ignore` names, or else a default."""

import re
from collections.abc import Sequence

from lxml import etree

from turbo.convert.body import Rules
from turbo.convert.html import cleaner, parser, rescue
from turbo.syntax import selectors
from turbo.system.errors import Failure

SLIVER = 0.2  # of the page's text
_PARAGRAPH = 200  # characters
_SIDEBAR = re.compile(r"(?i)(?:^|\s)(?:(?:left|right|site)[-_]?)?sidebar(?:[-_]?(?:left|right|\d))?(?:\s|$)")


def apply(root: etree._Element, rules: Rules) -> list[etree._Element]:
    """Empty what `ignore` names, and return what `select` names. Both see the page as served."""
    rescue.place_streamed(root)
    selected = _apply_selectors(root, rules) if rules.select or rules.ignore else []
    rescue.keep_notes(root)
    if rules.quiet:
        rescue.keep_lazy_addresses(root)
    return selected


def _apply_selectors(root: etree._Element, rules: Rules) -> list[etree._Element]:
    written = {selector: _matches(root, selector) for selector in (*rules.select, *rules.ignore)}
    found = written
    if root.find(".//table/tr") is not None:
        parser.imply_tbody(root)
        # A selector may come from a browser's inspector, which shows the tbody, or from the source, which does not.
        found = {selector: _matches(root, selector) or matches for selector, matches in written.items()}
    named = [match for selector in rules.select for match in found[selector]]
    selected = _outermost(root, {match for match in named if not isinstance(match, str)})
    selected += [_paragraph(match) for match in named if isinstance(match, str)]
    for match in (match for selector in rules.ignore for match in found[selector]):
        if isinstance(match, str):
            _forget(match)
        else:
            for inner in set(selected).intersection(match.iterdescendants()):
                cleaner.empty(inner)
            cleaner.empty(match)
    return selected


def cleaned(root: etree._Element, selected: list[etree._Element], rules: Rules) -> list[etree._Element]:
    """The content, without what is none: the selected elements, or else the default."""
    body = root.findall("body")
    cleaner.clean(selected or body, rules.quiet)
    return selected or (_default(body) if body else [])


def _default(body: list[etree._Element]) -> list[etree._Element]:
    """`main`, else the articles, else the body; but never a container that misses most of the page's text."""
    for tag in ("main", "article"):
        outermost = [one for one in body[0].iter(tag) if next(one.iterancestors(tag), None) is None]
        size = sum(map(cleaner.size, outermost))
        if not size or (tag == "article" and _stand_beside_text(outermost, body[0])):
            continue
        if 2 * size >= cleaner.size(body[0]) or sum(map(_prose_size, outermost)) >= SLIVER * _prose_size(body[0]):
            return outermost
    sidebars = list(filter(_is_sidebar, body[0].iter("div", "td")))
    if sidebars and _prose_size(body[0]) - sum(map(_prose_size, sidebars)) > _PARAGRAPH:
        for sidebar in sidebars:
            cleaner.empty(sidebar)
    return body


def _is_sidebar(box: etree._Element) -> bool:
    """The name alone would be a guess: prices and warnings stand in such boxes too. So it must be mostly links."""
    names = f"{box.get('id', '')} {box.get('class', '')}"
    if "idebar" not in names or not _SIDEBAR.search(names) or box.find(".//h1") is not None:
        return False
    return 3 * _prose_size(box) < cleaner.size(box)


def _stand_beside_text(articles: list[etree._Element], body: etree._Element) -> bool:
    """Comments and teasers are articles too, but lack the headline and are shorter than the text beside them."""
    if any(next(article.iter("h1"), None) is not None for article in articles):
        return False
    outside = [p for p in body.iter("p") if next(p.iterancestors("article", "footer", "header"), None) is None]
    return sum(map(_prose_size, outside)) > max(_PARAGRAPH, sum(map(_prose_size, articles)) / len(articles))


def quoted(select: Sequence[str]) -> str:
    return ", ".join(f'"{selector}"' for selector in select)


def _prose_size(element: etree._Element) -> int:
    """Menus and footers are long, but their length says nothing about where the content is."""
    parts = (part for part in element.iter("a", "footer") if next(part.iterancestors("footer"), None) is None)
    return max(cleaner.size(element) - sum(map(cleaner.size, parts)), 0)


def _matches(root: etree._Element, selector: str) -> list[etree._Element | str]:
    try:
        return [match for match in selectors.compiled(selector)(root) if not isinstance(match, tuple)]
    except (ValueError, etree.XPathError) as error:
        raise Failure(f'"{selector}" is no selector for a web page: {error}') from None


def _outermost(root: etree._Element, named: set[etree._Element]) -> list[etree._Element]:
    """In the page's order, and safe from the cleaning that follows."""
    if root in named:
        named = (named - {root}) | set(root.findall("body"))
    outermost = []
    for element in (one for one in root.iter() if one in named) if len(named) > 1 else named:
        ancestors = list(element.iterancestors())
        outer = [depth for depth, ancestor in enumerate(ancestors) if ancestor in named]
        if element.tag in ("meta", "input", "title"):
            value = element.get("content") or element.get("value") or element.text or ""
            outermost += [] if outer else [_paragraph(value)]
            continue
        for kept in (element, *ancestors[: max(outer, default=0)]):
            cleaner.spare(kept)
        if not outer:
            outermost.append(element)
    return outermost


def _paragraph(text: str) -> etree._Element:
    paragraph = etree.Element("p")
    paragraph.text = parser.writable(text)
    return paragraph


def _forget(match: str) -> None:
    """An XPath may name an attribute or a piece of text."""
    if not isinstance(match, etree._ElementUnicodeResult) or (owner := match.getparent()) is None:
        return
    if match.attrname:
        owner.attrib.pop(match.attrname, "")
    elif match.is_tail:
        owner.tail = None
    else:
        owner.text = None
