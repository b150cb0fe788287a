import pytest

from tests.support.comparisons import drawn, views
from turbo.compare.code.deps import DependencyComparison
from turbo.model.dependencies import Dependency, as_unit

describe, items = views(DependencyComparison)


def listed(entries):
    return [as_unit(Dependency(*entry)) for entry in entries]


def units(listing):
    """`a 1, b 2 dev` is a 1 in the section main, and b 2 in dev."""
    return listed([*entry.split(), "main"][:3] for entry in listing.split(", ") if entry)


NOTES = {
    "same": ("a 1", "a 1", ""),
    "updated and added": (
        "net v0.60.0",
        "mod v0.42.0, net v0.61.0",
        "Updated net v0.60.0 → v0.61.0; added mod v0.42.0",
    ),
    "downgraded and removed": ("a 1, b ^1.10", "b ^1.9", "Downgraded b ^1.10 → ^1.9; removed a 1"),
    "no order": ("a latest", "a next", "Updated a latest → next"),
    "moved": ("a 1", "a 1 dev", "Moved a to dev"),
    "moved and updated": ("a 1", "a 2 dev", "Updated a 1 → 2 (now in dev)"),
    "in two sections": ("a 1, a 1 dev", "a 2, a 2 dev", "Updated a 1 → 2"),
    "a second version": ("a 1.0", "a 1.0, a 2.0", "Added a 2.0"),
    "nearest versions pair up": ("a 1.0, a 2.0", "a 2.1", "Updated a 2.0 → 2.1; removed a 1.0"),
    "direct before indirect": ("", "a 1 indirect, b 1", "Added b 1; added a 1"),
    "major first": ("a 1.0, z 1.0", "a 1.1, z 2.0", "Updated z 1.0 → 2.0; updated a 1.0 → 1.1"),
    "language version": ("go 1.21 Go", "go 1.21.0 Go", "Updated go 1.21 → 1.21.0"),
}


@pytest.mark.parametrize("old, new, note", NOTES.values(), ids=NOTES)
def test_note(old, new, note):
    assert describe(units(old), units(new)).note == note


def test_detail_quotes_the_first_edit_and_its_section():
    assert describe(units("b 1 dev"), units("a 1, b 2 dev")).detail == 'dev: b "1" → "2"'


def test_a_long_note_counts_the_rest():
    note = describe([], listed([f"package{number}", "1.0", "main"] for number in range(100))).note
    assert note.endswith(f" and {100 - note.count('package')} more") and len(note) < 220


def test_long_versions_are_quoted_where_they_differ():
    address = "git+https://example.com/" + "long/" * 20
    note = describe(units(f"a {address}#abc"), units(f"a {address}#def")).note
    assert "#abc → …" in note and note.endswith("#def")


def test_a_long_note_leads_with_major_versions_and_downgrades_then_what_came_and_went():
    patches = [", ".join(f"lib{number} 1.0.{patch}" for number in range(30)) for patch in (1, 2)]
    old = units(f"{patches[0]}, early 0.1.0, x 1.5, y 1.0 indirect, z 3.2, gone 1")
    new = units(f"{patches[1]}, early 0.2.0, x 1.4, y 2.0 indirect, z 4.0, new 1")
    assert describe(old, new).note.startswith(
        "Updated z 3.2 → 4.0; downgraded x 1.5 → 1.4; updated early 0.1.0 → 0.2.0; updated y 1.0 → 2.0; "
        "added new 1; removed gone 1; updated lib0 1.0.1 → 1.0.2"
    )
    assert [item.text.split()[1] for item in items(old, new)][:7] == ["z", "x", "early", "y", "new", "gone", "lib0"]
    assert len(list(items(old, new))) == 36


MAJOR = {
    "major": ("1.9.0", "2.0.0", True),
    "minor": ("1.9.0", "1.10.0", False),
    "minor before 1.0": ("^0.3.1", "^0.4.0", True),
    "patch before 1.0": ("0.3.1", "0.3.2", False),
    "patch before 0.1": ("0.0.1", "0.0.2", True),
    "the first stable version": ("0.9", "1.0", True),
    "back to an older major": ("==2.0", "==1.9", True),
    "only the upper bound": (">=1,<2", ">=1,<3", False),
    "a date": ("2024.8.30", "2025.1.31", False),
    "Go's pseudo-versions": ("v0.0.0-20200101000000-ffff", "v0.0.0-20210101000000-aaaa", False),
    "commits": ("git://h/r#1234567", "git://h/r#7654321", False),
}


@pytest.mark.parametrize("old, new, breaking", MAJOR.values(), ids=MAJOR)
def test_another_major_version_is_breaking(old, new, breaking):
    (item,) = items(units(f"a {old}"), units(f"a {new}"))
    assert (item.kind, item.breaking) == ("changed", breaking) and item.text.endswith(f" a {old} → {new}")


def test_a_go_module_under_the_path_of_a_new_major_version_is_breaking():
    old = [["example.com/a", "v1.4.0", "direct requires"]]
    new = [["example.com/a/v2", "v2.0.0", "direct requires"], ["example.com/b/v2", "v2.0.0", "direct requires"]]
    assert [item.text for item in items(listed(old), listed(new)) if item.breaking] == ["added example.com/a/v2 v2.0.0"]


def test_the_diff_pairs_as_the_note_does():
    comparison = DependencyComparison(units("a 1.0, b 1, m 1 old"), units("a 2.0, c 1, m 1"))
    assert drawn(comparison) == [
        ("changed", ["a", "1.0"], ["a", "2.0"]),
        ("removed", ["b", "1"], None),
        ("added", None, ["c", "1"]),
        ("moved", ["m", "1"], ["m", "1"]),
        ("removed", "old", None),
    ]
    assert [edit.new["text"] for edit in comparison.edits() if edit.breaking] == ["a 2.0"]
