"""A copy of a parsed page as lxml's tree, for XPath. lxml's own parser would build another tree of the same markup."""

import re

from lxml import etree

from turbo.convert.html import parser
from turbo.convert.html.parser import Node

_NAME = re.compile(r"(?a)[A-Za-z_][\w.-]*")  # lxml takes no other


class Mirror:
    def __init__(self, page: Node) -> None:
        self.root = etree.Element("html", _attributes(page))
        self._elements = {self.root: page}
        self._texts: dict[tuple[etree._Element, bool], list[Node]] = {}  # by their element, and whether they follow it
        waiting = [(self.root, page, 0)]
        while waiting:
            copy, node, depth = waiting.pop()
            if depth > parser.MAX_DEPTH:
                raise parser.too_deep()
            waiting += [(*pair, depth + 1) for pair in self._copy_children(copy, node)]
        for (element, is_tail), nodes in self._texts.items():
            setattr(element, "tail" if is_tail else "text", writable("".join(one.text() for one in nodes)))

    def original(self, element: etree._Element) -> Node:
        return self._elements[element]

    def original_texts(self, element: etree._Element, *, is_tail: bool) -> list[Node]:
        """Return the nodes that make up an element's text, or the text that follows it."""
        return self._texts.get((element, is_tail), [])

    def _copy_children(self, copy: etree._Element, node: Node) -> list[tuple[etree._Element, Node]]:
        children, last = [], copy
        for child in node.iter(include_text=True):
            if child.is_text_node:
                self._texts.setdefault((last, last is not copy), []).append(child)
            elif child.is_element_node:
                tag = (child.tag or "").lower()
                last = etree.SubElement(copy, tag if _NAME.fullmatch(tag) else "span", _attributes(child))
                self._elements[last] = child
                children.append((last, child))
        return children


def writable(text: str) -> str:
    """Return the text without the control characters that lxml refuses."""
    return re.sub("[\x00-\x08\x0e-\x1b\ufffe\uffff]", "", re.sub("[\x0b\x0c\x1c-\x1f]", " ", text))


def _attributes(node: Node) -> dict[str, str]:
    return {name: writable(value or "") for name, value in node.attributes.items() if _NAME.fullmatch(name)}
