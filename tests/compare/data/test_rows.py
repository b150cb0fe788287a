from itertools import islice

import pytest

from tests.compare.data.test_note import FIRES, units
from tests.support.comparisons import drawn
from turbo.compare.data import compare, tree

MENU = [{"product": "Espresso", "price": 2.5}, {"product": "Latte", "price": 21.99}, {"product": "Mocha", "price": 4}]
SHOP = "category,product,price\nTea,Green,3\nTea,Mint,2\nTea,Oolong,5\nCake,Plum,4\n"
# The old and the new data, and the rows that are drawn as changed.
DIFFS = {
    "a row comes first in a list without a key": (
        MENU,
        [{"product": "Americano", "price": 3}, MENU[0], MENU[1] | {"price": 4.5}, MENU[2]],
        [("added", None, ["Americano", "3"]), ("changed", ["Latte", "21.99"], ["Latte", "4.5"])],
    ),
    "rows share a label, and a new price sorts them anew": (
        SHOP,
        SHOP.replace("Mint,2", "Mint,9"),
        [("changed", ["Tea", "Mint", "2"], ["Tea", "Mint", "9"])],
    ),
    "a single field": ({"a": {"b": 1}}, {"a": {"b": 2}}, [("changed", ["a.b", "1"], ["a.b", "2"])]),
    "a value leaves a list": ({"a": list("xyz")}, {"a": list("yz")}, [("removed", ["a[0]", "x"], None)]),
    "a move in a ranking": (
        {"top": list("abcd")},
        {"top": list("dabc")},
        [("moved", ["top[0]", "d"], ["top[0]", "d"])],
    ),
    "a new order that means nothing": (FIRES, FIRES[::-1], []),
    "a list in a row is one cell": (
        [{"id": "a", "tags": ["x", "y"]}],
        [{"id": "a", "tags": ["y"]}],
        [("changed", ["a", "x, y"], ["a", "y"])],
    ),
    "a value becomes an object": (
        {"a": None},
        {"a": {"x": 1}},
        [("removed", ["a", "null"], None), ("added", None, ["a.x", "1"])],
    ),
    "brackets in a column's name and in a label": (
        "k,Weight [kg]\na],1\n",
        "k,Weight [kg]\na],2\n",
        [("changed", ["a]", "1"], ["a]", "2"])],
    ),
    "two columns with one name": ("k,n,n\na,1,2\n", "k,n,n\na,1,3\n", [("changed", ["a", "1", "2"], ["a", "1", "3"])]),
}


@pytest.mark.parametrize("old, new, expected", DIFFS.values(), ids=DIFFS)
def test_only_what_changed_is_drawn_as_changed(old, new, expected):
    assert drawn(compare(units(old), units(new))) == expected


def test_a_version_is_tables_of_lists_and_of_single_fields():
    plans = [{"id": "p", "cost": 5, "title": "Pro"}]
    deep = [{"id": 7, "name": "Ely", "stops": [{"at": 1}]}]
    edits = compare([], units({"a": 1, "b": 2, "plans": plans, "towns": deep})).edits()
    assert [(edit.new["table"], edit.new.get("section"), edit.columns, edit.new["cells"]) for edit in edits] == [
        (1, None, ("Field", "Value"), ["a", "1"]),
        (1, None, ("Field", "Value"), ["b", "2"]),
        (2, "plans", ("id", "title", "cost"), ["p", "Pro", "5"]),
        (3, "towns[7]: Ely", ("Field", "Value"), ["name", "Ely"]),
        (4, "towns[7].stops", ("at",), ["1"]),
    ]


def test_a_removed_row_stands_where_it_stood():
    edits = compare(units(FIRES), units([FIRES[0], FIRES[2]])).edits()
    assert [(edit.kind, edit.old["cells"][0]) for edit in edits] == [
        ("same", "Alder"),
        ("removed", "Birch"),
        ("same", "Cedar"),
    ]


def test_in_a_wide_table_the_column_that_changed_comes_first():
    old, new = (f"k,a,b,c,d,e,f,g\nx,1,1,1,1,1,1,{last}\n" for last in (1, 2))
    (edit,) = compare(units(old), units(new)).edits()
    assert edit.columns[:3] == ("k", "g", "a")


def large(changed=None):
    return units("k,a,b,c\n" + "".join(f"r{n:05},1,2,{9 if n == changed else 3}\n" for n in range(20_000)))


def test_in_a_large_file_unchanged_rows_are_only_counted():
    edits = list(compare(large(), large(10_000)).edits())
    gaps = [edit.new["count"] for edit in edits if edit.new["kind"] == "gap"]
    rows = [edit.new["cells"] for edit in edits if edit.new["kind"] == "row"]
    assert [row[0] for row in rows if "r09" < row[0] < "r11"] == [f"r{n:05}" for n in range(9997, 10_004)]
    assert len(gaps) == 2 and sum(gaps) + 3 * len(rows) == 60_000 and all(map(all, rows))


def test_a_large_version_is_one_table_and_is_opened_only_as_far_as_it_is_read(monkeypatch):
    version, opened, lines_in = large(), [], tree.lines_in
    rows = [edit.new for edit in compare([], version).edits()]
    assert [row["cells"] for row in rows] == [[f"r{n:05}", "1", "2", "3"] for n in range(20_000)]
    assert {row["table"] for row in rows} == {1}
    monkeypatch.setattr(tree, "lines_in", lambda unit: opened.append(unit) or lines_in(unit))
    assert len(list(islice(compare([], version).edits(), 10))) == 10
    assert len(opened) < len(version) / 3
