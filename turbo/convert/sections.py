"""The section that each block stands in. Many contracts head theirs with a bold or numbered line, and no heading."""

import re
from collections.abc import Sequence
from itertools import takewhile

from turbo.convert import text
from turbo.convert.blocks import Block
from turbo.model.units import BULLET, QUOTE, Unit
from turbo.syntax.clauses import NUMBER

_LONGEST = 80  # characters of a section's name
_LONGEST_LINE = 120  # and of a bold line that gives one
_MOST_WORDS = 10  # of a line that only its number marks
_WORD = re.compile(r"[^\W\d_]{2}")
_OPEN_ENDS = (",", ";", " and", " or")


def name(blocks: Sequence[Block], units: Sequence[Unit]) -> None:
    """Give each unit its section. A heading in the margin names no section of the content."""
    in_content = in_margin = ""
    for at, (block, unit) in enumerate(zip(blocks, units, strict=True)):
        if block.level:
            heading = unit["text"]
        elif heading := _heading_in(block, unit, blocks[at + 1 : at + 2]):
            unit["heads"] = True
        if heading:
            in_margin = _clipped(f"{_number_of(unit)} {heading}")
        if not block.is_margin:
            in_content, in_margin = in_margin if heading else in_content, ""
        if section := in_margin if block.is_margin else in_content:
            unit["section"] = section


def _heading_in(block: Block, unit: Unit, following: Sequence[Block]) -> str:
    """Return the words with which a paragraph heads what follows, if it does."""
    if block.kind != "paragraph" or block.linked > block.size // 2 or unit.get("marks", [""])[-1] in (BULLET, QUOTE):
        return ""
    line, _, rest = block.text.partition("\n")
    is_numbered = bool(_number_of(unit) or NUMBER.match(line))
    if not (is_numbered or block.pieces[0][0].is_bold):
        return ""
    pieces = takewhile(lambda piece: piece.is_bold or _is_number_or_space(piece.text), block.pieces[0])
    bold = text.one_line("".join(piece.text for piece in pieces))
    heads_text = bool(rest) or any(one.size > block.size or one.within or one.is_prose for one in following)
    if _WORD.search(bold):
        is_whole_line = len(bold) >= len(line.rstrip(".:"))
        if is_whole_line:
            return line.rstrip(".:") if is_numbered or (_is_title(line) and heads_text) else ""
        return bold.rstrip(".:") if is_numbered and _ends_title(bold, line) else ""
    # An item of a plain list is short too, but the next item follows it at once.
    has_next_item = not rest and any(_is_sibling(block, one) for one in following)
    is_label = len(line.split()) <= _MOST_WORDS and not line.endswith((".", ":", "。")) and _is_title(line)
    return line if is_numbered and is_label and heads_text and not has_next_item else ""


def _is_number_or_space(words: str) -> bool:
    return not words.strip() or bool(NUMBER.fullmatch(f"{words.strip()} "))


def _is_title(line: str) -> bool:
    is_sentence = line.endswith((".", "!")) and len(line.split()) > _MOST_WORDS // 2
    return len(line) <= _LONGEST_LINE and not (is_sentence or line.endswith(_OPEN_ENDS))


def _ends_title(bold: str, line: str) -> bool:
    """Whether the bold words at the start of a line stand by themselves, and are no part of its first sentence."""
    return bold.endswith((".", ":")) or line[len(bold) :].lstrip().startswith((".", ":", "-", "–", "—"))


def _is_sibling(block: Block, other: Block) -> bool:
    """Whether the other block is the next item of the same list, be its number typed or counted."""
    if block.within:
        return len(other.within) <= len(block.within) and block.within[-1] not in other.within and bool(other.within)
    own, next_one = NUMBER.match(block.text), NUMBER.match(other.text)
    return bool(own and next_one and _style_of(own[0]) == _style_of(next_one[0]))


def _style_of(number: str) -> str:
    return re.sub(r"[a-zA-Z]+", "a", re.sub(r"\d+", "1", number))


def _number_of(unit: Unit) -> str:
    """Return the number that a list puts before the unit, or nothing."""
    mark = unit["marks"][-1] if "opens" in unit else ""
    return "" if mark in (BULLET, QUOTE) else mark


def _clipped(heading: str) -> str:
    words = " ".join(heading.split())
    return words if len(words) <= _LONGEST else words[: _LONGEST - 1] + "…"
