import json

import pytest

from turbo.compare.data import values_at
from turbo.convert.body import Body
from turbo.convert.data import convert

TAGS = [{"name": "v2", "size": 5}, {"name": "v1", "size": 3}]
LOOKUPS = {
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
