"""The readers of headings, lists, quotes, code and tables."""

import re

from turbo.convert import text
from turbo.convert.blocks import BREAK, Attributes, Block, Container, Piece
from turbo.convert.html import parser, tables
from turbo.convert.html.numbering import Numbering
from turbo.convert.html.parser import Node
from turbo.convert.html.walk.walker import HEADINGS, LISTS, Reader, Walker
from turbo.model.units import BULLET, QUOTE
from turbo.syntax import clauses

_LANGUAGE = re.compile(r"\blang(?:uage)?-([\w+#-]+)")


def _heading(walker: Walker, node: Node, _: Attributes) -> None:
    outer, walker.level = walker.level, HEADINGS[node.tag or ""]
    walker.children(node)
    walker.part()
    walker.level = outer


def _rule(walker: Walker, _: Node, __: Attributes) -> None:
    if walker.mode == "blocks":
        walker.put(Block("rule", []))


def _code_block(walker: Walker, node: Node, attributes: Attributes) -> None:
    if walker.mode != "blocks":
        walker.children(node)
        return
    inner = (parser.get(child, "class") for child in node.iter() if child.tag == "code")
    language = _LANGUAGE.search(" ".join([attributes.get("class") or "", *inner]))
    walker.put(Block("code", [walker.gathered(node, "code")], language=language[1] if language else ""))


def _quote(walker: Walker, node: Node, _: Attributes) -> None:
    _contained(walker, node, Container(QUOTE))


def _items(walker: Walker, node: Node, attributes: Attributes) -> None:
    outer, walker.numbering = walker.numbering, Numbering(node, attributes, walker.sheet)
    start = len(walker.blocks)
    walker.children(node)
    walker.numbering = outer
    if node.tag == "ol":
        _unmark_typed(walker.blocks[start:], len(walker.containers))


def _item(walker: Walker, node: Node, attributes: Attributes) -> None:
    item = walker.numbering.next_item(node, attributes) if walker.numbering else Container(BULLET)
    if walker.mode == "cell" and node.text().strip():
        walker.pieces += [BREAK, Piece(f"{item.mark} ")]
    if sign := tables.icon_before(node):
        walker.add(f"{sign} ", node)
    _contained(walker, node, item)


def _contained(walker: Walker, node: Node, container: Container) -> None:
    walker.containers.append(container)
    walker.children(node)
    walker.part()
    walker.containers.pop()


def _table(walker: Walker, node: Node, _: Attributes) -> None:
    outer, walker.grid = walker.grid, walker.grid_for(node)
    walker.children(node)
    walker.grid = outer


def _row(walker: Walker, node: Node, _: Attributes) -> None:
    if not (grid := walker.grid):
        walker.children(node)
        return
    grid.start_row()
    walker.children(node)
    is_in_head = bool(node.parent and node.parent.tag == "thead")
    row = Block("row", grid.cells, table=grid.number, is_header=is_in_head or grid.has_only_headers)
    if grid.covered and not grid.is_one_cell:  # a title across the table says the same at any width
        row.covering = [grid.covered.get(column, []) for column in range(max(grid.covered) + 1)]
    walker.put(row)


def _cell(walker: Walker, node: Node, attributes: Attributes) -> None:
    if not walker.grid:
        walker.children(node)
        return
    pieces = walker.gathered(node, "cell")
    if not pieces and node.first_child and (icon := tables.icon_in(node)):
        pieces = [Piece(icon, walker.link, node=node)]
    walker.grid.add(pieces, node.tag, attributes)


def _unmark_typed(blocks: list[Block], depth: int) -> None:
    """Take the numbers off a list whose items all have one typed. A linked style sheet hides the list's own."""
    openings: dict[Container, str] = {}
    for block in blocks:
        if len(block.within) > depth and block.pieces and block.pieces[0]:
            openings.setdefault(block.within[depth], "".join([piece.text for piece in block.pieces[0][:3]]))
    if len(openings) > 1 and all(clauses.NUMBER.match(text.one_line(words)) for words in openings.values()):
        for item in openings:
            item.mark, item.renumbers = "", False


READERS: dict[str, Reader] = {
    **dict.fromkeys(HEADINGS, _heading),
    **dict.fromkeys(LISTS, _items),
    **dict.fromkeys(("pre", "xmp"), _code_block),
    **dict.fromkeys(("td", "th"), _cell),
    "blockquote": _quote,
    "hr": _rule,
    "li": _item,
    "table": _table,
    "tr": _row,
}
