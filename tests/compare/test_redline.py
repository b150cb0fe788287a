import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.pages import table
from turbo.compare import redline

FEES = "The customer pays the fees within ten days of the date on the invoice."
GIFTS = "Staff may accept no present from a supplier that is worth over five euros."
MARKS = {
    "a word": ("In 30 days.", "In 7 days.", [("del", "30"), ("ins", "7")]),
    "an addition before a full stop": ("In 30 days.", "In 30 days, or less.", [("ins", ", or less")]),
    "a removal inside brackets": ("Pay (by card only).", "Pay (by card).", [("del", " only")]),
    "a number stays whole": ("It is 1,000.50.", "It is 1,500.50.", [("del", "1,000.50"), ("ins", "1,500.50")]),
    "a sign belongs to its number": ("By 5 points", "By -5 points", [("del", "5"), ("ins", "-5")]),
    "a rewrite is not shredded": (FEES, GIFTS, [("del", FEES), ("ins", GIFTS)]),
    "a paragraph that grows a lot": (FEES, f"{FEES} {GIFTS}", [("ins", GIFTS)]),
}
TEXTS = st.lists(st.sampled_from(["a", "b.", "(a", "1,5", "b,", "<x:y>"]), max_size=8).map(" ".join)


@pytest.mark.parametrize("old, new, marks", **table(MARKS))
def test_only_what_changed_is_marked(old, new, marks):
    assert [piece for piece in redline.pieces(old, new) if piece.mark != "same"] == marks


@given(TEXTS, TEXTS)
def test_the_pieces_hold_both_texts(old, new):
    pieces = redline.pieces(old, new)
    for whole, other in ((old, "ins"), (new, "del")):
        assert "".join(text for mark, text in pieces if mark != other).replace(" ", "") == whole.replace(" ", "")


def test_a_long_block_is_cut_down_to_the_words_around_its_edit():
    old = " ".join(f"w{n}" for n in range(60))
    assert list(redline.shortened(redline.by_words([old], [old.replace("w30", "new")]))) == [
        ("same", "… w22 w23 w24 w25 w26 w27 w28 w29 "),
        ("del", "w30"),
        ("ins", "new"),
        ("same", " w31 w32 w33 w34 w35 w36 w37 w38 …"),
    ]
