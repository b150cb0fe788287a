"""A page's blocks and the boxes that hold them, with the measures that the rules ask for."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, compress
from operator import attrgetter

from turbo.convert.blocks import TITLE, Block, Box
from turbo.convert.html.walk.walker import Walker
from turbo.convert.html.zones import names
from turbo.syntax import money

Extent = Box | range  # of blocks

LOOSE = ""  # the tag of a box that stands in for a block without one of its own
_SECTIONING = frozenset({"main", "article", "section", "aside", "blockquote", "figure", "li", "td"})
_MEASURES: dict[str, Callable[[Block], int]] = {
    **{name: attrgetter(name) for name in ("size", "linked", "links", "weight", "is_buy_button")},
    "prose": lambda block: block.size * block.is_prose,
    "linking": lambda block: block.links > 0,
    "prices": lambda block: block.size < 2 * TITLE and bool(money.first(block.text)),
}


class Layout:
    """Running totals make any measure of any box one subtraction."""

    def __init__(self, walked: Walker) -> None:
        self.blocks, self.inputs, self.index = walked.blocks, walked.inputs, walked.index
        self.addresses = walked.addresses
        *self.every_box, self.page = walked.boxes
        self.boxes = [box for box in self.every_box if box.start < box.stop]
        self.marked: list[Box] = []  # what the page marks as its content, with `main` or `article`
        self.with_role: list[Box] = []  # shells too; an `aside` has one by itself
        self._children: defaultdict[Box | None, list[Box]] = defaultdict(list)
        self._by_tag: defaultdict[str, list[Box]] = defaultdict(list)
        self._by_name: defaultdict[str, list[Box]] = defaultdict(list)  # by the whole `class`, and by `id`
        for box in self.every_box:
            attributes = box.attributes
            if "role" in attributes or box.tag == "aside":
                box.tag = names.tag_meant_by(box)
                self.with_role.append(box)
            if name := attributes.get("class"):
                self._by_name[name].append(box)
            if name := attributes.get("id"):
                self._by_name[name].append(box)
            self._children[box.parent].append(box)
            self._by_tag[box.tag].append(box)
        self._holders: dict[str, set[Box]] = {}
        self._totals: dict[str, list[int]] = {}
        self._named: list[tuple[str, Box]] | None = None

    def keep(self, kept: Sequence[bool]) -> None:
        """Take the other blocks out. A box that has none left stays as a shell, which still shows where it stood."""
        if all(kept):
            return
        places = list(accumulate(kept, initial=0))
        for box in (*self.every_box, self.page):
            box.start, box.stop = places[box.start], places[box.stop]
        self.blocks = list(compress(self.blocks, kept))
        self.boxes = [box for box in self.boxes if box.start < box.stop]
        self.marked = [box for box in self.marked if box.start < box.stop]
        self._holders, self._totals, self._named = {}, {}, None

    # Measures

    def _total(self, measure: str, box: Extent) -> int:
        if measure not in self._totals:
            self._totals[measure] = list(accumulate(map(_MEASURES[measure], self.blocks), initial=0))
        totals = self._totals[measure]
        return totals[box.stop] - totals[box.start]

    def size(self, box: Extent) -> int:
        return self._total("size", box)

    def unlinked(self, box: Extent) -> int:
        return self._total("size", box) - self._total("linked", box)

    def weight(self, box: Extent) -> int:
        return self._total("weight", box)

    def prose(self, box: Extent) -> int:
        return self._total("prose", box)

    def links(self, box: Extent) -> int:
        return self._total("links", box)

    def linking_blocks(self, box: Extent) -> int:
        return self._total("linking", box)

    def link_density(self, box: Extent) -> float:
        return self._total("linked", box) / (self.size(box) or 1)

    def has_titles(self, box: Extent) -> bool:
        """Whether the links of a box are long, as in a list of entries, and not short, as in a menu."""
        return 2 * self.weight(box) > self.size(box)

    def has_buy_button(self, box: Extent) -> bool:
        return self._total("is_buy_button", box) > 0

    def has_price(self, box: Extent) -> bool:
        """Whether a box shows a price, and does not only speak of money in a paragraph."""
        return self._total("prices", box) > 0

    def is_marked(self, box: Extent) -> bool:
        """Whether a box stands within what the page marks as its content."""
        return bool(self.marked) and self.marked[0].start <= box.start and box.stop <= self.marked[-1].stop

    # Structure

    def blocks_in(self, box: Extent) -> list[Block]:
        return self.blocks[box.start : box.stop]

    def tagged(self, *tags: str) -> list[Box]:
        """Return the boxes of these tags, shells too, in the page's order."""
        return sorted((box for tag in tags for box in self._by_tag[tag]), key=lambda box: (box.start, -box.stop))

    def called(self, hints: Iterable[str], *, any_case: bool = False) -> list[Box]:
        """Return the boxes that have one of the hints in their class or id. Most have none, as one search shows."""
        spelled = str.lower if any_case else str
        found = filter(spelled(" ".join(self._by_name)).__contains__, hints)
        hinted = (name for hint in found for name in self._by_name if hint in spelled(name))
        boxes = {box for name in hinted for box in self._by_name[name]}
        return list(filter(boxes.__contains__, self.boxes)) if boxes else []

    def holds(self, box: Box, *tags: str) -> bool:
        """Whether a box has one of these tags, or holds a box that has. Of a menu, the shell counts."""
        for tag in tags:
            if tag not in self._holders:
                self._holders[tag] = _with_ancestors(
                    one for one in self._by_tag[tag] if one.start < one.stop or tag == "nav"
                )
        return any(box in self._holders[tag] for tag in tags)

    @property
    def named(self) -> list[tuple[str, Box]]:
        """The boxes that call themselves surroundings, each with the word by which it does."""
        if self._named is None:
            self._named = [(word, box) for box in self.boxes if (word := names.word_for(box, self.blocks[box.start]))]
        return self._named

    def children(self, box: Box) -> list[Box]:
        return [child for child in self._children.get(box, ()) if child.start < child.stop]

    def beside(self, start: int, stop: int) -> Iterator[Box]:
        """Yield the largest boxes that lie wholly before or after a range of blocks. A loose block counts as one."""
        waiting = [self.page]
        while waiting:
            box = waiting.pop()
            if box.stop <= start or box.start >= stop:
                yield box
            elif box.start < start or box.stop > stop:
                children = self.children(box)
                stops = [box.start, *(one.stop for one in children)]
                starts = [*(one.start for one in children), box.stop]
                loose = (place for gap in map(range, stops, starts) for place in gap if not start <= place < stop)
                yield from (Box(LOOSE, {}, place, place + 1, parent=box) for place in loose)
                waiting += children

    def covered(self, boxes: Iterable[Extent]) -> list[bool]:
        """Say of each block whether it lies in one of these boxes."""
        steps = [0] * (len(self.blocks) + 1)
        for box in boxes:
            steps[box.start] += 1
            steps[box.stop] -= 1
        return [depth > 0 for depth in accumulate(steps[:-1])]


def is_top_level(box: Box) -> bool:
    """Whether a header, menu or footer belongs to the site, and not to some part of the page."""
    return not any(outer.tag in _SECTIONING for outer in box.outwards() if outer is not box)


def _with_ancestors(boxes: Iterable[Box]) -> set[Box]:
    found: set[Box] = set()
    for box in boxes:
        outer: Box | None = box
        while outer and outer not in found:
            found.add(outer)
            outer = outer.parent
    return found
