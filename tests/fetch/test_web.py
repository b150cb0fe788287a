"""Politeness, and what travels along a redirect."""

import time
from base64 import b64encode

import pytest

from tests.support.fetching import fetch, fetch_again, gaps, no_proxies, resolve_to  # noqa: F401
from tests.support.site import Answer

FORBID = "User-agent: *\nDisallow: /private\n"
GAP = 0.1
LOGINS = {
    "user and password": ("me:pw", "me:pw"),
    "a token alone": ("t0ken", "t0ken:"),
    "quoted, beyond Latin-1": ("me:%E2%82%AC%40", "me:€@"),
    "from the environment": ("me:${PASSWORD}", "me:a/b#c?d@e%41"),
}


@pytest.fixture
def later(monkeypatch):
    """Moves the wall clock."""
    real = time.time
    return lambda seconds: monkeypatch.setattr(time, "time", lambda: real() + seconds)


def asked(site):
    return [request.path for request in site.requests]


def sent(site, header):
    return {request.path: request.headers.get(header) for request in site.requests}


def test_turbo_says_who_it_is(site):
    fetch(site.url, user_agent="watcher (+mailto:me@example.com)")
    assert sent(site, "user-agent") == dict.fromkeys(["/robots.txt", "/"], "watcher (+mailto:me@example.com)")


@pytest.mark.parametrize("path", ["/private", "/public/../private", "/%70rivate"])
def test_a_forbidden_address_is_not_asked_for(site, path):
    site.serve("/robots.txt", FORBID)
    source = fetch(site.url + path)
    assert (source["error"], source["transient"]) == (f"robots.txt of {site.host} forbids this address", False)
    assert asked(site) == ["/robots.txt"]


def test_robots_false_does_not_even_look(site):
    site.serve("/robots.txt", FORBID)
    assert fetch(site.serve("/private", "Tea"), robots=False)["body"] == "Tea"
    assert asked(site) == ["/private"]


@pytest.mark.parametrize("status", [401, 403, 404, 410])
def test_robots_txt_that_is_refused_forbids_nothing(site, status):
    site.serve("/robots.txt", FORBID, status)
    assert fetch(site.serve("/private", "Tea"))["body"] == "Tea"


def test_robots_txt_is_followed_to_another_host(site, other_site):
    site.serve("/robots.txt", status=301, Location=other_site.serve("/rules", FORBID))
    assert "forbids" in fetch(site.url + "/private", headers={"X-Key": "1"})["error"]
    assert sent(other_site, "x-key") == {"/rules": None}


def test_robots_txt_behind_a_loop_counts_as_missing(site):
    site.serve("/robots.txt", status=302, Location="/robots.txt")
    assert fetch(site.serve("/", "Tea"))["body"] == "Tea"


def test_the_start_of_a_huge_robots_txt_is_obeyed(site):
    site.serve("/robots.txt", "#\n" * 250_000 + FORBID + "#" * 3_000_000)
    assert "forbids" in fetch(site.url + "/private")["error"]


def test_robots_txt_is_kept_for_a_day_or_until_the_clock_is_set_back(site, tmp_path, later):
    counts = []
    for seconds in (0, 23 * 3600, 25 * 3600, 0):
        later(seconds)
        fetch(site.url, state=tmp_path)
        counts.append(asked(site).count("/robots.txt"))
    assert counts == [1, 1, 2, 3]


def test_a_mended_robots_txt_is_seen_after_ten_minutes(site, tmp_path, later):
    url = site.serve("/private", "Tea")
    site.serve("/robots.txt", FORBID)
    fetch(url, state=tmp_path)
    site.serve("/robots.txt", "")
    assert "forbids" in fetch(url, state=tmp_path)["error"]
    later(601)
    assert fetch(url, state=tmp_path)["body"] == "Tea"


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_failing_robots_txt_gives_the_host_an_hour(site, tmp_path, later, status):
    url = site.serve("/", "Tea")
    site.serve("/robots.txt", status=status)
    assert fetch(url, state=tmp_path)["transient"]
    site.serve("/robots.txt", "")
    later(3500)
    assert "an hour's rest" in fetch(url, state=tmp_path)["error"]
    assert asked(site) == ["/robots.txt"]
    later(3601)
    assert fetch(url, state=tmp_path)["body"] == "Tea"


