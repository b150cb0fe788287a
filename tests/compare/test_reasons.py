import pytest

from turbo.compare.reasons import in_plain_words


def test_each_term_of_a_reason_is_explained():
    said = in_plain_words("only the margin and the form changed")
    assert said == "only the text around the main content and the styling of the text changed"
    assert in_plain_words("only the address changed") == "only the technical part of a link changed"


@pytest.mark.parametrize("reason", ["only the text changed", "the text is the same", "a script saw the form changed"])
def test_other_reasons_stay_as_they_are(reason):
    assert in_plain_words(reason) == reason
