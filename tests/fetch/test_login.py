import gzip
import json

import pytest

from tests.support.fetching import fetch, fetch_all, no_proxies, track, urlset  # noqa: F401
from tests.support.members import PASSWORD, Members, page
from tests.support.site import html
from turbo.fetch import sources
from turbo.pipeline import client
from turbo.system import clock


@pytest.fixture
def members(site, monkeypatch):
    monkeypatch.setenv("PASS", PASSWORD)
    return Members(site)


@pytest.fixture
def login(members):
    return {"url": members.login["url"], "form": {"user": ["ada"], "pass": ["${PASS}"]}}


def crawl(members, login, paths):
    members.site.serve("/map.xml", urlset(*(members.site.url + path for path in paths)), content_type="text/xml")
    records = fetch_all(f"{members.site.url}/map.xml", "sitemap", login=login)
    return [record["outcome"] for record in records if record["type"] == "source"]


def test_the_form_is_sent_with_its_token_and_first_button(members, login):
    assert "Members pay 5." in fetch(members.serve("/terms", html("Members pay 5.")), login=login)["body"]
    assert members.site.paths() == ["/login", "/session", "/welcome", "/terms"]


@pytest.mark.parametrize("sign", ["redirect", "form", 401, 403, 404])
def test_a_session_that_ends_is_renewed(members, login, sign):
    members.lifetime = 2
    if sign != "redirect":
        members.signed_out = members.form if sign == "form" else lambda _: page("", sign)
    paths = [f"/{number}" for number in range(9)]
    for path in paths:
        members.serve(path, html(path))
    assert (crawl(members, login, paths), len(members.posted)) == (["read"] * 9, 5)


def test_dead_pages_cause_only_a_few_logins(members, login):
    for number in range(0, 20, 2):
        members.serve(f"/{number}", html("Here."))
    assert crawl(members, login, [f"/{number}" for number in range(20)]) == ["read", "missing"] * 10
    assert len(members.posted) == 4


def test_a_listed_page_that_signs_out_costs_no_other_page(members, login):
    members.site.answers["/logout"] = lambda handler: members.sessions.clear() or members.signed_out(handler)
    members.serve("/a", html("A."))
    members.serve("/b", html("B."))
    assert crawl(members, login, ["/a", "/logout", "/b"]) == ["read", "failed", "read"]


def test_a_login_that_opens_nothing_is_sent_once(members, login):
    members.lifetime = 0
    web, url = client.web(None), members.serve("/a", html("A."))
    errors = {next(sources.steps(track(url, name=name, login=login), web))["error"] for name in "abc"}
    assert (errors, len(members.posted)) == ({"the login did not open this page: the site asks to sign in again"}, 1)


@pytest.mark.parametrize("sign", ["redirect", 403])
def test_a_public_sitemap_proves_no_login(members, login, sign):
    members.lifetime = 0
    if sign != "redirect":
        members.signed_out = lambda _: page("", sign)
    for path in "abcde":
        members.serve(f"/{path}", html(path))
    assert (crawl(members, login, [f"/{path}" for path in "abcde"]), len(members.posted)) == (["failed"] * 5, 1)


@pytest.mark.parametrize("sign", ["redirect", 403])
def test_public_pages_prove_no_password_that_was_refused_without_a_form(members, login, sign):
    members.site.answers["/session"] = lambda _: members.posted.append({}) or page(html("Wrong password."))
    if sign != "redirect":
        members.signed_out = lambda _: page("", sign)
    for number in range(20):
        (members if number % 2 else members.site).serve(f"/{number}", html("Here."))
    web = client.web(None)
    read = [next(sources.steps(track(f"{members.site.url}/{number}", login=login), web)) for number in range(20)]
    assert ({source["outcome"] for source in read}, len(members.posted)) == ({"failed"}, 1)


def test_a_session_that_ends_among_public_pages_is_renewed(members, login):
    members.lifetime = 1
    for number in range(8):
        (members.site if number % 2 else members).serve(f"/{number}", html("Here."))
    assert crawl(members, login, [f"/{number}" for number in range(8)]) == ["read"] * 8


