from itertools import pairwise

import pytest

from tests.support.site import html
from tests.support.wayback import PAGE, Wayback
from turbo.features.wayback import client
from turbo.fetch.hosts import Hosts
from turbo.model.settings import DEFAULTS

PACES = {
    "the real one has a floor": (client.ADDRESS, 0, (2.5, 0.125, 60)),
    "also when it is named": ("http://archive.org", 1, (2.5, 1, 60)),
    "a longer gap holds": (client.ADDRESS, 5, (5, 5, 60)),
    "a mirror goes by the gap": ("http://mirror.example", 0.5, (0.5, 0.5, 6)),
}


@pytest.mark.parametrize("address, gap, pace", PACES.values(), ids=PACES)
def test_pace(address, gap, pace):
    assert client.pace(address, gap) == pace


def test_the_gap_holds_across_clients_that_share_a_state(site, tmp_path):
    Wayback(site).capture("20190301120000", html("Tea"))
    one, other = (client.Archive(site.url, Hosts(tmp_path), {**DEFAULTS, "host_gap": 0.1}) for _ in range(2))
    (capture,) = one.captures_of(PAGE + "#part")
    assert other.copy_of(capture, None).data == html("Tea").encode()
    assert len(site.requests) == 3
    assert all(later.at - earlier.at >= 0.1 for earlier, later in pairwise(site.requests))
