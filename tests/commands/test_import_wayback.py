import gzip
import json
import os
import signal
import sys

import brotli
import pytest

from tests.support.project import PATIENCE, records, wait_for
from tests.support.site import html
from tests.support.wayback import PAGE, Wayback

YEARS = ["20190301120000", "20200301120000", "20210301120000"]
TIMES = ["2019-03-01T12:00:00Z", "2020-03-01T12:00:00Z", "2021-03-01T12:00:00Z"]
PATCHWORK = """
import json, os, sys
page = sys.stdin.read()
if os.path.exists("refuse") and open("refuse").read() in page:
    sys.exit("the database is locked")
with open("taken", "a") as file:
    print(json.dumps({"words": sys.argv[1:], "page": page, "file": open(sys.argv[-1]).read()}), file=file)
"""


def terms(days):
    return html("<h2>Termination</h2>", f"Give notice {days} days ahead.")


@pytest.fixture
def archive(project, site):
    project.configure({"url": PAGE}, wayback=site.url)
    return Wayback(site)


@pytest.fixture
def three(archive):
    return [archive.capture(stamp, terms(days)) for stamp, days in zip(YEARS, (30, 14, 7), strict=True)]


@pytest.fixture
def patchwork(project):
    program = project.root / "patch work"
    program.write_text(f"#!{sys.executable}{PATCHWORK}")
    program.chmod(0o755)
    return "-patchwork", str(program), "-patchwork-config", "patchwork.yaml"


def run(project, *flags, status=0):
    return project.turbo("import-wayback", "-track", "t", *flags, status=status)


def times(project):
    return [line["time"] for line in project.journal()]


def taken(project):
    return records((project.root / "taken").read_text())


def test_a_copy_that_comes_as_brotli_is_imported(project, archive):
    archive.capture(YEARS[0], brotli.compress(terms(30).encode()), Content_Encoding="br")
    run(project)
    assert "Give notice 30 days ahead." in project.turbo("show", "t", "-r", "1").stdout


def test_copies_enter_the_history_once_and_touch_nothing_else(project, archive, three):
    done = run(project)
    first, second, _ = lines = project.journal()
    assert times(project) == TIMES
    assert {(line["cause"], line["baseline"], line["path"], line["source"]) for line in lines} == {
        ("archive", False, "t.md", PAGE)
    }
    assert (first["change"], first["note"]) == ("added", "First seen on 2019-03-01 12:00 UTC.")
    assert second["note"] == "Changed on 2020-03-01 12:00 UTC: 1 block changed."
    assert "30" in second["detail"] and "14" in second["detail"] and second["previous"] == 1
    assert done.stdout.endswith("t: 3 imported\n") and not done.stderr
    assert not project.files() and not (project.state / "tracks").exists()
    assert run(project).stdout == "t: nothing new to import\n"
    (project.state / "wayback/t/progress.json").write_text("[]")
    run(project)
    assert project.journal() == lines and archive.played() == YEARS


def test_the_first_live_version_is_a_baseline_whichever_comes_first(project, archive, other_site, monkeypatch):
    url = other_site.serve("/terms", terms(3))
    monkeypatch.setattr("tests.support.wayback.PAGE", url)
    project.configure({"url": url, "headers": {"X-Key": "${KEY}"}}, wayback=archive.site.url)
    project.env["KEY"] = "sesame-sesame"
    archive.capture(YEARS[1], terms(14), original=url)
    run(project)
    project.turbo("once")
    page, state = project.files(), (project.state / "tracks/t.jsonl").read_bytes()
    archive.capture(YEARS[0], terms(30), original=url)
    run(project)
    assert (project.files(), (project.state / "tracks/t.jsonl").read_bytes()) == (page, state)
    other_site.serve("/terms", terms(2))
    project.turbo("once")
    old, live, _, edit = project.journal()
    assert (live["change"], live["baseline"], edit["previous"]) == ("added", True, live["revision"])
    assert list(old) == list(live)
    assert "sesame" not in repr(archive.site.requests) and "sesame" in repr(other_site.requests)


