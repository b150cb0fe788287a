import pytest

from tests.support.pages import change, table

KEEP = "<h2>Records</h2><p>We keep your records for {} after you leave.</p>"
REWORDED = "<p>We {} answer every letter.</p><p>Thank you.</p>"
FIRST = {
    "a number before rewording": (
        REWORDED.format("gladly") * 4 + KEEP.format("one year"),
        REWORDED.format("happily") * 4 + KEEP.format("two years"),
        'Records: "one year" → "two years"',
    ),
    "a negation before a new sentence": (
        "<p>x<p>We do sell data.",
        "<p>We have moved to a larger house.<p>x<p>We do not sell data.",
        '"do sell" → "do not sell"',
    ),
    "a name before rewording": (
        REWORDED.format("gladly") + "<p>The courts of Leeds decide.",
        REWORDED.format("happily") + "<p>The courts of Dublin decide.",
        '"Leeds decide" → "Dublin decide"',
    ),
    "a capital that opens a sentence is no name": (
        "<p>Do write. Then we answer.<p>x",
        "<p>Do write. Soon we answer.<p>x<p>We may share these records with partners.",
        'added "We may share these records with partners."',
    ),
    "a new sentence before rewording": (
        REWORDED.format("gladly"),
        REWORDED.format("happily") + "<p>We may share these records with partners.",
        'added "We may share these records with partners."',
    ),
    "rewording before the document's date": (
        "<p>Last updated: 3 March 2025</p>" + REWORDED.format("gladly"),
        "<p>Last updated: 9 June 2025</p>" + REWORDED.format("happily"),
        '"gladly answer" → "happily answer"',
    ),
    "rewording before a clause's new number": (
        "<p>3. Fees</p>" + REWORDED.format("gladly"),
        "<p>4. Fees</p>" + REWORDED.format("happily"),
        '4. Fees: "gladly answer" → "happily answer"',
    ),
    "the figure within a block": (
        "<p>We gladly keep all of your records for 30 days now.",
        "<p>We happily keep all of your records for 90 days now.",
        '"30 days …" → "90 days …"',
    ),
}


@pytest.mark.parametrize("old, new, first", **table(FIRST))
def test_the_weightiest_edit_is_quoted_first(old, new, first):
    assert change(f"<main>{old}", f"<main>{new}").detail.split("; ")[0] == first


def test_an_edit_that_is_made_in_several_places_is_quoted_once():
    summary = change(REWORDED.format("gladly") * 3, REWORDED.format("happily") * 3)
    assert summary[:2] == ("3 blocks changed", '"gladly answer" → "happily answer"')


def test_an_edit_just_after_a_link_is_quoted_with_the_words_of_the_link():
    old, new = (f"<p>This holds in <a href=/ohio>Ohio</a>{end}" for end in (", sadly", ""))
    assert change(old, new).detail == '"Ohio, sadly" → "Ohio"'
