"""Subversion, through a real svnserve with a password."""

import os
import signal

import pytest

from tests.support.project import wait_for
from tests.support.repositories import PASSWORD, Repository, call, svnserve

pytestmark = pytest.mark.needs("svn", "svnmucc", "svnserve")


@pytest.fixture
def server(project, tmp_path):
    made = Repository("svn", tmp_path / "served")
    made.entry = {"name": "r", "svn": svnserve(project, made.path), "username": "turbo", "password": "${SVN_PASSWORD}"}
    project.env = {"SVN_PASSWORD": PASSWORD}
    project.configure(repositories=[made.entry])
    return made


def hook(server, name, script):
    (server.path / "hooks" / name).write_text(f"#!/bin/sh\nPATH=/usr/bin:/bin\n{script}\n")
    (server.path / "hooks" / name).chmod(0o755)


def test_a_checkout_equals_the_sources_and_json_diffs(project, server, site):
    page, data = "<p>Café</p>\r\n".encode("latin-1"), b'{"a": 1,\n"b": 2}\n'
    tracks = [
        {"url": site.serve("/terms?b=2&a=1", page, content_type="text/html; charset=iso-8859-1")},
        {"name": "d", "data": site.serve("/p.json", data, content_type="application/json")},
    ]
    project.configure(*tracks, repositories=[server.entry])
    project.turbo("once")
    site.serve("/p.json", data.replace(b"2", b"3"), content_type="application/json")
    project.turbo("once")
    host = site.host.replace(":", "_")
    assert server.files() == {f"{host}/terms,a=1,b=2": page, f"{host}/p.json": data.replace(b"2", b"3")}
    assert '-"b": 2}\n+"b": 3}' in call("svn", "diff", "-c", "3", server.url)
    assert call("svn", "propget", "turbo:content-type", f"{server.url}/{host}/p.json") == "application/json\n"
    assert "\nContent-Type: application/json\nBytes: 17\nLines: 2\nDiff: +1/-1\n" in server.log()[-1][2]


def test_a_refused_password_fails_commit_alone_and_is_news_once(project, server, site):
    local = Repository("svn", project.root / "local")
    project.configure({"url": site.serve("/", "<p>One</p>")}, repositories=[server.entry, local.entry | {"name": "l"}])
    project.env = {"SVN_PASSWORD": "wrong password"}
    told = project.turbo("once", "--due", status=1).stderr
    assert "E170001" in told and told.count("\n") == 1 and "wrong password" not in told
    assert (local.revisions(), list(project.files())) == ([1], ["t.md"])
    assert project.turbo("commit", "--quiet", "--news", status=1).stderr == ""
    project.env = {}
    assert "SVN_PASSWORD is not set" in project.turbo("commit", "--quiet", "--news", status=1).stderr
    project.env = {"SVN_PASSWORD": PASSWORD}
    assert "r: recovered" in project.turbo("commit", "--quiet", "--news").stderr
    assert server.revisions() == [1]


def test_a_missing_folder_is_made_and_a_hook_lets_commits_be_dated(project, server, history):
    hook(server, "pre-revprop-change", "")
    address = server.entry["svn"].replace("//", "//turbo:${SVN_PASSWORD}@") + "/legal/my terms"
    project.configure(repositories=[{"name": "r", "svn": address}])
    line = history.add(b"one")
    project.turbo("commit")
    assert server.files() == {"legal/my terms/example.com/terms": b"one"}
    assert server.log()[-1][1] == line["time"]


@pytest.mark.parametrize("moment", ["pre-commit", "post-commit"])
def test_a_kill_in_mid_commit_repeats_nothing_and_no_process_shows_the_password(project, server, history, moment):
    for data in (b"one", b"two", b"three"):
        history.add(data)
    gate = project.root / "gate"
    os.mkfifo(gate)
    hook(server, moment, f"rm $0; cat {gate}")
    run = project.start("turbo-commit")
    with gate.open("w"):
        processes = call("ps", "-ww", "-eo", "pid,ppid,args").split("\n")
        (child,) = (line for line in processes if line.split()[1:2] == [str(run.pid)])
        assert "svnmucc" in child and "s3cret" not in child
        run.kill()
        os.kill(int(child.split()[0]), signal.SIGKILL)
    wait_for(lambda: call("svnlook", "youngest", server.path) == "1\n")
    project.turbo("commit")
    assert (server.revisions(), server.files()) == ([1, 2, 3], {"example.com/terms": b"three"})
    assert not any(b"s3cret" in path.read_bytes() for path in project.state.rglob("*") if path.is_file())
