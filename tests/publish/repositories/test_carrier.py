"""Each revision exactly once, and nothing of anyone else's overwritten."""

import os
import shutil
import signal

import pytest

from tests.support.project import Project, wait_for
from tests.support.repositories import History, files_in
from turbo.publish.repositories.links import browse_url
from turbo.system import files

TERMS = "example.com/terms"


def test_what_someone_else_changed_holds_that_track_alone(project, repository, history):
    history.add(b"one")
    project.turbo("commit")
    repository.edit(TERMS, b"theirs")
    history.add(b"two")
    history.add(b"other", "https://example.com/other", "u")
    assert project.turbo("commit", status=1).stderr == (
        f"turbo-commit: r: someone else changed {TERMS}, so the track t waits at revision 2; "
        "revert that, or commit over it with `turbo commit --overwrite r`\n"
    )
    assert repository.files() == {TERMS: b"theirs", "example.com/other": b"other"}
    project.turbo("commit", "--overwrite", "r")
    assert (repository.revisions(), repository.files()[TERMS]) == ([1, 3, 2], b"two")


def test_other_files_a_revert_and_a_removal_are_no_conflict(project, repository, history):
    history.add(b"one")
    project.turbo("commit")
    for path, data in (("example.com/README", b"Ours"), (TERMS, b"theirs"), (TERMS, b"one")):
        repository.edit(path, data)
    history.add(b"two")
    project.turbo("commit")
    repository.edit(TERMS, None)
    history.add(b"three")
    history.add(None)
    project.turbo("commit")
    assert (repository.revisions(), repository.files()) == ([1, 2, 3, 4], {"example.com/README": b"Ours"})


def test_a_second_state_folder_is_someone_else_and_a_copy_is_not(project, repository, history, tmp_path):
    history.add(b"one")
    copy, second = Project(tmp_path / "copy"), Project(tmp_path / "second")
    shutil.copytree(project.root, copy.root, dirs_exist_ok=True)
    project.turbo("commit")
    assert copy.turbo("commit").stdout == "r: up to date\n"
    second.configure(repositories=[repository.entry])
    History(second.root).add(b"elsewhere", "https://example.com/other", "u")
    History(second.root).add(b"mine")
    assert f"someone else committed {TERMS}" in second.turbo("commit", status=1).stderr
    assert repository.files() == {TERMS: b"one", "example.com/other": b"elsewhere"}


def test_a_damaged_ledger_and_a_deleted_repository_are_made_again(project, repository, history):
    history.add(b"one")
    project.turbo("commit")
    (project.state / "repositories/r/ledger.sqlite").write_bytes(b"rubbish" * 1000)
    history.add(b"two")
    assert project.turbo("commit").stdout == "r: committed revision 2\n"
    repository.remove()
    assert project.turbo("commit").stdout == "r: committed 2 revisions, 1 to 2\n"
    assert repository.revisions() == [1, 2]


def test_private_tracks_go_only_where_they_are_named(project, repository, history):
    tracks = [{"url": "https://example.com/t"}, {"name": "p", "url": "https://example.com/p", "private": True}]
    history.add(b"before it was private", "https://example.com/p", "p")
    history.add(b"no longer configured", "https://example.com/gone", "gone", private=True)
    history.add(b"public")
    project.configure(*tracks, repositories=[repository.entry])
    project.turbo("commit")
    assert repository.revisions() == [3]
    history.add(b"by a visitor", "https://example.com/added", "_added/x")
    project.configure(*tracks, repositories=[repository.entry | {"tracks": ["t", "p"]}])
    project.turbo("commit")
    assert repository.revisions() == [3, 1]


def test_a_damaged_object_is_named_and_can_be_left_out(project, repository, history):
    name = history.add(b"one")["objects"]["source"]
    history.add(b"two")
    history.store.objects.path(name).write_bytes(b"rubbish")
    assert f"the object {name} is damaged" in project.turbo("commit", status=1).stderr
    history.store.objects.path(name).unlink()
    assert f"the object {name} is missing" in project.turbo("commit", status=1).stderr
    assert "left out revision 1" in project.turbo("commit", "--skip-damaged").stderr
    assert project.turbo("commit").stderr == ""
    assert repository.revisions() == [2]


@pytest.mark.parametrize("misses", [0, 2])
def test_a_purged_track_blocks_nothing_even_when_its_name_is_used_again(project, repository, site, misses):
    project.configure({"url": site.serve("/terms", "<p>Secret</p>")})
    project.turbo("once")
    site.serve("/terms", status=404)
    for _ in range(misses):  # so that no page is left to forget
        project.turbo("once", status=1)
    project.turbo("forget", "--purge", "t")
    project.configure({"url": site.serve("/terms", "<p>Open</p>")}, repositories=[repository.entry])
    project.turbo("once")
    assert (repository.revisions(), list(repository.files().values())) == ([3], [b"<p>Open</p>"])


