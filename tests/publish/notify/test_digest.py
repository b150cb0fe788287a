import re
import time

import pytest

from tests.support.addresses import age_digests, terms
from tests.support.project import ROOT, environment, wait_for
from turbo.pipeline.scheduler import Scheduler

YEARLY = "0 9 1 1 *"


def test_a_digest_tells_each_page_from_its_first_state_to_its_last(project, site, hook, second):
    tracks = [{"name": name, "url": site.url + f"/{name}"} for name in "bac"]
    project.configure(*tracks, notify=[{"to": hook.to, "cron": YEARLY}, second.to], serve={"base_url": site.url})
    for b, a, c in ((30, 1, 5), (21, 1, 6), (14, 2, 5), (7, 2, 5)):
        for name, days in zip("bac", (b, a, c), strict=True):
            terms(site, days, f"/{name}")
        project.turbo("once")
    assert (len(hook.got()), len(second.got())) == (0, 3)
    assert project.turbo("notify", "--now").stdout == 'address 1: sent "turbo: 3 changes in a, b, c"\n'
    a, b, c = (part.splitlines() for part in hook.got()[0]["message"].split("\n\n"))
    assert [part[0] for part in (a, b, c)] == ["== a ==", "== b ==", "== c =="]
    assert b[2].endswith(": 1 block changed, over 3 revisions.") and re.findall(r"\d+", b[3]) == ["30", "7"]
    first, *_, last = [line["revision"] for line in project.journal() if line["track"] == "b"]
    assert b[-1] == f"{site.url}/diff/{last}?from={first}" and c[2].endswith("back as it was, over 2 revisions.")
    assert not project.turbo("notify", "--now").stdout


def test_a_digest_does_not_tell_what_new_rules_changed(project, site, hook):
    notify = [{"to": hook.to, "cron": YEARLY}]
    for days, rules in ((30, {}), (14, {}), (7, {"ignore": "h2"})):
        project.configure({"url": terms(site, days), **rules}, notify=notify)
        project.turbo("once")
    project.turbo("notify", "--now")
    assert hook.got()[0]["message"].count(": 1 block changed.") == 2


def test_a_digest_says_which_conditions_were_met(project, site, hook):
    when = [{"contains": "14 days"}, {"contains": "(7) days"}]
    project.configure({"url": site.url + "/terms", "when": when}, notify=[{"to": hook.to, "cron": YEARLY}])
    for days in (30, 14, 7, 14):
        terms(site, days)
        project.turbo("once")
    project.turbo("notify", "--now")
    said = 'over 3 revisions (when: contains "14 days"; when: contains "(7) days").'
    assert said in hook.got()[0]["message"]


@pytest.fixture
def waiting_digest(project, site, hook):
    project.configure({"url": site.url + "/terms"}, notify=[{"to": hook.to, "cron": YEARLY}])
    for days in (30, 7):
        terms(site, days)
        project.turbo("once")


def test_a_digest_whose_times_were_missed_goes_out_once_though_no_track_is_due(project, site, hook, waiting_digest):
    project.turbo("once", "--due")
    assert not hook.got()
    age_digests(project, 3 * 366 * 86400)
    hook.answer(500)
    project.turbo("once", "--due", status=1)
    hook.answer(200)
    project.turbo("once", "--due")
    assert len(hook.got()) == 1 and site.paths() == ["/terms"] * 2
    terms(site, 3)
    project.turbo("once")
    assert len(hook.got()) == 1


def test_the_scheduler_sends_a_digest_when_its_time_comes(project, hook, waiting_digest, monkeypatch):
    monkeypatch.setattr("turbo.pipeline.scheduler.sibling", lambda name: str(ROOT / "bin" / name))
    monkeypatch.setattr("os.environ", environment())
    scheduler = Scheduler(str(project.root / "turbo.yaml"), [], [], project.root)
    try:
        now = time.time()
        scheduler.step(now)
        assert not hook.got()
        age_digests(project, 366 * 86400)
        scheduler.step(now + 61)
        wait_for(hook.got)
    finally:
        scheduler.stop()
