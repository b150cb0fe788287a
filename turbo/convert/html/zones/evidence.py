"""The signs that a box is surroundings. Each function finds the boxes that show one sign."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from turbo.convert.blocks import PARAGRAPH, Block, Box
from turbo.convert.html.zones import names
from turbo.convert.html.zones.layout import Layout, is_top_level
from turbo.syntax import datelines, money

MOSTLY = 0.5  # of a box's text, or of the page's
LINKED = 0.3  # the link density from which a box with a telling name is no part of the text
OFFER_REACH = 80  # blocks between a product's headline and its buy button
_LARGE_MENU = 20  # blocks; such a menu may describe its items
_SMALL_MENU = 6  # blocks; such a menu may give whole titles, as of the previous and the next page
_COPYRIGHT = r"(?i)©|\(c\) ?20\d\d|\bcopyright\b.{0,30}\b20\d\d|all rights reserved|tous droits réservés"
_LONGEST_COPYRIGHT = 250  # bytes
_FOOTER_LINES = 12  # how far from the page's end its copyright line may stand
_SMALL_PRINT = 600  # bytes of prose in a footer or a sign-up box
_INTRODUCTION = 1000  # bytes of prose between a headline and its list
_BEYOND = 0.2  # the share of the text that may stand above a true header, or below a true footer
_SIGN_IN = re.compile(r"(?i)/(?:log|sign)[-_]?in\b")
_PROMPT_LINES = 8
_SOME_LINKS = 0.25  # the link density of a product's card, or of a footer with its address
_CARD_LINES = 12
_CARD_PROSE = 300  # bytes
_LEAST_RUN = 3  # of links or cards, for them to be a series


def named(layout: Layout, headline: int) -> Iterator[Box]:
    """Yield the boxes whose name says that they are surroundings, unless what they hold belies it."""
    subject = re.findall(r"\w+", layout.blocks[headline].text.lower()) if headline >= 0 else []
    found = [
        (word, box)
        for word, box in layout.named
        if not (word in subject and box.start > headline)  # the page is about a newsletter, say, or is a menu
        if not _holds_page(box, layout, headline) and not _is_the_list(word, box, layout, headline)
        if _fits(word, box, layout, headline)
    ]
    # Where most of the text goes by one such name, as the posts of a forum may, the name means something else here.
    weights: Counter[str] = Counter()
    reach: dict[str, int] = {}
    for word, box in sorted(found, key=lambda pair: (pair[1].start, -pair[1].stop)):
        if box.start >= reach.get(word, 0) and not _is_most(box, word, layout):
            weights[word] += layout.weight(box)
            reach[word] = box.stop
    whole = layout.weight(layout.page)
    for word, box in found:
        if not _is_most(box, word, layout) and (word == "footer" or weights[word] <= MOSTLY * whole):
            yield box


def _holds_page(box: Box, layout: Layout, headline: int) -> bool:
    return box.covers(headline) or any(box.covers(one.start) for one in layout.marked if one.tag == "main")


def _is_the_list(word: str, box: Box, layout: Layout, headline: int) -> bool:
    """Whether a box is the list that the headline announces: it follows soon, and has most of the blocks from there.

    Its entries may say less than a sales text below them. Those of a menu or a footer have no prices or long titles.
    """
    has_cards = word == "menu" and box.stop - box.start >= 2 * len(layout.children(box)) >= 2 * _LEAST_RUN
    is_most = box.stop - box.start > max(MOSTLY * (layout.page.stop - headline), 0 if has_cards else _LARGE_MENU)
    if not is_most or box.start < headline or layout.prose(range(headline + 1, box.start)) > _INTRODUCTION:
        return False
    has_entries = (
        (has_cards and headline >= 0 and not layout.holds(box, "ul")) or layout.has_price(box) or layout.has_titles(box)
    )
    return names.kind_of(word) in ("teaser", "extra") or (has_entries and word != "footer")


def _fits(word: str, box: Box, layout: Layout, headline: int) -> bool:
    """Whether what a box holds agrees with its name. A restaurant has a menu too, and a card a header and a footer."""
    kind = names.kind_of(word)
    blocks, links, density = box.stop - box.start, layout.linking_blocks(box), layout.link_density(box)
    if kind == "header":
        return _is_at_top(box, layout, headline) and (links > 1 or layout.holds(box, "nav"))
    if kind == "menu":
        is_large = blocks >= _LARGE_MENU and 4 * links >= blocks and not layout.is_marked(box)
        has_labels = not layout.has_titles(box) or blocks <= _SMALL_MENU
        is_bar = word == "navbar" and _is_at_top(box, layout, headline)
        is_menu = is_large or is_bar or (density >= MOSTLY and has_labels)
        return is_menu and (box.stop <= headline or not layout.has_price(box))
    if kind == "teaser" and layout.has_titles(box) and _is_front_page(layout):
        return False
    if kind != "teaser" and box.start > headline and _states_facts(box, layout):
        return False
    if kind == "footer":
        ends_article = box.tag == "footer" and links > 0 and not layout.has_price(box)
        return density >= MOSTLY or not layout.is_marked(box) or (ends_article and not layout.prose(box))
    if kind != "teaser" and layout.has_buy_button(box) and layout.has_price(box) and _is_near(box, headline):
        return False
    if density >= LINKED and kind != "form":
        return True
    if kind in ("teaser", "sidebar"):
        return links > (1 if kind == "teaser" else _SMALL_MENU)
    holds_facts = layout.has_price(box) or layout.holds(box, "table", "pre") or layout.has_buy_button(box)
    return not holds_facts and layout.prose(box) <= max(_SMALL_PRINT, layout.prose(layout.page) // 10)


def _is_front_page(layout: Layout) -> bool:
    """Whether a page is teasers throughout, so that they are its news and stand beside nothing."""
    page = layout.page
    is_titles = layout.link_density(page) >= MOSTLY and layout.has_titles(page)
    return (
        is_titles and layout.prose(page) < _INTRODUCTION and page.stop > _LARGE_MENU and not layout.has_buy_button(page)
    )


def _states_facts(box: Box, layout: Layout) -> bool:
    """Whether a box within the marked content has hardly a link, but a price or a short line with a figure."""
    if not layout.is_marked(box) or layout.linking_blocks(box) > 1 or box.stop - box.start > _CARD_LINES:
        return False
    labels = (line.text for line in layout.blocks_in(box) if not line.links and not line.is_prose)
    figures = (one for one in labels if re.search(r"\d", one) and len(one.split()) > 2)
    return layout.has_price(box) or any("©" not in one and not datelines.is_dateline(one) for one in figures)


def _is_at_top(box: Box, layout: Layout, headline: int) -> bool:
    """Whether a box stands before the page's text. A headline late on the page does not show where that starts."""
    prose_above = layout.prose(range(box.start))
    is_early = box.stop <= headline and prose_above < _SMALL_PRINT if headline >= 0 else not prose_above
    return is_early and not layout.is_marked(box)


