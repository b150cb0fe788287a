"""Timelines, diffs and redlines in Chromium, on a desk and on a phone."""

import hashlib
import json

import pytest

from tests.support.contract import contract
from tests.support.openapi import OK, api
from tests.support.project import Project
from tests.support.server import serve
from tests.support.site import Site
from turbo.model.journal_lines import is_news

pytestmark = pytest.mark.needs("chromium")

SCRIPT = "<script>x()</script>"
TERMS = contract(), contract(("30 days", "7 days &lt;script&gt;x()&lt;/script&gt;"))


def stock(read):
    """Each read stamps the first row anew, and the last also changes the price of the second."""
    row = {"maker": "Staffordshire Potteries", "colour": "ultramarine", "warehouse": "Wolverhampton"}
    first = {"name": "Teapot", **row, "updated": f"2020-01-0{read + 1}T10:00:00Z", "price": 5}
    second = {"name": "Samovar", **row, "updated": "2019-01-01T10:00:00Z", "price": 90 if read < 4 else 75}
    return json.dumps([first, second])


def pets(count):
    return json.dumps(api({f"/pets/of/the/kind/{n}": {"get": {"responses": OK}} for n in range(count)}))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Three tracks have news. After that come 55 minor revisions."""
    project, site = Project(tmp_path_factory.mktemp("reading")), Site()
    tracks = [{"name": name, "data": f"{site.url}/{name}.json"} for name in ("stock", "pets")]
    project.configure({"name": "terms", "url": f"{site.url}/terms"}, *tracks)
    for read in range(5):
        site.serve("/terms", TERMS[read == 4])
        site.serve("/stock.json", stock(read), content_type="application/json")
        site.serve("/pets.json", pets(30 if read < 4 else 18), content_type="application/json")
        project.turbo("once")
    lines = project.journal()
    news = {line["track"]: line for line in lines if is_news(line)}
    with (project.state / "journal.jsonl").open("a") as journal:
        for revision in range(len(lines) + 1, len(lines) + 56):
            minor = {"revision": revision, "time": lines[-1]["time"], "minor": "only the margin changed"}
            print(json.dumps(news["terms"] | minor), file=journal)
    client = serve(project)
    client.project, client.news = project, news
    yield client
    project.close()
    site.close()


@pytest.fixture(params=[1200, 390])
def width(request, tab):
    tab.set_viewport_size({"width": request.param, "height": 800})
    return request.param


def fits(tab, width):
    return tab.evaluate("document.documentElement.scrollWidth") <= width


def test_minor_revisions_leave_the_news_on_the_first_page_and_can_all_be_reached(tab, server, width):
    tab.goto(server.url)
    shown = tab.locator(".revisions .name:visible").evaluate_all("links => links.map(link => link.pathname)")
    assert {f"/diff/{line['revision']}" for line in server.news.values()} <= set(shown)
    assert fits(tab, width)
    tab.get_by_text("55 minor revisions").click()
    folded = tab.locator("details .name").count()
    tab.get_by_role("link", name=f"and {55 - folded} more").click()
    assert tab.locator(".revisions li:visible", has_text="minor:").count() == 55 - folded


def test_a_filter_is_counted_and_can_be_cleared_and_a_sign_is_explained(tab, server, width):
    tab.goto(f"{server.url}/?track=pets")
    assert "2 revisions" in tab.inner_text("[role=status]")
    tab.get_by_label("Search").fill("§")
    tab.keyboard.press("Enter")
    assert "words or numbers" in tab.inner_text("[role=alert]")
    assert [tab.get_by_label(label).input_value() for label in ("Search", "Track")] == ["§", "pets"]
    assert fits(tab, width)
    tab.get_by_role("link", name="Clear the filters").click()
    assert (tab.url, tab.locator("[role=status]").count()) == (f"{server.url}/", 0)


def test_a_changed_price_is_on_screen_and_a_restless_stamp_is_minor(tab, server, width):
    revision = server.news["stock"]["revision"]
    tab.goto(f"{server.url}/diff/{revision}")
    (price,) = tab.locator("tr.changed:not(.minor) ins").all()
    box = price.bounding_box()
    assert price.inner_text() == "75"
    assert 0 < box["x"] < box["x"] + box["width"] < width
    assert "Teapot" in tab.inner_text("tr.minor")


def test_the_terminal_lists_the_restless_stamp_as_minor_too(server):
    listed = server.project.turbo("diff", f"r{server.news['stock']['revision']}", "--list").stdout.splitlines()
    assert [(line.startswith("Minor: "), "updated" in line) for line in listed] == [(False, False), (True, True)]


def test_every_breaking_change_is_listed_and_its_row_is_marked(tab, server, width):
    for path in ("/", "/tracks"):
        tab.goto(server.url + path)
        tab.get_by_role("link", name="breaks").click()
        listed = tab.locator("#breaking li").all_inner_texts()
        assert sorted(text.rpartition("/")[2] for text in listed) == [str(n) for n in range(18, 30)]
    assert tab.locator("tr.removed .tag").all_inner_texts() == ["breaking"] * 12
    assert tab.locator(".diff .tag.failing").count() == 12
    assert fits(tab, width)


def test_the_redline_is_one_file_that_needs_no_server(tab, server, width, tmp_path):
    revision = server.news["terms"]["revision"]
    tab.goto(f"{server.url}/diff/{revision}")
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download").click()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    tab.asked.clear()
    tab.goto(file.as_uri())
    assert (tab.inner_text("del"), " ".join(tab.locator("ins").all_inner_texts())) == ("30", f"7 {SCRIPT}")
    facts = tab.inner_text("dl")
    assert all(hashlib.sha256(body.encode()).hexdigest() in facts for body in TERMS)
    assert (server.news["terms"]["source"] in facts, tab.locator("dl time").count()) == (True, 2)
    assert (tab.asked, fits(tab, width)) == ([file.as_uri()], True)
    assert file.read_bytes() == server.get(f"/diff/{revision}/html").content


def test_the_terminal_prints_the_same_redline_without_flask(server):
    revision = server.news["terms"]["revision"]
    done = server.project.run("env", "PYTHONPROFILEIMPORTTIME=1", "turbo", "diff", f"r{revision}", "--html")
    assert done.stdout == server.get(f"/diff/{revision}/html").text
    assert ("jinja2" in done.stderr, "flask" in done.stderr) == (True, False)
