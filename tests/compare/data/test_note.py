import json
import random
import re
from functools import cache

import pytest

from tests.support.comparisons import drawn, views
from turbo.compare.data import compare, text_of
from turbo.convert.body import Body, Rules
from turbo.convert.data import convert

describe, items = views(compare)

WORDS = "All prices include tax and delivery within the city, and can be refunded for "
STOCKS = "Symbol,Security,Sector,CIK\nAAA,Alder Tools,Industry,1\nBBB,Birch Foods,Industry,2\n"
ROUNDS = "town,service,day\nEly,glass,Mon\nEly,paper,Thu\nEly,metal,Thu\nRye,glass,Fri\n"
FIRES = [{"Name": "Alder", "Acres": 700}, {"Name": "Birch", "Acres": 83}, {"Name": "Cedar", "Acres": 75}]


def feature(name, *points):
    return {"type": "Feature", "properties": {"NAME": name}, "geometry": {"coordinates": list(points)}}


# The old and the new data (a string is CSV or XML), the note and the detail.
CHANGES = {
    "same": ({"a": 1}, {"a": 1}, "", ""),
    "changed": ({"a": 49}, {"a": 59}, "a 49 → 59", ""),
    "type": ({"a": 1}, {"a": "1"}, 'a 1 → "1"', ""),
    "root": (1, 2, "(root) 1 → 2", ""),
    "all three": ({"x": 1, "p": 2}, {"a": 3, "p": 4}, "p 2 → 4; added a; removed x", "a: 3; x was 1"),
    "late edit in a long value": (
        {"a": WORDS + "30 days"},
        {"a": WORDS + "7 days"},
        "a …refunded for 30 days → …refunded for 7 days",
        "",
    ),
    "an object is one item": ({"a": 1}, {"a": 1, "v": {"1.2": {"x": 1, "y": 2}}}, "added v.1.2", "v.1.2: x 1, y 2"),
    "null to an object": ({"a": None}, {"a": {"x": 1, "y": 2}}, "a null → x 1, y 2", ""),
    "empty object to empty list": ({"a": {}}, {"a": []}, "a {} → []", ""),
    "a stamp comes last": ({"modified": 1, "z": 1}, {"modified": 2, "z": 2}, "z 1 → 2; modified 1 → 2", ""),
    "row replaced": (
        STOCKS + "CTRA,Coterra,Energy,3\n",
        STOCKS + "VEEV,Veeva Systems,Health,4\n",
        "added [VEEV]; removed [CTRA]",
        "[VEEV]: Veeva Systems; [CTRA] was Coterra",
    ),
    "element of one field": (
        {"plans": [{"name": "Pro", "price": 49}]},
        {"plans": [{"name": "Pro", "price": 59}, {"name": "Max", "price": 99}]},
        "plans[Pro].price 49 → 59; added plans[Max].price",
        "plans[Max].price: 99",
    ),
    "name beside the id": (
        [{"id": 88, "title": "Kettle", "price": 49}],
        [{"id": 88, "title": "Kettle", "price": 59}],
        "[88].price 49 → 59",
        "[88]: Kettle",
    ),
    "a name in a column that says nothing": (
        "nr,tuote,hinta\n31,Kahvinkeitin,40\n32,Silitysrauta,25\n",
        "nr,tuote,hinta\n31,Kahvinkeitin,35\n32,Silitysrauta,25\n",
        "[31].hinta 40 → 35",
        "[31]: Kahvinkeitin",
    ),
    "a state is no name": ("nr,state,n\n31,open,1\n", "nr,state,n\n31,open,2\n", "[31].n 1 → 2", ""),
    "a nested element has its parent's name": (
        [{"id": 8, "name": "Lamp", "kinds": [{"id": 3, "name": "Red", "n": 1}]}],
        [{"id": 8, "name": "Lamp", "kinds": [{"id": 3, "name": "Red", "n": 2}, {"id": 4, "name": "Blue", "n": 1}]}],
        "added [8].kinds[4]; [8].kinds[3].n 1 → 2",
        "[8].kinds[4]: Lamp › Blue; [8].kinds[3]: Lamp › Red",
    ),
    "the file's own count and date come last": (
        {"count": 3, "du": "2031-01-01", "fires": FIRES},
        {"count": 2, "du": "2031-01-02", "fires": FIRES[:2]},
        "removed fires[Cedar]; count 3 → 2; du 2031-01-01 → 2031-01-02",
        "fires[Cedar] was Acres 75",
    ),
    "first field beside the key": ([{"id": 7}], [{"id": 7, "n": 1}], "added [7].n", "[7].n: 1"),
    "key in another case": (FIRES, [FIRES[0], FIRES[2]], "removed [Birch]", "[Birch] was Acres 83"),
    "a label that is a name needs no other": (
        [fire | {"County": county} for fire, county in zip(FIRES, ("Butte", "Lake", "Napa"), strict=True)],
        [FIRES[0] | {"County": "Butte"}, FIRES[2] | {"County": "Napa"}],
        "removed [Birch]",
        "[Birch] was Acres 83, County Lake",
    ),
    "the ids go, and names key the list": (
        [{"id": 7, "name": "Alder", "n": 1}, {"id": 8, "name": "Birch", "n": 2}],
        [{"name": "Alder", "n": 1}, {"name": "Birch", "n": 2}],
        "removed [Alder].id; removed [Birch].id",
        "[Alder].id was 7; [Birch].id was 8",
    ),
    "ids come to a list that names keyed": (
        [{"name": "Alder", "n": 1}],
        [{"id": 7, "name": "Alder", "n": 1}],
        "added [Alder].id",
        "[Alder].id: 7",
    ),
    "the key is renamed": (
        [{"sku": "a1", "n": 1}],
        [{"id": "a1", "n": 1}],
        "added [a1].id; removed [a1].sku",
        "[a1].id: a1; [a1].sku was a1",
    ),
    "an unusual key": (
        [{"fire": "Alder", "acres": 1, "crews": 1}, {"fire": "Birch", "acres": 2, "crews": 2}],
        [{"fire": "Birch", "acres": 3, "crews": 4}],
        "[Birch].acres 2 → 3; [Birch].crews 2 → 4; removed [Alder]",
        "[Alder] was acres 1, crews 1",
    ),
    "no key at all": (
        [{"x": 1, "y": 2}, {"x": 3, "y": 4}],
        [{"x": 9, "y": 9}, {"x": 1, "y": 2}, {"x": 3, "y": 5}],
        "added [0]; [2].y 4 → 5",
        "[0]: x 9, y 9",
    ),
    "an id comes twice": (
        [{"id": "a", "n": 1}, {"id": "b", "n": 2}],
        [{"id": "a", "n": 1}, {"id": "b", "n": 2}, {"id": "b", "n": 3}],
        "added [b]",
        "[b]: n 3",
    ),
    "two fields tell it apart": (
        [{"net": net, "use": use, "size": 8} for net in ("10/8", "11/8") for use in ("mail", "web")],
        [{"net": net, "use": use, "size": 8} for net in ("10/8", "11/8") for use in ("mail", "web")][1:],
        "removed [10/8, mail]",
        "[10/8, mail] was size 8",
    ),
    "no name is guessed for a city": (
        "city,size,mayor\nEly,5,Ann Lee\nRye,6,Bo Chan\nHay,7,Cy Dunn\n",
        "city,size,mayor\nEly,8,Ann Lee\nRye,6,Bo Chan\nHay,7,Cy Dunn\n",
        "[Ely].size 5 → 8",
        "",
    ),
    "ids that look like positions": (
        [{"id": 0, "n": 5}, {"id": 1, "n": 6}],
        [{"id": 0, "n": 6}, {"id": 1, "n": 5}],
        "[0].n 5 → 6; [1].n 6 → 5",
        "",
    ),
    "rows with one label": (ROUNDS, ROUNDS.replace("Mon", "Wed"), "[Ely, glass].day Mon → Wed", ""),
    "one of them goes": (
        ROUNDS,
        ROUNDS.replace("Ely,glass,Mon\n", ""),
        "removed [Ely, glass]",
        "[Ely, glass] was day Mon",
    ),
    "years in column names": (
        "k,n (2019),n (2020)\nA,1,2\n",
        "k,n (2019),n (2020)\nA,1,3\n",
        "[A].n (2020) 2 → 3",
        "",
    ),
    "value leaves": ({"enum": ["cat", "dog", "rat"]}, {"enum": ["dog", "rat"]}, "removed cat from enum", ""),
    "first value": ({"tags": []}, {"tags": ["new"]}, "added new to tags", ""),
    "last row": ({"a": [{"id": 1, "x": 1, "y": 2}]}, {"a": []}, "removed a[1]", "a[1] was x 1, y 2"),
    "one of two equal values": (["a", "a", "b"], ["a", "b"], "removed a", ""),
    "a sentence is edited": (
        ["We give 30 days of notice"],
        ["x", "We give 7 days of notice"],
        "[1] We give 30 days of notice → We give 7 days of notice; added x",
        "",
    ),
    "a point": ({"at": [1.5, 2.5]}, {"at": [2.5, 1.5]}, "at[0] 1.5 → 2.5; at[1] 2.5 → 1.5", ""),
    "a ranking": ({"top": list("abcd")}, {"top": list("dabc")}, "moved d in top from [3] to [0]", ""),
    "rows that are lists": ([["A", 1, 2], ["B", 3, 4]], [["B", 4, 5], ["A", 1, 2]], "[B][1] 3 → 4; [B][2] 4 → 5", ""),
    "an outline": (
        [feature("Ely", [1, 2], [3, 4]), feature("Rye", [5, 6])],
        [feature("Rye", [5, 6]), feature("Ely", [1, 2], [3, 5], [7, 8])],
        "[Ely].geometry.coordinates changed",
        "",
    ),
    "XML gets a second element": ("<a><b>x</b></a>", "<a><b>y</b><b>x</b></a>", "added y to a.b", ""),
}
SAME_IN_ANOTHER_ORDER = {
    "words": ["cat", "dog", "rat"],
    "ids": [7, 12, 40],
    "elements": FIRES,
    "elements without a key": [{"x": 1, "y": [1, 2]}, {"x": 1, "y": [3]}],
}


