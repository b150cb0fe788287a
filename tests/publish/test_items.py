"""New items, as feeds and messages tell them."""

import json

import lxml.html
import pytest

from tests.publish.notify.conftest import hook, mailbox  # noqa: F401
from tests.support.server import parsed, serve
from tests.support.site import html
from turbo import config
from turbo.store import Store

STAYING = ["Accountant", "Gardener", "Librarian"]
MARKUP = "<b>Cook</b> & co"


@pytest.fixture
def board(project, site):
    """Publish a list with these entries above those that stay, and run."""

    def publish(*titles, link="/jobs/{}"):
        entries = [
            f"<li><a href='{link.format(len(title))}-{title[-2:]}'>{title.replace('<', '&lt;')}</a></li>"
            for title in (*titles, *STAYING)
        ]
        site.serve("/jobs", html("<h1>Jobs</h1>", f"<ul>{''.join(entries)}</ul>", title="Jobs"))
        return project.turbo("once")

    return publish


def static(project, name):
    return parsed((project.root / "site" / name).read_bytes()).entries


def test_each_new_item_is_an_entry_with_its_own_link(project, site, board):
    project.configure({"url": site.url + "/jobs"}, feeds={"folder": "site"})
    board()
    assert static(project, "items/t.xml") == []
    board("Baker")
    (first,) = static(project, "items/t.xml")
    board("Driver", MARKUP, "Baker")
    server = serve(project)
    entries = server.feed("/feeds/items/t").entries
    assert [entry.id for entry in entries] == [entry.id for entry in static(project, "items/t.xml")]
    assert (entries[-1].id, first.title, first.link) == (first.id, "Baker", site.url + "/jobs/5-er")
    items = json.loads((project.root / "site/items/t.json").read_text())["items"]
    assert items == server.get("/feeds/items/t?format=json").json()["items"]
    assert [item["title"] for item in items] == ["Driver", MARKUP, "Baker"] and "<b>" not in items[1]["content_html"]
    assert server.page("/tracks/t").xpath("//a[@href='/feeds/items/t']")

    entry = server.get("/feeds/track/t?format=json").json()["items"][0]
    leading = lxml.html.fragments_fromstring(entry["content_html"])[0]
    assert [(link.text, link.get("href")) for link in leading.iter("a")] == [(i["title"], i["url"]) for i in items[:2]]
    assert entry["title"].startswith("Jobs: Driver")


def test_an_item_that_comes_back_keeps_its_id(project, site, board):
    project.configure({"url": site.url + "/jobs"}, feeds={"folder": "site"})
    seen = []
    for titles in ([], ["Baker"], ["Driver"], ["Baker", "Driver"]):
        board(*titles)
        seen.append({entry.id: entry.title for entry in static(project, "items/t.xml")})
    assert seen[3] == seen[2] and len(static(project, "items/t.xml")) == 2


def test_a_track_that_becomes_private_loses_its_feed_of_items(project, site, board):
    project.configure({"url": site.url + "/jobs"}, feeds={"folder": "site"})
    board()
    board("Baker")
    project.configure({"url": site.url + "/jobs", "private": True}, feeds={"folder": "site"})
    board("Driver", "Baker")
    assert not (project.root / "site/items").exists()
    assert serve(project).get("/feeds/items/t").status_code == 404


def test_a_new_row_is_an_item_and_links_only_to_the_web(project, site):
    rows = [{"id": number, "name": name, "url": f"{site.url}/{name}"} for number, name in enumerate(STAYING)]
    new = [{"id": 7, "name": "Baker", "url": site.url + "/7"}, {"id": 8, "name": "Cook", "url": "javascript:go()"}]
    project.configure({"data": site.url + "/rows.json"}, feeds={"folder": "site"})
    for version in (rows, [rows[0] | {"pay": 5}, *rows[1:], *new]):
        site.serve("/rows.json", json.dumps(version), content_type="application/json")
        project.turbo("once")
    told = [(entry.title, entry.link) for entry in static(project, "items/t.xml")]
    assert told == [("Baker", site.url + "/7"), ("Cook", site.url + "/rows.json")]


