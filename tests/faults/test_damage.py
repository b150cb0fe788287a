"""Disks, files and clocks that misbehave: a clear line, and nothing lost."""

import json
import shutil

import pytest

from tests.support import faults
from tests.support.prepared import prepared
from tests.support.site import html


@prepared
def tea_then_cake(project, site):
    for text in ("Tea", "Cake"):
        project.configure({"url": site.serve("/", html(text), ETag=f'"{text}"')})
        project.turbo("once")


@pytest.fixture
def tracked(project, site):
    tea_then_cake(project, site)
    return project


def details(project):
    return [line["detail"] for line in project.journal()[1:]]


def test_a_full_disk(project, site):
    faults.edited(project, site)
    _, steps = faults.tripped(faults.copy(project, "whole"), "turbo-write", "turbo once")
    for number in faults.step_numbers(steps[: len(steps) * 2 // 3], 6):
        twin = faults.copy(project, f"full-at-{number}")
        done, _ = faults.tripped(twin, "turbo-write", "turbo once", number, full_disk=True)
        assert (done.returncode, "No space left on device" in done.stderr) == (1, True)
        twin.turbo("once", status=1)
        assert faults.news(twin) == faults.NEWS
        faults.assert_sound(twin)


def test_a_page_that_cannot_be_written_is_written_by_the_next_run(tracked, site):
    (tracked.out / ".turbo-writing").mkdir()  # in the way of every write, even root's
    site.serve("/", html("Jam"), ETag='"Jam"')
    for _ in range(2):
        (line,) = tracked.turbo("once", status=1).stderr.splitlines()
        assert "cannot write t.md" in line
    assert tracked.page()["text"] == "Cake\n"
    (tracked.out / ".turbo-writing").rmdir()
    assert tracked.turbo("once").stderr == ""
    assert (tracked.page()["text"], len(tracked.journal())) == ("Jam\n", 3)


def test_a_torn_last_line_is_dropped(tracked, site):
    with (tracked.state / "journal.jsonl").open("a") as journal:
        journal.write('{"revision": 3, "time": "20')
    site.serve("/", html("Jam"))
    assert "torn" in tracked.turbo("once").stderr
    assert details(tracked) == ['"Tea" → "Cake"', '"Cake" → "Jam"']
    faults.assert_sound(tracked)


def test_a_line_that_is_torn_after_it_was_applied_is_found_again(tracked):
    path = tracked.state / "journal.jsonl"
    path.write_bytes(path.read_bytes()[:-40])
    tracked.turbo("once")
    assert details(tracked) == ['"Tea" → "Cake"']
    faults.assert_sound(tracked)


@pytest.mark.parametrize("content", [b"", b"\0" * 300, b'{"summary": {"revi', None])
def test_a_damaged_or_lost_track_state_is_rebuilt(tracked, site, content):
    path = tracked.state / "tracks/t.jsonl"
    path.unlink() if content is None else path.write_bytes(content)
    done = tracked.turbo("once")
    assert (done.stdout, "rebuilt" in done.stderr, done.stderr.count("\n")) == ("", True, 1)
    site.serve("/", html("Jam"))
    assert tracked.turbo("once").stderr == ""
    assert details(tracked) == ['"Tea" → "Cake"', '"Cake" → "Jam"']


def test_a_damaged_object_costs_only_the_detail(tracked, site):
    for digest in tracked.journal()[-1]["objects"].values():
        (tracked.state / f"objects/{digest[:2]}/{digest[2:]}.gz").write_bytes(b"x")
    site.serve("/", html("Jam"))
    assert "is damaged" in tracked.turbo("once").stderr
    assert (tracked.page()["text"], tracked.page()["revision"][-17:]) == ("Jam\n", "the text changed.")


@pytest.mark.parametrize("then", ["Cake", "Jam"])
def test_an_edited_page_is_saved_and_is_never_compared_with(tracked, site, then):
    (tracked.out / "t.md").write_text("My notes")
    site.serve("/", html(then), ETag=f'"{then}"')
    assert "was edited" in tracked.turbo("once").stderr
    assert [path.read_text() for path in (tracked.state / "edited").iterdir()] == ["My notes"]
    assert (tracked.page()["text"], details(tracked)[1:]) == (f"{then}\n", ['"Cake" → "Jam"'] * (then == "Jam"))


def test_a_deleted_out_folder_comes_back_without_news(tracked):
    before = tracked.files()
    shutil.rmtree(tracked.out)
    done = tracked.turbo("once")
    assert (done.stdout, "was deleted" in done.stderr, tracked.files()) == ("", True, before)


def test_a_folder_that_was_copied_elsewhere_goes_on_quietly(tracked):
    twin = faults.copy(tracked, "twin")
    (twin.out / "t.md").touch()
    done = twin.turbo("once")
    assert (done.stdout, done.stderr) == ("", "")


def test_a_state_folder_from_a_newer_release_is_left_alone(tracked, site):
    (tracked.state / "format").write_text("3\n")
    site.requests.clear()
    before = {path: path.stat().st_mtime_ns for path in tracked.root.rglob("*")}
    for command in ("once", "run", "status", "log", "verify --rebuild", "forget t", "rename t u", "feeds --folder f"):
        assert "newer release" in tracked.turbo(*command.split(), status=2).stderr
    assert (site.requests, {path: path.stat().st_mtime_ns for path in tracked.root.rglob("*")}) == ([], before)


def test_a_clock_that_was_set_back_stops_no_track(tracked, site):
    tracked.age(-86400 * 365)
    site.serve("/", html("Jam"))
    assert '"Cake" → "Jam"' in tracked.turbo("once", "--due").stdout


def test_the_last_version_is_shown_though_the_clock_was_set_back(tracked, site):
    site.serve("/", html("Jam"))
    earlier = """sed 's/"time":"..../"time":"2001/'"""
    tracked.shell(f"turbo-fetch | {earlier} | turbo-convert | turbo-diff-note | turbo-write")
    assert (tracked.journal()[-1]["time"][:4], tracked.turbo("show", "t").stdout) == ("2001", tracked.files()["t.md"])


def test_a_dropped_track_keeps_its_pages_and_goes_on_where_it_was(tracked, site):
    before = tracked.files()["t.md"]
    tracked.configure({"name": "u", "url": f"{site.url}/"})
    tracked.turbo("once")
    assert "t: no longer in turbo.yaml" in tracked.turbo("status").stderr
    tracked.configure({"url": f"{site.url}/"})
    assert (tracked.turbo("once").stdout, tracked.files()["t.md"]) == ("", before)
    assert json.loads(tracked.turbo("status", "--json").stdout)["pages"] == 1
