"""Two troubles at once, of which each alone is harmless: they must neither make news nor swallow any."""

import pytest

from tests.support import faults
from tests.support.faults import feed
from tests.support.site import html
from tests.support.terms import sitemap

STORED = "turbo-fetch --stored | turbo-convert | turbo-diff-note"


def noisy(site, nonce, *paths):
    for path in paths:
        site.serve(path, html("<p id=a>A</p>", "<p id=b>B</p>") + f"<script>{nonce}</script>")


def killed_after_commit(project, command, script):
    """Killed at its first step after the journal has had its lines."""
    _, steps = faults.tripped(faults.copy(project, "whole"), command, script)
    paths = [path.name for name, path, *_ in steps if name != "fsync"]
    faults.tripped(project, command, script, paths.index("journal.jsonl") + 2)


@pytest.mark.parametrize("how", ["interrupted", "killed"])
def test_rules_that_are_taken_back_halfway_through_their_replay(project, site, how):
    track = {"sitemap": sitemap(site, "a", "b"), "select": "#a"}
    noisy(site, 1, "/a", "/b")
    project.configure(track)
    project.turbo("once")
    project.configure(track | {"select": "#b"})
    project.shell(f"{STORED} > stream")
    if how == "killed":
        killed_after_commit(project, "turbo-write", "turbo-write < stream")
    else:
        project.shell("head -n 2 stream | turbo-write", status=2)
    project.configure(track)
    noisy(site, 2, "/a", "/b")
    project.turbo("once")
    assert (faults.told(project), [project.page(path)["text"] for path in project.files()]) == ([], ["A\n"] * 2)


def test_rules_that_changed_while_the_address_was_mistyped(project, site):
    noisy(site, 1, "/")
    project.configure({"url": f"{site.url}/", "select": "#a"})
    project.turbo("once")
    project.configure({"url": f"{site.url}/typo", "select": "#b"})
    project.turbo("once", status=1)
    project.configure({"url": f"{site.url}/", "select": "#b"})
    noisy(site, 2, "/")
    project.turbo("once")
    assert (faults.told(project), project.page()["text"]) == ([], "B\n")


@pytest.mark.parametrize("page", ["/a", "/unlisted"])
def test_a_url_track_that_becomes_a_sitemap(project, site, page):
    listing = sitemap(site, "a", "b")
    noisy(site, 1, page)
    project.configure({"url": site.url + page})
    project.turbo("once")
    project.configure({"sitemap": listing})
    noisy(site, 2, page)
    project.turbo("once")
    assert (faults.told(project), list(project.files()), len(project.journal())) == ([], ["t/a.md", "t/b.md"], 4)
    sitemap(site, "b", "c")
    project.turbo("once")
    assert faults.told(project) == [("t/c.md", "added"), ("t/a.md", "removed")]


@pytest.mark.parametrize("why", ["first listing", "edited address"])
def test_a_feed_of_whose_lines_only_some_were_written(project, site, why):
    if why == "edited address":
        project.configure({"feed": feed(site, path="/old", old="Old")})
        project.turbo("once")
    project.configure({"feed": feed(site, a="A", b="B", c="C")})
    script = "turbo-fetch | turbo-convert | turbo-diff-note > stream; turbo-write < stream"
    _, steps = faults.tripped(faults.copy(project, "whole"), "turbo-write", script)
    paths = [path.name for name, path, *_ in steps if name != "fsync"]
    faults.tripped(project, "turbo-write", script, paths.index("journal.jsonl") + 1)
    project.turbo("once")
    feed(site, a="A", b="B", c="C", d="D")
    project.turbo("once")
    assert faults.told(project) == [("t/d.md", "added")]


def test_new_rules_for_a_feed_with_an_item_held_back(project, site):
    track = {"feed": feed(site, a="A <i>ad</i>", b="B <i>ad</i>"), "confirm": True}
    project.configure(track)
    project.turbo("once")
    feed(site, a="A2 <i>ad</i>", b="B <i>ad</i>", c="C <i>ad</i>")
    project.turbo("once")
    project.configure(track | {"ignore": "i"})
    for _ in range(2):
        project.turbo("once")
    assert faults.told(project) == [("t/c.md", "added"), ("t/a.md", "changed")]
    assert [project.page(path)["text"] for path in project.files()] == ["A2\n", "B\n", "C\n"]


def test_a_feed_that_goes_back_while_an_item_is_held_back(project, site):
    long = " ".join(faults.LONG)
    project.configure({"feed": feed(site, a=long, b="B")})
    for items in ({"a": long, "b": "B"}, {"a": "Short", "b": "B2"}, {"a": long, "b": "B"}):
        feed(site, **items)
        project.turbo("once")
    assert (faults.told(project), project.page("t/b.md")["text"]) == ([("t/b.md", "changed")] * 2, "B\n")


@pytest.mark.parametrize("how", ["killed", "state lost"])
def test_a_forgotten_track_starts_afresh(project, site, how):
    project.configure({"url": site.serve("/", html("Tea"), ETag='"1"')})
    project.turbo("once")
    if how == "killed":
        killed_after_commit(project, "turbo-forget", "turbo forget t")
    else:
        project.turbo("forget", "t")
        (project.state / "tracks/t.jsonl").unlink()
    project.turbo("once")
    assert (faults.told(project), list(project.files())) == ([], ["t.md"])
    faults.assert_sound(project)


def test_a_track_whose_replay_has_died_is_not_fetched(project, site):
    noisy(site, 1, "/")
    project.configure({"url": f"{site.url}/", "select": "#a"})
    project.turbo("once")
    project.configure({"url": f"{site.url}/", "select": "#b"})
    assert project.turbo("tracks", "--plan").stdout.split("\0")[2:] == ["replay fetch", ""]
