"""The types of what is exchanged and stored: mypy enforces them, and the manual describes them."""

import re
import subprocess
import sys

import pytest

from tests.support.project import ROOT
from turbo.model import journal_lines, pages, records, state_entries
from turbo.store import paths, purge

STORED = {
    "The journal": [journal_lines.Line, journal_lines.Origin, journal_lines.ObjectNames, journal_lines.Standing],
    "A track's state": [
        state_entries.TrackSummary,
        state_entries.Renaming,
        state_entries.Scope,
        state_entries.SourceEntry,
        state_entries.HeldBody,
        state_entries.HeldPage,
        state_entries.PageEntry,
    ],
    "FILES": [purge.Purged, journal_lines.Event],
}
EXCHANGED = {
    "track": [records.TrackRecord],
    "source": [records.Source],
    "A page": [pages.Page],
    "end": [records.End],
    "revision and outcome": [records.Outcome],
}
MISSPELT = """
from turbo.model.journal_lines import Line
from turbo.model.records import Source
from turbo.model.state_entries import SourceEntry

def misspell(source: Source, entry: SourceEntry, line: Line) -> None:
    source["outcom"]
    entry["unsur"] = True
    line["baselin"]
"""


def section(page, heading):
    text = (ROOT / "man/man5" / page).read_text("utf-8")
    return re.search(rf"(?ms)^\.S[sh] {heading}$(.*?)^\.S[sh] ", text)[1]


def undescribed(declared, text):
    described = {word for line in re.findall(r"(?m)^\.(?:It )?Cm (.*)", text) for word in line.split()}
    return {name for one in declared for name in one.__annotations__} - described


@pytest.mark.parametrize("heading", STORED)
def test_every_stored_field_is_in_the_manual(heading):
    assert undescribed(STORED[heading], section("turbo-state.5", heading)) == set()


@pytest.mark.parametrize("heading", EXCHANGED)
def test_every_field_of_a_record_is_in_the_manual(heading):
    assert undescribed(EXCHANGED[heading], section("turbo-records.5", heading)) <= {"type", "track"}


@pytest.mark.parametrize("heading", ["The journal", "A track's state"])
def test_every_field_that_the_manual_lists_is_declared(heading):
    items = re.findall(r"(?m)^\.It Cm (.*)", section("turbo-state.5", heading))
    declared = {name for one in STORED[heading] for name in one.__annotations__}
    assert {name for item in items for name in item.split(" , ")} <= declared


def test_every_name_in_the_state_folder_is_in_the_manual():
    names = set(re.findall(r'state / f?"([\w.-]+)', (ROOT / paths.__file__).read_text("utf-8")))
    assert names == set(re.findall(r"(?:Pa|,) ([\w.-]+)", " ".join(listed_files()))) - {".gz", ".jsonl"}


def listed_files():
    return re.findall(r"(?m)^\.It (Pa .*)", section("turbo-state.5", "FILES"))


@pytest.mark.slow
def test_mypy_finds_a_misspelt_key():
    command = [sys.executable, "-m", "mypy", "--config-file=", "--follow-imports=silent", "-c", MISSPELT]
    report = subprocess.run([*command, "--cache-dir=/dev/null"], cwd=ROOT, capture_output=True, text=True, check=False)
    assert re.findall(r'has no key "(\w+)"', report.stdout) == ["outcom", "unsur", "baselin"]
