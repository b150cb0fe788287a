import os

import pytest

from tests.support.fetching import fetch_all
from tests.support.site import html


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def listing(folder, **settings):
    return fetch_all(str(folder), "files", **settings)[0].get("listing")


def told(project):
    return [(line["path"], line["change"], line["cause"]) for line in project.journal() if not line["baseline"]]


def test_each_file_is_a_page_that_comes_changes_and_goes(project):
    files = {"terms.md": "# Terms\n\nNotice is 30 days.", "a/index.html": html("Tea"), "b.csv": "plan,fee\npro,5\n"}
    docs = write(project.root / "docs", files | {"late.txt": ""})
    project.configure({"files": "./docs"})
    project.turbo("once")
    assert list(project.files()) == ["t/a/index.md", "t/b.md", "t/terms.md"]
    assert project.page("t/terms.md")["source"] == "./docs/terms.md"
    assert project.turbo("once").stdout == ""
    write(docs, {"terms.md": "# Terms\n\nNotice is 7 days.", "late.txt": "Now"})
    (docs / "b.csv").unlink()
    assert "1 block changed" in project.turbo("once").stdout
    assert told(project) == [
        ("t/late.md", "added", "source"),
        ("t/terms.md", "changed", "source"),
        ("t/b.md", "removed", "source"),
    ]


def test_a_missing_or_empty_folder_fails_and_removes_nothing(project):
    docs = write(project.root / "docs", {"a.md": "Tea"})
    project.configure({"files": "docs"})
    project.turbo("once")
    docs.rename(project.root / "away")
    for _ in range(3):
        assert "No such file" in project.turbo("once", status=1).stderr
    docs.mkdir()
    assert "holds no files" in project.turbo("once", status=1).stderr
    assert list(project.files()) == ["t/a.md"] and not told(project)


def test_an_edit_to_the_track_is_no_news(project):
    write(project.root, {"docs/a.md": "Tea", "docs/drafts/b.md": "Cake", "other/a.md": "Milk"})
    for keys in ({"exclude": "drafts/"}, {}, {"include": "/a.*"}, {"files": "other"}):
        project.configure({"files": "docs", **keys})
        project.turbo("once")
    assert told(project) == [
        ("t/drafts/b.md", "added", "rules"),
        ("t/drafts/b.md", "removed", "rules"),
        ("t/a.md", "changed", "rules"),
    ]


@pytest.mark.needs("git")
def test_what_turbo_writes_is_never_tracked(project):
    write(project.root, {"a.md": "Tea", "b/a.md": "Cake", ".git/HEAD": "ref", "b/.git": "gitdir: x"})
    (project.root / "page.md").symlink_to("out/t/a.md")
    project.configure({"files": "."}, feeds={"folder": "site"}, repositories=[{"name": "r", "git": "./mirror"}])
    project.turbo("once")
    assert project.turbo("once").stdout == "" and list(project.files()) == ["t/a.md", "t/b/a.md"]
    assert project.shell("git -C mirror ls-tree -r --name-only HEAD local").stdout.split() == [
        "local/t/a.md",
        "local/t/b/a.md",
    ]
    project.configure({"files": "out/t"})
    assert "cannot be tracked" in project.turbo("once", status=1).stderr


def test_a_folder_can_be_tuned_and_a_local_page_added_with_a_selector(project):
    write(project.root, {"docs/a.html": html("Tea", "<div id=fee><p>Five euros</div>")})
    project.configure({"files": "docs"})
    project.turbo("tune", "t")
    shown = project.turbo("add", "docs/a.html", "--select", "#fee > p").stdout
    assert "Five euros" in shown and "Tea" not in shown


def test_a_name_may_be_any_bytes(project):
    write(project.root / "docs", {os.fsdecode(b"caf\xe9.md"): "Tea", "a\nb.md": "Cake"})
    project.configure({"files": "docs"})
    project.turbo("once")
    assert project.turbo("once").stdout == "" and len(project.files()) == 2


def test_no_link_leads_out_of_the_folder(tmp_path):
    write(tmp_path, {"docs/a.md": "Tea", "docs-old/b.md": "Cake"})
    links = {"in.md": "a.md", "out.md": "../docs-old/b.md", "out": "../docs-old", "self": ".", "loop": "loop", "x": "y"}
    for name, target in links.items():
        (tmp_path / "docs" / name).symlink_to(target)
    os.mkfifo(tmp_path / "docs/pipe")
    assert listing(tmp_path / "docs") == ["a.md", "in.md"]


def test_include_and_exclude_choose_by_the_path_within_the_folder(tmp_path):
    write(tmp_path, dict.fromkeys(["a.md", "b.txt", "contracts/c.md", "contracts/old/d.md"], "Tea"))
    assert listing(tmp_path, include=["*.md"], exclude=["/contracts/old/"]) == ["a.md", "contracts/c.md"]
    assert listing(tmp_path / "b.txt") == ["b.txt"]


def test_a_folder_that_cannot_be_listed_leaves_the_listing_incomplete(tmp_path, monkeypatch):
    write(tmp_path, {"a.md": "Tea", "locked/b.md": "Cake"})
    scandir = os.scandir

    def refusing(path):  # permissions do not bind root
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    opening, source, end = fetch_all(str(tmp_path), "files")
    assert not opening["complete"] and source["body"] == "Tea" and end["error"].endswith("locked: Permission denied")
    assert fetch_all(str(tmp_path), "files", exclude=["locked/"])[0]["complete"]


def test_a_track_added_through_the_web_lists_no_folder(tmp_path):
    opening, end = fetch_all(str(write(tmp_path, {"a.md": "Tea"})), "files", added=True)
    assert "listing" not in opening and "may neither read a file" in end["error"]


HIDDEN = {
    "by default": ([], ["a.md", "prod.env"]),
    "a star is no dot": (["*"], ["a.md", "prod.env"]),
    "nor is a suffix": (["*.env", "env", ".md"], ["a.md", "prod.env"]),
    "a file": (["/.env"], [".env"]),
    "files at any depth": (["*/.env*"], [".env", ".env.local", "b/.env"]),
    "a folder, without what is hidden in it": (["/.github/"], [".github/a.md", ".github/ci.yml"]),
    "another pattern does not widen it": (["/.github/*.yml", "*.md"], [".github/ci.yml", "a.md"]),
    "a hidden file in a hidden folder": (["/.github/.env"], [".github/.env"]),
}


@pytest.mark.parametrize("include, listed", HIDDEN.values(), ids=HIDDEN)
def test_a_hidden_file_is_read_only_if_include_spells_its_dot(tmp_path, include, listed):
    names = ["a.md", "prod.env", ".env", ".env.local", "b/.env", ".github/a.md", ".github/ci.yml", ".github/.env"]
    write(tmp_path, dict.fromkeys(names, "Tea"))
    (tmp_path / "link.md").symlink_to(".env")
    assert listing(tmp_path, include=include) == listed


def test_a_track_may_name_a_hidden_file_or_folder(tmp_path):
    write(tmp_path, dict.fromkeys([".config/a.md", ".config/.env"], "Tea"))
    assert listing(tmp_path / ".config") == ["a.md"]
    assert listing(tmp_path / ".config/.env") == [".env"]
