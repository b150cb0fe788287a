import pytest

from tests.support.pages import page
from turbo.compare import compare
from turbo.model.pages import version_of
from turbo.publish.web.blocks import blocks_of


def harbour(**berths):
    cards = (f"<div class=b><p>Berth {at}</p><h3><a href=/{name}>{name}</a></h3></div>" for name, at in berths.items())
    return version_of(page(f"<h1>Boats</h1><div>{''.join(cards)}</div>"))


def test_an_edit_to_a_card_stands_under_that_card():
    edits = compare(harbour(Skiff=1, Punt=2, Yawl=3), harbour(Yawl=3, Skiff=1, Punt=9)).edits()
    blocks = list(blocks_of(edits))
    assert [block.place for block in blocks if block.weight == "change"] == [("Boats", "Punt")]
    assert [block.origin for block in blocks if block.weight == "minor"] == [(), ()]


@pytest.mark.parametrize(
    ("source", "place"),
    [
        ("<ol start=4><li><b>Payment</b><p>Pay in {} days.</p></li></ol>", ("4. Payment",)),
        ("<ol start=4><li><h2>Payment</h2><p>Pay in {} days.</p></li></ol>", ("4. Payment",)),
        ("<ol start=4><li><h2>Payment</h2><ol><li>Pay in {} days.</li></ol></li></ol>", ("4. Payment", "item 4.1")),
        ("<h2>4. Payment</h2><ol start=4><li>Pay in {} days.</li></ol>", ("4. Payment", "item 4")),
        ("<h1>Payment</h1><h2>Payment</h2><p>Pay in {} days.</p>", ("Payment",)),
    ],
)
def test_a_trail_says_each_thing_once(source, place):
    edits = compare(*(version_of(page(source.format(days))) for days in (30, 7))).edits()
    assert [block.place for block in blocks_of(edits) if block.weight == "change"] == [place]
