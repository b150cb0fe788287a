"""An item's title, link and price. What all items of a list say or lead to names none of them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, takewhile
from typing import NamedTuple

from turbo.convert import text
from turbo.convert.blocks import Block, Box
from turbo.convert.html.links import Addresses
from turbo.convert.html.zones.layout import Layout
from turbo.model.units import Item, Span
from turbo.syntax import money

_LONGEST_TITLE = 200  # characters
_LONGEST_PRICE = 160  # characters of a line that states one
_WORD = re.compile(r"[^\W\d_]{2}")
_LABEL_END = re.compile(r": | [-–—|] |\n")  # what ends the name at the start of a bullet
_NAMED_TITLE = re.compile(r"(?i)title|name|headline|heading")


class _Phrase(NamedTuple):
    """Words that may be an item's title."""

    text: str
    link: str
    block: Block
    is_image: bool = False


def items_of(run: Sequence[Box], number: int, layout: Layout) -> Iterator[Item | None]:
    """Yield the item that each member of a list is, or None for one without words."""
    phrases = [list(_phrases(layout.blocks_in(member))) for member in run]
    texts = Counter(one for own in phrases for one in {phrase.text for phrase in own})
    links = Counter(one for own in phrases for one in {phrase.link for phrase in own})
    column = _naming_column([layout.blocks[member.start] for member in run]) if run[0].tag == "tr" else None
    for member, own in zip(run, phrases, strict=True):
        if not own:
            yield None
            continue
        if len(own) > 1:
            ranked = sorted(own, key=lambda phrase: _fitness(phrase, texts, links, len(run)), reverse=True)
            best = next(filter(_has_words, ranked), ranked[0])
        else:
            best = own[0]
        in_column = "".join(best.block.cell_texts[column : column + 1]) if column is not None else ""
        item: Item = {"series": number, "title": text.one_line(in_column or best.text)[:_LONGEST_TITLE]}
        own_links = (phrase.link for phrase in own if links[phrase.link] == 1)
        if link := best.link or next(filter(None, own_links), "") or _wordless_link(member, layout.addresses):
            item["link"] = link
        if price := _price(layout.blocks_in(member)):
            item["price"] = price
        yield item


def _phrases(blocks: Sequence[Block]) -> Iterator[_Phrase]:
    """Yield each heading as a whole, and of other blocks each link and the opening words."""
    for block in blocks:
        if block.level and block.text:
            yield _Phrase(block.text, block.link, block)
            continue
        for cell in block.cells:
            for at, (words, link, is_image) in enumerate(_stretches(cell)):
                if link or is_image:
                    yield _Phrase(words, link, block, is_image)
                elif words and (not at or cell[0].image):
                    yield _Phrase(_bold_opening(block) or _LABEL_END.split(words, 1)[0] or words, "", block)


def _stretches(cell: list[Span]) -> list[tuple[str, str, bool]]:
    """Return the words of each link, of each image and between them, with the link and whether they are an image's."""
    if len(cell) == 1:  # as most are
        return [(cell[0].text.strip(), cell[0].link, bool(cell[0].image))]
    runs = groupby(_lines(cell), lambda span: (span.link, bool(span.image)))
    return [("".join([span.text for span in spans]).strip(), link, is_image) for (link, is_image), spans in runs]


def _lines(cell: list[Span]) -> Iterator[Span]:
    """Yield the spans of a cell, with a break within a link as part of that link."""
    for before, span, after in zip([cell[-1], *cell], cell, [*cell[1:], cell[0]], strict=False) if cell else ():
        yield Span(" ", after.link) if span.text == "\n" and after.link and before.link == after.link else span


def _bold_opening(block: Block) -> str:
    if block.kind == "row" or not block.pieces[0][0].is_bold:
        return ""
    pieces = takewhile(lambda piece: piece.is_bold, block.pieces[0])
    return text.one_line("".join(piece.text for piece in pieces)).rstrip(":.")


def _has_words(phrase: _Phrase) -> bool:
    """Whether a phrase is more than a figure or a price."""
    amount = money.first(phrase.text) if len(phrase.text) <= _LONGEST_PRICE else None
    return bool(_WORD.search(phrase.text)) and not (amount and 3 * (amount.stop - amount.start) > len(phrase.text))


def _fitness(phrase: _Phrase, texts: Counter[str], links: Counter[str], count: int) -> tuple[int, ...]:
    """Rank a phrase as a title. Of equal ones the first wins, and of links the longest."""
    is_common = texts[phrase.text] > max(count // 2, 1)
    is_own_link = bool(phrase.link) and links[phrase.link] <= 1 + count // 10
    box = phrase.block.parent
    is_named = bool(box and _names_title(box.get("class"))) and not phrase.is_image
    is_heading = phrase.block.level > 0 and texts[phrase.text] <= 1 + count // 4
    length = min(len(phrase.text), 25) if is_own_link else 0
    return (
        not is_common,
        is_heading,
        is_own_link,
        not phrase.is_image,
        is_named,
        texts[phrase.text] == 1,
        length,
    )


@lru_cache(maxsize=256)
def _names_title(classes: str) -> bool:
    return bool(_NAMED_TITLE.search(classes))


def _naming_column(rows: Sequence[Block]) -> int | None:
    """Return the first column that tells the rows apart in words, or else the first that tells them apart at all."""
    table = [row.cell_texts for row in rows[:200]]
    columns = [[row[at] for row in table if at < len(row)] for at in range(min(max(map(len, table)), 10))]
    distinct = [at for at, cells in enumerate(columns) if 10 * len(set(cells) - {""}) >= 8 * len(table)]
    worded = (at for at in distinct if 2 * sum(map(_is_name, columns[at])) > len(table))
    return next(worded, distinct[0] if distinct else None)


def _is_name(cell: str) -> bool:
    """Whether a cell is more words than figures, unlike a date or an amount."""
    return sum(map(str.isalpha, cell)) > 2 * sum(map(str.isdigit, cell))


def _wordless_link(member: Box, addresses: Addresses) -> str:
    """Return the link of a card that has it on a picture, or spread over the whole card."""
    link = member.node.css_first("a[href]:not([href^='#'])") if member.node and member.stop - member.start > 1 else None
    return addresses.of_link(link.attributes) if link and not link.text().strip() else ""


def _price(blocks: Sequence[Block]) -> str:
    for block in blocks:
        for line in _current_words(block):
            if len(line) <= _LONGEST_PRICE and (amount := money.first(line)):
                return amount.spelled
    return ""


def _current_words(block: Block) -> list[str]:
    """Return the words of each cell, without those that are struck out and those of images."""
    if not (block.stretches("styles") or block.stretches("images")):
        return block.cell_texts
    return ["".join([span.text for span in cell if span.style != "struck" and not span.image]) for cell in block.cells]
