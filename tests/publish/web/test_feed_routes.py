import lxml.html
import pytest
from lxml import etree

from tests.support.server import serve, texts, use_own_names
from tests.support.site import html

pytestmark = pytest.mark.needs("git")

FEEDS = {
    "all": ("all", "far fees terms terms"),
    "track": ("track/terms", "terms terms"),
    "repository": ("repository/mirror", "fees"),
    "url": ("url/{}/legal/terms", "terms terms"),
    "url with a query": ("url/{}/legalese,v=1", "fees"),
    "url with its query as a browser has it": ("url/{}/legalese?v=1", "fees"),
    "a way past a cache": ("url/{}/legal/terms?_=123", "terms terms"),
    "a url that has only its failure to tell": ("url/{}/broken", "broken"),
    "subtree, by whole segments": ("subtree/{}/legal/", "terms terms"),
    "domain": ("domain/127.0.0.2", "far"),
    "the other spelling": ("domin/127.0.0.2", "far"),
    "a repeated key widens": ("all?track=far&track=fees", "far fees"),
    "one domain is not tracked": ("all?domain=127.0.0.2&domain=example.org", "far"),
    "one url is not tracked": ("all?url={0}/nothing&url={0}/legal/terms", "terms terms"),
    "one subtree is not tracked": ("all?subtree={0}/nothing&subtree={0}/legal", "terms terms"),
    "one track is unknown": ("all?track=nothing&track=far", "far"),
    "one repository is unknown": ("repository/mirror?repository=nothing", "fees"),
    "different keys narrow": ("all?track=far&track=fees&domain=127.0.0.1", "fees"),
    "the only domain is not tracked": ("all?track=far&domain=example.org", ""),
    "the only track is unknown": ("all?track=nothing&domain=127.0.0.1", ""),
    "the only track is private": ("all?track=hush&domain=127.0.0.1", ""),
    "a route and a key": ("repository/mirror?track=terms", ""),
}


@pytest.mark.parametrize("path, tracks", FEEDS.values(), ids=FEEDS)
def test_feeds_hold_their_news(history, path, tracks):
    path = "/feeds/" + path.format(history.place)
    feed, items = history.feed(path), history.get(path, params={"format": "json"}).json()["items"]
    assert sorted(entry.tags[0].term for entry in feed.entries) == tracks.split()
    assert [item["id"] for item in items] == [entry.id for entry in feed.entries]
    assert history.feed(feed.feed.links[0].href).entries == feed.entries


MISTAKES = {
    "a url": ("url/{}/legal/trems", 404, "Did you mean {}/legal/terms?"),
    "a subtree": ("subtree/{}/legl", 404, "Did you mean {}/legal?"),
    "a domain": ("all?domain=example.org", 404, "Nothing is tracked at this domain."),
    "every domain": ("all?domain=example.org&domain=example.net", 404, "Nothing is tracked at this domain."),
    "every track": ("all?track=nothing&track=nil&domain=example.org", 404, "There is no such track."),
    "a query": ("url/{}/legalese?v=2", 404, "Did you mean {}/legalese,v=1?"),
    "a key": ("all?trak=far", 400, 'Did you mean "track"?'),
}


@pytest.mark.parametrize("path, status, words", MISTAKES.values(), ids=MISTAKES)
def test_a_mistyped_feed_says_so(history, path, status, words):
    assert words.format(history.place) in history.page("/feeds/" + path.format(history.place), status).text_content()


def test_a_private_url_answers_like_one_that_is_not_tracked(history):
    private, unknown = (history.get(f"/feeds/url/{history.place}/legal/{name}") for name in ("hush", "hunt"))
    assert (private.status_code, private.text) == (404, unknown.text)


@pytest.mark.parametrize("domain, status", [("127.0.0.1", 200), ("example.org", 404)])
def test_a_private_track_in_a_combination_answers_like_an_unknown_one(history, domain, status):
    paths = (f"/feeds/all?format=json&track={name}&domain={domain}" for name in ("hush", "hunt"))
    private, unknown = map(history.get, paths)
    assert (private.status_code, private.text.replace("hush", "hunt")) == (status, unknown.text)


def test_a_domains_feed_holds_its_subdomains(project, site):
    use_own_names(project)
    hosts = ["shop.test", "www.shop.test", "eu.docs.shop.test", "workshop.test"]
    project.configure(*({"name": host, "url": site.url.replace("127.0.0.1", host)} for host in hosts))
    for days in (30, 7):
        site.serve("/", html(f"Notice is {days} days."))
        project.turbo("once")
    server = serve(project)
    for domain, expected in (("shop.test", hosts[:3]), ("docs.shop.test", hosts[2:3])):
        assert {entry.tags[0].term for entry in server.feed(f"/feeds/domain/{domain}").entries} == set(expected)


def test_an_entry_holds_the_edit(history):
    item, line = history.get("/feeds/all?format=json").json()["items"][0], history.project.journal()[-1]
    content = lxml.html.fromstring(item["content_html"])
    assert item["title"] == "<script>alert(1)</script>: 2 blocks changed"
    assert all(said in content.text_content() for said in (line["note"], line["detail"], "+2/-2"))
    assert (texts(content, "del"), texts(content, "ins"), texts(content, "script")) == (["14", "14"], ["7", "7"], [])
    assert item["url"] == f"{history.url}/diff/{line['revision']}"


def test_a_page_announces_its_own_feed(history):
    address = history.page("/pages/far.md").cssselect("link[type='application/atom+xml']")[0].get("href")
    assert [entry.title for entry in history.feed(address).entries] == ["Far: 1 block changed"]


def test_a_repositorys_feed_links_to_its_browser(history):
    commit = history.feed("/feeds/repository/mirror").entries[0].link.removeprefix("https://example.com/commit/")
    assert "14 coins" in history.project.run("git", "-C", "mirror", "show", commit).stdout


@pytest.mark.parametrize("asked, told", [("If-None-Match", "ETag"), ("If-Modified-Since", "Last-Modified")])
def test_an_unchanged_feed_costs_a_304(history, asked, told):
    assert history.get("/feeds/all", headers={asked: history.get("/feeds/all").headers[told]}).status_code == 304


def test_opml_lists_feeds_that_exist(history):
    addresses = etree.fromstring(history.get("/feeds.opml").content).xpath("//@xmlUrl")
    titles = "All changes,terms,fees,far,broken,Repository mirror,Anything at 127.0.0.1,Anything at 127.0.0.2"
    assert [history.feed(address).feed.title.removeprefix("turbo: ") for address in addresses] == titles.split(",")
