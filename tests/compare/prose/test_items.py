import pytest

from tests.support.pages import change, page, table
from turbo.compare import compare
from turbo.compare.blame import blame
from turbo.compare.judge import conditions
from turbo.compare.prose import fields
from turbo.model.pages import version_of

HEAD = "<h1>Boats</h1>"


def card(name, about="Oak, two oars", link=None):
    return f"<div class=boat><h3><a href='/b/{link or name}'>{name}</a></h3><p>{about}</p></div>"


def cards(*boats):
    return "<div>" + "".join(one if "<" in one else card(one) for one in boats) + "</div>"


def bullets(*texts, tag="ul"):
    return f"<{tag}>" + "".join(f"<li>{text}" for text in texts) + f"</{tag}>"


def rows(*lines):
    head = "<tr><th>Harbour<th>Code<th>Yearly"
    return f"<table>{head}" + "".join("<tr><td>" + line.replace(",", "<td>") for line in lines) + "</table>"


def ranked(*names):
    return bullets(*(f"[{at}] <a href='/b/{name}'>{name} for sale</a>" for at, name in enumerate(names, 1)))


def fleets(*boats):
    """Return groups with one link each, but for the first, which has these."""
    groups = {"Ayr": boats, "Bude": ["Punt"], "Cowes": ["Yawl"]}
    return bullets(*(name + bullets(*(f"<a href='/b/{one}'>{one}</a>" for one in own)) for name, own in groups.items()))


def versions(*markups, **rules):
    return [version_of(page(HEAD + markup, **rules)) for markup in markups]


def skiff(about):
    return cards(card("Skiff", about), "Punt", "Yawl")


