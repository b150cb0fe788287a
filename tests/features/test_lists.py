import json

import pytest

from turbo.convert import formats
from turbo.convert.body import Body, Rules
from turbo.features import lists


def cards(*names):
    return "".join(
        f"<div class=job><h3><a href=/{name}>{name}</a></h3><p>Full time in Oslo</p></div>" for name in names
    )


def board(*names, more=""):
    return f"<!doctype html><title>Jobs</title><main><h1>Jobs</h1><div id=jobs>{cards(*names)}</div>{more}</main>"


def told(written, name="a.html", **rules):
    body = Body(written.encode(), f"https://example.com/{name}", rules=Rules(**rules))
    return lists.in_words({"pages": formats.convert(body, "url").pages})


def test_the_longest_list_leads_and_select_overrules():
    perks = "<h2>Perks</h2><ul><li>Free tea<li>A bicycle<li>Long holidays</ul>"
    page = board("Cook", "Baker", "Driver", "Clerk", more=perks)
    assert told(page) == [
        'A list of 4 items under "Jobs": "Cook", "Baker", "Driver", …',
        'A list of 3 items under "Perks": "Free tea", "A bicycle", "Long holidays"',
    ]
    assert told(page, select=("ul",)) == ['A list of 3 items: "Free tea", "A bicycle", "Long holidays"']
    for selector in ("#jobs", ".job"):
        assert told(page, select=(selector,)) == ['A list of 4 items: "Cook", "Baker", "Driver", …']


SHOP = json.dumps(
    {"goods": [{"id": 9, "name": "Pot", "sku": "p"}, {"id": 1, "name": "Cup", "sku": "c"}], "tags": ["a"]}
)
DATA = [
    (SHOP, "a.json", {"select": ("goods",)}, ['A list of 2 items at goods, keyed by id: "Pot", "Cup"']),
    (
        SHOP,
        "a.json",
        {"select": ("goods",), "key": ("sku",)},
        ['A list of 2 items at goods, keyed by sku: "Pot", "Cup"'],
    ),
    ("plan,fee\nPro,5\nFree,0\n", "a.csv", {}, ['A list of 2 items, keyed by plan: "Pro", "Free"']),
    ('[{"all": ["x", "y"]}]', "a.json", {}, ['A list of 2 items at [0].all: "x", "y"']),
    ('{"fee": "[5]"}', "a.json", {}, []),
]


@pytest.mark.parametrize("written, name, rules, lines", DATA)
def test_lists_in_data(written, name, rules, lines):
    assert told(written, name, **rules) == lines


def test_check_and_add_tell_the_list_and_next_makes_one_of_its_parts(project, site):
    url = site.serve("/1", board("Cook", "Baker", "Driver", more="<a rel=next href=/2>Next</a>"))
    site.serve("/2", board("Clerk", "Nurse", "Pilot", more="<a rel=next href=/3>Next</a>"))
    site.serve("/3", board("Judge"))
    project.configure({"url": url, "next": True})
    assert '  A list of 7 items under "Jobs": "Cook", "Baker", "Driver", …' in project.turbo("check").stdout
    assert 'A list of 3 items under "Jobs": "Clerk", "Nurse", "Pilot"' in project.turbo("add", f"{site.url}/2").stdout
