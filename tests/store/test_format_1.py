"""format-1/ was written by the commands of the first release. Never write it again: later releases must open it."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support import faults
from tests.support.project import records
from tests.support.server import parsed, serve

SAVED = Path(__file__).with_name("format-1")
ADDED = "_added/example-test-added-e4abca"
PRIVATE_ID = "fd78cac5456467c64c1d74ecd43df51b5ef07ad4904f82d9"
TYPES = {".html": "text/html; charset=utf-8", ".xml": "application/xml"}


@pytest.fixture
def saved(project, site):
    """The site stands in for example.test, as its proxy, and serves what that served last."""
    shutil.copytree(SAVED, project.root, dirs_exist_ok=True)
    for path in (SAVED / "web").iterdir():
        site.serve(f"http://example.test/{path.stem}", path.read_bytes(), content_type=TYPES[path.suffix])
    site.serve("/hook")
    project.env = {"http_proxy": site.url, "no_proxy": "127.0.0.1", "HOOK": site.host}
    return project


def messages(site):
    return [json.loads(request.body)["title"] for request in site.requests if request.path == "/hook"]


def test_the_history_is_read(saved):
    done = saved.turbo("verify")
    assert (done.stdout, done.stderr) == ("", "")
    logged = records(saved.turbo("log", "--json").stdout)
    assert sorted(line["revision"] for line in logged) == [line["revision"] for line in saved.journal()]
    assert [line["cause"] for line in records(saved.turbo("log", "terms", "--json").stdout)] == [
        "rules", "rules", "source", "source", "archive",
    ]  # fmt: skip
    assert saved.turbo("show", "terms").stdout == saved.files()["terms.md"]
    assert "90 days" in saved.turbo("show", "terms", "--date", "2020").stdout
    assert "[-1-]{+2+}" in saved.turbo("diff", "prices").stdout
    assert "was removed" in saved.turbo("show", "docs/old", status=2).stderr
    held = {track["track"]: track["held"] for track in records(saved.turbo("status", "--json").stdout)}
    assert (held["careful"], held[ADDED]) == (1, 0)


def test_the_feeds_keep_their_ids_and_the_user_their_account(saved):
    saved.turbo("feeds", "--folder", "feeds")
    ids = [entry.id for entry in parsed((saved.root / "feeds/all.xml").read_bytes()).entries]
    assert ids == (SAVED / "entry-ids").read_text().split()
    server = serve(saved)
    server.cookies.set("turbo_819e3096", PRIVATE_ID)
    assert "http://example.test/added" in server.get("/me").text


def test_a_run_over_the_same_sources_makes_no_news(saved, site):
    before = faults.told(saved)
    others = [track["track"] for track in records(saved.turbo("status", "--json").stdout) if not track["held"]]
    assert saved.turbo("once", *others).stderr == ""
    assert (faults.told(saved), messages(site)) == (before, [])
    saved.turbo("accept")
    assert (faults.told(saved), messages(site)) == (
        [*before, ("careful.md", "changed")],
        ["turbo: 1 change in careful"],
    )
    faults.assert_sound(saved)


def test_out_and_the_states_follow_from_the_history(saved):
    before = saved.files()
    shutil.rmtree(saved.out)
    shutil.rmtree(saved.state / "tracks")
    saved.turbo("verify", "--rebuild")
    assert saved.files() == before