def test_a_refused_password_is_not_sent_again_from_another_address_of_its_form(members, login, monkeypatch):
    monkeypatch.setenv("PASS", "wrong one")
    web, addresses = client.web(None), [members.serve(f"/{name}", html("Terms.")) for name in "abc"]
    errors = {next(sources.steps(track(url, login=login | {"url": url}), web))["error"] for url in addresses}
    assert (len(errors), len(members.posted)) == (1, 1)


def test_a_session_that_ends_after_its_closed_sitemap_is_renewed(members, login):
    members.lifetime = 1
    url = members.serve("/map.xml", urlset(members.serve("/a", html("A."))))
    read = [record["outcome"] for record in fetch_all(url, "sitemap", login=login) if record["type"] == "source"]
    assert (read, len(members.posted)) == (["read"], 2)


@pytest.mark.parametrize(
    "broken, is_early", [("password", False), ("/session", False), ("/login", True), ("/terms", True)]
)
def test_a_login_that_was_sent_and_failed_waits_for_the_regular_time(project, site, broken, is_early):
    members = Members(site)
    url = members.serve("/terms", html("Members pay 5."))
    if broken == "password":
        members.login["form"]["pass"] = "wrong one"
    else:
        site.serve(broken, status=503)
    project.configure({"url": url, "login": members.login, "every": "1d"})
    project.turbo("once", status=1)
    report = json.loads(project.turbo("status", "--json").stdout)
    wait = clock.seconds(report["next_run"]) - clock.seconds(report["last_run"])
    assert wait < 1800 if is_early else wait == 86400


def test_a_cookie_that_is_no_secret_leaves_the_page_alone(members, login):
    url = members.serve("/a", html("See /docs/chapter12."), Set_Cookie="back=%2Fdocs%2Fchapter12")
    assert "/docs/chapter12" in fetch(url, login=login)["body"]


def test_a_page_that_changes_the_password_is_no_end_of_the_session(members, login):
    url = members.serve("/me", html('<form><input type="password" name="pass"><input name="again"></form>'))
    assert (fetch(url, login=login)["outcome"], len(members.posted)) == ("read", 1)


@pytest.mark.parametrize("password, outcome", [(PASSWORD, "read"), ("wrong one", "failed")])
def test_the_tracks_of_a_run_sign_in_once_whatever_comes_of_it(members, login, monkeypatch, password, outcome):
    monkeypatch.setenv("PASS", password)
    web, url = client.web(None), members.serve("/terms", html("Members pay 5."))
    read = [next(sources.steps(track(url, name=name, login=login), web)) for name in "abc"]
    assert ([source["outcome"] for source in read], len(members.posted)) == ([outcome] * 3, 1)
    assert outcome == "read" or read[2]["error"].startswith("the login failed: the site asks to sign in again; check")


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"form": {"user": ["ada"], "password": ["x"]}}, 'its form has no field "password", only '),
        ({"url": "/gone"}, "its page was answered with HTTP 404"),
        ({"url": "/plain"}, "its page has no form"),
    ],
)
def test_a_login_that_cannot_be_sent_says_why_and_removes_nothing(members, login, change, cause):
    members.site.serve("/plain", html("Hello."))
    login |= change | ({"url": members.site.url + change["url"]} if "url" in change else {})
    source = fetch(members.serve("/terms", html("Terms.")), login=login)
    assert (source["outcome"], members.posted) == ("failed", [])
    assert source["error"].startswith(f"the login failed: {cause}")


@pytest.mark.parametrize("way", ["action", "redirect"])
def test_the_password_goes_to_no_other_origin(members, login, other_site, way):
    members.action = f"{other_site.url}/take" if way == "action" else "/moved"
    members.site.serve("/moved", status=307, Location=f"{other_site.url}/take")
    error = fetch(members.serve("/terms", html("Terms.")), login=login)["error"]
    assert (other_site.host in error, other_site.requests) == (True, [])


def test_the_cookies_go_to_no_other_port_of_the_host(members, login):
    neighbour = type(members.site)()
    members.site.serve("/away", status=302, Location=neighbour.serve("/page", html("Elsewhere.")))
    assert "Elsewhere." in fetch(f"{members.site.url}/away", login=login)["body"]
    neighbour.close()
    assert [request.headers.get("cookie") for request in neighbour.requests] == [None, None]


