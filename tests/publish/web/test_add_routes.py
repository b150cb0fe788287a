import gzip
import os
import ssl
from concurrent.futures import ThreadPoolExecutor

import lxml.html
import pytest
import trustme

from tests.support.project import records
from tests.support.server import Client, serve, texts, use_own_names
from tests.support.site import Site, html
from tests.support.terms import sitemap
from turbo.features.add import look


def open_server(project, **more):
    project.configure(serve={"allow_private": True, **more}, defaults={"headers": {"X-Key": "secret"}})
    return serve(project)


def tracked(project):
    return records(project.turbo("tracks").stdout)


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
    ann.post("/remove", data={"url": url})
    assert [track["settings"]["verify_type"] for track in tracked(project)] == [True]
    bob.post("/remove", data={"url": url})
    project.turbo("once")
    assert site.paths() == ["/terms"]
    (path,) = project.files()
    assert path.startswith("_added/")
    assert texts(ann.page(f"/pages/{path}"), "h1") == ["Terms"]


def test_a_preview_is_never_stale_and_changes_nothing(previewer, site):
    server, project = previewer, previewer.project
    for days in (30, 7):
        url = site.serve("/terms", html(f"Notice is &lt;b&gt;{days} days."))
        assert texts(server.page("/add", url=url), "article") == [f"Notice is <b>{days} days."]
    assert "404" in texts(server.page("/add", url=site.url + "/none"), "[role=alert]")[0]
    assert site.paths() == ["/terms", "/terms", "/none"]
    assert (tracked(project), project.files(), list(server.cookies)) == ([], {}, [])


def submit(client, page):
    (form,) = (form for form in page.forms if form.method == "POST")
    return lxml.html.fromstring(client.post(form.action, data=dict(form.fields)).text)


def rss(built, *titles):
    items = "".join(f"<item><title>{title}</title><guid>{title}</guid></item>" for title in titles)
    return f"<rss><channel><title>News</title><lastBuildDate>{built}</lastBuildDate>{items}</channel></rss>"


def test_the_version_that_a_user_saw_is_the_baseline(project, site):
    ann, url = open_server(project), site.serve("/terms", html("Notice is 30 days."))
    seen = ann.page("/add", url=url)
    site.serve("/terms", html("Notice is 7 days."))
    Client(ann.url).page("/add", url=url)
    submit(ann, seen)
    assert project.turbo("once", "--due").stdout == ""
    assert '"30 days" → "7 days"' in project.turbo("once").stdout
    assert [line["baseline"] for line in project.journal()] == [True, False]


def test_a_page_that_changed_after_its_preview_expired_is_shown_again(project, site):
    ann, url = open_server(project), site.serve("/terms", html("Notice is 30 days."))
    seen = ann.page("/add", url=url)
    site.serve("/terms", html("Notice is 7 days."))
    (kept,) = project.root.glob(".turbo/previews/*")
    os.utime(kept, (0, 0))
    again = submit(ann, seen)
    assert (texts(again, "article"), tracked(project), kept.exists()) == (["Notice is 7 days."], [], False)
    assert "You now track" in submit(ann, again).text_content()


def test_undo_brings_a_feed_back_as_it_was(project, site):
    ann = open_server(project)
    for days in (30, 7):
        ann.add(url := site.serve("/terms", html(f"Notice is {days} days.")))
        project.turbo("once")
    me = submit(ann, lxml.html.fromstring(ann.post("/remove", data={"url": url}).text))
    assert len(ann.feed(texts(me, "code")[0]).entries) == 1


def test_a_form_that_is_sent_twice_makes_one_account(project, site):
    server = open_server(project)
    seen = server.page("/add", url=site.serve("/terms", html("Notice is 30 days.")))
    assert len({texts(submit(Client(server.url), seen), "code")[0] for _ in range(2)}) == 1
    assert len(project.journal()) == 1


@pytest.mark.parametrize("path, is_previewed", [("/news", True), ("/news.rss", False)])
def test_a_feed_is_tracked_as_one(project, site, path, is_previewed):
    server, url = open_server(project), site.serve(path, rss("Monday", "Tea"), content_type="application/xml")
    submit(server, server.page("/add", url=url)) if is_previewed else server.add(url)
    site.serve(path, rss("Tuesday", "Tea"), content_type="application/xml")
    assert project.turbo("once").stdout == ""
    site.serve(path, rss("Friday", "Cake", "Tea"), content_type="application/xml")
    project.turbo("once")
    assert [entry.title for entry in server.feed("/feeds/all").entries] == ["Cake: First seen"]
    ((kind, settings),) = ((track["kind"], track["settings"]) for track in tracked(project))
    assert (kind, settings["added"], "headers" in settings) == ("feed", True, False)


def test_a_feed_of_too_many_items_is_refused(previewer, site):
    url = site.serve("/news.rss", rss("Monday", *range(look.MAX_ITEMS + 1)), content_type="application/xml")
    answer = previewer.add(url)
    assert (answer.status_code, "too many pages" in answer.text, tracked(previewer.project)) == (400, True, [])


def test_an_added_url_gets_none_of_the_owners_keys(project, site):
    asking = {"via": ["echo", "{url}"], "post": {"body": "x"}, "next": True, "when": {"contains": "x"}}
    project.configure(serve={"allow_private": True}, defaults=asking)
    server = serve(project)
    submit(server, server.page("/add", url=site.serve("/a.json", '{"a": 1}', content_type="application/json")))
    (track,) = tracked(project)
    assert (track["kind"], track["settings"].keys() & asking.keys()) == ("data", set())


