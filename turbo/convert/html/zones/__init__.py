"""Telling a page's content from its margin, which is probably surroundings.

A missed edit costs far more than a false alert, so a block is content unless there is evidence against it:

1. `evidence` doubts some boxes, for their names or their make.
2. The text runs from the headline, or the first prose that is not doubted, to the last such prose.
3. A doubted box is margin, except for prose in the midst of the text.
4. Any other box beside the text is margin if it is a menu, or if the text is a long document that it is no part of.
5. The headline and the line that dates the page are content wherever they stand.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from lxml import etree

from turbo.convert.blocks import Block
from turbo.convert.html import substance
from turbo.convert.html.zones import evidence
from turbo.convert.html.zones.layout import Box, Layout
from turbo.syntax import datelines

_DOCUMENT = 2000  # bytes of prose that make a text a document
_DOCUMENT_PARAGRAPHS = 5
_SEQUEL = 400  # bytes of prose; a box with more, beside a document, may well go on with it
_CONTAINED = 0.85  # the share of the text that its container holds at least
_FLOW = ("p", "ul", "ol", "dl", "table", "pre", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6", "address", "li")
_DATELINE_REACH = 6  # blocks on either side of the text


class Zones(NamedTuple):
    layout: Layout
    headline: int  # its place among the blocks; -1 without one
    is_margin: list[bool]  # for each block


class _Text(NamedTuple):
    """Where the page's own text is."""

    start: int  # the place of its first block
    stop: int
    headline: int
    container: Box  # holds nearly all of it
    is_document: bool  # it is long, and mostly prose
    has_footer: bool  # the site's footer is known


def find(blocks: Sequence[Block], body: etree._Element, title: str, address: str) -> Zones:
    """Say of each block of a cleaned body whether it is margin."""
    layout = Layout(blocks, body)
    headline = _headline(layout, title)
    doubted = [
        *evidence.named(layout, headline),
        *evidence.announced(layout, headline),
        *evidence.unmarked_footer(layout, headline),
        *evidence.sign_in_prompts(layout, headline),
        *evidence.beyond_frame(layout, headline),
    ]
    text = _text(layout, headline, _covered(doubted, len(blocks)))
    margin: list[Box | range] = [box for box in doubted if not _belongs_to_text(box, text, layout)]
    margin += (box for box in _boxes_beside(text.start, text.stop, layout) if _is_surroundings(box, text, layout))
    margin += evidence.links_within_page(layout, address)
    is_margin = _covered(margin, len(blocks))
    for place in _headline_and_dates(layout, text):
        is_margin[place] = False
    return Zones(layout, headline, is_margin)


def without_other_products(zones: Zones) -> Zones:
    """Move the cards of other products to the margin, for a page that is known to offer one."""
    others = _covered(evidence.other_products(zones.layout, zones.headline), len(zones.is_margin))
    return zones._replace(is_margin=[one or other for one, other in zip(zones.is_margin, others, strict=True)])


def _covered(boxes: Sequence[Box | range], count: int) -> list[bool]:
    steps = [0] * (count + 1)
    for box in boxes:
        steps[box.start] += 1
        steps[box.stop] -= 1
    return [depth > 0 for depth in accumulate(steps[:-1])]


def _headline(layout: Layout, title: str) -> int:
    """Find the heading that the window title repeats, else the first `h1`. A logo is one that is all link."""
    title_words = set(re.findall(r"\w+", title.casefold()))
    best, best_score = -1, 0.0
    for place, line in enumerate(layout.lines):
        if 1 <= line.level <= 3 and line.size:
            words = set(re.findall(r"\w+", line.text.casefold()))
            repeated = 2 * len(words & title_words) / (len(words) + len(title_words) or 1)
            is_logo = line.link.count("/") == 3 and line.link.endswith("/")
            score = (0.6 + repeated if line.level == 1 else repeated * (repeated > 0.6)) - is_logo
            if score > best_score:
                best, best_score = place, score
    return best


def _text(layout: Layout, headline: int, is_doubted: list[bool]) -> _Text:
    places = [place for place, doubted in enumerate(is_doubted) if not doubted] or [0, len(is_doubted) - 1]
    prose = [place for place in places if layout.lines[place].is_prose]
    container = _container(layout, is_doubted)
    is_long = layout.prose(container) >= max(_DOCUMENT, 0.6 * layout.size(container))
    is_document = is_long and sum(map(container.covers, prose)) >= _DOCUMENT_PARAGRAPHS
    top = min(headline, container.start) if headline >= 0 else container.start
    if is_document:
        beside = _boxes_beside(top, max(container.stop, headline + 1), layout)
        is_apart = _covered([box for box in beside if _stands_apart(box, layout)], len(is_doubted))
        prose = [place for place in prose if not is_apart[place]]
    # A notice at the top of the site is prose too, but a menu parts it from the page's text.
    menu = max((place for place in range(top) if is_doubted[place]), default=-1)
    anchors = [place for place in prose if place > menu] + _offer_by(headline, layout, is_doubted) + [headline] * (
        headline >= 0
    ) or places
    start = min(anchors)
    while (
        start > max(menu + 1, 0) and start != headline and layout.lines[start - 1].level and not is_doubted[start - 1]
    ):
        start -= 1
    return _Text(start, max(anchors) + 1, headline, container, is_document, evidence.has_footer(layout))


