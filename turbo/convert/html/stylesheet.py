"""What a page's own `style` elements hide or strike through, by a plain class or id outside any `@media`."""

import re
from functools import lru_cache
from typing import NamedTuple

from lxml import etree

_COMMENT = re.compile(r"(?s)/\*.*?(?:\*/|$)")
_HIDING = (re.compile(r"display\s*:\s*none"), re.compile(r"visibility\s*:\s*hidden"))  # apart, they are found faster
_SHOWING = re.compile(r"display\s*:\s*+(?!none)|visibility\s*:\s*visible")
_STRIKING = re.compile("line-through")
_NAME = re.compile(r"[.#](?:[\w-]|\\.)+")
_PLAIN = re.compile(r"[.#][\w-]+")
_LONGEST_RULE = 5000  # characters that are searched for a declaration's selectors


class Sheet(NamedTuple):
    css: str
    hiding: frozenset[str]  # selectors, such as ".shut" and "#notice"
    striking: frozenset[str]

    def hides(self, element: etree._Element) -> bool:
        """Whether a rule hides the element, and none could show it again, be it on another screen or on a click."""
        names = names_of(element)
        if self.hiding.isdisjoint(names) or _SHOWING.search(element.get("style", "")):
            return False
        return _shown(self.css).isdisjoint(names)

    def strikes(self, element: etree._Element) -> bool:
        """Whether the element's text is struck through by a rule."""
        return not self.striking.isdisjoint(names_of(element))


def of_page(root: etree._Element) -> Sheet:
    """Read the styles that hold on every screen, where scripts run."""
    styles = (
        style.text or ""
        for style in root.iter("style")
        if style.get("media", "all") in ("all", "screen", "") and next(style.iterancestors("noscript"), None) is None
    )
    return _parsed("".join(styles))


def names_of(element: etree._Element) -> list[str]:
    """Return the plain selectors that match an element."""
    return [f"#{element.get('id', '')}", *(f".{name}" for name in element.get("class", "").split())]


@lru_cache(maxsize=2)  # the pages of one site mostly share their styles
def _parsed(css: str) -> Sheet:
    css = _COMMENT.sub("", css) if "/*" in css else css
    hiding = frozenset(selector for pattern in _HIDING for selector in _plain_selectors(css, pattern))
    return Sheet(css, hiding, _plain_selectors(css, _STRIKING))


def _plain_selectors(css: str, declaration: re.Pattern[str]) -> frozenset[str]:
    """Find the declarations first, and only then their rules: a page may carry a megabyte of others."""
    selectors: set[str] = set()
    depth = done = 0
    for found in declaration.finditer(css):
        depth += css.count("{", done, found.start()) - css.count("}", done, found.start())
        before, done = css[max(done, found.start() - _LONGEST_RULE) : found.start()], found.start()
        if depth == 1 and "{" in before:
            written = before.rpartition("{")[0].rpartition("}")[2].rpartition(";")[2]
            selectors.update(filter(_PLAIN.fullmatch, map(str.strip, written.split(","))))
    return frozenset(selectors)


@lru_cache(maxsize=2)
def _shown(css: str) -> frozenset[str]:
    """Return every class and id that is named by a rule which shows something."""
    rules = (rule for rule in css.split("}") if ("display" in rule or "visib" in rule) and _SHOWING.search(rule))
    selectors = " ".join(rule.rpartition("{")[0] for rule in rules)
    return frozenset(name.replace("\\", "") for name in _NAME.findall(selectors))