def test_a_dirty_list_gives_one_copy_a_day_and_only_changes(project, archive):
    archive.cap = 2
    link = '<p><a href="faq">Questions</a></p>'
    archive.capture(
        "20000800241623", html("One", link), date="20000824162300", original="http://www.terms.example:80/legal/terms"
    )
    archive.capture("20100101000000", html("One", link, "<script>noise</script>"))
    archive.capture("20110101000000", "", row={"statuscode": "-"})
    archive.capture("20110101000001", gzip.compress(html("Two", link).encode()))
    archive.rows.append(archive.rows[-1])
    archive.capture("20110101230000", html("Later that day", link))
    archive.capture("20120101000000", "Moved", 301)
    archive.capture("20130101000000", html("One", link), row={"statuscode": "-", "mimetype": "warc/revisit"})
    archive.capture("20140101000000", html("One", link))
    run(project)
    assert times(project) == ["2000-08-24T16:23:00Z", "2011-01-01T00:00:01Z", "2013-01-01T00:00:00Z"]
    assert archive.played() == ["20000800241623", "20100101000000", "20110101000001", "20130101000000"]
    digest = project.journal()[0]["objects"]["text"]
    text = gzip.decompress((project.state / f"objects/{digest[:2]}/{digest[2:]}.gz").read_bytes())
    assert b"(https://terms.example/legal/faq)" in text


def test_limit_takes_the_newest_and_a_dry_run_starts_from_the_same_progress(project, archive, three):
    archive.capture("20220301120000", terms(7) + "<!-- the same text -->")
    dry = run(project, "-dry-run", "-limit", "2").stdout.splitlines()
    assert not project.state.exists()
    assert run(project, "-limit", "2").stdout.splitlines()[:-1] == dry[:-1] and len(dry) == 3
    assert times(project) == TIMES[1:]
    listed, _ = run(project, "-dry-run").stdout.splitlines()
    assert YEARS[0] in listed and times(project) == TIMES[1:]


def test_a_repeated_redirect_displaces_no_capture_of_its_day(project, archive, three):
    for stamp in YEARS:
        archive.capture(stamp[:8] + "010000", "Moved", 301, row={"statuscode": "-"}, Location="https://terms.example/")
    assert run(project).stdout.endswith("t: 3 imported\n") and archive.played() == YEARS


def test_limit_counts_versions_and_a_rerun_carries_the_count_on(project, archive, site):
    stamps = [f"20{year}0301120000" for year in range(10, 19)]
    for stamp, days in zip(stamps, (60, 30, 30, 14, 14, 14, 7, 7, 7), strict=True):
        archive.capture(stamp, terms(days) + f"<!-- {stamp} -->")
    path = archive.path(stamps[4])
    good = site.answers[path]
    site.serve(path, status=503)
    run(project, "-limit", "2", status=1)
    site.answers[path] = good
    assert run(project, "-limit", "2").stdout.endswith("t: 2 imported, 4 unchanged; 3 more beyond -limit\n")
    assert [time[:4] for time in times(project)] == ["2013", "2016"]
    assert run(project, "-limit", "2").stdout == "t: nothing new to import; 3 more beyond -limit\n"
    assert [stamp[2:4] for stamp in archive.played()] == ["18", "17", "16", "15", "14", "14", "13", "12", "16"]