def test_a_new_page_of_a_listing_is_told_by_its_title(project, site):
    project.configure({"feed": site.url + "/news.rss"}, feeds={"folder": "site"})
    for names in (["Spring"], ["Summer", "Spring"]):
        items = "".join(f"<item><title>{one} sale</title><link>{site.url}/{one}</link></item>" for one in names)
        site.serve("/news.rss", f"<rss version='2.0'><channel>{items}</channel></rss>", content_type="text/xml")
        printed = project.turbo("once").stdout
    assert printed.endswith('. "Summer sale"\n')
    assert [(one.title, one.link) for one in static(project, "items/t.xml")] == [("Summer sale", site.url + "/Summer")]


def test_a_message_leads_with_the_new_items(project, site, board, hook, mailbox):  # noqa: F811
    project.configure({"url": site.url + "/jobs"}, notify=[hook.to, mailbox.to])
    board()
    board(MARKUP)
    link = site.url + "/jobs/16-co"
    assert hook.got()[0]["message"].splitlines()[:4] == [
        "t.md: Jobs",
        f"• {MARKUP}",
        link,
        project.journal()[-1]["note"],
    ]
    first = lxml.html.fromstring(mailbox[0].get_body("html").get_content()).find(".//a")
    assert (first.text, first.get("href")) == (f"• {MARKUP}", link)


@pytest.mark.parametrize("keys", [{}, {"when": {"added": "."}}])
def test_a_digest_names_what_came_and_went(project, site, board, hook, keys):  # noqa: F811
    project.configure({"url": site.url + "/jobs", **keys}, notify=[{"to": hook.to, "cron": "0 9 1 1 *"}])
    for titles in (["Tailor"], ["Baker"], ["Tailor"], [], ["Midwife"]):
        board(*titles)
    project.turbo("notify", "--now")
    lines = hook.got()[0]["message"].splitlines()
    assert [line for line in lines if line.startswith("•")] == ["• Midwife"]
    assert [line for line in lines if line.endswith('Came and went: "Baker"')]


def test_a_run_adds_to_the_static_items_without_comparing_old_revisions(project, site, board):
    project.configure({"url": site.url + "/jobs"}, feeds={"folder": "site"})
    board()
    board("Baker")
    objects = Store(config.load(str(project.root / "turbo.yaml")).places).objects
    objects.path(project.journal()[0]["objects"]["text"]).unlink()
    board("Driver", "Baker")
    assert [entry.title for entry in static(project, "items/t.xml")] == ["Driver", "Baker"]


def new_items(project, site, *bodies):
    project.configure({"url": site.url + "/jobs"}, feeds={"folder": "site"})
    for body in bodies:
        if isinstance(body, dict):
            site.serve("/jobs", json.dumps(body), content_type="application/json")
        else:
            site.serve("/jobs", body)
        project.turbo("once")
    return static(project, "items/t.xml")


def test_a_new_entry_of_a_map_is_an_item_and_a_new_field_or_section_is_none(project, site):
    def job(title):
        return {"title": title, "url": f"https://example.com/{title}", "pay": 1}

    old = {"jobs": {"7": job("Cook"), "8": job("Baker")}}
    jobs = {"7": job("Cook") | {"town": "Ely"}, "8": job("Baker") | {"pay": 2}, "9": job("Driver")}
    (entry,) = new_items(project, site, old, {"jobs": jobs, "paging": {"size": 3, "page": 1}})
    assert (entry.title, entry.link) == ("Driver", "https://example.com/Driver")
    changes = map(json.loads, project.turbo("diff", "--json", "t").stdout.splitlines())
    titles = {change["field"]: change.get("title") for change in changes}
    assert titles == {"jobs.7.town": "Cook", "jobs.8.pay": "Baker", "jobs.9": "Driver", "paging": None}


def test_a_bullet_is_one_new_item_and_none_when_it_only_gains_a_line(project, site):
    def page(**groups):
        lists = {name: "".join(f"<li>{job}</li>" for job in jobs.split()) for name, jobs in groups.items()}
        return html("<h1>Jobs</h1><ul>", *(f"<li>{name}<ul>{jobs}</ul></li>" for name, jobs in lists.items()), "</ul>")

    old = page(Kitchen="Cook", Office="Clerk", Garden="Mower")
    new = page(Kitchen="Cook Waiter", Office="Clerk", Garden="Mower", Yard="Sweeper")
    assert [entry.title for entry in new_items(project, site, old, new)] == ["Yard"]
