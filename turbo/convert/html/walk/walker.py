"""Going down the tree. Each element that can be seen is handed to the reader for its tag."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime

from turbo.convert.blocks import Attributes, Piece
from turbo.convert.html import links, parser, tables, visibility
from turbo.convert.html.flow import Flow, Mode
from turbo.convert.html.links import Addresses
from turbo.convert.html.looks import Looks
from turbo.convert.html.numbering import Numbering
from turbo.convert.html.parser import Node
from turbo.convert.html.selection import Selection
from turbo.convert.html.stylesheet import Sheet

HEADINGS = {f"h{level}": level for level in range(1, 7)}
LISTS = ("ul", "ol", "menu", "dir")
_BREAKING = frozenset({
    *HEADINGS, *LISTS, "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details",
    "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup", "hr",
    "legend", "li", "main", "nav", "option", "p", "pre", "search", "section", "summary", "table", "tbody", "td",
    "tfoot", "th", "thead", "tr", "xmp",
})  # fmt: skip
_UNSEEN = frozenset({
    None, "-comment", "script", "style", "template", "title", "meta", "link", "canvas", "noframes", "noembed", "video",
    "audio", "map", "datalist", "rp", "annotation", "annotation-xml", "source",
})  # fmt: skip
_ROWS = ("tr", "thead", "tbody", "tfoot")
_NO_TEXT = frozenset({"svg", "iframe", "object", "embed", "noscript", "select", "button", "input", "textarea"})
_NAMING = frozenset({"id", "aria-label"})
_DOUBTFUL = frozenset({"nav", "search", "dialog"})

Reader = Callable[["Walker", Node, Attributes], None]


class Walker(Flow):
    def __init__(
        self,
        readers: Mapping[str, Reader],
        root: Node,
        selection: Selection,
        addresses: Addresses,
        now: datetime | None,
    ) -> None:
        super().__init__()
        self.inputs: list[Node] = []  # the fields and buttons that a visitor sees, outside menus
        self._readers, self._root, self._spared = readers, root, selection.spared
        self.addresses, self.now = addresses, now
        self.index = parser.index_of(root)
        self.has_text_in_drawings = bool(self.index["text"] or self.index["foreignObject"])
        self.sheet = Sheet(root, self.index["style"])
        self.sight, self._looks = visibility.Sight(root, self.index["main"], self.sheet), Looks(self.sheet)
        self._depth = self._table_count = 0
        self.numbering: Numbering | None = None  # of the list at hand
        self.grid: tables.Grid | None = None  # of the table at hand, if that holds data

    def parts(self, parts: Sequence[Node | str]) -> None:
        body = None if parts else self._root.css_first("body")
        if body:
            self.children(body)
        grids: dict[int, tables.Grid | None] = {}  # by their tables
        for part in parts:
            if isinstance(part, str):
                self.add(part)
            else:
                self.grid = self._grid_around(part, grids) if part.tag in _ROWS else None
                self._element(part, part.tag or "")
            self.part()
        self.part()
        self.enclose("body", body.attributes if body else {}, body, 0, 0)

    def grid_for(self, table: Node) -> tables.Grid | None:
        if self.mode != "blocks" or not tables.holds_data(table):
            return None
        self._table_count += 1
        return tables.Grid(self._table_count)

    def _grid_around(self, rows: Node, grids: dict[int, tables.Grid | None]) -> tables.Grid | None:
        """Return the grid for rows that are selected without their table. No merged cell reaches over a gap."""
        table = next((one for one in parser.ancestors(rows) if one.tag == "table"), rows)
        if table.mem_id not in grids:
            grids[table.mem_id] = self.grid_for(table)
        grid, before = grids[table.mem_id], parser.neighbour(rows, preceding=True)
        if grid and not (before and before.mem_id in self._spared):
            grid.reaching.clear()
        return grid

    def children(self, parent: Node, _: Attributes | None = None) -> None:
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
        if tag == "svg" and not self._spared and _NAMING.isdisjoint(attributes) and not self.has_text_in_drawings:
            return  # pages have hundreds of icons, and it takes long to find that one is hidden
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
        read = self._readers.get(tag, Walker.children)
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
        if self.sight.is_menu(node, attributes):
            self.part()
            if self.mode == "blocks":
                self.enclose(tag, attributes, node, len(self.blocks), len(self.loose))
            return True
        if self.sight.hides(node, attributes):
            return True
        if self.addresses.quiet and (address := links.unmasked(attributes.get("data-cfemail") or "")):
            self.add(address, node)
            return True
        return False

    def gathered(self, node: Node, mode: Mode) -> list[Piece]:
        """Return all the text in an element as the pieces of one cell, or of one block of code."""
        outer = self.pieces, self.mode
        self.pieces, self.mode = [], mode
        self.children(node)
        gathered = self.pieces
        self.pieces, self.mode = outer
        return gathered

    def apart(self, node: Node) -> None:
        """Read an element as a block of its own."""
        self.part()
        self.children(node)
        self.part()
