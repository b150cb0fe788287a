import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turbo.system.errors import Failure

PLANS = '{"at": "12:00", "plans": [{"name": "Pro", "price": 49, "etag": "x"}, {"name": "Free", "price": 0}]}'
TREES = {
    "sorted": ('{"b": 1, "a": {"d": true, "c": null}}', ["a.c: null", "a.d: true", "b: 1"]),
    "empty": ('{"a": [], "b": {}, "c": "", "": 1}', ['"": 1', "a: []", "b: {}", 'c: ""']),
    "empty root": ("[]", ["(root): []"]),
    "by position": ('["b", ["a"]]', ["[0]: b", "[1][0]: a"]),
    "id before name": ('[{"name": "a", "id": 7}]', ["[7].name: a"]),
    "id repeats": ('[{"id": 1, "name": "b"}, {"id": 1, "name": "a"}]', ["[a].id: 1", "[b].id: 1"]),
    "id missing once": ('[{"id": 1}, {"x": 2}]', ["[0].id: 1", "[1].x: 2"]),
    "only the key": ('[{"id": "1"}]', ['[1].id: "1"']),
    "shared path": ('{"a.b": 1, "a": {"b": 2}}', ["a.b: 2", "a.b (2): 1"]),
    "name like a number": ('{"a (2)": 0, "a": 1, "a": 2}', ["a: 1", "a (2): 2", "a (2) (2): 0"]),
    "label like a path": (
        '[{"id": "a", "x]": {"y": 1}}, {"id": "a].x", "y": 2}]',
        ["[a].x].y: 1", "[a].x].y (2): 2"],
    ),
    "quotes": (
        '["1.5", "null", "[]", "\\"1\\"", "NO"]',
        ['[0]: "1.5"', '[1]: "null"', '[2]: "[]"', '[3]: ""1""', "[4]: NO"],
    ),
    "one line": ('{"a\\nb": "c\\r\\nd\\te\\u0301\\u00a0f\\ud800"}', ["a ↵ b: c ↵ d é f"]),
}
RULES = {
    "select": (PLANS, {"select": ["plans[*].price"]}, ["plans[Free].price: 0", "plans[Pro].price: 49"]),
    "select the key": (PLANS, {"select": ["plans[Pro].name"]}, ["plans[Pro].name: Pro"]),
    "one select of two": (PLANS, {"select": ["gone", "at"]}, ["at: 12:00"]),
    "both": (PLANS, {"select": ["plans[Pro]"], "ignore": ["**.etag"]}, ["plans[Pro].price: 49"]),
    "ignore": (PLANS, {"ignore": ["plans", "//div[@a"]}, ["at: 12:00"]),
    "ignored field is no key": ('[{"id": 9, "name": "a", "n": 1}]', {"ignore": ["id"]}, ["[a].n: 1"]),
    "ignore_text": ('{"a1": "Built 12:00 by CI"}', {"ignore_text": [r" ?[\d:]+"]}, ["a1: Built by CI"]),
    "key": ('[{"id": 1, "sku": "k"}]', {"key": ["sku"]}, ["[k].id: 1"]),
    "joint key": ('[{"a": 1, "b": {"c": 2}, "n": 3}]', {"key": ["a", "b.c"]}, ["[1, 2].b.c: 2", "[1, 2].n: 3"]),
    "key repeats": ('[{"k": 1, "n": 2}, {"k": 1, "n": 3}]', {"key": ["k"]}, ["[1].n: 2", "[1].n (2): 3"]),
    "key missing once": ('[{"k": 1, "n": 2}, {"n": 3}, {}]', {"key": ["k"]}, ["[].n: 3", "[]: {}", "[1].n: 2"]),
    "position in a keyed list": (PLANS, {"select": ["plans[0].name"]}, ["plans[0].name: Pro"]),
    "position beside labels": (
        PLANS,
        {"select": ["plans[1]", "plans[Pro].etag"], "ignore": ["**.price"]},
        ["plans[1].name: Free", "plans[Pro].etag: x"],
    ),
    "ignored position": (PLANS, {"ignore": ["at", "plans[0]"]}, ["plans[Free].price: 0"]),
    "a key is no position": ('[{"id": 1, "n": 2}, {"id": 0, "n": 3}]', {"select": ["[0].n"]}, ["[0].n: 3"]),
    "nor is a key that has left": ('[{"id": 2}, {"id": 3}]', {"ignore": ["[1]"]}, ["[2].id: 2", "[3].id: 3"]),
    "select in an empty list": ('{"free": []}', {"select": ["free[*].at"]}, []),
    "select in empty lists": ('[{"free": []}, {"free": []}]', {"select": ["[*].free[*]"]}, []),
    "key of another list": ('[{"id": 1, "n": 2}]', {"key": ["sku"]}, ["[1].n: 2"]),
}
REFUSED = {
    "select finds nothing": (PLANS, {"select": ["plans[*].cost"]}, r'select "plans\[\*\].cost" matches no field'),
    "select beside an empty list": ('{"free": []}', {"select": ["open[*]", "**.at"]}, "matches no field"),
    "select misses the elements": ('[{"a": []}, {"a": [{"b": 1}]}]', {"select": ["[*].a[*].c"]}, "matches no field"),
    "select is no path": (PLANS, {"select": ["a[b"]}, "not a field path"),
    "all is ignored": (PLANS, {"ignore": ["*"]}, "leaves no field"),
    "deep": ("[" * 101 + "]" * 101, {}, "more than 100 levels"),
    "deeper than Python goes": ("[" * 100_000, {}, "more than 100 levels"),
}


