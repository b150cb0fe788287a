"""The selectors of `select` and `ignore` on web pages: CSS, or XPath when they start with a slash."""

from functools import lru_cache

from lxml import etree


@lru_cache(maxsize=4096)
def compiled(selector: str) -> etree.XPath:
    """Return a selector as an XPath. Raise ValueError, with the reason, for one that cannot work."""
    try:
        if not selector.startswith(("/", "(/")):
            return etree.XPath(_translated(selector))
        path = etree.XPath(selector)
        # Unknown functions and prefixes show only when the path is tried.
        if not isinstance(path(etree.Element("html")), list):
            raise ValueError("it gives a value, not parts of the page")
        return path
    except (etree.XPathError, RecursionError) as error:
        raise ValueError(str(error)) from None


def _translated(selector: str) -> str:
    from cssselect import HTMLTranslator, SelectorError

    try:
        return HTMLTranslator().css_to_xpath(selector)
    except SelectorError as error:
        raise ValueError(str(error)) from None
