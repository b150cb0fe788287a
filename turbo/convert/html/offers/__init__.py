"""The price and availability of the one product that a page offers."""

from turbo.convert.blocks import Box
from turbo.convert.html.offers import declared, shown
from turbo.convert.html.offers.declared import Offer
from turbo.convert.html.parser import Node
from turbo.convert.html.zones import evidence
from turbo.convert.html.zones.layout import Layout

__all__ = ["Offer", "find"]


def find(root: Node, url: str, title: str, layout: Layout, headline: int) -> Offer:
    """Return the page's offer. If it has one, the cards of other products move to the margin."""
    stated, variants = declared.find(root, layout.index, url, title)
    if not (any(stated) or layout.has_buy_button(layout.page) or shown.stock_lines(layout.blocks, headline)):
        return stated
    cards = evidence.other_products(layout, headline)
    if not any(stated) and _is_grid(layout, headline, cards):
        return stated
    others = layout.covered(cards)
    is_margin = [is_other or block.is_margin for block, is_other in zip(layout.blocks, others, strict=True)]
    page = shown.ProductPage(layout.blocks, headline, is_margin)
    seen = page.offer(takes_hints=not stated.availability)
    offer = _believed(stated, variants, seen, page) if any(stated) or seen.price else Offer()
    for block, is_outside in zip(layout.blocks, is_margin, strict=True) if any(offer) else ():
        block.is_margin = is_outside
    return offer


def _is_grid(layout: Layout, headline: int, cards: list[Box]) -> bool:
    """Whether the first buy button is on a sibling of the cards, which makes its product one among the others."""
    looks = {(card.parent, card.tag, card.get("class")) for card in cards if card.get("class")}
    button = next((block for block in layout.blocks[headline + 1 :] if block.is_buy_button), None)
    around = [box for box in button.around() if not box.covers(headline)] if button else []
    return any((box.parent, box.tag, box.get("class")) in looks for box in around)


def _believed(stated: Offer, variants: list[declared.Variant], seen: Offer, page: shown.ProductPage) -> Offer:
    """Believe what is declared until the page contradicts it.

    Scripts may show the variant that the address names only later, so what is true of another contradicts nothing.
    """
    price = stated.price or seen.price
    if stated.price and " to " not in stated.price:
        is_of_a_variant = any(one.price == seen.price.partition(" ")[0] for one in variants)
        price = page.sale_price(price) or ("" if is_of_a_variant else page.price_in_place_of(price)) or price
    declares_a_lack = any(one.availability in declared.UNAVAILABLE for one in variants)
    if seen.availability == "out of stock" and not declares_a_lack:
        return Offer(price, seen.availability)
    return Offer(price, stated.availability or (seen.availability if seen.price else ""))
