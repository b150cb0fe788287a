"""A page's blocks, measured once, and the boxes that hold them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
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
_CONTACTS = ("mailto:", "tel:")  # such a link is a fact, and leads to no other page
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
        self._sizes = _totals(line.size for line in self.lines)
        self._linked = _totals(line.linked for line in self.lines)
        self._links = _totals(line.links for line in self.lines)
        self._linking = _totals(line.links > 0 for line in self.lines)
        self._weights = _totals(line.weight for line in self.lines)
        self._prose = _totals(line.size * line.is_prose for line in self.lines)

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

    def has_titles(self, box: Box) -> bool:
        """Whether the links of a box are long, as in a list of entries, and not short, as in a menu."""
        return 2 * self.weight(box) > self.size(box)

    def is_marked(self, box: Box) -> bool:
        """Whether a box stands within what the page marks as its content, with `main` or `article`."""
        return bool(self.marked) and self.marked[0].start <= box.start and box.stop <= self.marked[-1].stop

    def linking_blocks(self, box: Box) -> int:
        return self._linking[box.stop] - self._linking[box.start]

    def links(self, box: Box) -> int:
        return self._links[box.stop] - self._links[box.start]

    def has_buy_button(self, box: Box) -> bool:
        return self._buttons[box.stop] > self._buttons[box.start]

    def is_buy_button(self, place: int) -> bool:
        element = self.blocks[place].element
        return element is not None and element.get(substance.BUY_BUTTON) is not None

    def has_price(self, box: Box) -> bool:
        """Whether a box shows a price, and does not only speak of money in a paragraph."""
        return self._prices[box.stop] > self._prices[box.start]

    @cached_property
    def _prices(self) -> list[int]:
        return _totals(line.size < 2 * _ENTRY and bool(money.first(line.text)) for line in self.lines)

    @cached_property
    def _buttons(self) -> list[int]:
        return _totals(map(self.is_buy_button, range(len(self.blocks))))

    def children(self, box: Box) -> list[Box]:
        return [self.boxes[child] for child in box.element if child in self.boxes]

    def beside(self, start: int, stop: int) -> Iterator[Box]:
        """Yield the largest boxes that lie wholly before or after a range of blocks. A loose block counts as one."""
        waiting = [self.page]
        while waiting:
            box = waiting.pop()
            if box.stop <= start or box.start >= stop:
                yield box
            elif box.start < start or box.stop > stop:
                children = self.children(box)
                stops, starts = (
                    [box.start, *(one.stop for one in children)],
                    [*(one.start for one in children), box.stop],
                )
                loose = (place for gap in map(range, stops, starts) for place in gap if not start <= place < stop)
                yield from (Box(box.element, place, place + 1) for place in loose)
                waiting += children

    def covered(self, boxes: Iterable[Box | range]) -> list[bool]:
        """Say of each block whether it lies in one of these boxes."""
        steps = [0] * (len(self.blocks) + 1)
        for box in boxes:
            steps[box.start] += 1
            steps[box.stop] -= 1
        return [depth > 0 for depth in accumulate(steps[:-1])]

    def around(self, place: int) -> Iterator[Box]:
        """Yield the boxes that hold a block, from the innermost outwards, without the page."""
        element = self.blocks[place].element
        while element is not None and element in self.boxes:
            yield self.boxes[element]
            element = element.getparent()


def _totals(numbers: Iterable[int]) -> list[int]:
    return list(accumulate(numbers, initial=0))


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
    links = [span for span in spans if span.link and not span.link.startswith(_CONTACTS)]
    linked = substance.size_of_text("".join([span.text for span in links if not span.image])) if links else 0
    level = block.level if block.kind == "heading" else 0
    own = size - linked
    is_sentence = own >= _SENTENCE and text.endswith(_FULL_STOPS)
    is_data = block.kind == "code" or (block.kind == "row" and own > 0)
    is_prose = own >= (_LONG_HEADING if level else substance.PARAGRAPH) or is_sentence or is_data
    return Line(text, size, linked, len(links), links[0].link if links else "", level, is_prose)
