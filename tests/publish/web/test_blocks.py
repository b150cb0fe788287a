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
