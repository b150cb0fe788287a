"""The text of a block as HTML. All text is escaped, only web and mail links can be followed, and no image is loaded.

With templates/blocks.html this draws every version and every diff. Neither needs a request or an application.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby, zip_longest
from typing import Any
from urllib.parse import quote

from markupsafe import Markup, escape

from turbo.compare import redline
from turbo.compare.changes import Edit
from turbo.compare.prose.parts import section_of, type_of
from turbo.compare.redline import Piece
from turbo.compare.summary import counted
from turbo.model.units import Span, Unit, cells_of, filled_cells_of
from turbo.publish.web.blocks import by_table
from turbo.syntax import urls

Links = Mapping[str, str]  # for each of a page's links to itself, the address of ours that takes its place

_STYLES = {"code": "code", "struck": "s"}
_PLAIN = Span("")


def anchor_id(anchor: str) -> str:
    """Return the id for a page's anchor. It has a prefix, so that a page cannot take an id of ours."""
    return "at-" + quote(anchor, safe="", errors="replace").replace("%", "~")


def marked(pieces: Sequence[Piece], words: Sequence[str] = ()) -> Markup:
    """Draw a text with its deletions and insertions, and with any words that were searched for."""
    return Markup().join(_within(mark, _lit(text, words)) for mark, text in pieces)


def texts_of(unit: Unit | None) -> list[str]:
    return list(map(_text, _spans(unit)))


def _spans(unit: Unit | None) -> list[list[Span]]:
    """Return the cells of a unit, or none. The field of an offer reads as it does in the Markdown."""
    if unit is None:
        return []
    return cells_of(unit) if "text" in unit else [[Span(f"{section_of(unit).capitalize()}: {unit['value']}")]]


def _text(spans: Sequence[Span]) -> str:
    return "".join(span.text for span in spans)


def cells(edit: Edit, links: Links) -> list[Markup]:
    """Draw each cell of a block, with what went and what came marked."""
    old, new = _spans(edit.new if edit.kind == "same" else edit.old), _spans(edit.new)
    if edit.kind == "changed" and edit.old and edit.new and edit.old.get("covered") != edit.new.get("covered"):
        old, new = filled_cells_of(edit.old), filled_cells_of(edit.new)
    if old and new and ("cells" in (edit.old or ())) != ("cells" in (edit.new or ())):
        old = [[span for cell in old for span in (Span(" "), *cell)][1:]]
    return [_cell(before or [], after or [], links) for before, after in zip_longest(old, new)]


def _cell(old: list[Span], new: list[Span], links: Links) -> Markup:
    if old == new:
        return Markup().join(_span(span, links) for span in new)
    runs = groupby(_stretches(old, new, links), lambda one: one[0])
    return Markup().join(_within(mark, Markup().join(html for _, html in run)) for mark, run in runs)


def _stretches(old: list[Span], new: list[Span], links: Links) -> Iterator[tuple[str, Markup]]:
    """Yield the parts of an edited cell with their marks. Words that stay may have a new style or a new address."""
    for (mark, before, after), run in groupby(_characters(old, new), lambda one: one[1:]):
        text = "".join(character for character, *_ in run)
        was, now = (_span(look._replace(text=text), links) for look in (before, after))
        if mark != "same" or text.isspace():
            yield mark, was if mark == "del" else now
            continue
        yield from [("same", now)] if before.style == after.style else [("del", was), ("ins", now)]
        yield from _addresses(before.link, after.link) + _addresses(before.image, after.image)


def _characters(old: list[Span], new: list[Span]) -> Iterator[tuple[str, str, Span, Span]]:
    """Yield each character of the marked text, with its mark and with how it looks in each version."""
    before, after = _looks(old), _looks(new)
    for mark, text in redline.pieces(_text(old), _text(new)):
        for character in text:
            was = _PLAIN if mark == "ins" else _take(before, character)
            now = _PLAIN if mark == "del" else _take(after, character)
            yield character, mark, was, now


def _looks(spans: list[Span]) -> list[tuple[str, Span]]:
    """Return the characters of a cell with their looks, the last first."""
    return [(character, look) for span in spans for look in [span._replace(text="")] for character in span.text][::-1]


def _take(looks: list[tuple[str, Span]], character: str) -> Span:
    """Return the look of a cell's next character. Marking may add or drop white space."""
    while looks and looks[-1][0].isspace() and not character.isspace():
        looks.pop()
    return looks.pop()[1] if looks and looks[-1][0].isspace() == character.isspace() else _PLAIN


def _addresses(old: str, new: str) -> list[tuple[str, Markup]]:
    """Spell out an address that has changed under the same words."""
    sides = (("del", old), ("ins", new)) if old != new else ()
    return [(mark, Markup('<span class="target"> {}</span>').format(address)) for mark, address in sides if address]


def _span(span: Span, links: Links) -> Markup:
    html = escape(span.text)
    if span.style in _STYLES:
        html = _within(_STYLES[span.style], html)
    if span.image:
        html = Markup('<span class="image">Image: {}</span>').format(html)
    address = span.link or span.image
    if address in links:
        return Markup('<a href="{}">{}</a>').format(links[address], html)
    if address and (urls.is_web(address) or address.lower().startswith("mailto:")):
        return Markup('<a href="{}" rel="noreferrer nofollow">{}</a>').format(address, html)
    return html


def _within(tag: str, html: Markup) -> Markup:
    return html if tag == "same" else Markup("<{0}>{1}</{0}>").format(tag, html)


def _lit(text: str, words: Sequence[str]) -> Markup:
    parts = re.split(f"(?i)({'|'.join(map(re.escape, words))})", text) if words else [text]
    return Markup().join(Markup("<mark>{}</mark>").format(part) if at % 2 else part for at, part in enumerate(parts))


FILTERS: dict[str, Callable[..., Any]] = {
    "anchor_id": anchor_id,
    "by_table": by_table,
    "cells": cells,
    "counted": counted,
    "marked": marked,
    "type_of": type_of,
}
