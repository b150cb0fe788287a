"""The units of format 1, which were three strings each: a key, a value and a section. Nothing else knows of them.

The value of a block had its links, cells and number flattened into it, so those are read back from the Markdown.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple, cast

from markdown_it import MarkdownIt
from markdown_it.token import Token

from turbo.model import declarations, dependencies
from turbo.model.declarations import Declaration
from turbo.model.dependencies import Dependency
from turbo.model.units import BULLET, QUOTE, Span, Unit, Units
from turbo.store import earlier_fields
from turbo.store.earlier_fields import OldUnits
from turbo.store.objects import Objects

_OFFER = ("price", "availability")
_MARKS = {"list item": BULLET, "quote": QUOTE}
_HEADING = re.compile(r"heading ([1-6])")
_LABEL = re.compile(r"([a-zA-Z]+\.|-?\d+\.) (?=.)")  # the Markdown had a bullet before an item's letter
_LINK = re.compile(r"(\S+) <((?:[a-z]+:|/)[^<>\s]*)>|~~([^~]+)~~")
_GO_VALUE = re.compile(r"(?m)^(?:\t|const |var )(\w+)")

_Cells = list[list[Span]]


class _Block(NamedTuple):
    unit: Unit  # without its text
    cells: _Cells


class _Parser(MarkdownIt):
    """Leaves addresses as they are written, since they are compared and not followed."""

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link

    def validateLink(self, url: str) -> bool:
        return bool(url)


def read(stored: object, line: Mapping[str, Any], objects: Objects) -> Units | None:
    """Return a line's stored units in today's form, or None if they are not of format 1 either."""
    if not isinstance(stored, list) or not all(_is_three_strings(unit) for unit in stored):
        return None
    shape = line.get("shape", "blocks")
    markdown = objects.text(line["objects"]["text"]) if shape in ("blocks", "api") else ""
    return upgraded(shape, stored, markdown, line.get("margin", ()))


def upgraded(shape: str, stored: OldUnits, markdown: str, margin: Sequence[Sequence[int]] = ()) -> list[Unit]:
    if shape == "blocks":
        return of_prose(stored, markdown, margin)
    if shape == "deps":
        return [dependencies.as_unit(Dependency(*unit)) for unit in stored]
    if shape == "api":
        return [*_go_prose(markdown), *map(_declaration, stored)]
    return earlier_fields.upgraded(stored)


def of_prose(stored: OldUnits, markdown: str, margin: Sequence[Sequence[int]]) -> list[Unit]:
    """Return a unit for each stored one. One that the Markdown does not show is made of its own three strings."""
    blocks = list(_blocks(markdown))
    is_plain_text = [block.unit["kind"] for block in blocks] == ["code"]
    by_value: defaultdict[tuple[str, str], deque[tuple[int, _Block]]] = defaultdict(deque)
    for at, block in enumerate(blocks):
        for value, reading in _readings(block):
            by_value[block.unit["kind"], _squeezed(value)].append((at, reading))
    units: list[Unit] = []
    last = -1
    for key, value, section in stored:
        unit, cells = _from_strings(key, value, is_plain_text=is_plain_text)
        candidates = by_value[unit["kind"], _squeezed(value)]
        while candidates and candidates[0][0] <= last:
            candidates.popleft()
        if candidates:
            last, (unit, cells) = candidates.popleft()
        units.append(_with_text(unit, cells) | ({"section": section} if section else {}))
    for start, stop in margin:
        for unit in units[start:stop]:
            unit["zone"] = "margin"
    return units


def _declaration(unit: Sequence[str]) -> Unit:
    key, value, owner = unit
    kind, _, name = key.partition(" ")
    written, meaning, doc, traits, *_ = (value + "\n\n\n").split("\n")
    return declarations.as_unit(Declaration(kind, name, owner, written, meaning, doc, tuple(traits.split())))


def _go_prose(markdown: str) -> Iterator[Unit]:
    """Read a Go page's prose back, since only its declarations were stored."""
    about, section = ["package"], ""
    for unit in (unit for block in _blocks(markdown) for unit in _go_values_apart(_with_text(*block))):
        if unit["kind"] == "heading":
            section = unit["text"]
            about = [section.partition(" ")[2]] if unit["level"] > 2 else []
        elif "language" in unit and unit["text"].startswith(("const ", "var ")):
            about = _GO_VALUE.findall(unit["text"])
        if about:
            unit["about"] = about
        if section:
            unit["section"] = section
        yield unit


def _go_values_apart(unit: Unit) -> list[Unit]:
    """Constants and variables without comments share a block of code, but each is a unit."""
    lines = unit["text"].split("\n")
    if "language" not in unit or not all(line.startswith(("const ", "var ")) for line in lines):
        return [unit]
    return [unit | {"text": lines[0]}, *(unit | {"text": line, "joined": True} for line in lines[1:])]


def _is_three_strings(unit: object) -> bool:
    return isinstance(unit, list) and list(map(type, unit)) == [str, str, str]


def _squeezed(value: str) -> str:
    return "".join(value.split())


