"""What a reader sees and can do, in Chromium."""

import json

import pytest

from tests.bench.journals import fabricate
from tests.support.contract import BACKUPS, NOTICE, contract
from tests.support.project import Project
from tests.support.server import serve
from tests.support.site import Site, html
from tests.support.terms import sitemap

pytestmark = pytest.mark.needs("chromium")

HARMFUL = '<a href="javascript:x()">Run</a> &lt;script&gt;x()&lt;/script&gt; <img alt=Seal src="{}">'
NUMBERED = """
<style>.letters { list-style-type: lower-alpha } .typed { list-style: none }</style>
<h1>Rules</h1>
<ol><li><a href="#change-1">Boats</a></li><li><a href="#n%C3%A9ts">Nets</a></li></ol>
<ol>
  <li id="change-1">Boats are moored by {hour} o'clock.
    <ol class="letters"><li>Sails are furled.</li><li>Oars are kept for {hour} days.</li></ol></li>
  <li id="néts">Nets are dried on the quay.
    <ol class="typed"><li>(a) Torn nets are mended.</li></ol>
    <p>Nobody else may touch them.</p></li>
  <li value="7">Fish is sold at dawn.<ol type="I" start="4"><li>Crabs are sold last.</li></ol></li>
</ol>
"""
EDITS = [
    ("30 days of notice.", "30 days of notice, or at once for cause."),
    ("99 euros", "119 euros"),
    (BACKUPS, ""),
    ("<h2>Audits</h2><ol>", f"<h2>Audits</h2><ol>{BACKUPS}"),
]
MOVED_LINK = "https://example.com/privacy", "https://www.example.com/en/privacy"


def products(price):
    listed = [{"id": f"p{n:02}", "name": f"Teapot {n}", "price": price if n == 30 else 5} for n in range(60)]
    return json.dumps({"shop": "Tea_*house*", "products": listed})


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """A server, to be read only. Each of its tracks has had these versions, whose revisions `revisions` gives."""
    project, site, other_site = Project(tmp_path_factory.mktemp("library")), Site(), Site("127.0.0.2")
    seal = f"{other_site.url}/i"
    versions = {
        "harmful": [contract(("A party is insolvent.", HARMFUL.format(seal)))],
        "numbered": [html(NUMBERED.replace("{hour}", hour)) for hour in "89"],
        "products": [products(5), products(8)],
        "edited": [contract(), contract(*EDITS, title="Service agreement 2027")],
        "minor": [contract(), contract(MOVED_LINK), contract(("49 euros", "45 euros"))],
    }
    pages = [{"name": name, "url": f"{site.url}/{name}"} for name in versions if name != "products"]
    project.configure(*pages, {"name": "products", "data": f"{site.url}/products"})
    for run in range(3):
        for name, bodies in versions.items():
            if run < len(bodies):
                headers = {"content_type": "application/json"} if name == "products" else {}
                site.serve(f"/{name}", bodies[run], **headers)
        project.turbo("once")
    client = serve(project)
    client.seal = seal
    client.revisions = lambda track: [line["revision"] for line in project.journal() if line["track"] == track]
    yield client
    for part in (project, site, other_site):
        part.close()


def rows(tab, selector):
    return [[cell.strip() for cell in row.split("\t")] for row in tab.locator(selector).all_inner_texts()]


def test_a_version_reads_like_the_document(tab, library):
    tab.goto(f"{library.url}/versions/{library.revisions('harmful')[0]}")
    assert tab.locator("article .block", has_text=NOTICE).locator(".mark").all_inner_texts() == ["", "2."]
    assert (tab.locator("article h2").count(), tab.locator("article h3").all_inner_texts()) == (14, ["Plans"])
    assert rows(tab, "article tr")[:2] == [["Plan", "Seats", "Monthly price"], ["Plan A", "1", "49 euros"]]
    assert "Run <script>x()</script> Image: Seal" in tab.inner_text("article")
    links = tab.locator("article [href]").evaluate_all("links => links.map(link => link.href)")
    assert links == [library.seal, "https://example.com/privacy"]
    assert all(address.startswith(library.url) for address in tab.asked)
    tab.set_viewport_size({"width": 360, "height": 700})
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360


