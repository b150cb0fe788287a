"""The page for a tree of HTML elements, whether it came from the web, a feed or a document."""

import re
from collections.abc import Iterable, Iterator, Sequence

from lxml import etree

from turbo.convert import spans, text
from turbo.convert.blocks import Block, Container, blocks_of
from turbo.convert.markdown import markdown
from turbo.convert.spans import Span
from turbo.model.pages import Page, Unit

_SECTION_LENGTH = 80


def prose_page(roots: Iterable[etree._Element], title: str, ignore_text: Sequence[str] = ()) -> Page:
    """Make the page for a tree. One without units had no text; the caller knows what to call that."""
    return page_of(tidy_blocks(roots, ignore_text), title, ignore_text)


def tidy_blocks(roots: Iterable[etree._Element], ignore_text: Sequence[str]) -> list[Block]:
    """Return the blocks that have any text, once its white space is settled and `ignore_text` is removed."""
    patterns = [re.compile(pattern) for pattern in ignore_text]
    return [block for block in blocks_of(roots) if _tidy(block, patterns)]


def page_of(blocks: list[Block], title: str, ignore_text: Sequence[str]) -> Page:
    """Make the page for tidy blocks. Each of them but a rule becomes one unit."""
    return {
        "title": text.one_line(text.without(ignore_text, text.one_line(title))),
        "text": markdown(blocks),
        "shape": "blocks",
        "units": list(_units(blocks)),
    }


def _tidy(block: Block, patterns: list[re.Pattern[str]]) -> bool:
    """Settle the block's text, and say whether any is left."""
    if block.kind == "code":
        code = block.cells[0][0].text
        for pattern in patterns:
            code = text.lines(pattern.sub("", code))
        block.cells = [[Span(code)]]
        return bool(code)
    block.cells = [_less(patterns, spans.tidy(cell)) for cell in block.cells]
    while block.cells and not block.cells[-1]:
        block.cells.pop()
    return bool(block.cells) or block.kind == "rule"


def _less(patterns: list[re.Pattern[str]], cell: list[Span]) -> list[Span]:
    for pattern in patterns:
        cell = [
            span._replace(link=pattern.sub("", span.link), image=pattern.sub("", span.image))
            if span.link or span.image
            else span
            for span in spans.cut(cell, pattern)
        ]
    return cell


def _units(blocks: list[Block]) -> Iterator[Unit]:
    section = ""
    numbered: set[Container] = set()
    for block in blocks:
        if block.kind == "rule":
            continue
        if block.kind == "heading":
            words = text.one_line("".join(span.text for span in block.cells[0]))
            section = words if len(words) <= _SECTION_LENGTH else words[: _SECTION_LENGTH - 1] + "…"
        value = " | ".join(map(spans.plain, block.cells))
        for item in reversed(block.within):
            if item.stated and item not in numbered:
                numbered.add(item)
                value = item.stated + value
        yield Unit(_key(block), value, section)


def _key(block: Block) -> str:
    if block.kind == "heading":
        return f"heading {block.level}"
    if block.kind == "paragraph" and block.within:
        return "quote" if block.within[-1].mark == "> " else "list item"
    return block.kind
