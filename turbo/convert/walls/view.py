"""What a visitor sees of a short web page, the site's menus and banners aside."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby
from typing import NamedTuple

from turbo.convert.blocks import BREAK, Block, Box, Piece
from turbo.convert.html import parser
from turbo.convert.html.parser import Index, Node, get
from turbo.convert.html.zones.layout import Layout

_THEME = ("header", "aside", "footer", "dialog")
_THEME_ROLES = ("complementary", "contentinfo", "dialog", "alertdialog")
_NO_WORDS = ("img", "svg", "input", "button", "option", "iframe", "object", "embed")  # the walk gives their labels
_TYPED = ("", "text", "email", "tel", "number", "password")
_FIGURE = r"\b(?!40[134]\b|429\b|50\d\b|\d+ (?:se[ck][ou]nd|[mM]inut|hour|Stunde|heure|hora))\d"
_BANNER = ("cookie", "consent", "gdpr", "onetrust", "didomi")
_LONGEST_BANNER = 3000  # bytes
_LONGEST_LINE = 1000  # characters that are kept of a line, so that no pattern meets a huge one


class Line(NamedTuple):
    """The text of a block or a cell, up to a line break. It is as served, whatever `ignore_text` takes out."""

    text: str
    words: int  # outside links
    linked: int  # words inside links
    links: list[Node]
    block: Block


class View(NamedTuple):
    title: str
    headline: str  # the first heading that is not the site's name; empty if there is none
    lines: list[Line]  # all but the headline
    words: int  # outside links, the headline's included
    all_words: int
    fields: list[Node]  # what a visitor types into, search boxes aside
    buttons: list[Node]
    banners: list[Node]  # boxes that are named after cookies, and are left out of the above
    root: Node

    @property
    def prose(self) -> list[str]:
        """The lines that are more than links."""
        return [line.text for line in self.lines if line.words]

    @property
    def sentences(self) -> list[str]:
        return [sentence for text in self.prose for sentence in re.split(r"(?<=[.!?])\s+", text)]

    @property
    def has_figures(self) -> bool:
        """Whether the text has a number that the user may be watching, unlike a status code, a wait or a copyright."""
        stated = (text for text in self.prose if not re.search(r"(?i)©|copyright", text))
        return any(re.search(_FIGURE, text) for text in stated)

    def has(self, selector: str) -> bool:
        return self.root.css_first(selector) is not None


def of(root: Node, layout: Layout, most_words: int) -> View | None:
    """Return the view of a page, or None as soon as it proves to have more words than that."""
    area = area_of(root, layout.index)
    extent = next((box for box in layout.tagged("main") if box.node and box.node.mem_id == area.mem_id), layout.page)
    banners = [box for box in _within(extent, layout.called(_BANNER, any_case=True)) if _is_banner(box, layout)]
    may_be_theme = _within(extent, (*layout.tagged(*_THEME), *layout.with_role))
    apart = [*banners, *(box for box in may_be_theme if box.node and _is_theme(box.node))]
    if (folded := layout.tagged("details")) and root.css_first("#anubis_challenge"):
        apart += folded  # it makes a page long, unless it only explains a challenge
    is_apart = layout.covered(apart)
    blocks = [layout.blocks[place] for place in range(extent.start, extent.stop) if not is_apart[place]]
    if any(words > most_words for words in accumulate(map(_least_words, blocks))):
        return None
    lines = [line for block in blocks for line in _lines(block)]
    if (all_words := sum(line.words + line.linked for line in lines)) > most_words:
        return None
    headline = _headline(lines)
    banner_nodes = [box.node for box in banners if box.node]
    banner_ids = {node.mem_id for node in banner_nodes}
    inputs = [one for one in layout.inputs if _is_own(one, area, banner_ids)]
    return View(
        title=title_of(root),
        headline=headline.text if headline else "",
        lines=[line for line in lines if line is not headline],
        words=sum(line.words for line in lines),
        all_words=all_words,
        fields=list(filter(_is_field, inputs)),
        buttons=list(filter(_is_button, inputs)),
        banners=banner_nodes,
        root=root,
    )


def area_of(root: Node, index: Index) -> Node:
    """Trust `main` only if it has a heading, since the content may stand beside an empty one."""
    main = next(iter(index["main"]), None)
    return main if main and main.css_first("h1, h2") else root


def title_of(root: Node) -> str:
    return parser.title_of(root)[:_LONGEST_LINE]


def label_of(element: Node) -> str:
    return (" ".join(element.text(separator=" ").split()) or get(element, "value"))[:_LONGEST_LINE]


def _within(extent: Box, boxes: Iterable[Box]) -> list[Box]:
    return [box for box in boxes if extent.start <= box.start < box.stop <= extent.stop]


def _least_words(block: Block) -> int:
    """Count a block's words of several letters. This is far quicker than making its lines."""
    return 0 if block.kind == "control" else len([word for word in block.text.split() if len(word) > 1])


