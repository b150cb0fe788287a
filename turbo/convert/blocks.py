"""A tree of HTML elements as a flat list of blocks. Documents build such a tree too, so all prose reads alike."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lxml import etree

from turbo.convert import numbering, tables, text
from turbo.convert.spans import BREAK, Span

MAX_INDENT = 8

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_STYLES = {"code": "code", "kbd": "code", "tt": "code", "samp": "code", "del": "struck", "s": "struck"}
_STYLES["strike"] = "struck"
_LISTS = {"ul", "ol", "menu", "dir"}
_BREAKING = {
    *_HEADINGS, *_LISTS, "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details",
    "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup", "hr",
    "legend", "li", "main", "nav", "option", "p", "pre", "section", "summary", "table", "tbody", "td", "tfoot", "th",
    "thead", "tr", "xmp",
}  # fmt: skip
_MEANINGFUL = {*_HEADINGS, *_STYLES, *_LISTS, "a", "li", "blockquote", "img", "br", "hr", "q", "sup"}
_LANGUAGE = re.compile(r"\blang(?:uage)?-([\w+#-]+)")


@dataclass(slots=True, eq=False)
class Container:
    """One list item or quote, which may hold several blocks."""

    mark: str  # in Markdown: "> ", "- " or a number
    label: str = ""  # a letter or a Roman numeral, for which Markdown has no mark
    stated: str = ""  # its number, where that does not follow from its place in the list


@dataclass(slots=True)
class Block:
    kind: str  # paragraph, heading, row, code or rule
    cells: list[list[Span]]  # only a row has more than one
    within: tuple[Container, ...] = ()
    level: int = 0  # of a heading; for a row, the number of its table
    language: str = ""
    element: etree._Element | None = None  # the innermost one that holds all of the block


def blocks_of(roots: Iterable[etree._Element]) -> list[Block]:
    walker = _Walker()
    for root in roots:
        walker.walk(root)
    return walker.blocks


class _Walker:
    """Iterative, since a page may nest deeper than Python recurses."""

    def __init__(self, link: str = "", in_cell: bool = False) -> None:
        self.blocks: list[Block] = []
        self.spans: list[Span] = []
        self.links = [link]
        self.styles = [""]
        self.levels = [0]
        self.lists: list[numbering.Bullets | numbering.Numbering] = [numbering.BULLETS]
        self.owners: list[etree._Element] = []
        self.containers: list[Container] = []
        self.in_cell = in_cell
        self.tables = 0

    def walk(self, root: etree._Element) -> None:
        walk = etree.iterwalk(root, events=("start", "end"))
        self.owners.append(root)
        for event, element in walk:
            tag = str(element.tag)
            if tag in _BREAKING:
                if self.spans:
                    self._finish()
                if event == "end":
                    self.owners.pop()
                else:
                    self.owners.append(element)
            if event == "end":
                if tag in _MEANINGFUL:
                    self._leave(tag)
                if (tail := element.tail) and element is not root:
                    self._add(tail)
            elif tag in ("pre", "xmp", "table") and not self.in_cell and self._take_whole(tag, element):
                walk.skip_subtree()
            else:
                if tag in _MEANINGFUL:
                    self._enter(tag, element)
                if words := element.text:
                    self._add(words)
        self._finish()
        self.owners.pop()

    def _add(self, words: str) -> None:
        if self.spans or not words.isspace():
            self.spans.append(Span(words, self.links[-1], self.styles[-1]))

    def _enter(self, tag: str, element: etree._Element) -> None:
        if tag == "a":
            self.links.append(element.get("href", ""))
        elif tag == "li":
            self.containers.append(Container(*self.lists[-1].next_item(element)))
        elif tag == "blockquote":
            self.containers.append(Container("> "))
        elif tag in _LISTS:
            self.lists.append(numbering.Numbering(element) if tag == "ol" else numbering.BULLETS)
        elif tag in _HEADINGS:
            self.levels.append(_HEADINGS[tag])
        elif tag in _STYLES:
            self.styles.append(_STYLES[tag])
        elif tag == "img":
            if (alt := text.one_line(element.get("alt", ""))) and (image := element.get("src")):
                self.spans.append(Span(alt, self.links[-1], image=image))
            elif alt:
                self._add(f" {alt} ")
        elif tag == "br":
            self._break_line()
        elif tag == "hr" and not self.in_cell:
            self._put(Block("rule", []))
        elif tag == "q":
            self._add('"')
        elif tag == "sup" and self.spans and self.spans[-1].text[-1:].isdigit() and (element.text or "")[:1].isdigit():
            self._add("^")  # or 10² would read 102

    def _leave(self, tag: str) -> None:
        if tag == "a":
            self.links.pop()
        elif tag in ("li", "blockquote"):
            self.containers.pop()
        elif tag in _LISTS:
            self.lists.pop()
        elif tag in _HEADINGS:
            self.levels.pop()
        elif tag in _STYLES:
            self.styles.pop()
        elif tag == "q":
            self._add('"')

    def _break_line(self) -> None:
        while self.spans and self.spans[-1].text.isspace() and self.spans[-1] is not BREAK:
            self.spans.pop()
        if self.in_cell or self.levels[-1]:
            self._add(" ")
        elif self.spans and self.spans[-1] is BREAK:
            self._finish()
        elif self.spans:
            self.spans.append(BREAK)

    def _take_whole(self, tag: str, element: etree._Element) -> bool:
        if tag != "table":
            classes = " ".join(part.get("class", "") for part in (element, *element.findall("code")))
            language = _LANGUAGE.search(classes)
            code = text.lines("".join(_code_pieces(element)))
            self._put(Block("code", [[Span(code)]], language=language[1] if language else ""))
            return True
        if not tables.holds_data(element):
            return False
        for caption in element.findall("caption"):
            self.walk(caption)
        self.tables += 1
        for row in tables.grid(element):
            self._put(Block("row", [self._cell(cell) for cell in row], level=self.tables))
        return True

    def _cell(self, cell: etree._Element | None) -> list[Span]:
        if cell is None:
            return []
        if len(cell) == 0:
            return [Span(cell.text or "", self.links[-1])]
        inner = _Walker(self.links[-1], in_cell=True)
        inner.walk(cell)
        return [span for block in inner.blocks for span in (*block.cells[0], Span(" "))]

    def _finish(self) -> None:
        if self.spans:
            level = self.levels[-1]
            self._put(Block("heading" if level else "paragraph", [self.spans], level=level))
            self.spans = []

    def _put(self, block: Block) -> None:
        block.element = self.owners[-1]
        block.within = tuple(self.containers[:MAX_INDENT])
        if len(self.containers) > MAX_INDENT:
            block.within = (*block.within[:-1], self.containers[-1])
        self.blocks.append(block)


def _code_pieces(pre: etree._Element) -> Iterator[str]:
    """Highlighters often wrap each line in an element of its own, with no line break between them."""
    last = "\n"
    for event, element in etree.iterwalk(pre, events=("start", "end")):
        starts = event == "start"
        if (element.tag == "br" and starts) or (element.tag in _BREAKING and not last.endswith("\n")):
            last = "\n"
            yield last
        if piece := element.text if starts else element is not pre and element.tail:
            last = piece
            yield piece
