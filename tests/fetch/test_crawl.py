import pytest

from turbo.fetch.crawl import vouches
from turbo.system.clock import seconds

OVER = seconds("2026-10-25T12:00:00Z")  # 24 October has ended in every time zone


@pytest.mark.parametrize(
    "lastmod",
    [
        "2026-10-24",
        "2026-10-24+02:00",
        "2026-10-24T00:00:00.000+00:00",
        "2026/10/24",
        "20261024",
        "24.10.2026",
        "10/24/2026",
        "October 24, 2026",
        "Sat, 24 Oct 2026 00:00:00 GMT",
        "2026-01-01 2026-10-24 2026-10-24T09:30:00Z",
    ],
)
def test_a_day_vouches_only_for_a_read_after_it(lastmod):
    assert (vouches(lastmod, OVER - 1), vouches(lastmod, OVER)) == (False, True)


def test_a_month_vouches_only_for_a_read_after_it():
    over = seconds("2026-11-01T12:00:00Z")
    assert (vouches("2026-10", over - 1), vouches("2026-10", over)) == (False, True)


@pytest.mark.parametrize("lastmod", ["2026-10-24T09:30:00Z", "2026-10-24 00:01", "7", "1792834200", "2026-13-45"])
def test_a_time_or_a_sites_own_mark_vouches_at_once(lastmod):
    assert vouches(lastmod, seconds("2026-10-24T10:00:00Z"))
