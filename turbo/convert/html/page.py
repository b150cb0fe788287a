"""The page for a cleaned tree: its offer, its blocks, and which of them are margin."""

from itertools import groupby

from lxml import etree

from turbo.convert import prose, text
from turbo.convert.blocks import Block
from turbo.convert.body import Body
from turbo.convert.html import controls, links, rescue, substance, times, zones
from turbo.convert.html.content import Content
from turbo.convert.html.offers import Offer, shown
from turbo.model.pages import Page, Unit

_MERE_STYLE = ("span", "b", "i", "em", "strong", "small", "font", "u", "cite", "abbr")
_ELEMENTS = etree.XPath("count(descendant::*)")
_MOST_STRIPPED = 30_000


def of_parts(content: Content, body: Body) -> Page:
    """Make a page that is all content, as what `select` names and a feed's item are."""
    return prose.page_of(_blocks(content, body), content.title, body.rules.ignore_text)


def of_whole(content: Content, body: Body) -> Page:
    """Make the page for a whole body, with its offer at the top and its margin marked."""
    root, title, base, declared = content.roots[0], content.title, content.base, content.offer
    blocks = _blocks(content, body)
    page = prose.page_of(blocks, title, body.rules.ignore_text)
    if not page["units"]:
        return page
    found = zones.find([block for block in blocks if block.kind != "rule"], root, title, base)
    offer = declared
    may_sell = substance.BUY_BUTTON.encode() in content.serialized
    is_sold_out = any(controls.says_sold_out(unit[1]) for unit in page["units"])
    if any(declared) or is_sold_out or (may_sell and root.find(f".//*[@{substance.BUY_BUTTON}]") is not None):
        narrowed = zones.without_other_products(found)
        offer = Offer(*(stated or seen for stated, seen in zip(declared, shown.find(narrowed), strict=True)))
        found = narrowed if any(offer) else found
    values = (text.one_line(text.without(body.rules.ignore_text, value)) for value in offer)
    fields = [Unit(key, value) for key, value in zip(offer._fields, values, strict=True) if value]
    page["text"] = "".join(f"{one.key.capitalize()}: {text.escape(one.value)}\n\n" for one in fields) + page["text"]
    page["units"] = fields + page["units"]
    page["margin"] = _ranges([False] * len(fields) + found.is_margin)
    return page


def _blocks(content: Content, body: Body) -> list[Block]:
    may_strike = b"strike" in content.serialized or b"line-through" in content.serialized
    may_mask_addresses = b"data-cfemail" in content.serialized
    for root in content.roots:
        if may_strike:
            rescue.strike_styled(root)
        if may_mask_addresses and body.rules.quiet:
            links.unmask_addresses(root)
        links.settle(root, content.base, body.rules.quiet)
        if body.rules.quiet:
            times.settle(root, body.time)
        # This halves the work on the blocks, but lxml joins the freed pieces of text in quadratic time.
        if _ELEMENTS(root) < _MOST_STRIPPED:
            etree.strip_tags(root, *_MERE_STYLE)
    return [block for block in prose.tidy_blocks(content.roots, body.rules.ignore_text) if not _is_switch(block)]


def _is_switch(block: Block) -> bool:
    """Whether a block is a check box with no words beside it, which only drives a menu or a slider."""
    return block.kind == "paragraph" and len(spans := block.cells[0]) == 1 and spans[0].text in controls.BOXES


def _ranges(is_margin: list[bool]) -> list[list[int]]:
    runs = (list(run) for margin, run in groupby(range(len(is_margin)), is_margin.__getitem__) if margin)
    return [[run[0], run[-1] + 1] for run in runs]
