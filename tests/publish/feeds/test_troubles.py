from tests.support.server import parsed
from tests.support.site import html


def gists(project, name):
    feed = parsed((project.root / f"site/{name}.xml").read_bytes())
    return [entry.title.split(": ")[1] for entry in feed.entries]


def answer(project, site, status, times=1):
    site.serve("/terms", html("Notice is 30 days."), status=status)
    for _ in range(times):
        project.turbo("once", status=int(status != 200))


def test_a_lasting_failure_is_told_once_in_the_tracks_own_feed(project, site):
    url = f"{site.url}/terms"
    project.configure({"url": url}, {"name": "hush", "url": url, "private": True}, feeds={"folder": "site"})
    answer(project, site, 403)
    assert gists(project, "track/t") == []
    answer(project, site, 403, times=2)
    assert gists(project, "track/t") == ["Failing"]
    answer(project, site, 200)
    assert (gists(project, "track/t"), gists(project, "all")) == (["Recovered", "Failing"], [])
    assert not any("hush" in path.read_text() for path in (project.root / "site").rglob("*.*"))


def test_a_removal_and_a_return_are_not_told_twice(project, site):
    project.configure({"url": f"{site.url}/terms"}, feeds={"folder": "site"})
    answer(project, site, 200)
    answer(project, site, 404, times=2)
    answer(project, site, 200)
    assert gists(project, "track/t") == ["back after its removal; as it was", "Removed"]
