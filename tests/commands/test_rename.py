import itertools
import shutil
import sys

import pytest

from tests.support.faults import SOAK, feed
from tests.support.project import Project, records
from tests.support.site import html
from tests.support.terms import edited, sitemap, terms

# Dies before the Nth file is replaced or written to; a write to the journal gets as far as the given line.
DYING = """
import itertools, os, sys
from turbo.commands.rename import main
steps, fatal, replace, write = itertools.count(), int(sys.argv.pop()), os.replace, os.write

def step():
    if next(steps) == fatal:
        os.kill(os.getpid(), 9)

def by_line(descriptor, data):
    if bytes(data[:12]) == b'{"revision":':
        step()
        data = bytes(data).splitlines(keepends=True)[0]
    return write(descriptor, data)

os.replace, os.write = lambda *paths: (step(), replace(*paths)), by_line
main()
"""


def news(project):
    return [line["path"] for line in project.journal() if line["cause"] == "source" and not line["baseline"]]


def test_the_history_follows_the_new_name(project, site):
    files = edited(project, site, terms(30), terms(7))
    project.turbo("rename", "t", "terms")
    project.turbo("rename", "t", "terms")
    assert project.files() == {"terms.md": files[1]}
    assert [line["revision"] for line in records(project.turbo("log", "terms", "--json").stdout)] == [4, 3, 2, 1]
    assert project.turbo("show", "terms", "-r", "1").stdout == files[0]
    assert "[-30-]{+7+}" in project.turbo("diff", "terms").stdout
    assert [block["revision"] for block in records(project.turbo("blame", "terms", "--json").stdout)] == [1, 1, 1, 2]
    site.serve("/terms", terms(1))
    project.turbo("once")
    assert news(project) == ["t.md", "terms.md"]
    project.turbo("rename", "terms", "t")
    assert len(records(project.turbo("log", "t", "--json").stdout)) == 7
    project.turbo("verify")


def test_validators_and_held_versions_are_carried_over(project, site):
    project.configure({"sitemap": sitemap(site, "a", "b"), "confirm": True})
    project.turbo("once")
    site.serve("/b", terms(1))
    project.turbo("once")
    project.turbo("rename", "t", "docs")
    assert project.turbo("status").stderr == ""
    project.turbo("once")
    assert [request.status for request in site.requests if request.path == "/a"] == [200, 304, 304]
    assert news(project) == ["docs/b.md"]


def test_only_the_names_change_in_the_configuration(project):
    text = (
        "# t is mine\r\nnotify:\r\n  - {{to: 'json://localhost', tracks: {1}}}\r\n"
        "repositories:\r\n  - name: t\r\n    git: t\r\n    tracks: [u, {1}]  # both\r\n"
        "tracks:\r\n  - name: {0} # é\r\n    doc: t\r\n  - {{name: u, doc: t}}\r\n"
    )
    (project.root / "turbo.yaml").write_bytes(text.format("'t'", "t").encode())
    project.turbo("rename", "t", "new")
    assert (project.root / "turbo.yaml").read_bytes() == text.format("new", "new").encode()


@pytest.mark.parametrize("has_run", [False, True])
def test_the_user_may_have_edited_the_name_already(project, site, has_run):
    files = edited(project, site, terms(30))
    project.configure(
        {"name": "new", "url": f"{site.url}/terms"}, repositories=[{"name": "r", "git": "r", "tracks": "t"}]
    )
    if has_run:
        project.configure({"name": "new", "url": f"{site.url}/terms"})
        project.turbo("once")
    project.turbo("rename", "t", "new")
    assert list(project.files()) == ["new.md"]
    assert project.turbo("show", "new", "-r", "1").stdout == files[0]
    assert project.turbo("verify").stdout == project.turbo("status").stderr == ""


def test_a_track_without_pages_keeps_its_past(project, site):
    files = edited(project, site, terms(30))
    project.turbo("forget", "t")
    project.turbo("rename", "t", "new")
    assert project.turbo("show", "new", "-r", "1").stdout == files[0]
    project.turbo("verify")


def test_refusals_change_nothing(project, site):
    edited(project, site, terms(30))
    project.configure({"url": site.url}, {"name": "u", "url": site.url})
    refusals = {"t U": "already has", "t ../x": "cannot name a file", "t T": "letter case", "x y": 'no track "x"'}
    for names, message in refusals.items():
        assert message in project.turbo("rename", *names.split(), status=2).stderr
    assert (list(project.files()), len(project.journal())) == (["t.md"], 1)


@pytest.mark.parametrize("kind, retried_first", [("sitemap", False), ("feed", False), ("feed", True)])
def test_killed_at_any_step_it_finishes_and_only_an_edit_is_news(project, site, tmp_path, kind, retried_first):
    project.configure({kind: sitemap(site, "a", "b") if kind == "sitemap" else feed(site, a="About a.", b="About b.")})
    project.turbo("once")
    site.serve("/b", html("Edited."))
    feed(site, a="About a.", b="Edited.")
    for step in itertools.count(0, 1 if SOAK > 1 or kind == "sitemap" else 3):
        copy = Project(shutil.copytree(project.root, tmp_path / str(step)))
        if copy.run(sys.executable, "-c", DYING, "t", "new", str(step), status=None).returncode == 0:
            break
        for command in (["once"], ["rename", "t", "new"])[:: -1 if retried_first else 1]:
            copy.turbo(*command)
        assert {path: copy.page(path)["text"] for path in copy.files()} == {
            "new/a.md": "About a.\n",
            "new/b.md": "Edited.\n",
        }
        assert news(copy) in (["t/b.md"], ["new/b.md"])
        copy.turbo("verify")
    assert step >= 10


def test_a_rename_that_was_given_up_takes_nothing_from_the_old_track(project, site):
    edited(project, site, terms(30))
    project.run(sys.executable, "-c", DYING, "t", "new", "1", status=-9)
    assert (project.state / "tracks/new.jsonl").exists()
    project.turbo("once")
    project.configure({"url": f"{site.url}/terms"}, {"name": "new", "url": f"{site.url}/terms"})
    project.turbo("once")
    assert (list(project.files()), news(project), len(project.journal())) == (["new.md", "t.md"], [], 2)