@pytest.mark.parametrize("source, expected", TREES.values(), ids=TREES)
def test_paths_and_values(fields, source, expected):
    assert fields(source, "json") == expected


@pytest.mark.parametrize("source, rules, expected", RULES.values(), ids=RULES)
def test_rules(fields, source, rules, expected):
    assert fields(source, "json", **rules) == expected


@pytest.mark.parametrize("source, rules, cause", REFUSED.values(), ids=REFUSED)
def test_refusal_names_its_cause(fields, source, rules, cause):
    with pytest.raises(Failure, match=cause):
        fields(source, "json", **rules)


def test_position_in_a_table_is_that_in_the_file(fields):
    assert fields("tag,size\nv2,5\nv1,3\n", "csv", select=["[0]"]) == ["[0].size: 5", "[0].tag: v2"]


def test_rows_with_one_label_are_sorted_by_what_they_show(fields):
    tables = ("town,at,day\nEly,1,Tue\nEly,2,Mon\n", "town,at,day\nEly,3,Mon\nEly,4,Tue\n")
    for table in tables:
        assert fields(table, "csv", ignore=["at"]) == ["[Ely].day: Mon", "[Ely].day (2): Tue"]


def test_nesting_up_to_the_limit_is_read(fields):
    assert fields("[" * 100 + "1" + "]" * 100, "json") == ["[0]" * 100 + ": 1"]


NAMES = st.sampled_from(["a", "b", "a.b", "a ", "a[0]", "a (2)", "", "[0]", "0]", "b.a", "(root)"])
DATA = st.recursive(st.integers(0, 9), lambda inner: st.lists(inner) | st.dictionaries(NAMES, inner), max_leaves=12)


def leaves(data):
    members = list(data.values()) if isinstance(data, dict) else data
    return sum(map(leaves, members)) if isinstance(members, list) and members else 1


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(DATA)
def test_every_value_has_a_path_of_its_own_in_any_key_order(fields, data):
    found = fields(json.dumps(data), "json")
    assert len({field.partition(": ")[0] for field in found}) == leaves(data)
    assert found == fields(json.dumps(data, sort_keys=True), "json")
