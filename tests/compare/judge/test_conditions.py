import json

import pytest

from tests.support.pages import page, table
from turbo.compare import compare
from turbo.compare.judge import conditions
from turbo.convert import data
from turbo.convert.body import Body
from turbo.model.pages import Version, version_of


def prose(*blocks, margin=(), **offer):
    units = [{"kind": "field", "path": [name], "value": value} for name, value in offer.items()]
    units += [{"kind": "paragraph", "text": text} for text in blocks]
    for at in margin:
        units[at]["zone"] = "margin"
    return Version("\n\n".join([*offer.values(), *blocks]), units)


def web(markup):
    return version_of(page(markup))


def job(words, number):
    return web(f"<a href=/{number}>{words}</a>")


def fields(value):
    return version_of(data.convert(Body(json.dumps(value).encode()), "json"))


def prices(**plans):
    return fields({"plans": [{"name": name, "price": price} for name, price in plans.items()]})


def row(**cells):
    return fields({"a": [{"id": "x", "size": 1, **cells}]})


def met(condition, old, new):
    return conditions.met([condition], old, new, compare(old, new), lambda: [old])


LOW = {"field": "price", "below": "100"}
TEASER = {"margin": [1]}
CHANGES = {
    "words come": ({"contains": "in stock"}, prose("Sold out"), prose("In Stock"), True),
    "words stay": ({"contains": "in stock"}, prose("In stock", "a"), prose("In stock", "b"), False),
    "a teaser had them before": (
        {"contains": "in stock"}, prose("Gone", "In stock", **TEASER), prose("In stock", "In stock", **TEASER), True
    ),
    "words go": ({"lacks": "sold out"}, prose("Sold out"), prose("Buy"), True),
    "words stay away": ({"lacks": "sold out"}, prose("Buy"), prose("Buy now"), False),
    "a row comes": ({"added": "."}, prose("Cook"), prose("Cook", "Driver"), True),
    "a row is only edited": ({"added": "cook"}, prose("Cook in Cork"), prose("Cook in Cobh"), False),
    "a row gives way to a like one": ({"added": "."}, job("Cook in Cork", 1), job("Cook in Cobh", 2), True),
    "a linked row is edited": ({"added": "."}, job("Cook in Cork", 1), job("Cook in Cobh", 1), False),
    "a row's link is edited": ({"added": "."}, job("Cook in Cork", 1), job("Cook in Cork", 2), False),
    "a row comes to match": ({"added": "chef"}, prose("Cook in Cork"), prose("Chef in Cork"), True),
    "a row takes another's place": ({"added": "cook"}, prose("Head cook, Cork"), prose("Pastry cook in Cobh"), True),
    "a line comes in a block": ({"added": "error"}, prose("error 1\nok"), prose("error 1\nok\nerror 2"), True),
    "another line comes": ({"added": "error"}, prose("error 1\nok"), prose("error 1\nok\nfine"), False),
    "a link parts the words": ({"contains": "in stock"}, prose("Gone"), web("<a href=/b>In</a> stock"), True),
    "a line end parts the words": ({"contains": "in stock"}, prose("Gone"), prose("It is in\nstock"), True),
    "a dot stays in its block": ({"contains": "tea.*gone"}, prose("Tea"), prose("Tea", "Milk is gone"), False),
    "the page curls its apostrophe": ({"lacks": "we're closed"}, prose("We’re closed"), prose("Open"), True),
    "the user curls the quotes": ({"contains": "“as is”"}, prose("New"), prose('Sold "as is"'), True),
    "a denial on the line before": ({"contains": "(?<!not )in stock"}, prose("Gone"), prose("Not\nin stock"), False),
    "a set holds a space": ({"contains": "a[ -~]b"}, prose("Gone"), prose("a+b"), True),
    "a sign is named": ({"contains": r"5 \N{EURO SIGN}"}, prose("Gone"), prose("5 €"), True),
    "a pattern is spaced out": ({"contains": r"(?x) in \s stock"}, prose("Gone"), prose("In stock"), True),
    "a link's target comes": ({"contains": r"\.pdf"}, prose("Gone"), web("<a href=/b.pdf>Terms</a>"), True),
    "a bar parts two cells": ({"contains": r"EU \| 12"}, prose("Gone"), web("<table><tr><td>EU<td>12</table>"), True),
    "a digit is raised": ({"added": "20 m2"}, prose("Gone"), web("Gone<p>20 m<sup>2</sup>"), True),
    "a power": ({"contains": r"10\^3"}, prose("Gone"), web("10<sup>3</sup> cells"), True),
    "words are struck": ({"contains": "~~sale~~"}, web("Sale"), web("<s>Sale</s>"), True),
    "a document's title comes": ({"added": "final"}, prose("a"), prose("a")._replace(title="Final"), True),
    "a value has Markdown's signs": ({"contains": "price: <5"}, prices(A=7), prices(A="<5"), True),
    "a row moves": ({"added": "."}, prose("Cook", "Driver"), prose("Driver", "Cook"), False),
    "a teaser comes": ({"added": "."}, prose("Cook"), prose("Cook", "Read more", **TEASER), False),
    "a row goes": ({"removed": "^driver"}, prose("Cook", "Driver"), prose("Cook"), True),
    "another row goes": ({"removed": "cook"}, prose("Cook", "Driver"), prose("Cook"), False),
    "an element comes": ({"added": "team"}, prices(Pro=1), prices(Pro=1, Team=2), True),
    "a map in a row gains an entry": ({"added": "."}, row(files={"one": 1}), row(files={"one": 1, "two": 2}), True),
    "a row gains a cell": ({"added": "."}, row(), row(stock=1), False),
    "the cell is named": ({"added": "stock"}, row(), row(stock=1), True),
    "a row loses a cell": ({"removed": "."}, row(stock=1), row(), False),
    "an element goes": ({"removed": "."}, prices(Pro=1, Team=2), prices(Pro=1), True),
    "a price crosses": (LOW, prose(price="1.299,00 €"), prose(price="99,90 €"), True),
    "a price meets the line": (LOW, prose(price="120"), prose(price="100"), False),
    "a selected price crosses": (LOW, prose("Now $120"), prose("Now $99"), True),
    "a selected price goes on sale": (LOW, prose("$120"), web("<s>$120</s> $99"), True),
    "a selected price stands by the stock": (LOW, prose("$120", "Sold out"), prose("$99", "Sold out"), True),
    "the only amount is no price": (LOW, prose("Kettle"), prose("Kettle", "Free delivery over $50"), False),
    "a price stays low": (LOW, prose(price="99"), prose(price="89"), False),
    "one of several crosses": ({"field": "plans[*].price", "above": "5"}, prices(A=9, B=1), prices(A=9, B=6), True),
    "a field alone changes": ({"field": "plans[A].price"}, prices(A=1, B=1), prices(A=2, B=1), True),
    "one of the fields goes": ({"field": "plans[*].price"}, prices(A=1, B=1), prices(A=1), True),
    "a price has thousandths": (LOW, prose(price="100.459 EUR"), prose(price="99.459 EUR"), True),
    "another field changes": ({"field": "plans[A].price"}, prices(A=1, B=1), prices(A=1, B=2), False),
    "one of two keys holds": (LOW | {"contains": "buy"}, prose("Gone", price="120"), prose("Gone", price="90"), False),
    "the second key follows": (LOW | {"contains": "buy"}, prose("Gone", price="90"), prose("Buy", price="90"), True),
    "far enough": ({"field": "price", "moves": "5%"}, prose(price="$200"), prose(price="$190"), True),
    "not far enough": ({"field": "price", "moves": "11"}, prose(price="$200"), prose(price="$190"), False),
    "a fall": ({"field": "price", "falls": "5%"}, prose(price="$200"), prose(price="$190"), True),
    "too small a fall": ({"field": "price", "falls": "11"}, prose(price="$200"), prose(price="$190"), False),
    "a rise is no fall": ({"field": "price", "falls": "5%"}, prose(price="$200"), prose(price="$300"), False),
    "a rise": ({"field": "price", "rises": "10"}, prose(price="$200"), prose(price="$210"), True),
    "a fall is no rise": ({"field": "price", "rises": "10"}, prose(price="$200"), prose(price="$100"), False),
}  # fmt: skip


@pytest.mark.parametrize("condition, old, new, is_met", **table(CHANGES))
def test_a_condition_is_met_or_not(condition, old, new, is_met):
    assert met(condition, old, new) == conditions.worded(condition) * is_met


@pytest.mark.parametrize(
    "new, warning",
    [(prose("Gone"), "when: the page has no field price"), (prose(price="Ask"), 'when: price is no number, but "Ask"')],
)
def test_a_field_that_cannot_be_read_is_a_warning(new, warning):
    assert (met(LOW, prose(price="120"), new), conditions.faults([LOW], new)) == ("", warning)


@pytest.mark.parametrize("limit", [{"above": "100"}, {"moves": "50"}])
def test_a_condition_follows_a_row_and_not_its_position(limit):
    def ports(**ships):
        return fields([{"PORT": port, "ships": count} for port, count in ships.items()])

    condition = {"field": "[*].ships", **limit}
    assert not met(condition, ports(Hull=4, Cork=200), ports(Cork=200))
    assert met(condition, ports(Cork=200, Hull=4), ports(Hull=200))
