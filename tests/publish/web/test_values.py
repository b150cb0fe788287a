"""turbo values and /values, on one history of a product, a shelf of cards and a data file."""

import csv
import json
import shutil

import pytest

from tests.support.project import Project, records
from tests.support.server import serve, texts
from tests.support.site import Site, html
from turbo.model.places import Places
from turbo.publish import values
from turbo.publish.web import chart
from turbo.store import Store, paths, purge
from turbo.store.history import History, Query

PRICES = ["120.00", "99.00", "99.00", "135.50"]
REMARKS = ["=1+1", "-4.5", "<b>-</b>", "-A1"]


def product(price, days):
    offer = {"@type": "Offer", "price": price, "priceCurrency": "EUR"}
    declared = json.dumps({"@context": "https://schema.org", "@type": "Product", "name": "Desk", "offers": offer})
    script = f'<script type="application/ld+json">{declared}</script>'
    return html("<h1>Walnut desk</h1>", script, f"€{price}", f"It ships in {days} days.", title="Walnut desk")


def shelf(price):
    costs = {"Birch stool": price, "Maple bench": "99.00", "Cedar chest": "70.00", "Larch shelf": "45.00"}
    cards = (f'<li><h3><a href="/{name[:5]}">{name}</a></h3><p>€{cost}</p></li>' for name, cost in costs.items())
    return html(f"<ul>{''.join(cards)}</ul>", title="Shelf")


def stock(at):
    rows = [{"id": 100 + n, "name": f"Tool {chr(97 + n) * 3}", "cost": 10 * n + at} for n in range(12)]
    rows.append({"id": 117, "name": "Kettle", "cost": PRICES[at], "remark": REMARKS[at]})
    return json.dumps(rows + [{"id": 118, "name": "Urn", "cost": 5}] * (at != 2))


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    project, site = Project(tmp_path_factory.mktemp("values")), Site()
    project.configure(
        {"name": "desk", "url": f"{site.url}/desk"},
        {"name": "shelf", "url": f"{site.url}/shelf"},
        {"name": "stock", "data": "stock.json"},
        {"name": "hush", "data": "stock.json", "private": True},
    )
    for at, price in enumerate(PRICES):
        site.serve("/desk", product(price, at + 2))
        site.serve("/shelf", shelf(price))
        (project.root / "stock.json").write_text(stock(at))
        project.turbo("once")
    project.server = serve(project)
    yield project
    project.close()
    site.close()


@pytest.fixture
def copy(shop, project):
    shutil.copytree(shop.root, project.root, dirs_exist_ok=True)
    return project


def revisions(project, track):
    return [line["revision"] for line in project.journal() if line["track"] == track]


def printed(project, *arguments):
    header, *rows = csv.reader(project.turbo("values", *arguments).stdout.splitlines())
    assert header == ["time", "revision", "field", "value"]
    return [row[3] for row in rows]


def followed(project, field, **options):
    store = Store(Places(project.state, project.out))
    return values.course(store, History(store).find(Query(paths=["stock.md"])), [field], **options)


def test_a_row_for_each_new_value_of_an_offer_an_item_and_data(shop):
    assert printed(shop, "desk") == ["120.00 EUR", "99.00 EUR", "135.50 EUR"]
    assert printed(shop, "shelf", "[Birch stool].price") == ["120.00 €", "99.00 €", "135.50 €"]
    assert printed(shop, "stock", "[Urn].cost") == ["5", "", "5"]
    assert len(printed(shop, "stock")) == 12 * 5 + 8 + 6


def test_no_cell_is_a_formula_and_json_has_the_values_as_they_are(shop):
    assert printed(shop, "stock", "[Kettle].remark") == ["'=1+1", "-4.5", "<b>-</b>", "'-A1"]
    rows = records(shop.turbo("values", "stock", "[117].remark", "--json").stdout)
    assert [(row["revision"], row["value"]) for row in rows] == list(
        zip(revisions(shop, "stock"), REMARKS, strict=True)
    )


def test_an_unknown_field_is_an_error_that_names_the_nearest(shop):
    assert 'did you mean "[Kettle].cost"' in shop.turbo("values", "stock", "[Kettle].cots", status=2).stderr
    assert "is not closed" in shop.turbo("values", "stock", "[Kettle", status=2).stderr
    page = shop.server.page("/values/desk.md", 404, field="prise")
    assert texts(page, "[role=alert]") == ['The page has no field "prise"; did you mean "price"?']


def test_a_private_page_answers_like_one_that_does_not_exist(shop):
    answers = [shop.server.get(f"/values/{name}.md?field=cost") for name in ("hush", "none")]
    assert [(answer.status_code, answer.text) for answer in answers] == [(404, answers[1].text)] * 2


