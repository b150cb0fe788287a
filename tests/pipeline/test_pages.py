"""A url track through `turbo once`."""

import gzip
import re

import pytest

from tests.support.project import records
from tests.support.site import html


def history(project):
    return [(line["change"], line["cause"], line["baseline"]) for line in project.journal()]


def test_each_change_is_one_revision_and_one_line(project, site):
    project.configure({"url": site.serve("/terms", html("<h2>Termination</h2>", "After 30 days."))})
    assert re.fullmatch(r"t\.md: First seen on [\d: -]+ UTC\.\n", project.turbo("once").stdout)
    written = (project.out / "t.md").stat().st_mtime_ns
    quiet = project.turbo("once")
    assert (quiet.stdout, quiet.stderr, (project.out / "t.md").stat().st_mtime_ns) == ("", "", written)

    site.serve("/terms", html("<h2>Termination</h2>", "After 7 days."))
    revision, outcome = records(project.turbo("once", "--json").stdout)
    page = project.page()
    assert page["revision"].endswith(" UTC: 1 block changed.")
    assert (page["detail"], page["source"]) == ('Termination: "30 days" → "7 days"', f"{site.url}/terms")
    assert revision == {"type": "revision", **project.journal()[1]}
    assert (revision["lines_added"], revision["lines_removed"], outcome["outcome"]) == (1, 1, "ok")
    assert history(project) == [("added", "source", True), ("changed", "source", False)]


def test_the_objects_keep_the_source_and_the_markdown(project, site):
    project.configure({"url": site.serve("/", html("Tea"))})
    project.turbo("once")
    stored = {
        name: gzip.decompress((project.state / f"objects/{digest[:2]}/{digest[2:]}.gz").read_bytes()).decode()
        for name, digest in project.journal()[0]["objects"].items()
    }
    assert (stored["source"], stored["text"]) == (html("Tea"), "Tea\n")


def test_a_new_window_title_is_a_minor_revision(project, site):
    project.configure({"url": site.serve("/", html("Tea"))})
    project.turbo("once")
    site.serve("/", html("Tea", title="Rules"))
    assert "title changed. (minor: only the window title changed)" in project.turbo("once").stdout
    assert (project.page()["title"], project.journal()[-1]["detail"]) == ("Rules", 'Title: "Terms" → "Rules"')


def test_only_two_misses_in_a_row_remove_a_page_and_its_return_is_news(project, site):
    project.configure({"url": site.serve("/", html("Tea"), ETag='"1"')})
    project.turbo("once")
    for status in (404, 500, 410):
        site.serve("/", status=status)
        assert f"HTTP {status}" in project.turbo("once", status=1).stderr
        assert list(project.files()) == ["t.md"]
    assert "t.md: Removed on " in project.turbo("once", status=1).stdout
    assert project.files() == {}
    site.serve("/", html("Tea"), ETag='"1"')
    project.turbo("once")
    assert history(project)[1:] == [("removed", "source", False), ("added", "source", False)]


def test_a_page_fails_alone_in_one_line(project, site):
    good, bad = site.serve("/good", html("Tea")), site.serve("/bad", html("Cake"))
    project.configure({"name": "good", "url": good}, {"name": "bad", "url": bad, "select": "p"})
    project.turbo("once")
    site.serve("/good", html("Coffee"))
    site.serve("/bad", html("<div>Cake</div>"), ETag='"2"')
    for _ in range(2):  # the failed answer's validator would hide the failure
        (line,) = project.turbo("once", status=1).stderr.splitlines()
        assert re.fullmatch(
            r'turbo-write: bad: select "p" matches nothing.*; keeping the last version. `turbo tune bad`.*', line
        )
    assert (project.page("good.md")["text"], project.page("bad.md")["text"]) == ("Coffee\n", "Cake\n")


def test_a_paused_track_is_not_read(project, site):
    project.configure({"url": site.serve("/", html("Tea")), "paused": True})
    project.turbo("once")
    assert "paused" in project.turbo("once", "t").stderr
    assert site.requests == []


