"""HTML as the tree that a browser builds. lexbor follows the standard, so broken markup needs no repair of ours."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from turbo.convert import text
from turbo.syntax import urls
from turbo.system.errors import Failure

Node = LexborNode  # `==` on two nodes compares their markup, so sets and comparisons use their `mem_id`
Index = dict[str, list[Node]]  # elements by their tag, in the page's order

MAX_DEPTH = 2000
_INDEXED = ("foreignObject", "h1", "main", "meta", "script", "style", "text")
_MANY_TAGS = 10 * MAX_DEPTH
_NEEDS_NO_END = r"p|li|d[dt]|t[dhr]|opt\w+|r[pt]|[bh]r|wbr|img|input|meta|link|area|col|source|a|path|use|rect|circle"
_TAG = re.compile(rf"(?i)<(/?)(?!(?:{_NEEDS_NO_END})\b)[a-z][^<>]*+(?<!/)>".encode())


def parse(markup: bytes) -> Node:
    """Return the `html` element of markup in UTF-8, as it stands once the page has loaded."""
    if markup.count(b"<") > _MANY_TAGS and _count_open_tags(markup) > _MANY_TAGS:
        raise too_deep()  # the parser's time grows with the square of the depth
    root = LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS).root
    assert root  # the parser implies one
    if tagged(root, "template"):
        _attach_shadow_roots(root)
        _place_streamed(root)
    return root


def too_deep() -> Failure:
    return Failure(f"the page nests over {MAX_DEPTH} levels deep")


def title_of(root: Node) -> str:
    """Return the window's title. Anything unexpected in the head ends it early, so the title may be in the body."""
    title = root.css_first("title:not(svg *, math *)")
    return text.one_line(title.text()) if title else ""


def base_of(root: Node, url: str) -> str:
    """Return what the page's links are relative to."""
    written = next(filter(None, (get(base, "href") for base in tagged(root, "base"))), "")
    address = urls.resolve(url, written) if written else url
    return address if urls.is_web(address) else url


def tagged(root: Node, tag: str) -> list[Node]:
    """Return all the page's elements of one tag."""
    return root.parser.tags(tag)


def index_of(root: Node) -> Index:
    """Return the elements that rules look for all over a page. One search for all takes little longer than for one."""
    index: Index = defaultdict(list)
    for element in root.css(", ".join(_INDEXED)):
        index[element.tag or ""].append(element)
    return index


def get(node: Node, name: str) -> str:
    """Return the value of an attribute, or an empty string."""
    return node.attrs.sget(name, "")


def ancestors(node: Node) -> Iterator[Node]:
    """Yield the elements around a node, the nearest first."""
    parent = node.parent
    while parent and parent.is_element_node:
        yield parent
        parent = parent.parent


def neighbour(node: Node, *, preceding: bool) -> Node | None:
    """Return the element before or after a node, among its siblings."""
    other = node.prev if preceding else node.next
    while other and not other.is_element_node:
        other = other.prev if preceding else other.next
    return other


def words_in(markup: str) -> str:
    """Return the text of a page that stands in an attribute."""
    page = LexborHTMLParser(markup)
    page.strip_tags(["script", "style"])
    return page.text(separator=" ")


def size(node: Node) -> int:
    """Count the bytes of an element's text, white space and scripts aside."""
    whole = text.size(node.text())
    if not whole or not any(child.is_element_node for child in node.iter()):
        return whole
    return whole - sum(text.size(one.text()) for one in node.css("script, style, title, desc"))


def _count_open_tags(markup: bytes) -> int:
    tags = Counter(_TAG.findall(markup))
    return tags[b""] - tags[b"/"]


def _attach_shadow_roots(root: Node) -> None:
    """Put the content of each declared shadow root in the place of its template. It may declare more of them."""
    waiting = root.css("template[shadowrootmode]")
    while waiting:
        template = waiting.pop()
        for child in list(template.template_fragments()[0].iter(include_text=True)):
            template.insert_before(child, move=True)
            if child.is_element_node and (placed := template.prev):
                waiting += placed.css("template[shadowrootmode]")


def _place_streamed(root: Node) -> None:
    """React sends the slow parts of a page last and hidden, and a script moves each to the mark that waits for it."""
    marks = root.css("template[id^='B:'], template[id^='P:']")
    parts = {get(part, "id")[2:]: part for part in root.css("div[id^='S:']")} if marks else {}
    for mark in marks:
        part = parts.pop(get(mark, "id")[2:], None)
        if part and all(one.mem_id != part.mem_id for one in ancestors(mark)):
            if "hidden" in part.attrs:
                del part.attrs["hidden"]
            mark.insert_before(part, move=True)
