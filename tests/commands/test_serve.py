import json
import os

import pytest

from tests.support.prepared import prepared
from tests.support.project import PATIENCE, wait_for
from tests.support.server import serve, texts
from tests.support.site import html


@pytest.fixture
@prepared
def track(project, site):
    """Three revisions, of which two are news."""
    track = {"url": site.url + "/terms"}
    project.configure(track)
    for days in (30, 14, 7):
        site.serve("/terms", html(f"Notice is {days} days."))
        project.turbo("once")
    return track


def test_edits_of_the_configuration_count_at_once(project, track):
    server = serve(project)
    before = server.get("/feeds/all")
    project.configure(track | {"private": True})
    assert server.get("/feeds/all", headers={"If-Modified-Since": before.headers["Last-Modified"]}).status_code == 200
    assert server.feed("/feeds/all").entries == []
    (project.root / "turbo.yaml").write_text("tracks: [")
    assert [server.get(path).status_code for path in ("/", "/diff/2")] == [200, 404]
    project.configure(track | {"private": False})
    assert server.get("/feeds/all").content == before.content
    server.process.terminate()
    _, complaints = server.process.communicate(timeout=PATIENCE)
    assert (server.process.returncode, complaints.count("\n")) == (0, 1)
    assert "the last good configuration stays" in complaints


def test_once_a_track_is_gone_each_revision_says_whether_it_is_private(project, site, track):
    for days, private in ((3, True), (1, False)):
        project.configure(track | {"private": private})
        site.serve("/terms", html(f"Notice is {days} days."))
        project.turbo("once")
    server = serve(project)
    assert len(server.feed("/feeds/track/t").entries) == 4
    project.configure()
    entries = server.feed("/feeds/track/t").entries
    assert ["<del" in entry.content[0].value for entry in entries] == [False, True, True]
    assert server.get("/diff/4").status_code == 404
    assert not texts(server.page("/diff/5"), ".diff")


def test_a_lost_object_costs_one_entry_its_diff(project, track):
    server, name = serve(project), project.journal()[0]["objects"]["text"]
    path = project.state / f"objects/{name[:2]}/{name[2:]}.gz"
    path.write_bytes(b"damaged")
    assert ["<del" in entry.content[0].value for entry in server.feed("/feeds/all").entries] == [True, False]
    assert "not available" in server.page("/diff/2").text_content()
    assert server.get("/versions/1").status_code == 410


def test_half_a_surrogate_pair_breaks_no_page(project, track):
    lines = [line | {"title": "a\ud800"} for line in project.journal()]
    (project.state / "journal.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    assert texts(serve(project).page("/diff/2"), "h1") == ["a?"]


@pytest.mark.parametrize("passed_on", ["", "/diff"], ids=["the proxy strips it", "the proxy keeps it"])
def test_under_a_prefix(project, site, track, passed_on):
    """The prefix is also the name of a route."""
    project.configure(track, serve={"base_url": "https://example.com/diff/", "allow_private": True})
    server = serve(project)
    server.headers["Host"] = "upstream"
    for path in ("/", "/diff/2", "/me"):
        links = [link for link in server.page(passed_on + path).xpath("//@href | //@action") if link.startswith("/")]
        assert {link[:6] for link in links} == {"/diff/"}
    assert server.feed(f"{passed_on}/feeds/all").entries[0].link == "https://example.com/diff/diff/3"
    origin = {"Origin": "https://example.com"}
    added = server.post(f"{passed_on}/add", data={"url": site.url}, headers=origin, allow_redirects=False)
    assert added.headers["Location"].startswith("/diff/me")
    assert {"Secure", "Path=/diff"} <= set(added.headers["Set-Cookie"].split("; "))


def test_run_fetches_what_is_added_and_ends_with_the_server(project, site):
    project.configure(serve={"allow_private": True})
    server = serve(project, "--run")
    server.add(site.serve("/terms", html("Notice is 30 days.")))
    wait_for(project.files)
    server.process.terminate()
    assert server.process.communicate(timeout=PATIENCE)[1] == ""
    assert server.process.returncode == 0
    with pytest.raises(ProcessLookupError):
        os.killpg(server.process.pid, 0)


def test_the_server_ends_when_its_runs_do(project, site):
    project.configure({"url": site.url}, defaults={"select": "p:::"}, serve={"allow_private": True})
    serve(project).add(site.url)  # so that there is a track with no place in the file
    said = project.turbo("serve", "--run", "--listen", "0", status=2).stderr
    assert "is no selector" in said
    assert "the server ends too" in said


def test_an_address_that_cannot_be_had(project, site):
    project.configure()
    assert "in use" in project.turbo("serve", "--listen", site.host, status=2).stderr
    assert "is no address" in project.turbo("serve", "--listen", "localhost:http", status=2).stderr


def test_a_pruned_version_says_so_and_is_not_found(project, track):
    server = serve(project)
    assert [len(texts(server.page("/", q=days), ".revisions li")) for days in ("notice 14", "notice 7")] == [2, 1]
    project.turbo("prune", "--before", "2999")
    assert "pruned by turbo prune" in server.page("/versions/1", 410).text_content()
    assert "pruned by turbo prune" in server.page("/diff/3").text_content()
    assert texts(server.page("/pages/t.md"), ".list .tag") == ["read", "text deleted", "text deleted"]
    assert [len(texts(server.page("/", q=days), ".revisions li")) for days in ("notice 30", "notice 7")] == [0, 1]
