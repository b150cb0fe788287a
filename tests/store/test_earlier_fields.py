import base64
import json
import zlib

import pytest

from tests.compare.code.test_api import page
from tests.compare.data.test_note import units
from turbo.compare.data import compare
from turbo.store.earlier_units import upgraded

# The data, its fields as they were stored, and the keyed lists that 0.2.0 noted.
DATA = {
    "one value": (5, {"(root)": "5"}, {}),
    "names and positions": ({"a": {"b": [1, [2]]}}, {"a.b[0]": "1", "a.b[1][0]": "2"}, {}),
    "labels": ({"p": [{"id": 7, "n": 1}]}, {"p[7].n": "1"}, {"p": [["id"], ["7"]]}),
    "brackets in a label": ([{"id": "a[1]", "n": 1}], {"[a[1]].n": "1"}, {"": [["id"], ["a[1]"]]}),
    "brackets in a name": ("k,W [kg],v[m]\nx,1,2\n", {"[x].W [kg]": "1", "[x].v[m]": "2"}, {"": [["k"], ["x"]]}),
    "rows with one label": (
        "k,a,b\nx,1,2\nx,3,4\n",
        {"[x].a": "1", "[x].b": "2", "[x].a (2)": "3", "[x].b (2)": "4"},
        {"": [["k"], ["x", "x"]]},
    ),
}


def stored(fields, lists=None):
    found = [[path, value, ""] for path, value in fields.items()]
    found[0][2] = "" if lists is None else json.dumps(lists)
    return found


@pytest.mark.parametrize("data, fields, lists", DATA.values(), ids=DATA)
def test_fields_become_those_that_the_converter_makes(data, fields, lists):
    assert upgraded("fields", stored(fields, lists), "") == units(data)
    assert upgraded("fields", stored(fields), "") == [unit for unit in units(data) if unit["kind"] == "field"]


@pytest.mark.parametrize(
    "data, fields",
    [
        ({"a.b": 1}, {"a.b": "1"}),
        ({"a[0]": 1}, {"a[0]": "1"}),
        ([{"id": 0, "n": 5}, {"id": 1, "n": 6}], {"[0].n": "5", "[1].n": "6"}),
        ("k,n,n\nx,1,2\n", {"[x].n": "1", "[x].n (2)": "2"}),
        ({"x" + ".x" * 5000: 1}, {"x" + ".x" * 5000: "1"}),
    ],
)
def test_what_a_stored_path_left_open_is_no_change(data, fields):
    assert compare(upgraded("fields", stored(fields), ""), units(data)).summary().note == ""


def test_packs_become_those_that_the_converter_makes():
    data = {f"k{n:05}": n for n in range(11_000)}
    packed = base64.b64encode(zlib.compress("\n".join(f"{path}\t{n}" for path, n in data.items()).encode())).decode()
    assert upgraded("fields", [["", packed, "{}"]], "") == units(data)


def test_a_dependency():
    assert upgraded("deps", [["a", "1.0", "dev"]], "") == [
        {"kind": "dependency", "name": "a", "version": "1.0", "section": "dev"}
    ]


def test_a_declaration():
    (unit,) = upgraded("api", [["method Do", "func (t *T) Do()\nfunc()\n\npointer", "T"]], "")
    assert unit == {
        "kind": "declaration",
        "keyword": "method",
        "name": "Do",
        "owner": "T",
        "written": "func (t *T) Do()",
        "meaning": "func()",
        "traits": ["pointer"],
    }


def test_the_prose_of_a_go_page_is_read_from_its_markdown():
    found = page("""import "io"
const A = 1
const B = 2
// Sizes.
const (
    // Small is *small*.
    Small = iota
    Large
)
// T holds a `reader`.
//
// # Use
//
//  1. Make it.
//  2. Read.
//
// Like so:
//
//	t := New()
//
//	t.Do()
type T struct{ R io.Reader }
func New() T
// - not a list
func (t *T) Do()
""")
    assert upgraded("api", [], found["text"]) == [unit for unit in found["units"] if unit["kind"] != "declaration"]