def _is_near(box: Box, headline: int) -> bool:
    return headline < 0 or box.start - OFFER_REACH <= headline <= box.stop + OFFER_REACH


def _is_most(box: Box, word: str, layout: Layout) -> bool:
    """Whether a box says most of what the page says, or is the larger part of a page that is only a list."""
    page = layout.page
    if word == "footer":  # its small print may well outweigh a short page
        return layout.weight(box) > 0.9 * layout.weight(page)
    is_list = layout.prose(page) < _SMALL_PRINT and layout.size(box) > MOSTLY * layout.size(page)
    return is_list or layout.weight(box) > MOSTLY * layout.weight(page)


def announced(layout: Layout, headline: int) -> Iterator[Box]:
    """Yield the boxes that open with a heading such as "Related articles"."""
    for place, line in enumerate(layout.blocks):
        if place != headline and not line.is_prose and not line.links and names.announces_other_things(line.text):
            box = next((box for box in line.around() if box.stop > place + 1), None)
            if box and box.start < place:  # no box of its own, so it announces the links that follow it
                following = (one for one in layout.blocks[place + 1].around() if one.start > place)
                links = max(following, key=lambda one: one.stop, default=None)
                box = replace(links, start=place) if links and layout.link_density(links) >= MOSTLY else None
            if box and not box.covers(headline) and not _is_most(box, "related", layout):
                yield box


def is_copyright(line: Block) -> bool:
    return line.size <= _LONGEST_COPYRIGHT and bool(re.search(_COPYRIGHT, line.text))


def unmarked_footer(layout: Layout, headline: int) -> Iterator[Box]:
    """Yield the copyright line at the page's end, with the box of links around it."""
    for place in range(max(len(layout.blocks) - _FOOTER_LINES, headline + 1), len(layout.blocks)):
        line = layout.blocks[place]
        if not is_copyright(line):
            continue
        for box in line.around():
            own_prose = layout.prose(box) - line.size * line.is_prose
            if box.covers(headline) or own_prose > _SMALL_PRINT or _is_most(box, "", layout):
                break
            if layout.link_density(box) >= _SOME_LINKS or (not own_prose and box.stop - box.start <= 3):
                yield box