SHOWN = [
    "Rules",
    "1. Boats",
    "2. Nets",
    "1. Boats are moored by 9 o'clock.",
    "a. Sails are furled.",
    "b. Oars are kept for 9 days.",
    "2. Nets are dried on the quay.",
    "(a) Torn nets are mended.",
    "Nobody else may touch them.",
    "7. Fish is sold at dawn.",
    "IV. Crabs are sold last.",
]


def test_the_clause_numbers_on_screen_are_those_of_the_source(tab, library):
    for view in ("versions", "diff"):
        tab.goto(f"{library.url}/{view}/{library.revisions('numbered')[1]}")
        tab.evaluate("document.querySelectorAll('details').forEach(fold => { fold.open = true })")
        tab.evaluate("document.querySelectorAll('del, .unseen').forEach(old => old.remove())")
        assert [" ".join(text.split()) for text in tab.locator(".block").all_inner_texts()] == SHOWN


def test_a_contents_link_leads_to_the_section_of_its_own_version(tab, library):
    first = library.revisions("numbered")[0]
    for view, name, words in (("versions", "Boats", "by 8 o'clock"), ("diff", "Nets", "Nets are dried")):
        tab.goto(f"{library.url}/{view}/{first}")
        tab.get_by_role("link", name=name).click()
        tab.wait_for_url(f"{library.url}/versions/{first}#*")
        assert words in tab.inner_text(".block:has(:target)")
        assert not tab.locator("#change-1").count()


def test_data_is_a_table_and_a_changed_value_stands_beside_its_name(tab, library):
    tab.goto(f"{library.url}/versions/{library.revisions('products')[1]}")
    assert {("p30", "Teapot 30", "8"), ("shop", "Tea_*house*")} <= set(map(tuple, rows(tab, "tbody tr")))
    tab.get_by_role("link", name="What changed").click()
    assert tab.locator("tr.changed td:not(.sign)").all_inner_texts() == ["p30", "Teapot 30", "58"]
    assert rows(tab, "section thead tr")[0][-3:] == ["id", "name", "price"]
    assert tab.inner_text(".trail") == "products › column price"
    assert "Tea_*house*" in tab.text_content(".diff")


def test_a_diff_is_true_and_says_where(tab, library):
    tab.goto(f"{library.url}/?track=edited")
    assert tab.locator(".revisions del").all_inner_texts() == ["99"]
    assert tab.locator(".revisions ins").all_inner_texts()[-1] == "2027"
    tab.get_by_role("link", name="Service agreement 2027").click()
    assert tab.locator("del").all_inner_texts() == ["99"]
    assert tab.locator("ins").all_inner_texts() == ["2027", "119", ", or at once for cause"]
    places = ["Payment › Plans › column Monthly price", "Audits › item 1", "Termination › item 5.2"]
    assert tab.locator(".trail").all_inner_texts() == [f"Service agreement › {place}" for place in places]
    assert "Monthly price" in tab.inner_text("#change-1 thead")
    assert "Moved here from Security › item 5." in tab.inner_text(".moved")
    assert not tab.locator("details :is(.changed, .added, .removed, .moved)").count()
    tab.set_viewport_size({"width": 800, "height": 300})
    for step, number in (("Next change", 2), ("Previous change", 1)):
        tab.locator(f"#change-{3 - number}").get_by_role("link", name=step).click()
        assert abs(tab.locator(f"#change-{number}").bounding_box()["y"]) < 2

    tab.goto(f"{library.url}/?q=cause+once")
    assert tab.locator("mark").all_inner_texts() == ["once", "cause"]
    tab.go_back()
    tab.get_by_role("link", name="History").click()
    tab.get_by_label("From").first.check()
    tab.get_by_role("radio", name="To ").last.check()
    tab.get_by_role("button", name="Compare").click()
    assert tab.locator("del").all_inner_texts() == ["99"]
    first, second = library.revisions("edited")
    tab.goto(f"{library.url}/diff/{first}?from={second}")
    assert "runs backwards" in tab.inner_text("[role=alert]")


