import random
from collections import Counter

import pytest

from tests.support.pages import change
from turbo.compare import compare
from turbo.model.pages import Version


def version(texts):
    """Make a version of paragraphs. One in brackets is margin."""
    zones = ({"zone": "margin"} if text.startswith("[") else {} for text in texts)
    units = [{"kind": "paragraph", "text": text.strip("[]")} | zone for text, zone in zip(texts, zones, strict=True)]
    return Version(units=units)


def describe(old, new):
    return compare(version(old), version(new)).summary()


def test_an_edit_in_the_margin_is_minor_and_still_described():
    summary = describe(["[Home Blog]", "Text"], ["[Home News]", "Text"])
    assert summary == ("1 block changed", '"Home Blog" → "Home News"', "only the margin changed")


def test_the_counts_cover_the_content_only():
    summary = describe(["[Blog]", "In 30 days", "[2025]"], ["[News]", "[Jobs]", "In 7 days", "[2026]"])
    assert summary == ("1 block changed", '"30 days" → "7 days"', "")


def test_an_edit_cannot_hide_by_moving_the_border():
    assert not describe(["Text", "Notice is 30 days"], ["Text", "[Notice is 7 days]"]).minor
    assert not describe(["Text", "[Notice is 30 days]"], ["Text", "Notice is 7 days"]).minor


def test_a_border_that_moves_is_no_news():
    assert describe(["Text", "Contact us", "[2025]"], ["Text", "[Contact us]", "[2026]"]).minor


def test_a_clause_that_goes_is_not_taken_for_the_link_that_comes():
    summary = describe(["Text", "Refunds are free"], ["Text", "[Jobs]"])
    assert summary == ("1 block removed", 'removed "Refunds are free"', "")


def test_a_menu_that_jumps_over_a_short_text_moves_no_text():
    assert describe(["[a]", "[b]", "[c]", "Text"], ["Text", "[a]", "[b]", "[c]"]).minor


def test_a_link_that_repeats_the_headline_is_still_margin():
    assert describe(["Terms", "Text", "[Terms]"], ["Terms", "Text"]).minor


def test_the_reason_names_both_margin_and_form():
    assert describe(["[a]", "x", "Text"], ["[b]", "x", "TEXT"]).minor == "only the margin and the form changed"


def test_a_number_that_does_not_follow_from_its_place_is_compared():
    summary = change("<ol start=4><li>Pay now<li>Leave</ol>", "<ol start=7><li>Pay now<li>Leave</ol>")
    assert (summary.note, summary.minor) == ("1 block changed", "")


def test_an_item_that_takes_over_a_first_number_changes_no_other():
    old, new = "<ol start=4><li>Pay now<li>Leave</ol>", "<ol start=4><li>Sign here<li>Pay now<li>Leave</ol>"
    assert change(old, new) == ("1 block added", 'added "4. Sign here"', "")


def test_an_item_that_is_only_nested_anew_is_minor():
    assert change("<ul><li>Tea<li>Milk</ul>", "<ul><li>Tea<ul><li>Milk</ul></ul>").minor == "only the form changed"


def test_a_bar_that_moves_into_a_cell_is_news():
    rows = "<table><tr><th>A<th>B<tr><td>{}<td>{}</table>"
    assert change(rows.format("x | y", "z"), rows.format("x", "y | z"))[::2] == ("1 block changed", "")


@pytest.mark.parametrize("seed", range(40))
def test_the_note_the_changes_and_the_edits_agree(seed):
    chance = random.Random(seed)
    pool = [f"Clause c{n} gives {days} days" for n in range(8) for days in (7, 30)] + ["[Blog]", "[Jobs]", "TEA", "Tea"]
    old, new = (version(chance.sample(pool, 9)) for _ in range(2))
    comparison = compare(old, new)
    edits = list(comparison.edits())
    assert [edit.new for edit in edits if edit.new] == new.units
    assert sorted(edit.old["text"] for edit in edits if edit.old) == sorted(unit["text"] for unit in old.units)
    drawn = Counter((edit.kind, edit.minor) for edit in edits if edit.kind != "same")
    assert Counter((one.kind, one.minor) for one in comparison.changes()) == drawn
    noted = {part.split()[-1]: int(part.split()[0]) for part in comparison.summary().note.split(", ")}
    assert noted == {kind: count for (kind, minor), count in drawn.items() if not minor}
