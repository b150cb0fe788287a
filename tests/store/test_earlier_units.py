"""format-1-margins/ was written by the commands of 0.2.0. Never write it again: later releases must open it."""

import shutil
from pathlib import Path

import pytest

from tests.support import faults
from tests.support.project import records
from turbo.store import earlier_units

SAVED = Path(__file__).with_name("format-1-margins")
TYPES = {".html": "text/html; charset=utf-8", ".json": "application/json", ".txt": "text/plain"}
RUNS = {"the driver": "turbo once", "no replay": "turbo-fetch | turbo-convert | turbo-diff-note | turbo-write"}


def serve(site, *edits):
    for path in (SAVED / "web").iterdir():
        text = path.read_text()
        for old, new in edits:
            text = text.replace(old, new)
        site.serve(f"http://example.test/{path.stem}", text.encode(), content_type=TYPES[path.suffix])


@pytest.fixture
def saved(project, site):
    """The site stands in for example.test, as its proxy."""
    shutil.copytree(SAVED, project.root, dirs_exist_ok=True)
    project.env = {"http_proxy": site.url}
    return project


def test_the_history_is_read_and_left_as_it_is(saved):
    assert saved.turbo("verify").stdout == ""
    assert "[-90-]{+30+} days" in saved.turbo("diff", "terms").stdout
    assert saved.turbo("diff", "prices", "--list").stdout == "[b].price 1 → 3\n"
    blamed = {one["text"]: one["revision"] for one in records(saved.turbo("blame", "terms", "--json").stdout)}
    assert (blamed["4. Refunds take 14 days."], blamed["EU | ~~15~~ 12"], max(blamed.values())) == (1, 1, 4)
    assert (saved.state / "format").read_text() == "1\n"


@pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
@pytest.mark.parametrize("edits", [[], [("<html", "<html data-build=2")]], ids=["the same bytes", "other bytes"])
def test_the_upgrade_is_no_news(saved, site, run, edits):
    before = faults.told(saved)
    serve(site, *edits)
    saved.shell(run)
    assert faults.told(saved) == before
    assert "m²" in saved.files()["terms.md"]
    assert (saved.state / "format").read_text() == "2\n"


@pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
def test_an_edit_in_the_run_of_the_upgrade_is_told_once(saved, site, run):
    serve(site, ("<td>11", "<td>13"), ('"price":2', '"price":5'))
    saved.shell(f"{run}; {run}")
    news = {line["track"]: line for line in saved.journal()[6:] if line["cause"] == "source"}
    assert len(faults.told(saved)) == len([line for line in saved.journal()[:6] if not line["baseline"]]) + 2
    assert news["terms"]["detail"] == 'Fees, US | Canada, Monthly: "11" → "13"'
    assert news["prices"]["note"].endswith("[a].price 2 → 5.")


def test_a_diff_across_the_upgrade_lacks_what_was_not_stored_before(saved, site):
    serve(site, ("<td>11", "<td>13"))
    saved.shell(RUNS["no replay"])
    listed = saved.turbo("diff", "terms", "--list").stdout
    assert ("13" in listed, "555 0100" in listed, "summer party" in listed) == (True, False, False), listed


def test_links_cells_and_numbers_are_read_from_the_markdown():
    markdown = "See [the rules](http://a/ü).\n\n4. Pay\n   - a. Soon\n\n| A | B |\n| --- | --- |\n| x \\| y | z |\n"
    stored = [
        ["price", "5 EUR", ""],
        ["paragraph", "See the rules <http://a/ü>.", "Fees"],
        ["list item", "4. Pay", ""],
        ["list item", "Soon", ""],
        ["row", "A | B", ""],
        ["row", "x | y | z", ""],
    ]
    assert earlier_units.of_prose(stored, markdown, [[5, 6]]) == [
        {"kind": "field", "path": ["price"], "value": "5 EUR"},
        {"kind": "paragraph", "text": "See the rules.", "links": [[4, 13, "http://a/ü"]], "section": "Fees"},
        {"kind": "paragraph", "text": "Pay", "marks": ["4."], "opens": 1, "renumbers": True},
        {"kind": "paragraph", "text": "Soon", "marks": ["4.", "a."], "opens": 1},
        {"kind": "row", "text": "A B", "cells": ["A", "B"], "table": 1},
        {"kind": "row", "text": "x | y z", "cells": ["x | y", "z"], "table": 1, "zone": "margin"},
    ]


def test_items_that_all_have_the_first_number_are_counted():
    units = earlier_units.of_prose([["list item", word, ""] for word in "abc"], "1. a\n1. b\n1. c\n", [])
    assert [unit["marks"] for unit in units] == [["1."], ["2."], ["3."]]


def test_a_unit_that_a_script_took_out_of_the_markdown_is_kept():
    assert earlier_units.of_prose([["heading 2", "Our fees <http://a/b>", ""]], "Other words\n", []) == [
        {"kind": "heading", "level": 2, "text": "Our fees", "links": [[4, 8, "http://a/b"]]}
    ]
