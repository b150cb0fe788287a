"""The one walk through a page's tree, which gives its blocks and boxes. Every later rule reads those."""

import re
import sys
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple

from turbo.convert import text
from turbo.convert.blocks import BREAK, Attributes, Block, Box, Container, Piece
from turbo.convert.html import controls, links, parser, tables, times, visibility
from turbo.convert.html.flow import Flow, Mode
from turbo.convert.html.links import Addresses
from turbo.convert.html.looks import Looks
from turbo.convert.html.numbering import Numbering
from turbo.convert.html.parser import Node
from turbo.convert.html.selection import Selection
from turbo.convert.html.stylesheet import Sheet
from turbo.model.units import BULLET, QUOTE
from turbo.syntax import clauses, money

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_LISTS = ("ul", "ol", "menu", "dir")
_BREAKING = frozenset({
    *_HEADINGS, *_LISTS, "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details",
    "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup", "hr",
    "legend", "li", "main", "nav", "option", "p", "pre", "search", "section", "summary", "table", "tbody", "td",
    "tfoot", "th", "thead", "tr", "xmp",
})  # fmt: skip
_UNSEEN = frozenset({
    None, "-comment", "script", "style", "template", "title", "meta", "link", "canvas", "noframes", "noembed", "video",
    "audio", "map", "datalist", "rp", "annotation", "annotation-xml", "textarea", "source",
})  # fmt: skip
_NO_TEXT = frozenset({"svg", "iframe", "object", "embed", "noscript", "select", "button", "input"})  # as a rule
_DOUBTFUL = frozenset({"nav", "search", "dialog"})
_STYLES = dict.fromkeys(("code", "kbd", "tt", "samp"), "code") | dict.fromkeys(("del", "s", "strike"), "struck")
_LANGUAGE = re.compile(r"\blang(?:uage)?-([\w+#-]+)")
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_FRAMES = 4  # of Python's stack, for each level of the tree


class Walked(NamedTuple):
    blocks: list[Block]
    boxes: list[Box]  # each after those that it holds, so the last is the page; a menu has one, without blocks
    inputs: list[Node]  # the fields and buttons that a visitor sees, outside menus


def walk(root: Node, selection: Selection, addresses: Addresses, now: datetime | None) -> Walked:
    """Walk what is selected of a page, or else its body. The blocks are yet to be settled."""
    walker, limit = _Walker(root, selection, addresses, now), sys.getrecursionlimit()
    sys.setrecursionlimit(limit + _FRAMES * parser.MAX_DEPTH)
    try:
        walker.parts(selection.parts or ())
    finally:
        sys.setrecursionlimit(limit)
    return Walked(walker.blocks, walker.boxes, walker.inputs)


