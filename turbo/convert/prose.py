"""The page for a list of blocks, whether they came from the web, a feed or a document."""

import re
from collections.abc import Container as Among
from collections.abc import Iterator, Sequence
from typing import cast

from turbo.convert import sections, spans, text
from turbo.convert.blocks import Block, Container, Piece
from turbo.convert.markdown import markdown
from turbo.model.pages import Page
from turbo.model.units import Span, Stretch, Unit

_LONGEST_COVER = 100  # characters; a merged cell's words are repeated for each cell that it covers


def settle(blocks: Sequence[Block], ignore_text: Sequence[str]) -> None:
    """Give each block its text, with tidy white space and without the matches of `ignore_text`."""
    patterns = [re.compile(pattern) for pattern in ignore_text]
    for block in blocks:
        if block.kind == "code":
            code = text.lines("".join([piece.text for piece in block.pieces[0]]))
            for pattern in patterns:
                code = text.lines(pattern.sub("", code))
            cells = [[Span(code)] if code else []]
        else:
            cells = list(map(spans.tidy, block.pieces))
            for pattern in patterns:
                cells = [spans.without(pattern, cell) for cell in cells]
        if block.covering:
            block.covered = [_cover(pieces, patterns) for pieces in block.covering]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            block.settle(cells)


def _cover(pieces: list[Piece], patterns: Sequence[re.Pattern[str]]) -> str:
    cell = spans.tidy(pieces)
    for pattern in patterns:
        cell = spans.without(pattern, cell)
    return "".join([span.text for span in cell])[:_LONGEST_COVER]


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
        if not block.cells:
            after_rule |= block.kind == "rule" and block.is_printed
            continue
        unit = _unit(block)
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
    sections.name([block for block in blocks if block.cells], units)
    return units


def _unit(block: Block) -> Unit:
    unit: Unit = {"kind": block.kind, "text": block.text}
    first = block.cells[0]
    if block.kind != "row" and len(first) == 1 and not first[0].style and not first[0].image:  # as most are
        if first[0].link:
            unit["links"] = [[0, len(block.text), first[0].link]]
    else:
        cells = ["".join([span.text for span in cell]) for cell in block.cells]
        unit["text"] = " ".join(cells)
        _add_looks(unit, block.cells)
        if block.kind == "row":
            unit["cells"], unit["table"] = cells, block.table
            if any(block.covered):
                unit["covered"] = list(block.covered)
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
    return unit


def _add_looks(unit: Unit, cells: Sequence[list[Span]]) -> None:
    for start, stop, (_, link, style, image) in _placed(cells):
        if link:
            _extend(unit.setdefault("links", []), start, stop, link)
        if style:
            _extend(unit.setdefault("styles", []), start, stop, style)
        if image:
            unit.setdefault("images", []).append([start, stop, image])


def _placed(cells: Sequence[list[Span]]) -> Iterator[tuple[int, int, Span]]:
    """Yield each span with its start and its stop in the unit's text."""
    stop = 0
    for cell in cells:
        for span in cell:
            yield stop, (stop := stop + len(span.text)), span
        stop += 1


def _extend(stretches: list[Stretch], start: int, stop: int, value: str) -> None:
    if stretches and stretches[-1][1:] == [start, value]:
        stretches[-1][1] = stop
    else:
        stretches.append([start, stop, value])


def _add_marks(unit: Unit, within: Sequence[Container], before: Sequence[Container]) -> None:
    unit["marks"] = [container.mark for container in within]
    if opened := [container for container in within if container not in before]:
        unit["opens"] = len(opened)
        if any(container.renumbers for container in opened):
            unit["renumbers"] = True
