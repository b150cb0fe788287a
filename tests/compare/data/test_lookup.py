import json
import random

import pytest

from tests.compare.data.test_note import units
from turbo.compare.data import blame, compare, text_of, values_at, values_before
from turbo.convert.body import Body
from turbo.convert.data import convert

TAGS = [{"name": "v2", "size": 5}, {"name": "v1", "size": 3}]
GOODS = [{"Art_No": 7, "tuote": "Iron", "n": 1}, {"Art_No": 1, "tuote": "Fan", "n": 2}]
LOOKUPS = {
    "a name beside the key": ([{"id": 4, "name": "Fan", "n": 2}], "[Fan].n", [("[Fan].n", "2")]),
    "a name in a list without a key": (GOODS, "[Fan].n", [("[Fan].n", "2")]),
    "an id in a list without a key": (GOODS, "[7].n", [("[7].n", "1")]),
    "a small id that has left is no position": ([GOODS[0], GOODS[0] | {"Art_No": 9}], "[1].n", []),
    "a mention is no name": ([{"id": 4, "name": "Plug", "for": "Fan", "n": 2}], "[Fan].n", []),
    "a field": ({"a": {"b": 1}, "ab": 2}, "a.b", [("a.b", "1")]),
    "what is under a path": ({"a": {"b": 1}, "ab": 2}, "a", [("a.b", "1")]),
    "nothing": ({"a": 1}, "b", []),
    "every element": (TAGS, "[*].size", [("[v1].size", "3"), ("[v2].size", "5")]),
    "a position": ({"a": [7, 8]}, "a[1]", [("a[1]", "8")]),
    "a position in a keyed list": ({"t": TAGS}, "t[0].size", [("t[0].size", "5")]),
    "the key at a position": (TAGS, "[0].name", [("[0].name", "v2")]),
    "a key before a position": ([{"id": 2, "n": 5}, {"id": 1, "n": 6}], "[2].n", [("[2].n", "5")]),
    "a small key that has left": ([{"id": 2, "n": 5}, {"id": 3, "n": 6}], "[1].n", []),
    "a name with dots": ({"v": {"1.2": {"n": 1}}}, "v.1.2.n", [("v.1.2.n", "1")]),
    "a packed page": ([{"id": f"k{n}", "n": n} for n in range(11_000, 0, -1)], "[0].n", [("[0].n", "11000")]),
}


@pytest.mark.parametrize("data, path, expected", LOOKUPS.values(), ids=LOOKUPS)
def test_values_at_a_path(data, path, expected):
    assert values_at(convert(Body(json.dumps(data).encode()), "json")["units"], path) == expected


def test_a_path_covers_every_row_with_its_label_unless_it_numbers_one():
    table = units("town,day\nEly,Mon\nEly,Thu\n")
    assert values_at(table, "[Ely].day") == [("[Ely].day", "Mon"), ("[Ely].day (2)", "Thu")]
    assert values_at(table, "[Ely].day (2)") == [("[Ely].day (2)", "Thu")]


def test_old_values_follow_their_rows():
    old, new = units(GOODS), units([GOODS[1] | {"n": 3}])
    before = dict(values_before(old, new, "[*].n"))
    assert before.pop("[0].n") == "2"
    assert list(before.values()) == ["1"]
    assert values_before(old, new, "[Fan].n") == [("[Fan].n", "2")]
    assert values_before(old, new, "[0].n") == [("[0].n", "1")]


def test_blame_follows_a_row_that_another_has_pushed_down():
    runs = blame("new", units(GOODS), [("old", units(GOODS[1:]))])
    assert {(label, line[:3]) for label, line in runs} == {("new", "[0]"), ("old", "[1]")}


def test_the_text_has_no_escapes():
    assert text_of(units({"a": "*b*", "c.d": [1]})) == "a: *b*\nc.d[0]: 1"


def test_a_new_column_is_no_entry():
    old, new = units("k,a\nx,1\n"), units("k,a,b\nx,1,2\ny,3,4\n")
    assert list(compare(old, new).entries("added")) == ["added [y]: a 3; b 4"]


# How many fields there are at first, and the versions that are asked about. The second page shrinks out of its packs.
@pytest.mark.parametrize("size, asked", [(60, range(8)), (10_003, [3]), (10_100, [3])])
def test_fields_keep_the_version_that_brought_them_through_random_edits(size, asked):
    chance, fields, versions = random.Random(5), {f"k{key:05}": 0 for key in range(size)}, []
    for number in range(max(asked) + 1):
        for key in chance.sample(range(size), 4):
            if chance.random() < 0.3:
                fields.pop(f"k{key:05}", None)
            else:
                fields[f"k{key:05}"] = number
        versions.insert(0, (number, units(fields)))
        if number in asked:
            found = [(label, line) for label, run in blame(*versions[0], versions[1:]) for line in run.split("\n")]
            assert found == [(value, f"{key}: {value}") for key, value in sorted(fields.items())]
