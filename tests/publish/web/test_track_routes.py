"""The screens of tracks and of held versions, in Chromium. Every command on them is run as it is shown."""

import pytest

from tests.support.contract import contract
from tests.support.server import serve
from tests.support.site import html

pytestmark = pytest.mark.needs("chromium")

WALL = html("Enable JavaScript and cookies to continue", title="Just a moment...")
STUB = html("This agreement is being revised by our lawyers.", title="Under review")
ODD = "/it's?a=1&b=$(x)"  # a shell would make something of this


def visit(tab, address):
    """Open a screen, and check that nothing on it is cut off at a phone's width."""
    assert tab.goto(address).status == 200
    for width in (1100, 390):
        tab.set_viewport_size({"width": width, "height": 800})
        edges = tab.locator("main :is(kbd, .tag, .name, input, select)").evaluate_all(
            "all => all.map(one => one.getBoundingClientRect().right)"
        )
        assert max(edges, default=0) < width
    assert not tab.locator("script").count()


def names(tab):
    return tab.locator("main li .name").all_inner_texts()


def narrow(tab, words="", state=""):
    tab.get_by_label("Filter").fill(words)
    tab.get_by_label("State").select_option(state)
    with tab.expect_navigation():
        tab.get_by_role("button", name="Filter").click()
    return names(tab)


def publish(site, paths):
    listed = "".join(f"<url><loc>{site.url}{path.replace('&', '&amp;')}</loc></url>" for path in paths)
    return site.serve("/sitemap.xml", f"<urlset>{listed}</urlset>", content_type="application/xml")


def test_a_sitemap_in_trouble(tab, project, site):
    failing, held = [f"/a{number}" for number in range(11)], ["/x", ODD]
    paths = [*failing, "/fees", "/gone", "/walled", *held]
    for path in paths:
        site.serve(path, contract() if path in held else html(f"About {path}.", title=f"&lt;script&gt; {path[1:]}"))
    project.configure(
        {"name": "docs", "sitemap": publish(site, paths)}, {"name": "calm", "url": site.serve("/calm", html("Tea."))}
    )
    project.turbo("once")
    publish(site, [path for path in paths if path != "/gone"])
    project.turbo("once")
    for path in failing:
        site.serve(path, status=403)
    for path, body in {
        "/fees": html("It costs 5.", title="Fees"),
        "/walled": WALL,
        **dict.fromkeys(held, STUB),
    }.items():
        site.serve(path, body)
    project.turbo("once", status=1)
    server = serve(project)

    visit(tab, f"{server.url}/tracks")
    assert tab.get_by_role("link", name="Look at the held version").count() == 2
    assert (narrow(tab, "CALM"), narrow(tab, state="held"), narrow(tab, "<b>")) == (["calm"], ["docs"], [])
    assert tab.inner_text("[role=status]") == "0 of 2 tracks. Clear the filter"
    tab.get_by_role("link", name="Clear the filter").click()
    tab.get_by_role("link", name="12 pages could not be read").click()
    assert len(names(tab)) == 12

    visit(tab, f"{server.url}/tracks/docs")
    assert names(tab)[2:4] == ["Fees", "<script> gone"]
    assert tab.locator("main li .side").all_inner_texts()[:4] == ["held", "held", "", "removed"]
    assert (narrow(tab, "fees"), narrow(tab, state="removed")) == (["Fees"], ["<script> gone"])

    for words, path, left in (("walled", "docs/walled.md", 2), ("b=$", None, 1)):
        visit(tab, f"{server.url}/tracks/docs?q={words}")
        tab.get_by_role("link", name="Look at the held version").click()
        visit(tab, tab.url)
        assert tab.locator(".diff del").count() and tab.locator(".diff ins").count()
        before = len(project.journal())
        project.shell(tab.inner_text(".notice kbd"))
        (taken,) = project.journal()[before:]
        assert taken["path"] == path if path else taken["key"] == site.url + held[1]
        visit(tab, tab.url)
        assert tab.inner_text("h1") == "Nothing is held back"
        tab.get_by_role("link", name="History").click()
        assert not tab.locator("[role=alert]").count()
        assert "11 of 15 pages failed; HTTP 403" in (status := project.turbo("status").stdout)
        assert f"{left} held back" in status


def test_an_accepted_wall_no_longer_fails_and_no_other_track_is_touched(tab, project, site):
    project.configure(*({"name": name, "url": site.serve(f"/{name}", contract())} for name in ("walled", "shrunk")))
    project.turbo("once")
    site.serve("/walled", WALL)
    site.serve("/shrunk", STUB)
    project.turbo("once", status=1)
    server = serve(project)
    visit(tab, f"{server.url}/tracks?q=walled")
    project.shell(tab.locator("kbd", has_text="turbo accept").inner_text())
    visit(tab, f"{server.url}/tracks")
    assert (names(tab), tab.locator(".side").all_inner_texts()) == (["shrunk", "walled"], ["1 held back", "ok"])


def test_a_feed_shows_its_titles_and_its_held_item(tab, project, site):
    def run(*texts):
        items = "".join(
            f"<item><title>Post {at}</title><guid>{at}</guid><description>{text}</description></item>"
            for at, text in enumerate(texts)
        )
        feed = site.serve("/feed", f"<rss version='2.0'><channel>{items}</channel></rss>", content_type="text/xml")
        project.configure({"feed": feed, "confirm": True})
        project.turbo("once")

    run("Tea costs 5 coins.", "We are open.")
    run("Tea costs 6 coins.", "We are open.")
    visit(tab, f"{serve(project).url}/tracks/t")
    assert (names(tab), tab.locator("li .side").all_inner_texts()) == (["Post 0", "Post 1"], ["held", ""])
    tab.get_by_role("link", name="Look at the held version").click()
    assert tab.locator(".diff :is(del, ins)").all_inner_texts() == ["5", "6"]