def units(data, **rules):
    text, form = (data, "xml" if data[0] == "<" else "csv") if isinstance(data, str) else (json.dumps(data), "json")
    return json.loads(in_a_record(text, form, Rules(**rules)))


@cache
def in_a_record(text, form, rules):
    return json.dumps(convert(Body(text.encode(), rules=rules), form)["units"])


def texts(old, new):
    return [item.text for item in items(units(old), units(new))]


@pytest.mark.parametrize("old, new, note, detail", CHANGES.values(), ids=CHANGES)
def test_note_and_detail(old, new, note, detail):
    summary = describe(units(old), units(new))
    assert (summary.note, summary.detail, summary.minor) == (note, detail, "")


@pytest.mark.parametrize("data", SAME_IN_ANOTHER_ORDER.values(), ids=SAME_IN_ANOTHER_ORDER)
def test_a_new_order_alone_is_minor(data):
    assert describe(units({"list": data}), units({"list": data[::-1]})).minor
    assert texts(data, data[::-1]) == []


def test_order_is_news_where_select_names_positions():
    tags, select = [{"name": "v2"}, {"name": "v1"}], ("[0].name", "[1].name")
    summary = describe(units(tags, select=select), units(tags[::-1], select=select))
    assert (summary.note, summary.minor) == ("[0].name v2 → v1; [1].name v1 → v2", "")


