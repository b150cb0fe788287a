import json

import pytest

from turbo.compare.fields import describe
from turbo.convert.body import Body
from turbo.convert.data import convert

WORDS = "All prices include tax and delivery within the city, and can be refunded for "
CHANGES = {
    "same": ({"a": 1}, {"a": 1}, "", ""),
    "changed": ({"a": 49}, {"a": 59}, "a 49 → 59", "a: 49 → 59"),
    "type": ({"a": 1}, {"a": "1"}, 'a 1 → "1"', 'a: 1 → "1"'),
    "all three": ({"x": 1, "p": 2}, {"a": 3, "p": 4}, "p 2 → 4; added a; removed x", "a: 3; x was 1"),
    "late edit in a long value": (
        {"a": WORDS + "30 days"},
        {"a": WORDS + "7 days"},
        "a …refunded for 30 days → …refunded for 7 days",
        "a: …refunded for 30 days → …refunded for 7 days",
    ),
}


def units(data):
    return json.loads(json.dumps(convert(Body(json.dumps(data).encode()), "json")["units"]))


@pytest.mark.parametrize("old, new, note, detail", CHANGES.values(), ids=CHANGES)
def test_note_names_the_fields(old, new, note, detail):
    assert describe(units(old), units(new)) == (note, detail)


def test_empty_cell_is_visible():
    assert describe([["[A].price", "10", ""]], [["[A].price", "", ""]]).note == '[A].price 10 → ""'


def test_long_note_counts_the_rest():
    note = describe(units({f"old{n}": 0 for n in range(300)}), units({f"new{n}": 0 for n in range(200)})).note
    shown, _, more = note.partition(" and ")
    assert more == f"{500 - len(shown.split('; '))} more"
    assert len(shown) <= 200


def test_large_page_is_packed_and_an_edit_touches_few_packs():
    data = {f"k{n}": n for n in range(12_000)}
    old, new = units(data), units(data | {"k7": 0, "k5000a": "x"})
    assert len(old) < 100
    assert len([unit for unit in new if unit not in old]) <= 3
    assert describe(old, new).note == "k7 7 → 0; added k5000a"


def test_page_that_grows_into_packs_reports_only_the_growth():
    data = {f"k{n}": n for n in range(10_000)}
    old, new = units(data), units(data | {"z": 1})
    assert len(new) < len(old)
    assert describe(old, new).note == "added z"
