"""Go modules and manifests through `turbo once`."""

import re
import shutil

import pytest


@pytest.fixture
def module(project):
    root = project.root / "m"
    (root / "wire").mkdir(parents=True)
    (root / "go.mod").write_text("module example.com/m\n\nrequire example.com/a v1.0.0\n")
    (root / "m.go").write_text("package m\n\nfunc New() {}\n")
    (root / "wire/wire.go").write_text("package wire\n\nconst Version = 2\n")
    project.configure({"go": "./m"}, {"name": "deps", "deps": "m/go.mod"})
    project.turbo("once")
    assert list(project.files()) == ["deps.md", "t/index.md", "t/wire.md"]
    return root


def test_notes_name_declarations_and_versions(project, module):
    (module / "m.go").write_text("package m\n\nfunc New(n int) {}\n")
    (module / "go.mod").write_text("module example.com/m\n\nrequire example.com/a v1.1.0\n")
    project.turbo("once")
    assert project.page("t/index.md")["revision"].endswith("Breaking: changed func New.")
    assert project.page("deps.md")["revision"].endswith("Updated example.com/a v1.0.0 → v1.1.0.")


@pytest.mark.parametrize("how", ["deleted", "made a program"])
def test_a_package_that_goes_away_is_a_breaking_removal(project, module, how):
    if how == "deleted":
        shutil.rmtree(module / "wire")
    else:
        (module / "wire/wire.go").write_text("package main\n")
    assert "Breaking: removed package example.com/m/wire." in project.turbo("once", "t").stdout
    assert (project.turbo("once").stdout, "t/wire.md" in project.files()) == ("", False)


def test_a_file_that_does_not_parse_fails_its_package_only(project, module):
    (module / "wire/wire.go").write_text("package wire\n\nfunc Broken( {}\n")
    (module / "m.go").write_text("package m\n\nfunc New() {}\n\ntype Option int\n")
    done = project.turbo("once", status=1)
    assert ("wire.go" in done.stderr, "Added: type Option" in done.stdout) == (True, True)
    assert "Version" in project.page("t/wire.md")["text"]


def test_a_missing_module_removes_nothing(project, module):
    before = project.files()
    shutil.rmtree(module)
    for _ in range(2):
        project.turbo("once", status=1)
    assert project.files() == before


def test_a_track_that_changes_its_kind_loses_its_old_pages_without_news(project, module):
    project.configure({"deps": "m/go.mod"})
    assert project.turbo("once", "--due").stdout == ""
    assert list(project.files()) == ["deps.md", "t.md"]


def test_the_members_of_an_alias_are_no_news_when_they_are_first_read(project, module):
    (module / "m.go").write_text('package m\n\nimport "example.com/m/internal"\n\ntype T = internal.T\n')
    project.turbo("once")  # stores the body as an earlier release did, without the internal package
    (module / "internal").mkdir()
    (module / "internal/a.go").write_text("package internal\n\ntype T int\n\nfunc (T) Close() {}\n")
    project.turbo("once")
    assert project.page("t/index.md")["revision"].startswith("Converted again")
    (module / "internal/a.go").write_text("package internal\n\ntype T int\n")
    assert "Breaking: removed method T.Close." in project.turbo("once").stdout


@pytest.mark.parametrize("is_upgrade, cause", [(True, "rules"), (False, "source")])
def test_a_folder_that_go_mod_ignores_is_news_unless_an_earlier_release_read_it(project, module, is_upgrade, cause):
    (module / "go.mod").write_text("module example.com/m\n\nignore ./wire\n")
    if is_upgrade:
        state = project.state / "tracks/t.jsonl"
        state.write_text(re.sub(r'"settings": ?"\w+"', '"settings": "of an earlier release"', state.read_text()))
    project.turbo("once", "t")
    assert [(line["path"], line["cause"]) for line in project.journal()[3:]] == [("t/wire.md", cause)]
