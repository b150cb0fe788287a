import pytest

from tests.support.pages import change, table

HEAD = "<h2>Fees</h2>"
ROW = "<table><tr><th>Plan<th>Price<tr><td>Pro<td>{}</table>"
NOTES = {
    "the same": ("<p>Tea", "<p>Tea", "", ""),
    "a number with its unit": (
        "<p>After 30 days we go.",
        "<p>After 7 days we go.",
        "1 block changed",
        '"30 days" → "7 days"',
    ),
    "an inserted word": (
        "<p>You may cancel it.",
        "<p>You may not cancel it.",
        "1 block changed",
        '"may cancel" → "may not cancel"',
    ),
    "the last word": (
        "<p>Open until Monday.",
        "<p>Open until Friday.",
        "1 block changed",
        '"until Monday" → "until Friday"',
    ),
    "two edits in a block": (
        "<p>1 cat sat on the mat with 2 dogs",
        "<p>3 cat sat on the mat with 4 dogs",
        "1 block changed",
        '"1 cat …" → "3 cat …"',
    ),
    "an item": ("<ul><li>a<li>c</ul>", "<ul><li>a<li>b<li>c</ul>", "1 block added", 'added "b"'),
    "two gone": ("<p>a<p>b<p>c", "<p>c", "2 blocks removed", 'removed "a"; removed "b"'),
    "moved": ("<p>a<p>b<p>c", "<p>b<p>c<p>a", "1 block moved", 'moved "a"'),
    "the edit is told from the addition beside it": (
        "<p>Pay in ten days",
        "<p>Hello there<p>Pay in two days",
        "1 block changed, 1 block added",
        '"ten days" → "two days"; added "Hello there"',
    ),
    "many": (
        "<p>z",
        "<p>z<p>a<p>b<p>c<p>d<p>e<p>f<p>g",
        "7 blocks added",
        'added "a"; added "b"; added "c"; added "d"; added "e" and 2 more',
    ),
    "a link's target": (
        "<p>See <a href=/a>this</a>.",
        "<p>See <a href=/b>this</a>.",
        "1 block changed",
        '"this <https://example.com/a>" → "this <https://example.com/b>"',
    ),
    "another kind of block": ("<p>a", "<ul><li>a</ul>", "1 block changed", '"a" is now a list item, not a paragraph'),
    "Japanese": ("<p>返金は十日以内です", "<p>返金は七日以内です", "1 block changed", '"十日" → "七日"'),
}


@pytest.mark.parametrize("old, new, note, detail", **table(NOTES))
def test_the_note_counts_and_the_detail_quotes(old, new, note, detail):
    assert change(HEAD + old, HEAD + new)[:2] == (note, detail and f"Fees: {detail}")


def test_a_cell_is_named_by_its_row_and_column():
    assert change(HEAD + ROW.format(49), HEAD + ROW.format(59)).detail == 'Fees, Pro, Price: "49" → "59"'


TABLES = {
    "its own table": (
        ROW.format(5) + "<table><tr><th>Zone<th>Day<th>Year<tr><td>US | CA<td>1<td>{}</table>",
        "US | CA, Year: ",
    ),
    "a first row of names": ("<table><tr><td>Plan<td>Price<tr><td>Pro<td>{}</table>", "Pro, Price: "),
    "a first row of figures": ("<table><tr><td>Depth<td>2 m<tr><td>Width<td>{}</table>", "Width: "),
}


@pytest.mark.parametrize("markup, place", **table(TABLES))
def test_a_column_is_named_only_by_its_own_table(markup, place):
    assert change(markup.format(49), markup.format(59)).detail == f'{place}"49" → "59"'


def test_a_renamed_heading_is_one_change():
    assert change("<h2>Fees</h2><p>a<p>b", "<h2>Costs</h2><p>a<p>b")[:2] == ("1 block changed", '"Fees" → "Costs"')


def test_a_section_that_ends_in_a_colon_gets_no_second_one():
    assert change("<h2>Fees:</h2><p>5", "<h2>Fees:</h2><p>7").detail == 'Fees: "5" → "7"'


def test_a_quote_that_is_cut_has_one_ellipsis():
    new = "<p>Pay " + "very " * 30 + "soon after you get the bill, and thanks."
    assert "… …" not in change("<p>Pay soon after you get the bill, and go.", new).detail


def test_long_addresses_are_quoted_where_they_differ():
    link = "<a href=/" + "long/" * 40 + "{}>a</a>"
    detail = change(link.format("one"), link.format("two")).detail
    assert "long/one" in detail
    assert "long/two" in detail
    assert len(detail) < 120


@pytest.mark.parametrize(
    "old, new, detail",
    [
        ("", "<tr><td><td>Max<td><td>9<td>", 'added "Max | 9"'),
        ("<tr><td>Max<td>9", "<tr><td>Max<td>9<td>new<td>", 'Max: "9" → "9 | new"'),
    ],
)
def test_a_quote_of_a_row_has_bars_only_between_its_cells(old, new, detail):
    rows = "<table><tr><td>A<td>B<td>C<td>D<td>E<tr><td>a<td>b<td>c<td>d<td>e{}</table>"
    assert change(rows.format(old), rows.format(new)).detail == detail
