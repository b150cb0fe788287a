import pytest

from turbo.features.importers import rules

QUERIES = {
    "$.plans[*].price": ["plans[*].price"],
    "$..price": ["**.price"],
    "$['unit price'][0]": ["unit price[0]"],
    ".plans[] | .price": ["plans[*].price"],
    '.[0]."a b", .c': ["[0].a b", "c"],
    ".": [],
    "$": [],
    ".a | length": None,
    ".a, .b | .c": None,
    ".a and .b": None,
    ".[] | select(.a)": None,
    "$.a[?(@.b > 1)]": None,
    ".a[-1]": None,
}


@pytest.mark.parametrize("query, paths", QUERIES.items(), ids=QUERIES)
def test_queries_that_only_name_fields_become_paths(query, paths):
    assert rules.json_paths(query) == paths


FEED_SELECTORS = {
    "//item/title": True,
    "(//entry[title='a]'])[1]": True,
    "channel > item": True,
    "//div[@data-kind='blog entry']": False,
    '//a[contains(@href, "/feed")]': False,
    "//li[@kind='a] item']": False,
    "//li[@kind and item]": False,
    'div[aria-label="news feed"]': False,
    "p:contains(new item)": False,
}


@pytest.mark.parametrize("selector, is_feed", FEED_SELECTORS.items())
def test_only_the_names_of_elements_tell_a_feed(selector, is_feed):
    assert rules.is_feed("https://example.com/news", [selector]) == is_feed
