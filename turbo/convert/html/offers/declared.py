"""The offer that a page declares for machines: in JSON-LD, in microdata or in Open Graph."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from turbo.convert import text
from turbo.convert.html import parser
from turbo.convert.html.offers.offer import Offer
from turbo.convert.html.parser import Node, get
from turbo.syntax import money

_PRODUCT = r"(?i)\b(?:(?:Individual)?Product(?:Group|Model)?|Book|Car|Vehicle)\b"
_STATES = {
    "instock": "in stock", "outofstock": "out of stock", "oos": "out of stock", "soldout": "sold out",
    "preorder": "pre-order", "presale": "pre-sale", "backorder": "back order", "discontinued": "discontinued",
    "limitedavailability": "limited availability", "instoreonly": "in store only", "onlineonly": "online only",
    "madetoorder": "made to order", "reserved": "reserved",
}  # fmt: skip
_BEST_FIRST = ("in stock", "online only", "limited availability")
_PROPERTIES = ", ".join(
    f"[itemprop={name}]" for name in ("price", "lowPrice", "highPrice", "priceCurrency", "availability")
)
_RANGE = ("lowPrice", "highPrice", "minPrice", "maxPrice")
_HEADLINES = 5  # that a product's name is compared with
_DEEPEST = 6  # levels of JSON


class _Variant(NamedTuple):
    """One price at which the product is offered."""

    price: str
    currency: str
    availability: str


class _Product(NamedTuple):
    name: str
    variants: list[_Variant]


def find(root: Node, markup: bytes, title: str) -> Offer:
    """Return the offer of the page's own product. A later source fills in what an earlier one leaves out."""
    has_microdata = b"itemtype" in markup and (
        b"org/Offer" in markup or b"org/AggregateOffer" in markup or b"org/Product" in markup
    )
    sources = [_json_ld(root), _microdata(root) if has_microdata else [], _open_graph(root)]
    offers = [_offer(variants) for products in sources if (variants := _own_variants(products, root, title))]
    return Offer(*(next(filter(None, values), "") for values in zip(*offers, strict=True)))


def _own_variants(products: list[_Product], root: Node, title: str) -> list[_Variant]:
    """Choose the product that the headline names. A list of products, or one that is on every page, gives none."""
    products = [product for product in products if product.variants]
    if not products:
        return []
    headings = (one.text(separator=" ") for one in parser.tagged(root, "h1")[:_HEADLINES])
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


def _offer(variants: list[_Variant]) -> Offer:
    priced = [one for one in variants if one.price]
    currency = next((one.currency for one in priced if one.currency), "")
    prices = sorted({one.price for one in priced if one.currency in (currency, "")}, key=float)
    ends = dict.fromkeys(f"{price} {currency}".strip() for price in prices[:1] + prices[-1:])
    states = sorted({one.availability for one in variants if one.availability})
    state = next((one for one in _BEST_FIRST if one in states), states[0] if states else "")
    return Offer(" to ".join(ends), state)


def _variants(prices: list[object], currency: object, availability: object) -> Iterator[_Variant]:
    state = _STATES.get(re.sub("[^a-z]", "", str(availability).rpartition("/")[2].lower()), "")
    code = text.one_line(currency).upper()[:5] if isinstance(currency, str) else ""
    numbers = [number for price in prices if isinstance(price, str) and (number := _number(price))]
    return (_Variant(number, code, state) for number in numbers or [""] * bool(state))


def _number(written: str) -> str:
    """Spell a price with two decimals or more, so that 89 and "89.00" are one price. Zero stands for none."""
    if exact := re.fullmatch(r"([0-9]{1,15})\.([0-9]+)", written.strip()):
        number = f"{float(exact[0]):.4f}".removesuffix("0").removesuffix("0")
    elif found := re.search(r"[0-9](?:[0-9.,' \xa0]{0,20}[0-9])?", written):
        number = money.plain_number(found[0])
        number += "" if "." in number else ".00"
    else:
        return ""
    return number if float(number) else ""


