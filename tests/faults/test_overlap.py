"""Several runs at once on one folder."""

import itertools
import json
import signal

import pytest

from tests.support import faults
from tests.support.project import PATIENCE, records, wait_for
from tests.support.repositories import Repository
from tests.support.server import parsed, serve
from tests.support.site import html
from tests.support.wayback import Wayback


def test_a_track_that_is_running_is_left_out(project, site):
    project.configure({"url": site.serve("/", html("Tea"))})
    asked, released = site.hold("/")
    first = project.start("turbo", "once")
    assert asked.wait(PATIENCE)
    wait_for(lambda: records(project.turbo("status", "--json").stdout)[0]["running"])
    second = project.turbo("once")
    released.set()
    assert (second.stdout, second.stderr, first.wait(PATIENCE)) == ("", "", 0)
    assert (site.paths(), len(project.journal())) == (["/"], 1)


@pytest.mark.needs("make")
@pytest.mark.parametrize("round", range(faults.SOAK))
def test_once_run_and_make_together(project, site, round):
    gap = 0.05
    faults.edited(project, site, host_gap=f"{gap}s")
    project.turbo("init", "--makefile")
    for state in (project.state / "tracks").iterdir():
        project.age(86400, state.stem)
    site.requests.clear()
    running = project.start("turbo", "run")
    others = [
        project.start(*command) for command in (["turbo", "once"], ["turbo", "once", "--due"], ["make", "-j4", "once"])
    ]
    told = [process.communicate(timeout=PATIENCE) for process in others]
    wait_for(lambda: faults.news(project) >= faults.NEWS)
    running.send_signal(signal.SIGTERM)
    told.append(running.communicate(timeout=PATIENCE))
    assert not any("Traceback" in stderr for _, stderr in told)
    assert sum(stdout.count("\n") for stdout, _ in told) == faults.NEWS.total()
    assert faults.news(project) == faults.NEWS
    faults.assert_sound(project)
    assert_gap(site, gap)


@pytest.mark.needs("svn", "git")
@pytest.mark.parametrize("round", range(faults.SOAK))
def test_runs_with_the_server_an_import_and_all_that_publishes(project, site, other_site, monkeypatch, round):
    gap = 0.05
    monkeypatch.setattr("tests.support.wayback.PAGE", f"{site.url}/terms")
    archive = Wayback(other_site)
    for year in (2019, 2020):
        archive.capture(f"{year}0301120000", html(f"Edition of {year}"), original=f"{site.url}/terms")
    other_site.serve("/hook")
    repositories = [Repository(kind, project.root / kind) for kind in ("svn", "git")]
    faults.edited(
        project,
        site,
        host_gap=f"{gap}s",
        wayback=other_site.url,
        notify=[f"json://{other_site.host}/hook"],
        feeds={"folder": "site"},
        repositories=[one.entry | {"name": one.kind, "store": "markdown"} for one in repositories],
    )
    for state in (project.state / "tracks").iterdir():
        project.age(86400, state.stem)
    site.requests.clear()
    server = serve(project, "--run")
    commands = ["once", "once --due", "import-wayback terms", "commit", "notify", "feeds", "verify"]
    others = {command: project.start("turbo", *command.split()) for command in commands}
    wait_for(lambda: len(server.feed("/feeds/all").entries) == faults.NEWS.total())
    for command, process in others.items():
        stderr = process.communicate(timeout=PATIENCE)[1]
        assert "Traceback" not in stderr and (process.returncode == 0 or command.startswith("once")), stderr
    # The import may have ended last, and it publishes nothing.
    wait_for(lambda: project.turbo("publish") and not project.turbo("tracks", "--due", "--plan").stdout.split("\0")[3])
    wait_for(lambda: not any(track["running"] for track in records(project.turbo("status", "--json").stdout)))
    server.process.terminate()
    assert "Traceback" not in server.process.communicate(timeout=PATIENCE)[1]
    assert_gap(site, gap)

    # Nothing waits for a run now, so a renaming cannot be refused.
    last = [project.start("turbo", *command.split()) for command in ("rename docs manual", "publish", "publish")]
    assert [process.wait(PATIENCE) for process in last] == [0, 0, 0]
    project.turbo("publish")
    assert sorted(faults.told(project)) == sorted(faults.NEWS)
    assert [line["time"][:4] for line in project.journal() if line["cause"] == "archive"] == ["2019", "2020"]
    faults.assert_sound(project)
    for repository in repositories:
        assert repository.revisions() == [line["revision"] for line in project.journal() if "renamed_to" not in line]
    messages = "\n".join(json.loads(one.body)["message"] for one in other_site.requests if one.path == "/hook")
    assert {path: messages.count(path) for path, _ in faults.NEWS} == {path: 1 for path, _ in faults.NEWS}
    assert len(parsed((project.root / "site/all.xml").read_bytes()).entries) == faults.NEWS.total()


def assert_gap(site, gap):
    """The gap counts from the moment that a request is let go, which a busy machine may deliver a little late."""
    times = sorted(request.at for request in site.requests)
    assert times[-1] - times[0] >= gap * (len(times) - 2)
    assert sum(later - earlier < gap / 2 for earlier, later in itertools.pairwise(times)) <= len(times) // 5
