import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.project import records
from tests.support.server import Client, serve, texts
from tests.support.site import html


def open_server(project, **more):
    project.configure(serve={"allow_private": True, **more}, defaults={"headers": {"X-Key": "secret"}})
    return serve(project)


def tracked(project):
    return records(project.turbo("tracks").stdout)


@pytest.mark.needs("chromium")
def test_from_the_bookmarklet_to_a_diff(project, other_site):
    from playwright.sync_api import sync_playwright

    server, url = open_server(project), other_site.serve("/terms?a=1&b=2", html("Notice is 30 days."))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{server.url}/me")
        bookmarklet = page.get_by_role("link", name="Track with turbo").get_attribute("href")
        page.goto(url)
        page.evaluate("address => { location.href = address }", bookmarklet)
        page.wait_for_url(lambda address: "/add?" in address)
        assert "Notice is 30 days." in page.inner_text("main")
        page.get_by_role("button", name="Track this URL").press("Enter")
        page.wait_for_url(lambda address: "/me?" in address)
        project.turbo("once")
        other_site.serve("/terms?a=1&b=2", html("Notice is 7 days."))
        project.turbo("once")
        page.get_by_role("link", name="My timeline").click()
        page.get_by_role("link", name="Terms").first.click()
        assert (page.inner_text(".diff del"), page.inner_text(".diff ins")) == ("30", "7")

        form = f'<form method=post action="{server.url}/add"><input name=url value="{url}x"><button>Go</button></form>'
        page.goto(other_site.serve("/trap", html(form)))
        page.click("button")
        assert "nothing was done" in page.inner_text(".card")
    assert [track["address"] for track in tracked(project)] == [url]


def test_twenty_users_at_once_lose_nothing_and_cost_one_fetch(project, site):
    server, shared = open_server(project), site.serve("/shared", html("The fee is 5 coins."))
    users = [Client(server.url) for _ in range(20)]

    def add(number):
        users[number].add(f"{shared}?utm_source={number}#part{number}")
        users[number].add(site.serve(f"/own{number}", html(f"Page {number}.")))

    with ThreadPoolExecutor(20) as pool:
        list(pool.map(add, range(20)))
    project.turbo("once")
    assert sorted(site.paths()) == sorted(["/shared", *(f"/own{number}" for number in range(20))])
    assert not any("x-key" in request.headers for request in site.requests)
    site.serve("/shared", html("The fee is 9 coins."))
    project.turbo("once")
    for number, user in enumerate(users):
        me = user.page("/me")
        assert sorted(me.xpath("//input[@name='url']/@value")) == [f"{site.url}/own{number}", shared]
        assert len(server.feed(texts(me, "code")[0]).entries) == 1


def test_a_url_that_nobody_tracks_is_not_fetched_and_keeps_its_history(project, site):
    ann, url = open_server(project), site.serve("/terms", html("Notice is 30 days."))
    bob = Client(ann.url)
    for user in (ann, bob):
        user.add(url)
    project.turbo("once")
    assert "30 days" in ann.page("/add", url=url).text_content()
    ann.post("/remove", data={"url": url})
    assert [track["settings"]["verify_type"] for track in tracked(project)] == [True]
    bob.post("/remove", data={"url": url})
    project.turbo("once")
    assert site.paths() == ["/terms"]
    (path,) = project.files()
    assert path.startswith("_added/")
    assert texts(ann.page(f"/pages/{path}"), "h1") == ["Terms"]


def test_a_preview_changes_nothing(project, site):
    server, url = open_server(project), site.serve("/terms", html("Notice is &lt;b&gt;30 days."))
    for _ in range(2):
        assert texts(server.page("/add", url=url), ".block") == ["Notice is <b>30 days."]
    assert "404" in texts(server.page("/add", url=site.url + "/none"), "[role=alert]")[0]
    assert site.paths() == ["/terms", "/none"]
    assert (tracked(project), project.files(), list(server.cookies)) == ([], {}, [])


def test_no_private_address_is_reached(project, site):
    server, url = open_server(project), site.serve("/terms", html("For staff."))
    server.add(url)
    project.configure()
    port = site.host.partition(":")[2]
    for host in ("127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"):
        address = f"http://{host}:{port}/other"
        for answer in (server.add(address), server.get("/add", params={"url": address})):
            assert (answer.status_code, "private address" in answer.text) == (400, True)
    assert "private address" in project.turbo("once", status=1).stderr
    assert (site.requests, len(tracked(project))) == ([], 1)


def test_the_environment_stays_out_of_an_added_url(project, site):
    project.env["TOKEN"] = "very-secret"
    site.serve("/?*", html("Some words."))
    open_server(project).add(site.url + "/?key=${TOKEN}")
    project.turbo("once")
    assert site.paths() == ["/?key=$%7BTOKEN%7D"]


def test_limits_refuse_clearly(project, site):
    ann = open_server(project, max_urls=1, users_per_minute=1, adds_per_minute=3)
    answers = [ann.add(site.url + "/1"), ann.add(site.url + "/2"), Client(ann.url).add(site.url), ann.add(site.url)]
    answers += [ann.add(site.url + "/" + "x" * 20_000), ann.add(site.url, headers={"Origin": site.url})]
    assert [answer.status_code for answer in answers] == [200, 403, 429, 429, 413, 403]
    said = ["You now track", "most for one user", "1 new users a minute", "3 URLs a minute", "16 KB", "Another site"]
    assert [words for words, answer in zip(said, answers, strict=True) if words not in answer.text] == []
    project.configure(serve={"add": False})
    for answer in (ann.add(site.url), ann.get("/add"), ann.post("/remove", data={"url": site.url + "/1"})):
        assert (answer.status_code, "read-only" in answer.text) == (403, True)
    assert len(tracked(project)) == 1


def test_a_link_carries_the_account(project, site):
    ann = open_server(project)
    cookie = ann.add(site.url + "/1", allow_redirects=False).headers["Set-Cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=Lax" in cookie
    feed, link = texts(ann.page("/me"), "code")
    assert texts(Client(ann.url).page(link), "code")[0] == feed
    lured = Client(ann.url)
    lured.get(link, headers={"Sec-Fetch-Site": "cross-site"})
    assert not lured.cookies
    bob = Client(ann.url)
    bob.add(site.url + "/2")
    form = bob.page(link).forms[0]
    assert texts(bob.page("/me"), "code")[0] != feed
    assert feed in bob.post(form.action, data=dict(form.fields)).text
    assert bob.get("/me/carry", params={"id": feed.rpartition("/")[2]}).status_code == 404
