"""The note, `turbo diff --list` and the diff page name the same changes, and those are the ones that were made."""

import json
import random
import re
from collections import Counter

import pytest

from tests.support.project import Project
from tests.support.server import serve, texts
from tests.support.site import Site, html

ROUNDS = 8  # each is a track of its own
NAME = re.compile(r"Z[a-z]{7}")


def word(chance):
    return "".join(chance.choices("abcdefghiklmnoprstuvw", k=7))


def item(chance):
    """Return a name, a price and words that no other item shares, so that only one matching is right."""
    return f"Z{word(chance)}", chance.randrange(1000, 5000), " ".join(word(chance) for _ in range(5))


def edited(chance):
    """Return two lists of items, and what became of each name. An item that stays lies between any two edits."""
    old, new, made = [], [], {}
    kinds = [*chance.choices(["changed", "added", "removed"], k=chance.randint(1, 2)), "same", "same", "same"]
    chance.shuffle(kinds)
    for kind in (one for chosen in kinds for one in (chosen, "same")):
        name, price, words = item(chance)
        old += [(name, price, words)] * (kind != "added")
        new += [(name, price + 5000 * (kind == "changed"), words)] * (kind != "removed")
        made |= {name: kind} if kind != "same" else {}
    return old, new, made


def as_prose(items):
    return html("".join(f"<p>{name} costs {price} for {words}.</p>" for name, price, words in items))


def as_table(items):
    rows = "".join(f"<tr><td>{name}<td>{price}<td>{words}" for name, price, words in items)
    return html(f"<table><tr><th>Product<th>Price<th>Remark{rows}</table>")


def as_json(items):
    return json.dumps([{"product": name, "price": price, "remark": words} for name, price, words in items])


def as_csv(items):
    return "category,product,price\n" + "".join(f"drinks,{name},{price}\n" for name, price, _ in items)


FORMS = {
    "prose": (as_prose, "url", "text/html"),
    "table": (as_table, "url", "text/html"),
    "json": (as_json, "data", "application/json"),
    "csv": (as_csv, "data", "text/csv"),
}


EDITS = {form: {f"{form}{seed}": edited(random.Random(f"{form} {seed}")) for seed in range(ROUNDS)} for form in FORMS}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    project, site = Project(tmp_path_factory.mktemp("agreement")), Site()
    project.configure(*({"name": name, FORMS[form][1]: f"{site.url}/{name}"} for form in FORMS for name in EDITS[form]))
    for side in (0, 1):
        for form, (write, _, content_type) in FORMS.items():
            for name, lists in EDITS[form].items():
                site.serve(f"/{name}", write(lists[side]), content_type=content_type)
        project.turbo("once")
    client = serve(project)
    client.project = project
    yield client
    project.close()
    site.close()


@pytest.mark.parametrize("form", FORMS)
def test_every_view_names_the_same_changes(form, server):
    project, kind = server.project, FORMS[form][1]
    latest = {line["track"]: line for line in project.journal()}
    for name, (old, new, made) in EDITS[form].items():
        line = latest[name]
        prices = [(str(was), str(now)) for one, was, _ in old for other, now, _ in new if one == other and was != now]

        page = server.page(f"/diff/{line['revision']}")
        on_page = [
            (found, kind)
            for kind in ("changed", "added", "removed", "moved")
            for text in texts(page, f".diff .{kind}")
            for found in set(NAME.findall(text))
        ]
        assert sorted(on_page) == sorted(made.items()), name
        assert list(zip(texts(page, ".changed del"), texts(page, ".changed ins"), strict=True)) == prices, name

        listed = project.turbo("diff", "--list", name).stdout.splitlines()
        in_list = [(found, kind_in(text)) for text in listed for found in set(NAME.findall(text))]
        assert sorted(in_list) == sorted(made.items()), listed

        said = f"{line['note']} {line.get('detail', '')}"
        counts = {kind: int(count) for count, kind in re.findall(r"(\d+) blocks? (\w+)", line["note"])}
        assert kind == "data" or counts == Counter(made.values()), said
        assert set(NAME.findall(said)) <= set(made), said
        assert all(one in said for one, fate in made.items() if fate != "changed"), said
        assert all(price in said for pair in prices for price in pair), said


def kind_in(text):
    return next((kind for kind in ("added", "removed", "moved") if kind in text.lower()), "changed")
