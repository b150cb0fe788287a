"""What `turbo commit` says when it cannot work; tests/publish/repositories/ has the rest."""

import socket

import pytest

from tests.support.repositories import History, Repository

pytestmark = pytest.mark.needs("svn", "git")


def test_an_unknown_repository_gets_the_known_ones(project):
    project.configure()
    assert "has no `repositories`" in project.turbo("commit", status=2).stderr
    project.configure(repositories=[{"name": "mirror", "git": "./mirror"}])
    assert 'no repository "miror"; did you mean "mirror"?' in project.turbo("commit", "miror", status=2).stderr


def test_servers_that_hang_end_at_the_timeout_and_hold_nothing_back(project):
    History(project.root).add(b"one")
    local = Repository("git", project.root / "mirror")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        host = f"127.0.0.1:{silent.getsockname()[1]}"
        hanging = [{"name": "a", "svn": f"svn://{host}/x"}, {"name": "b", "git": f"http://{host}/x"}]
        project.configure(repositories=[*(one | {"timeout": "1s"} for one in hanging), local.entry])
        done = project.turbo("commit", status=1)
    assert sorted(done.stderr.splitlines()) == [
        f"turbo-commit: {name}: {program} did not finish within the timeout of 1s; the next run catches up"
        for name, program in (("a", "svn"), ("b", "git"))
    ]
    assert done.stdout == "r: committed revision 1\n"


@pytest.mark.parametrize("kind", ["svn", "git"])
def test_a_folder_with_other_things_in_it_is_left_alone(project, kind):
    (project.root / "papers").mkdir()
    (project.root / "papers/mine.txt").touch()
    project.configure(repositories=[{"name": "r", kind: "papers"}])
    assert "is neither empty nor a" in project.turbo("commit", status=1).stderr
    assert [path.name for path in (project.root / "papers").iterdir()] == ["mine.txt"]


def test_feed_items_and_local_files_have_their_places(project, site):
    item = "<item><title>One</title><link>https://example.com/one</link><description>Text</description></item>"
    feed = site.serve("/feed", f'<rss version="2.0"><channel>{item}</channel></rss>', content_type="text/xml")
    (project.root / "prices.csv").write_bytes(b"name,price\r\ntea,1\r\n")
    archive = Repository("svn", project.root / "archive")
    project.configure({"feed": feed}, {"name": "p", "data": "prices.csv"}, repositories=[archive.entry])
    project.turbo("once")
    assert archive.files() == {
        f"{site.host.replace(':', '_')}/feed/one.md": (project.out / "t/one.md").read_bytes(),
        "local/p/prices.csv": b"name,price\r\ntea,1\r\n",
    }
