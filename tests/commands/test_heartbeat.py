import pytest

from tests.support.addresses import terms
from tests.support.project import wait_for
from tests.support.servers import free_port


def test_each_run_ends_with_a_heartbeat_even_if_nothing_was_due_or_a_track_failed(project, site, other_site):
    project.env["KEY"] = "k3y"
    project.configure({"url": terms(site, 30)}, heartbeat=other_site.serve("/ping/k3y").replace("k3y", "${KEY}"))
    assert not project.turbo("once").stderr
    assert not project.turbo("once", "--due").stderr
    project.turbo("check")
    site.serve("/terms", status=403)
    project.turbo("once", status=1)
    assert other_site.paths() == ["/ping/k3y"] * 3


def test_the_runs_of_turbo_run_end_with_a_heartbeat(project, site, other_site):
    project.configure({"url": terms(site, 30)}, heartbeat=other_site.serve("/ping"))
    project.start("turbo", "run")
    wait_for(other_site.paths)
    assert other_site.paths() == ["/ping"] and project.journal()


@pytest.mark.parametrize(
    ("value", "cause"),
    [("{site}/k3y", "HTTP 500"), ("{closed}/k3y", "the monitor"), ("k3y", "no web address"), ("", "PING is not set")],
)
def test_a_failed_heartbeat_is_one_line_without_its_address(project, site, value, cause):
    site.serve("/k3y", status=500)
    project.env["PING"] = value.format(site=f"http://{site.host}", closed=f"http://127.0.0.1:{free_port()}")
    project.configure({"url": terms(site, 30)}, heartbeat="${PING}")
    [line] = project.turbo("once").stderr.splitlines()
    assert "heartbeat: " in line and cause in line
    assert "k3y" not in line and "127.0.0.1" not in line
    assert list(project.files()) == ["t.md"]


def test_without_the_key_there_is_no_such_step(project, site):
    project.configure({"url": terms(site, 30)})
    assert project.turbo("tracks", "--plan", "--names").stdout.split("\0")[2] == "fetch"
    assert "has no `heartbeat`" in project.turbo("heartbeat", status=2).stderr