def test_units_without_keyed_lists_are_compared_too():
    old, new = ([unit for unit in units(data) if unit["kind"] == "field"] for data in (FIRES, FIRES[1:]))
    assert describe(old, new).note == "removed [Alder]"
    assert describe(units("k,price\nA,10\n")[1:], units("k,price\nA,\n")[1:]).note == '[A].price 10 → ""'


def test_items_are_whole_and_hold_all_values():
    new = STOCKS.replace("Alder Tools", WORDS.replace(",", "")) + "VEEV,Veeva Systems,Health,4\n"
    assert texts(STOCKS, new) == [
        "added [VEEV]: Veeva Systems; CIK 4; Sector Health",
        f"[AAA].Security Alder Tools → {WORDS.replace(',', '').strip()}",
    ]


def test_a_row_that_came_has_its_title_and_its_own_link():
    job = {"id": 2, "title": "Cook", "logo": "https://a.test/2", "firm": {"url": "https://b.test/"}}
    (change,) = compare(units([]), units([job | {"page": "https://a.test/jobs/2"}])).changes()
    assert (change.kind, change.title, change.link) == ("added", "Cook", "https://a.test/jobs/2")
    assert [change.link for change in compare(units([]), units([job])).changes()] == [""]


def table(numbers, changed=(), visits=0):
    return "id,price,visits\n" + "".join(f"r{n},{9 if n in changed else 1},{visits}\n" for n in numbers)


def test_long_note_opens_with_the_counts_and_names_some_of_each_kind():
    note = describe(units(table(range(500))), units(table([*range(199), 777], changed=(3, 4)))).note
    counts, _, rest = note.partition(": ")
    parts, _, more = rest.partition(" and ")
    assert counts == "1 row added, 301 removed, 2 changed"
    assert parts.startswith("added [r777]; [r3].price 1 → 9; [r4].price 1 → 9; removed [r199]; ")
    assert more == f"{304 - len(parts.split('; '))} more"


def test_a_rare_change_leads_one_in_every_row():
    note = describe(units(table(range(50))), units(table(range(50), changed=[40], visits=5))).note
    assert note.startswith("50 rows changed: [r40].price 1 → 9; [r0].visits 0 → 5")


def test_a_new_column_is_told_once():
    note = describe(units(table(range(50)), ignore=("visits",)), units(table(range(50)))).note
    assert note == "50 rows changed: added [*].visits to 50 rows"


def test_changes_at_very_many_paths_are_all_counted():
    note = describe(units({"a": 1}), units({"a": 1} | {f"k{n}": n for n in range(10_100)})).note
    parts, _, more = note.removeprefix("10100 fields added: ").partition(" and ")
    assert more == f"{10_100 - len(parts.split('; '))} more"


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


