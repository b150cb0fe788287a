"""Joining the parts of a web page or of XML. What a later part adds is put where the first has its like.

So the frame that every part repeats stands once, and the entries make one list. A wrong guess misplaces or repeats
text, but an element is left out only if the first part has the same text and links.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby

from lxml import etree

from turbo.convert.body import Body
from turbo.convert.data.tree import MAX_DEPTH
from turbo.convert.html import parser
from turbo.convert.html.mirror import Mirror, writable
from turbo.syntax import urls, xmltree
from turbo.syntax.encoding import markup_in_utf8

Element = etree._Element

_LOOSE_TEXT = "turbo-text"
_ENTRIES = {"li", "dt", "dd", "tr", "p", "h1", "h2", "h3", "h4", "h5", "h6", "pre", "blockquote", "br", "hr"}
_ENTRIES |= {"a", "span", "b", "strong", "i", "em", _LOOSE_TEXT}
_ADDRESSES = etree.XPath("descendant-or-self::*/@href | descendant-or-self::*/@src")
_VALUES = etree.XPath("descendant-or-self::*/@*")
_TEXTS = etree.XPath("descendant::text()[not(parent::script or parent::style)]")


def web_page(parts: list[Body]) -> bytes:
    pages = [parser.parse(markup_in_utf8(part.data, part.content_type)) for part in parts]
    roots = [Mirror(page).root for page in pages]
    later_urls = {part.url for part in parts[1:]}
    all_urls = later_urls | {parts[0].url}
    for page, root, part in zip(pages, roots, parts, strict=True):
        _settle_links(root, parser.base_of(page, part.url), later_urls if root is roots[0] else all_urls)
    for root in roots[1:]:
        etree.strip_elements(root, "script", with_tail=False)
    first, *later = (root.findall("body")[0] for root in roots)
    _merge(first, later, _ADDRESSES)
    etree.strip_tags(first, _LOOSE_TEXT)
    return etree.tostring(roots[0], method="html", encoding="utf-8", doctype="<!doctype html>")


def xml(parts: list[Body]) -> bytes:
    first, *later = (xmltree.parse(part.data, part.content_type) for part in parts)
    _merge(first, later, _VALUES)
    etree.strip_tags(first, _LOOSE_TEXT)
    return etree.tostring(first, encoding="utf-8", xml_declaration=True)


def _settle_links(root: Element, base: str, part_urls: set[str]) -> None:
    """Make addresses absolute, since the parts have different bases, and drop the links from part to part."""
    for element in root.xpath("body//*[@href or @src]"):
        name = "href" if "href" in element.attrib else "src"
        if (written := element.get(name)).startswith("#"):
            continue
        element.set(name, url := writable(urls.resolve(base, written)))
        if element.tag == "a" and urls.without_tracking(url) in part_urls:
            element.tag = "turbo-pager"
    etree.strip_elements(root, "turbo-pager", with_tail=False)


def _merge(first: Element, later: list[Element], attributes: etree.XPath, depth: int = 0) -> None:
    """Move into `first` what its counterparts in the later parts add to it.

    The `attributes` are those that tell two elements with the same text apart.
    """

    def mark(element: Element) -> object:
        return element.tag, *"".join(_TEXTS(element)).split(), *attributes(element)

    own = _children(first)
    own_marks = list(map(mark, own))
    counterparts, additions = defaultdict[int, list[Element]](list), defaultdict[int, list[Element]](list)
    for other in later:
        children = _children(other)
        places = _twins(own, own_marks, children, list(map(mark, children)))
        boxes = _boxes(own, children, places) if depth < MAX_DEPTH else {}
        for at, place in boxes.items():
            counterparts[place].append(children[at])
        for place, run in _runs(own, children, places | boxes):
            additions[place] += run
    for place, others in counterparts.items():
        _merge(own[place], others, attributes, depth + 1)
    first[:] = additions[-1] + [one for place, child in enumerate(own) for one in (child, *additions[place])]


def _children(parent: Element) -> list[Element]:
    """Return the children, after making one of each piece of text that stands between them."""
    children = []
    for holder, text in [(None, parent.text), *((child, child.tail) for child in parent)]:
        if holder is not None:
            children.append(holder)
        if text and text.strip():
            children.append(etree.Element(_LOOSE_TEXT))
            children[-1].text = writable(text)
            if holder is None:
                parent.text = None
            else:
                holder.tail = None
    return children


def _kind(element: Element) -> str:
    """Return what an element shares with its like. Numbers are left out, since they count entries and parts."""
    return re.sub(r"\d+", "", f"{element.get('id', '')} {element.get('class', '')} ") + str(element.tag)


def _twins(own: list[Element], own_marks: list[object], children: list[Element], marks: list[object]) -> dict[int, int]:
    """Return the children that only repeat the first part, each with the place of its twin.

    Two entries may well read the same. So an entry is a repeat only at the top, as a table's header is, or if all of
    its kind are, as the paragraphs around a list.
    """
    by_mark, twins = {mark: place for place, mark in enumerate(own_marks)}, dict[int, int]()
    ours, theirs = _by_kind(own, own_marks), _by_kind(children, marks)
    framing = {kind for kind, each in theirs.items() if each == ours.get(kind) and len(set(each)) == len(each)}
    for at, (child, mark) in enumerate(zip(children, marks, strict=True)):
        if len(twins) == at and own_marks[at : at + 1] == [mark]:
            twins[at] = at
        elif mark in by_mark and (child.tag not in _ENTRIES or _kind(child) in framing):
            twins[at] = by_mark[mark]
    return twins


def _by_kind(elements: list[Element], marks: list[object]) -> dict[str, list[object]]:
    grouped = defaultdict[str, list[object]](list)
    for element, mark in zip(elements, marks, strict=True):
        grouped[_kind(element)].append(mark)
    return grouped


def _boxes(own: list[Element], children: list[Element], twins: dict[int, int]) -> dict[int, int]:
    """Return the children that hold more of what one child of the first part holds, each with that one's place."""
    boxes: dict[int, int] = {}
    for name in (_kind, lambda element: str(element.tag)):
        taken = twins | boxes
        theirs, ours = _sole_boxes(children, set(taken), name), _sole_boxes(own, set(taken.values()), name)
        boxes |= {at: ours[key] for key, at in theirs.items() if key in ours}
    return boxes