def test_robots_false_ends_that_hour_but_no_retry_after(site, other_site, tmp_path):
    site.serve("/robots.txt", status=500)
    other_site.serve("/robots.txt", status=503, Retry_After="60")
    for server, outcome in ((site, "read"), (other_site, "failed")):
        assert fetch(server.serve("/", "Tea"), state=tmp_path)["outcome"] == "failed"
        assert fetch(server.url, state=tmp_path, robots=False)["outcome"] == outcome


def test_a_host_whose_robots_txt_hangs_up_is_not_read_blind(site):
    site.answers["/robots.txt"] = lambda _: None
    assert fetch(site.serve("/", "Tea"))["transient"]
    assert not site.paths()


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_binds_later_runs(site, tmp_path, later, status):
    site.serve("/busy", status=status, Retry_After="600")
    assert fetch(site.url + "/busy", state=tmp_path)["transient"]
    assert "asks to slow down" in fetch(site.serve("/", "Tea"), state=tmp_path)["error"]
    assert site.paths() == ["/busy"]
    later(601)
    assert fetch(site.url, state=tmp_path)["body"] == "Tea"


@pytest.mark.parametrize("status, header", [(503, "0"), (429, "Sun, 06 Nov 1994 08:49:37 GMT"), (404, "600")])
def test_a_retry_after_that_asks_for_nothing(site, tmp_path, status, header):
    fetch(site.serve("/busy", status=status, Retry_After=header), state=tmp_path)
    assert fetch(site.serve("/", "Tea"), state=tmp_path)["body"] == "Tea"


def test_an_international_name_is_one_host(site, tmp_path, monkeypatch):
    resolve_to(monkeypatch, "127.0.0.1")
    url = site.url.replace("127.0.0.1", "bücher.test")
    site.serve("/", status=302, Location="/busy")
    site.serve("/busy", status=429, Retry_After="600")
    for _ in range(2):
        assert "slow down" in fetch(url, state=tmp_path, headers={"X-Key": "1"})["error"]
    assert [request.headers.get("x-key") for request in site.requests] == ["1", "1", "1"]


def test_the_gap_holds_at_each_hop_and_from_run_to_run(site, other_site, tmp_path):
    site.serve("/", status=302, Location="/next")
    site.serve("/next", status=307, Location=other_site.serve("/end", "Tea"))
    for _ in range(2):
        assert fetch(site.url, state=tmp_path, host_gap=GAP)["url"] == other_site.url + "/end"
    assert min(gaps(site) + gaps(other_site)) >= GAP


def test_crawl_delay_widens_the_gap(site, tmp_path):
    site.serve("/robots.txt", f"User-agent: *\nCrawl-delay: {GAP}")
    for _ in range(2):
        fetch(site.url, state=tmp_path)
    assert min(gaps(site)) >= GAP


def test_robots_txt_holds_at_each_hop(site, other_site):
    other_site.serve("/robots.txt", FORBID)
    source = fetch(site.serve("/", status=301, Location=other_site.url + "/private"))
    assert source["error"] == f"robots.txt of {other_site.host} forbids this address"
    assert not other_site.paths()


def test_headers_and_logins_go_to_their_own_origin_only(site, other_site):
    site.serve("/", status=302, Location=other_site.serve("/away", status=302, Location=site.serve("/back", "Tea")))
    source = fetch(site.url.replace("//", "//me:pw@"), headers={"X-Key": "1", "Cookie": "a=1"})
    assert (source["body"], source["url"]) == ("Tea", site.url + "/back")
    for header, value in {"x-key": "1", "cookie": "a=1", "authorization": "Basic bWU6cHc="}.items():
        assert set(sent(site, header).values()) == {value}
        assert set(sent(other_site, header).values()) == {None}