class _Walker(Flow):
    def __init__(self, root: Node, selection: Selection, addresses: Addresses, now: datetime | None) -> None:
        super().__init__()
        self.inputs: list[Node] = []
        self._root, self._spared, self._addresses, self._now = root, selection.spared, addresses, now
        self._sheet = Sheet(root)
        self._sight, self._looks = visibility.Sight(root, self._sheet), Looks(self._sheet)
        self._depth = self._tables = 0
        self._list: Numbering | None = None
        self._grid: tables.Grid | None = None  # of the table at hand, if that holds data

    def parts(self, parts: Sequence[Node | str]) -> None:
        body = None if parts else self._root.css_first("body")
        if body:
            self._children(body)
        for part in parts:
            if isinstance(part, str):
                self.add(part)
            else:
                self._element(part, part.tag or "")
            self.part()
        self.part()
        self.enclose("body", body.attributes if body else {}, body, 0, 0)

    def _children(self, parent: Node, _: Attributes | None = None) -> None:
        self._depth += 1
        if self._depth > parser.MAX_DEPTH:
            raise parser.too_deep()
        node = parent.first_child
        while node is not None:
            tag = node.tag
            if tag == "-text":
                words = node.text_content or ""
                if self.pieces or not words.isspace() or self.mode == "code":  # as `add` does, less the call
                    self.pieces.append(Piece(words, self.link, self.style, "", node, self.is_bold))
            elif tag not in _UNSEEN or (self._spared and node.mem_id in self._spared):
                self._element(node, tag or "")
            node = node.next
        self._depth -= 1

    def _element(self, node: Node, tag: str) -> None:
        attributes = node.attributes
        look = self._looks.of(attributes) if attributes else None
        if self._spared and node.mem_id in self._spared:
            tag = "div" if tag in _UNSEEN or tag in _NO_TEXT else tag
        elif ((look and look.is_doubtful) or tag in _DOUBTFUL) and self._passes_over(node, tag, attributes):
            return
        is_breaking = tag in _BREAKING
        if is_breaking and self.pieces:
            self.part()
        earlier = bool(self.pieces)  # the text before an inline element becomes the first block within it
        start, first_loose = len(self.blocks) + earlier, len(self.loose) + earlier
        if name := attributes.get("id"):
            self.anchors.append(name)
        read = _READERS.get(tag, _Walker._children)
        if look and (look.is_struck or look.is_bold):
            outer = self.style, self.is_bold
            self.style, self.is_bold = "struck" if look.is_struck else self.style, self.is_bold or look.is_bold
            read(self, node, attributes)
            self.style, self.is_bold = outer
        else:
            read(self, node, attributes)
        if is_breaking and self.pieces:
            self.part()
        if len(self.loose) > first_loose:
            self.enclose(tag, attributes, node, start, first_loose)

    def _passes_over(self, node: Node, tag: str, attributes: Attributes) -> bool:
        """Deal with an element that is not read as it stands: a menu, a hidden one or a masked address."""
        if self._sight.is_menu(node, attributes):
            self.part()
            if self.mode == "blocks":
                self.enclose(tag, attributes, node, len(self.blocks), len(self.loose))
            return True
        if self._sight.hides(node, attributes):
            return True
        if self._addresses.quiet and (address := links.unmasked(attributes.get("data-cfemail") or "")):
            self.add(address, node)
            return True
        return False

    def _gathered(self, node: Node, mode: Mode) -> list[Piece]:
        """Return all the text in an element as the pieces of one cell, or of one block of code."""
        outer = self.pieces, self.mode
        self.pieces, self.mode = [], mode
        self._children(node)
        gathered = self.pieces
        self.pieces, self.mode = outer
        return gathered

    # Blocks

    def _heading(self, node: Node, _: Attributes) -> None:
        outer, self.level = self.level, _HEADINGS[node.tag or ""]
        self._children(node)
        self.part()
        self.level = outer

    def _rule(self, _: Node, __: Attributes) -> None:
        if self.mode == "blocks":
            self.put(Block("rule", []))

    def _code_block(self, node: Node, attributes: Attributes) -> None:
        if self.mode != "blocks":
            self._children(node)
            return
        inner = (parser.get(child, "class") for child in node.iter() if child.tag == "code")
        language = _LANGUAGE.search(" ".join([attributes.get("class") or "", *inner]))
        self.put(Block("code", [self._gathered(node, "code")], language=language[1] if language else ""))

    def _quote(self, node: Node, _: Attributes) -> None:
        self._contained(node, Container(QUOTE))

    def _items(self, node: Node, attributes: Attributes) -> None:
        outer, self._list = self._list, Numbering(node, attributes, self._sheet)
        start = len(self.blocks)
        self._children(node)
        self._list = outer
        if node.tag == "ol":
            _unmark_typed(self.blocks[start:], len(self.containers))

    def _item(self, node: Node, attributes: Attributes) -> None:
        item = self._list.next_item(node, attributes) if self._list else Container(BULLET)
        if self.mode == "cell" and node.text().strip():
            self.pieces += [BREAK, Piece(f"{item.mark} ")]
        self._contained(node, item)

    def _contained(self, node: Node, container: Container) -> None:
        self.containers.append(container)
        self._children(node)
        self.part()
        self.containers.pop()

    # Tables

    def _table(self, node: Node, _: Attributes) -> None:
        outer, self._grid = self._grid, None
        if self.mode == "blocks" and tables.holds_data(node):
            self._tables += 1
            self._grid = tables.Grid(self._tables)
        self._children(node)
        self._grid = outer

    def _row(self, node: Node, _: Attributes) -> None:
        if not (grid := self._grid):
            self._children(node)
            return
        grid.start_row()
        self._children(node)
        is_in_head = bool(node.parent and node.parent.tag == "thead")
        self.put(Block("row", grid.cells, table=grid.number, is_header=is_in_head or grid.has_only_headers))

    def _cell(self, node: Node, attributes: Attributes) -> None:
        if not self._grid:
            self._children(node)
            return
        pieces = self._gathered(node, "cell")
        if not pieces and node.first_child and (icon := tables.icon_in(node)):
            pieces = [Piece(icon, self.link, node=node)]
        self._grid.add(pieces, node.tag, attributes)

    # Within a line

    def _link(self, node: Node, attributes: Attributes) -> None:
        href = attributes.get("href") or ""
        if name := attributes.get("name"):
            self.anchors.append(name)
        if "#" in href and links.is_permalink(node):
            return
        outer, self.link = self.link, self._addresses.of_link(attributes)
        blocks, pieces = len(self.blocks), len(self.pieces)
        self._children(node)
        has_words = "".join([one.text for one in self.pieces[pieces:]]).strip()
        if not has_words and links.DOCUMENT.search(href) and len(self.blocks) == blocks:
            self.add(attributes.get("aria-label") or attributes.get("title") or "Download", node)
        self.link = outer

    def _image(self, node: Node, attributes: Attributes) -> None:
        if self.mode == "code":
            return
        if not (alt := text.one_line(attributes.get("alt") or "")):
            is_icon = self.pieces and self.pieces[-1] is not BREAK
            is_thumbnail = self.link and not links.IMAGE.search(self.link)
            if not (is_icon or is_thumbnail):
                self.add_unprinted("picture", [Piece("", node=node)])
        elif address := self._addresses.of_image(node, attributes):
            self.pieces.append(Piece(alt, self.link, "", address, node))
        else:
            self.add(f" {alt} ", node)

    def _drawing(self, node: Node, attributes: Attributes) -> None:
        """Read the label of an icon that leads a list item, such as "Not included"."""
        if attributes.get("role") == "img" and (label := attributes.get("aria-label")):
            owners = (one.tag for one in parser.ancestors(node) if one.tag in ("a", "button", "td", "li"))
            if next(owners, None) == "li":
                self.add(f" {label} ", node)

    def _embedded(self, node: Node, attributes: Attributes) -> None:
        if address := self._addresses.of_embedded(attributes):
            self.part()
            self.pieces.append(
                Piece((attributes.get("title") or "").strip() or "Embedded document", address, node=node)
            )
            self.part()

    def _fallback(self, node: Node, _: Attributes) -> None:
        if self._sight.is_fallback_read(node):
            self._apart(node)

    def _apart(self, node: Node) -> None:
        self.part()
        self._children(node)
        self.part()

    def _styled(self, node: Node, _: Attributes) -> None:
        outer, self.style = self.style, _STYLES[node.tag or ""]
        self._children(node)
        self.style = outer

    def _bold(self, node: Node, _: Attributes) -> None:
        outer, self.is_bold = self.is_bold, True
        self._children(node)
        self.is_bold = outer

    def _quotation(self, node: Node, _: Attributes) -> None:
        mark = '"' if node.first_child else ""
        self.add(mark)
        self._children(node)
        self.add(mark)

    def _raised(self, node: Node, _: Attributes) -> None:
        """Keep 10² from reading 102, and m² from reading m2. After a digit, the figure may be a price's cents."""
        last, words = self.pieces[-1].text[-1:] if self.pieces else "", node.text()
        if last.isdigit() and words[:1].isdigit():
            self.add("^")
        start = len(self.pieces)
        self._children(node)
        if last.isalpha() and re.fullmatch("[-+−]?[0-9]+[-+−]?", words.strip()):
            for piece in self.pieces[start:]:
                piece.text = piece.text.translate(_RAISED)

    def _stamp(self, node: Node, _: Attributes) -> None:
        if self._addresses.quiet and (settled := times.brief_stamp(node, self._now)):
            self.add(settled, node)
        else:
            self._children(node)

    # Controls

    def _input(self, node: Node, attributes: Attributes) -> None:
        kind = (attributes.get("type") or "").lower()
        if kind != "hidden":
            self.inputs.append(node)
        if kind == "checkbox":
            self.add(f"{controls.BOXES['checked' in attributes]} ", node)
            self.is_ticked |= "checked" in attributes
        elif kind in ("submit", "button", "image") and (label := attributes.get("value") or attributes.get("alt")):
            self._label(node, attributes, [Piece(label, node=node)])

    def _button(self, node: Node, attributes: Attributes) -> None:
        self.inputs.append(node)
        if self.mode == "code" or not node.text().strip():
            return
        parent = node.parent.tag if node.parent else ""
        if attributes.get("role") == "tab":
            self._apart(node)
        elif self.mode == "cell" or self.level or parent == "dt" or visibility.asks(node, attributes):
            self._children(node)
        elif parser.size(node) > controls.LONGEST_LABEL:
            self._apart(node)
        else:
            self._label(node, attributes, self._gathered(node, "cell"))

    def _label(self, button: Node, attributes: Attributes, pieces: list[Piece]) -> None:
        """Add a button's words. They are printed if they buy something or name a price."""
        label = text.one_line(" ".join([piece.text for piece in pieces]))
        is_buy_button = controls.is_buy_button(button, attributes, label)
        if not (is_buy_button or money.first(label)):
            self.add_unprinted("control", pieces)
        elif self.mode == "blocks":
            self.part()
            self.put(Block("paragraph", [[Piece(label, self.link, node=button)]], is_buy_button=is_buy_button))
        else:
            self.add(f" {label} ", button)

    def _choices(self, node: Node, _: Attributes) -> None:
        options = [Piece(option.text(), node=option) for option in node.css("option")]
        if money.first(" | ".join([option.text for option in options])):
            self._apart(node)  # the prices of a product's variants may stand nowhere else
        elif options:
            self.add_unprinted("control", [piece for option in options for piece in (option, BREAK)])


