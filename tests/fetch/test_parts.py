import json

import pytest

from tests.support.fetching import fetch, fetch_again, fetch_all, no_proxies  # noqa: F401
from tests.support.pages import table
from tests.support.site import html
from turbo.syntax import multipart

JSON = "application/json"
WAYS = {
    "a selector": ("a.more", {"body": html('<a href="?p=0">0</a><a class="more" href="?p=2#top">More</a>')}),
    "a part around the link": (".more", {"body": html('<p class="more"><a href="?p=2">More</a></p>')}),
    "an attribute": ("//button/@data-to", {"body": html('<button data-to="/list?p=2">More</button>')}),
    "rel=next": (True, {"body": html('<a rel="Next nofollow" href="?p=2">More</a>')}),
    "the Link header": (True, {"body": "[1]", "Link": '</list?p=9>; rel="last", </list?p=2>; rel="next"'}),
    "a field": ("links.next", {"body": json.dumps({"links": {"next": "/list?p=2"}}), "content_type": JSON}),
    "a field of XML": ("list.next", {"body": "<list><next>?p=2</next><a>1</a></list>", "content_type": "text/xml"}),
}


def urls_of(source):
    return [part.url.partition("/list")[2] for part in multipart.unpacked(source["body"].encode())]


def serve_parts(site, *entries, last_leads_to=None):
    for number, text in enumerate(entries, 1):
        following = number + 1 if number < len(entries) else last_leads_to
        link = f'<a rel="next" href="/list?p={following}">Next</a>' if following else ""
        items = "".join(f"<li>{word}</li>" for word in text.split())
        site.serve(f"/list?p={number}", html(f"<h1>Jobs</h1><ul>{items}</ul>{link}"), ETag=f'"{text}"')
    return f"{site.url}/list?p=1"


@pytest.mark.parametrize("rule, first", **table(WAYS))
def test_the_way_to_the_next_part(site, rule, first):
    site.serve("/list?p=2", '{"links": {"next": null}}', content_type=JSON)
    assert urls_of(fetch(site.serve("/list", **first), next=rule)) == ["", "?p=2"]


def test_a_field_that_holds_no_link_is_a_failure(site):
    source = fetch(site.serve("/list", '{"next": "c2Vjb25k"}', content_type=JSON), next="next")
    assert source["error"] == 'next "next" holds "c2Vjb25k", which is no link'


@pytest.mark.parametrize("back", [1, 2, 3])
def test_a_loop_ends(site, back):
    assert len(urls_of(fetch(serve_parts(site, "A", "B", "C", last_leads_to=back), next=True))) == 3
    assert len(site.paths()) == 3


def test_a_site_that_repeats_its_last_part_under_new_addresses(site):
    site.serve("/list?*", html('<a rel="next" href="?p=3">Next</a>'))
    assert urls_of(fetch(f"{site.url}/list?p=1", next=True)) == ["?p=1"]


def test_a_missing_part_is_no_missing_page(site):
    source = fetch(serve_parts(site, "A", last_leads_to=2), next=True)
    assert source["outcome"] == "failed"
    assert source["error"].startswith(f"part 2, {site.url}/list?p=2: HTTP 404")


def test_an_edit_on_a_later_part_is_seen_though_the_first_stands_still(site):
    first = fetch(serve_parts(site, "A", "B", "C"), next=True)
    assert fetch_again(first, next=True)["outcome"] == "unchanged"
    serve_parts(site, "A", "B", "Driver")
    assert "Driver" in fetch_again(first, next=True)["body"]


def test_a_secret_in_the_link_is_sent_and_not_kept(site, monkeypatch):
    monkeypatch.setenv("KEY", "sesame77")
    site.serve("/list?key=sesame77", '{"next": "/list?key=sesame77&p=2"}', content_type=JSON)
    site.serve("/list?key=sesame77&p=2", "{}", content_type=JSON)
    source = fetch(site.url + "/list?key=${KEY}", next="next")
    assert (urls_of(source), "sesame77" in str(source)) == (["?key=${KEY}", "?key=${KEY}&p=2"], False)


def test_the_cookie_of_a_search_reaches_its_later_parts(site):
    serve_parts(site, "A", "B")
    url = site.serve("/find", html('<a rel="next" href="/list?p=2">Next</a>'), Set_Cookie="search=7")
    fetch(url, next=True, post={"body": "q=tea"})
    assert (site.requests[-1].method, site.requests[-1].headers["cookie"]) == ("GET", "search=7")


