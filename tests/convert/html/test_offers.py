import json

import pytest

from tests.support.pages import URL, change, markdown, page, table, zone_of
from turbo.convert import formats
from turbo.convert.body import Body

TEXT = "<h1>Steel kettle</h1><p>It holds a litre and a half, boils it in four minutes, and switches itself off.</p>"
BUTTON = "<button>Add to cart</button>"
CARDS = "".join(f"<div><a href=/{name}>{name} of steel</a><p>$19.00</p></div>" for name in ("Mug", "Tray", "Pot"))


def json_ld(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def product(name="Steel kettle", **offer):
    return {"@type": "Product", "name": name, "offers": {"priceCurrency": "USD"} | offer}


IN_STOCK = product(price=129, availability="https://schema.org/InStock")
VARIANTS = [product(price="9.5", availability="OutOfStock"), product(price="10", availability="InStock")]
FOR_MEMBERS = {"price": 9, "validForMemberTier": {"@id": "#gold"}}
CHARGES = [
    {"@type": "DeliveryChargeSpecification", "price": 4},
    {"price": 5, "billingDuration": 12},
    {"price": 6, "referenceQuantity": {"value": 1, "unitCode": "KGM"}},
]
GROUP = {"@type": "ProductGroup", "@id": "#kettles", "name": "Steel kettle"}
STOCKED = json_ld(IN_STOCK) + TEXT
OFFERS = {
    "beside charges and rates": (
        json_ld(product(priceSpecification=[*CHARGES, {"price": 15}])) + TEXT,
        "15.00 USD",
        None,
    ),
    "variants that name their group": (
        json_ld(GROUP)
        + json_ld([product(f"No. {n}", price=n) | {"isVariantOf": {"@id": "#kettles"}} for n in (1, 2, 3)])
        + TEXT,
        "1.00 USD to 3.00 USD",
        None,
    ),
    "a specification that is only referred to": (
        json_ld(product(priceSpecification={"@id": "#p"})) + json_ld({"@id": "#p", "price": 7}) + TEXT,
        "7.00 USD",
        None,
    ),
    "a product that is its own variant": (
        json_ld(product(price=7) | {"@id": "#k", "hasVariant": {"@id": "#k"}}) + TEXT,
        "7.00 USD",
        None,
    ),
    "the best state of several": (
        json_ld([product(availability="OutOfStock"), product(availability="PreOrder")]) + TEXT,
        None,
        "pre-order",
    ),
    "an exponent": (json_ld(product(price=7)).replace("7", "1.2E7") + TEXT, "12000000.00 USD", None),
    "cents alone": (json_ld(product(price=".99")) + TEXT, "0.99 USD", None),
    "RDFa": (
        f"<div typeof=schema:Product>{TEXT}<div rel=schema:offers><p typeof=schema:Offer>"
        "<b property=schema:price content=7></b><link property=schema:availability href=schema:InStock></div></div>",
        "7.00",
        "in stock",
    ),
    "microdata with a list price": (
        f"<div itemscope itemtype=https://schema.org/Product>{TEXT}<div itemscope itemtype=https://schema.org/Offer>"
        "<p itemprop=priceSpecification itemscope itemtype=https://schema.org/UnitPriceSpecification>"
        "<link itemprop=priceType href=https://schema.org/ListPrice><b itemprop=price>9</b></p>"
        "<b itemprop=price>7</b></div></div>",
        "7.00",
        None,
    ),
    "a sale that is not declared": (f"{STOCKED}<p><s>$129</s> $49", "49.00 USD", "in stock"),
    "a sale in words": (f"{STOCKED}<p>Now $49<p>Was $129", "49.00 USD", "in stock"),
    "a declared price that is stale": (f"{STOCKED}<p>$139</p>{BUTTON}", "139.00 $", "in stock"),
    "a declared price that is shown second": (f"{STOCKED}<p>$110<p>129 with tax</p>{BUTTON}", "129.00 USD", "in stock"),
    "a declared price beside an extra": (f"{STOCKED}<p>$5</p>{BUTTON}", "129.00 USD", "in stock"),
    "a declared price beside one in a sentence": (
        f"{STOCKED}<p>Add a matching teapot for $99</p>{BUTTON}",
        "129.00 USD",
        "in stock",
    ),
    "declared in stock, but sold out": (f"{STOCKED}<p>Sold out", "129.00 USD", "out of stock"),
    "one size sold out": (f"{STOCKED}<p>$129</p><button>Sold out</button>{BUTTON}", "129.00 USD", "in stock"),
    "sold out, with a dead button": (
        f"{TEXT}<p>$59<p>Out of stock</p><button disabled>Add to cart</button>",
        "59.00 $",
        "out of stock",
    ),
    "a few left": (f"{TEXT}<p>$59<p>Only 2 left in stock", "59.00 $", "in stock"),
    "JSON-LD": (json_ld(IN_STOCK) + TEXT, "129.00 USD", "in stock"),
    "in a graph": (json_ld({"@graph": [{"@type": "WebSite"}, product(price="1,299.5")]}) + TEXT, "1299.50 USD", None),
    "a range": (json_ld(product(lowPrice=5, highPrice=12.25)) + TEXT, "5.00 USD to 12.25 USD", None),
    "variants": (
        json_ld({"@type": "ProductGroup", "hasVariant": VARIANTS}) + TEXT,
        "9.50 USD to 10.00 USD",
        "in stock",
    ),
    "a price specification": (
        json_ld(product(priceSpecification=[{"price": 20, "priceType": "ListPrice"}, {"price": 15}])) + TEXT,
        "15.00 USD",
        None,
    ),
    "a sale price beside one for members": (
        json_ld(product(price="", priceSpecification=[FOR_MEMBERS, {"price": 15, "priceType": "schema:SalePrice"}]))
        + TEXT,
        "15.00 USD",
        None,
    ),
    "an offer that is only referred to": (
        json_ld({"@graph": [product(**{"@id": "#offer"}), {"@id": "#offer", "price": 7}]}) + TEXT,
        "7.00 USD",
        None,
    ),
    "an offer that holds its product": (
        json_ld({"@type": "Offer", "price": 7, "itemOffered": {"@type": "Product", "name": "Kettle"}}) + TEXT,
        "7.00",
        None,
    ),
    "JSON in CDATA, with a comma to spare": (
        json_ld(product(price=7)).replace(">{", ">//<![CDATA[\n{").replace("}}", ",}};\n//]]>") + TEXT,
        "7.00 USD",
        None,
    ),
    "Open Graph by name": (f"<meta name=og:price:amount content=7>{TEXT}", "7.00", None),
    "among other products": (json_ld([product("Mug", price=9), IN_STOCK]) + TEXT, "129.00 USD", "in stock"),
    "microdata": (
        f"<div itemscope itemtype=https://schema.org/Product>{TEXT}<p itemscope itemtype=https://schema.org/Offer>"
        "<b itemprop=price>1.299,00</b><meta itemprop=priceCurrency content=EUR>"
        "<link itemprop=availability href=https://schema.org/PreOrder></div>",
        "1299.00 EUR",
        "pre-order",
    ),
    "Open Graph": (
        f"<meta property=product:price:amount content=49,90><meta property=product:price:currency content=CHF>{TEXT}",
        "49.90 CHF",
        None,
    ),
    "shown": (f"{TEXT}<p>Was $80</p><p><s>$70</s> $59.90</p>{BUTTON}", "59.90 $", "in stock"),
    "shown, with the button first": (f"<p>{BUTTON}</p>{TEXT}<p>19<sup>99</sup> €", "19.99 €", "in stock"),
    "shown as sold out": (f"{TEXT}<p>1 200 kr</p><button disabled>Sold out</button>", "1200.00 kr", "out of stock"),
    "sold out, without a button": (f"{TEXT}<p>$59<p>Sold out!", "59.00 $", "out of stock"),
    "sold out, in a form": (
        f"{TEXT}<p>$59</p><form><p>Out of stock</p><button>Notify me</button></form>",
        "59.00 $",
        "out of stock",
    ),
    "none for a list with one product sold out": (f"{TEXT}<p>Mug<p>$9<p>Sold out<p>Pot<p>$19", None, None),
    "shown, where the JSON is broken": (
        f'<script type="application/ld+json">{{"offers": </script>{TEXT}<p>£5</p>{BUTTON}',
        "5.00 £",
        "in stock",
    ),
    "none for a product that every page declares": (json_ld(product("Acme Cloud", price=9)) + TEXT, None, None),
    "none for a price of zero": (json_ld(product(price=0)) + TEXT, None, None),
    "none for odd values": (json_ld(product(price={"a": [None]}, priceCurrency=3, availability=[])) + TEXT, None, None),
    "none without a buy button": (f"{TEXT}<p>$59", None, None),
    "none for a list of products": (TEXT + CARDS.replace("</p>", f"</p>{BUTTON}") * 3, None, None),
}


@pytest.mark.parametrize("markup, price, availability", **table(OFFERS))
def test_an_offer_gives_the_first_units(markup, price, availability):
    expected = [(key, value) for key, value in (("price", price), ("availability", availability)) if value]
    units = page(markup)["units"]
    assert [(*unit["path"], unit["value"]) for unit in units if unit["kind"] == "field"] == expected
    assert all(unit["kind"] == "field" for unit in units[: len(expected)])


@pytest.mark.parametrize(
    "lines",
    [
        "$15 a month<p>$59",
        "$15/mo. or $59",
        "4 interest-free payments of $15<p>$59",
        "3x $20<p>$59",
        "$11.80 / kg<p>$59",
        "$1.18 per 100 g<p>$59",
        "$4.95 delivery<p>$59",
        "Postage:<p>$4.95<p>$59",
        "Was $80, now $59",
        "$59 + $4.95 shipping",
        "$59 Delivery: $4.95",
        "Free delivery<p>$59 per item",
    ],
)
def test_a_rate_an_instalment_or_a_charge_is_not_the_price(lines):
    assert markdown(f"{TEXT}<p>{lines}</p>{BUTTON}").startswith("Price: 59.00 $")


@pytest.mark.parametrize(
    "query, top",
    [
        ("?size=2&ref=mail", "Price: 12.00\n\nAvailability: in stock"),
        ("?size=1", "Price: 11.00\n\nAvailability: out of stock"),
        ("", "Price: 11.00 to 12.00\n\nAvailability: in stock"),
    ],
)
def test_the_address_names_the_variant_whichever_the_page_shows(query, top):
    sizes = [
        {"url": "/kettle?size=1", "price": 11, "availability": "OutOfStock"},
        {"url": "/kettle?size=2", "price": 12, "availability": "InStock"},
    ]
    markup = f"{json_ld(product() | {'offers': sizes})}{TEXT}<p>$11</p><button>Sold out</button>"
    body = Body(markup.encode(), f"https://example.com/steel/kettle{query}", "text/html")
    assert formats.convert(body, "url").pages[0]["text"].startswith(top)


def test_an_offer_stands_at_the_top_of_the_page():
    assert markdown(json_ld(IN_STOCK) + TEXT).startswith("Price: 129.00 USD\n\nAvailability: in stock\n\n# Steel")


@pytest.mark.parametrize("rules", [{"select": "p"}, {"ignore": "script"}, {"ignore_text": r"129\.00 USD"}])
def test_rules_can_leave_the_price_out(rules):
    assert "129" not in markdown(json_ld(IN_STOCK) + TEXT, **rules)


def test_other_products_are_margin():
    assert zone_of("Mug", f"{json_ld(IN_STOCK)}<main>{TEXT}{BUTTON}<div>{CARDS}</div></main>") == "margin"


def test_the_products_of_a_category_are_content_though_it_declares_an_offer():
    assert zone_of("Mug", f"{json_ld(IN_STOCK)}<main>{TEXT}<div>{CARDS * 4}</div></main>") == "content"


def test_the_price_leads_the_note_and_is_told_once():
    old = f"{json_ld(product(price=1299))}{TEXT}<p>Ships in 2 days</p><p>$1,299.00"
    new = f"{json_ld(product(price=89.5))}{TEXT}<p>Ships in 9 days</p><p>$89.50"
    assert change(old, new) == (
        "price 1299.00 USD → 89.50 USD; 1 block changed",
        'price: 1299.00 USD → 89.50 USD; Steel kettle: "2 days" → "9 days"',
        "",
    )


def test_a_shown_price_leads_the_detail_where_the_declared_one_is_stale():
    old, new = (f"{json_ld(IN_STOCK)}{TEXT}<p>{count} reviews</p><p>${price}" for count, price in ((3, 129), (4, 99)))
    assert change(old, new).detail.startswith('Steel kettle: "$129" → "$99"')


def test_a_price_leads_the_detail_though_its_currency_stands_apart():
    old, new = (f"{TEXT}<p>{count} reviews<p>€<p>{price}" for count, price in ((3, "12,50"), (4, "9,90")))
    assert change(old, new).detail.startswith('Steel kettle: "12,50" → "9,90"')


def test_a_declared_price_passes_the_gate_that_stops_other_scripts():
    def tree(markup):
        return formats.convert(Body(markup.encode(), URL, "text/html"), "url").tree.partition("-")[2]

    known = tree(json_ld(IN_STOCK) + TEXT)
    assert tree(json_ld(IN_STOCK | {"nonce": 7}) + TEXT + "<script>t=1</script>") == known
    assert tree(json_ld(product(price=99, availability="InStock")) + TEXT) != known


def test_a_grid_whose_first_card_is_longer_than_the_others_has_no_offer():
    card = "<div class=card><a href=/{0}>{0} of steel</a><p>${1}.00</p>{2}<button>Add to cart</button></div>"
    first = card.format("Kettle", 29, "".join(f"<p>It has feature number {n}.</p>" for n in range(12)))
    grid = first + "".join(card.format(name, 19, "") for name in ("Mug", "Tray", "Pot"))
    units = page(f"<h1>Kitchen</h1><div>{grid}</div>")["units"]
    assert [unit["price"] for unit in units if "title" in unit] == ["29.00 $", "19.00 $", "19.00 $", "19.00 $"]
    assert "Price:" not in markdown(f"<h1>Kitchen</h1><div>{grid}</div>")