def _blocks(markdown: str) -> Iterator[_Block]:
    """Yield the blocks of the Markdown, each with the marks of the items and quotes around it."""
    parser = _Parser("commonmark", {"html": False, "maxNesting": 100}).enable(["table", "strikethrough"])
    marks: list[str] = []
    counts: list[list[int]] = []  # of each open list: its first number, and its last so far
    opens = tables = 0
    about: Unit = {"kind": "paragraph"}
    cells: _Cells = []
    for token in parser.parse(markdown):
        match token.type:
            case "bullet_list_open" | "ordered_list_open":
                counts.append([])
            case "bullet_list_close" | "ordered_list_close":
                counts.pop()
            case "list_item_open" | "blockquote_open":
                marks.append(QUOTE if token.tag == "blockquote" else _mark(token.info, counts[-1]))
                opens += 1
            case "list_item_close" | "blockquote_close":
                marks.pop()
                opens = max(opens - 1, 0)
            case "table_open":
                tables += 1
            case "hr":
                about["after_rule"] = True
            case "inline":
                cells.append(list(_spans(token.children or ())))
                if any(one.type == "strong_open" for one in token.children or ()):  # only Go's headings were bold
                    about["heads"] = True
            case "heading_close" | "paragraph_close" | "tr_close" | "fence" | "code_block":
                about |= _kind_of(token, tables)
                about |= {"marks": marks.copy()} if marks else {}
                about |= {"opens": opens} if opens else {}
                while len(cells) > 1 and not cells[-1]:
                    cells.pop()
                yield _Block(about, cells or [[Span(token.content.removesuffix("\n"))]])
                about, cells, opens = {"kind": "paragraph"}, [], 0


def _mark(written: str, count: list[int]) -> str:
    """Return an item's mark. The first release gave every item the number of its list's first."""
    if not written:
        return BULLET
    number = count[1] + 1 if count and int(written) == count[0] else int(written)
    count[:] = [count[0] if count else number, number]
    return f"{number}."


def _kind_of(token: Token, table: int) -> Unit:
    if token.type == "heading_close":
        return {"kind": "heading", "level": int(token.tag[1])}
    if token.type == "tr_close":
        return {"kind": "row", "table": table}
    if token.type == "paragraph_close":
        return {"kind": "paragraph"}
    return {"kind": "code", "language": token.info} if token.info else {"kind": "code"}


def _spans(tokens: Sequence[Token]) -> Iterator[Span]:
    link = style = ""
    for token in tokens:
        if token.tag == "a":
            link = str(token.attrs.get("href", ""))
        elif token.tag == "s":
            style = "struck" if token.nesting > 0 else ""
        elif token.type == "image":
            yield Span("".join(one.content for one in token.children or ()), link, image=str(token.attrs["src"]))
        elif words := "\n" if token.tag == "br" else token.content:
            yield Span(words, link, "code" if token.type == "code_inline" else style)


def _readings(block: _Block) -> Iterator[tuple[str, _Block]]:
    """Yield each value that may have been stored for a block, with what the block then is."""
    unit, cells = block
    value = " | ".join(map(_flattened, cells))
    mark = unit["marks"][-1] if "opens" in unit else QUOTE
    label = _LABEL.match(cells[0][0].text) if mark == BULLET and cells[0] else None
    if label:  # where the value has the letter too, it may as well have been typed
        rest = [[cells[0][0]._replace(text=cells[0][0].text[label.end() :]), *cells[0][1:]], *cells[1:]]
        yield value[label.end() :], _Block(unit | {"marks": [*unit["marks"][:-1], label[1]]}, rest)
    if mark not in (BULLET, QUOTE):
        yield f"{mark} {value}", _Block(unit | {"renumbers": True}, cells)
    yield value, block


def _flattened(cell: list[Span]) -> str:
    flat = ""
    for link, run in groupby(cell, key=lambda span: span.link):
        words = "".join(map(_flattened_span, run))
        flat += f"{words} <{link}>" if link and link != words else words
    return flat


def _flattened_span(span: Span) -> str:
    if span.image:
        return f"{span.text} <{span.image}>"
    return f"~~{span.text}~~" if span.style == "struck" else span.text


def _from_strings(key: str, value: str, *, is_plain_text: bool) -> _Block:
    if key in _OFFER:
        return _Block({"kind": "field", "path": [key], "value": value}, [])
    if key == "code" or is_plain_text:
        return _Block({"kind": "code" if key == "code" else "text"}, [[Span(value)]])
    if key == "row":
        return _Block({"kind": "row"}, [list(_guessed_spans(cell)) for cell in value.split(" | ")])
    unit: Unit = {"kind": "paragraph"}
    if heading := _HEADING.fullmatch(key):
        unit = {"kind": "heading", "level": int(heading[1])}
    elif key in _MARKS:
        unit["marks"], unit["opens"] = [_MARKS[key]], 1
    return _Block(unit, [list(_guessed_spans(value))])


def _guessed_spans(value: str) -> Iterator[Span]:
    """A value does not say where a link starts, so only its last word is linked."""
    done = 0
    for found in _LINK.finditer(value):
        yield Span(value[done : found.start()])
        yield Span(found[1], found[2]) if found[1] else Span(found[3], style="struck")
        done = found.end()
    yield Span(value[done:])


def _with_text(about: Unit, cells: _Cells) -> Unit:
    if about["kind"] == "field":
        return about
    texts = ["".join(span.text for span in cell) for cell in cells]
    unit: dict[str, Any] = {**about, "text": " ".join(texts)} | ({"cells": texts} if about["kind"] == "row" else {})
    stop = 0
    for cell in cells:
        for span in cell:
            start, stop = stop, stop + len(span.text)
            for name, value in (("links", span.link), ("styles", span.style), ("images", span.image)):
                if value and name != "images" and unit.get(name) and unit[name][-1][1:] == [start, value]:
                    unit[name][-1][1] = stop
                elif value:
                    unit.setdefault(name, []).append([start, stop, value])
        stop += 1
    return cast(Unit, unit)
