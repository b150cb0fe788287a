"""Which part of a page is read: what `select` names, or else the body, less what `ignore` names."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from turbo.convert.body import Rules
from turbo.convert.html import parser
from turbo.convert.html.parser import Node
from turbo.syntax import selectors
from turbo.system.errors import Failure

if TYPE_CHECKING:
    from turbo.convert.html.mirror import Mirror

_ROW_IN_TABLE = re.compile(r"(>\s*|(?<!/)/)(tr\b)")

Place = tuple[int, str]  # a node's `mem_id`, and the name of one of its attributes or ""


class Value(NamedTuple):
    """An attribute or a piece of text, which only an XPath can name."""

    text: str
    nodes: Sequence[Node] = ()  # the attribute's element, or the nodes of the text
    attribute: str = ""


class Selection(NamedTuple):
    parts: Sequence[Node | str] = ()  # the outermost elements in the page's order, and then the values
    spared: frozenset[int] = frozenset()  # the elements that are read whatever they are, by their `mem_id`


class Matcher:
    """Finds what selectors name in one page."""

    def __init__(self, root: Node) -> None:
        self._root = root

    def matches(self, selector: str) -> list[Node | Value]:
        """A selector may come from the page's source, which leaves out the `tbody` that the parser implies."""
        found = self._matches(selector)
        with_tbody = _ROW_IN_TABLE.sub(r"\1tbody\1\2", selector)
        return found or (self._matches(with_tbody) if with_tbody != selector else [])

    def _matches(self, selector: str) -> list[Node | Value]:
        try:
            path = selectors.as_xpath(selector)
            if path is None:
                return list({node.mem_id: node for node in self._root.css(selector)}.values())
            found = selectors.run(path, self.mirror.root)
        except ValueError as error:
            raise Failure(f'"{selector}" is no selector for a web page: {error}') from None
        return [self._value(one) if isinstance(one, str) else self.mirror.original(one) for one in found]

    def _value(self, match: str) -> Value:
        from lxml.etree import _ElementUnicodeResult

        if not isinstance(match, _ElementUnicodeResult) or (owner := match.getparent()) is None:
            return Value(match)
        if match.attrname:
            return Value(str(match), [self.mirror.original(owner)], match.attrname)
        return Value(str(match), self.mirror.original_texts(owner, is_tail=match.is_tail))

    @cached_property
    def mirror(self) -> "Mirror":
        from turbo.convert.html.mirror import Mirror

        return Mirror(self._root)


def apply(root: Node, rules: Rules) -> Selection:
    """Empty what `ignore` names, and return what `select` names. Both see the page as served."""
    matcher = Matcher(root)
    named, ignored = ([one for rule in each for one in matcher.matches(rule)] for each in (rules.select, rules.ignore))
    gone = {place for match in ignored for place in _places(match)}
    selection = _selection(root, named, gone) if named else Selection()
    for match in ignored:
        _forget(match, selection.spared)
    return selection


def quoted(select: Sequence[str]) -> str:
    return ", ".join(f'"{selector}"' for selector in select)


def _places(match: Node | Value) -> set[Place]:
    return (
        {(node.mem_id, match.attribute) for node in match.nodes} if isinstance(match, Value) else {(match.mem_id, "")}
    )


def _unless_ignored(value: Value, gone: set[Place]) -> str:
    around = ((one.mem_id, "") for node in value.nodes for one in (node, *parser.ancestors(node)))
    return value.text if not gone or (gone.isdisjoint(_places(value)) and gone.isdisjoint(around)) else ""


def _selection(root: Node, named: list[Node | Value], gone: set[Place]) -> Selection:
    elements = (one for one in named if not isinstance(one, Value))
    by_id = {node.mem_id: node for one in elements for node in (one.css("body") if one.tag == "html" else [one])}
    parts: list[Node | str] = []
    spared = set(by_id)
    for node in (one for one in root.traverse() if one.mem_id in by_id) if len(by_id) > 1 else by_id.values():
        around = [one.mem_id for one in parser.ancestors(node)]
        if outer := [depth for depth, one in enumerate(around) if one in by_id]:
            spared.update(around[: outer[0]])
        elif node.tag in ("meta", "input", "title"):
            words = parser.get(node, "content") or parser.get(node, "value") or node.text()
            parts.append(_unless_ignored(Value(words, [node]), gone))
        else:
            parts.append(node)
    parts += [_unless_ignored(one, gone) for one in named if isinstance(one, Value)]
    return Selection(parts, frozenset(spared))


def _forget(match: Node | Value, spared: frozenset[int]) -> None:
    if not isinstance(match, Value):
        for node in [match, *(one for one in (match.traverse() if spared else ()) if one.mem_id in spared)]:
            _empty(node)
        return
    for node in match.nodes:
        if not match.attribute:
            node.decompose()
        elif match.attribute in node.attrs:
            del node.attrs[match.attribute]


def _empty(element: Node) -> None:
    """Remove all that an element holds. Its shell stays, since a block or a cell still parts the text around it."""
    for child in list(element.iter(include_text=True)):
        child.decompose(recursive=False)
    for name in element.attributes:
        del element.attrs[name]