def test_a_run_waits_for_the_lock_and_commits_what_came_meanwhile(project, repository, history):
    folder = project.state / "repositories/r"

    def is_queued():
        try:
            with files.locked(folder / "queue", wait=False):
                return False
        except BlockingIOError:
            return True

    with files.locked(folder / "lock"):
        waiting = project.start("turbo-commit")
        wait_for(is_queued)
        history.add(b"one")
        project.turbo("commit", "--news", "--quiet")
        assert not repository.path.exists()
    assert waiting.wait() == 0
    assert repository.revisions() == [1]


KILLS = {
    "svn": [("svnadmin", "create"), ("svnmucc", "put"), ("svnadmin", "setrevprop*-r 2")],
    "git": [("git", "init --quiet"), ("git", "fast-import"), ("git", "read-tree -m"), ("git", "update-ref")],
}


def interpose(project, program, script):
    """Put a script in a program's place; `$real` is the program."""
    path = project.root / "shims" / program
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/bash\nreal={shutil.which(program)}\n{script}\n")
    path.chmod(0o755)
    return path


def run_shimmed(project, *, status):
    return project.shell('PATH="$PWD/shims:$PATH" exec turbo-commit', status=status)


def test_a_kill_after_any_step_commits_each_revision_once(project, repository, history):
    lines = [history.add(data) for data in (b"one", b"two", b"three")]
    for program, words in KILLS[repository.kind]:
        shutil.rmtree(repository.path, ignore_errors=True)
        pattern = "*".join(f'"{part}"' for part in words.split("*"))
        before = "setrevprop" in words  # between a commit and its date
        act = "kill -9 $PPID; exit" if before else '"$real" "$@"; kill -9 $PPID; exit'
        shim = interpose(project, program, f'[[ "$*" == *{pattern}* ]] && {{ {act}; }}\nexec "$real" "$@"')
        run_shimmed(project, status=-signal.SIGKILL)
        shim.unlink()
        project.turbo("commit")
        assert (repository.revisions(), repository.files()) == ([1, 2, 3], {TERMS: b"three"})
        assert [time for _, time, _ in repository.log()] == [line["time"] for line in lines]


@pytest.mark.parametrize("repository", [pytest.param("git", marks=pytest.mark.needs("git"))], indirect=True)
def test_a_checkout_that_was_cut_off_is_finished(project, repository, history):
    history.add(b"one")
    project.turbo("commit")
    history.add(b"two")
    wreck = f"touch .git/index.lock; echo half >{TERMS}; kill -9 $PPID; exit"
    interpose(project, "git", f'[[ "$*" == *"read-tree -m"* ]] && {{ cd my*; {wreck}; }}\nexec "$real" "$@"')
    run_shimmed(project, status=-signal.SIGKILL)
    project.turbo("commit")
    assert (repository.revisions(), files_in(repository.path)) == ([1, 2], {TERMS: b"two"})


@pytest.mark.parametrize("ours", [b"two", None], ids=["a new version", "a removal"])
def test_a_commit_that_slips_in_just_before_ours_is_not_overwritten(project, repository, history, ours):
    history.add(b"one")
    project.turbo("commit")
    history.add(ours)
    os.mkfifo(project.root / "go")
    program, step = ("svnmucc", "") if repository.kind == "svn" else ("git", "fast-import")
    interpose(project, program, f'[[ "$*" == *{step}* ]] && read <go\nexec "$real" "$@"')
    run = project.start("bash", "-c", 'PATH="$PWD/shims:$PATH" exec turbo-commit')
    with (project.root / "go").open("w"):
        repository.edit(TERMS, b"theirs")
    assert "someone else changed" in run.communicate()[1]
    assert repository.files() == {TERMS: b"theirs"}


def test_a_link_names_the_commit_and_the_path(project, repository, history):
    entry = repository.entry | {"browse": "https://example.com/{commit}/{path}"}
    history.add(b"one", "https://example.com/a b")
    history.add(b"one", "https://example.com/a b")
    assert browse_url(project.state, entry, 1) is None
    project.turbo("commit")
    assert browse_url(project.state, entry, 1) == f"https://example.com/{repository.log()[0][0]}/example.com/a%20b"
    assert browse_url(project.state, entry, 2) is None
    assert browse_url(project.state, repository.entry, 1) is None
