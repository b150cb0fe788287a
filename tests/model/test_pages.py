import json

import pytest

from turbo.model.pages import content_digest, encoded

TEA = {"kind": "paragraph", "text": "Tea"}


def digest_of(units):
    return content_digest({"text": "Tea\n", "web": True, "units": units})


@pytest.mark.parametrize("more", [{"text": "é\u2028\0"}, {"text": "\ud800"}, {"count": 10**30}])
def test_units_are_stored_exactly(more):
    assert json.loads(encoded([TEA | more]).decode()) == [TEA | more]


@pytest.mark.parametrize("units", [[TEA | {"section": "Menu"}], [TEA, TEA | {"zone": "margin"}]])
def test_the_content_is_only_what_its_units_say(units):
    assert digest_of(units) == digest_of([TEA]) != ""


@pytest.mark.parametrize("more", [{"text": "Cake"}, {"kind": "heading"}, {"links": [[0, 3, "https://example.com/"]]}])
def test_other_words_or_links_are_other_content(more):
    assert digest_of([TEA | more]) != digest_of([TEA])


@pytest.mark.parametrize("units", [None, "Tea", ["Tea"], []])
def test_without_units_the_text_serves(units):
    assert digest_of(units) == ""
