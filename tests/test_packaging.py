"""turbo, installed outside the checkout. Its dependencies are borrowed from the tests' own environment."""

import configparser
import re
import shutil
import subprocess
import sys
import sysconfig

import pytest

from tests.support.project import ROOT
from tests.support.site import html

PIP = ["-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]


def test_every_executable_is_installed():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    modules = {stub.name: re.search(r"commands\.(\w+)", stub.read_text())[1] for stub in ROOT.glob("bin/turbo-*")}
    entry_points = dict(line.split(" = ") for line in setup["options.entry_points"]["console_scripts"].split("\n")[1:])
    assert entry_points == {name: f"turbo.commands._installed:{module}" for name, module in modules.items()}
    others = {path.name for path in ROOT.glob("bin/*")} - modules.keys()
    assert setup["options"]["scripts"].split() == sorted(f"bin/{name}" for name in others)


@pytest.mark.needs("git", "make")
@pytest.mark.parametrize("origin, folder", [("wheel", "my tools"), ("git", "home")])
def test_it_runs_its_main_job_through_a_symlink_under_cron(project, site, tmp_path, origin, folder):
    source, home = tmp_path / "source", tmp_path / folder
    shutil.copytree(
        ROOT, source, symlinks=True, ignore=shutil.ignore_patterns(".*", "tests", "build", "*.egg-info", "__pycache__")
    )
    if origin == "wheel":
        project.run(sys.executable, *PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, source)
        package = next(tmp_path.glob("*.whl"))
    else:
        project.shell(
            f"cd {source} && git init -q && git add . && git -c user.name=T -c user.email=t@example.com commit -qm T"
        )
        package = f"git+file://{source}"
    project.run(sys.executable, "-m", "venv", "--without-pip", home)
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    project.run(home / "bin/python", *PIP, "install", *OFFLINE, "--ignore-installed", package)
    shutil.rmtree(source)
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