def test_minor_changes_are_folded_and_marked(tab, library):
    tab.goto(f"{library.url}/?track=minor")
    assert tab.locator(".revisions li:visible").count() == 2
    tab.get_by_text("1 minor revision").click()
    tab.locator("details .name").click()
    assert "minor: only the technical part of a link changed" in tab.inner_text(".card")
    assert "/en/privacy" in tab.inner_text(".diff ins")
    tab.get_by_role("link", name="Later").click()
    assert tab.locator(".diff ins:visible").all_inner_texts() == ["45"]
    tab.get_by_text("1 minor change").click()
    assert "example.com/privacy" in tab.inner_text("details ins")
    tab.get_by_role("link", name="History").click()
    assert ["minor" in text for text in tab.locator("main li").all_inner_texts()] == [False, True, False]


def test_finding_things(tab, project):
    fabricate(project.root, 700)
    tab.goto(serve(project).url)

    def listed():
        return tab.locator(".revisions .name").evaluate_all("links => links.map(link => link.pathname)")

    tab.get_by_label("Search").fill("termination")
    tab.get_by_label("Revisions").select_option("news")
    tab.get_by_role("button", name="Filter").click()
    pages = [listed()]
    for step in ("Older", "Older", "Newer", "Newer"):
        tab.get_by_role("link", name=f"{step} revisions").click()
        pages.append(listed())
    assert pages[0] + pages[1] + pages[2] == [f"/diff/{revision}" for revision in range(700, 550, -1)]
    assert (pages[3:], tab.get_by_role("link", name="Newer revisions").count()) == (pages[1::-1], 0)
    name = tab.locator(".revisions a.tag").first.inner_text()
    tab.locator(".revisions a.tag").first.click()
    assert [tab.get_by_label(label).input_value() for label in ("Search", "Track", "Revisions")] == [
        "termination",
        name,
        "news",
    ]
    assert set(tab.locator(".revisions a.tag").all_inner_texts()) == {name}


def test_trouble_shows_wherever_the_track_does(tab, project, site):
    tracks = [{"name": "docs", "sitemap": sitemap(site, "start", "limits", "fees")}]
    tracks += [{"name": name, "url": site.serve(f"/{name}", contract())} for name in ("shrunk", "old", "walled")]
    project.configure(*tracks)
    project.turbo("once")
    site.serve("/limits", status=404)
    site.serve("/shrunk", html("This agreement is being revised by our lawyers."))
    site.serve("/walled", html("Enable JavaScript and cookies to continue", title="Just a moment..."))
    project.turbo("once", status=1)
    project.age(21 * 86400, "old")
    server = serve(project)
    tab.goto(server.url)
    assert tab.locator("[role=alert] .tag").all_inner_texts() == ["failing", "1 held back", "overdue", "failing"]
    tab.get_by_role("link", name="See why").click()
    docs, _, old, _ = tab.locator("main li").all_inner_texts()
    assert all(words in docs for words in (f"{site.url}/limits", "HTTP 404", "may have moved"))
    assert "Nothing seems to be running turbo" in old
    for at, words in enumerate(["being revised by our lawyers", "Enable JavaScript"]):
        tab.get_by_role("link", name="Look at the held version").nth(at).click()
        assert words in tab.inner_text("article")
        tab.get_by_role("link", name="History").click()
        assert "turbo accept" in tab.inner_text("[role=alert]")
        tab.get_by_role("link", name="Tracks").click()
    for name, alerts in (("limits", 1), ("fees", 0)):
        tab.goto(f"{server.url}/pages/docs/{name}.md")
        assert tab.locator("[role=alert]").count() == alerts


