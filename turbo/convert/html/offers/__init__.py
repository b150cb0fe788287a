"""The price and availability of the one product that a page offers."""

from turbo.convert.html import controls
from turbo.convert.html.offers import declared, shown
from turbo.convert.html.offers.offer import Offer
from turbo.convert.html.parser import Node
from turbo.convert.html.zones import evidence
from turbo.convert.html.zones.layout import Layout

__all__ = ["Offer", "find"]


def find(root: Node, markup: bytes, title: str, layout: Layout, headline: int) -> Offer:
    """Return the page's offer. If it has one, the cards of other products move to the margin."""
    stated = declared.find(root, markup, title)
    may_sell = layout.has_buy_button(layout.page) or any(controls.says_sold_out(block.text) for block in layout.blocks)
    if not (any(stated) or may_sell):
        return stated
    others = layout.covered(evidence.other_products(layout, headline))
    is_margin = [is_other or block.is_margin for block, is_other in zip(layout.blocks, others, strict=True)]
    seen = shown.find(layout.blocks, headline, is_margin)
    offer = Offer(stated.price or seen.price, stated.availability or seen.availability)
    for block, is_outside in zip(layout.blocks, is_margin, strict=True) if any(offer) else ():
        block.is_margin = is_outside
    return offer
