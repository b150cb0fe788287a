"""Folders that may be read and not written, by the system's own permissions."""

import os
from contextlib import contextmanager

import pytest

from tests.support import faults
from tests.support.site import html
from tests.support.terms import sitemap

# Root obeys permissions like anyone else once it lacks these.
CAPABILITIES = "-dac_override,-dac_read_search,-fowner"
OBEYING = ["setpriv", f"--bounding-set={CAPABILITIES}", f"--inh-caps={CAPABILITIES}"] if os.geteuid() == 0 else []

pytestmark = pytest.mark.needs(*OBEYING[:1])


@contextmanager
def read_only(project, folder):
    project.run("chmod", "-R", "a-w", folder)
    try:
        yield lambda *words, **options: project.run(*OBEYING, "turbo", *words, **options)
    finally:
        project.run("chmod", "-R", "u+w", folder)


@pytest.fixture
def edited(project, site):
    """The next run has a page to add, one to change and one to remove."""
    project.configure({"sitemap": sitemap(site, "a", "b")})
    project.turbo("once")
    sitemap(site, "a", "c")
    site.serve("/a", html("Edited"))
    return [("t/a.md", "changed"), ("t/b.md", "removed"), ("t/c.md", "added")]


def test_out(project, edited):
    before = project.files()
    with read_only(project, project.out) as turbo:
        for _ in range(2):
            (line,) = turbo("once", status=1).stderr.splitlines()
            assert "Permission denied" in line
        assert (project.files(), sorted(faults.told(project))) == (before, edited)
    done = project.turbo("once")
    assert (done.stdout, done.stderr, sorted(faults.told(project))) == ("", "", edited)
    faults.assert_sound(project)


def test_the_state_folder(project, edited):
    before = project.files()
    with read_only(project, project.state) as turbo:
        for command in (["once"], ["forget", "t"], ["rename", "t", "u"]):
            (line,) = turbo(*command, status=1).stderr.splitlines()
            assert "Permission denied" in line
        assert (project.files(), faults.told(project)) == (before, [])
        assert turbo("show", "t/a").stdout == before["t/a.md"]
        for command in ("log", "status", "verify"):
            assert turbo(command).stderr == ""
    project.turbo("once")
    assert sorted(faults.told(project)) == edited
    faults.assert_sound(project)
