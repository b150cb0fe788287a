"""git: a local folder that the user works in, and a remote behind a password."""

import base64
import os
import subprocess

import pytest

from tests.support.repositories import PASSWORD, Repository, call, files_in
from tests.support.site import Answer

pytestmark = pytest.mark.needs("git")

TERMS = "example.com/terms"


@pytest.fixture
def local(project):
    made = Repository("git", project.root / "mirror")
    project.configure(repositories=[made.entry])
    return made


@pytest.fixture
def remote(project, site, tmp_path):
    """Served by git's own CGI program."""
    made = Repository("git", tmp_path / "served.git")
    call("git", "init", "--bare", "--initial-branch=trunk", made.path)

    def answer(handler):
        asked = handler.asked
        if asked.headers.get("authorization") != "Basic " + base64.b64encode(f"turbo:{PASSWORD}".encode()).decode():
            return Answer(b"", 401, {"WWW-Authenticate": 'Basic realm="git"'})
        path, _, query = asked.path.partition("?")
        cgi = {
            "PATH": os.environ["PATH"], "GIT_PROJECT_ROOT": str(tmp_path), "GIT_HTTP_EXPORT_ALL": "1",
            "REMOTE_USER": "turbo", "REQUEST_METHOD": asked.method, "PATH_INFO": path, "QUERY_STRING": query,
            "CONTENT_TYPE": asked.headers.get("content-type", ""),
            "GIT_PROTOCOL": asked.headers.get("git-protocol", ""),
        }  # fmt: skip
        output = subprocess.check_output(["git", "http-backend"], input=asked.body, env=cgi)
        head, _, body = output.partition(b"\r\n\r\n")
        return Answer(body, 200, dict(line.split(": ", 1) for line in head.decode().split("\r\n")))

    for path in ("info/refs?*", "git-upload-pack", "git-receive-pack"):
        site.answers[f"/served.git/{path}"] = answer
    made.entry = {"name": "r", "git": f"{site.url}/served.git", "username": "turbo", "password": "${TOKEN}"}
    project.configure(repositories=[made.entry])
    project.env = {"TOKEN": PASSWORD}
    return made


def test_the_users_configuration_and_hooks_break_nothing(project, local, history):
    home = project.root / "home"
    home.mkdir()
    (home / ".gitconfig").write_text("[commit]\ngpgsign=true\n[core]\nautocrlf=true\n[user]\nuseConfigOnly=true\n")
    project.env = {"HOME": str(home), "GIT_DIR": str(home), "GIT_INDEX_FILE": str(home / "index")}
    history.add(b"one\n")
    project.turbo("commit")
    (local.path / ".git/hooks").mkdir()
    (local.path / ".git/hooks/reference-transaction").write_text("#!/bin/sh\nexit 1\n")
    (local.path / ".git/hooks/reference-transaction").chmod(0o755)
    history.add(b"two\n")
    project.turbo("commit")
    assert files_in(local.path) == {TERMS: b"two\n"}
    assert call("git", "status", "--porcelain", cwd=local.path) == ""
    assert call("git", "log", "--format=%(trailers:key=Diff,valueonly)", cwd=local.path).split() == ["+1/-1", "+1/-0"]


def test_uncommitted_work_is_kept(project, local, history):
    history.add(b"one")
    project.turbo("commit")
    (local.path / TERMS).write_bytes(b"my notes")
    history.add(b"two")
    assert "uncommitted work" in project.turbo("commit", status=1).stderr
    assert (local.revisions(), files_in(local.path)) == ([1], {TERMS: b"my notes"})
    call("git", "restore", ".", cwd=local.path)
    project.turbo("commit")
    assert (local.revisions(), files_in(local.path)) == ([1, 2], {TERMS: b"two"})


def test_the_user_may_look_at_an_old_commit_or_reset_the_branch(project, local, history):
    history.add(b"one")
    history.add(b"two")
    project.turbo("commit")
    call("git", "checkout", "HEAD~", cwd=local.path)
    history.add(b"three")
    project.turbo("commit")
    assert files_in(local.path) == {TERMS: b"one"}
    call("git", "checkout", "main", cwd=local.path)
    call("git", "reset", "--hard", "HEAD~2", cwd=local.path)
    assert project.turbo("commit").stdout == "r: committed 2 revisions, 2 to 3\n"


def test_a_remote_gets_commits_on_top_of_other_peoples(project, remote, history):
    history.add(b"one")
    project.turbo("commit")
    remote.edit("README", b"Ours")
    history.add(b"two")
    project.turbo("commit")
    assert (remote.revisions(), remote.files()) == ([1, 2], {TERMS: b"two", "README": b"Ours"})
    assert not any(b"s3cret" in path.read_bytes() for path in project.state.rglob("*") if path.is_file())


def test_a_refused_password_or_push_is_caught_up_with(project, remote, history):
    project.configure(repositories=[{"name": "r", "git": remote.entry["git"].replace("//", "//turbo:${TOKEN}@")}])
    history.add(b"one")
    project.env = {"TOKEN": "wrong-token"}
    told = project.turbo("commit", status=1).stderr
    assert "Authentication failed" in told and "wrong-token" not in told and told.count("\n") == 1
    project.env = {"TOKEN": PASSWORD}
    hook = remote.path / "hooks/pre-receive"
    hook.write_text("#!/bin/sh\necho closed today; exit 1\n")
    hook.chmod(0o755)
    assert "closed today" in project.turbo("commit", status=1).stderr
    hook.unlink()
    project.turbo("commit")
    assert remote.revisions() == [1]