def test_copies_that_fail_the_same_way_every_time_are_skipped(project, archive, site):
    project.configure({"url": PAGE, "select": "main"}, wayback=site.url)
    site.serve("/robots.txt", "User-agent: *\nDisallow: /web/2002", content_type="text/plain")
    archive.capture("20010101000000", html("x" * (3 << 20)))
    archive.capture("20020101000000", html("Forbidden"))
    archive.list("20030101000000", "lost")
    archive.capture("20040101000000", "Slow down", 429, row={"statuscode": "200"}, Retry_After="3600")
    site.serve(archive.list("20050101000000", "excluded"), html("This URL has been excluded from the Wayback Machine."))
    loop = archive.list("20060101000000", "loop")
    site.serve(loop, status=302, Location=loop)
    archive.capture("20070101000000", b"\x1b\x02", Content_Encoding="unheard-of")
    archive.capture("20080101000000", "<html><p>An older layout</p></html>")
    site.serve(archive.list("20090101000000", "far"), status=302, Location=archive.path(YEARS[0]))
    archive.capture(YEARS[0], terms(30))
    told = run(project).stderr.splitlines()
    causes = ["2 MB", "robots.txt", "404", "429 at the time", "excluded", "loop", "unheard-of", "select", "lost it"]
    assert [cause for cause, line in zip(causes, told, strict=True) if cause in line] == causes
    assert times(project) == TIMES[:1] and not run(project).stderr
    project.configure({"url": PAGE}, wayback=site.url)
    run(project)
    assert times(project) == [TIMES[0], "2008-01-01T00:00:00Z"]


def test_redirects_are_followed_inside_the_archive_and_the_copy_has_its_own_date(project, archive, site, other_site):
    moved = "https://terms.example/new/terms"
    archive.capture(YEARS[0], "Moved", 301, row={"statuscode": "200"}, Location=archive.path(YEARS[0], moved))
    near = archive.capture("20190302080000", terms(30), original=moved)
    archive.rows.pop()
    site.serve(archive.path(YEARS[0], moved), status=302, Location=other_site.url + near)
    run(project)
    (line,) = project.journal()
    assert (line["time"], line["origin"]["url"], line["source"]) == ("2019-03-02T08:00:00Z", moved, PAGE)
    assert not other_site.requests


@pytest.mark.parametrize("status", [503, 403, 200], ids=["an error", "a refusal", "a page of the archive's own"])
def test_a_copy_that_is_not_served_stops_the_import_and_a_rerun_gets_it(project, archive, site, three, status):
    good = site.answers[three[1]]
    site.serve(three[1], html("Temporarily offline"), status)
    assert "-skip-failed" in run(project, status=1).stderr and times(project) == TIMES[:1]
    site.answers[three[1]] = good
    run(project)
    assert times(project) == TIMES and archive.played() == [*YEARS[:2], *YEARS[1:]]


def test_skip_failed_forgets_only_what_a_later_copy_has_passed(project, archive, site, three):
    good = site.answers[three[2]]
    site.serve(three[0], status=502)
    site.serve(three[2], status=502)
    assert run(project, "-skip-failed").stderr.count("skipping it") == 2
    assert archive.played().count(YEARS[0]) == 3
    site.answers[three[2]] = good
    run(project)
    assert times(project) == TIMES[1:]


def test_an_archive_that_asks_to_slow_down_is_left_alone_by_later_runs_too(project, site, three):
    site.serve(three[1], status=429, Retry_After="3600")
    assert "slow down" in run(project, "-skip-failed", status=1).stderr
    asked = len(site.requests)
    assert "slow down" in run(project, status=1).stderr
    assert len(site.requests) == asked and times(project) == TIMES[:1]


def test_a_kill_in_mid_run_loses_and_repeats_nothing(project, site, three):
    asked, released = site.hold(three[1])
    process = project.start("turbo", "import-wayback", "t")
    assert asked.wait(PATIENCE)
    assert "another import" in run(project, status=1).stderr
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    released.set()
    with (project.state / "journal.jsonl").open("a") as journal:
        journal.write('{"revision": 2, "ti')
    run(project)
    assert [(line["revision"], line["time"]) for line in project.journal()] == list(enumerate(TIMES, 1))


def test_new_rules_make_no_revision_of_an_unchanged_copy(project, archive, site):
    archive.capture(YEARS[0], html("Same", "<footer>2019</footer><p class=ad>Buy tea</p>"))
    run(project)
    project.configure({"url": PAGE, "ignore": [".ad", "footer"]}, wayback=site.url)
    archive.capture(YEARS[1], html("Same", "<footer>2020</footer><p class=ad>Buy cake</p>"))
    assert run(project).stdout == "t: 1 unchanged\n"


