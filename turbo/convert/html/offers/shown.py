"""The offer that a page shows to people: the price that stands by its headline and its buy button."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from turbo.convert.blocks import Block
from turbo.convert.html import controls
from turbo.convert.html.offers.declared import Offer
from turbo.convert.html.zones.evidence import OFFER_REACH
from turbo.syntax import money

_BY_HEADLINE = 15  # blocks
_MOST_BUTTONS = 4  # with more, the page is a list of products
_LONGEST_LABEL = 40  # characters beside the amount
_FORMER_LABEL = r"(?i)\b(?:was|rrp|msrp|uvp|list|statt|antes)\b"
_FORMER_CLASS = (
    r"(?i)(?:old|was|compare|list|original|before|rrp)[-_a-z]{0,6}price|price[-_]*(?:old|was|compare|before)"
)
_DELIVERY = r"shipping | delivery | postage | versand\w* | livraison | envío | spedizione | frete | verzendkosten"
_OTHER_BEFORE = rf"""(?ix)
    \b(?: {_DELIVERY} | save | saving | off | over | orders | month(?:ly)? | payments | instal+ments? | unit\ price
        | per\ (?:kg|kilo|litre) | sparen | ab | monatlich | raten | grundpreis | économi\w+ | cuotas | risparmi\w* )\b
    | (?: \+ | \b\d+\ ?[x×] (?:\ de)? ) \s*$