def test_in_a_packed_page_another_numeric_id_is_no_move():
    old, new = ([{"id": n, "a": 1, "b": 2} for n in range(10_000, 16_000) if n != gap] for gap in (13_000, 13_001))
    assert describe(units(old), units(new)).note == "added [13000]; removed [13001]"


def test_the_key_is_found_in_the_part_of_a_packed_page_that_is_opened():
    old = [{"a": 1, "b": 2, "ship": f"s{n}"} for n in range(6000)]
    new = [*old[:3000], old[3000] | {"a": 5}, *old[3001:]]
    assert describe(units(old), units(new)).note == "[s3000].a 1 → 5"


def record(key):
    return lambda name, size: {key: name, "size": size, "colour": "red"}


def as_csv(rows):
    return "".join(f"{','.join(map(str, row))}\n" for row in [rows[0], *(row.values() for row in rows)])


# How an element is made of its name and size, and how the list is written.
LISTS = {
    "keyed": (record("id"), list),
    "keyed in another case": (record("NAME"), list),
    "with an unusual key": (record("ship"), list),
    "wrapped": (lambda name, size: {"properties": record("Title")(name, size)}, lambda rows: {"features": rows}),
    "rows that are lists": (lambda name, size: [name, size, "red"], list),
    "plain values": (lambda name, size: name, lambda rows: {"names": rows}),
    "table": (record("ship"), as_csv),
    "table with one label": (lambda name, size: {"port": "Ely", **record("ship")(name, size)}, as_csv),
}


@pytest.mark.parametrize("element, written", LISTS.values(), ids=LISTS)
def test_the_note_and_the_diff_name_exactly_the_elements_that_were_touched(element, written):
    chance = random.Random(14)
    for length in [*chance.choices(range(5, 40), k=40), 4000]:  # the last makes a packed page
        sizes = {f"e{number}x": chance.randrange(9) for number in range(length)}
        gone, edited = (set(chance.sample(sorted(sizes), chance.randrange(3))) for _ in range(2))
        come = {f"e{length + number}x" for number in range(chance.randrange(3))}
        old = [element(name, size) for name, size in sizes.items()]
        new = [element(name, size + 10 * (name in edited)) for name, size in sizes.items() if name not in gone]
        for name in sorted(come):
            new.insert(chance.randrange(len(new) + 1), element(name, chance.randrange(9)))
        if chance.random() < 0.5:
            chance.shuffle(new)
        edited = set() if isinstance(old[0], str) else edited - gone
        comparison = compare(units(written(old)), units(written(new)))
        told = [(item.kind, *set(re.findall(r"e\d+x", item.text))) for item in comparison.changes()]
        assert set(told) == {(kind, *set(re.findall(r"e\d+x", str(sides)))) for kind, *sides in drawn(comparison)}
        kinds = {"added": come, "removed": gone, "changed": edited}
        assert sorted(told) == sorted((kind, name) for kind, names in kinds.items() for name in names)
        summary = comparison.summary()
        assert set(re.findall(r"e\d+x", summary.note)) == come | gone | edited or summary.note.endswith(" more")
        assert bool(summary.note and not summary.minor) == bool(told)


def anything(chance, depth=0):
    if depth > 2 or chance.random() < 0.3:
        return chance.choice([0, 1, "1", "a", "b", None, 1.5])
    if chance.random() < 0.5:
        return [anything(chance, depth + 1) for _ in range(chance.randrange(4))]
    return {name: anything(chance, depth + 1) for name in chance.sample(["id", "Name", "x", "y"], chance.randrange(4))}


def mutated(chance, data):
    if not data or not isinstance(data, list | dict) or chance.random() < 0.25:
        return anything(chance, 1)
    copy, place = data.copy(), chance.choice(list(data) if isinstance(data, dict) else range(len(data)))
    copy[place] = mutated(chance, copy[place])
    return copy


def without_order(data):
    if isinstance(data, dict):
        return json.dumps({name: without_order(value) for name, value in data.items()}, sort_keys=True)
    return json.dumps(sorted(map(without_order, data)) if isinstance(data, list) else data)


def test_whatever_is_more_than_a_new_order_is_news_and_is_drawn_exactly_when_it_is_told():
    chance = random.Random(9)
    for _ in range(3000):
        old = {"data": anything(chance)}
        new = {"data": mutated(chance, old["data"])}
        before, after = units(old), units(new)
        comparison = compare(before, after)
        assert bool(drawn(comparison)) == bool(list(comparison.changes())), (old, new)
        if without_order(old) != without_order(new) and text_of(before) != text_of(after):
            summary = comparison.summary()
            assert summary.note, (old, new)
            assert not summary.minor, (old, new)