def _sole_boxes(elements: list[Element], taken: set[int], name: Callable[[Element], str]) -> dict[str, int]:
    """Return the place of each free box that is the only one of its name."""
    free = [(name(element), at) for at, element in enumerate(elements) if at not in taken and _is_box(element)]
    counts = Counter(key for key, _ in free)
    return {key: at for key, at in free if counts[key] == 1}


def _is_box(element: Element) -> bool:
    if element.tag == "tr":  # a row is an entry, unless the table lays the page out
        return next(element.iter("table", "ul", "ol"), None) is not None
    return len(element) > 0 and element.tag not in _ENTRIES


def _runs(own: list[Element], children: list[Element], places: dict[int, int]) -> Iterator[tuple[int, list[Element]]]:
    """Yield each run of new children, with the place in the first part after which it belongs."""
    kinds = [_kind(element) for element in own]
    counts = Counter(kinds)
    for is_new, group in groupby(range(len(children)), lambda at: at not in places):
        if is_new:
            run = list(group)
            after, before = places.get(run[0] - 1, -1), places.get(run[-1] + 1, len(own))
            new_kinds = {_kind(children[at]) for at in run}
            listed = (at for at in range(before - 1, after, -1) if kinds[at] in new_kinds and counts[kinds[at]] > 1)
            yield next(listed, max(before - 1, after)), [children[at] for at in run]