def _json_ld(root: Node) -> list[_Product]:
    scripts = (one.text() for one in parser.tagged(root, "script") if "ld+json" in get(one, "type").lower())
    nodes = [node for one in scripts if "ffer" in one for node in _nodes(_parsed(one), "@graph", "mainEntity")]
    by_id = {node["@id"]: node for node in nodes if isinstance(node.get("@id"), str)}
    products = []
    for node in nodes:
        product = next(_nodes(node.get("itemOffered")), node)  # an offer may hold its product, and not the reverse
        if re.search(_PRODUCT, str(product.get("@type"))):
            offers = (by_id.get(str(one.get("@id")), {}) | one for one in _nodes(node, "hasVariant", "offers"))
            products.append(_Product(str(product.get("name", "")), [one for offer in offers for one in _of(offer)]))
    return products


def _parsed(script: str) -> object:
    """Read JSON as templates write it: within CDATA or a comment, with line breaks in strings and commas to spare."""
    decoder = json.JSONDecoder(strict=False, parse_float=str, parse_int=str)
    start = re.search(r"\{|(?<!CDATA)\[\s*\{", script)
    try:
        return decoder.raw_decode(re.sub(r",(?=\s*[]}])", "", script[start.start() :]))[0] if start else None
    except (ValueError, RecursionError):
        return None  # the price that is shown is still read


def _of(offer: dict[str, Any]) -> Iterator[_Variant]:
    """Yield the prices of one schema.org offer, without the list price and those for members."""
    details = (
        one
        for one in _nodes(offer.get("priceSpecification"))
        if "SalePrice" in str(one.get("priceType", "SalePrice")) and "validForMemberTier" not in one
    )
    priced = offer if offer.get("price") or offer.get("lowPrice") else next(details, offer)
    prices = [priced["price"]] if priced.get("price") else [priced.get(key) for key in _RANGE]
    return _variants(prices, priced.get("priceCurrency") or offer.get("priceCurrency"), offer.get("availability"))


def _nodes(data: object, *keys: str, depth: int = 0) -> Iterator[dict[str, Any]]:
    """Yield the objects in a value, and those under these keys of theirs."""
    if isinstance(data, dict):
        yield data
        data = [data[key] for key in keys if key in data]
    if isinstance(data, list) and depth < _DEEPEST:
        for element in data:
            yield from _nodes(element, *keys, depth=depth + 1)


def _microdata(root: Node) -> list[_Product]:
    found: dict[int, tuple[Node, dict[int, dict[str, str]]]] = {}  # each product, with the properties of each offer
    for element in root.css(_PROPERTIES):
        scopes = _scopes(element)
        product = next((one for one in scopes if re.search(_PRODUCT, get(one, "itemtype"))), None)
        if product and not get(product, "itemprop").startswith(("is", "itemListElement")):
            _, offers = found.setdefault(product.mem_id, (product, {}))
            offers.setdefault(scopes[0].mem_id, {}).setdefault(get(element, "itemprop"), _value(element))
    return [
        _Product(_microdata_name(product), [variant for offer in offers.values() for variant in _of(offer)])
        for product, offers in found.values()
    ]


def _scopes(element: Node) -> list[Node]:
    return [one for one in parser.ancestors(element) if get(one, "itemtype")]


def _microdata_name(product: Node) -> str:
    names = (name for name in product.css("[itemprop=name]") if name.mem_id != product.mem_id)
    return next((_value(name) for name in names if _scopes(name)[0].mem_id == product.mem_id), "")


def _value(element: Node) -> str:
    is_link = get(element, "itemprop") == "availability"
    return get(element, "content") or (is_link and get(element, "href")) or element.text()


def _open_graph(root: Node) -> list[_Product]:
    tags: dict[str, str] = {}
    for meta in parser.tagged(root, "meta"):
        prefix, _, name = (get(meta, "property") or get(meta, "name")).partition(":")
        if prefix in ("product", "og"):
            tags.setdefault(name, get(meta, "content"))
    price = tags.get("sale_price:amount") or tags.get("price:amount")
    return [_Product("", list(_variants([price], tags.get("price:currency"), tags.get("availability"))))]
