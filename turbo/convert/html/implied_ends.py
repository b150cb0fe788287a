"""Ending an element at the start tag at which a browser ends it, such as a `p` at the next `section`.

libxml2 nests what follows inside the element. That matters only where the element is dropped, since the text after it
would go too, so callers name those elements.
"""

from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

from lxml import etree

from turbo.convert.html.parser import pass_tail


class _Rule(NamedTuple):
    enders: tuple[str, ...]  # the start tags that end the element
    shelters: tuple[str, ...] = ()  # inside one of these, they do not


_BLOCKS = ("p", "div", "h1", "h2", "h3", "h4", "ul", "ol", "dl", "table", "pre", "blockquote")
_SECTIONS = ("main", "article", "section", "aside", "nav", "header", "footer", "figure", "details")
_SCOPES = ("table", "template", "object", "foreignobject", "desc")
_RULES = {
    "svg": _Rule((*_BLOCKS, "span", "b", "strong", "img"), _SCOPES),
    "select": _Rule(("input", "select"), _SCOPES),
    "button": _Rule(("button",), _SCOPES),
    "rp": _Rule(("rt", "rp")),
    "p": _Rule((*_BLOCKS, *_SECTIONS), (*_SCOPES, "button")),
    "li": _Rule(("li",), (*_SCOPES, *_SECTIONS, "ul", "ol", "menu", "dl", "button")),
    **dict.fromkeys(("dt", "dd"), _Rule(("dt", "dd"), (*_SCOPES, *_SECTIONS, "ul", "ol", "dl", "button"))),
    **dict.fromkeys(("td", "th"), _Rule(("td", "th"), _SCOPES)),
    "tr": _Rule(("tr",), _SCOPES),
}


def apply(elements: Iterable[etree._Element]) -> None:
    """Move out of each element what a browser would have put after it."""
    for element in [one for one in elements if len(one) and one.tag in _RULES]:
        rule = _RULES[str(element.tag)]
        for ender in element.iterdescendants(*rule.enders):
            between = _between(ender, element)
            if not any(one.tag in rule.shelters for one in between):
                _end_before(ender, between, element)
                break


def _between(inner: etree._Element, outer: etree._Element) -> list[etree._Element]:
    return list(takewhile(lambda one: one is not outer, inner.iterancestors()))


def _end_before(ender: etree._Element, between: list[etree._Element], element: etree._Element) -> None:
    """Move the ender, and all that follows it inside the element, to behind the element."""
    rest = [ender, *ender.itersiblings()]
    for around in between:
        pass_tail(around, rest[-1])
        rest += around.itersiblings()
    pass_tail(element, rest[-1])
    for one in reversed(rest):
        element.addnext(one)
