import lxml.html
import pytest

from tests.support.server import serve, texts

pytestmark = pytest.mark.needs("git")
SCRIPT = "<script>alert(1)</script>"


def test_the_timeline_filters(history):
    assert len(texts(history.page("/"), ".revisions li")) == 7
    assert len(texts(history.page("/", show="news"), ".revisions li")) == 4
    assert texts(history.page("/", domain="127.0.0.2"), ".name") == ["Far", "Far"]
    assert texts(history.page("/", track="terms", before=history.revisions("terms")[1]), ".what p") == ["First seen"]


def test_a_search_finds_changed_text_and_nothing_private(history):
    assert texts(history.page("/", q="coin"), ".name") == ["Fees", "Fees"]
    assert texts(history.page("/", q="14", show="news", domain="127.0.0.2"), ".name") == ["Far"]
    assert texts(history.page("/", q=SCRIPT, track="terms"), ".name") == [SCRIPT] * 3
    private, unknown = (history.get("/", params={"q": word}).text for word in ("hush", "hunt"))
    assert private.replace("hush", "hunt") == unknown


def test_a_diff_marks_words_and_folds_the_rest(history):
    page = history.page(f"/diff/{history.revisions('terms')[2]}")
    assert (texts(page, ".diff del"), texts(page, ".diff ins")) == (["14", "14"], ["7", "7"])
    assert texts(page, "summary") == ["18 unchanged blocks"]


def test_any_two_versions_compare(history):
    first, _, last = history.revisions("terms")
    form = history.page("/pages/terms.md").forms[0]
    page = history.page(form.action, **{**form.fields, "from": first})
    assert form.fields["to"] == str(last)
    assert (texts(page, ".diff del")[0], texts(page, ".diff ins")[0]) == ("30", "7")


def test_a_source_is_only_ever_a_download(history):
    answer = history.get(f"/versions/{history.revisions('terms')[0]}/source")
    assert "<script>x()</script>" in answer.text
    assert answer.headers["Content-Type"] == "application/octet-stream"
    assert answer.headers["Content-Disposition"].startswith("attachment")


def test_tracks_show_their_health(history):
    page = history.page("/tracks")
    assert texts(page, "[role=status]") == ["4 tracks, 1 failing"]
    assert "410" in texts(page, "li")[0]


def test_every_link_works_keeps_text_as_text_and_leads_to_nothing_private(history):
    queue, quoted = ["/"], 0
    for path in queue:
        answer = history.get(path)
        assert answer.status_code == 200, path
        assert "hush" not in answer.text, path
        if answer.headers["Content-Type"].startswith("text/html"):
            page = lxml.html.fromstring(answer.text)
            assert not page.cssselect("script"), path
            is_download = "Content-Disposition" in answer.headers
            assert is_download or page.cssselect("link[type='application/atom+xml']"), path
            quoted += SCRIPT in page.text_content()
            queue += {link for link in page.xpath("//@href | //@src") if link.startswith("/")} - set(queue)
    assert quoted > 6


def test_what_is_private_looks_like_what_does_not_exist(history):
    public, hidden = history.revisions("terms")[0], history.revisions("hush")[1]
    numbered = ["/diff/{}", "/versions/{}", "/versions/{}/source", "/versions/{}/markdown", "/?before={}"]
    numbered += ["/diff/{}/html", f"/diff/{public}/html?from={{}}", "/?after={}", f"/diff?to={public}&from={{}}"]
    pairs = [(path.format(hidden), path.format(999)) for path in (*numbered, f"/diff/{public}?from={{}}")]
    named = ("/tracks/{}", "/held/{}", "/pages/{}.md", "/?track={}", "/feeds/track/{}", "/feeds/all?track={}")
    for private, unknown in pairs + [(path.format("hush"), path.format("none")) for path in named]:
        answer = history.get(private)
        assert (answer.status_code, answer.text) == (404, history.get(unknown).text), private


BAD = {
    "no number": ("/?before=x", 400),
    "a huge number": ("/diff/" + "9" * 40, 404),
    "no words": ("/?q=*", 400),
    "a held version that is not there": ("/held/terms", 200),
    "no versions": ("/diff", 400),
    "a format": ("/feeds/all?format=rss", 400),
    "many filters": ("/feeds/all?" + "&".join(f"domain=d{n}" for n in range(60)), 400),
    "a user outside the folder": ("/feeds/user/..%2Fformat", 404),
    "no text": ("/feeds/url/%00%ff?domain=%00&subtree=[", 404),
    "a start past the end": ("/diff/{}?start=9999", 200),
}


@pytest.mark.parametrize("path, status", BAD.values(), ids=BAD)
def test_bad_input(history, path, status):
    assert history.get(path.format(history.revisions("terms")[0])).status_code == status


def test_on_loopback_another_sites_name_is_refused(history):
    assert history.get("/", headers={"Host": "example.org"}).status_code == 421
    assert history.get("/", headers={"Host": "a b/c"}).status_code in (400, 421)
    assert history.get("/", headers={"Host": "localhost:1"}).status_code == 200


def test_a_server_with_only_private_tracks_says_why_it_may_be_empty(project, site):
    project.configure({"name": "hush", "url": site.url, "private": True})
    text = serve(project).get("/").text
    assert "Private tracks" in text and "hush" not in text
