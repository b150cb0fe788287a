"""HTML as the tree that a browser would build, where libxml2 builds another."""

import re

from lxml import etree

from turbo.convert import skeleton
from turbo.convert.html import open_divs
from turbo.system.errors import Failure

MAX_DEPTH = 2000  # libxml2's own limit, for the message

_METADATA = {"title", "meta", "link", "base", "style", "script", "noscript", "template"}
_VOID = ("wbr", "source", "track")


def parse(markup: bytes) -> etree._Element:
    """From UTF-8. The result always has a body, and all that a browser would show is inside it."""
    markup = skeleton.without_page_ends(markup)
    root, errors = _read(markup)
    if not len(root):  # libxml2 reads no further than `<html/>`, where a browser disregards the slash
        markup = re.sub(rb"(?i)(<html\b[^<>]*)/>", rb"\1>", markup)
        root, errors = _read(markup)
    if open_divs.are_likely(errors) and (mended := open_divs.closed(markup)) != markup:
        root, _ = _read(mended)
    for embed in list(root.iter("embed")):  # it names a document, so an empty twin takes its place
        embed.addprevious(etree.Element("embed", src=writable(embed.get("src", ""))))
        embed.tag = "wbr"
    etree.strip_tags(root, *_VOID)  # libxml2 gives them all that follows as children
    _gather_body(root)
    return root


def _read(markup: bytes) -> tuple[etree._Element, list[str]]:
    """Return libxml2's tree, and its messages about the slips that it read past."""
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    root = etree.fromstring(markup, parser)
    if root is None:
        raise Failure("the page has no text")
    if fatal := parser.error_log.filter_from_fatals():
        deep = "depth" in fatal[0].message
        raise Failure(f"the page nests over {MAX_DEPTH} levels deep" if deep else f"broken HTML: {fatal[0].message}")
    return root, [error.message for error in parser.error_log]


def imply_tbody(root: etree._Element) -> None:
    """Put the rows that stand directly in a table into a `tbody`."""
    for table in root.iter("table"):
        _wrap_runs(table, ("tr",), "tbody")


def imply_rows(root: etree._Element) -> None:
    """Put the cells that stand outside any row into one. Headers are often written `<thead><th>`."""
    for part in root.iter("table", "thead", "tbody", "tfoot"):
        _wrap_runs(part, ("td", "th"), "tr")


def _wrap_runs(parent: etree._Element, tags: tuple[str, ...], wrapper_tag: str) -> None:
    wrapper = None
    for child in list(parent):
        if child.tag in tags:
            if wrapper is None:
                child.addprevious(wrapper := etree.Element(wrapper_tag))
            wrapper.append(child)
        else:
            wrapper = None


def _gather_body(root: etree._Element) -> None:
    """Without a body tag, elements that libxml2 does not know stay in the head."""
    body = root.find("body")
    if body is None:
        body = etree.SubElement(root, "body")
    head = root.find("head")
    if head is None:
        root.insert(0, head := etree.Element("head"))
    strays = [child for child in head if child.tag not in _METADATA]
    if strays:
        whole = etree.SubElement(root, "body", {name: body.get(name, "") for name in ("id", "class") if body.get(name)})
        whole.extend([*strays, body])
        body.tag = "turbo-rest"
        etree.strip_tags(whole, "turbo-rest")
        body = whole
    body.extend([child for child in root if child is not head and child is not body])
    if head.find("title") is None:
        # Anything unexpected in the head ends it early, and the title lands in the body.
        titles = (title for title in body.iter("title") if next(title.iterancestors("svg", "math"), None) is None)
        if (title := next(titles, None)) is not None:
            title.addnext(rest := etree.Element("span"))
            pass_tail(title, rest)
            head.append(title)


def writable(text: str) -> str:
    """lxml reads control characters, but refuses to write them."""
    return re.sub("[\x00-\x08\x0e-\x1b\ufffe\uffff]", "", re.sub("[\x0b\x0c\x1c-\x1f]", " ", text))


def pass_tail(giver: etree._Element, taker: etree._Element) -> None:
    """Move the text that follows one element to the end of the text that follows another."""
    if giver.tail:
        taker.tail, giver.tail = writable((taker.tail or "") + giver.tail), None


def empty(element: etree._Element, *, seen: bool = True) -> None:
    """Remove all that an element holds. Its shell stays, for a dropped block or cell still parts the text around it."""
    element.clear(keep_tail=True)
    if not seen or element.tag in ("br", "hr", "q"):
        element.tag = "span"
