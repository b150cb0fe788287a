import pytest

from tests.support.pages import table
from turbo.model import schedule
from turbo.model.settings import DEFAULTS
from turbo.model.tracks import Track

HOURLY = Track("t", "url", "http://a/", {**DEFAULTS, "every": 3600})
OFTEN = Track("t", "url", "http://a/", {**DEFAULTS, "every": 120})
RAN = {"started": 1000, "ended": 1010, "settings": HOURLY.digest}
NEXT = {
    "never run": (HOURLY, {}, 2000),
    "after a good run": (HOURLY, RAN, 4600),
    "after a failure": (HOURLY, RAN | {"retry": True}, 1910),
    "after a failure, when every is shorter": (OFTEN, RAN | {"retry": True}, 1130),
    "after an edit": (HOURLY._replace(address="http://b/"), RAN, 2000),
    "after the clock was set back": (HOURLY, RAN | {"started": 9000}, 2000),
}


@pytest.mark.parametrize("track, summary, due", **table(NEXT))
def test_the_next_run(track, summary, due):
    assert schedule.next_run(track, summary, 2000) == due


def test_cron_that_comes_a_moment_early_finds_the_track_due():
    assert schedule.is_due(HOURLY, RAN, 4598)
    assert not schedule.is_due(HOURLY, RAN, 4400)


def test_a_time_in_cron_runs_once_even_if_it_was_missed():
    daily = Track("t", "url", "http://a/", {**DEFAULTS, "cron": "0 9 * * *", "timezone": "UTC"})
    nine, week = 9 * 3600, 7 * 86400
    assert [schedule.is_due(daily, RAN, now) for now in (nine - 1, nine, week)] == [False, True, True]
    assert schedule.next_run(daily, RAN | {"started": week}, week + 1) == week + nine
    assert schedule.next_run(daily, RAN | {"retry": True}, 2000) == 1910
