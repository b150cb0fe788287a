"""What the walk through a tree of HTML gives: blocks of text, and the boxes that hold them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from turbo.convert import text
from turbo.model.units import Item, Span, Stretch, Unit, cells_of

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

Attributes = Mapping[str, str | None]  # one that is written without a value has None

PARAGRAPH = 80  # bytes of text, links and white space aside; in bytes, so that a Chinese sign counts for more
TITLE = 30  # bytes; a longer link is the title of something, and a shorter one may be an item of a menu
_SENTENCE = 25
_LONG_HEADING = 50
_CONTACTS = ("mailto:", "tel:")  # such a link is a fact, and leads to no other page
_FULL_STOPS = tuple(".!?:;。！？")


@dataclass(slots=True, eq=False)
class Piece:
    """A run of text as the markup has it, with its white space."""

    text: str
    link: str = ""
    style: str = ""  # code or struck
    image: str = ""  # its address; the text is then the alt text
    node: "LexborNode | None" = None  # the text node or the image that it comes from
    is_bold: bool = False


BREAK = Piece("\n", style="break")


@dataclass(slots=True, eq=False)
class Container:
    """One list item or quote, which may hold several blocks."""

    mark: str  # as a browser shows it
    renumbers: bool = False  # its number does not follow from its place in the list


@dataclass(slots=True, eq=False)
class Box:
    """An element, and the range of the blocks in it."""

    tag: str
    attributes: Attributes
    start: int
    stop: int
    node: "LexborNode | None" = None
    parent: "Box | None" = None
    is_scrap: bool = False  # it stays off the Markdown as a whole

    def get(self, name: str) -> str:
        return self.attributes.get(name) or ""

    def covers(self, place: int) -> bool:
        return self.start <= place < self.stop

    def outwards(self) -> Iterator["Box"]:
        """Yield this box and those around it, without the page."""
        box = self
        while box.parent:
            yield box
            box = box.parent


@dataclass(slots=True, eq=False)
class Block:
    """A paragraph, heading, table row, block of code, control, rule, or picture without an alt text."""

    kind: str
    pieces: list[list[Piece]]  # of each cell; only a row has more than one
    within: tuple[Container, ...] = ()
    level: int = 0  # of a heading
    table: int = 0  # the number of a row's table
    is_header: bool = False  # of a row
    covering: Sequence[list[Piece]] = ()  # for each column of a row, the merged cell that reaches into it, if any
    language: str = ""  # of code
    is_buy_button: bool = False
    is_ticked: bool = False  # it has a check box that is
    anchors: Sequence[str] = ()  # the ids of the elements that start with it
    parent: Box | None = None  # the innermost box that holds all of it
    is_margin: bool = False
    is_printed: bool = True
    is_notice: bool = False
    item: Item | None = None  # the same object for all blocks of one

    # What `settle` works out
    unit: Unit | None = None  # its words and their looks; None if it has no text
    text: str = ""  # its words, without those of images
    size: int = 0  # in bytes, spaces aside
    linked: int = 0  # how much of that is in links
    links: int = 0  # how many there are
    link: str = ""  # the first of them
    is_prose: bool = False  # it is a real paragraph, a sentence, code or a table's row

    def settle(self, unit: Unit) -> None:
        """Take the block's text in its final form, and measure it."""
        self.unit = unit
        self.text = in_place = unit["text"]
        if "images" in unit:
            between = _outside(in_place, unit["images"])
            blanks = [" " * (stop - start) for start, stop, _ in unit["images"]]
            self.text, in_place = "".join(between), "".join(map(str.__add__, between, [*blanks, ""]))
        self.size = own = text.size(self.text)
        if "links" in unit and (links := [one for one in unit["links"] if not one[2].startswith(_CONTACTS)]):
            self.linked = text.size("".join([in_place[start:stop] for start, stop, _ in links]))
            self.links, self.link, own = len(links), links[0][2], own - self.linked
        self.is_prose = (
            own >= (_LONG_HEADING if self.level else PARAGRAPH)
            or (own >= _SENTENCE and self.text.endswith(_FULL_STOPS))
            or self.kind == "code"
            or (self.kind == "row" and own > 0)
        )

    @property
    def cells(self) -> list[list[Span]]:
        """The runs of its text that look alike, for each cell. Few rules need them, so they are made on demand."""
        return cells_of(self.unit) if self.unit else []

    @property
    def cell_texts(self) -> list[str]:
        return (self.unit.get("cells") or [self.unit["text"]]) if self.unit else []

    def stretches(self, look: Literal["links", "images", "styles"]) -> Sequence[Stretch]:
        return self.unit.get(look, ()) if self.unit else ()

    @property
    def opens_with_link(self) -> bool:
        return self.links > 0 and self.stretches("links")[0][0] == 0

    @property
    def weight(self) -> int:
        """How much the block says. The links of a menu say nothing; those of a list of titles do."""
        return self.size if self.is_prose or self.linked >= TITLE > self.size // 10 else self.size - self.linked

    def around(self) -> Iterator[Box]:
        """Yield the boxes that hold the block, from the innermost outwards, without the page."""
        return self.parent.outwards() if self.parent else iter(())


def _outside(words: str, stretches: Sequence[Stretch]) -> list[str]:
    """Return the words before, between and after the stretches."""
    edges = [0, *[edge for start, stop, _ in stretches for edge in (start, stop)], len(words)]
    return [words[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True)]
