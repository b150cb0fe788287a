"""The offer that a page declares for machines: as a product of schema.org, or in Open Graph."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import parse_qsl

from turbo.convert import text
from turbo.convert.html.offers import things
from turbo.convert.html.offers.things import Thing
from turbo.convert.html.parser import Index, Node, get
from turbo.syntax import money

_PRODUCT = r"(?i)\b(?:(?:Individual)?Product(?:Group|Model)?|Book|Car|Vehicle)\b"
_STATES = {  # the best first
    "instock": "in stock", "onlineonly": "online only", "limitedavailability": "limited availability",
    "instoreonly": "in store only", "madetoorder": "made to order", "preorder": "pre-order", "presale": "pre-sale",
    "backorder": "back order", "reserved": "reserved", "outofstock": "out of stock", "oos": "out of stock",
    "soldout": "sold out", "discontinued": "discontinued",
}  # fmt: skip
UNAVAILABLE = ("reserved", "out of stock", "sold out", "discontinued")
_RANGE = ("lowPrice", "highPrice", "minPrice", "maxPrice")
_HEADLINES = 5  # that a product's name is compared with


class Offer(NamedTuple):
    """The names of the fields are the paths of their units. A field that is not known is empty."""

    price: str = ""  # such as "1299.00 EUR"; a range is "10.00 EUR to 12.00 EUR"
    availability: str = ""  # such as "in stock"


class Variant(NamedTuple):
    """One price at which the product is offered."""

    price: str
    currency: str
    availability: str
    url: str = ""


class _Product(NamedTuple):
    name: str
    variants: list[Variant]


def find(root: Node, index: Index, url: str, title: str) -> tuple[Offer, list[Variant]]:
    """Return the offer of the page's own product, and all of its variants.

    A later source fills in what an earlier one leaves out.
    """
    sources = [
        _products(things.in_json_ld(index["script"])),
        _products(things.in_attributes(root)),
        _open_graph(index["meta"]),
    ]
    own = [variants for products in sources if (variants := _own_variants(products, index["h1"], title))]
    offers = [_offer(variants) for variants in (*(_named_by(url, variants) for variants in own), *own)]
    offer = Offer(*(next(filter(None, values), "") for values in zip(*offers, strict=True)))
    return offer, [variant for variants in own for variant in variants]


def _named_by(url: str, variants: list[Variant]) -> list[Variant]:
    """Return the variants whose address has the most in common with the page's, or all if none has that address."""
    asked = _marks(url)
    fitting = [(len(marks), one) for one in variants if one.url and (marks := _marks(one.url)) <= asked]
    most = max((count for count, _ in fitting), default=0)
    return [one for count, one in fitting if count == most] or variants


def _marks(url: str) -> set[tuple[str, str]]:
    """Return what may name a variant in an address. Its folders do not: shops list a product in several."""
    rest, _, fragment = url.partition("#")
    path, _, query = rest.partition("?")
    return {("/", path.rstrip("/").rpartition("/")[2]), ("#", fragment), *parse_qsl(query)} - {("/", ""), ("#", "")}


def _own_variants(products: list[_Product], h1s: list[Node], title: str) -> list[Variant]:
    """Choose the product that the headline names. A list of products, or one that is on every page, gives none."""
    products = [product for product in products if product.variants]
    if not products:
        return []
    headings = (one.text(separator=" ") for one in h1s[:_HEADLINES])
    headlines = list(map(_words, [re.split(r" [-|–—·] ", title)[0], *headings]))

    def likeness(name: str) -> float:
        words = _words(name)
        shares = (len(words & one) / min(len(words), len(one)) for one in headlines if words and one)
        return max(shares, default=0.5)

    scores = {product.name: likeness(product.name) for product in products}
    best = max(scores.values())
    named = [product for product in products if scores[product.name] == best]
    is_list = len({product.name for product in named}) > 2 or (len(named) > 2 and not named[0].name)
    if is_list or best < (0.3 if len(scores) == 1 else 0.8):
        return []
    return [variant for product in named if product.name == named[0].name for variant in product.variants]