def test_a_password_that_is_written_out_and_the_cookies_are_kept_nowhere(project, site):
    members = Members(site)
    url = members.serve("/terms", html(f"Members pay 5. Your password is {PASSWORD}, and your session {{session}}."))
    project.configure({"url": url, "login": members.login})
    printed = project.shell("turbo-tracks | tee /dev/stderr | turbo-fetch - | turbo-convert")
    project.turbo("once")
    project.turbo("once")
    assert "Your password is ${pass}, and your session ${cookie}." in project.page()["text"].replace("\\", "")
    assert len(project.journal()) == 1
    files = [path.read_bytes() for path in (*project.state.rglob("*"), *project.out.rglob("*")) if path.is_file()]
    kept = [(gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data).decode(errors="replace") for data in files]
    everything = "".join([printed.stdout, printed.stderr, *kept])
    assert [secret for secret in ("c@ke", *members.sessions, *members.tokens) if secret in everything] == []
    assert json.loads(printed.stderr)["settings"]["private"]


def test_adding_a_login_is_no_news_and_a_new_password_hides_none(project, site):
    members, track = Members(site), {"url": f"{site.url}/terms"}
    site.serve("/terms", html("Guests pay 9."), ETag='"1"')
    project.configure(track)
    project.turbo("once")
    members.serve("/terms", html("Members pay 5."), ETag='"1"')
    project.configure(track | {"login": members.login})
    project.turbo("once")
    members.serve("/terms", html("Members pay 6."))
    project.env["PASS"], members.login["form"]["pass"] = PASSWORD, "${PASS}"
    project.configure(track | {"login": members.login})
    project.turbo("once")
    assert [line["cause"] for line in project.journal()[1:]] == ["rules", "source"]


REFUSALS = {
    "no new cookie": page(html("Das hat nicht geklappt.")),
    "its words": page(html("Login failed."), Set_Cookie="tries=1"),
    "a link back": page(html('<a href="/login?again=1">Noch einmal</a>'), Set_Cookie="tries=1"),
}


@pytest.mark.parametrize("refusal", REFUSALS)
def test_a_guests_page_is_not_taken_after_a_refusal_without_a_form(members, login, refusal):
    members.site.answers["/session"] = REFUSALS[refusal]
    members.signed_out = lambda _: page(html(f"Guests pay 9. You are visitor {len(members.site.requests)}."))
    source = fetch(members.serve("/terms", html("Members pay 5.")), login=login)
    assert source["error"].startswith("the login seems to have failed: the page reads as it does for a guest")
    assert members.site.paths().count("/session") == 1


def test_a_login_that_only_seems_refused_is_proved_by_its_page(members, login):
    members.site.serve("/welcome", html('<a href="/login">Sign in</a>'))
    members.serve("/a", html("Members pay 5."))
    members.site.serve("/b", html("For all."))
    members.signed_out = lambda _: page(html("Guests pay 9."))
    web = client.web(None)
    read = [next(sources.steps(track(members.site.url + path, login=login), web)) for path in ("/a", "/b")]
    assert [source["outcome"] for source in read] == ["read", "read"]


@pytest.mark.parametrize("sign_out", ["", '<a href="/logout">Leave</a>'])
def test_a_session_that_ends_silently_is_renewed(members, login, sign_out):
    members.lifetime, members.signed_out = 2, lambda _: page(html("Guests pay 9."))
    web, urls = client.web(None), [members.serve(f"/{n}", html("Members pay 5.", sign_out)) for n in range(10)]
    bodies = [next(sources.steps(track(url, login=login), web))["body"] for url in urls]
    assert (["Members pay 5." in body for body in bodies], len(members.posted)) == ([True] * 10, 5)


def test_pages_that_offer_to_sign_out_are_read_once(members, login):
    web = client.web(None)
    for path in ("/a", "/b"):
        next(sources.steps(track(members.serve(path, html('<a href="/bye">Log out</a>')), login=login), web))
    assert members.site.paths()[3:] == ["/a", "/b"]


def test_public_pages_cause_only_a_few_logins(members, login):
    members.serve("/0", html("Closed."))
    for number in range(1, 10):
        members.site.serve(f"/{number}", html("For all."))
    assert (crawl(members, login, [f"/{number}" for number in range(10)]), len(members.posted)) == (["read"] * 10, 4)
