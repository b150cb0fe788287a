"""A page's blocks, each with the served elements that it came from, which are what selectors see."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from lxml import etree

from turbo.convert import blocks, html, text
from turbo.convert.body import Body
from turbo.convert.html import parser, selection, zones
from turbo.convert.html.parser import Node
from turbo.model.units import Units

Element = etree._Element  # of the copy that XPath sees; unlike the page's own tree, `ignore` leaves that whole


class Piece(NamedTuple):
    text: str
    link: str
    element: Element


class Block(NamedTuple):
    strings: tuple[str, ...]  # its text, then the addresses in it: all that ignore_text sees
    element: Element | None = None
    pieces: tuple[Piece, ...] = ()
    within: tuple[str, ...] = ()  # the strings of the block that this is only a part of

    @property
    def text(self) -> str:
        return self.strings[0]


class Outline(NamedTuple):
    blocks: list[Block]
    named_by: Callable[[str], set[Element]] = lambda _: set()  # what a selector matches, and all that this holds
    ignore_text: Sequence[str] = ()
    in_lines: bool = False  # patterns see all the blocks at once, one to a line

    def split(self, selector: str) -> tuple[list[Block], list[Block]]:
        """Return the blocks that ignoring the selector would keep, and those that it would take."""
        inside = self.named_by(selector)
        kept, taken = [], []
        for block in self.blocks:
            if block.element in inside:
                taken.append(block)
            elif inside and (gone := [piece for piece in block.pieces if piece.element in inside]):
                rest = (piece for piece in block.pieces if piece.element not in inside)
                kept += _block(block.element, rest, self.ignore_text)
                taken += [part._replace(within=block.strings) for part in _block(block.element, gone, self.ignore_text)]
            else:
                kept.append(block)
        return kept, taken


def of_markup(markup: bytes, body: Body, *, fragment: bool = False) -> Outline:
    """Return the title and the printed blocks of a page. Each cell of a row counts as a block."""
    root, rules = parser.parse(markup), body.rules
    matcher = selection.Matcher(root)
    copies = matcher.mirror.copies()
    base, selected = parser.base_of(root, body.url), selection.apply(root, rules)
    layout = html.layout_of(root, selected, base, body)
    zones.divide(layout, rules.quiet, is_whole=not (fragment or rules.select), spared=selected.spared)

    @cache
    def named_by(selector: str) -> set[Element]:
        matches = (one for one in matcher.matches(selector) if isinstance(one, Node))
        return {element for match in matches for element in copies[match.mem_id].iter()}

    found = [Block((text.one_line(text.without(rules.ignore_text, parser.title_of(root))),))]
    for block in layout.blocks:
        holder = copies[((block.parent and block.parent.node) or root).mem_id]
        for cell in block.pieces:
            pieces = list(_pieces(cell, copies, holder))
            owner = _cell_of(pieces, holder) if block.kind == "row" else holder
            found += _block(owner, pieces, rules.ignore_text)
    return Outline(found, named_by, rules.ignore_text)


def of_units(units: Units) -> Outline:
    """Return the lines of a document or of plain text."""
    texts = (cell for unit in units for cell in unit.get("cells") or [unit["text"]])
    return Outline([Block((line,)) for one in texts for line in one.splitlines()], in_lines=True)


def _pieces(cell: list[blocks.Piece], copies: dict[int, Element], holder: Element) -> Iterator[Piece]:
    for piece in cell:
        node = piece.node.parent if piece.node and piece.node.is_text_node else piece.node
        element = copies[node.mem_id] if node else holder
        yield Piece(piece.text, piece.image or piece.link, element)
        if piece.image and piece.link:
            yield Piece("", piece.link, element)


def _cell_of(pieces: list[Piece], row: Element) -> Element:
    around = (one for piece in pieces for one in (piece.element, *piece.element.iterancestors()))
    return next((one for one in around if one.getparent() is row), row)


def _block(element: Element | None, run: Iterable[Piece], patterns: Sequence[str]) -> list[Block]:
    """Return a run of text as one block, or as none if it has no words."""
    pieces = tuple(run)
    words = text.one_line(text.without(patterns, text.one_line("".join(piece.text for piece in pieces))))
    targets = dict.fromkeys(text.without(patterns, piece.link) for piece in pieces if piece.link)
    return [Block((words, *targets), element, pieces)] if words else []