def _words(name: str) -> set[str]:
    return set(re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", name.casefold()))


def _offer(variants: list[Variant]) -> Offer:
    priced = [one for one in variants if one.price]
    currency = next((one.currency for one in priced if one.currency), "")
    prices = sorted({one.price for one in priced if one.currency in (currency, "")}, key=float)
    ends = dict.fromkeys(f"{price} {currency}".strip() for price in prices[:1] + prices[-1:])
    states = {one.availability for one in variants}
    return Offer(" to ".join(ends), next((one for one in _STATES.values() if one in states), ""))


def _variants(prices: list[object], currency: object, availability: object, url: str = "") -> Iterator[Variant]:
    named = {re.sub("[^a-z]", "", word) for word in re.split("[/:,]", str(availability).lower())}
    state = next((state for name, state in _STATES.items() if name in named), "")
    code = text.one_line(currency).upper()[:5] if isinstance(currency, str) else ""
    numbers = [number for price in prices if isinstance(price, str) and (number := _number(price))]
    return (Variant(number, code, state, url) for number in numbers or [""] * bool(state))


def _number(written: str) -> str:
    """Spell a price with two decimals or more, so that 89 and "89.00" are one price. Zero stands for none."""
    if re.fullmatch(r"[0-9]{0,15}\.?[0-9]{1,20}(?:[eE][-+]?[0-9]{1,2})?", written.strip()):
        number = f"{float(written):.4f}".removesuffix("0").removesuffix("0")
    elif found := re.search(r"(?:(?<![\w.])\.)?\d(?:[\d.,'٫٬ \xa0]{0,20}\d)?", written):
        number = money.plain_number(found[0])
        number += "" if "." in number else ".00"
    else:
        return ""
    return number if float(number) else ""


def _products(graph: things.Graph) -> list[_Product]:
    """Return the products. One that is a variant goes by the name of its group."""
    products = []
    for thing in graph.tops:
        product = next(iter(graph.under(thing, "itemOffered")), thing)  # an offer may hold its product
        if re.search(_PRODUCT, str(product.get("@type"))):
            names = (one["name"] for one in (*graph.under(product, "isVariantOf"), product) if one.get("name"))
            variants = [
                variant
                for member in (thing, *graph.under(thing, "hasVariant"))
                for offer in _offers(member, graph)
                for variant in _of(offer, graph, str(offer.get("url") or member.get("url") or ""))
            ]
            products.append(_Product(str(next(names, "")), variants))
    return products


def _offers(product: Thing, graph: things.Graph) -> Iterator[Thing]:
    """Yield all that may have a price: the product itself, its offers, and those that an aggregate offer holds."""
    yield product
    for offer in graph.under(product, "offers"):
        yield from (offer, *graph.under(offer, "offers"))


def _of(offer: Thing, graph: things.Graph, url: str) -> Iterator[Variant]:
    """Yield the prices of one offer. A price for a quantity, such as a kilo, counts only if there is no other."""
    details = graph.under(offer, "priceSpecification")
    details.sort(key=lambda one: ("referenceQuantity" in one, "priceType" not in one))
    priced = next(filter(_is_paid_now, [offer, *details]), {})
    prices = [priced["price"]] if priced.get("price") else [priced.get(key) for key in _RANGE]
    currency = priced.get("priceCurrency") or offer.get("priceCurrency")
    return _variants(prices, currency, offer.get("availability"), url)


def _is_paid_now(priced: Thing) -> bool:
    """Whether a thing has a price that is no list price, charge or instalment, and is not only for members."""
    return (
        any(map(priced.get, ("price", *_RANGE)))
        and "SalePrice" in str(priced.get("priceType") or "SalePrice")
        and "ChargeSpecification" not in str(priced.get("@type"))
        and priced.keys().isdisjoint(("validForMemberTier", "billingDuration", "priceComponentType"))
    )


def _open_graph(metas: list[Node]) -> list[_Product]:
    tags: dict[str, str] = {}
    for meta in metas:
        prefix, _, name = (get(meta, "property") or get(meta, "name")).partition(":")
        if prefix in ("product", "og"):
            tags.setdefault(name, get(meta, "content"))
    price = tags.get("sale_price:amount") or tags.get("price:amount")
    return [_Product("", list(_variants([price], tags.get("price:currency"), tags.get("availability"))))]
