from tests.support.pages import page
from turbo.model.pages import Unit
from turbo.publish.web import outline


def places(markup):
    made = page(markup)
    return outline.places([Unit(*unit) for unit in made["units"]], made["text"])


def test_a_block_stands_under_every_open_heading():
    found = places("<h1>A</h1><h2>B</h2><h3>C</h3><p>one<h2>D</h2><p>two")
    assert [" ".join(place.trail) for place in found] == ["", "A", "A B", "A B C", "A", "A D"]


def test_a_block_knows_its_clause():
    found = places("<ol start=4><li>Fees<li><p>See <a href=/a>this</a><p>More<ol type=a><li>Tea<li>Cake</ol></ol>")
    assert [" ".join(place.marks) for place in found] == ["4.", "5.", "5.", "5. a.", "5. b."]
    assert [place.opens_item for place in found] == [True, True, False, True, True]


def test_neighbouring_tables_keep_their_own_headers():
    found = places(
        "<table><tr><th>Plan<th>Fee<tr><td>Pro<td>5</table><table><tr><th>Day<th>Hour<tr><td>Mon<td>9</table>"
    )
    assert [place.header[0] for place in found] == ["Plan", "Plan", "Day", "Day"]
