"""Where a page's own text is: its headline, its first and last block, and the box that holds nearly all of it."""

import re
from collections import Counter
from itertools import accumulate, takewhile
from typing import NamedTuple

from turbo.convert.blocks import Block, Box
from turbo.convert.html.zones import evidence
from turbo.convert.html.zones.layout import Layout

FLOW = ("p", "ul", "ol", "dl", "table", "pre", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6", "address", "li")

_DOCUMENT = 2000  # bytes of prose that make a text a document
_PURE = 0.88  # the share of prose in a text; a page that sells or lists has more labels and links
_MIXED = 0.6  # that in a long article among its teasers
_DOCUMENT_PARAGRAPHS = 5
_SEQUEL = 400  # bytes of prose; a box with more, beside a document, may well go on with it
_CONTAINED = 0.85  # the share of the text that its container holds at least
_OPENING = 10  # blocks before the container, among which a heading may open the text


class Text(NamedTuple):
    start: int  # the place of its first block
    stop: int  # that of the first block after it
    headline: int  # its place; -1 without one
    container: Box  # holds nearly all of it
    is_document: bool  # it is long, and mostly prose


def headline_of(layout: Layout, title: str) -> int:
    """Find the heading that the window title repeats, else the first `h1`, else a plain line that the title repeats."""
    title_words = set(re.findall(r"\w+", title.casefold()))

    def score(line: Block) -> float:
        words = set(re.findall(r"\w+", line.text.casefold()))
        repeated = 2 * len(words & title_words) / (len(words) + len(title_words) or 1)
        is_logo = line.link.count("/") == 3 and line.link.endswith("/")  # it leads home
        return (0.6 + repeated if line.level == 1 else repeated * (repeated > 0.6)) - is_logo

    lines = layout.blocks
    headings = (place for place, line in enumerate(lines) if 1 <= line.level <= 3 and line.size)
    before_text = takewhile(lambda place: layout.prose(range(place)) < _SEQUEL, range(len(lines)))
    plain = (place for place in before_text if not lines[place].links and not lines[place].within)
    for places in (headings, plain):
        scores = {place: score(lines[place]) for place in places}
        if max(scores.values(), default=0) > 0:
            return max(scores, key=scores.__getitem__)
    return -1


def find_text(layout: Layout, headline: int, is_doubted: list[bool]) -> Text:
    """Find the text among the blocks that are not doubted. It reaches as far as the headline, prose and buy button."""
    lines = layout.blocks
    places = [place for place, doubted in enumerate(is_doubted) if not doubted] or [0, len(lines) - 1]
    prose = [place for place in places if lines[place].is_prose]
    container = _container(layout, is_doubted)
    is_document = _is_document(container, [place for place in prose if container.covers(place)], layout)
    headings = (at for at in places if container.start - _OPENING <= at < container.start and lines[at].level)
    opening = [headline] if headline >= 0 else list(headings)[-1:]
    top = min([container.start, *opening])
    if is_document:
        beside = layout.beside(top, max(container.stop, headline + 1))
        is_apart = layout.covered(box for box in beside if _stands_apart(box, layout))
        prose = [place for place in prose if not is_apart[place]]
    # A notice at the top of the site is prose too, but a menu parts it from the page's text.
    menu = max((place for place in range(top) if is_doubted[place]), default=-1)
    anchors = [*opening, *(place for place in prose if place > menu), *_offer_by(headline, layout, is_doubted)]
    start, last = min(anchors or places), max(anchors or places)
    # Where no headline shows the start of the text, it reaches up to the nearest link.
    while start > 0 and start != headline and not is_doubted[start - 1]:
        if not lines[start - 1].level and (headline >= 0 or lines[start - 1].links):
            break
        start -= 1
    return Text(start, last + 1, headline, container, is_document)


def _is_document(container: Box, prose: list[int], layout: Layout) -> bool:
    """Whether a text is long, and either nearly all prose, or mostly so with a long run of paragraphs in one box."""
    size, share = layout.prose(container), layout.prose(container) / (layout.size(container) or 1)
    if size < _DOCUMENT or len(prose) < _DOCUMENT_PARAGRAPHS or share < _MIXED:
        return False
    if share >= _PURE:
        return True
    runs: Counter[Box | None] = Counter()
    for block in map(layout.blocks.__getitem__, prose):
        runs[block.parent and block.parent.parent] += block.size
    return max(runs.values()) >= _DOCUMENT


def _offer_by(headline: int, layout: Layout, is_doubted: list[bool]) -> list[int]:
    """Return the places of the buy buttons near the headline. Some shops put theirs before it."""
    near = range(max(headline - evidence.OFFER_REACH, 0), min(headline + evidence.OFFER_REACH, len(is_doubted)))
    return [place for place in near if layout.blocks[place].is_buy_button and not is_doubted[place]]


def _stands_apart(box: Box, layout: Layout) -> bool:
    """Whether a box beside a document has prose that is no part of it, as a call to action or an imprint has."""
    lines = layout.blocks_in(box)
    if layout.is_marked(box) or layout.holds(box, "table", "pre"):
        return False
    if not any(re.search(r"[.,;!?。，।]", line.text) for line in lines):
        return True
    return layout.prose(box) < _SEQUEL and any(line.links or evidence.is_copyright(line) for line in lines)


def _container(layout: Layout, is_doubted: list[bool]) -> Box:
    """Find the smallest box that holds nearly all that the page says, and is not one section among its like."""
    weights = [0, *accumulate(line.weight * (not out) for line, out in zip(layout.blocks, is_doubted, strict=True))]
    box = layout.page
    while children := layout.children(box):
        child = max(children, key=lambda one: weights[one.stop] - weights[one.start])
        look = (child.tag, child.get("class"))
        alike = [one for one in children if (one.tag, one.get("class")) == look and layout.prose(one)]
        if weights[child.stop] - weights[child.start] <= _CONTAINED * weights[-1] or len(alike) > 1:
            break
        if child.tag in FLOW:
            break
        box = child
    return box
