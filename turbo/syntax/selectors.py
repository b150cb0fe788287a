"""The selectors of `select` and `ignore` on web pages: CSS, or XPath when they start with a slash."""

from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lxml import etree


@lru_cache(maxsize=4096)
def as_xpath(selector: str) -> "etree.XPath | None":
    """Return a selector as an XPath, or None if it is CSS that lexbor reads. Raise ValueError if it cannot work.

    cssselect translates what goes beyond the standard, such as `:contains()`, and says what is wrong with the rest.
    """
    is_css = not selector.startswith(("/", "(/"))
    if is_css and _is_standard_css(selector):
        return None
    from cssselect import HTMLTranslator, SelectorError
    from lxml import etree

    try:
        path = etree.XPath(HTMLTranslator().css_to_xpath(selector) if is_css else selector)
    except (SelectorError, etree.XPathError, RecursionError) as error:
        raise ValueError(str(error)) from None
    run(path, etree.Element("html"))  # unknown functions and prefixes show only when the path is tried
    return path


def run(path: "etree.XPath", root: "etree._Element") -> "list[etree._Element | str]":
    """Return the elements, attributes and texts that a path names. Raise ValueError if it fails."""
    from lxml import etree

    try:
        found = path(root)
    except etree.XPathError as error:
        raise ValueError(str(error)) from None
    if not isinstance(found, list):
        raise ValueError("it gives a value, not parts of the page")
    return [match for match in found if not isinstance(match, tuple)]


def _is_standard_css(selector: str) -> bool:
    from selectolax.lexbor import LexborHTMLParser, SelectolaxError

    try:
        LexborHTMLParser("").css(selector)
    except (SelectolaxError, UnicodeError):
        return False
    return True
