import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turbo.fetch import gobuild
from turbo.system.errors import Failure

quickly = settings(derandomize=True, max_examples=200, deadline=None, database=None)

IN = "a.go windows.go a_unix.go a_windows_foo.go a.b_windows.go a_arm64_linux.go a_linux_amd64.go a_Windows.go"
OUT = "a.c _a.go .a.go a_test.go a_windows.pb.go a_linux_arm64.go a_darwin_amd64.go a_android.go a_js.go a_arm.go"
HEADERS = {
    "no constraint": ("// Package p builds things.\n", True),
    "ignored": ("//go:build ignore\n\n", False),
    "no blank line": ("//go:build windows\n", False),
    "after a licence": ("/* MIT */\n//go:build windows\n", False),
    "inside a licence": ("/*\n//go:build windows\n*/\n", True),
    "with a space": ("// go:build windows\n\n", True),
    "carriage returns": ("//go:build linux\r\n\r\n", True),
    "and before or": ("//go:build linux || windows && arm\n", True),
    "parentheses": ("//go:build (linux || windows) && arm\n", False),
    "cgo is on": ("//go:build !cgo\n", False),
    "any release": ("//go:build go1.99 && unix && gc\n", True),
    "old style": ("// +build windows darwin\n\n", False),
    "old style, space is or": ("// +build windows linux,!arm\n\n", True),
    "old style, lines are and": ("// +build linux\n// +build arm\n\n", False),
    "old style, no blank line": ("// +build windows\n", True),
    "old style, after a licence": ("/* MIT */\n// +build windows\n\n", True),
    "new style wins": ("//go:build linux\n// +build windows\n\n", True),
}


@pytest.mark.parametrize("name", f"{IN} {OUT}".split())
def test_names(name):
    assert gobuild.name_counts(name) == (name in IN.split())


@pytest.mark.parametrize("header, counts", HEADERS.values(), ids=HEADERS)
def test_constraints(header, counts):
    assert gobuild.content_counts(f"{header}package p\n\n//go:build ignore\n".encode(), "a.go") == counts


@pytest.mark.parametrize("expression", ["", "linux &&", "(linux", "linux windows", "a & b", "(" * 5000, "!" * 5000])
def test_a_broken_constraint_names_file_and_line(expression):
    with pytest.raises(Failure, match=r"a\.go line 2: the //go:build constraint does not parse"):
        gobuild.content_counts(f"\n//go:build {expression}\npackage p\n".encode(), "a.go")


def _combined(inner):
    joined = st.tuples(inner, st.sampled_from([" && ", " || "]), inner).map("".join)
    return joined | inner.map("!({})".format) | inner.map("({})".format)


@quickly
@given(st.recursive(st.sampled_from(["linux", "arm"]), _combined, max_leaves=8))
def test_constraints_agree_with_python(expression):
    python = expression.replace("&&", "and").replace("||", "or").replace("!", "not ")
    assert gobuild.holds(expression) == eval(python, {"linux": True, "arm": False})


PIECES = [b"\n//go:build ", b"\n// +build ", b"/*", b"*/", b"linux", b"&&", b"||", b"!", b"(", b")", b",", b"\n", b" "]


@quickly
@given(st.lists(st.sampled_from(PIECES) | st.binary(max_size=2), max_size=12))
def test_any_header_gives_a_verdict_or_one_line(pieces):
    try:
        assert gobuild.content_counts(b"".join(pieces) + b"\npackage p", "a.go") in (True, False)
    except Failure as failure:
        assert str(failure).startswith("a.go line ")