def _lines(block: Block) -> Iterator[Line]:
    for cell in block.pieces if block.kind != "control" else ():
        for is_break, run in groupby(cell, lambda piece: piece is BREAK):
            pieces = [piece for piece in run if not (piece.node and piece.node.tag in _NO_WORDS)]
            if not is_break and any(piece.text.strip() for piece in pieces):
                yield _line(pieces, block)


def _line(pieces: list[Piece], block: Block) -> Line:
    links = list(map(_link_around, pieces))
    words = _count(" ".join(piece.text for piece, link in zip(pieces, links, strict=True) if not link))
    linked = _count(" ".join(piece.text for piece, link in zip(pieces, links, strict=True) if link))
    text = " ".join("".join(piece.text for piece in pieces).split())[:_LONGEST_LINE]
    return Line(text, words, linked, [link for link in links if link], block)


def _link_around(piece: Piece) -> Node | None:
    """Return a piece's `a`, even if that leads nowhere, as one that a script answers does."""
    node = piece.node
    while node and node.tag != "a":
        node = node.parent
    return node


def _count(text: str) -> int:
    """Count words. A long run of a script that has no spaces counts as several, and a mere sign as none."""
    words = [word for word in text.split() if len(word) > 1 or word.isalnum()]
    return len(words) if text.isascii() else sum(1 + len(word) // 16 * 6 for word in words)


def _is_theme(element: Node) -> bool:
    return (element.tag in _THEME or get(element, "role") in _THEME_ROLES) and not element.css_first("main, h1")


def _is_banner(box: Box, layout: Layout) -> bool:
    if box.tag not in ("div", "section") or layout.holds(box, "h1", "main") or layout.size(box) > _LONGEST_BANNER:
        return False
    return any(line.words for block in layout.blocks_in(box) for line in _lines(block))


def _is_own(control: Node, area: Node, banners: set[int]) -> bool:
    """Whether a control stands in the page's own area, and neither in the theme nor in a banner."""
    for outer in parser.ancestors(control):
        if outer.mem_id == area.mem_id:
            return True
        if outer.mem_id in banners or _is_theme(outer):
            break
    return False


def _is_field(control: Node) -> bool:
    is_search = get(control, "name").lower() in ("q", "s", "query", "search")
    return control.tag == "input" and get(control, "type").lower() in _TYPED and not is_search


def _is_button(control: Node) -> bool:
    return control.tag == "button" or get(control, "type").lower() == "submit"


def _headline(lines: list[Line]) -> Line | None:
    """Return the highest heading. Many themes make one of the site's name, as a link or in the site's header."""
    headings = [line for level in (1, 2) for line in lines if line.block.level == level and line.words]
    below_header = (line for line in headings if not _is_in_site_header(line.block))
    return next(below_header, headings[0] if headings else None)


def _is_in_site_header(block: Block) -> bool:
    around = [box.node for box in block.around() if box.node]
    if any(one.tag in ("main", "article") for one in around):
        return False
    return any(one.tag == "header" and one.css_first("a") for one in around)
