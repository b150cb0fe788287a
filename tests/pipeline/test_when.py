"""The key `when`, through whole runs."""

import json

import pytest

from tests.support import faults
from tests.support.site import html
from tests.support.terms import sitemap


def notes_of_cron(project, site, when, *documents):
    """Run once for each document. Returns what cron's mail would say of each, without the time."""
    project.configure({"data": f"{site.url}/d.json", "when": when})
    told = []
    for document in documents:
        site.serve("/d.json", json.dumps(document), content_type="application/json")
        done = project.shell("turbo-fetch | turbo-convert | turbo-diff-note | turbo-write --news --text")
        told.append((done.stdout.partition(" UTC")[2].partition(": ")[2] + done.stderr).strip())
    return told


def test_only_a_crossing_is_told_and_the_history_stays_whole(project, site):
    told = notes_of_cron(project, site, {"field": "price", "below": 100}, *({"price": n} for n in (129, 119, 89, 85)))
    assert told == ["", "", "price 119 → 89 (when: price below 100).", ""]
    assert ["minor" in line for line in project.journal()] == [False, True, False, True]
    assert "85" in project.page()["text"] and "119 → 89" in project.page()["revision"]


def test_small_moves_add_up_from_the_value_last_told(project, site):
    told = notes_of_cron(
        project, site, {"field": "price", "moves": "5%"}, *({"price": n} for n in (100, 97, 94, 91, 89))
    )
    assert list(map(bool, told)) == [False, False, True, False, True]


def test_the_value_last_told_outlasts_new_rules_a_new_name_and_pruning(project, site):
    def run(price, name="t", **keys):
        url = site.serve("/d.json", json.dumps({"price": price, "a": 1}), content_type="application/json")
        project.configure({"name": name, "data": url, "when": {"field": "price", "moves": "5%"}, **keys})
        assert project.turbo("once").stderr == ""

    run(100)
    run(97)
    run(97, ignore="a")
    project.turbo("rename", "t", "u")
    project.turbo("prune", "--before", "2999")
    run(96, "u", ignore="a")
    assert faults.told(project) == []
    run(94, "u", ignore="a")
    assert faults.told(project) == [("u.md", "changed")]


def test_a_field_that_came_with_new_rules_has_not_moved(project, site):
    project.configure({"data": site.serve("/d.json", '{"price": 100, "a": 1}'), "ignore": "price"})
    project.turbo("once")
    project.configure({"data": f"{site.url}/d.json", "when": {"field": "price", "moves": "5%"}})
    site.serve("/d.json", '{"price": 100, "a": 2}')
    project.turbo("once")
    assert (len(project.journal()), faults.told(project)) == (3, [])


def test_among_many_pages_each_field_that_vanishes_is_told(project, site):
    when = [{"field": "price", "below": 5}, {"field": "stock"}]
    project.configure({"sitemap": sitemap(site, "a", "b"), "when": when})
    site.serve("/b", '{"stock": 1}', content_type="application/json")
    for document in ('{"price": 9}', '{"cost": 1}'):
        site.serve("/a", document, content_type="application/json")
        project.turbo("once")
    assert project.journal()[-1]["note"].endswith("(when: the page has no field price).")


@pytest.mark.parametrize("field, is_told", [("price", False), ("prise", True)])
def test_a_field_that_no_page_of_a_listing_has_silences_nothing(project, site, field, is_told):
    def run(**documents):
        address = sitemap(site, *documents)
        for name, document in documents.items():
            site.serve(f"/{name}", json.dumps(document), content_type="application/json")
        project.configure({"sitemap": address, "when": {"field": field, "below": 5}})
        return project.turbo("once")

    run(about={"staff": 1}, jobs={"open": 1}, tea={"price": 9})
    done = run(about={"staff": 2}, news={"day": 1}, tea={"price": 9})
    changed = ["t/about.md", "t/jobs.md", "t/news.md"]
    assert sorted(line["path"] for line in project.journal()[3:]) == changed
    assert sorted(path for path, _ in faults.told(project)) == changed * is_told
    assert done.stdout.count(f"when: the page has no field {field}") == 3 * is_told


def test_a_field_that_vanishes_is_never_silence(project, site):
    told = notes_of_cron(project, site, {"field": "price", "below": 100}, {"price": 129}, {"cost": 89})
    assert "(when: the page has no field price)" in told[1] and "turbo-write: t: when: the page has no" in told[1]