THREE = cards("Skiff", "Punt", "Yawl")
NEWS = {
    "a group gains a link": (fleets("Dory"), fleets("Dory", "Schooner"), "1 item changed", 'Boats: added "Schooner"'),
    "cards come, change and go": (
        THREE,
        cards(card("Skiff", "Oak, four oars"), "Punt", "Dory", "Ketch"),
        "2 items added, 1 changed, 1 removed",
        'Boats: added "Dory"; added "Ketch"; Skiff: "two oars" → "four oars"; Boats: removed "Yawl"',
    ),
    "one price for two products": (
        cards(card("Skiff", "$90"), card("Punt", "$90"), card("Yawl", "$70")),
        cards(card("Skiff", "$80"), card("Punt", "$80"), card("Yawl", "$70")),
        "2 items changed",
        'Skiff: "$90" → "$80"; Punt: "$90" → "$80"',
    ),
    "a new title under the same link": (
        THREE,
        cards(card("Wherry", link="Skiff"), "Punt", "Yawl"),
        "1 item changed",
        '"Skiff" → "Wherry"',
    ),
    "one title for two things": (
        THREE,
        cards(card("Skiff", "Pine, one sail", link="7"), "Punt", "Yawl"),
        "1 item added, 1 removed",
        'Boats: added "Skiff"; removed "Skiff"',
    ),
    "a shuffle stays out of the note": (
        THREE,
        cards("Yawl", "Dory", "Punt", "Skiff"),
        "1 item added",
        'Boats: added "Dory"',
    ),
    "a list of one grows": (cards("Skiff"), THREE, "2 items added", 'Boats: added "Punt"; added "Yawl"'),
    "an item leaves one of its two lists": (
        f"<h2>New</h2>{cards('Skiff', 'Dory', 'Ketch')}<h2>All</h2>{THREE}",
        f"<h2>New</h2>{cards('Dory', 'Ketch')}<h2>All</h2>{THREE}",
        "1 item removed",
        'New: removed "Skiff"',
    ),
    "a bullet changes sides": (
        f"<p>We keep:{bullets('names', 'towns', 'ages')}<p>We never keep:{bullets('faces', 'voices')}",
        f"<p>We keep:{bullets('names', 'faces', 'towns', 'ages')}<p>We never keep:{bullets('voices')}",
        "1 block moved",
        'Boats: moved "faces"',
    ),
    "bullets without identity": (
        bullets("Ropes", "Sails", "Oars"),
        bullets("Ropes", "Anchors", "Oars"),
        "1 block added, 1 block removed",
        'Boats: added "Anchors"; removed "Sails"',
    ),
    "an edited clause among like ones": (
        bullets("You may not lend the boat to others;", "You may not sell the boat to others;"),
        bullets("You may not lend the boat to others;", "You may not show the boat to others;"),
        "1 block changed",
        'Boats: "sell the" → "show the"',
    ),
    "a row that only its name set apart": (
        rows("Ayr,N,40", "Bude,N,40", "Cowes,N,40"),
        rows("Ayr,N,40", "Deal,N,40", "Cowes,N,40"),
        "1 block added, 1 block removed",
        'Boats: added "Deal | N | 40"; removed "Bude | N | 40"',
    ),
    "a typed rank follows from the place": (
        ranked("Skiff", "Punt", "Yawl"),
        ranked("Dory", "Skiff", "Punt", "Yawl"),
        "1 block added",
        'Boats: added "[1] Dory for sale"',
    ),
}
REASONS = {
    "shuffled cards": (THREE, cards("Yawl", "Skiff", "Punt"), "order"),
    "shuffled rows": (rows("Ayr,A,1", "Bude,B,2"), rows("Bude,B,2", "Ayr,A,1"), "order"),
    "a numbered list": (bullets("Row", "Moor", tag="ol"), bullets("Moor", "Row", tag="ol"), ""),
    "typed ranks": (ranked("Skiff", "Punt", "Yawl"), ranked("Punt", "Skiff", "Yawl"), ""),
    "a row under another group": (
        rows("Open,,", "Ayr,A,1", "Bude,B,2", "Shut,,", "Cowes,C,3"),
        rows("Open,,", "Ayr,A,1", "Shut,,", "Bude,B,2", "Cowes,C,3"),
        "",
    ),
    "comments and views": (skiff("No comments · 980 views"), skiff("1 comment · 1.2k views"), "counter"),
    "an age": (skiff("Ann 2 years ago"), skiff("Ann 3 years ago"), "counter"),
    "a count with another edit": (skiff("Ann | 3 likes"), skiff("Bo | 4 likes"), ""),
    "a count in a sentence": (skiff("Includes 500 views"), skiff("Includes 100 views"), ""),
    "a count that is sold": (skiff("$9 | 500 views"), skiff("$9 | 100 views"), ""),
    "a stock": (skiff("3 left"), skiff("2 left"), ""),
    "a score": (skiff("3 points"), skiff("4 points"), ""),
    "a count that is the item": (bullets("500 views", "Mail"), bullets("100 views", "Mail"), ""),
}
CONDITIONS = {
    "a group gains a short link": ({"added": "."}, fleets("Dory"), fleets("Dory", "Gig"), True),
    "a group gains a long link": ({"added": "."}, fleets("Dory"), fleets("Dory", "Schooner"), True),
    "a group loses no link": ({"removed": "."}, fleets("Dory"), fleets("Dory", "Schooner"), False),
    "words of two blocks": ({"added": "Dory.*oak"}, THREE, cards("Skiff", "Punt", "Dory"), True),
    "an item that went": ({"removed": "Yawl"}, THREE, cards("Skiff", "Punt", "Dory"), True),
    "an edit to an item that matched": ({"added": "Skiff"}, THREE, skiff("Skiff of pine"), False),
    "an edit is no new item": ({"added": "."}, THREE, skiff("Pine</p><p>Sold"), False),
    "an item comes to match": ({"added": "Sold"}, THREE, skiff("Sold"), True),
    "a price": ({"field": "[Skiff].price", "below": "85"}, skiff("$90"), skiff("$80"), True),
    "another's price": ({"field": "[Punt].price", "below": "85"}, skiff("$90"), skiff("$80"), False),
    "a cell": (
        {"field": "[Bude].Yearly", "above": "5"},
        rows("Ayr,A,9", "Bude,B,2"),
        rows("Bude,B,7", "Ayr,A,9"),
        True,
    ),
}


