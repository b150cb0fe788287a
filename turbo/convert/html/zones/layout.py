"""A page's blocks, measured once, and the boxes that hold them."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from lxml import etree

from turbo.convert.blocks import Block
from turbo.convert.html import furniture, substance
from turbo.convert.html.zones import names
from turbo.syntax import money

_ENTRY = 30  # bytes; a longer link is the title of something, and a shorter one may be an item of a menu
_SENTENCE = 25
_LONG_HEADING = 50
_FULL_STOPS = tuple(".!?:;。！？")


class Line(NamedTuple):
    """What the zones need to know of one block."""

    text: str  # its words, without those of images
    size: int  # in bytes, spaces aside
    linked: int  # how much of that is in links
    links: int  # how many there are
    link: str  # the first of them
    level: int  # of a heading; else 0
    is_prose: bool  # a real paragraph, a sentence, code or a table's row

    @property
    def weight(self) -> int:
        """How much the block says. The links of a menu say nothing; those of a list of titles do."""
        return self.size if self.is_prose or self.linked >= _ENTRY > self.size // 10 else self.size - self.linked


class Box(NamedTuple):
    """An element, and the range of the blocks in it."""

    element: etree._Element
    start: int
    stop: int

    def covers(self, place: int) -> bool:
        return self.start <= place < self.stop


class Layout:
    """Running totals make any measure of any box one subtraction."""

    def __init__(self, blocks: Sequence[Block], body: etree._Element) -> None:
        self.blocks = blocks
        self.lines = [_measured(block) for block in blocks]
        starts = _reached(enumerate(blocks), body)
        lasts = _reached(reversed(list(enumerate(blocks))), body)
        self.boxes = {element: Box(element, start, lasts[element] + 1) for element, start in starts.items()}
        self.page = Box(body, 0, len(blocks))
        words = ((box, names.word_for(box.element, self._heading(box))) for box in self.boxes.values())
        self.named = [(word, box) for box, word in words if word]
        self.marked = [self.boxes[one] for one in furniture.landmarks(body) if one in self.boxes]
        self._sizes = [0, *accumulate(line.size for line in self.lines)]
        self._linked = [0, *accumulate(line.linked for line in self.lines)]
        self._weights = [0, *accumulate(line.weight for line in self.lines)]
        self._prose = [0, *accumulate(line.size * line.is_prose for line in self.lines)]

    def _heading(self, box: Box) -> str:
        first = self.lines[box.start]
        return first.text if first.level else ""

    def size(self, box: Box) -> int:
        return self._sizes[box.stop] - self._sizes[box.start]

    def weight(self, box: Box) -> int:
        return self._weights[box.stop] - self._weights[box.start]

    def prose(self, box: Box) -> int:
        return self._prose[box.stop] - self._prose[box.start]

    def link_density(self, box: Box) -> float:
        return (self._linked[box.stop] - self._linked[box.start]) / (self.size(box) or 1)

    def is_marked(self, box: Box) -> bool:
        """Whether a box stands within what the page marks as its content, with `main` or `article`."""
        return bool(self.marked) and self.marked[0].start <= box.start and box.stop <= self.marked[-1].stop

    def links(self, box: Box) -> int:
        return sum(line.links for line in self.lines[box.start : box.stop])

    def is_buy_button(self, place: int) -> bool:
        element = self.blocks[place].element
        return element is not None and element.get(substance.BUY_BUTTON) is not None

    def has_price(self, box: Box) -> bool:
        """Whether a box shows a price, and does not only speak of money in a paragraph."""
        return any(line.size < 2 * _ENTRY and money.first(line.text) for line in self.lines[box.start : box.stop])

    def children(self, box: Box) -> list[Box]:
        return [self.boxes[child] for child in box.element if child in self.boxes]

    def around(self, place: int) -> Iterator[Box]:
        """Yield the boxes that hold a block, from the innermost outwards, without the page."""
        element = self.blocks[place].element
        while element is not None and element in self.boxes:
            yield self.boxes[element]
            element = element.getparent()


def _reached(blocks: Iterator[tuple[int, Block]], body: etree._Element) -> dict[etree._Element, int]:
    """Give each element the place of the first of these blocks that it holds. No element is visited twice."""
    places: dict[etree._Element, int] = {}
    for place, block in blocks:
        element = block.element
        while element is not None and element is not body and element not in places:
            places[element] = place
            element = element.getparent()
    return places


def _measured(block: Block) -> Line:
    if len(block.cells) > 1:
        spans = [span for cell in block.cells for span in cell]
        text = " ".join("".join([span.text for span in cell if not span.image]) for cell in block.cells)
    else:
        spans = block.cells[0]
        text = "".join([span.text for span in spans if not span.image])
    size = substance.size_of_text(text)
    links = [span for span in spans if span.link]
    linked = substance.size_of_text("".join([span.text for span in links if not span.image])) if links else 0
    level = block.level if block.kind == "heading" else 0
    own = size - linked
    is_sentence = own >= _SENTENCE and text.endswith(_FULL_STOPS)
    is_data = block.kind == "code" or (block.kind == "row" and own > 0)
    is_prose = own >= (_LONG_HEADING if level else substance.PARAGRAPH) or is_sentence or is_data
    return Line(text, size, linked, len(links), links[0].link if links else "", level, is_prose)
