import pytest

from turbo.publish.web import guards

SENDERS = {
    "no browser": ({}, False),
    "our page": ({"Sec-Fetch-Site": "same-origin"}, False),
    "the address bar": ({"Sec-Fetch-Site": "none"}, False),
    "another site": ({"Sec-Fetch-Site": "cross-site"}, True),
    "a neighbour": ({"Sec-Fetch-Site": "same-site", "Origin": "http://localhost:8080"}, True),
    "our origin": ({"Origin": "http://localhost:8080"}, False),
    "the proxy's origin": ({"Origin": "https://example.com"}, False),
    "another port": ({"Origin": "http://localhost:8081"}, True),
    "a sandbox": ({"Origin": "null"}, True),
    "our referrer": ({"Referer": "http://localhost:8080/add?url=x"}, False),
    "a look-alike": ({"Referer": "https://example.com.example.org/"}, True),
}


@pytest.mark.parametrize("headers, foreign", SENDERS.values(), ids=SENDERS)
def test_another_sites_page_is_told_by_its_headers(headers, foreign):
    assert guards.is_from_elsewhere(headers.get, "localhost:8080", "https://example.com/turbo") is foreign


def test_a_rate_frees_up_after_a_minute():
    rate = guards.Rate()
    assert [rate.allows(2, now) for now in (0, 30, 59, 60, 61, 90)] == [True, True, False, True, False, True]
