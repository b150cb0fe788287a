"""XML: attributes and child elements are fields, and elements that repeat are a list."""

from collections import defaultdict
from collections.abc import Sequence

from lxml import etree

from turbo.convert.data.tree import MAX_DEPTH, OWN_TEXT, Node, Object, object_of, too_deep
from turbo.syntax import xmltree
from turbo.syntax.fieldpaths import USUAL_KEYS
from turbo.syntax.xmltree import local_name


def read_xml(text: str, keys: Sequence[str] = ()) -> Node:
    root = xmltree.parse(text.encode(), "charset=utf-8")
    lists = _lists(root, {*keys, *USUAL_KEYS})
    shapes: dict[tuple[str, ...], tuple[str, ...]] = {}

    def node(element: etree._Element, depth: int) -> Node:
        if depth >= MAX_DEPTH:
            raise too_deep()
        own_text = _text(element)
        pairs: list[tuple[str, Node]] = [(name.rpartition("}")[2], value) for name, value in element.items()]
        for name, children in _children(element).items():
            nodes = [node(child, depth + 1) for child in children]
            pairs.append((name, nodes if (local_name(element), name) in lists else nodes[0]))
        if not pairs:
            return own_text
        return object_of([(OWN_TEXT, own_text), *pairs] if own_text else pairs, shapes)

    return Object((local_name(root),), (node(root, 0),))


def _lists(root: etree._Element, keys: set[str]) -> set[tuple[str, str]]:
    """Return the pairs of parent and child names that are lists.

    A lone child with a key is one too, so that its paths stay the same when a second one arrives.
    """
    lists = set()
    for parent in root.iter(etree.Element):
        groups = _children(parent) if len(parent) else {}
        for name, (child, *others) in groups.items():
            if others or not keys.isdisjoint([*child.attrib, *(_children(child) if len(groups) == 1 else ())]):
                lists.add((local_name(parent), name))
    return lists


def _children(element: etree._Element) -> dict[str, list[etree._Element]]:
    groups = defaultdict(list)
    for child in element.iterchildren(etree.Element):
        groups[local_name(child)].append(child)
    return groups


def _text(element: etree._Element) -> str:
    """Return all text in an element that has text of its own, on one line.

    Its line breaks are only the file's layout.
    """
    mixed = (element.text or "").strip() or any((child.tail or "").strip() for child in element)
    return " ".join("".join(element.itertext()).split()) if mixed else ""
