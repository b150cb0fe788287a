"""What a page's own `style` elements hide, strike through or letter, outside any `@media`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import takewhile

from selectolax.lexbor import SelectolaxError

from turbo.convert.blocks import Attributes
from turbo.convert.html import counters, parser
from turbo.convert.html.parser import Node

_COMMENT = re.compile(r"(?s)/\*.*?(?:\*/|$)")
_HIDING = (re.compile(r"display\s*:\s*none"), re.compile(r"visibility\s*:\s*hidden"))  # apart, they are found faster
_SHOWING = re.compile(r"display\s*:\s*+(?!none)|visibility\s*:\s*visible")
_STRIKING = re.compile("line-through")
_LIST_STYLE = re.compile(r"list-style(?:-type)?\s*:[^;}]*")
_MARK = re.compile(r"content\s*:[^;}]{0,200}?counters?\([^;}]*")
_RESET, _INCREMENT = (re.compile(rf"counter-{verb}\s*:[^;}}]*") for verb in ("reset", "increment"))
_MARKER = re.compile(r"::?(?:before|marker)$")
_NAME = re.compile(r"[.#](?:[\w-]|\\.)+")
_PLAIN = re.compile(r"[.#][\w-]+")
_LONGEST_RULE = 5000  # characters that are searched for a declaration's selectors
_MOST_RULES = 500  # for lists; each is matched against the whole page


class Sheet:
    """The styles that hold on every screen, where scripts run. Only a plain class or id hides or strikes through."""

    def __init__(self, root: Node, styles: list[Node]) -> None:
        self._root = root
        self._css, self._hiding, self._striking = _parsed("".join(one.text() for one in styles if _always_holds(one)))
        self.classes, self.ids = ({one[1:] for one in self._hiding | self._striking if one[0] == sign} for sign in ".#")

    def hides(self, attributes: Attributes) -> bool:
        """Whether a rule hides the element, and none could show it again, be it on another screen or on a click."""
        names = names_of(attributes)
        if self._hiding.isdisjoint(names) or _SHOWING.search(attributes.get("style") or ""):
            return False
        return _shown(self._css).isdisjoint(names)

    def strikes(self, attributes: Attributes) -> bool:
        return not self._striking.isdisjoint(names_of(attributes))

    @cached_property
    def may_letter(self) -> bool:
        """Whether a rule may give letters or Roman numerals to a list that has no order of its own."""
        return "-alpha" in self._css or "-roman" in self._css or "-latin" in self._css

    def list_style_of(self, node: Node) -> str:
        """Return the `list-style` that holds for a list or an item, if any does."""
        return self._list_styles.get(node.mem_id, "")

    def mark_of(self, item: Node) -> tuple[str, counters.Values]:
        """Return the `content` with which a rule puts counters before an item, if any does, and their values there."""
        content = self._marks.get(item.mem_id, "")
        return content, self._counters[item.mem_id] if content else {}

    @cached_property
    def _list_styles(self) -> dict[int, str]:
        return self._cascade(_LIST_STYLE)

    @cached_property
    def _marks(self) -> dict[int, str]:
        return self._cascade(_MARK) if "counter-" in self._css or "(list-item" in self._css else {}

    @cached_property
    def _counters(self) -> dict[int, counters.Values]:
        return counters.values_at(self._root, set(self._marks), self._cascade(_RESET), self._cascade(_INCREMENT))

    def _cascade(self, declaration: re.Pattern[str]) -> dict[int, str]:
        """Return the value that wins for each element, by its `mem_id`. What stands before one counts as its own."""
        rules = [
            rule for rule in _rules(self._css, declaration) if self._names_in_use.issuperset(_NAME.findall(rule[0]))
        ]
        winners: dict[int, str] = {}
        for selector, written in sorted(rules, key=_weight)[-_MOST_RULES:]:
            with suppress(SelectolaxError):  # a browser passes over such a rule too
                matches = self._root.css(_MARKER.sub("", selector))
                winners |= dict.fromkeys((one.mem_id for one in matches), written.partition(":")[2].partition("!")[0])
        return winners

    @cached_property
    def _names_in_use(self) -> set[str]:
        """The classes and ids of lists, their items and what is around them. Most rules name others."""
        query = "*" if "counter-" in self._css else "ol, ul, li" if self.may_letter else "ol, ol > li"
        elements = {one.mem_id: one for one in self._root.css(query)}
        for element in list(elements.values()):
            for outer in takewhile(lambda one: one.mem_id not in elements, parser.ancestors(element)):
                elements[outer.mem_id] = outer
        return {name for one in elements.values() for name in names_of(one.attributes)}


def _always_holds(style: Node) -> bool:
    is_for_screen = parser.get(style, "media") in ("all", "screen", "")
    return is_for_screen and not any(one.tag == "noscript" for one in parser.ancestors(style))


def names_of(attributes: Attributes) -> list[str]:
    """Return the plain selectors that match an element."""
    return [f"#{attributes.get('id')}", *[f".{name}" for name in (attributes.get("class") or "").split()]]


@lru_cache(maxsize=2)  # the pages of one site mostly share their styles
def _parsed(css: str) -> tuple[str, frozenset[str], frozenset[str]]:
    """Return the sheet without its comments, and the plain selectors that hide, and those that strike through."""
    css = _COMMENT.sub("", css) if "/*" in css else css

    def plain(*declarations: re.Pattern[str]) -> frozenset[str]:
        return frozenset(
            selector for one in declarations for selector, _ in _rules(css, one) if _PLAIN.fullmatch(selector)
        )

    return css, plain(*_HIDING), plain(_STRIKING)


def _rules(css: str, declaration: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    """Yield each selector that has such a declaration, with it.

    The declarations are found first, and only then their rules: a page may carry a megabyte of others.
    """
    depth = done = 0
    for found in declaration.finditer(css):
        depth += css.count("{", done, found.start()) - css.count("}", done, found.start())
        before, done = css[max(done, found.start() - _LONGEST_RULE) : found.start()], found.start()
        if depth == 1 and "{" in before:
            written = before.rpartition("{")[0].rpartition("}")[2].rpartition(";")[2]
            yield from ((selector.strip(), found[0]) for selector in written.split(","))


def _weight(rule: tuple[str, str]) -> tuple[bool, int, int, int]:
    """Return what decides between two rules for one element: importance, and then how specific the selector is."""
    selector, declaration = rule
    classes, tags = (len(re.findall(pattern, selector)) for pattern in (r"[.\[:]", r"(?:^|[\s>+~])[a-z]"))
    return "!important" in declaration, selector.count("#"), classes, tags


@lru_cache(maxsize=2)
def _shown(css: str) -> frozenset[str]:
    """Return every class and id that is named by a rule which shows something."""
    rules = (rule for rule in css.split("}") if ("display" in rule or "visib" in rule) and _SHOWING.search(rule))
    selectors = " ".join(rule.rpartition("{")[0] for rule in rules)
    return frozenset(name.replace("\\", "") for name in _NAME.findall(selectors))
