"""A page as blocks of text that remember the served elements they came from, which are what selectors see."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lxml import etree

from turbo.convert import text
from turbo.convert.body import Body
from turbo.convert.html import links, parser, selection, times
from turbo.syntax import selectors

Element = etree._Element

_INLINE = {
    "a", "abbr", "b", "bdi", "br", "cite", "code", "data", "del", "em", "font", "i", "img", "ins", "kbd", "label",
    "mark", "output", "picture", "q", "s", "samp", "small", "span", "strong", "sub", "sup", "time", "tt", "u", "var",
}  # fmt: skip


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
    root: Element | None = None
    ignore_text: Sequence[str] = ()
    in_lines: bool = False  # patterns see all the blocks at once, one to a line

    def split(self, selector: str) -> tuple[list[Block], list[Block]]:
        """Return the blocks that ignoring the selector would keep, and those that it would take."""
        matches = [] if self.root is None else selectors.compiled(selector)(self.root)
        inside = {element for match in matches for element in match.iter()}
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
    """Return a page's blocks, each with its element as it was served.

    Converting changes the tree, so that is done to a copy.
    """
    served, root = parser.parse(markup), parser.parse(markup)
    twins = dict(zip(root.iter(), served.iter(), strict=True))
    rules = body.rules
    roots = selection.cleaned(root, selection.apply(root, rules) or (root.findall("body") if fragment else []), rules)
    title = text.one_line(text.without(rules.ignore_text, text.one_line(root.findtext("head/title") or "")))
    blocks = [Block((title,))]
    for top in roots:
        if rules.quiet:
            links.unmask_addresses(top)
        links.settle(top, body.url, rules.quiet)
        if rules.quiet:
            times.settle(top, body.time)
        for owner, pieces in _runs(top, twins, served):
            blocks += _block(owner, pieces, rules.ignore_text)
    return Outline(blocks, served, rules.ignore_text)


def of_lines(lines: Iterable[str]) -> Outline:
    return Outline([Block((line,)) for line in lines], in_lines=True)


def _runs(top: Element, twins: dict[Element, Element], served: Element) -> Iterator[tuple[Element, list[Piece]]]:
    owners, path, targets = [twins.get(top, served)], [twins.get(top, served)], [""]
    run: list[Piece] = []
    for event, element in etree.iterwalk(top, events=("start", "end")):
        breaks = element.tag not in _INLINE and "-" not in str(element.tag)
        if breaks and run:
            yield owners[-1], run
            run = []
        if event == "start":
            path.append(twins.get(element, path[-1]))
            owners.append(path[-1] if breaks else owners[-1])
            targets.append(element.get("href", "") if element.tag == "a" else targets[-1])
            if element.tag == "img" and element.get("alt"):
                run.append(Piece(element.get("alt", ""), element.get("src", ""), path[-1]))
            words = " " if element.tag == "br" else element.text
        else:
            del path[-1], owners[-1], targets[-1]
            words = None if element is top else element.tail
        if words:
            run.append(Piece(words, targets[-1], path[-1]))
    yield owners[-1], run


def _block(element: Element | None, run: Iterable[Piece], patterns: Sequence[str]) -> list[Block]:
    """Return a run of text as one block, or as none if it has no words."""
    pieces = tuple(run)
    words = text.one_line(text.without(patterns, text.one_line("".join(piece.text for piece in pieces))))
    targets = dict.fromkeys(text.without(patterns, piece.link) for piece in pieces if piece.link)
    return [Block((words, *targets), element, pieces)] if words else []
