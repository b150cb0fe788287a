import gzip
import sys

from tests.support.project import wait_for
from tests.support.site import html
from tests.support.terms import edited, sitemap, terms

HOLDER = """
import sys
from pathlib import Path
from turbo.store.locks import Locks
print(Locks(Path(".turbo")).take(sys.argv[1]), flush=True)
sys.stdin.read()
"""


def stored(project):
    return b"".join(gzip.decompress(path.read_bytes()) for path in project.state.rglob("*.gz"))


def hold(project, name):
    holder = project.start(sys.executable, "-c", HOLDER, name, stdin=-1)
    assert holder.stdout.readline() == "True\n"
    return holder


def test_pages_go_and_the_history_stays(project, site):
    url = sitemap(site, "a", "b")
    project.configure({"sitemap": url})
    project.turbo("once")
    project.configure()
    project.turbo("forget", "t")
    assert project.files() == {}
    assert [(line["change"], line["cause"]) for line in project.journal()[2:]] == [("removed", "rules")] * 2
    assert "About" in project.turbo("show", "t", "-r", "1").stdout
    assert project.turbo("status").stderr == project.turbo("verify").stdout == ""
    project.configure({"sitemap": url})
    project.turbo("once")
    assert [line["baseline"] for line in project.journal()[4:]] == [True, True]


def test_purging_spares_what_another_track_needs(project, site):
    other = {"name": "other", "url": site.serve("/copy", terms(30))}
    edited(project, site, terms(30), html("A secret."))
    project.configure({"url": f"{site.url}/terms", "confirm": True}, other)
    site.serve("/terms", html("A secret that is held back."))
    project.turbo("once")
    assert b"secret that is held" in stored(project)
    project.configure(other)
    project.turbo("forget", "t", "--purge")
    assert b"secret" not in stored(project)
    assert project.turbo("show", "other", "--source").stdout == terms(30)
    assert "purged" in project.turbo("show", "t", "-r", "2", status=1).stderr
    project.turbo("verify")
    for path in project.state.rglob("*.gz"):
        path.unlink()
    assert project.turbo("verify", status=1).stdout.count("of other.md needs it") == 3


def test_purging_waits_for_every_run(project, site):
    edited(project, site, html("A secret."))
    holder = hold(project, "other")
    purge = project.start("turbo", "forget", "t", "--purge")
    wait_for(lambda: not project.files())
    project.turbo("verify")
    assert (purge.poll(), b"secret" in stored(project)) == (None, True)
    holder.stdin.close()
    assert (purge.wait(), stored(project)) == (0, b"")
    assert "still configured" in purge.stderr.read()


def test_a_running_or_unknown_track_is_left_alone(project, site):
    edited(project, site, terms(30))
    hold(project, "t")
    assert "being read by a run" in project.turbo("forget", "t", status=1).stderr
    assert 'no track "../t"' in project.turbo("forget", "../t", status=2).stderr
    assert list(project.files()) == ["t.md"]