def test_patchwork_gets_each_copy_once_in_order_though_it_refuses_one(project, three, patchwork):
    (project.root / "refuse").write_text("14 days")
    assert "the database is locked" in run(project, *patchwork, status=1).stderr
    (project.root / "refuse").unlink()
    dry = run(project, *patchwork, "-dry-run").stdout
    assert "2019-" not in dry and "2020-" in dry and "2021-" in dry and len(taken(project)) == 1
    run(project, *patchwork)
    assert [call["words"][:-1] for call in taken(project)] == [
        ["snapshot", "-config", "patchwork.yaml", "-slug", "t", "-at", time] for time in TIMES
    ]
    last = taken(project)[-1]
    assert last["page"] == last["file"] and 'revision: "Changed on 2021' in last["page"] and "7 days" in last["page"]
    project.run("rm", "-r", ".turbo/wayback/t")
    run(project, *patchwork, "-limit", "2", "-patchwork-args", "add 'at {time}; $HOME' {file}")
    assert [call["words"][:2] for call in taken(project)[3:]] == [["add", f"at {time}; $HOME"] for time in TIMES[1:]]
    assert times(project) == TIMES


def test_a_kill_while_patchwork_works_hands_that_copy_again(project, three, patchwork):
    slow = project.root / "slow"
    slow.write_text("#!/bin/sh\ntouch begun\nexec sleep 600\n")
    slow.chmod(0o755)
    process = project.start("turbo", "import-wayback", "t", "-patchwork", "./slow")
    wait_for((project.root / "begun").exists)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    run(project, *patchwork)
    assert [call["words"][-2] for call in taken(project)] == times(project) == TIMES


def test_newer_history_stops_only_the_handing_over(project, archive, other_site, patchwork, monkeypatch):
    url = other_site.serve("/terms", terms(3))
    monkeypatch.setattr("tests.support.wayback.PAGE", url)
    project.configure({"url": url}, wayback=archive.site.url)
    archive.capture(YEARS[0], terms(30), original=url)
    project.turbo("once")
    assert "newer history" in run(project, *patchwork, status=1).stderr
    assert len(project.journal()) == 1 and not (project.root / "taken").exists()
    run(project, *patchwork, "-force")
    assert len(project.journal()) == 2 and len(taken(project)) == 1


def test_a_list_that_is_empty_blocked_or_broken(project, archive, site):
    assert "no copy" in run(project).stdout
    blocked = "AdministrativeAccessControlException: Blocked Site Error"
    site.serve("/cdx/search/cdx?*", blocked, 403, X_Archive_Wayback_Runtime_Error=blocked)
    assert "blocked" in run(project, status=1).stderr
    site.serve("/cdx/search/cdx?*", json.dumps([["timestamp", "original"], ["2019"]])[:-3])
    assert "no list of captures" in run(project, status=1).stderr


MISUSES = {
    "no track": ((), "name one url track"),
    "unknown track": (("-track", "tt"), 'did you mean "t"'),
    "another kind": (("feed",), "only a url track"),
    "a secret in the address": (("secret",), "secrets are not sent"),
    "no limit": (("t", "-limit", "0"), "no whole number"),
    "no program": (("t", "-patchwork", "./none"), "no program"),
    "unknown placeholder": (("t", "-patchwork", "true", "-patchwork-args", "add {page}"), "{page} is unknown"),
    "a configuration alone": (("t", "-patchwork-config", "p.yaml"), "need -patchwork"),
}


@pytest.mark.parametrize("words, cause", MISUSES.values(), ids=MISUSES)
def test_misuse_is_named_and_asks_nothing(project, site, words, cause):
    others = {"name": "feed", "feed": PAGE}, {"name": "secret", "url": PAGE + "?key=${KEY}"}
    project.configure({"url": PAGE}, *others, wayback=site.url)
    assert cause in project.turbo("import-wayback", *words, status=2).stderr
    assert not site.requests
