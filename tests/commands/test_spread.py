"""`turbo once --on`, with a real sshd on loopback and two workers that have state folders of their own."""

import os
import re
import shutil
import socket
from pathlib import Path

import pytest

from tests.support.project import Project, wait_for
from tests.support.site import Site, html
from turbo.commands.spread import HOME, hosts_at_home, machine_for
from turbo.model.tracks import Track


def test_a_host_always_goes_to_the_same_machine():
    tracks = [Track("t", "url", f"https://h{n}.example/{path}", {}) for n in range(40) for path in "ab"]
    placed = [machine_for(track, ["one", "two"], set()) for track in tracks]
    assert placed[::2] == placed[1::2]
    assert placed == [machine_for(track, ["two", "one"], set()) for track in tracks]
    assert set(placed) == {"one", "two"}


@pytest.mark.parametrize(
    "address, settings",
    [
        ("./a.csv", {}),
        ("http://a/?k=${KEY}", {}),
        ("http://u:p@a/", {}),
        ("http://a/", {"headers": {}}),
        ("http://a/", {"via": []}),
    ],
)
def test_files_secrets_and_commands_stay_at_home_with_the_rest_of_their_host(address, settings):
    tracks = [Track("t", "data", address, settings), Track("u", "url", "http://a/other", {})]
    expected = [HOME, "one" if address.startswith(".") else HOME]
    assert [machine_for(track, ["one"], hosts_at_home(tracks)) for track in tracks] == expected


@pytest.fixture
def workers(project, tmp_path):
    """Their state folders, by the names under which ssh knows them."""
    for key in ("host", "user"):
        project.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / key)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)
    (tmp_path / "sshd").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {tmp_path}/host\nAuthorizedKeysFile {tmp_path}/user.pub\n"
        "PidFile none\nStrictModes no\nUsePAM no\nAcceptEnv TURBO_STATE\n"
    )
    states = {name: tmp_path / name for name in ("one", "two")}
    (tmp_path / "ssh").write_text(
        "".join(f"Host {name}\n SetEnv TURBO_STATE={state}\n" for name, state in states.items())
        + f"Host dead\n User nobody-at-all\nHost *\n HostName 127.0.0.1\n Port {port}\n IdentityFile {tmp_path}/user\n"
        f" UserKnownHostsFile {tmp_path}/known\n StrictHostKeyChecking no\n LogLevel ERROR\n"
    )
    log = tmp_path / "log"
    project.start(shutil.which("sshd", path="/usr/sbin:/usr/bin"), "-D", "-f", tmp_path / "sshd", "-E", log)
    wait_for(lambda: log.exists() and "listening" in log.read_text())
    project.env["PARALLEL_SSH"] = f"ssh -F {tmp_path}/ssh"
    return states


@pytest.fixture
def sites():
    """By the machine that gets each, for both pairs of machines that the tests use."""
    found, started = {}, []
    while len(found) < 2:
        started.append(site := Site())
        track = Track("t", "url", site.url, {})
        pair = tuple(machine_for(track, ["one", other], set()) for other in ("two", "dead"))
        if pair in (("one", "one"), ("two", "dead")):
            found[pair[0]] = site
    yield found
    for site in started:
        site.close()


def configure(project, sites, text):
    (project.root / "local.json").write_text(f'{{"text": "{text}"}}')
    page = sites["two"].serve("/page", html(text))
    project.configure(
        {"name": "a", "url": sites["one"].serve("/", html(text))},
        {"name": "b", "sitemap": sites["two"].serve("/sitemap.xml", f"<urlset><url><loc>{page}</loc></url></urlset>")},
        {"name": "c", "data": "local.json"},
    )


@pytest.mark.needs("parallel", "ssh", "sshd")
def test_out_equals_that_of_a_local_run(project, workers, sites, tmp_path):
    local = Project(tmp_path / "local")
    for text in ("Tea", "Cake"):
        configure(project, sites, text)
        configure(local, sites, text)
        local.turbo("once")
        done = project.turbo("once", "--on", "one,two")
        assert (done.stdout.count("\n"), done.stderr) == (3, "")
        timeless = [
            {path: re.sub(r"\d\d:\d\d", "", page) for path, page in one.files().items()} for one in (project, local)
        ]
        assert timeless[0] == timeless[1]
    for name, state in workers.items():
        assert [path.name for path in state.iterdir()] == ["hosts"]
        assert {path.name.partition("@")[0].removesuffix(".json") for path in (state / "hosts").iterdir()} == {
            sites[name].host.replace(":", "_")
        }


@pytest.mark.needs("parallel", "ssh", "sshd")
def test_a_dead_worker_fails_only_its_own_tracks(project, workers, sites):
    configure(project, sites, "Tea")
    project.turbo("once")
    configure(project, sites, "Cake")
    assert "dead: the worker failed" in project.turbo("once", "--on", "one,dead", status=1).stderr
    assert {path: "Cake" in page for path, page in project.files().items()} == {
        "a.md": True,
        "b/page.md": False,
        "c.md": True,
    }
