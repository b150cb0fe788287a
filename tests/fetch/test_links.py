import pytest

from tests.support.fetching import fetch_all, no_proxies  # noqa: F401
from tests.support.site import html

INDEX = """<!doctype html><title>Legal</title><nav><a href="/home">Home</a></nav>
<main><h1>Legal</h1><p>These are the documents that govern the use of the service that we run for you.</p>
<ul class="docs"><li><a href="terms?utm_source=index">Terms</a> <a href="terms#fees">Fees</a></li>
<li><a href="/legal/rates.csv"><img src="icon.png"></a></li><li><a href="{other}/privacy">Privacy</a></li>
<li><a href="#top">Top</a> <a href="mailto:us@example.com">Mail</a> <a href="/legal/">Here</a></li></ul>
<div class="related"><h2>Related</h2><ul><li><a href="/blog/one">Our new office</a></li>
<li><a href="/blog/two">Our old office</a></li><li><a href="/blog/three">Our next office</a></li></ul></div></main>
"""


@pytest.fixture
def index(site, other_site):
    return site.serve("/legal/", INDEX.format(other=other_site.url))


def listed(url, **settings):
    return [key.split("/", 3)[3] for key in fetch_all(url, "links", **settings)[0]["listing"]]


def serve_index(site, *names):
    for name in names:
        site.serve(f"/{name}", html(f"<h1>{name}</h1>", f"This is all that there is to say of {name}."))
    items = "".join(f'<li><a class="{name}" href="/{name}">{name}</a></li>' for name in names)
    return site.serve("/", html(f"<h1>Legal</h1><ul>{items}</ul>"))


def test_by_default_the_links_of_the_content_on_its_own_host_are_pages(index):
    assert listed(index) == ["legal/terms", "legal/rates.csv"]


def test_follow_may_name_any_link_or_a_part_that_holds_some(index):
    assert listed(index, follow=[".docs", "nav a"]) == ["legal/terms", "legal/rates.csv", "privacy", "home"]


def test_include_exclude_and_max_pages_hold(site, index):
    assert listed(index, follow=["a"], include=["/legal/", "/blog/t"], exclude=["*.csv"])[1:] == [
        "blog/two",
        "blog/three",
    ]
    *_, source, end = fetch_all(index, "links", max_pages=1)
    assert source["key"] == f"{site.url}/legal/terms"
    assert (end["sources"], end["warning"]) == (1, "the index lists more than max_pages; reading the first 1")


@pytest.mark.parametrize(
    "answer, settings, cause",
    [
        ({"status": 404}, {}, "HTTP 404"),
        ({"body": html("We have moved our documents.")}, {}, "the index's content links to no page on its own host"),
        ({"body": html('<a href="/a">A</a>')}, {"follow": ["a.doc"]}, 'follow "a.doc" matches no link'),
        ({"body": html('<a href="/a">A</a>')}, {"exclude": ["/a"]}, "include and exclude leave none"),
        ({"body": "[1]", "content_type": "application/json"}, {}, "the index is no web page"),
    ],
)
def test_a_broken_index_gives_no_listing(site, answer, settings, cause):
    opening, end = fetch_all(site.serve("/", **answer), "links", **settings)
    assert ("listing" in opening, end["error"][: len(cause)]) == (False, cause)


def test_pages_come_and_go_with_the_index_and_an_edit_to_follow_is_no_news(project, site):
    def run(*names, status=0, **keys):
        known = len(project.journal())
        project.configure({"links": serve_index(site, *names), **keys})
        project.turbo("once", status=status)
        return [(line["path"], line["change"], line["cause"]) for line in project.journal()[known:]]

    run("terms", "fees")
    assert run(status=1) == []
    assert run("terms", "privacy") == [("t/privacy.md", "added", "source"), ("t/fees.md", "removed", "source")]
    assert "no longer in the index" in project.journal()[-1]["note"]
    assert run("terms", "privacy", follow=".terms") == [("t/privacy.md", "removed", "rules")]
    assert run("terms", "privacy", follow="a") == [("t/privacy.md", "added", "rules")]


def test_a_linked_file_becomes_a_page(project, site, index):
    site.serve("/legal/terms?*", html("Notice is 30 days."))
    site.serve("/legal/rates.csv", "plan,price\nbasic,5\n", content_type="text/csv")
    project.configure({"links": index})
    project.turbo("once")
    assert "[basic].price" in project.page("t/legal/rates.md")["text"].replace("\\", "")
