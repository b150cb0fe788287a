import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from turbo.convert.body import Body
from turbo.convert.go import convert
from turbo.model.declarations import from_unit
from turbo.system.errors import Failure


def pages(files):
    return convert(Body(json.dumps({"path": "example.com/m", "files": files}).encode()))


def page(*sources):
    return pages({f"{number}.go": f"package m\n{source}" for number, source in enumerate(sources)})[0]


SOURCE = """\
// Package m keeps
// things.
package m

import "io"

// Get finds a thing.
//
//go:noinline
func (s *Store[K]) Get(key K) (n int, ok bool) { return 0, false }

// A Store holds things.
type Store[K comparable] struct {
	io.Reader
	// Limit caps it.
	Limit, spare int `json:"limit"`
	base
}

type base struct{ ID string /* unique */ }

func (base) Close() error { return nil }

func Open[K comparable]() (*Store[K], error) { panic("body") }

// Modes.
const (
	Slow Mode = iota + 1
	hidden
	Fast // the default
)

type Mode int

var Default = func() int { return 7 }

func Walk(visit func(string) bool, names ...string) {}

const Version = "1"

type Walker interface {
	Walk()
	io.Closer
}
"""
PAGE = """\
```go
package m // import "example.com/m"
```

Package m keeps things.

## Constants

```go
const Version = "1"
```

## Variables

```go
var Default = func() int {…}
```

## Functions

### func Walk

```go
func Walk(visit func(string) bool, names ...string)
```

## Types

### type Mode

```go
type Mode int
```

```go
const (
	Slow Mode = 1
	Fast Mode = 3 // the default
)
```

Modes.

### type Store

```go
type Store[K comparable] struct {
	io.Reader

	// Limit caps it.
	Limit int `json:"limit"`

	ID string // unique
}
```

A Store holds things.

#### func Open

```go
func Open[K comparable]() (*Store[K], error)
```

#### method Store.Close

```go
func (Store) Close() error
```

#### method Store.Get

```go
func (s *Store[K]) Get(key K) (n int, ok bool)
```

Get finds a thing.

### type Walker

```go
type Walker interface {
	io.Closer
	Walk()
}
```

## Packages named in the API

- `io`
"""


def test_a_whole_page():
    (found,) = pages({"m.go": SOURCE})
    assert (found["title"], found["shape"], found["text"]) == ("example.com/m", "api", PAGE)


def test_a_folder_without_a_library_has_no_page():
    assert pages({}) == pages({"a.go": "package main\nfunc Run() {}"}) == []


SAME = {
    "body": ("func A() { x() }", "func A() {\n\t// why\n\ty(new(1 + 2))\n}"),
    "body of a function value": ("var A = func() { x() }", "var A = func() { y() }"),
    "spaces and commas": ("func A(a,b int,c...*[]T)(int){}", "func A(\na, b int, // x\nc ...*[]T,\n) int {}"),
    "one-line struct": ("type T struct{A,B int;C chan<-int}", "type T struct {\nA int\n\nB int\nC chan<- int\n}"),
    "expression": ("const A = 0XFF+1E3*2", "const A = 0xFF +\n1e3 * 2"),
    "order in a group": ("// G.\nconst (\nA = 1\nB = 2\n)", "// G.\nconst (\nB = 2\nA = 1\n)"),
    "grouping": ("// A.\nvar A int\nvar B, C = 1, 2", "var (\nC = 2\n// A.\nA int\nB = 1\n)"),
    "one-line group": ("const (A = iota; B)\ntype (T int)", "const (\nA = iota\nB\n)\ntype T int"),
    "order in an interface": ("type I interface{ A(); B() }", "type I interface{ B(); A() }"),
    "wrapped comment": ("// One two\n// three.\nfunc A()", "/*\n   One\n   two three.\n*/\nfunc A()"),
    "wrapped field comment": ("type T struct{\n// a\n// b\nF int}", "type T struct{\n//a b\nF int}"),
    "line ends": ("// A.\nconst A = `a\nb`\n", "// A.\r\nconst A = `a\r\nb`\r\n"),
    "directive and loose comment": ("func A()", "// Section\n\n//go:nosplit\nfunc A()"),
    "hidden names": ("type T struct{}", "type T struct{ n int }\nfunc (T) m() {}\ntype u int\nfunc (u) M() {}"),
    "renamed hidden helper": ("var A = f()\nfunc f() int\nconst B, c = c, 1", "var A = g()\nfunc g() int\nconst B = 1"),
}


@pytest.mark.parametrize("one, other", SAME.values(), ids=SAME)
def test_what_is_no_change(one, other):
    assert page(one) == page(other)


def test_files_and_their_order_leave_no_trace():
    declarations = SOURCE.partition('import "io"\n\n')[2].replace("\n\n\t", "\n\t").split("\n\n")
    spread = [f'import "io"\n\n{declaration}' for declaration in reversed(declarations)]
    assert page(*spread) == page('import "io"\n\n' + "\n\n".join(declarations))