def sign_in_prompt(layout: Layout, headline: int) -> Iterator[Box]:
    """Yield the small box late on the page that invites the reader to sign in. Its link shows that in any language."""
    late = range(max(len(layout.blocks) // 2, headline + 1), len(layout.blocks))
    places = [place for place in late if layout.blocks[place].links and _SIGN_IN.search(layout.blocks[place].link)]
    if not places or len(places) >= _LEAST_RUN:  # each post or review may have such a link
        return
    for box in layout.blocks[places[0]].around():
        lines = layout.blocks[box.start : min(box.stop, box.start + _PROMPT_LINES + 1)]
        is_small = len(lines) <= _PROMPT_LINES and all(line.size < PARAGRAPH for line in lines)
        if not is_small or box.covers(headline) or _is_most(box, "", layout) or layout.has_price(box):
            break
        yield box


def stock_lines(layout: Layout) -> Iterator[range]:
    """Yield the lines that could stand on any page. In a list, a table or code, the same words are the page's own."""
    for place, line in enumerate(layout.blocks):
        if not line.is_prose and not line.within and names.is_stock_line(line.text):
            yield range(place, place + 1)


def beyond_frame(layout: Layout, headline: int) -> Iterator[Box]:
    """Yield what stands above the site's header or below its footer: notices, pop-ups and what scripts left there."""
    for tags, word, preceding in ((("header", "nav"), "header", True), (("footer",), "footer", False)):
        edge = _edge(layout, tags, word, preceding)
        beside = layout.beside(edge.start, edge.stop) if edge else ()
        boxes = [box for box in beside if edge and (box.start < edge.start) == preceding]
        holds_text = any(layout.holds(box, "main", "article", "table") for box in boxes)
        # Without a headline below it, a menu may as well be a table of contents after the introduction.
        is_past_text = all(box.stop <= headline if preceding else box.start > headline for box in boxes)
        is_little = sum(map(layout.weight, boxes)) <= _BEYOND * layout.weight(layout.page)
        if is_past_text and is_little and not holds_text:
            yield from boxes


def has_footer(layout: Layout) -> bool:
    """Whether the page marks or names its footer, so that no other box can be it."""
    return _edge(layout, ("footer",), "footer", False) is not None


def _edge(layout: Layout, tags: tuple[str, ...], word: str, first: bool) -> Box | None:
    """Find the site's header or footer, of which only the shell may be left."""
    found = list(filter(is_top_level, layout.tagged(*tags)))
    if not found:
        named = (box for name, box in layout.named if name == word)
        menus = (box for box in named if layout.link_density(box) >= LINKED and layout.links(box) >= _LEAST_RUN)
        found = [box for box in menus if not layout.is_marked(box)]
    return found[0 if first else -1] if found else None


def links_within_page(layout: Layout, address: str) -> Iterator[range]:
    """Yield the tables of contents, and a "skip" link at the very top. Their words stand elsewhere on the page."""
    start = address.partition("#")[0] + "#"

    def leads_within(place: int) -> bool:
        line = layout.blocks[place]
        is_link = line.links == 1 and not line.level and line.size - line.linked <= 5
        return is_link and line.link.startswith(start) and line.link[len(start) : len(start) + 1].isalnum()

    for within, group in groupby(range(len(layout.blocks)), leads_within):
        run = list(group)
        if within and (len(run) >= _LEAST_RUN or run[0] == 0) and len(run) < MOSTLY * len(layout.blocks):
            yield range(run[0], run[-1] + 1)


def other_products(layout: Layout, headline: int) -> list[Box]:
    """Return the series of cards, each with a link and a price, on a page that offers one product."""
    cards: dict[Box, None] = {}
    for line in layout.blocks:
        if not line.is_prose and money.first(line.text):
            for box in line.around():
                if box.covers(headline) or box.stop - box.start > _CARD_LINES or layout.prose(box) > _CARD_PROSE:
                    break
                if layout.link_density(box) >= _SOME_LINKS:
                    cards[box] = None
    series = Counter((box.parent, box.tag) for box in cards)
    found = [box for box in cards if series[box.parent, box.tag] >= _LEAST_RUN]
    # Shops also declare an offer for a whole category. There, the cards come first, and are most of the page.
    first = min((box.start for box in found if box.start > headline), default=headline)
    shown = {place for box in found for place in range(box.start, box.stop)}
    is_most = sum(layout.blocks[place].size for place in shown) > LINKED * layout.size(layout.page)
    is_sold_first = layout.has_buy_button(range(headline + 1, max(first, headline + 1)))
    return found if is_sold_first or not is_most else []