def test_new_items_are_told_by_their_text(project, site):
    project.configure({"feed": faults.feed(site, a="Cook"), "when": {"added": "engineer"}})
    project.turbo("once")
    faults.feed(site, a="Cook", b="Driver", c="Senior Engineer")
    project.turbo("once")
    assert {line["path"]: "minor" in line for line in project.journal()[1:]} == {"t/b.md": True, "t/c.md": False}
    project.turbo("verify")


def test_a_feed_has_no_field_and_says_so(project, site):
    project.configure({"feed": faults.feed(site, a="Tea"), "when": {"field": "price", "below": 5}})
    assert "the page has no field price" in project.turbo("once").stderr
    faults.feed(site, a="Tea", b="Cake")
    project.turbo("once")
    assert faults.told(project) == [("t/b.md", "added")]


def test_a_page_that_leaves_a_sitemap_must_meet_it_too(project, site):
    project.configure({"sitemap": sitemap(site, "a", "fees", "jobs"), "when": {"removed": "fees"}})
    project.turbo("once")
    sitemap(site, "a")
    project.turbo("once")
    assert {line["path"]: "minor" in line for line in project.journal()[3:]} == {"t/fees.md": False, "t/jobs.md": True}


@pytest.mark.parametrize("pattern, quiet, is_minor", [(".", True, True), (".", False, False), ("sale", True, False)])
def test_a_block_in_the_margin_counts_if_it_is_named_or_without_quiet(project, site, pattern, quiet, is_minor):
    project.configure({"url": f"{site.url}/terms", "when": {"added": pattern}, "quiet": quiet})
    for names in (["Home", "Shop", "Help"], ["Home", "Shop", "Sale", "Help"]):
        menu = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in names)
        site.serve("/terms", html("<h1>Terms</h1>", *faults.LONG, f'<ul class="related">{menu}</ul>'))
        project.turbo("once")
    assert ["minor" in line for line in project.journal()] == [False, is_minor]


def test_breaking_takes_a_new_major_version(project):
    project.configure({"deps": "requirements.txt", "when": {"breaking": True}})
    for version in ("1.2", "1.3", "2.0"):
        (project.root / "requirements.txt").write_text(f"flask=={version}\n")
        project.turbo("once")
    assert ["minor" in line for line in project.journal()] == [False, True, False]


@pytest.mark.parametrize(
    "keys, cause",
    [
        ({"when": "in stock"}, "expected a condition"),
        ({"when": {"below": 5}}, '"below" needs a field'),
        ({"when": {"field": "a", "below": "low"}}, '"low" is no number'),
        ({"when": {"field": "a", "below": 1, "above": 2}}, "write a list of two conditions"),
        ({"when": {"falls": "5%"}}, "needs a field"),
        ({"when": {"field": "a", "rises": 1, "falls": 1}}, "both rises and falls"),
        ({"when": {"field": "a", "moves": "0%"}}, "is no distance"),
        ({"when": {"field": "a["}}, "is not a field path"),
        ({"when": {"contains": "("}}, "is no regular expression"),
        ({"when": {"contain": "a"}}, 'did you mean "contains"'),
        ({"cron": "daily"}, "is no cron time"),
        ({"cron": "0 9 * * *", "every": "1h"}, 'both "every" and "cron"'),
    ],
)
def test_a_wrong_value_gets_one_line(project, keys, cause):
    project.configure({"url": "http://127.0.0.1:1/", **keys})
    (line,) = project.turbo("status", status=2).stderr.splitlines()
    assert cause in line and "turbo.yaml line" in line


def test_check_shows_how_each_condition_stands(project, site):
    when = [{"field": "price", "below": "1.000,50 €"}, {"contains": "sale"}, {"field": "cost", "moves": "5%"}]
    project.configure({"data": site.serve("/d.json", '{"price": "$1,299"}'), "when": when})
    done = project.turbo("check")
    assert done.stdout.splitlines()[1:] == [
        "  When price below 1000.5: price is $1,299",
        '  When contains "sale": "sale" is not on the page',
        "  When cost moves 5%: the page has no field cost",
    ]
    assert "t: warning: when: the page has no field cost" in done.stderr


def test_a_new_column_is_no_new_row(project, site):
    bolt, nut = {"id": "bolt", "price": 1}, {"id": "nut", "price": 2}
    stocked = [row | {"stock": 5} for row in (bolt, nut)]
    lists = [bolt, nut], stocked, [*stocked, {"id": "pin", "price": 3, "stock": 1}]
    assert list(map(bool, notes_of_cron(project, site, {"added": "."}, *lists))) == [False, False, True]
