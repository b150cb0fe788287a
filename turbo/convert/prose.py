"""The page for a list of blocks, whether they came from the web, a feed or a document."""

import re
from collections.abc import Container as Among
from collections.abc import Sequence
from typing import cast

from turbo.convert import pieces, sections, text
from turbo.convert.blocks import Block, Container
from turbo.convert.markdown import markdown
from turbo.model.pages import Page
from turbo.model.units import Unit

_LONGEST_COVER = 100  # characters; a merged cell's words are repeated for each cell that it covers


def settle(blocks: Sequence[Block], ignore_text: Sequence[str]) -> None:
    """Give each block its text, with tidy white space and without the matches of `ignore_text`."""
    patterns = [re.compile(pattern) for pattern in ignore_text]
    for block in blocks:
        unit = pieces.unit_of(block.kind, block.pieces, patterns)
        if not unit["text"]:
            continue
        if block.table:
            unit["table"] = block.table
            covers = (pieces.unit_of("paragraph", [cover], patterns)["text"] for cover in block.covering)
            if any(covered := [cover[:_LONGEST_COVER] for cover in covers]):
                unit["covered"] = covered
        block.settle(unit)


def page_of(units: list[Unit], title: str, ignore_text: Sequence[str]) -> Page:
    title = text.one_line(text.without(ignore_text, text.one_line(title)))
    return {"title": title, "text": markdown(units), "shape": "blocks", "units": units}


def units_of(blocks: Sequence[Block], targets: Among[str] = ()) -> list[Unit]:
    """Return a unit for each settled block that has text. `targets` are the ids to which the page's own links lead."""
    units: list[Unit] = []
    anchors: list[str] = []
    last_within: tuple[Container, ...] = ()  # of the last block that is printed
    after_rule = False
    numbers: dict[int, int] = {}  # of the items, by their identity
    for block in blocks:
        if block.anchors:
            anchors += [anchor for anchor in block.anchors if anchor in targets]
        if not (unit := block.unit):
            after_rule |= block.kind == "rule" and block.is_printed
            continue
        _add_roles(unit, block)
        if block.item:
            if id(block.item) not in numbers:
                unit |= cast(Unit, block.item)
            unit["item"] = numbers.setdefault(id(block.item), len(numbers) + 1)
        if block.within:
            _add_marks(unit, block.within, last_within)
        if block.is_printed:
            last_within = block.within
            if after_rule:
                unit["after_rule"], after_rule = True, False
            if anchors:
                unit["anchors"], anchors = anchors, []
        units.append(unit)
    sections.name([block for block in blocks if block.unit], units)
    return units


def _add_roles(unit: Unit, block: Block) -> None:
    if block.level:
        unit["level"] = block.level
    if block.is_header:
        unit["header"] = True
    if block.language:
        unit["language"] = block.language
    if block.is_margin:
        unit["zone"] = "margin"
    if block.is_notice:
        unit["notice"] = True
    if not block.is_printed:
        unit["printed"] = False


def _add_marks(unit: Unit, within: Sequence[Container], before: Sequence[Container]) -> None:
    unit["marks"] = [container.mark for container in within]
    if opened := [container for container in within if container not in before]:
        unit["opens"] = len(opened)
        if any(container.renumbers for container in opened):
            unit["renumbers"] = True
