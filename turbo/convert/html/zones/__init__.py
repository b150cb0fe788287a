"""Telling a page's content from its margin, which is probably surroundings.

A missed edit costs far more than a false alert, so a block is content unless there is evidence against it:

1. `evidence` doubts some boxes, for their names or their make.
2. The `text` runs from the headline, or the first prose that is not doubted, to the last such prose.
3. A doubted box is margin, except for prose in the midst of the text.
4. Any other box beside the text is margin if it is a menu, or if the text is a long document that it is no part of.
5. The headline, the line that dates the page, and links to files above the footer are content wherever they stand.
6. So are `notices`, a box whose like `siblings` are content, and the controls in the content, though `unprinted`.
"""

from collections.abc import Iterable, Iterator

from turbo.convert.blocks import Block, Box
from turbo.convert.html import links
from turbo.convert.html.zones import consent, evidence, scraps, siblings
from turbo.convert.html.zones.layout import LOOSE, Extent, Layout
from turbo.convert.html.zones.text import FLOW, Text, find_text, headline_of
from turbo.syntax import datelines

_DATELINE_REACH = 6  # blocks on either side of the text


def divide(layout: Layout, quiet: bool, *, is_whole: bool, spared: frozenset[int]) -> list[Block]:
    """Return the blocks that a visitor can read, and leave in the layout only those that are printed.

    In a page that `is_whole`, and no selected part, the others are margin.
    """
    banners = (
        box for box in (consent.banners(layout) if quiet else ()) if not (box.node and box.node.mem_id in spared)
    )
    layout.keep([not is_banner for is_banner in layout.covered(banners)])
    blocks = layout.blocks
    _leave_out(scraps.in_boxes(layout, spared), layout)
    if is_whole:
        layout.marked = scraps.landmarks(layout)
        _leave_out(scraps.around_content(layout), layout)
        for block in blocks:
            block.is_margin = not block.is_printed
    return blocks


def _leave_out(boxes: Iterable[Box], layout: Layout) -> None:
    boxes = list(boxes)
    for box in boxes:
        box.is_scrap = True
    for block, is_scrap in zip(layout.blocks, layout.covered(boxes), strict=True):
        block.is_printed &= not is_scrap
    layout.keep([block.is_printed and bool(block.unit) for block in layout.blocks])


def mark_margin(layout: Layout, title: str, address: str) -> Text:
    """Say of each printed block whether it is margin, and return where the page's own text is."""
    headline = headline_of(layout, title)
    frame = [*evidence.unmarked_footer(layout, headline), *evidence.beyond_frame(layout, headline)]
    doubted = [
        *frame,
        *siblings.without_like_content(list(evidence.named(layout, headline)), layout),
        *evidence.announced(layout, headline),
        *evidence.sign_in_prompt(layout, headline),
    ]
    text = find_text(layout, headline, layout.covered(doubted))
    has_footer = evidence.has_footer(layout)
    margin: list[Extent] = [box for box in doubted if not _belongs_to_text(box, text, layout)]
    apart = [
        box
        for box in layout.beside(text.start, text.stop)
        if (
            _is_above_text(box, text, layout)
            if box.start < text.start
            else _is_below_text(box, text, layout, has_footer)
        )
    ]
    margin += siblings.without_like_content(apart, layout)
    margin += [*evidence.links_within_page(layout, address), *evidence.stock_lines(layout)]
    is_margin = layout.covered(margin)
    for place in (*_headline_and_dates(layout, text), *_attachments(layout, text, frame)):
        is_margin[place] = False
    if not all(is_margin):  # the page is about something
        for block, is_outside in zip(layout.blocks, is_margin, strict=True):
            block.is_margin = is_outside
    return text


def _belongs_to_text(box: Box, text: Text, layout: Layout) -> bool:
    """Whether a doubted box is content all the same: it stands in the midst of the text, and has few links."""
    in_the_midst = text.start < box.start and box.stop < text.stop and text.container.covers(box.start)
    return in_the_midst and layout.link_density(box) < evidence.LINKED


def _is_above_text(box: Box, text: Text, layout: Layout) -> bool:
    """Whether a box without a telling name, before the text, is a menu or stands apart from a document."""
    is_inside = text.container.covers(box.start)
    if _shows_price(box, text, layout):
        return False
    if layout.link_density(box) >= evidence.MOSTLY:
        may_be_list = not text.is_document or (text.headline < 0 and is_inside)
        return not (may_be_list and layout.has_titles(box))
    return text.is_document and not layout.is_marked(box) and not (is_inside and _is_in_flow(box))


def _is_below_text(box: Box, text: Text, layout: Layout, has_footer: bool) -> bool:
    """Whether a box without a telling name, after the text, is a footer or stands apart from a document."""
    is_links, is_inside = layout.link_density(box) >= evidence.MOSTLY, text.container.covers(box.start)
    if _shows_price(box, text, layout):
        return False
    if text.is_document and not is_inside:
        ends_page = not has_footer and box.stop == layout.page.stop
        return is_links or (not layout.is_marked(box) and (ends_page or layout.links(box) > 0))
    if has_footer or layout.is_marked(box) or (is_inside and _is_in_flow(box)):
        return False
    # It may be the footer, or else the list that the page is about.
    outweighs_text = 2 * layout.size(box) > layout.size(range(text.start, text.stop))
    return is_links and layout.links(box) > 1 and not layout.has_titles(box) and not outweighs_text


def _is_in_flow(box: Box) -> bool:
    """Whether a box is a paragraph, a list or the like, or a loose block within one."""
    return (box.parent.tag if box.tag == LOOSE and box.parent else box.tag) in FLOW


def _shows_price(box: Box, text: Text, layout: Layout) -> bool:
    """Whether a box has a price of the page's own. Beside a document, one among links is an advertisement's."""
    return layout.has_price(box) and not (text.is_document and layout.link_density(box) >= evidence.MOSTLY)


def _attachments(layout: Layout, text: Text, frame: list[Box]) -> Iterator[int]:
    """Yield the places of the links to files, from the start of the text to the site's footer."""
    places = [
        at
        for at, line in enumerate(layout.blocks)
        if line.links and at > text.start and links.DOCUMENT.search(line.link)
    ]
    if places:
        footers = (box for word, box in layout.named if word == "footer" and not layout.is_marked(box))
        is_frame = layout.covered([*frame, *footers])
        yield from (place for place in places if not is_frame[place])


def _headline_and_dates(layout: Layout, text: Text) -> Iterator[int]:
    """Yield the places of the headline, of a date beside it, and of the lines that date the text at either end."""
    ends = (range(end - _DATELINE_REACH, end + _DATELINE_REACH) for end in (text.start, text.stop, text.headline))
    for place in {place for end in ends for place in end if 0 <= place < len(layout.blocks)}:
        line = layout.blocks[place]
        by_headline = text.headline >= 0 and abs(place - text.headline) <= 2
        is_date = datelines.is_dateline(line.text) or (by_headline and datelines.is_bare_date(line.text))
        if place == text.headline or (is_date and line.linked < line.size and "©" not in line.text):
            yield place
