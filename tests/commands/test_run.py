import os
import signal

import pytest

from tests.support.project import PATIENCE, wait_for
from tests.support.site import html


def stop(process):
    process.send_signal(signal.SIGTERM)
    stdout, stderr = process.communicate(timeout=PATIENCE)
    with pytest.raises(ProcessLookupError):  # no stage is left in its group
        os.killpg(process.pid, 0)
    return process.returncode, stdout, stderr


def test_a_slow_track_holds_up_none_that_becomes_due(project, site, other_site):
    quick = {"url": site.serve("/", html("Tea")), "every": "1m"}
    project.configure(quick, {"name": "slow", "url": other_site.serve("/", html("Slow"))})
    project.turbo("once", "t")
    project.age(56)
    site.serve("/", html("Cake"))
    asked, _ = other_site.hold("/")
    running = project.start("turbo", "run")
    assert asked.wait(PATIENCE)
    assert '"Tea" → "Cake"' in running.stdout.readline()
    assert stop(running) == (0, "", "")
    assert (list(project.files()), other_site.paths()) == (["t.md"], ["/"])


def test_an_edit_is_noticed_and_a_broken_one_leaves_the_last_good_in_force(project, site):
    first = {"url": site.serve("/", html("Tea")), "every": "1m"}
    project.configure(first)
    project.turbo("once")
    project.age(54)
    site.serve("/", html("Cake"))
    added = {"name": "u", "url": site.serve("/u", html("Jam"))}
    project.configure(first, added)
    running = project.start("turbo", "run")
    wait_for((project.out / "u.md").exists)
    project.configure(first | {"evry": "1h"})
    assert 'unknown key "evry"' in running.stderr.readline()
    assert '"Tea" → "Cake"' in running.stdout.readline()
    project.configure(first, added | {"name": "v"})
    wait_for((project.out / "v.md").exists)
    assert stop(running)[0] == 0


@pytest.mark.parametrize("command, status", [("run", 0), ("once", 143)])
def test_a_signal_loses_no_finished_page(project, site, command, status):
    pages = "".join(f"<url><loc>{site.serve(f'/{n}', html(f'Page {n}'))}</loc></url>" for n in range(5))
    project.configure({"sitemap": site.serve("/sitemap.xml", f"<urlset>{pages}</urlset>")})
    asked, _ = site.hold("/3")
    running = project.start("turbo", command)
    assert asked.wait(PATIENCE)
    assert stop(running)[::2] == (status, "")
    assert list(project.files()) == ["t/0.md", "t/1.md", "t/2.md"]


def test_a_wrong_configuration_stops_it_at_once(project):
    project.configure({"url": "http://127.0.0.1:1/", "select": "p["})
    assert "line 6" in project.turbo("run", status=2).stderr
