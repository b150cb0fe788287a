import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turbo.syntax.fieldpaths import advance, parse

PATHS = {
    "name": ("generated_at", (".generated_at",)),
    "elements": ("plans[*].etag", (".plans", "[*]", ".etag")),
    "row": ("[A 1].unit price", ("[A 1]", ".unit price")),
    "dots and brackets in a label": ("[a.b[1]].c", ("[a.b[1]]", ".c")),
    "as in JSONPath": ("$.a[0]", (".a", "[0]")),
    "as in jq": (".a[]", (".a", "[]")),
    "dollar in a name": ("$schema", (".$schema",)),
}
FAULTS = {
    "empty": (" ", "names no field"),
    "open bracket": ("plans[*", "not closed"),
    "stray bracket": ("plans]", "has no '\\['"),
    "two dots": ("a..b", "a name must follow"),
    "final dot": ("a.", "a name must follow"),
    "no dot": ("a[0]b", "must stand between"),
    "too long": ("a." * 200 + "a", "more than 100 steps"),
}
MATCHES = {
    "itself": ("a.b", [".a", ".b"], True),
    "what is under it": ("a", [".a", "[x]", ".b"], True),
    "its parent": ("a.b", [".a"], False),
    "a longer name": ("a", [".ab"], False),
    "deeper down": ("b", [".a", ".b"], False),
    "any element": ("a[*].b", [".a", "[x.y]", ".b"], True),
    "one element": ("a[x].b", [".a", "[y]", ".b"], False),
    "element left out": ("a.b", [".a", "[x]", ".b"], True),
    "part of a name": ("*_at", [".made_at"], True),
    "star is one step": ("*.c", [".a", ".b", ".c"], False),
    "any depth": ("**.c", [".a", "[1]", ".b", ".c"], True),
    "any depth or none": ("**.c", [".c"], True),
    "name with a dot": ("deps.lodash.merge.version", [".deps", ".lodash.merge", ".version"], True),
    "name with brackets": ("[*].price [EUR]", ["[A1]", ".price [EUR]"], True),
    "question mark is itself": ("a?", [".ab"], False),
}


def matches(path, steps):
    pending = frozenset([parse(path)])
    for step in steps:
        pending = advance(pending, step)
    return () in pending


@pytest.mark.parametrize("text, steps", PATHS.values(), ids=PATHS)
def test_path_is_split_into_steps(text, steps):
    assert parse(text) == steps


@pytest.mark.parametrize("text, fault", FAULTS.values(), ids=FAULTS)
def test_bad_path_names_its_fault(text, fault):
    with pytest.raises(ValueError, match=fault):
        parse(text)


@pytest.mark.parametrize("path, steps, expected", MATCHES.values(), ids=MATCHES)
def test_matching(path, steps, expected):
    assert matches(path, steps) == expected


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(st.text("ab.[]*?!$\\-^ \né", max_size=14))
def test_any_text_is_refused_or_matches_itself(text):
    try:
        steps = parse(text)
    except ValueError as error:
        assert "is not a field path: " in str(error)
        assert "\n" not in str(error)
    else:
        assert matches(text, steps)