def test_a_packed_feed_gives_no_false_news(project, site):
    url = site.serve("/feed.gz", gzip.compress(rss("Monday", "Tea").encode()), content_type="application/gzip")
    server = open_server(project)
    submit(server, server.page("/add", url=url))
    assert (project.turbo("once").stdout, [line["kind"] for line in project.journal()]) == ("", ["feed"])


def test_a_packed_table_is_tracked_by_its_rows_with_or_without_a_preview(project, site):
    def publish(price, mtime):
        packed = gzip.compress(f"name,price\ntea,{price}\ncake,4\n".encode(), mtime=mtime)
        return [site.serve(f"/{kind}.csv.gz", packed, content_type=f"application/{kind}") for kind in kinds]

    kinds = ("gzip", "octet-stream")
    server, (previewed, unseen) = open_server(project), publish(3, mtime=1)
    submit(server, server.page("/add", url=previewed))
    server.add(unseen)
    publish(5, mtime=2)
    assert ["[tea].price" in line for line in project.turbo("once").stdout.splitlines()] == [True, True]
    publish(5, mtime=3)
    assert (project.turbo("once").stdout, [line["kind"] for line in project.journal()]) == ("", ["data"] * 4)


@pytest.mark.parametrize("query, is_signed", [("X-Amz-Signature=" + "ab12" * 8, True), ("utm_source=mail", False)])
def test_an_address_that_needs_its_signature_is_not_offered(previewer, site, query, is_signed):
    page = previewer.page("/add", url=f"{site.serve('/report', status=403)}?{query}")
    assert ("only with its signature" in texts(page, "[role=alert]")[0]) == is_signed
    assert [form.method for form in page.forms] == (["GET"] if is_signed else ["GET", "POST"])


def test_a_sitemap_is_refused(previewer, site):
    server, project, url = previewer, previewer.project, sitemap(site, "a", "b")
    page = server.page("/add", url=url)
    assert "one by one" in texts(page, "[role=alert]")[0]
    assert [form.method for form in page.forms] == ["GET"]
    assert (server.add(url).status_code, tracked(project), site.paths()) == (400, [], ["/sitemap.xml"])


def test_an_address_and_its_twin_that_it_redirects_to_are_one_track(project, site):
    server = open_server(project)
    for path in ("/docs/", "/help/", "/a", "/a/"):
        site.serve(path, html(f"The page at {path}."))
    for path in ("/docs", "/help"):
        site.serve(path, status=301, Location=f"{path}/")
    site.serve("/latest", status=302, Location="/docs/")
    site.serve("/newest", status=302, Location="/help/")
    for path in ("/docs", "/docs/", "/help/", "/help", "/a", "/a/"):
        server.add(site.url + path)
    for path in ("/latest", "/newest"):
        submit(server, server.page("/add", url=site.url + path))
    paths = [track["address"].removeprefix(site.url) for track in tracked(project)]
    assert paths == ["/docs", "/help/", "/a", "/a/", "/latest", "/newest"]


def test_trouble_is_told_before_and_after_adding(project, site):
    server, signature = open_server(project), "X-Amz-Signature=" + "ab12" * 8
    answers = {
        site.serve("/shell", html("<div id=app>Loading…</div>")): "a script builds the page",
        site.serve("/scrap", html("Welcome to your dashboard.")): "a script builds the page",
        site.serve("/empty", html("<div id=app></div>")): "a script builds the page",
        site.serve("/file", html("Some words.")) + f"?{signature}": "left out of the address: X-Amz-Signature",
        site.serve("/busy", status=429): "asks for fewer requests",
    }
    for url, words in answers.items():
        said = " ".join(texts(server.page("/add", url=url), ".notice"))
        assert (words in said, "turbo.yaml" in said) == (True, False), said
    added = submit(server, server.page("/add", url=f"{site.url}/none"))
    assert "HTTP 404" in texts(added, ".notice")[0]
    assert not added.cssselect(".good")
    assert "left out of the address" in server.add(f"{site.url}/file?{signature}").text


def test_a_page_over_https(project, request):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    secure = Site(tls=context)
    request.addfinalizer(secure.close)
    secure.serve("/terms", html("Notice is 30 days."))
    assert "is not trusted" in texts(open_server(project).page("/add", url=f"{secure.host}/terms"), "[role=alert]")[0]
    authority.cert_pem.write_to_path(project.root / "ca.pem")
    project.env["REQUESTS_CA_BUNDLE"] = str(project.root / "ca.pem")
    server = open_server(project)
    submit(server, server.page("/add", url=f"{secure.host}/terms"))
    secure.serve("/terms", html("Notice is 7 days."))
    project.turbo("once")
    assert ["7 days" in entry.summary for entry in server.feed("/feeds/all").entries] == [True]


def test_a_name_that_does_not_resolve(project):
    use_own_names(project)
    project.configure()
    server = serve(project)
    page = server.page("/add", url="no-such-host.example/terms")
    assert "does not resolve. Check how the site's name is spelled." in texts(page, "[role=alert]")[0]
    submit(server, page)
    assert "does not resolve" in project.turbo("once", status=1).stderr
    assert "does not resolve" in texts(server.page("/me"), ".own li")[0]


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
