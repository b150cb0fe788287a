"""The offer that a page shows to people: the price that stands by its headline and its buy button."""

import re

from turbo.convert.blocks import Block
from turbo.convert.html import controls
from turbo.convert.html.offers.offer import Offer
from turbo.convert.html.zones.evidence import OFFER_REACH
from turbo.syntax import money

_BY_HEADLINE = 15  # blocks
_MOST_BUTTONS = 4  # with more, the page is a list of products
_LONGEST_LABEL = 40  # characters beside the amount
_NOT_THE_PRICE = r"""(?ix)
    \b(?: was | rrp | msrp | uvp | list | save | saving | off | shipping | delivery | over | orders | month
        | statt | versand | sparen | ab | livraison | économi\w+ | envío | antes | spedizione | risparmi\w* )\b
"""
_FORMER = r"(?i)(?:old|was|compare|list|original|before|rrp)[-_a-z]{0,6}price|price[-_]*(?:old|was|compare|before)"


def find(blocks: list[Block], headline: int, is_margin: list[bool]) -> Offer:
    """Return the offer, if a price follows the headline, with a buy button near and few others on the page."""
    buttons = [at for at in range(len(blocks)) if blocks[at].is_buy_button and not is_margin[at]]
    if not buttons:
        return _without_button(blocks, headline, is_margin)
    button = min(buttons, key=lambda place: abs(place - headline))
    if headline < 0 or len(buttons) > _MOST_BUTTONS or abs(button - headline) > OFFER_REACH:
        return Offer()
    between = range(headline + 1, min(max(button + 4, headline + _BY_HEADLINE), len(blocks)))
    price = next(filter(None, (_price(blocks[place]) for place in between if not is_margin[place])), "")
    is_sold_out = re.match(controls.SOLD_OUT, blocks[button].text)
    return Offer(price, "out of stock" if is_sold_out else "in stock") if price else Offer()


def _without_button(blocks: list[Block], headline: int, is_margin: list[bool]) -> Offer:
    """Return the offer of a product whose buy button has given way to the words "out of stock".

    Only one price may follow the headline, since a list of products has such words too.
    """
    near = range(headline + 1, min(headline + _BY_HEADLINE, len(blocks)))
    if headline < 0 or sum(controls.says_sold_out(blocks[place].text) for place in near) != 1:
        return Offer()
    prices = {_price(blocks[place]) for place in near if not is_margin[place]} - {""}
    return Offer(prices.pop(), "out of stock") if len(prices) == 1 else Offer()


def _price(block: Block) -> str:
    spans = (span for cell in block.cells for span in cell if span.style != "struck" and not span.image)
    line = " ".join(span.text for span in spans)
    amount = money.first(line)
    if not amount or not float(amount.number) or len(line) - (amount.stop - amount.start) > 2 * _LONGEST_LABEL:
        return ""
    is_former = block.parent and re.search(_FORMER, block.parent.get("class"))
    if is_former or amount.start > _LONGEST_LABEL or re.search(_NOT_THE_PRICE, line[: amount.stop + 6]):
        return ""
    return f"{amount.number}{'' if '.' in amount.number else '.00'} {amount.currency}"
