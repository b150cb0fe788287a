"""The commands around the pipeline are killed at their steps, over every kind of track; a second try does the rest."""

import json

import pytest

from tests.support import faults
from tests.support.addresses import Hook, age_digests
from tests.support.repositories import Repository, Scraper
from tests.support.server import serve
from tests.support.site import html
from tests.support.terms import terms
from tests.support.wayback import PAGE, Wayback


@pytest.fixture
def written(project, site):
    """All of NEWS is in the journal, and nothing of it is published."""

    def write(**top):
        faults.edited(project, site, **top)
        project.shell("turbo-fetch | turbo-convert | turbo-diff-note | turbo-write", status=1)

    return write


def test_feeds(project, written):
    written(feeds={"folder": "site"})
    for twin in faults.killed(project, "turbo-feeds", "turbo once --due", 3):
        twin.turbo("once", "--due")
        twin.run("diff", "-r", "site", "../whole/site")


def test_notify(project, other_site, written):
    other_site.serve("/hook")
    written(notify=[f"json://{other_site.host}/hook"])
    for twin in faults.killed(project, "turbo-notify", "turbo notify", 2):
        whole = other_site.requests[-1].body
        twin.turbo("notify")
        assert (other_site.requests[-1].body, twin.turbo("notify").stdout) == (whole, "")
    message = json.loads(whole)["message"]
    assert [path for path, _ in faults.NEWS if path not in message] == []


def test_a_digest_that_is_due(project, other_site, written):
    hook = Hook(other_site, "/hook")
    written(notify=[{"to": hook.to, "cron": "0 9 1 1 *"}])
    project.turbo("publish")
    age_digests(project, 366 * 86400)
    for twin in faults.killed(project, "turbo-notify", "turbo once --due"):
        other_site.requests.clear()
        twin.turbo("once", "--due")
        twin.turbo("once", "--due")
        (digest,) = hook.got()
        assert [path for path, _ in faults.NEWS if path not in digest["message"]] == []


@pytest.mark.needs("svn", "git")
@pytest.mark.parametrize("kind", ["svn", "git"])
def test_commit(project, written, kind):
    written(repositories=[{"name": "r", kind: "archive", "store": "markdown"}])
    for twin in faults.killed(project, "turbo-commit", "turbo commit", 2):
        twin.turbo("commit")
        repository = Repository(kind, twin.root / "archive")
        assert repository.revisions() == [line["revision"] for line in twin.journal()]
        assert {path: data.decode() for path, data in repository.files().items()} == twin.files()


@pytest.mark.parametrize("name", ["api", "gone", "shrunk"] + ["terms", "docs", "blog", "handbook"] * (faults.SOAK > 1))
def test_rename_and_then_only_a_run(project, site, name):
    """Misses and held versions move too, so the run has the same news as without the renaming."""
    faults.edited(project, site)
    for twin in faults.killed(project, "turbo-rename", f"turbo rename {name} moved", 2, seed=name):
        twin.turbo("once", status=1)
        told = [(path.replace("moved", name), change) for path, change in faults.told(twin)]
        assert sorted(told) == sorted(faults.NEWS)
        faults.assert_sound(twin)


def test_forget_and_purge(project, site):
    faults.edited(project, site)
    for twin in faults.killed(project, "turbo-forget", "turbo forget --purge docs", 3):
        twin.turbo("forget", "--purge", "docs")
        twin.turbo("once", status=1)
        assert sorted(faults.told(twin)) == sorted(one for one in faults.NEWS if not one[0].startswith("docs/"))
        faults.assert_sound(twin)


@pytest.mark.parametrize("command", ["once", "accept"])
def test_holding_and_accepting(project, site, command):
    project.configure({"url": site.serve("/", html("Tea"), ETag='"1"'), "confirm": True})
    project.turbo("once")
    site.serve("/", html("Cake"), ETag='"2"')
    if command == "accept":
        project.turbo("once")
    for twin in faults.killed(project, "turbo-write", f"turbo {command}", 3):
        twin.turbo(command)
        twin.turbo("once")
        assert (faults.told(twin), twin.page()["text"]) == ([("t.md", "changed")], "Cake\n")
        faults.assert_sound(twin)


def test_import_wayback(project, site):
    project.configure({"url": PAGE}, wayback=site.url)
    archive = Wayback(site)
    for year, days in ((2019, 30), (2020, 14), (2021, 7)):
        archive.capture(f"{year}0301120000", terms(days))
    for twin in faults.killed(project, "turbo-import-wayback", "turbo import-wayback t", 5):
        twin.turbo("import-wayback", "t")
        assert [(line["revision"], line["time"][:4]) for line in twin.journal()] == [
            (1, "2019"),
            (2, "2020"),
            (3, "2021"),
        ]
        faults.assert_sound(twin)


@pytest.mark.needs("git")
def test_import_git(project):
    project.configure({"url": PAGE})
    scraper, command = Scraper(project), "turbo import-git --track t scraper terms.html"
    for days in (30, 14, 30):
        scraper.commit("2020-03-01", {"terms.html": terms(days)})
    for twin in faults.killed(project, "turbo-import-git", command, 4):
        twin.shell(command)
        first, second, third = (line["objects"]["text"] for line in twin.journal())
        assert first == third != second
        faults.assert_sound(twin)


def test_serve_while_a_url_is_added(project, site):
    project.configure(serve={"allow_private": True})
    first = serve(project)
    first.add(site.serve("/a", html("Tea")))
    first.process.kill()
    url = site.serve("/b", html("Cake"))
    for number in range(1, 5):  # the user's file and the list, each written and then named
        twin = faults.copy(project, f"killed-at-{number}")
        try:
            twin.env = faults.wire("turbo-serve", number)
            with pytest.raises(OSError):
                serve(twin).add(url)
            twin.env = {}
            serve(twin).add(url).raise_for_status()
            twin.turbo("once")
            assert sorted(twin.page(path)["text"] for path in twin.files()) == ["Cake\n", "Tea\n"]
            faults.assert_sound(twin)
        finally:
            twin.close()
