import time

from tests.support.project import records
from tests.support.site import html
from turbo.commands import status
from turbo.system import clock


def test_each_track_has_its_pages_outcome_and_next_run(project, site):
    tracks = [
        {"name": "good", "url": site.serve("/", html("Tea")), "every": "2h"},
        {"name": "bad", "url": site.serve("/bad", status=500)},
        {"name": "off", "url": site.url, "paused": True},
    ]
    project.configure(*tracks)
    project.turbo("once", status=1)
    good, bad, off = records(project.turbo("status", "--json").stdout)
    assert (good["pages"], good["outcome"], good["last_change"]) == (1, "ok", project.journal()[0]["time"])
    assert clock.seconds(good["next_run"]) - clock.seconds(good["last_run"]) == 7200
    assert 900 <= clock.seconds(bad["next_run"]) - clock.seconds(bad["last_run"]) < 1800
    assert (off["next_run"], off["outcome"]) == (None, None)
    rows = project.turbo("status").stdout.splitlines()
    assert ("failed: HTTP 500" in rows[2], "paused" in rows[3]) == (True, True)


def test_a_track_that_has_not_run_for_long_is_overdue(project, site, monkeypatch, capsys):
    project.configure({"url": site.serve("/", html("Tea")), "every": "2h"})
    project.turbo("once")
    monkeypatch.setattr("sys.argv", ["turbo-status", "--config", str(project.root / "turbo.yaml")])
    now = time.time()
    for hours, word in ((2.5, " due "), (3.5, " overdue ")):
        monkeypatch.setattr("time.time", lambda hours=hours: now + hours * 3600)
        status.main()
        row = capsys.readouterr().out.splitlines()[1]
        assert (word in row, "ok; not run since" in row) == (True, hours > 3)
