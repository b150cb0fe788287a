from turbo.compare.prose import note as blocks


def describe(old, new):
    """Each version is a list of paragraphs. One in brackets is margin."""
    units = ([("paragraph", text.strip("[]"), "") for text in side] for side in (old, new))
    margins = ([[at, at + 1] for at, text in enumerate(side) if text.startswith("[")] for side in (old, new))
    return blocks.describe(*units, *margins)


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
