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
