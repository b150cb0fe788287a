"""Changes that are told although the track was edited, or the Markdown or a condition cannot show them."""

import pytest

from tests.support.project import records
from turbo.model.journal_lines import is_news

TERMS = """<title>{title}</title><main><h1>Terms</h1><p>We give {days} days of notice before we close an account.
<p>Refunds are paid to the card that was charged, as <a href={link}>the price list</a> explains.
<p><button>{button}</button></main><footer>{footer}</footer>"""
OTHER = "<title>Jobs</title><main><h1>Jobs</h1><p>Our workshop looks for a welder, who can start in spring.</main>"


def terms(**given):
    usual = {"title": "Terms", "days": 30, "link": "prices.pdf", "button": "Sign up", "footer": "Call us"}
    return TERMS.format(**usual | given)


def run(project, site, path, body, **keys):
    project.configure({"url": site.serve(path, body), **keys})
    project.turbo("once")
    return project.journal()[-1]


def test_an_edit_made_while_a_page_moved_is_told_once(project, site):
    run(project, site, "/old/terms", terms())
    line = run(project, site, "/new/terms", terms(days=7))
    assert (is_news(line), line["detail"]) == (True, 'Terms: "30 days" → "7 days"')
    assert line["source"].endswith("/new/terms")
    assert run(project, site, "/new/terms", terms(days=7)) == line


@pytest.mark.parametrize("body", [terms(), terms(link="/old/prices.pdf"), terms(footer="Write"), OTHER])
def test_a_move_alone_or_another_document_is_no_news(project, site, body):
    run(project, site, "/old/terms", terms())
    line = run(project, site, "/new/terms", body)
    assert (line["revision"], line["cause"]) == (2, "rules")


def test_a_selector_that_comes_with_a_move_is_no_news(project, site):
    run(project, site, "/old/terms", terms())
    run(project, site, "/new/terms", terms(), ignore=["h1"])
    assert not any(map(is_news, project.journal()))


@pytest.mark.parametrize("path, keys", [("/jobs", {}), ("/terms", {"headers": {"Accept-Language": "en"}})])
def test_a_condition_that_comes_to_hold_is_told_whatever_was_edited(project, site, path, keys):
    run(project, site, "/terms", terms(), when={"contains": "welder"})
    assert is_news(run(project, site, path, OTHER, when={"contains": "welder"}, **keys))


@pytest.mark.parametrize(
    "when, edit",
    [
        ({"added": "recall"}, {"footer": "<p>Call us<p>A recall"}),
        ({"removed": "call us"}, {"footer": ""}),
        ({"contains": "recall"}, {"title": "Recall"}),
    ],
)
def test_a_condition_sees_the_margin(project, site, when, edit):
    run(project, site, "/terms", terms(), when=when)
    assert is_news(run(project, site, "/terms", terms(**edit), when=when))


@pytest.mark.parametrize("keys, edit", [({"quiet": False}, {"footer": "Closed"}), ({}, {"button": "Closed"})])
def test_news_that_the_markdown_leaves_out_is_quoted_in_the_file_and_found(project, site, keys, edit):
    run(project, site, "/terms", terms(), **keys)
    line = run(project, site, "/terms", terms(**edit), **keys)
    assert is_news(line)
    assert '→ "Closed"' in line["detail"]
    assert line["note"] in project.files()["t.md"]
    assert line["note"] in project.turbo("log", "--grep", "closed").stdout


@pytest.mark.parametrize("path, body", [("/a.txt", "size: {}"), ("/a.json", '{{"size": {}}}')])
def test_a_change_is_told_where_nothing_is_known_to_break(project, site, path, body):
    run(project, site, path, body.format(1), when={"breaking": True})
    line = run(project, site, path, body.format(2), when={"breaking": True})
    assert is_news(line)
    assert "cannot be judged" in line["note"]


def test_the_list_of_changes_ends_with_the_minor_ones(project, site):
    run(project, site, "/terms", terms())
    run(project, site, "/terms", terms(days=7, footer="Write to us"))
    news, minor = project.turbo("diff", "t", "--list").stdout.splitlines()
    assert news.startswith('changed "We give 30 days')
    assert minor == 'Minor: changed "Call us" → "Write to us"'
    assert [one.get("minor") for one in records(project.turbo("diff", "t", "--json").stdout)] == [None, "margin"]


def test_a_page_of_a_listing_is_told_where_nothing_is_known_to_break(project, site):
    listing = f"<urlset><url><loc>{site.url}/terms</loc></url></urlset>"
    project.configure({"sitemap": site.serve("/sitemap.xml", listing), "when": {"breaking": True}})
    for days in (30, 7):
        site.serve("/terms", terms(days=days))
        project.turbo("once")
    assert is_news(project.journal()[-1])