@pytest.mark.parametrize(("old", "new", "note", "detail"), **table(NEWS))
def test_the_note_tells_what_became_of_each_item(old, new, note, detail):
    assert change(HEAD + old, HEAD + new) == (note, detail, "")


@pytest.mark.parametrize(("old", "new", "reason"), **table(REASONS))
def test_only_an_idle_order_or_a_counter_is_minor(old, new, reason):
    summary = change(HEAD + old, HEAD + new)
    assert summary.note
    assert summary.minor == (reason and f"only the {reason} changed")


@pytest.mark.parametrize(("condition", "old", "new", "holds"), **table(CONDITIONS))
def test_a_condition_is_about_an_item(condition, old, new, holds):
    before, after = versions(old, new)
    assert bool(conditions.met([condition], before, after, compare(before, after), tuple)) == holds


def test_a_card_is_one_change_with_its_title_link_and_field():
    new = cards(card("Skiff", "$80"), "Punt", "Yawl", "Dory")
    added, changed = compare(*versions(skiff("$90"), new)).changes()
    assert (added.kind, added.title, added.link) == ("added", "Dory", "https://example.com/b/Dory")
    assert (changed.kind, changed.field, changed.old, changed.new) == ("changed", "[Skiff].price", "90.00 $", "80.00 $")


def test_a_key_overrules_the_title():
    old, new = versions(rows("Ayr,A,1", "Bude,B,2"), rows("Ayr,Z,1", "Deal,B,5"), key="code")
    kinds = [(one.kind, one.title) for one in compare(old, new).changes()]
    assert kinds == [("added", "Ayr"), ("changed", "Deal"), ("removed", "Ayr")]
    assert fields.of(new.units, "[B].Yearly") == {"[Deal].Yearly": "5"}


def test_a_version_lists_its_fields_by_path():
    (version,) = versions(cards(card("Skiff", "$9"), card("Skiff", "$7", link="2"), "Yawl") + rows("Ayr,A,1"))
    prices = {"[Skiff].price": "9.00 $", "[Skiff].price (2)": "7.00 $"}
    assert fields.of(version.units) == prices | {"[Ayr].Code": "A", "[Ayr].Yearly": "1"}
    assert fields.of(version.units, "[*].price") == prices
    assert fields.of(version.units, "price") == {}


def test_blame_takes_no_block_from_another_item():
    old, new = versions(THREE, cards("Yawl", "Dory", "Skiff"))
    assert [label for label, _ in blame(2, new, [(1, old)])] == [1, 1, 1, 2, 2, 1, 1]


def test_the_variants_of_a_product_are_no_items():
    def product(name):
        colours = bullets(*(f"<a href='/b/{name}?colour={one}'>{one} with white</a>" for one in ("Red", "Tan", "Sky")))
        return f"<div class=boat><h3><a href='/b/{name}'>{name}</a></h3>{colours}</div>"

    (version,) = versions(cards(*map(product, ("Skiff", "Punt", "Yawl"))))
    assert [unit["title"] for unit in version.units if "title" in unit] == ["Skiff", "Punt", "Yawl"]


def test_an_edit_deep_in_a_page_is_told_in_its_setting_and_drawn_with_the_rest():
    def harbour(*boats):
        fees = f"<h2>Fees</h2>{rows('Ayr,A,1', 'Bude,B,2')}"
        return f"{fees}<h2>For sale</h2><p>All are afloat.</p>{cards(*boats)}<p>Ask at the quay.</p>{fees}"

    old, new = versions(harbour("Skiff", "Punt", "Yawl"), harbour("Skiff", "Dory", "Yawl"))
    comparison = compare(old, new)
    assert comparison.summary().detail == 'For sale: added "Dory"; removed "Punt"'
    edits = list(comparison.edits())
    assert [edit.new for edit in edits if edit.new] == new.units
    assert [edit.old for edit in edits if edit.old] == old.units
    assert {edit.columns for edit in edits if "cells" in edit.unit} == {("Harbour", "Code", "Yearly")}
