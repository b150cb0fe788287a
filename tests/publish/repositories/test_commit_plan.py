"""Where versions go, in real repositories of both kinds."""

import shutil

from tests.support.repositories import call

SITE = "https://example.com"


def commit(project, repository, revisions, files):
    """Also shows that all of it can be learned again from the repository alone."""
    project.turbo("commit")
    shutil.rmtree(project.state / "repositories")
    assert project.turbo("commit").stdout == "r: up to date\n"
    assert repository.revisions() == revisions
    assert repository.files() == {f"example.com/{path}": data for path, data in files.items()}


def test_a_file_makes_room_for_a_folder_of_its_name(project, repository, history):
    for track, path in (("a", "/a"), ("b", "/a/b"), ("c", "/c/d"), ("d", "/c"), ("e", "/e"), ("f", "/e/")):
        history.add(track.encode(), SITE + path, track)
    files = {"a/index": b"a", "a/b": b"b", "c/d": b"c", "c/index": b"d", "e/index~e": b"e", "e/index": b"f"}
    commit(project, repository, [1, 2, 3, 4, 5, 6], files)
    history.add(b"again", SITE + "/a", "a")
    history.add(None, SITE + "/e", "e")
    del files["e/index~e"]
    commit(project, repository, [1, 2, 3, 4, 5, 6, 7, 8], files | {"a/index": b"again"})


def test_the_first_track_owns_a_path_whatever_its_letter_case(project, repository, history):
    history.add(b"one")
    history.add(b"two", track="_added/u")
    history.add(b"three", SITE + "/Terms", "v")
    history.add(None)
    history.add(b"four", track="_added/u")
    commit(project, repository, [1, 2, 3, 4, 5], {"terms~_added+u": b"four", "Terms~v": b"three"})


def test_a_changed_url_is_a_move_that_leaves_no_empty_folder(project, repository, history):
    history.add(b"same\n", SITE + "/old/deep/terms")
    history.add(b"same\n", SITE + "/new")
    history.add(b"same\n", SITE + "/new/terms")
    commit(project, repository, [1, 2, 3], {"new/terms": b"same\n"})
    checkout = repository.checkout()
    assert not (checkout / "example.com/old").exists()
    follow = ["--follow"] * (repository.kind == "git")
    assert call(repository.kind, "log", *follow, "example.com/new/terms", cwd=checkout).count("Turbo-Revision") == 3


def test_a_revision_that_changes_nothing_stored_makes_no_commit(project, repository, history):
    history.add(b"one")
    history.add(b"one", cause="rules")
    history.add(b"one", type="text/plain")
    history.add(b"two", type="text/plain")
    commit(project, repository, [1, 3, 4] if repository.kind == "svn" else [1, 4], {"terms": b"two"})


def test_odd_addresses_survive_a_checkout(project, repository, history):
    names = {
        "/.git/config": "%2Egit/config",
        "/.svn/x": "%2Esvn/x",
        "/a@b c/ü%20@": "a@b c/ü @",
        "/-r?b=2&a=%22x%22": "-r,a=%22x%22,b=2",
        "/100%25/a%2Fb%0A": "100%25/a%2Fb%0A",
    }
    for number, path in enumerate(names):
        history.add(path.encode(), SITE + path, f"t{number}", "no type", note="Änderung\r\nTurbo-Revision: 9\0")
    project.env = {"LC_ALL": "C"}
    commit(project, repository, [1, 2, 3, 4, 5], {name: path.encode() for path, name in names.items()})


def test_captures_lead_up_to_the_page_and_late_ones_stand_aside(project, repository, history):
    history.add(b"2010", cause="archive", time="2010-01-02T03:04:05Z")
    history.add(b"today")
    history.add(b"2005", cause="archive", time="2005-01-02T03:04:05Z")
    project.turbo("commit")
    shutil.rmtree(project.state / "repositories")
    history.add(b"2006", cause="archive", time="2006-01-02T03:04:05Z")
    project.turbo("commit")
    assert repository.files() == {"example.com/terms": b"today", "_archive/example.com/terms": b"2006"}
    assert [time for _, time, _ in repository.log()] == [line["time"] for line in project.journal()]


def test_a_renamed_track_keeps_its_file(project, repository, site):
    url, path = site.serve("/terms", "<p>One</p>"), f"{site.host.replace(':', '_')}/terms"
    pages = type(repository)(repository.kind, project.root / "pages")
    entries = [repository.entry | {"tracks": ["t"]}, pages.entry | {"name": "pages", "store": "markdown"}]
    project.configure({"url": url}, repositories=entries)
    project.turbo("once")
    project.turbo("rename", "t", "u")
    project.turbo("commit")
    assert pages.files() == {"u.md": (project.out / "u.md").read_bytes()}
    assert 'Moved: ["t.md", "u.md"]' in pages.log()[-1][2]
    shutil.rmtree(project.state / "repositories")
    site.serve("/terms", "<p>Two</p>")
    project.turbo("once")
    assert (repository.revisions(), repository.files()) == ([1, 4], {path: b"<p>Two</p>"})
    assert (pages.revisions(), list(pages.files())) == ([1, 3, 4], ["u.md"])


def test_a_run_before_the_rename_leaves_no_second_file(project, repository, history):
    history.add(b"old")
    history.add(b"new", track="u")
    history.add(None, renamed_to="u.md")
    commit(project, repository, [1, 2, 3], {"terms": b"new"})
    history.add(b"newer", track="u")
    commit(project, repository, [1, 2, 3, 4], {"terms": b"newer"})


def test_a_name_that_never_had_a_commit_gets_none_later(project, repository, history):
    history.add(b"one")
    for old, new in ("tu", "uv"):
        history.add(None, track=old, renamed_to=f"{new}.md")
        history.add(b"one", track=new, renamed_from=f"{old}.md")
    history.add(b"two", track="v")
    commit(project, repository, [1, 6], {"terms": b"two"})


def test_a_page_may_move_below_another_pages_file(project, repository, history):
    history.add(b"one", SITE + "/a")
    history.add(b"two", SITE + "/b", "u")
    history.add(b"two", SITE + "/a/b", "u")
    commit(project, repository, [1, 2, 3], {"a/index": b"one", "a/b": b"two"})
