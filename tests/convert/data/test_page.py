import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from turbo.convert.body import Body
from turbo.convert.data import convert
from turbo.model.packed_fields import unpack
from turbo.system.errors import Failure

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
SIGNS = st.lists(st.sampled_from([*"\n\t\u2028 \\`*_~#>-+=|[]()!<>&;:.1a", "amp;", "http://x", "    "]), max_size=6)
TEXT = SIGNS.map("".join)


def page_of(data):
    return convert(Body(json.dumps(data).encode()), "json")


def test_page_is_a_list_of_fields():
    assert page_of({"plans": [{"name": "Pro", "unit_price": 49}], "a": "*b*"}) == {
        "title": "",
        "text": "- a: \\*b\\*\n- plans[Pro].unit_price: 49\n",
        "shape": "fields",
        "units": [
            {"kind": "list", "path": ["plans"], "keys": ["name"], "first": ["Pro"]},
            {"kind": "field", "path": ["a"], "value": "*b*"},
            {"kind": "field", "path": ["plans", {"label": "Pro"}, "unit_price"], "value": "49"},
        ],
    }


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.dictionaries(TEXT, TEXT | st.lists(TEXT, max_size=2), max_size=3) | st.lists(TEXT, max_size=2))
@example({"# a": "[x](http://y) <script>", "[b]": "http://z", "1. c": "d\n- e", "---": "![i](j)"})
def test_keys_and_values_stay_text(data):
    page = page_of(data)
    fields = list(unpack(page["units"]))
    tokens = MARKDOWN.parse(page["text"])
    inlines = [token.children for token in tokens if token.type == "inline"]
    assert len(tokens) == 2 + 5 * len(fields)
    assert {child.type for children in inlines for child in children} == {"text"}
    shown = ["".join(child.content for child in children) for children in inlines]
    assert shown == [f"{path}: {value}" for path, value in fields]


def test_small_file_cannot_ask_for_a_huge_page():
    with pytest.raises(Failure, match="times the size of the file"):
        page_of({"k" * 200_000: [0] * 1000})


PATHS = {
    "a name with a dot or brackets": ('{"a.b": {"c[0]": [1]}}', "json", [["a.b", "c[0]", 0]]),
    "a label that is a number": ('[{"id": 0, "n": 1}]', "json", [[{"label": "0"}, "n"]]),
    "rows with one label": ("k,n\nx],1\nx],2\n", "csv", [[{"label": "x]"}, "n"], [{"label": "x]", "row": 2}, "n"]]),
    "one value": ("1", "json", [[]]),
}


@pytest.mark.parametrize("source, form, paths", PATHS.values(), ids=PATHS)
def test_a_path_is_a_list_of_steps(source, form, paths):
    assert [unit["path"] for unit in convert(Body(source.encode()), form)["units"] if unit["kind"] == "field"] == paths