"""
_OTHER_AFTER = rf"""(?ix) [\s*]* (?:
    (?: / | per\b | an?\b | pro\b | par\b | por\b | al\b | im\b ) \s* [\d.,]* \s*
    (?: mo | mth | month | week | wk | monat | mois | mes | mês | mese | maand
      | k?g | kilo\w* | [mc]?l | lit(?:re|er|ro) | lb | (?:fl\.?\ )?oz | ounce | кг | мес )
    | monthly | mtl | off | (?:{_DELIVERY}) (?!\w*\s*(?::|free|incl|grat|offert))
)\b"""


def stock_lines(blocks: list[Block], headline: int, takes_hints: bool = True) -> list[str]:
    """Return the availability that each line by the headline states.

    An offer to tell when the product is back is only a hint: many pages always have one, and a style sheet hides it.
    """
    near = blocks[headline + 1 : headline + _BY_HEADLINE] if headline >= 0 else []
    states = ["out of stock" for block in near if controls.says_sold_out(block.text)]
    states += ["in stock" for block in near if controls.says_in_stock(block.text) and not block.links]  # or a filter
    is_hinted = takes_hints and not states and any(controls.awaits_stock(block.text) for block in near)
    return ["out of stock"] if is_hinted else states


class ProductPage(NamedTuple):
    blocks: list[Block]
    headline: int
    is_margin: list[bool]

    def offer(self, takes_hints: bool) -> Offer:
        """Return the price and the availability, each as far as the page shows it."""
        buttons = self._buttons()
        stock = stock_lines(self.blocks, self.headline, takes_hints)
        if not buttons:
            # A list of products speaks of the stock too, but has several prices.
            prices = {amount.spelled for amount, _ in self._prices(self.headline + _BY_HEADLINE)}
            return Offer("".join(prices), stock[0]) if len(stock) == 1 and len(prices) <= 1 else Offer()
        if not (stop := self._end_of_offer()):
            return Offer()
        nearest = min(buttons, key=lambda place: abs(place - self.headline))
        beside = [self.blocks[place] for place in buttons if abs(place - nearest) < _BY_HEADLINE]
        is_sold_out = all(
            controls.is_sold_out_button(one.text) or (stock == ["out of stock"] and _is_disabled(one)) for one in beside
        )
        price = next((amount.spelled for amount, _ in self._prices(stop)), "")
        return Offer(price, "out of stock" if is_sold_out else "in stock")

    def sale_price(self, declared: str) -> str:
        """Return the lower price beside the declared one, if the page first shows that as a former price."""
        number, _, currency = declared.partition(" ")
        for place in self._after_headline(self.headline + OFFER_REACH):
            block = self.blocks[place]
            if not _has_figure(block.text, number):
                continue
            if any(float(one.number) == float(number) for one, is_former in _amounts(block) if not is_former):
                break
            is_former = _has_figure(_line(block, struck=True), number) or any(was for _, was in _amounts(block))
            for amount in filter(None, map(self._price_at, (place, place + 1, place - 1) if is_former else ())):
                if float(amount.number) < float(number):
                    return amount._replace(currency=currency or amount.currency).spelled
        return ""

    def price_in_place_of(self, declared: str) -> str:
        """Return the price by the buy button, if the declared one is nowhere on the page.

        Where a script writes the price, the first amount may be that of an extra. So it must stand almost alone in its
        line, and be between half and twice the declared one.
        """
        number = declared.partition(" ")[0]
        amount, block = next(self._prices(self._end_of_offer()), (None, None))
        if not (amount and block and 0.5 <= float(amount.number) / float(number) <= 2):
            return ""
        is_alone = len(_line(block)) - (amount.stop - amount.start) < _LONGEST_LABEL // 2
        content = (one for one, is_margin in zip(self.blocks, self.is_margin, strict=True) if not is_margin)
        return amount.spelled if is_alone and not any(_has_figure(one.text, number) for one in content) else ""

    def _buttons(self) -> list[int]:
        return [place for place, block in enumerate(self.blocks) if block.is_buy_button and not self.is_margin[place]]

    def _end_of_offer(self) -> int:
        """Return the place before which the price stands, or 0 unless a buy button is near and few others are."""
        buttons = self._buttons()
        if not 0 < len(buttons) <= _MOST_BUTTONS or self.headline < 0:
            return 0
        nearest = min(buttons, key=lambda place: abs(place - self.headline))
        return max(nearest + 4, self.headline + _BY_HEADLINE) if abs(nearest - self.headline) <= OFFER_REACH else 0

    def _after_headline(self, stop: int) -> Iterator[int]:
        return (place for place in range(self.headline + 1, min(stop, len(self.blocks))) if not self.is_margin[place])

    def _prices(self, stop: int) -> Iterator[tuple[money.Amount, Block]]:
        return ((one, self.blocks[place]) for place in self._after_headline(stop) if (one := self._price_at(place)))

    def _price_at(self, place: int) -> money.Amount | None:
        """Return the first amount of a block that is no former price, rate, instalment, saving or charge."""
        if not self.headline < place < len(self.blocks) or not money.first(self.blocks[place].text):
            return None
        line, above = _line(self.blocks[place]), self.blocks[place - 1].text
        label, done = above if above.endswith(":") else "", 0
        for amount, is_former in _amounts(self.blocks[place]):
            label += line[done : amount.start]
            if len(label) > _LONGEST_LABEL or len(line) - (amount.stop - amount.start) > 2 * _LONGEST_LABEL:
                break
            other = re.match(_OTHER_AFTER, line[amount.stop :])
            is_labelled = re.search(_OTHER_BEFORE, label) or re.search(_FORMER_LABEL, label)
            if float(amount.number) and not (is_former or other or is_labelled):
                return amount
            label, done = "", amount.stop + (other.end() if other else 0)
        return None


def _line(block: Block, struck: bool = False) -> str:
    spans = (span for cell in block.cells for span in cell if (span.style == "struck") == struck and not span.image)
    return " ".join(span.text for span in spans)


def _amounts(block: Block) -> Iterator[tuple[money.Amount, bool]]:
    """Yield each amount that is not struck out, and whether it is called a former price."""
    line, done = _line(block), 0
    is_former = bool(block.parent and re.search(_FORMER_CLASS, block.parent.get("class")))
    for amount in money.amounts(line):
        yield amount, is_former or bool(re.search(_FORMER_LABEL, line[done : amount.start]))
        done = amount.stop


def _has_figure(line: str, number: str) -> bool:
    """Whether a line has a number, with any separators. Its cents may be left out, or stand in another line."""
    whole, _, cents = number.partition(".")
    figures = (money.plain_number(one) for one in re.findall(r"\d+(?:[.,' ٬]\d{3}(?!\d))*(?:[.,^٫]+\d\d?)?", line))
    return any(figure in (number, whole, whole + cents) for figure in figures)


def _is_disabled(button: Block) -> bool:
    return any(piece.node and "disabled" in piece.node.attributes for piece in button.pieces[0])
