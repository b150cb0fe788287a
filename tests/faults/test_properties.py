"""What must hold for any text and any address, through the whole product."""

import html
import json
import random
import re
from pathlib import PurePosixPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from markdown_it import MarkdownIt

from tests.support import faults
from tests.support.faults import SOAK
from tests.support.fetching import urlset
from tests.support.project import Project
from tests.support.repositories import Repository
from tests.support.site import Answer
from turbo.model import repository_paths
from turbo.publish.repositories import message

ATOM = {"": "http://www.w3.org/2005/Atom"}
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
SIGNS = [
    *"\\`*_[]()<>#|~&!-+=.:\"'%é1",
    "&amp;",
    "<b>",
    "</p>",
    "]]>",
    "<!--",
    "---",
    "${HOME}",
    "{0}",
    "Path: x",
    "\n",
]
STEPS = [*"/aA.~ß ", "ss", "%2e%2e", "%2F", "%5C", "%00", "%0A", "%FF", ".md", ".html", ".git", "index", "?", "x" * 150]


def strings(chance, pieces, count):
    return sorted({"".join(chance.choices(pieces, k=chance.randint(1, 6))) for _ in range(count)})


def test_the_same_input_gives_the_same_bytes_in_any_process(project, site):
    faults.edited(project, site)
    stream = project.run("turbo-fetch", "--fresh", "--quiet").stdout
    results = []
    for seed in range(1 + SOAK):
        twin = faults.copy(project, f"twin-{seed}")
        twin.env = {"PYTHONHASHSEED": str(seed), "LC_ALL": ("C", "C.UTF-8")[seed % 2], "TZ": f"UTC-{seed % 12}"}
        done = twin.shell(f"turbo-convert --quiet --jobs {1 + seed % 3} | turbo-diff-note", input=stream)
        twin.run("turbo-write", input=done.stdout, status=1)
        objects = {path.name: path.read_bytes() for path in twin.state.glob("objects/*/*")}
        results.append((done.stdout, twin.files(), objects))
    assert faults.news(twin) == faults.NEWS and objects
    assert all(result == results[0] for result in results)


@pytest.mark.needs("git", "svn")
@pytest.mark.parametrize("seed", range(SOAK))
def test_no_two_sources_share_a_file_and_no_name_leaves_its_folder(tmp_path, site, seed):
    project, addresses = (
        Project(tmp_path / "a/b"),
        [f"{site.url}/{one}" for one in strings(random.Random(seed), STEPS, 25)],
    )
    site.answers = _Echo()
    site.serve("/sitemap.xml", urlset(*addresses))
    repositories = [Repository(kind, project.root / kind) for kind in ("git", "svn")]
    entries = [one.entry | {"name": one.kind} for one in repositories]
    project.configure({"sitemap": f"{site.url}/sitemap.xml", "robots": False}, repositories=entries)
    project.turbo("once")
    sources = {line["source"] for line in project.journal()}
    assert len(sources) > len(addresses) * 0.8
    assert {project.page(path)["source"] for path in project.files()} == sources
    for files, folder in (
        (project.files(), "t/"),
        *((one.files(), site.host.replace(":", "_")) for one in repositories),
    ):
        assert len({path.casefold() for path in files}) == len(files) == len(sources)
        assert all(path.startswith(folder) for path in files)
    outside = [path for path in tmp_path.rglob("*") if project.root not in path.parents]
    assert sorted(outside) == [project.root.parent, project.root]
    faults.assert_sound(project)


class _Echo(dict):
    """Answers for a site that has every page."""

    def get(self, path):
        return super().get(path) or Answer(f"The page at {path}".encode(), headers={"Content-Type": "text/plain"})


@settings(max_examples=200 * SOAK)
@given(st.lists(st.sampled_from([*STEPS, "..", "&", "=", "\ud800"]) | st.text(max_size=2), max_size=30).map("".join))
def test_a_repository_path_is_one_that_any_checkout_can_hold(rest):
    path = repository_paths.of_url(f"https://example.com/{rest}")
    host, *segments = path.split("/")
    assert host == "example.com" and str(PurePosixPath(path)) == path and len(path.encode()) < 1024
    assert all(re.fullmatch(r"[^.\x00-\x1f\\][^\x00-\x1f\\]*", one) and len(one.encode()) < 256 for one in segments)


@pytest.mark.needs("git")
@pytest.mark.parametrize("seed", range(SOAK))
def test_text_stays_text_in_pages_feeds_and_commits(project, site, seed):
    written = [f"a{signs}z" for signs in strings(random.Random(seed), SIGNS, 40)]
    repository = Repository("git", project.root / "git")
    project.configure({"feed": f"{site.url}/feed"}, repositories=[repository.entry], feeds={"folder": "site"})
    for edition in (["Tea"] * len(written), written):
        items = [
            {"id": str(at), "title": title, "content_html": f"<p>{html.escape(text)}</p>"}
            for at, (title, text) in enumerate(zip(written, edition, strict=True))
        ]
        site.serve("/feed", json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": items}))
        project.turbo("once")
    lines = project.journal()[len(written) :]
    messages = {message.read(text).revision: text for *_, text in repository.log()}
    entries = etree.parse(project.root / "site/all.xml").findall("entry", ATOM)[::-1]
    assert len(lines) == len(entries) == len(written)
    for line, entry in zip(lines, entries, strict=True):
        text, page = " ".join(written[int(line["key"])].split()), project.page(line["path"])
        assert page["title"] == text and page["detail"] == line["detail"] == f'"Tea" → "{text}"'
        assert shape(MARKDOWN.render(page["text"])) == ({"p"}, text)
        assert entry.findtext("title", None, ATOM).startswith(f"{text}: ")
        tags, shown = shape(entry.findtext("content", None, ATOM))
        assert tags <= {"p", "blockquote", "del", "ins", "a"} and shown.count(text) == 2
        assert f"\nDetail: {line['detail']}\n" in messages[line["revision"]]
        assert message.read(messages[line["revision"]]).path.endswith(line["path"].removeprefix("t"))


def shape(markup):
    body = etree.HTML(markup).find("body")
    return {element.tag for element in body.iterdescendants()}, " ".join("".join(body.itertext()).split())
