import json
import os
import shutil
import signal
from pathlib import Path

import pytest

from tests.support.fetching import no_proxies, track  # noqa: F401
from tests.support.members import PASSWORD, Members
from tests.support.project import wait_for
from tests.support.site import html
from turbo.fetch import addresses, browser, sources
from turbo.model import records
from turbo.model.journal_lines import is_news
from turbo.pipeline import client

pytestmark = pytest.mark.needs("chromium")

SHOW = "fetch('%s').then(answer => answer.text()).then(text => document.body.insertAdjacentHTML('beforeend', text))"


def scripted(script, *paragraphs):
    return html(*paragraphs, f"<script>{script}</script>")


def chromium_in(folder):
    """Write a Chromium that reaches only loopback, and notes its process at each start."""
    program = folder / "chromium"
    flags = '--no-proxy-server --host-resolver-rules="MAP * ~NOTFOUND, EXCLUDE 127.0.0.*"'
    program.write_text(f'#!/bin/sh\necho $$ >> "$0.started"\nexec {shutil.which("chromium")} {flags} "$@"\n')
    program.chmod(0o755)
    return str(program)


def started(program):
    noted = Path(f"{program}.started")
    return list(map(int, noted.read_text().split())) if noted.exists() else []


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Reads a URL, always with the same Chromium."""
    program, web = chromium_in(tmp_path_factory.mktemp("browser")), client.web(None)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TURBO_CHROMIUM", program)
        web.browser()
    yield lambda url, **settings: next(sources.steps(track(url, **{"browser": True} | settings), web))
    web.close()
    assert [is_running(process) for process in started(program)] == [False]


def test_the_page_is_what_its_scripts_build(read, site, other_site):
    site.serve("/price", "<p>Tea costs 5 €.</p>")
    other_site.serve(
        "/box.js",
        "box.attachShadow({mode: 'open'}).innerHTML = '<p>In <slot></slot></p>'",
        content_type="text/javascript",
    )
    parts = ('<div id="box">stock</div>', "<noscript>Turn scripts on.</noscript>", '<img src="/photo.png">')
    body = read(site.serve("/", scripted(SHOW % "/price", *parts, f'<script src="{other_site.url}/box.js"></script>')))[
        "body"
    ]
    assert [text in body for text in ("<p>Tea costs 5 €.</p>", "In <slot>stock", "Turn scripts")] == [True, True, False]
    assert ("/photo.png" in site.paths(), site.paths().count("/")) == (False, 1)


def test_a_selector_is_waited_for(read, site):
    url = site.serve("/", scripted("setTimeout(() => document.body.append(document.createElement('hr')), 2000)"))
    assert "<hr>" in read(url, browser="body > hr")["body"]
    assert read(url, browser="#never", timeout=5)["error"] == 'timeout: the browser waited 5s for "#never"'


def test_a_script_that_never_ends_meets_the_timeout(read, site):
    assert read(site.serve("/", scripted("for (;;);")), timeout=1)["error"].startswith("timeout: the browser waited 1s")


def test_the_status_and_robots_txt_count_also_where_a_script_leads(read, site):
    site.serve("/robots.txt", "User-agent: *\nDisallow: /closed", content_type="text/plain")
    assert read(site.serve("/gone", html("A fine page."), status=404))["outcome"] == "missing"
    assert read(site.serve("/a", scripted("location = '/gone'")))["outcome"] == "missing"
    assert "robots.txt" in read(site.serve("/b", scripted("location = '/closed'")))["error"]
    assert "/closed" not in site.paths()


def test_a_script_reads_the_servers_cookie_and_sets_one_for_the_next_page(read, site):
    site.serve("/in", html("Inside."))
    script = "document.cookie = 'copy=' + document.cookie.split('=')[1]; location = '/in'"
    source = read(site.serve("/", scripted(script), Set_Cookie="first=1"))
    assert (source["url"], "Inside." in source["body"]) == (f"{site.url}/in", True)
    assert sorted(site.requests[-1].headers["cookie"].split("; ")) == ["copy=1", "first=1"]


def test_the_size_limit_holds_for_the_built_page(read, site):
    url = site.serve("/", scripted("document.body.append('tea '.repeat(1000))"))
    assert "over the limit of 2 KB" in read(url, browser="body", max_size=2048)["error"]


def test_data_that_fails_to_load_fails_the_page_unless_a_selector_vouches_for_it(read, site):
    url = site.serve("/", scripted(SHOW % site.serve("/price", status=500), "Loading."))
    assert read(url)["error"].startswith("HTTP 500 for /price, which may build the page")
    assert read(url, browser="main p")["outcome"] == "read"


@pytest.mark.parametrize("status, part", [(404, '<script src="/x"></script>'), (403, "<script>fetch('/x')</script>")])
def test_a_script_or_data_that_is_refused_fails_the_page(read, site, status, part):
    site.serve("/x", status=status)
    assert read(site.serve("/", html("Loading.", part)))["error"].startswith(f"HTTP {status} for /x, which may build")


def test_an_application_finds_its_route_cookies_storage_and_modules(read, site):
    site.serve("/app.js", status=302, Location="/v2/app.js")
    site.serve("/v2/app.js", "import './view.js'", content_type="text/javascript")
    site.serve("/token", "", Set_Cookie="token=7; Expires=Fri, 01 Jan 2100 00:00:00 GMT")
    view = """await fetch('/token', {method: 'POST', body: 'é'});
        document.body.append([location.pathname, location.hash, sessionStorage.seen, document.cookie].join('|'))"""
    site.serve("/v2/view.js", view, content_type="text/javascript")
    site.serve("/old", status=302, Location="/app", Set_Cookie="hidden=1; HttpOnly")
    site.serve("/app", html('<script type="module" src="/app.js"></script>'), Set_Cookie="__Host-bad=1")
    start = scripted("sessionStorage.seen = 'yes'; location = '/old' + location.hash")
    source = read(site.serve("/", start, Set_Cookie="__Host-id=3; Secure; Path=/") + "#/prices")
    assert "/app|#/prices|yes|__Host-id=3; token=7" in source["body"]
    (posted,) = (request for request in site.requests if request.path == "/token")
    assert (posted.body.decode(), "hidden=1" in posted.headers["cookie"]) == ("é", True)


def test_each_route_that_an_index_links_to_is_a_page(project, site):
    project.env["TURBO_CHROMIUM"] = chromium_in(project.root)
    script = "document.querySelector('main').append('The view is ' + location.hash.slice(2))"
    url = site.serve("/", scripted(script, '<p>We sell <a href="#/tea">tea</a> and <a href="#/jam">jam</a>.</p>'))
    project.configure({"links": url, "follow": "a", "browser": "p"})
    assert project.turbo("once").stderr == ""
    assert sorted(path.read_text().split()[-1] for path in (project.root / "out/t").rglob("*.md")) == ["jam", "tea"]


def test_clicks_are_made_in_order_also_across_pages(read, site):
    site.serve("/more", "<p id=more>Tea costs 5.</p>")
    site.serve("/list", html("<button hidden>No</button>", f'<button onclick="{SHOW % "/more"}">More</button>'))
    url = site.serve("/", html('<a href="/list" target="_blank">List</a>'))
    source = read(url, browser={"click": ["//a", "button"], "wait": "#more"})
    assert (source["url"], source["body"].count("Tea costs 5.")) == (f"{site.url}/list", 1)
    error = read(url, browser={"click": ["#never"]}, timeout=3)["error"]
    assert error == 'timeout: the browser waited 3s for "#never", to click it'


def test_frames_of_the_pages_origin_are_read_and_others_get_no_headers(read, site, other_site):
    neighbour = type(site)()
    foreign = neighbour.serve("/", scripted(f"fetch('{site.url}/forged')", "Buy now."))
    far = other_site.serve("/", scripted(f"fetch('{other_site.url}/data')", "Buy now."))
    site.serve("/in/terms", html('<a href="fees">Fees</a>'))
    site.serve("/unseen", html("Unseen."))
    frames = '<iframe src="/in/terms"></iframe><iframe hidden src="/unseen"></iframe>'
    url = site.serve("/", html(frames, f'<iframe src="{foreign}"></iframe><iframe src="{far}"></iframe>'))
    body = read(url, browser="main", headers={"X-Key": "sesame"})["body"]
    neighbour.close()
    assert [text in body for text in (f'"{site.url}/in/fees">Fees', "Unseen.", "Buy now.")] == [True, False, False]
    assert [request.path for request in site.requests if "x-key" not in request.headers] == ["/forged"]


@pytest.mark.parametrize("days, told", [(30, 0), (7, 1)])
def test_frames_that_an_earlier_release_did_not_read_are_no_news(project, site, days, told):
    def page(days, nonce):
        return scripted(f"nonce = {nonce}", f"Notice takes {days} days", '<iframe title="Fees" src="/fees"></iframe>')

    def news():
        lines = map(json.loads, project.turbo("log", "--json").stdout.splitlines())
        return [line["detail"] for line in lines if is_news(line)]

    project.env["TURBO_CHROMIUM"] = chromium_in(project.root)
    site.serve("/fees", html("Tea costs five euros"))
    project.configure({"url": site.serve("/", page(30, 1)), "browser": "p"})
    (track_record,) = project.turbo("tracks").stdout.splitlines()
    opening = json.loads(track_record)
    source = records.source(records.track_of(opening), opening["address"]) | {"content_type": "text/html"}
    stream = [opening, source | {"body": page(30, 1), "digest": "0"}, records.end("t", 1)]
    (project.root / "old").write_text("".join(json.dumps(record) + "\n" for record in stream))
    project.shell("turbo-convert < old | turbo-diff-note | turbo-write")

    site.serve("/", page(days, 2))
    project.turbo("once")
    assert "Tea costs five euros" in project.page("t.md")["text"]
    assert len(news()) == told
    assert all("7 days" in detail and "Tea" not in detail for detail in news())

    site.serve("/fees", html("Tea costs nine euros"))
    project.turbo("once")
    assert (len(news()), "nine" in news()[0]) == (told + 1, True)


def test_a_frameset_is_read_as_one_body(read, site):
    site.serve("/menu", html("Tea costs 5."))
    body = read(site.serve("/", '<frameset><frame id="menu" src="/menu"></frameset>'), browser="frame")["body"]
    assert '<body><div id="menu" class=""><main><p>Tea costs 5.' in body


def test_other_origins_are_asked_through_the_proxy_with_its_password(read, site, other_site, monkeypatch):
    monkeypatch.setenv("http_proxy", site.url.replace("//", "//me:pw@"))
    script = f"{other_site.url}/a.js"
    site.serve(script, "document.write('<p>Built ' + 6 * 7)", content_type="text/javascript")
    site.serve(f"{site.url}/", html(f'<script src="{script}"></script>'))
    assert "Built 42" in read(f"{site.url}/", browser="p")["body"]
    asked = [request.headers.get("proxy-authorization") for request in site.requests if request.path == script]
    assert asked == ["Basic bWU6cHc="]


def test_a_public_page_loads_nothing_from_a_private_address(read, site, other_site, monkeypatch):
    monkeypatch.setattr(addresses, "is_public", lambda address: address == "127.0.0.1")
    site.serve("/away.js", status=302, Location=f"{other_site.url}/a.js")
    url = site.serve("/", scripted(f"fetch('{other_site.url}/b')", '<script src="/away.js"></script>'))
    assert (read(url, browser="main")["outcome"], other_site.requests) == ("read", [])


def test_a_file_needs_no_building(read, site):
    assert read(site.serve("/rates", '{"a": 1}', content_type="application/json"))["body"] == '{"a": 1}'


def test_headers_and_the_session_reach_the_pages_own_origin_and_no_other(read, site):
    members, neighbour = Members(site), type(site)()
    members.serve("/price", "<p>Members pay 5.</p>")
    site.serve("/away.js", status=302, Location=neighbour.serve("/a.js", content_type="text/javascript"))
    neighbour.serve("/b.js", content_type="text/javascript")
    scripts = ('<script src="/away.js"></script>', f'<script src="{neighbour.url}/b.js"></script>')
    script = f"document.cookie = 'own=1'; {SHOW % '/price'}.then(() => document.body.append(`[${{document.cookie}}]`))"
    login = {"url": members.login["url"], "form": {"user": ["ada"], "pass": [PASSWORD]}}
    source = read(members.serve("/", scripted(script, *scripts)), login=login, headers={"X-Key": "sesame"})
    neighbour.close()
    assert ("Members pay 5." in source["body"], "[own=1]" in source["body"]) == (True, True)
    assert ["own=1" in request.headers["cookie"] for request in site.requests if request.path == "/price"] == [True]
    assert {request.headers.get("x-key") for request in site.requests} == {"sesame"}
    assert sorted(neighbour.paths()) == ["/a.js", "/b.js"]
    assert not any("x-key" in request.headers for request in neighbour.requests)
    assert {request.headers.get("cookie") for request in neighbour.requests} <= {None, "own=1"}


def test_the_error_says_how_to_install_what_is_missing(site, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(browser, "find_spec", lambda _: None)
    error = next(sources.steps(track(site.url, browser=True), client.web(None)))["error"]
    assert ("pip install playwright" in error, "package `chromium`" in error, site.requests) == (True, True, [])


def test_one_browser_serves_a_run_and_ends_with_it(project, site, other_site):
    project.env["TURBO_CHROMIUM"] = program = chromium_in(project.root)
    urls = [one.serve("/", scripted("document.write('<p>Built ' + 6 * 7)")) for one in (site, other_site)]
    project.configure({"url": urls[0]}, {"name": "u", "url": urls[1]}, defaults={"browser": "p"})
    assert project.turbo("once").stderr == ""
    assert [project.page(path)["text"] for path in ("t.md", "u.md")] == ["Built 42\n"] * 2
    assert [is_running(process) for process in started(program)] == [False]


@pytest.mark.parametrize("command, number", [("turbo once", signal.SIGTERM), ("turbo-fetch", signal.SIGKILL)])
def test_no_browser_outlives_a_run_that_is_stopped(project, site, command, number):
    project.env["TURBO_CHROMIUM"] = program = chromium_in(project.root)
    project.configure({"url": site.serve("/", scripted("fetch('/running')")), "browser": "#never"})
    run = project.start(*command.split())
    wait_for(lambda: "/running" in site.paths())
    os.kill(run.pid, number)
    assert "Traceback" not in run.communicate()[1]
    (process,) = started(program)
    wait_for(lambda: not is_running(process))