VALUES = {
    "const (\n_ = 1 << (10 * iota)\nK\nA\n)": "untyped int = 1048576",
    "const (\nx, y = iota, iota * 2\nz, A\n)": "untyped int = 2",
    "const A = -7 / 2 + -7 % 2 + 017": "untyped int = 11",
    "const A = 7 / 2.0 + 0x1p-2": "untyped float = 3.75",
    "type f float32\nconst b f = 1\nconst A = b / 2": "f = 0.5",
    "const A = int(7) / 2.0": "int = 3",
    "const A = ^uint8(1) &^ 0b10": "uint8 = 252",
    "const A = 'a' + 1": "untyped rune = 98",
    'const A = "\\u00e9\\xff" + `\\n`': 'untyped string = "é\\xff\\\\n"',
    'const A = len("é") > 1 && !false': "untyped bool = true",
    'import t "time"\nconst b = 2 + 3\nconst A = b * t.Second': " = 5 * time.Second",
    "const A = 1 << 99999999999": "untyped int = 1 << 99999999999",
    "const A = 1e999999999": "untyped float = 1e999999999",
    "const A = 1 / 0": "untyped int = 1 / 0",
    "const A = b\nconst b = A": " = A",
    "const A = 0" + " + 1" * 3000: "untyped int = 3000",
    "var A = 1.5": "float64",
    "var A = &T{}": "*T",
    "var b, A = f()\nfunc f() (int, []byte)": "[]uint8",
    'var A = errors.New("a")': "error",
    "var A = make(map[string]any)": "map[string]interface{}",
    "var A = new(1 + 2)": "",
    "var A = other.New()": "",
}


@pytest.mark.parametrize("source, meaning", VALUES.items(), ids=[source[:40] for source in VALUES])
def test_values_and_types_are_worked_out(source, meaning):
    assert [found.meaning for found in map(from_unit, page(source)["units"]) if found.name == "A"] == [meaning]


def test_doubling_constants_and_aliases_stay_small():
    steps = (f"const c{n + 1} = c{n} + c{n}\ntype t{n + 1} = map[t{n}]t{n}\n" for n in range(60))
    assert len(page(f"const c0 = x.Y\ntype t0 = int\n{''.join(steps)}const A = c60\nvar B t60")["text"]) < 10_000


def test_a_generic_method_is_read():
    text = page("type T int\n// Map maps.\nfunc (t T) Map[U any](f func(T) U) []U { return nil }")["text"]
    assert "func (t T) Map[U any](f func(T) U) []U\n```\n\nMap maps." in text


def test_a_group_may_stand_on_one_line():
    one_line = 'var (X, Y int)\nconst (Z = len(")"))\nvar ()\nfunc F() { var (x = new(1)); _ = x }'
    assert page(one_line)["units"] == page('var X, Y int\nconst Z = len(")")\nfunc F() {}')["units"]


BROKEN = {
    "open parenthesis": ("package m\n\nfunc New( {}\n", "a.go line 3: syntax error"),
    "missing brace": ("package m\nfunc A() {\nfunc B() {}\n", "a.go line [23]: syntax error"),
    "in a body": ("package m\nfunc A() {\n\tx := := 1\n}\n", "a.go line 3: syntax error"),
    "statement outside a function": ("package m\n\n\nx := 1\n", "a.go line 4: syntax error"),
    "two on a line": ("package m\n\ntype A int type B int\n", "a.go line 3: syntax error"),
    "merge conflict": ("package m\n<<<<<<< HEAD\nfunc A()\n", "a.go line [12]: syntax error"),
    "empty": ("", "a.go line 1: expected the package clause"),
    "too deep": ("package m\nvar A " + "*" * 5000 + "int", "nested too deeply"),
}


@pytest.mark.parametrize("source, message", BROKEN.values(), ids=BROKEN)
def test_a_broken_file_fails_the_package(source, message):
    with pytest.raises(Failure, match=message):
        pages({"a.go": source, "b.go": "package m"})


@pytest.mark.parametrize("data", [b"", b"[]", b'{"path": "m", "files": {"a.go": 1}}'])
def test_another_body_is_refused(data):
    with pytest.raises(Failure, match="not a Go package"):
        convert(Body(data))


def test_comments_stay_text():
    paragraphs = ["<script>x</script> *a* [b](http://c) `d` &amp;", "> quote", "---", "1. one", "```", "## two"]
    comment = "\n//\n".join(
        f"// {words}" for words in [*paragraphs, "# Title", "  - item <b>", "Code:", "\t```\n//\tx"]
    )
    tokens = MarkdownIt().parse(page(f"{comment}\nfunc A()")["text"])
    inline = [child for token in tokens for child in token.children or () if child.content]
    assert [child.content for child in inline] == ["Functions", "func A", *paragraphs, "Title", "item <b>", "Code:"]
    assert {child.type for child in inline} == {"text"}
    assert (tokens[-1].type, tokens[-1].content) == ("fence", "```\nx\n")


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.integers(0, len(SOURCE)), st.integers(0, 12), st.text('(){}[]*,.=/"` \nTa1', max_size=2))
def test_a_damaged_file_gives_a_page_or_its_line(start, length, inserted):
    try:
        (found,) = pages({"a.go": SOURCE[:start] + inserted + SOURCE[start + length :]})
    except Failure as failure:
        assert str(failure).startswith("a.go line ")
    else:
        assert found["text"].startswith("```go\npackage ")


def test_the_content_of_a_composite_literal_is_shown_however_it_is_laid_out():
    flat = page('const low = 1\nvar Limits = map[string][]int{"a": {low, 2}, "b": {}}')
    spread = page('const low = 1\nvar Limits = map[string][]int{\n"a":   {low,\n2}, // why\n"b": {},\n}')
    assert 'var Limits = map[string][]int{"a": {low, 2}, "b": {}}' in flat["text"]
    assert flat["text"] == spread["text"]
