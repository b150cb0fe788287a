import json

import pytest

from tests.support.comparisons import drawn, views
from turbo.compare.code.api import PackageComparison, removal
from turbo.convert.body import Body
from turbo.convert.go import convert

describe, items = views(PackageComparison)


def page(source, path="example.com/m"):
    (found,) = convert(Body(json.dumps({"path": path, "files": {"m.go": f"package m\n{source}"}}).encode()))
    return json.loads(json.dumps(found))


def summary(old, new, path="example.com/m"):
    before, after = page(old, path), page(new, path)
    assert before["text"] != after["text"], "a change that the page does not show makes no revision"
    return describe(before["units"], after["units"])


T = "type T struct{}\n"
SEALED = "type I interface{ m() }\n"
NOTES = {
    "all at once": (
        "func New() int\nfunc Old()",
        "type Option int\nfunc New(o ...Option) int",
        "Breaking: changed func New, removed func Old. Added: type Option",
    ),
    "renamed parameter": ("func F(a, b int)", "func F(x int, y int)", "Changed: func F"),
    "renamed receiver": (T + "func (t T) M()", T + "func (self T) M()", "Changed: method T.M"),
    "one parameter fewer": ("func F(a, b int)", "func F(a int)", "Breaking: changed func F"),
    "renamed type parameter": ("func F[T any](T)", "func F[U interface{}](U)", "Changed: func F"),
    "swapped type parameters": ("func F[A, B any](A)", "func F[B, A any](A)", "Breaking: changed func F"),
    "constraint": ("type S[T any] []T", "type S[T comparable] []T", "Breaking: changed type S"),
    "constraint respelled": ("func F[T ~int | uint]()", "func F[T interface{ uint | ~int }]()", "Changed: func F"),
    "byte is uint8": ("var V []byte", "var V []uint8", "Changed: var V"),
    "renamed import": ('import "io"\nvar V io.Reader', 'import i "io"\nvar V i.Reader', "Changed: var V"),
    "another major version": (
        'import "gopkg.in/yaml.v2"\nfunc F(yaml.Node)',
        'import "gopkg.in/yaml.v3"\nfunc F(yaml.Node)',
        "Breaking: changed func F",
    ),
    "comment": ("// Old.\nfunc F()", "// New.\nfunc F()", "Documentation changed: func F"),
    "field comment": ("type T struct{\nA int // a\n}", "type T struct{\nA int\n}", "Documentation changed: field T.A"),
    "group comment": ("// a\nvar (A, b int; c int)", "// b\nvar (A, b int; c int)", "Documentation changed: var A"),
    "constant added": ("const (A = iota; B)", "const (A = iota; B; C)", "Added: const C"),
    "moved in iota": (
        "const (A = iota; B; C)",
        "const (A = iota; C; B)",
        "Breaking: changed const B, changed const C",
    ),
    "hidden constant inserted": ("const (A = iota; B)", "const (A = iota; x; B)", "Breaking: changed const B"),
    "hidden operand": ("const a = 1\nconst B = a + 1", "const a = 2\nconst B = a + 1", "Breaking: changed const B"),
    "hidden length": ("const n = 1\nvar V [n]int", "const n = 2\nvar V [n]int", "Breaking: changed var V"),
    "same value": ("const A = 16", "const A = 1 << 4", "Changed: const A"),
    "end of a long string": (f'const A = "{"a" * 900}b"', f'const A = "{"a" * 900}c"', "Breaking: changed const A"),
    "typed to untyped": ("const A int = 1", "const A = 1", "Breaking: changed const A"),
    "initial value": ("var V = 1", "var V int = 2", "Changed: var V"),
    "inferred type": ("var V = 1", 'var V = "1"', "Breaking: changed var V"),
    "unknown type": ("var V = x.A()", "var V = x.B()", "Changed: var V"),
    "function to variable": ("func F(a int)", "var F func(int)", "Changed: var F"),
    "variable to function": ("var F func()", "func F()", "Breaking: changed func F"),
    "new field": (T, "type T struct{ A int }", "Added: field T.A"),
    "no longer comparable": (T, "type T struct{ A []int }", "Changed: type T. Added: field T.A"),
    "field type": ("type T struct{ A int }", "type T struct{ A uint }", "Breaking: changed field T.A"),
    "field hidden": ("type T struct{ A int }", "type T struct{ a int }", "Breaking: removed field T.A"),
    "field tag": ("type T struct{ A int }", "type T struct{ A int `a` }", "Changed: field T.A"),
    "fields moved": ("type T struct{ A, B int }", "type T struct{ B, A int }", "Changed: type T"),
    "embedded pointer": ("type T struct{ x.E }", "type T struct{ *x.E }", "Breaking: changed field T.E"),
    "type with members": ("type T struct{ A int }\nfunc (T) M()", "", "Breaking: removed type T"),
    "new method": (T, T + "func (T) M()", "Added: method T.M"),
    "to pointer receiver": (T + "func (T) M()", T + "func (*T) M()", "Breaking: changed method T.M"),
    "to value receiver": (T + "func (*T) M()", T + "func (T) M()", "Changed: method T.M"),
    "method moves to an embedded type": (
        T + "func (T) M()",
        "type T struct{ *B }\ntype B int\nfunc (*B) M()",
        "Added: type B, field T.B",
    ),
    "promoted from a hidden type": (
        "type T struct{ b[int] }\ntype b[X any] int\nfunc (b[Y]) M(Y)",
        "type T struct{ b[uint] }\ntype b[X any] int\nfunc (b[Y]) M(Y)",
        "Breaking: changed method T.M",
    ),
    "promoted twice": (
        "type T struct{ a; b }\ntype a struct{ F int }\ntype b struct{}",
        "type T struct{ a; b }\ntype a struct{ F int }\ntype b struct{ F int }",
        "Breaking: removed field T.F",
    ),
    "open interface grows": ("type I interface{}", "type I interface{ M() }", "Breaking: added method I.M"),
    "sealed interface grows": (SEALED, "type I interface{ m(); M() }", "Added: method I.M"),
    "interface sealed": ("type I interface{}", SEALED, "Breaking: changed type I"),
    "foreign interface embedded": ("type I interface{}", "type I interface{ x.J }", "Breaking: added x.J in type I"),
    "method becomes io.Closer": (
        "type I interface{ Close() error }",
        'import "io"\ntype I interface{ io.Closer }',
        "Added: io.Closer in type I",
    ),
    "interface split": (
        "type I interface{ A(); B() }",
        "type I interface{ J; B() }\ntype J interface{ A() }",
        "Added: J in type I, type J",
    ),
    "stops implementing": (SEALED + T + "func (T) m()", SEALED + T, "Breaking: changed type T"),
    "wider number": ("type N int32", "type N int64", "Changed: type N"),
    "narrower number": ("type N int64", "type N int", "Breaking: changed type N"),
    "channel direction dropped": ("type C <-chan int", "type C chan int", "Changed: type C"),
    "channel direction added": ("type C chan int", "type C chan<- int", "Breaking: changed type C"),
    "becomes an alias": ("type N int", "type N = int", "Breaking: changed type N"),
    "alias in a signature": ("type A = int\nfunc F(int)", "type A = int\nfunc F(A)", "Changed: func F"),
    "renamed behind an alias": (
        "type Old struct{ A int }\nfunc F(*Old)",
        "type New struct{ A int }\ntype Old = New\nfunc F(*New)",
        "Changed: func F, type Old. Added: type New",
    ),
    "renamed behind an alias, less a field": (
        "type Old struct{ A int }",
        "type New struct{}\ntype Old = New",
        "Breaking: removed field New.A. Changed: type Old. Added: type New",
    ),
    "hidden type renamed": ("type a int\nfunc F() a", "type b int\nfunc F() b", "Changed: func F"),
    "hidden type loses a method": (
        "type a int\nfunc (a) M()\nfunc F() a",
        "type a int\nfunc F() a",
        "Breaking: removed method a.M",
    ),
}
DETAILS = {
    "signature": ("func F() int", "func F(o ...O) int", 'func F: "func F() int" → "func F(o ...O) int"'),
    "removal": ("const A = 1", "", 'const A: removed "A = 1"'),
    "hidden field": (T, "type T struct{ a []int }", "type T: it can no longer be compared with =="),
    "late in a long signature": (
        f"func F({'argument, ' * 20}last int)",
        f"func F({'argument, ' * 20}last uint)",
        'func F: "…argument, argument, last int)" → "…argument, argument, last uint)"',
    ),
}


