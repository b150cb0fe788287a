"""Which part of a page is read: what `select` names, or else the body, less what `ignore` names."""

from collections.abc import Sequence

from lxml import etree

from turbo.convert.body import Rules
from turbo.convert.html import cleaner, parser, rescue
from turbo.syntax import selectors
from turbo.system.errors import Failure


def apply(root: etree._Element, rules: Rules) -> list[etree._Element]:
    """Empty what `ignore` names, and return what `select` names. Both see the page as served."""
    rescue.place_streamed(root)
    selected = _apply_selectors(root, rules) if rules.select or rules.ignore else []
    parser.imply_rows(root)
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
                parser.empty(inner)
            parser.empty(match)
    return selected


def cleaned(root: etree._Element, selected: list[etree._Element], rules: Rules) -> list[etree._Element]:
    """Return what belongs on the page, cleaned: the selected elements, or else the body."""
    return cleaner.clean(root, selected, rules.quiet)


def quoted(select: Sequence[str]) -> str:
    return ", ".join(f'"{selector}"' for selector in select)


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