def test_a_backslash_does_not_pass_one_host_off_as_another(site, other_site):
    fetch(f"{other_site.url}\\@{site.host}/", headers={"X-Key": "1"})
    assert not other_site.requests


@pytest.mark.parametrize("written, login", LOGINS.values(), ids=LOGINS)
def test_a_login_arrives_as_meant(site, monkeypatch, written, login):
    monkeypatch.setenv("PASSWORD", "a/b#c?d@e%41")
    assert fetch(site.serve("/", "Tea").replace("//", f"//{written}@"))["url"] == site.url + "/"
    assert sent(site, "authorization")["/"] == f"Basic {b64encode(login.encode()).decode()}"


def test_validators_go_only_to_the_address_that_gave_them(site, other_site):
    url = site.serve("/", status=302, Location=site.serve("/v1", "Tea", ETag='W/"1"'))
    first = fetch(url)
    assert fetch_again(first)["outcome"] == "unchanged"
    assert sent(site, "if-none-match") == {"/robots.txt": None, "/": None, "/v1": 'W/"1"'}
    site.serve("/", status=302, Location=other_site.serve("/v1", "Cake", ETag='W/"1"'))
    assert fetch_again(first)["body"] == "Cake"


def test_cookies_last_for_one_chain_and_one_host(site, other_site):
    site.serve("/", status=302, Location="/check", Set_Cookie="seen=1")
    site.serve("/check", status=302, Location=other_site.serve("/end", "Tea"))
    for _ in range(2):
        fetch(site.url, robots=False)
    assert [request.headers.get("cookie") for request in site.requests] == [None, "seen=1", None, "seen=1"]
    assert sent(other_site, "cookie") == {"/end": None}


def test_a_redirect_to_itself_that_sets_a_cookie_is_no_loop(site):
    wall = Answer(status=302, headers={"Location": "/", "Set-Cookie": "seen=1"})
    site.answers["/"] = lambda handler: Answer(b"Tea") if "Cookie" in handler.headers else wall
    assert fetch(site.url)["body"] == "Tea"


@pytest.mark.parametrize(
    "location, cause",
    [("/", "as in a loop"), ("http://[bad/", "no web address"), ("file:///absent", "no web address"), ("", "loop")],
)
def test_a_redirect_that_leads_nowhere(site, location, cause):
    assert cause in fetch(site.serve("/", status=302, Location=location))["error"]


@pytest.mark.parametrize("location, path", [("/caf\xc3\xa9", "/caf%C3%A9"), ("/caf\xe9", "/caf%E9"), ("a b", "/a%20b")])
def test_a_location_is_sent_back_as_it_came(site, location, path):
    site.serve(path, "Tea")
    assert fetch(site.serve("/", status=301, Location=location))["body"] == "Tea"


def test_a_meta_refresh_is_followed_unless_it_stays(site):
    page = '<meta http-equiv="refresh" content="0; url=/café">'
    site.serve("/caf%C3%A9", page)
    assert fetch(site.serve("/", page))["url"] == site.url + "/caf%C3%A9"
    assert site.paths() == ["/", "/caf%C3%A9"]


@pytest.mark.parametrize(
    "status, outcome, transient",
    [(404, "missing", False), (410, "missing", False), (403, "failed", False), (408, "failed", True),
     (429, "failed", True), (500, "failed", True), (599, "failed", True)],
)  # fmt: skip
def test_what_a_status_means(site, status, outcome, transient):
    source = fetch(site.serve("/", "Sorry", status))
    assert (source["outcome"], source["transient"], "body" in source) == (outcome, transient, False)
