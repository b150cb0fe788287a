"""Where each block of a version stands: under which headings, in which clause, below which header of a table."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from turbo.compare.edits import matches
from turbo.compare.prose.form import TARGET
from turbo.compare.summary import clipped
from turbo.model.pages import Unit
from turbo.publish.web import markdown

LARGEST_PARSED = 1 << 20  # characters of Markdown; a longer version gets no clause numbers in its diff

_HEADING = re.compile(r"heading (\d)")
_HEADING_LINE = re.compile(r"(#{1,6}) (.+)")
_DESTINATION = re.compile(r"\]\((?:\\.|[^\s\\)])*\)|<[a-z]+:[^<>\s]*>|[a-z]+://\S*")
_NO_LETTER = re.compile(r"[\W\d_]+")
_ENDING = 24  # letters that tell one block from another


class Place(NamedTuple):
    trail: tuple[str, ...] = ()  # the headings above it, the outermost first
    marks: tuple[str, ...] = ()  # of the list items that it stands in
    opens_item: bool = False  # it is the first block of the innermost one
    header: tuple[str, ...] = ()  # of a row: the cells of its table's first row
    heads_table: bool = False  # it is that row
    width: int = 0  # of a row: how many cells it has in the Markdown


def places(units: Sequence[Unit], text: str) -> list[Place]:
    """Return the place of each unit. Units do not know their lists, so that part is read from the Markdown."""
    leaves = list(markdown.leaves(text)) if len(text) <= LARGEST_PARSED and _has_structure(units) else []
    pairs = matches([_ending(unit.value) for unit in units], [_ending(leaf.text) for leaf in leaves])
    leaf_of = {at: leaves[other] for at, other in pairs}
    found: list[Place] = []
    headings: dict[int, str] = {}
    header: tuple[str, ...] = ()
    for at, unit in enumerate(units):
        level, words = _heading(unit)
        headings = {above: name for above, name in headings.items() if above < level} if level else headings
        leaf = leaf_of.get(at, markdown.Leaf("", (), False, False))
        heads_table = unit.key == "row" and (leaf.heads_table or not header)
        header = tuple(TARGET.sub("", unit.value).split(" | ")) if heads_table else header if unit.key == "row" else ()
        found.append(Place(tuple(headings.values()), leaf.marks, leaf.opens_item, header, heads_table, leaf.width))
        if level:
            headings[level] = clipped(words)
    return found


def _has_structure(units: Sequence[Unit]) -> bool:
    return any(unit.key in ("list item", "row") for unit in units)


def _heading(unit: Unit) -> tuple[int, str]:
    """Return a heading's level and words. Any other block has the level 0."""
    if found := _HEADING.fullmatch(unit.key):
        return int(found[1]), TARGET.sub("", unit.value)
    found = _HEADING_LINE.fullmatch(unit.value) if unit.key == "line" else None
    return (len(found[1]), found[2]) if found else (0, "")


def _ending(text: str) -> str:
    """Return the last letters of a block, which its unit and its Markdown share."""
    return _NO_LETTER.sub("", _DESTINATION.sub("", text))[-_ENDING:]