def test_edits_to_the_track_are_no_news_and_an_entry_that_slides_is_no_change(project, site):
    track = {"url": serve_parts(site, "Cook Driver", "Porter Smith", "Tailor")}

    def run(**keys):
        project.configure(track | keys)
        return project.turbo("once")

    run()
    assert "more parts than max_pages; reading the first 2" in run(next=True, max_pages=2).stderr
    run(next=True)
    serve_parts(site, "Baker Cook", "Driver Porter", "Smith Tailor")
    run(next=True)
    run(next=True, ignore_text="Smith")
    assert [line["cause"] for line in project.journal()[1:]] == ["rules", "rules", "source", "rules"]
    assert project.journal()[3]["note"].endswith(": 1 block added.")
    assert project.page()["text"] == "# Jobs\n\n- Baker\n- Cook\n- Driver\n- Porter\n- Tailor\n"
    project.turbo("tune", "t")


@pytest.mark.parametrize(
    "header",
    [
        "</list?p=2;a,b>; REL=Next",
        '</list?p=2;a,b> ; title="a=1, <b>; rel=\\"prev\\"" ; hidden; rel = "last next"',
        '</no>; title="rel=next"; rel=prev; rel=next, </list?p=2;a,b>;rel=next',
        '</no>; rel=next; anchor="/other", </list?p=2;a,b>; rel=next',
    ],
)
def test_any_valid_link_header_is_followed(site, header):
    site.serve("/list?*", "[2]", content_type=JSON)
    assert urls_of(fetch(site.serve("/list", "[1]", content_type=JSON, Link=header), next=True)) == ["", "?p=2;a,b"]


@pytest.mark.parametrize(
    "rule, warning", [("nextt", 'next "nextt" matches nothing, so only one part was read'), ("next", None)]
)
def test_a_rule_that_matches_nothing_is_named(site, rule, warning):
    url = site.serve("/list", '{"next": null, "rows": [1]}', content_type=JSON)
    assert fetch_all(url, next=rule)[-1].get("warning") == warning


def jobs(*entries, pager=""):
    return html(f"<ul>{''.join(f'<li>{entry}</li>' for entry in entries)}</ul>{pager}")


@pytest.mark.parametrize("fault", ["renamed", "a button", "mistyped", "redirect"])
def test_parts_that_are_still_linked_are_not_lost(project, site, fault):
    url = site.serve("/list", jobs("Cook", pager='<a class="more" href="?p=2&amp;at=c3VyZQ">Next</a>'))
    site.serve("/list?*", jobs("Porter"))
    project.configure({"url": url, "next": "a.more"})
    project.turbo("once")
    if fault == "renamed":
        site.serve("/list", jobs("Cook", pager='<a class="on" href="?p=2&amp;at=b3RoZXI">Next</a>'))
    elif fault == "a button":
        site.serve("/list", jobs("Cook", pager="<button data-to='/list?at=c3VyZQ&p=2'>Next</button>"))
    elif fault == "mistyped":
        project.configure({"url": url, "next": "a.moer"})
    else:
        site.serve("/list?*", status=302, Location="/list")
    for _ in range(2):
        project.turbo("once", status=1)
    assert "part 1 still links to part 2" in project.turbo("status", "t", status=None).stdout
    assert (len(project.journal()), "Porter" in project.page()["text"]) == (1, True)
    project.turbo("accept", "t")
    project.turbo("once")
    assert "Porter" not in project.page()["text"]


def test_a_list_that_shrinks_to_one_part_is_told(project, site):
    project.configure({"url": serve_parts(site, "Cook Driver", "Porter"), "next": True})
    project.turbo("once")
    serve_parts(site, "Cook Driver")
    project.turbo("once")
    assert ("removed" in project.journal()[-1]["note"], "Porter" in project.page()["text"]) == (True, False)


def test_an_empty_object_may_end_a_list_but_takes_the_place_of_no_rows(project, site):
    url = site.serve("/list", '{"next": "\\/list?p=2", "rows": ["a"]}', content_type=JSON)
    project.configure({"data": url, "next": "next"})
    for second, status in [("{}", 0), ('{"rows": ["Porter"]}', 0), ("{}", 1)]:
        site.serve("/list?p=2", second, content_type=JSON)
        project.turbo("once", status=status)
    assert "Porter" in project.page()["text"]
