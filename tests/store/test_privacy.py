import pytest

from tests.support.addresses import Hook, terms
from tests.support.server import serve, texts

FEEDS = {"feeds": {"folder": "site"}}
COOKIE = {"headers": {"Cookie": "session=1"}}


def tracked(project, site, keys, **top):
    """Store a baseline and one piece of news, and return the track without its keys."""
    track = {"url": site.url + "/terms"}
    project.configure(track | keys, **top)
    for days in (30, 14):
        terms(site, days)
        project.turbo("once")
    return track


def entries(project):
    return (project.root / "site/all.xml").read_text().count("<entry>")


@pytest.mark.needs("git")
def test_a_track_that_loses_its_headers_stays_private_until_it_says_otherwise(project, site, other_site):
    hook = Hook(other_site, "/hook")
    top = FEEDS | {"repositories": [{"name": "r", "git": "r"}], "notify": [hook.to]}
    track = tracked(project, site, COOKIE, **top)
    project.configure(track, **top)
    terms(site, 7)
    project.turbo("once")
    assert not project.run("git", "-C", "r", "log", "--all", status=None).stdout
    assert (entries(project), hook.got(), project.journal()[-1]["private"]) == (0, [], True)
    assert "`private: false`" in project.turbo("status").stderr
    for keys in ({"private": False}, {}):
        project.configure(track | keys, **top)
        project.turbo("once")
        assert entries(project) == 2
    assert project.run("git", "-C", "r", "rev-list", "--all", "--count").stdout == "3\n"


@pytest.mark.needs("git")
@pytest.mark.parametrize("names", [[], ["other"]], ids=["deleted", "renamed by hand"])
def test_a_past_that_was_made_private_stays_so_without_its_entry(project, site, names):
    track = tracked(project, site, {}, **FEEDS) | {"private": True}
    project.configure(track, **FEEDS)
    project.turbo("once", "--due")
    project.configure(*[track | {"name": name} for name in names], **FEEDS, repositories=[{"name": "r", "git": "r"}])
    project.turbo("once")
    server = serve(project)
    assert [server.get(path).status_code for path in ("/diff/2", "/pages/t.md", "/feeds/track/t")] == [404] * 3
    assert not server.feed("/feeds/all").entries and not entries(project)
    assert not project.run("git", "-C", "r", "log", "--all", status=None).stdout


def test_privacy_follows_turbo_rename(project, site):
    track = tracked(project, site, {})
    project.configure(track | {"private": True})
    project.turbo("status")
    project.configure(track)
    project.turbo("rename", "t", "new")
    assert serve(project).get("/diff/2").status_code == 404


@pytest.mark.parametrize("record", [None, "{", '{"revision": 99, "tracks": []}'])
def test_without_a_sound_record_the_journal_says_what_was_private(project, site, record):
    project.configure(tracked(project, site, COOKIE))
    (project.state / "private.json").unlink(missing_ok=True)
    if record:
        (project.state / "private.json").write_text(record)
    assert serve(project).get("/diff/2").status_code == 404


@pytest.mark.parametrize(
    "broken", ["tracks: [{name: t, hush: 1}]", "tracks: [{name: t, url: 'http://127.0.0.1/', select: 'hush:::'}]"]
)
def test_the_web_pages_say_while_the_configuration_is_broken(project, site, broken):
    track = tracked(project, site, {})
    server = serve(project)
    assert not texts(server.page("/"), "[role=alert]")
    (project.root / "turbo.yaml").write_text(broken)
    for path, status in (("/", 200), ("/diff/2", 200), ("/nowhere", 404)):
        page = server.page(path, status)
        assert "turbo.yaml is broken" in texts(page, "[role=alert]")[0] and "hush" not in page.text_content()
    project.configure(track)
    assert not texts(server.page("/"), "[role=alert]")


def test_a_broken_file_does_not_bring_back_what_a_run_has_seen_private(project, site):
    track = tracked(project, site, {"private": False})
    server = serve(project)
    project.configure(track | {"private": True})
    project.turbo("once")
    (project.root / "turbo.yaml").write_text("tracks: [")
    assert server.get("/diff/2").status_code == 404