def test_the_cache_goes_on_where_time_ran_out_and_may_be_damaged(copy):
    shutil.rmtree(paths.values(copy.state), ignore_errors=True)
    courses = [followed(copy, "[100].cost", patience=0) for _ in PRICES]
    assert [(len(one.rows), one.is_whole) for one in courses] == [(1, False), (2, False), (3, False), (4, True)]
    (path,) = paths.values(copy.state).iterdir()
    path.write_bytes(path.read_bytes().replace(b'"3"', b'"9"'))
    assert followed(copy, "[100].cost") == courses[-1]


def test_pruned_values_leave_the_cache_and_are_a_stated_gap(copy):
    assert len(followed(copy, "[117].remark").rows) == 4
    store, second = Store(Places(copy.state, copy.out)), revisions(copy, "stock")[1]
    purge.give_up(store, {second}, "pruned")
    assert not paths.values(copy.state).exists()
    answer = copy.turbo("values", "stock", "[117].remark")
    assert "-4.5" not in answer.stdout
    assert f"no values are known for r{second} (" in answer.stderr
    page = serve(copy).page("/values/stock.md", field="[100].cost")
    assert texts(page, ".notice")[0].endswith("1 version pruned.")
    assert len(page.cssselect(".chart rect")) == 1


def test_a_lost_version_is_a_gap_until_it_is_back(copy):
    line = next(line for line in copy.journal() if line["track"] == "stock")
    path = Store(Places(copy.state, copy.out)).objects.path(line["objects"]["units"])
    path.rename(copy.root / "aside")
    assert copy.turbo("values", "stock", "[100].cost", status=1).stderr.endswith(": lost\n")
    (copy.root / "aside").rename(path)
    assert printed(copy, "stock", "[100].cost") == ["0", "1", "2", "3"]


@pytest.mark.needs("git")
def test_history_that_is_imported_later_comes_first(copy):
    assert printed(copy, "stock", "[100].cost") == ["0", "1", "2", "3"]
    copy.env |= {"GIT_AUTHOR_DATE": "2020-01-01T00:00:00Z", "GIT_COMMITTER_DATE": "2020-01-01T00:00:00Z"}
    copy.run("git", "init", "past")
    (copy.root / "past/stock.json").write_text(stock(1))
    copy.shell("cd past && git add . && git -c user.name=A -c user.email=a@example.com commit -m Start")
    copy.turbo("import-git", "past", "stock.json", "--track", "stock")
    assert printed(copy, "stock", "[100].cost") == ["1", "0", "1", "2", "3"]


def test_a_value_holds_until_the_next_and_the_line_breaks_where_there_is_none():
    lines = [{"revision": day, "time": f"2026-01-0{day}T00:00:00Z"} for day in range(1, 6)]
    cells = zip(lines, ["$10", "$30", "", "$15"], strict=False)
    rows = [values.Row(line["time"], line["revision"], "price", value) for line, value in cells]
    course = values.Course(rows, [], lines, is_whole=True)
    assert chart.of(course, rows).path == "M0.0 100.0H25.0V0.0H50.0M75.0 75.0H100"
    assert chart.of(course, [row._replace(value="sold out") for row in rows]) is None


def test_search_finds_a_change_by_the_name_of_its_page_item_or_row(shop):
    def found(words):
        return sorted(line["revision"] for line in records(shop.turbo("log", "--grep", words, "--json").stdout))

    assert found("walnut") == revisions(shop, "desk")
    assert found("birch") == revisions(shop, "shelf")
    assert found("cedar") == revisions(shop, "shelf")[:1]
    assert found("stock lll") == revisions(shop, "stock")


@pytest.mark.needs("chromium")
def test_a_price_is_drawn_at_once_and_reads_on_a_dark_phone(shop, tab):
    tab.set_viewport_size({"width": 390, "height": 800})
    tab.emulate_media(color_scheme="dark")
    tab.goto(f"{shop.server.url}/pages/desk.md")
    assert tab.inner_text(".trend strong") == "135.50 EUR"
    first, lowest, highest = (dot.bounding_box()["y"] for dot in tab.locator(".chart circle").all())
    assert highest < first < lowest
    assert tab.locator(".chart path").evaluate("path => getComputedStyle(path).stroke") == "rgb(154, 168, 255)"
    tab.get_by_role("link", name="Values over time").click()
    assert tab.locator(".values td + td").all_inner_texts() == ["135.50 EUR", "99.00 EUR", "120.00 EUR"]
    for track, field in (("shelf", "[Birch stool].price"), ("desk", "price"), ("stock", "[100].cost")):
        tab.goto(f"{shop.server.url}/diff/{revisions(shop, track)[1]}")
        tab.get_by_role("link", name=field, exact=True).click()
        assert tab.inner_text(".trend figcaption > span") == field
    tab.goto(f"{shop.server.url}/values/stock")
    tab.get_by_role("link", name="[117].remark").click()
    assert tab.locator(".values td + td").all_inner_texts() == REMARKS[::-1]
    tab.get_by_label("Field").fill("cost")
    tab.get_by_role("button").click()
    tab.wait_for_url("**field=cost")
    assert tab.locator(".chart").count() == 6
    assert tab.evaluate("document.documentElement.scrollWidth") <= 390
