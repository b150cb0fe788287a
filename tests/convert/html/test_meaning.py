"""Edits that a visitor sees, though the words in the markup stay or stand in an odd place."""

import pytest

from tests.support.pages import change, markdown, page, table, unit_with
from turbo.compare.changes import Edit
from turbo.convert.body import Rules
from turbo.convert.html import fragment_page
from turbo.publish.web.markup import cells as drawn_cells

TEXT = "<h1>Rooms</h1><p>The hall is let by the hour, and the keys are handed out at the desk in the lobby.</p>"
PLAN = "<table><tr><th>Day<th>Early<th>Late<tr><td>Mon{}</table>"
EDITS = {
    "a row in another group": (
        "<table><tr><th>Day<th>Talk{}</table>",
        "<tr><td rowspan=3>Mon<td>Ants<tr><td>Bees<tr><td>Cats<tr><td rowspan=2>Tue<td>Dogs<tr><td>Eels",
        "<tr><td rowspan=2>Mon<td>Ants<tr><td>Cats<tr><td rowspan=3>Tue<td>Dogs<tr><td>Bees<tr><td>Eels",
        '"Mon" → "Tue"',
    ),
    "a cell that grows wider": (PLAN, "<td>Closed<td>", "<td colspan=2>Closed", "Closed"),
    "a cell that grows taller": (PLAN.format("<td {}>Closed<tr><td>Tue"), "", "rowspan=2", "Closed"),
    "an item that passes a heading": (
        "<h2>Open</h2><ul><li>Attic<li>Barn<li>Cellar{}<li>Foyer<li>Garden<li>Hall</ul>",
        "<li>Den</ul><h2>Closed</h2><ul>",
        "</ul><h2>Closed</h2><ul><li>Den",
        'Closed: moved "Den"',
    ),
    "a hidden sign in a cell": (PLAN.format("<td><span aria-hidden=true>{}</span>"), "●", "○", '"●" → "○"'),
    "a hidden sign in a list": ("<ul><li><span aria-hidden=true>{}</span> Heat<li>Light</ul>", "✓", "✗", "✗"),
    "a hidden sign in a line": ("<p>Heat: <span aria-hidden=true>{}</span></p>", "✔️", "❌", "❌"),
    "an icon font in a list": ("<ul><li> <i class='fa fa-{}'></i> Heat<li>Light</ul>", "check", "times", "✗"),
    "a picture in another column": (PLAN, "<td><img src=tick.png><td>", "<td><td><img src=tick.png>", "✓"),
    "another picture in a cell": (PLAN.format("<td><img src=/i/{}.gif>"), "green", "red", '"green" → "red"'),
    "a buy button": ("<p>$20</p><button {}>Add to cart</button>", "disabled", "", "Add to cart (disabled)"),
    "another button": ("<button {}>Book</button>", "", "aria-disabled=true", "(disabled)"),
    "a button in a cell": (PLAN.format("<td><button {}>Book</button>"), "disabled", "", "Book (disabled)"),
    "an option": ("<select><option {}>Monday<option>Friday</select>", "disabled", "", "Monday (disabled)"),
    "an option with a price": ("<select><option {}>S $5<option>M $6</select>", "disabled", "", "S $5 (disabled)"),
    "a radio button": ("<label><input type=radio {}>Early</label>", "disabled", "", "Early (disabled)"),
    "an option's label": ("<select><option label={}></select>", "Monday", "Friday", "Friday"),
    "a group's label": ("<select><optgroup label={}><option>S $5</select>", "Oak", "Pine", "Pine"),
    "an age": ("<p>Built {} years ago.</p>", "5", "50", "50 years"),
    "an age in a cell": (PLAN.format("<td>{} ago<tr><td>Tue<td>never"), "3 years", "2 days", "3 years"),
    "a group of fields": ("<fieldset {}><legend>Book</legend><input></fieldset>", "disabled", "", "Book (disabled)"),
    "a label in a diagram": ("<svg><foreignObject><p>Level {}</p></foreignObject></svg>", "3", "4", "Level 4"),
    "a page in an attribute": (
        "<iframe srcdoc='<style>p{{}}</style><p>Level <b>{}</b>'></iframe>",
        "3",
        "4",
        "Level 4",
    ),
    "a drawing": ("<svg><text>Level {}</text></svg>", "3", "4", "Level 4"),
    "a text area": ("<textarea readonly>Pay {}</textarea>", "3", "4", "Pay 4"),
    "a field": ("<p>Version <input readonly value={}></p>", "1.2", "1.3", "1.3"),
    "a fraction": ("<p>Take <math>{}</math></p>", "<mfrac><mn>1</mn><mn>2</mn></mfrac>", "<mn>12</mn>", "1/2"),
    "a power": ("<p>Take <math>{}</math></p>", "<msup><mn>10</mn><mn>3</mn></msup>", "<mn>103</mn>", "10^3"),
    "struck code": ("<p>Use {}</p>", "<code>f</code>", "<del><code>f</code></del>", "~~f~~"),
}


@pytest.mark.parametrize("markup, old, new, quoted", **table(EDITS))
def test_an_edit_is_news(markup, old, new, quoted):
    summary = change(*(f"<main>{TEXT}{markup.format(one)}</main>" for one in (old, new)))
    assert not summary.minor
    assert quoted in summary.detail


UNREAD = {
    "a field to fill in": "<input value=x7><textarea>x7</textarea>",
    "a hidden field": "<input type=hidden readonly value=x7><input type=password readonly value=x7>",
    "a hidden drawing": "<svg hidden><text>x7</text></svg><svg><text style='display:none'>x7</text></svg>",
    "a formula's source": "<math><semantics><mi>a</mi><annotation>x7</annotation></semantics></math>",
}


@pytest.mark.parametrize("markup", **table(UNREAD))
def test_what_says_nothing_is_in_no_unit(markup):
    assert unit_with("x7", TEXT + markup) is None


def test_other_icons_and_spacers_are_no_words():
    assert markdown("<ul><li><i class='fa fa-ticket gap-x'></i>Heat</ul>") == "- Heat"
    assert unit_with("Mon", PLAN.format("<td><img src=spacer.gif>"))["cells"] == ["Mon"]


def test_a_row_says_what_covers_its_cells_less_what_is_ignored():
    rows = "<tr><td colspan=3>May<tr><td rowspan=2>Mon #7<td>a<td rowspan=2>b<tr><td>c<tr><td>Tue<td colspan=2>d"
    units = page(f"<table>{rows}</table>", ignore_text=r"#\d")["units"]
    assert [unit.get("covered") for unit in units] == [None, None, ["Mon", "", "b"], ["", "", "d"]]


def test_an_entity_in_an_address_is_escaped():
    assert markdown("<a href='/?a&amp;copy;'>b</a>") == r"[b](https://example.com/?a\&copy;)"


def test_cells_without_a_table_stay_apart_in_a_fragment():
    assert fragment_page("<td>a<td>b", "", "", Rules())["units"][0]["cells"] == ["a", "b"]


def test_the_diff_page_marks_what_now_covers_a_cell():
    old, new = (unit_with("Mon", PLAN.format(cells)) for cells in ("<td>Shut<td>", "<td colspan=2>Shut"))
    assert drawn_cells(Edit("changed", old, new), {}) == ["Mon", "Shut", "<ins>Shut</ins>"]
