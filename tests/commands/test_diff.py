"""turbo diff and blame on data."""

import json

import pytest

from tests.support.project import records


@pytest.fixture
def zoo(project):
    """Three versions, of which the last has only another order."""
    project.configure({"data": "./zoo.json"})
    for fee, kinds in ((5, ["cat", "dog", "rat"]), (6, ["dog", "rat"]), (6, ["rat", "dog"])):
        (project.root / "zoo.json").write_text(json.dumps({"fee": fee, "kinds": kinds}))
        project.turbo("once")
    return project


def test_list_of_items(zoo):
    assert zoo.turbo("diff", "r2", "--list").stdout == "fee 5 → 6\nremoved cat from kinds\n"
    assert records(zoo.turbo("diff", "r1", "--list", "--json").stdout) == [
        {"change": "added", "text": "added fee: 5", "breaking": False, "field": "fee", "new": "5"},
        {"change": "added", "text": "added kinds: [0] cat; [1] dog; [2] rat", "breaking": False, "field": "kinds"},
    ]
    assert "not both" in zoo.turbo("diff", "t", "--list", "-u", status=2).stderr


def test_a_minor_revision_is_shown_and_marked(zoo):
    heading, first, _ = zoo.turbo("diff", "t").stdout.splitlines()
    assert "→ r3 " in heading
    assert heading.endswith(", minor: only the order of the same items changed")
    assert first == "~ - kinds[0]: [-dog-]{+rat+}"
    blamed = records(zoo.turbo("blame", "t", "--json").stdout)  # a value that only moved has stood since before
    assert [(one["revision"], one["text"]) for one in blamed] == [
        (2, "- fee: 6"),
        (1, "- kinds[0]: rat"),
        (1, "- kinds[1]: dog"),
    ]


def test_blame_marks_what_a_minor_revision_brought(project):
    project.configure({"files": "./rules.html"})
    for heading in ("Rules", "RULES"):
        (project.root / "rules.html").write_text(f"<h1>{heading}</h1><p>No dogs.")
        project.turbo("once")
    assert [" minor  " in line for line in project.turbo("blame", "t").stdout.splitlines()] == [True, False]
    assert ["minor" in one for one in records(project.turbo("blame", "t", "--json").stdout)] == [True, False]


def test_a_changed_cell_is_shown_in_its_row_with_the_name_of_its_column(project):
    project.configure({"data": "./menu.csv"})
    for rows in ("Latte,3,hot\n", "Juice,2,cold\nLatte,4,hot\n"):
        (project.root / "menu.csv").write_text(f"name,price,served\n{rows}")
        project.turbo("once")
    assert project.turbo("diff", "t").stdout.splitlines()[1:] == [
        "+ Juice | 2 | cold",
        "~ Latte | [-3-]{+4+} | hot (price)",
    ]
