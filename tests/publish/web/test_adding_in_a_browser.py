"""Adding URLs as a newcomer would, in Chromium and at a phone's width."""

import pytest

from tests.convert.documents.test_pdf import pdf
from tests.support.project import wait_for
from tests.support.server import Client, serve
from tests.support.site import html
from turbo.system import clock

pytestmark = pytest.mark.needs("chromium")

PHONE = 390


@pytest.fixture(autouse=True)
def phone(tab):
    tab.set_viewport_size({"width": PHONE, "height": 800})


@pytest.fixture
def server(project):
    project.configure(serve={"allow_private": True})
    return serve(project)


def shown(tab):
    """Return the visible text, none of which may be off the screen."""
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE
    return " ".join(tab.inner_text("main").split())


def preview(tab, server, written):
    tab.goto(f"{server.url}/add")
    tab.get_by_label("URL").fill(written)
    with tab.expect_navigation():
        tab.get_by_role("button", name="Preview").click()
    return shown(tab)


def track(tab):
    with tab.expect_navigation():
        tab.get_by_role("button", name="Track this URL").click()


def titles(server, address):
    return [entry.title for entry in server.feed(address).entries]


def rss(*titles):
    items = "".join(f"<item><title>{title}</title><guid>{title}</guid></item>" for title in titles)
    return {"body": f"<rss><channel><title>News</title>{items}</channel></rss>", "content_type": "application/xml"}


def test_a_preview_says_what_is_going_on(tab, previewer, site, other_site):
    server = previewer
    site.serve("/", html("Welcome to the shop."))
    asked, released = site.hold("/")
    offer = site.serve("/offer", status=302, Location="/")
    tab.goto(f"{server.url}/add?url={offer}", wait_until="commit")
    tab.get_by_role("progressbar").wait_for()
    assert asked.wait(60)
    assert f"Reading {offer}" in shown(tab)
    released.set()
    tab.wait_for_load_state()
    assert shown(tab).startswith(f"Terms {offer} {offer} redirects to the front page, {site.url}/ ")

    site.serve("/pong", status=302, Location="/ping")
    assert "Trying again will not help" in preview(tab, server, site.serve("/ping", status=302, Location="/pong"))
    assert site.paths().count("/ping") == 2

    other_site.serve("/robots.txt", "User-agent: *\nCrawl-delay: 50", content_type="text/plain")
    said = preview(tab, server, other_site.serve("/slow", html("Some words.")))
    assert "only once in 50 seconds" in said
    assert "Track it anyway" in said

    scan = site.serve("/scan.pdf", pdf("0 0 10 10 re f"), content_type="application/pdf")
    assert "cannot read pictures of text" in preview(tab, server, scan)

    written = f'{site.host}/?q="><b>#top'
    assert f"{site.host} does not speak https." in preview(tab, server, written)
    assert tab.get_by_label("URL").input_value() == written


def test_a_feed_whose_preview_failed_is_tracked_as_a_feed(tab, project, server, site):
    preview(tab, server, site.serve("/blog/latest", status=500))
    track(tab)
    site.serve("/blog/latest", **rss("Tea"))
    project.turbo("once")
    site.serve("/blog/latest", **rss("Cake", "Tea"))
    project.turbo("once")
    tab.reload()
    address = f"{site.host}/blog/latest"
    assert tab.locator(".own .name").all_inner_texts() == [address]
    assert "Cake: First seen" in shown(tab)
    for name in ("this URL", "all below"):
        assert titles(server, tab.get_by_role("link", name=name).get_attribute("href")) == ["Cake: First seen"]
    tab.goto(f"{server.url}/feeds")
    own, folder = (tab.locator("li", has_text=text).last for text in (address, "/blog"))
    assert server.feed(own.get_by_text("Atom").get_attribute("href")).feed.title == f"turbo: {address}"
    assert titles(server, folder.get_by_text("Atom").get_attribute("href")) == ["Cake: First seen"]
    assert "All below a path" in shown(tab)


def test_a_subscriber_hears_of_an_awaited_page_and_of_a_lasting_refusal(tab, project, server, site):
    preview(tab, server, site.serve("/results", status=404))
    track(tab)
    feed, page = tab.inner_text("code"), html("The winner is Ann.", title="Results")
    site.serve("/results", page)
    project.turbo("once")
    assert titles(server, feed) == ["Results: First seen"]
    wait_for(lambda: clock.now() > project.journal()[-1]["time"])  # an arrival and a failure are ordered by the second
    site.serve("/results", status=403)
    for _ in range(4):
        project.turbo("once", status=1)
    site.serve("/results", page)
    project.turbo("once")
    recovered, failing, _ = server.feed(feed).entries
    assert [failing.title, recovered.title] == [f"{site.host}/results: {word}" for word in ("Failing", "Recovered")]
    assert "HTTP 403" in failing.summary
    assert tab.goto(failing.link).ok


def test_a_newcomers_feed_starts_at_the_preview_even_across_a_restart(tab, project, server, site):
    def publish(days):
        return site.serve("/terms", html(f"Notice is {days} days."))

    ann = Client(server.url)
    ann.add(publish(30))
    project.turbo("once")
    publish(21)
    project.turbo("once")
    assert "from this version on" in preview(tab, server, publish(14))
    publish(7)
    server.process.terminate()
    server.process.wait()
    restarted = serve(project, "--listen", server.url.removeprefix("http://"))
    track(tab)
    project.turbo("once")
    (entry,) = restarted.feed(tab.inner_text("code")).entries
    assert '"14 days" → "7 days"' in entry.summary
    assert len(restarted.feed("/feeds/all").entries) == 3