def test_from_the_bookmarklet_to_a_diff(tab, project, other_site):
    project.configure(serve={"allow_private": True})
    server, url = serve(project), other_site.serve("/terms?a=1&b=2", contract())
    tab.goto(server.url)
    assert "Add a URL, and its changes" in tab.inner_text(".empty")
    tab.goto(f"{server.url}/me")
    bookmarklet = tab.get_by_role("link", name="Track with turbo").get_attribute("href")
    tab.goto(url)
    tab.evaluate("address => { location.href = address }", bookmarklet)
    tab.wait_for_url(lambda address: "/add?" in address)
    assert NOTICE in tab.inner_text("article")
    other_site.serve("/terms?a=1&b=2", contract(("30 days", "7 days")))
    tab.get_by_role("button", name="Track this URL").press("Enter")
    assert "The next check is at" in tab.inner_text("[role=status]")
    project.turbo("once")
    tab.get_by_role("link", name="My timeline").click()
    tab.get_by_role("link", name="Service agreement").first.click()
    assert (tab.inner_text(".diff del"), tab.inner_text(".diff ins")) == ("30", "7")
    tab.get_by_role("link", name="Feeds").click()
    assert "_added" not in tab.inner_text("main")
    own = tab.locator("main li", has_text="My URLs").get_by_role("link", name="Atom").get_attribute("href")
    assert len(server.feed(own).entries) == 1

    form = f'<form method=post action="{server.url}/add"><input name=url value="{url}x"><button>Go</button></form>'
    tab.goto(other_site.serve("/trap", html(form)))
    tab.click("button")
    assert "nothing was done" in tab.inner_text(".card")


@pytest.mark.parametrize("width", [1200, 360])
def test_a_double_click_does_one_thing_and_stopping_can_be_undone(tab, project, site, width):
    def click_twice(button, address):
        """The second click comes once the next page is there."""
        button.scroll_into_view_if_needed()
        box = button.bounding_box()
        for _ in range(2):
            tab.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            tab.wait_for_url(lambda now: address in now)

    project.configure(serve={"allow_private": True})
    server = serve(project)
    tab.set_viewport_size({"width": width, "height": 800})
    tab.goto(f"{server.url}/add?url={site.serve('/0', contract())}")
    tab.get_by_role("button", name="Track this URL").dblclick(delay=30)
    tab.get_by_text("You now track").wait_for()  # not for the address: the second click ends the first navigation
    assert len(list((project.state / "users").iterdir())) == 1
    for number in (1, 2):
        tab.request.post(f"{server.url}/add", form={"url": f"{site.url}/{number}"})
    tab.goto(f"{server.url}/me")
    click_twice(tab.get_by_role("button", name="Stop tracking").first, "stopped")
    assert len(project.turbo("tracks").stdout.splitlines()) == 2
    tab.get_by_role("button", name="Undo").click()
    tab.wait_for_url(lambda address: "added=" in address)
    assert tab.get_by_role("button", name="Stop tracking").count() == 3


def test_a_failed_preview_leads_on(tab, previewer, site):
    site.serve("/terms", contract())
    tab.goto(f"{previewer.url}/add")
    tab.get_by_label("URL").fill(f"{site.host}/term")
    tab.keyboard.press("Enter")
    tab.get_by_role("link", name=f"Try {site.url}/term").click()
    assert "no such page" in tab.inner_text("[role=alert]")
    assert tab.get_by_label("URL").input_value() == f"{site.url}/term"
    tab.get_by_label("URL").fill(f"{site.url}/terms")
    tab.get_by_role("button", name="Try again").click()
    assert NOTICE in tab.inner_text("article")