@pytest.mark.parametrize("old, new, note", NOTES.values(), ids=NOTES)
def test_note(old, new, note):
    assert summary(old, new).note == note


@pytest.mark.parametrize("old, new, detail", DETAILS.values(), ids=DETAILS)
def test_detail(old, new, detail):
    assert summary(old, new).detail == detail


def test_the_same_api_has_no_note():
    assert describe(page(T)["units"], page(T)["units"]).note == ""


def test_a_long_note_starts_with_what_breaks_and_counts_the_rest():
    note = summary("func Z()", "\n".join(f"func F{number:02}()" for number in range(50))).note
    assert note.startswith("Breaking: removed func Z. Added: func F00, func F01")
    assert note.endswith(f" and {50 - note.count('func F')} more") and len(note) < 220


def test_an_internal_package_never_breaks():
    note = summary("func A()\nfunc B()", "func A(int)", "example.com/m/internal/x").note
    assert note == "Changed: func A. Removed: func B"
    assert removal(page("", "example.com/m/internal")["units"]) == "removed package example.com/m/internal"
    assert removal(page("", "example.com/internals")["units"]) == "Breaking: removed package example.com/internals"


def test_a_note_that_is_cut_leads_with_the_removals_and_among_them_with_types():
    old, new = ("\n".join(f"func F{number:02}({taken})" for number in range(50)) for taken in ("", "int"))
    found = summary(f"{old}\nconst A = 1\ntype Z int", new)
    assert found.note.startswith("Breaking: removed type Z, removed const A, changed func F00, ")
    assert found.detail.startswith("type Z: removed")


