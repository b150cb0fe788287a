import time
from datetime import datetime

import pytest

from turbo.syntax.cron import next_after

TIMES = {
    "a weekday": ("0 9 * * mon-fri", "2026-10-23T09:00+02:00", "2026-10-26T09:00+01:00"),
    "an hour that is skipped": ("30 2 * * *", "2026-03-28T02:30+01:00", "2026-03-29T03:00+02:00"),
    "an hour that is repeated comes once": ("30 2 * * *", "2026-10-25T02:30+02:00", "2026-10-26T02:30+01:00"),
    "within its second passing": ("30 2 * * *", "2026-10-25T02:10+01:00", "2026-10-26T02:30+01:00"),
    "every hour goes on": ("0 * * * *", "2026-10-25T02:00+02:00", "2026-10-25T02:00+01:00"),
    "winter": ("0 9 * * *", "2026-01-10T09:00+01:00", "2026-01-11T09:00+01:00"),
    "summer": ("0 9 * * *", "2026-07-10T09:00+02:00", "2026-07-11T09:00+02:00"),
    "every hour skips one": ("0 * * * *", "2026-03-29T01:00+01:00", "2026-03-29T03:00+02:00"),
    "hourly": ("@hourly", "2026-07-10T09:10+02:00", "2026-07-10T10:00+02:00"),
    "daily": ("@daily", "2026-07-10T09:10+02:00", "2026-07-11T00:00+02:00"),
    "midnight": ("@MIDNIGHT", "2026-07-10T09:10+02:00", "2026-07-11T00:00+02:00"),
    "weekly": ("@weekly", "2026-07-10T09:10+02:00", "2026-07-12T00:00+02:00"),
    "monthly": ("@monthly", "2026-07-10T09:10+02:00", "2026-08-01T00:00+02:00"),
    "yearly": ("@yearly", "2026-07-10T09:10+02:00", "2027-01-01T00:00+01:00"),
}


@pytest.mark.parametrize("expression, after, expected", TIMES.values(), ids=TIMES)
def test_the_next_time(expression, after, expected):
    found = next_after(expression, "Europe/Berlin", datetime.fromisoformat(after).timestamp())
    assert found == datetime.fromisoformat(expected).timestamp()


@pytest.fixture(params=["Europe/Berlin", "CET-1CEST,M3.5.0,M10.5.0/3"])
def machine_in_berlin(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", request.param)
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize("expression, after, expected", TIMES.values(), ids=TIMES)
def test_the_machines_zone_may_be_a_name_or_a_rule(machine_in_berlin, expression, after, expected):
    found = next_after.__wrapped__(expression, "", datetime.fromisoformat(after).timestamp())
    assert found == datetime.fromisoformat(expected).timestamp()


@pytest.mark.parametrize("expression", ["", "0 9 * *", "0 0 9 * * *", "61 * * * *", "0 0 30 2 *", "@reboot"])
def test_a_wrong_expression_is_refused(expression):
    with pytest.raises(ValueError):
        next_after(expression, "UTC", 0)
