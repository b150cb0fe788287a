from datetime import datetime

import pytest

from turbo.syntax.cron import next_after

TIMES = {
    "a weekday": ("0 9 * * mon-fri", "2026-10-23T09:00+02:00", "2026-10-26T09:00+01:00"),
    "an hour that is skipped": ("30 2 * * *", "2026-03-28T02:30+01:00", "2026-03-29T03:00+02:00"),
    "an hour that is repeated comes once": ("30 2 * * *", "2026-10-25T02:30+02:00", "2026-10-26T02:30+01:00"),
    "within its second passing": ("30 2 * * *", "2026-10-25T02:10+01:00", "2026-10-26T02:30+01:00"),
    "every hour goes on": ("0 * * * *", "2026-10-25T02:00+02:00", "2026-10-25T02:00+01:00"),
}


@pytest.mark.parametrize("expression, after, expected", TIMES.values(), ids=TIMES)
def test_the_next_time(expression, after, expected):
    found = next_after(expression, "Europe/Berlin", datetime.fromisoformat(after).timestamp())
    assert found == datetime.fromisoformat(expected).timestamp()


@pytest.mark.parametrize("expression", ["", "0 9 * *", "0 0 9 * * *", "61 * * * *", "0 0 30 2 *", "@daily"])
def test_a_wrong_expression_is_refused(expression):
    with pytest.raises(ValueError):
        next_after(expression, "UTC", 0)
