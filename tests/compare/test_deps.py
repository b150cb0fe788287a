import pytest

from turbo.compare.deps import describe


def units(listing):
    """`a 1, b 2 dev` is a 1 in the section main, and b 2 in dev."""
    return [[*entry.split(), "main"][:3] for entry in listing.split(", ") if entry]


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
    "language version": ("go 1.21 Go", "go 1.21.0 Go", "Updated go 1.21 → 1.21.0"),
}


@pytest.mark.parametrize("old, new, note", NOTES.values(), ids=NOTES)
def test_note(old, new, note):
    assert describe(units(old), units(new)).note == note


def test_detail_quotes_the_first_edit_and_its_section():
    assert describe(units("b 1 dev"), units("a 1, b 2 dev")).detail == 'dev: b "1" → "2"'


def test_a_long_note_counts_the_rest():
    note = describe([], [[f"package{number}", "1.0", "main"] for number in range(100)]).note
    assert note.endswith(f" and {100 - note.count('package')} more") and len(note) < 220


def test_long_versions_are_quoted_where_they_differ():
    address = "git+https://example.com/" + "long/" * 20
    note = describe(units(f"a {address}#abc"), units(f"a {address}#def")).note
    assert "#abc → …" in note and note.endswith("#def")
