import json

import pytest

from turbo.convert.body import Body
from turbo.convert.data import convert
from turbo.features.tune.key_choice import proposals

FILES = {
    "a usual key in another case": ({"fires": [{"Name": name, "acres": 5} for name in "abc"]}, ["Name"]),
    "inside a wrapper": ([{"properties": {"name": name, "n": 1}} for name in "abc"], ["properties.name"]),
    "inside a list of one": ([{"rows": [{"sku": name, "n": 1} for name in "abc"]}], ["sku"]),
    "keyed already": ([{"id": name, "sku": name * 2} for name in "abc"], []),
    "only amounts differ": ([{"kind": "a", "price": price} for price in range(3)], []),
    "repeated beyond the sample": ([{"sku": f"k{n % 300}", "n": 1} for n in range(301)], []),
    "plain values": (["a", "b", "c"], []),
    "another column": ("town,ID,day\nEly,7,Mon\nEly,8,Mon\n", ["ID"]),
    "two columns": ("town,year,sum\nEly,2020,5\nEly,2021,6\nRye,2020,7\n", ["town", "year"]),
    "a first column that is unique": ("town,day\nEly,Mon\nRye,Mon\n", []),
}


@pytest.mark.parametrize("data, keys", FILES.values(), ids=FILES)
def test_key_that_is_proposed(data, keys):
    text, form = (data, "csv") if isinstance(data, str) else (json.dumps(data), "json")
    assert [one.rule for one in proposals(convert(Body(text.encode()), form)["units"])] == keys