def _offer_by(headline: int, layout: Layout, is_doubted: list[bool]) -> list[int]:
    """Return the places of the buy buttons near the headline. Some shops put theirs before it."""
    near = range(max(headline - evidence.OFFER_REACH, 0), min(headline + evidence.OFFER_REACH, len(is_doubted)))
    return [place for place in near if layout.is_buy_button(place) and not is_doubted[place]]


def _stands_apart(box: Box, layout: Layout) -> bool:
    """Whether a box beside a document has prose that is no part of it, as a call to action or an imprint has."""
    lines = layout.lines[box.start : box.stop]
    if layout.is_marked(box) or substance.holds(box.element, "table", "pre"):
        return False
    if not any(re.search(r"[.,;!?。，।]", line.text) for line in lines):
        return True
    return layout.prose(box) < _SEQUEL and any(line.links or evidence.is_copyright(line) for line in lines)


def _container(layout: Layout, is_doubted: list[bool]) -> Box:
    """Find the smallest box that holds nearly all that the page says, and is not one section among its like."""
    weights = [0, *accumulate(line.weight * (not out) for line, out in zip(layout.lines, is_doubted, strict=True))]
    box = layout.page
    while children := layout.children(box):
        child = max(children, key=lambda one: weights[one.stop] - weights[one.start])
        look = (child.element.tag, child.element.get("class"))
        alike = [one for one in children if (one.element.tag, one.element.get("class")) == look and layout.prose(one)]
        if weights[child.stop] - weights[child.start] <= _CONTAINED * weights[-1] or len(alike) > 1:
            break
        if child.element.tag in _FLOW:
            break
        box = child
    return box


def _belongs_to_text(box: Box, text: _Text, layout: Layout) -> bool:
    """Whether a doubted box is content all the same: it stands in the midst of the text, and has few links."""
    in_the_midst = text.start < box.start and box.stop < text.stop and text.container.covers(box.start)
    return in_the_midst and layout.link_density(box) < evidence.LINKED


def _boxes_beside(start: int, stop: int, layout: Layout) -> Iterator[Box]:
    """Yield the largest boxes that lie wholly before or after a range of blocks. A loose block counts as one."""
    waiting = [layout.page]
    while waiting:
        box = waiting.pop()
        if box.stop <= start or box.start >= stop:
            yield box
        elif box.start < start or box.stop > stop:
            children = layout.children(box)
            ends = zip(
                [box.start, *(one.stop for one in children)], [*(one.start for one in children), box.stop], strict=True
            )
            loose = (place for end in ends for place in range(*end) if not start <= place < stop)
            yield from (Box(box.element, place, place + 1) for place in loose)
            waiting += children


def _is_surroundings(box: Box, text: _Text, layout: Layout) -> bool:
    """Judge a box that stands before or after the text, and has no telling name."""
    is_links = layout.link_density(box) >= evidence.MOSTLY
    is_flow = box.element.tag in _FLOW and text.container.covers(box.start)
    has_titles = 2 * layout.weight(box) > layout.size(box)
    if layout.has_price(box) and not text.is_document:
        return False
    if box.start < text.start:
        if is_links:
            return not (
                has_titles and (not text.is_document or (text.headline < 0 and text.container.covers(box.start)))
            )
        return text.is_document and not is_flow and not layout.is_marked(box)
    if text.is_document and not text.container.covers(box.start):
        return is_links or not layout.is_marked(box)
    if is_flow or layout.is_marked(box) or text.has_footer:
        return False
    # It may be the footer, or else the list that the page is about.
    outweighs_text = 2 * layout.size(box) > layout.size(Box(box.element, text.start, text.stop))
    return is_links and layout.links(box) > 1 and not has_titles and not outweighs_text


def _headline_and_dates(layout: Layout, text: _Text) -> Iterator[int]:
    """Yield the places of the headline, of a date beside it, and of the lines that date the text at either end."""
    ends = (range(end - _DATELINE_REACH, end + _DATELINE_REACH) for end in (text.start, text.stop, text.headline))
    for place in {place for end in ends for place in end if 0 <= place < len(layout.lines)}:
        line = layout.lines[place]
        by_headline = text.headline >= 0 and abs(place - text.headline) <= 2
        is_date = datelines.is_dateline(line.text) or (by_headline and datelines.is_bare_date(line.text))
        if place == text.headline or (is_date and line.linked < line.size and "©" not in line.text):
            yield place
