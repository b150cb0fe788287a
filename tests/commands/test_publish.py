"""What is published follows the configuration, the users and the purges, though no track is due."""

import pytest

from tests.support.project import PATIENCE, wait_for
from tests.support.site import html
from tests.support.terms import edited, terms
from turbo.store.users import Users

TOP = {"feeds": {"folder": "site"}, "serve": {"allow_private": True}}


def shows(project, text, feed="all"):
    return text in (project.root / f"site/{feed}.xml").read_text()


@pytest.fixture
def track(project, site):
    edited(project, site, terms(30), terms("fourteen"), **TOP)
    assert shows(project, "fourteen")
    return {"url": f"{site.url}/terms"}


def test_a_track_that_is_made_private(project, track):
    project.configure(track | {"private": True}, **TOP)
    project.turbo("once", "--due")
    assert not shows(project, "fourteen")
    assert project.turbo("tracks", "--due", "--plan").stdout.split("\0")[3] == ""  # and then nothing is left to do


def test_a_track_that_is_purged(project, track):
    project.configure(**TOP)
    project.turbo("forget", "t")
    project.turbo("once", "--due")
    assert shows(project, "fourteen&lt;/ins")
    project.turbo("forget", "--purge", "t")
    project.turbo("once", "--due")
    assert not shows(project, "fourteen&lt;/ins")


def test_a_url_that_is_dropped(project, site):
    project.configure(**TOP)
    users = Users(project.state)
    _, user = users.create(1)
    added = users.add(user, f"{site.url}/a", 1)
    for text in ("Tea", "Cake"):
        site.serve("/a", html(text))
        project.turbo("once")
    assert shows(project, "Cake", f"user/{user}")
    project.configure({"url": f"{site.url}/other"}, **TOP)
    project.turbo("once", "--due", added.track)
    users.remove(user, added.url)
    site.requests.clear()
    # `turbo run` and `make due` hand on names that they chose a moment before.
    for command in (["once", "--due"], ["fetch", "--due"], ["fetch", "--stored"]):
        done = project.turbo(*command, added.track)
        assert (done.stdout, done.stderr, site.requests) == ("", "", [])
    assert not shows(project, "Cake", f"user/{user}")
    assert "has no track" in project.turbo("once", added.track, status=2).stderr


def test_under_run_neither_a_due_track_nor_a_slow_one_is_waited_for(project, site, track):
    slow = {"name": "slow", "url": site.serve("/slow", html("Slow"))}
    asked, released = site.hold("/slow")
    project.configure(track, slow, **TOP)
    running = project.start("turbo", "run")
    assert asked.wait(PATIENCE)
    project.configure(track | {"private": True}, slow, **TOP)
    wait_for(lambda: not shows(project, "fourteen"))
    released.set()  # the run that began under the old file now ends, and publishes
    wait_for((project.out / "slow.md").exists)
    wait_for(lambda: (project.state / "published").read_text().startswith(f"{size_of_journal(project)} "))
    assert not shows(project, "fourteen")
    running.terminate()
    assert running.communicate(timeout=PATIENCE) == ("", "")


def size_of_journal(project):
    return (project.state / "journal.jsonl").stat().st_size