def _unmark_typed(blocks: list[Block], depth: int) -> None:
    """Take the numbers off a list whose items all have one typed. A linked style sheet hides the list's own."""
    openings: dict[Container, str] = {}
    for block in blocks:
        if len(block.within) > depth and block.pieces and block.pieces[0]:
            openings.setdefault(block.within[depth], "".join([piece.text for piece in block.pieces[0][:3]]))
    if len(openings) > 1 and all(clauses.NUMBER.match(text.one_line(words)) for words in openings.values()):
        for item in openings:
            item.mark, item.renumbers = "", False


_READERS: dict[str, Callable[[_Walker, Node, Attributes], None]] = {
    **dict.fromkeys(_HEADINGS, _Walker._heading),
    **dict.fromkeys(_LISTS, _Walker._items),
    **dict.fromkeys(_STYLES, _Walker._styled),
    **dict.fromkeys(times.STAMPS, _Walker._stamp),
    **dict.fromkeys(("pre", "xmp"), _Walker._code_block),
    **dict.fromkeys(("td", "th"), _Walker._cell),
    **dict.fromkeys(("b", "strong"), _Walker._bold),
    **dict.fromkeys(("iframe", "object", "embed"), _Walker._embedded),
    "a": _Walker._link,
    "blockquote": _Walker._quote,
    "br": lambda walker, _, __: walker.break_line(),
    "button": _Walker._button,
    "hr": _Walker._rule,
    "img": _Walker._image,
    "input": _Walker._input,
    "li": _Walker._item,
    "noscript": _Walker._fallback,
    "q": _Walker._quotation,
    "select": _Walker._choices,
    "sup": _Walker._raised,
    "svg": _Walker._drawing,
    "table": _Walker._table,
    "tr": _Walker._row,
}
