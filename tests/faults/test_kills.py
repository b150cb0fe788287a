"""turbo-write is killed at each step; after the next run every change is in the journal exactly once."""

import pytest

from tests.support import faults
from tests.support.site import html

SAVE = "turbo-fetch --quiet | turbo-convert --quiet | turbo-diff-note > stream"
WRITE = "exec turbo-write < stream"


def killed_copies(project, sample=None):
    project.shell(SAVE)
    return faults.killed(project, "turbo-write", WRITE, sample)


def test_a_first_version(project, site):
    project.configure({"url": site.serve("/", html("Tea"), ETag='"1"')})
    for twin in killed_copies(project):
        assert all("torn last line" in line for line in twin.turbo("once").stderr.splitlines())
        assert [(line["change"], line["baseline"]) for line in twin.journal()] == [("added", True)]
        faults.assert_sound(twin)


@pytest.mark.parametrize("then", ["stays", "goes back"])
def test_a_change(project, site, then):
    project.configure({"url": site.serve("/", html("Tea"), ETag='"1"')})
    project.turbo("once")
    site.serve("/", html("Cake"), ETag='"2"')
    for twin in killed_copies(project):
        committed = (twin.state / "journal.jsonl").read_bytes().count(b"\n") == 2
        if then == "goes back":  # the old validator must not vouch for a page that the journal has moved on
            site.serve("/", html("Tea"), ETag='"1"')
        assert all("torn last line" in line for line in twin.turbo("once").stderr.splitlines())
        expected = ['"Tea" → "Cake"'] if then == "stays" else ['"Tea" → "Cake"', '"Cake" → "Tea"'] * committed
        assert [line["detail"] for line in twin.journal()[1:]] == expected
        faults.assert_sound(twin)


def test_a_change_of_rules_never_turns_into_news(project, site):
    url = site.serve("/", html("<p id=a>A</p>", "<p id=b>B</p>"))
    project.configure({"url": url, "select": "#a"})
    project.turbo("once")
    project.configure({"url": url, "select": "#b"})
    _, steps = faults.tripped(
        faults.copy(project, "whole"),
        "turbo-write",
        "turbo-fetch --stored | turbo-convert | turbo-diff-note | turbo-write",
    )
    for number in faults.step_numbers(steps, 6):
        twin = faults.copy(project, f"killed-at-{number}")
        faults.tripped(twin, "turbo-write", "turbo once", number)
        twin.turbo("once")
        assert [line["cause"] for line in twin.journal()[1:]] == ["rules"]
        faults.assert_sound(twin)


def test_first_listings_stay_baselines(project, site):
    faults.publish(project, site, 1)
    for twin in killed_copies(project, 9):
        twin.turbo("once")
        assert (faults.news(twin), len(twin.journal())) == ({}, 13)
        faults.assert_sound(twin)


def test_every_kind_of_track(project, site):
    faults.edited(project, site)
    for twin in killed_copies(project, 12):
        twin.turbo("once", status=1)
        assert faults.news(twin) == faults.NEWS
        assert not (twin.state / "edited").exists()
        faults.assert_sound(twin)


def test_a_minor_revision_a_condition_a_wall_and_a_swap(project, site):
    for run in range(3):
        faults.quiet_edition(project, site, run)
        project.turbo("once")
    before = len(project.journal())
    faults.quiet_edition(project, site, 3)
    for twin in killed_copies(project, 8):
        faults.quiet_edition(twin, site, 3)
        assert "`turbo accept walled` takes it" in twin.turbo("once", status=1).stderr
        faults.quiet_edition(twin, site, 4)
        twin.turbo("once")
        written = [(line["track"], "minor" in line, "swapping" in line) for line in twin.journal()[before:]]
        assert sorted(written) == [
            ("minor", True, False),
            ("swap", False, True),
            ("swap", True, True),
            ("when", False, False),
            ("when", True, False),
        ]
        faults.assert_sound(twin)


def test_the_order_of_writes_survives_a_power_cut(project, site):
    """Only what was synced survives one, so nothing may be synced that counts on something that is not."""
    faults.edited(project, site)
    project.shell(SAVE)
    _, steps = faults.tripped(project, "turbo-write", WRITE)
    journal, unsynced, commits = project.state / "journal.jsonl", set(), 0

    def lost_under(folder):
        return [path for path in unsynced if path.is_relative_to(folder) and path.exists()]

    for name, path, *target in steps:
        if name == "write" and path == journal:
            commits += 1
            assert lost_under(project.state / "objects") == []
        elif name in ("replace", "unlink") and path.is_relative_to(project.out):
            assert journal not in unsynced
        elif name == "pwrite" and path.name == "applied":
            assert lost_under(project.out) == []
        if name == "replace" and not target[0].is_relative_to(project.state / "bodies"):
            if target[0].parent.name == "tracks":
                assert (journal not in unsynced, lost_under(project.out)) == (True, [])
            else:
                assert path not in unsynced
            unsynced.add(target[0].parent)
        elif name == "unlink" and path.suffix == ".md":
            unsynced.add(path.parent)
        elif name == "write":
            unsynced.add(path)
        elif name == "fsync":
            unsynced.discard(path)
    assert commits
    assert faults.news(project) == faults.NEWS