def test_items_are_whole_and_in_order():
    long = "argument, " * 20
    old, new = (
        page(f"func A({long}z int)\n// Old.\nfunc D()\nfunc R()"),
        page(f"func A({long}z uint)\nfunc D()\nfunc N()"),
    )
    assert [item[:3] for item in items(old["units"], new["units"])] == [
        ("removed", "removed func R", True),
        ("changed", f'changed func A: "func A({long}z int)" → "func A({long}z uint)"', True),
        ("added", "added func N", False),
        ("changed", "changed the comment of func D", False),
    ]


DIFFS = {
    "another function is no edit": (
        "func Old(a int)",
        "func New(a int)",
        [
            ("removed", "func Old", None),
            ("removed", "func Old(a int)", None),
            ("added", None, "func New"),
            ("added", None, "func New(a int)"),
        ],
    ),
    "a comment": (
        "// Do works twice.\nfunc Do()",
        "// Do works once.\nfunc Do()",
        [("changed", "Do works twice.", "Do works once.")],
    ),
    "a constant parts two others": (
        "const A = 1\nconst C = 3",
        "const A = 1\n// Two.\nconst B = 2\nconst C = 3",
        [("added", None, "const B = 2"), ("added", None, "Two.")],
    ),
}


@pytest.mark.parametrize("old, new, expected", DIFFS.values(), ids=DIFFS)
def test_blocks_are_paired_by_what_they_are_about(old, new, expected):
    assert drawn(PackageComparison(page(old)["units"], page(new)["units"])) == expected


def test_only_the_code_of_what_breaks_is_breaking():
    old = page("type T struct{ A, B int }\ntype U struct{}\nfunc (T) M()\nfunc F()")
    new = page("type T struct{ A int }\ntype U struct{ N int }\nfunc (T) M(int)\nfunc F()\nfunc G()")
    edits = PackageComparison(old["units"], new["units"]).edits()
    assert [edit.new["about"] for edit in edits if edit.breaking] == [["T"], ["T.M"]]