class TestRules:
    @pytest.fixture
    def url(self, project, site):
        url = site.serve("/", html("<p id=a>A1</p>", "<p id=b>B1</p>"), ETag='"1"')
        project.configure({"url": url, "select": "#a"})
        project.turbo("once")
        return url

    def test_a_new_selector_is_no_news_and_still_costs_a_304(self, project, site, url):
        project.configure({"url": url, "select": "#b"})
        assert project.turbo("once", "--due").stdout == ""
        assert project.page()["revision"].startswith("Converted again on ")
        assert (project.page()["text"], history(project)[1], site.requests[-1].status) == (
            "B1\n",
            ("changed", "rules", False),
            304,
        )

    def test_an_edit_in_the_same_run_is_a_revision_of_its_own(self, project, site, url):
        site.serve("/", html("<p id=a>A1</p>", "<p id=b>B2</p>"))
        project.configure({"url": url, "select": "#b"})
        project.turbo("once")
        assert [(line["cause"], line["detail"]) for line in project.journal()[1:]] == [
            ("rules", ""),
            ("source", '"B1" → "B2"'),
        ]

    def test_the_last_good_body_is_kept_though_it_made_no_revision(self, project, site, url):
        site.serve("/", html("<p id=a>A1</p>", "<p id=b>B2</p>"))
        project.turbo("once")
        project.configure({"url": url, "select": "#b"})
        project.turbo("once")
        assert (project.page()["text"], history(project)[1:]) == ("B2\n", [("changed", "rules", False)])

    def test_if_the_stored_body_does_not_convert_a_difference_is_news(self, project, site, url):
        site.serve("/", html("<p id=c>A2</p>"), ETag='"1"')
        project.configure({"url": url, "select": "#c"})
        assert project.turbo("once").stderr == ""
        assert (project.page()["text"], history(project)[1:]) == ("A2\n", [("changed", "source", False)])

    def test_rules_that_change_no_text_make_no_revision(self, project, url):
        project.configure({"url": url, "select": "p#a"})
        assert project.turbo("once").stdout == ""

    def test_an_edited_address_is_no_news(self, project, site, url):
        project.configure({"url": site.serve("/new", html("<p id=a>A2</p>")), "select": "#a"})
        project.turbo("once")
        assert (project.page()["source"], history(project)[1:]) == (f"{site.url}/new", [("changed", "rules", False)])

    def test_a_mistyped_address_loses_neither_the_page_nor_an_edit(self, project, site, url):
        project.configure({"url": f"{site.url}/typo", "select": "#a"})
        project.turbo("once", status=1)
        project.turbo("once", status=1)
        site.serve("/", html("<p id=a>A2</p>"))
        project.configure({"url": url, "select": "#a"})
        project.turbo("once")
        assert history(project)[1:] == [("changed", "source", False)]

    def test_a_release_that_converts_differently_is_no_news(self, project, url, tmp_path):
        (tmp_path / "sitecustomize.py").write_text(
            "from turbo.model import digests\nfrom turbo.convert import text\n"
            "digests.CONVERTER_VERSION += 1\ntext.escape = str.lower\n"
        )
        project.env["PYTHONPATH"] = str(tmp_path)
        project.turbo("once")
        assert (project.page()["text"], history(project)[1:]) == ("a1\n", [("changed", "rules", False)])


class TestHolding:
    LONG = html(*(f"Clause {n} says that nothing here may be resold." for n in range(20)))

    @pytest.fixture
    def held(self, project, site):
        project.configure({"url": site.serve("/", self.LONG, ETag='"1"')})
        project.turbo("once")
        site.serve("/", html("Loading"), ETag='"2"')
        assert "held back" in project.turbo("once").stderr
        assert len(project.journal()) == 1

    def test_a_shrunken_page_is_taken_when_the_next_run_sees_it_too(self, project, held):
        assert "1 held back" in project.turbo("status").stdout
        project.turbo("once")
        assert (project.page()["text"], history(project)[1]) == ("Loading\n", ("changed", "source", False))
        assert "held" not in project.turbo("status").stdout

    def test_it_is_forgotten_when_the_page_is_back(self, project, site, held):
        site.serve("/", self.LONG, ETag='"1"')
        project.turbo("once")
        project.turbo("accept")
        assert len(project.journal()) == 1

    def test_accept_takes_it_without_asking_the_server(self, project, site, held):
        site.requests.clear()
        assert "t.md: Changed on" in project.turbo("accept", "t").stdout
        assert (project.page()["text"], site.requests) == ("Loading\n", [])
        assert project.turbo("once").stdout == ""

    def test_confirm_holds_every_change_for_at_most_two_runs(self, project, site):
        texts = []
        for word in ("one", "two", "two", "three", "four", "five"):
            project.configure({"url": site.serve("/", html(word)), "confirm": True})
            project.turbo("once")
            texts.append(project.page()["text"].strip())
        assert texts == ["one", "one", "two", "two", "two", "five"]


class TestCron:
    def test_only_what_is_due_runs_and_only_news_is_printed(self, project, site):
        project.configure({"url": site.serve("/", html("Tea")), "every": "1h"})
        assert project.turbo("once", "--due").stdout == ""
        site.serve("/", html("Cake"))
        project.age(3000)
        project.turbo("once", "--due")
        assert site.paths() == ["/"]
        project.age(600)
        assert "1 block changed" in project.turbo("once", "--due").stdout

    def test_a_failure_is_told_when_it_starts_changes_and_ends(self, project, site):
        project.configure({"url": f"{site.url}/"})
        told = []
        for status in (500, 500, 403, 200, 200):
            site.serve("/", html("Tea"), status)
            told.append(project.turbo("once", "--due", status=int(status != 200)).stderr)
            project.age(900)
        assert ["HTTP 500" in told[0], told[1], "HTTP 403" in told[2], "recovered" in told[3], told[4]] == [
            True,
            "",
            True,
            True,
            "",
        ]
        assert len(site.paths()) == 4  # the last time, nothing had failed, so a quarter of an hour was not enough
        events = records((project.state / "events.jsonl").read_text())
        assert [event["event"] for event in events] == ["failed", "recovered"]

    def test_the_wait_after_a_failure_binds_only_cron(self, project, site):
        project.configure({"url": site.serve("/", status=500)})
        project.turbo("once", status=1)
        project.turbo("once", "--due")
        project.turbo("once", status=1)
        assert site.paths() == ["/", "/"]
