"""A bug that one page meets costs no other page."""

import re

import pytest

from tests.support.site import html

BUG = """
import sys

if any(word.endswith("turbo-{stage}") for word in sys.orig_argv):
    import {module} as module

    sound = module.{function}
    module.{function} = lambda *given: [][0] if {sign!r} in repr(given) else sound(*given)
"""
PLACES = {
    "converter": {"stage": "convert", "module": "turbo.convert.formats", "function": "convert"},
    "comparison": {"stage": "diff-note", "module": "turbo.compare.judge.verdict", "function": "judge"},
}


def plant(project, folder, sign, **place):
    (folder / "sitecustomize.py").write_text(BUG.format(sign=sign, **place))
    project.env["PYTHONPATH"] = str(folder)


def track_two_pages(project, site, **settings):
    pages = [site.serve("/a", html("Tea")), site.serve("/b", html("Tea"))]
    sitemap = site.serve("/sitemap.txt", "\n".join(pages), content_type="text/plain")
    project.configure({"sitemap": sitemap, **settings}, {"name": "u", "url": site.serve("/u", html("Tea"))})
    project.turbo("once")
    for path in ("/b", "/u"):
        site.serve(path, html("Cake"))


@pytest.mark.parametrize("part", PLACES)
def test_a_bug_fails_its_page_alone_and_the_edit_is_told_once_it_is_mended(project, site, tmp_path, part):
    track_two_pages(project, site)
    site.serve("/a", html("Poison"))
    plant(project, tmp_path, "Poison", **PLACES[part])
    (line,) = project.turbo("once", status=1).stderr.splitlines()
    assert re.search(rf"/a: the {part} failed on it \(IndexError in \w+\.py:\d+: ", line)
    assert [project.page(path)["text"] for path in ("t/a.md", "t/b.md", "u.md")] == ["Tea\n", "Cake\n", "Cake\n"]
    del project.env["PYTHONPATH"]
    assert '"Tea" → "Poison"' in project.turbo("once").stdout


def test_a_bug_in_judging_a_removal_leaves_it_told(project, site, tmp_path):
    track_two_pages(project, site, when={"contains": "Coffee"})
    site.serve("/a", status=404)
    plant(project, tmp_path, "Tea", stage="write", module="turbo.compare", function="compare")
    project.turbo("once", status=1)
    done = project.turbo("once", status=None)
    assert "t/a.md: the comparison failed on it (IndexError" in done.stderr
    assert "t/a.md: Removed" in done.stdout
    assert "minor" not in done.stdout
    assert list(project.files()) == ["t/b.md", "u.md"]


def test_a_bug_in_quoting_an_edit_leaves_the_feeds_written(project, site, tmp_path):
    project.configure({"url": site.serve("/", html("Tea"))}, feeds={"folder": "site"})
    project.turbo("once")
    site.serve("/", html("Poison"))
    plant(project, tmp_path, "Poison", stage="publish", module="turbo.compare", function="compare")
    project.turbo("once")
    assert "The text of this change is not available." in (project.root / "site/all.xml").read_text("utf-8")
