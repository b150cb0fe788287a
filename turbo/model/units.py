"""The units that a page is made of. They have one form in memory, in a record and in the store.

A field that would be empty is left out. turbo-records(5) describes every field.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import Any, Literal, NamedTuple, NotRequired, Required, TypedDict

BULLET, QUOTE = "•", ">"  # among a unit's marks; any other mark is a number or a letter, or empty

Stretch = list[Any]  # a start and a stop among the characters of a unit's text, and what holds between them


class Label(TypedDict):
    """The step to an element of a keyed list."""

    label: str  # the value of its key
    row: NotRequired[int]  # 2 for the second element with this label, and so on


Step = str | int | Label  # a member's name, an element's position, or its label


class Item(TypedDict, total=False):
    """One of a run of like siblings on a page: a card, a bullet, a table row or a definition."""

    series: Required[int]  # the number of its list on the page, from 1
    title: Required[str]
    link: str  # the page that it leads to
    price: str  # as an offer's
    key: str  # of a row: its cells in the columns that the track's `key` names


class Unit(TypedDict, total=False):
    """A block of prose, a field of data, a declaration or a dependency."""

    # Of prose: heading, paragraph, row, code, text (of a plain text file), or control (a button or a list of choices).
    # Else: field, pack, list, declaration or dependency. Only a diff has a gap.
    kind: Required[str]
    section: str  # the words of the heading that it stands under, or its own if it is one

    # Prose
    text: str  # its words, without any markup; in a row, its cells with a space between them
    links: list[Stretch]  # each with its address
    images: list[Stretch]  # likewise; the words are the image's alt text
    styles: list[Stretch]  # each with "code" or "struck"
    level: int  # of a heading, from 1 to 6
    heads: bool  # it is no heading, but heads what follows, as a bold or numbered line may
    marks: list[str]  # of the list items and quotes that it stands in, the outermost first, as a browser shows them
    opens: int  # how many of the innermost of those start with it
    renumbers: bool  # a number that it opens does not follow from its place in the list
    cells: list[str]  # of a row
    covered: list[str]  # for each column of a row, the words of the merged cell that reaches into it, or ""
    table: int  # the number of a row's table on the page, from 1
    header: bool  # the row names the columns of its table
    language: str  # of code
    after_rule: bool  # a horizontal rule stands before it
    anchors: list[str]  # the ids by which the page's own links lead to it
    zone: Literal["margin"]  # it only surrounds a web page's content
    item: int  # the number of the item that it is part of, from 1
    series: int  # this and the next four are those of `Item`, on an item's first unit
    title: str
    link: str
    price: str
    key: str
    notice: bool  # it is a statement above the content, or one that the page marks as an alert
    printed: bool  # false for what a visitor can read, but the Markdown leaves out

    # Fields: those of data, and the price and availability of an offer
    path: list[Step]  # of a keyed list too
    value: str
    copy: int  # 2 for the second field whose path reads the same, as where two columns have one name
    keys: list[str]  # of a keyed list: the fields whose values are its labels
    first: list[str]  # and the labels at its first positions, in the file's order
    packed: str  # of a pack: many fields, as packed_fields.py writes them
    count: int  # of the fields in a pack or a gap

    # Declarations, as declarations.py describes them, and dependencies
    name: str
    version: str  # of a dependency
    keyword: str
    owner: str
    written: str
    meaning: str
    doc: str
    traits: list[str]
    about: list[str]  # of prose on a Go page: the names that it shows or documents
    joined: bool  # it continues the block of code before it


Units = Sequence[Unit]


class Span(NamedTuple):
    """A run of a unit's text that looks the same throughout."""

    text: str
    link: str = ""
    style: str = ""  # code or struck
    image: str = ""  # its address; the text is then the alt text


def is_content(unit: Unit) -> bool:
    return "zone" not in unit


def is_printed(unit: Unit) -> bool:
    return unit.get("printed", True)


def cells_of(unit: Unit) -> list[list[Span]]:
    """Return the spans of each cell of a unit of prose. Only a row has more than one cell."""
    cells = unit.get("cells") or [unit["text"]]
    if "links" not in unit and "images" not in unit and "styles" not in unit:
        return [[Span(cell)] if cell else [] for cell in cells]
    links = unit.get("links", [])
    is_one_link = len(links) == 1 and links[0][1] - links[0][0] == len(unit["text"])
    if is_one_link and len(cells) == 1 and "images" not in unit and "styles" not in unit:  # as most links are
        return [[Span(unit["text"], links[0][2])]]
    looks = [_by_place(stretches) for stretches in (unit.get("links"), unit.get("styles"), unit.get("images"))]
    found, start = [], 0
    for cell in cells:
        found.append(list(_spans(unit["text"], start, start + len(cell), looks)))
        start += len(cell) + 1
    return found


def filled_cells_of(unit: Unit) -> list[list[Span]]:
    """Return the cells as a reader takes them: one that a merged cell covers says what that one says."""
    cells = cells_of(unit)
    if "covered" not in unit:
        return cells
    covers = ([Span(words)] if words else [] for words in unit["covered"])
    return [cell or cover for cell, cover in zip_longest(cells, covers, fillvalue=list[Span]())]


def _by_place(stretches: list[Stretch] | None) -> dict[int, str]:
    """Return the places at which a look starts or ends, each with what holds from there on."""
    places: dict[int, str] = {}
    for start, stop, value in stretches or ():
        places[start], places[stop] = value, ""
    return places


def _spans(text: str, start: int, stop: int, looks: list[dict[int, str]]) -> Iterator[Span]:
    links, styles, images = looks
    link = style = image = ""
    edges = {start, stop, *(place for look in looks for place in look if start < place < stop)}
    for left, right in pairwise(sorted(edges)):
        link, style, image = links.get(left, link), styles.get(left, style), images.get(left, image)
        yield Span(text[left:right], link, style, image)
