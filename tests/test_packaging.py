"""turbo, installed outside the checkout. Its dependencies are borrowed from the tests' own environment."""

import configparser
import re
import signal
import subprocess

import pytest

from tests.support.installation import install, installed_wheel
from tests.support.project import PATIENCE, ROOT, wait_for
from tests.support.server import serve
from tests.support.site import html
from turbo import VERSION

pytestmark = pytest.mark.needs("git")


def test_every_executable_is_installed():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    modules = {stub.name: re.search(r"import (\w+)", stub.read_text())[1] for stub in ROOT.glob("bin/turbo-*")}
    entry_points = dict(line.split(" = ") for line in setup["options.entry_points"]["console_scripts"].split("\n")[1:])
    assert entry_points == {name: f"turbo.commands._start:{module}" for name, module in modules.items()}
    others = {path.name for path in ROOT.glob("bin/*")} - modules.keys()
    assert setup["options"]["scripts"].split() == sorted(f"bin/{name}" for name in others)


@pytest.fixture(scope="module", params=["wheel", "git"])
def home(request, tmp_path_factory):
    return installed_wheel() if request.param == "wheel" else install("git", tmp_path_factory.mktemp("git") / "home")


@pytest.fixture
def user(project, home):
    """A project that finds the installed commands, and not the checkout's."""
    project.env["PATH"] = f"{home / 'bin'}:/usr/bin:/bin"
    return project


def test_every_command_starts(user):
    for stub in ROOT.glob("bin/turbo-*"):
        assert user.run(stub.name, "--version").stdout == f"patchwork-turbo {VERSION}\n"


@pytest.mark.parametrize("command", ["run", "serve"])
def test_it_keeps_running_tracks_and_tells_an_edit(user, site, home, command):
    user.configure({"url": site.serve("/", html("Tea")), "every": "1m"})
    user.turbo("once")
    user.age(120)
    site.serve("/", html("Cake"))
    running = user.start("turbo", "run") if command == "run" else serve(user, "--run", home=home).process
    wait_for(lambda: running.poll() is not None or "Cake" in user.page()["text"])
    running.send_signal(signal.SIGTERM)
    stdout, stderr = running.communicate(timeout=PATIENCE)
    assert (running.returncode, stderr) == (0, "")
    assert '"Tea" → "Cake"' in stdout
    assert [line["change"] for line in user.journal()] == ["added", "changed"]


@pytest.mark.needs("mandoc")
def test_help_finds_the_installed_manual(user):
    assert "TURBO-ONCE(1)" in user.turbo("help", "once").stdout


@pytest.mark.needs("mandoc")
def test_help_finds_the_manual_of_an_editable_install(project, tmp_path):
    home = install("editable", tmp_path / "home")
    assert "TURBO-ONCE(1)" in project.run(home / "bin/turbo", "help", "once").stdout


@pytest.mark.needs("make")
def test_it_runs_its_main_job_through_a_symlink_under_cron(project, site, tmp_path, home):
    (packages,) = home.glob("lib/*/site-packages")
    (tmp_path / "link").symlink_to(home / "bin/patchwork-turbo")

    def cron(*words):
        bare = {"PATH": "/usr/bin:/bin", "LC_ALL": "C", "PYTHONTZPATH": ""}  # as on a system without time zones
        done = subprocess.run([tmp_path / "link", *words], cwd=project.root, env=bare, capture_output=True, check=False)
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout.decode()

    cron("init", "--makefile")
    for text in ("Café", "Thé"):
        project.configure({"url": site.serve("/", html(text))}, feeds={"folder": "site"}, timezone="Asia/Tokyo")
        told = cron("once")
    assert '"Café" → "Thé"' in told
    assert " JST: " in told
    project.run("make", "once")
    wanted = {path.relative_to(ROOT) for path in (ROOT / "turbo").rglob("*.*") if path.suffix not in (".pyc", ".md")}
    assert [path for path in wanted if not (packages / path).exists()] == []
    assert sorted(path.name for path in home.glob("share/man/*/*")) == sorted(
        path.name for path in ROOT.glob("man/*/*")
    )
