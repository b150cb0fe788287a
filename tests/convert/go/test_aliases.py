import pytest

from turbo.compare.code.api import PackageComparison
from turbo.convert.body import Body
from turbo.convert.go import convert
from turbo.fetch.gomodule import read_package

FILES = {
    "go.mod": "module example.com/m\n",
    "m.go": """package m
import (
	"example.com/m/internal/broken"
	c "example.com/m/internal/core"
)
type Conn = c.Client
type (
	ID = c.ID
	Store = c.Store
	Names = c.List[string]
)
func F() { x = broken.X }
""",
    "internal/broken/a.go": "package broken\nfunc {",
    "internal/deep/a.go": "package deep\ntype Store interface { Get() }",
    "internal/core/a.go": """package core
import "example.com/m/internal/deep"
type Store = deep.Store
type ID int
type List[T any] []T
type Base struct{}
func (Base) Ping() {}
type Client struct { Base; Host string }
func (c *Client) Close() error { return nil }
type Other struct { A int }
""",
}
EDITS = {
    "method": ("func (c *Client) Close", "func (c *Client) close", "Breaking: removed method Conn.Close"),
    "field": ("Host string", "Host []byte", "Breaking: changed field Conn.Host. Changed: type Conn"),
    "new field": ("Host string", "Host, Port string", "Added: field Conn.Port"),
    "promoted method": ("Ping()", "Ping(int)", "Breaking: changed method Conn.Ping"),
    "underlying type": ("ID int", "ID string", "Breaking: changed type ID"),
    "type argument": ("[string]", "[int]", "Breaking: changed type Names"),
    "through two aliases": ("Get()", "Get(); Put()", "Breaking: added method Store.Put"),
    "type without an alias": ("A int", "B int", ""),
}


def page(root, old="", new=""):
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text.replace(old, new))
    return convert(Body(read_package(root, ".")))[0]


@pytest.mark.parametrize("old, new, note", EDITS.values(), ids=EDITS)
def test_an_edit_to_an_internal_type_is_one_to_its_alias(tmp_path, old, new, note):
    before, after = page(tmp_path), page(tmp_path, old, new)
    assert PackageComparison(before["units"], after["units"]).summary().note == note
    assert (before["text"] != after["text"]) == bool(note)


def test_the_page_shows_the_alias_and_its_type(tmp_path):
    declared = (
        "type Conn = c.Client\n\n// In example.com/m/internal/core:\ntype Client struct {\n\tBase\n\tHost string\n}"
    )
    assert declared in page(tmp_path)["text"]


def test_aliases_in_a_circle_stay_aliases(tmp_path):
    assert "type ID = c.ID\n```" in page(tmp_path, "type ID int", "type ID = id\ntype id = ID")["text"]
