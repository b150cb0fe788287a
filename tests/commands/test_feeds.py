import shutil

import pytest
from lxml import etree

from tests.support.server import parsed, serve
from tests.support.site import html
from turbo.store.users import Users


@pytest.fixture
def tracks(project, site):
    tracks = [{"name": "a", "url": site.url + "/a"}, {"name": "hush", "url": site.url + "/a.xml/hush"}]
    project.configure(*tracks, feeds={"folder": "site", "base_url": "https://example.com/feeds"})
    for days in (30, 7):
        for path in ("/a", "/a.xml/hush"):
            site.serve(path, html(f"Notice is {days} days."))
        project.turbo("once")
    return tracks


def written(project):
    folder = project.root / "site"
    return {str(path.relative_to(folder)): path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def ids(project, name="all.xml"):
    return [entry.id for entry in parsed((project.root / "site" / name).read_bytes()).entries]


def test_a_run_writes_the_feeds_that_the_server_has(project, site, tracks):
    place, server = site.host.replace(":", "_"), serve(project)
    routes = {"all": 2, "track/a": 1, f"url/{place}/a": 1, f"subtree/{place}": 2, "domain/127.0.0.1": 2}
    for route, count in routes.items():
        assert ids(project, f"{route}.xml") == [entry.id for entry in server.feed(f"/feeds/{route}").entries]
        assert (len(ids(project, f"{route}.xml")), f"{route}.json" in written(project)) == (count, True)
    listed = etree.parse(project.root / "site/feeds.opml").xpath("//@xmlUrl")
    assert len([ids(project, address.removeprefix("https://example.com/feeds/")) for address in listed]) == 4


def test_only_what_changed_is_written(project, site, tracks):
    before = written(project)
    (project.state / "feeds.json").unlink()
    assert project.turbo("feeds").stdout.endswith(": 0 files changed\n")
    site.serve("/a", html("Notice is 1 day."))
    project.turbo("once")
    changed = {name for name, time in written(project).items() if time != before[name]}
    assert {"all.xml", "track/a.json"} <= changed
    assert not [name for name in changed if "hush" in name or "opml" in name]
    assert project.turbo("feeds", "--folder", "again").stdout.endswith(f": {len(before)} files changed\n")
    project.run("diff", "-r", "site", "again")
    project.turbo("feeds")
    (project.root / "site/track/a.xml").unlink()
    assert project.turbo("feeds").stdout.endswith(": 1 file changed\n")


def test_a_track_that_becomes_private_leaves_no_trace(project, tracks):
    (project.root / "site/track/mine.xml").write_text("<mine/>")
    project.configure(tracks[0], tracks[1] | {"private": True}, feeds={"folder": "site"})
    assert project.turbo("feeds", "--quiet").stdout == ""
    assert "track/mine.xml" in written(project)
    assert not [name for name in written(project) if "hush" in name + (project.root / "site" / name).read_text()]


def test_ids_move_with_the_state_and_belong_to_one_installation(project, tracks):
    first = ids(project)
    project.state.rename(project.root / "moved")
    project.configure(*tracks, state="moved", feeds={"folder": "site"}, serve={"base_url": "https://example.org"})
    project.turbo("feeds")
    assert ids(project) == first
    assert "https://example.org/diff/3" in (project.root / "site/all.xml").read_text()
    (project.root / "moved/feed-id").unlink()
    project.turbo("feeds")
    assert len({*first, *ids(project)}) == 4


def test_with_news_a_failure_is_told_when_it_starts_and_ends(project, tracks):
    shutil.rmtree(project.root / "site")
    (project.root / "site").touch()
    said = [project.turbo("feeds", "--quiet", "--news", status=1).stderr for _ in range(2)]
    (project.root / "site").unlink()
    said += [project.turbo("feeds", "--quiet", "--news").stderr for _ in range(2)]
    assert ("cannot write" in said[0], said[1], "recovered" in said[2], said[3]) == (True, "", True, "")


def test_without_a_folder(project):
    project.configure()
    assert "--folder" in project.turbo("feeds", status=2).stderr


def test_purged_text_leaves_the_feeds(project, site, tracks):
    site.serve("/a", html("Notice is a fortnight."))
    project.turbo("once")
    project.configure(tracks[1], feeds={"folder": "site"})
    project.turbo("forget", "a")
    project.turbo("feeds")
    assert "fortnight&lt;/ins" in (project.root / "site/all.xml").read_text()
    project.turbo("forget", "--purge", "a")
    project.turbo("feeds")
    assert "fortnight&lt;/ins" not in (project.root / "site/all.xml").read_text()


def test_a_users_feed_follows_their_list(project, site, tracks):
    project.configure(*tracks, feeds={"folder": "site"}, serve={"allow_private": True})
    users = Users(project.state)
    (_, ann), (_, bob) = users.create(2), users.create(2)
    users.add(ann, site.url + "/a", 1)
    project.turbo("once")
    site.serve("/a", html("Notice is 1 day."))
    project.turbo("once")
    assert [len(ids(project, f"user/{user}.xml")) for user in (ann, bob)] == [1, 0]
    users.add(bob, site.url + "/a", 1)
    users.add(users.create(3)[1], site.url + "/new", 1)
    assert project.turbo("feeds").stdout.endswith(": 9 files changed\n")
    assert ids(project, f"user/{bob}.xml") == ids(project, f"user/{ann}.xml")


@pytest.mark.needs("git")
def test_a_path_that_a_collision_renamed_has_its_feed(project, site):
    paths = {"x": "/x", "v": "/x", "below": "/x/y"}
    tracks = [{"name": name, "url": site.url + path} for name, path in paths.items()]
    top = {"feeds": {"folder": "site"}, "repositories": [{"name": "r", "git": "r"}]}
    for days, count in ((30, 1), (30, 2), (14, 3), (7, 3)):
        project.configure(*tracks[:count], **top)
        for path in paths.values():
            site.serve(path, html(f"Notice is {days} days."))
        project.turbo("once")
    place, server = site.host.replace(":", "_"), serve(project)
    for path, track in (("x/index", "x"), ("x~v", "v")):
        assert (project.root / "r" / place / path).is_file()
        served = [entry.id for entry in server.feed(f"/feeds/url/{place}/{path}").entries]
        assert served == ids(project, f"url/{place}/{path}.xml") == ids(project, f"track/{track}.xml")
        assert len(served) == 2


@pytest.mark.needs("git")
def test_an_entry_that_was_written_before_its_commit_gets_its_link(project, site):
    repository = {"name": "r", "git": "r", "browse": "https://example.com/commit/{commit}"}
    project.configure({"url": site.url + "/a"}, feeds={"folder": "site"}, repositories=[repository])
    for days, command in ((30, "publish"), (14, "feeds"), (7, "publish")):
        site.serve("/a", html(f"Notice is {days} days."))
        project.shell(f"turbo-fetch | turbo-convert | turbo-diff-note | turbo-write; turbo {command}")
    entries = parsed((project.root / "site/track/t.xml").read_bytes()).entries
    assert ["/commit/" in entry.link for entry in entries] == [True, True]


def test_an_entry_that_is_written_is_not_made_again(project, site, tracks):
    first = project.journal()[0]["objects"]["text"]
    (project.state / f"objects/{first[:2]}/{first[2:]}.gz").unlink()
    site.serve("/a", html("Notice is 1 day."))
    project.turbo("once", "a")
    assert len(ids(project, "track/a.xml")) == 2
    assert not [name for name in written(project) if "not available" in (project.root / "site" / name).read_text()]
