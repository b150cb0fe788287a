import json

import pytest

from tests.support.repositories import Scraper
from tests.support.site import html

pytestmark = pytest.mark.needs("git")


@pytest.fixture
def scraper(project):
    project.configure({"data": "prices.json"})
    return Scraper(project)


def prices(tea):
    return json.dumps({"tea": tea, "cake": 5, "about": "a list of what things cost"}, indent=1)


def run(project, *words, path="prices.json", status=0):
    return project.turbo("import-git", "--track", "t", *words, "scraper", path, status=status)


def story(project):
    return [(line["time"][:10], line["note"].partition("UTC")[2]) for line in project.journal()]


def test_versions_enter_the_history_once_under_their_dates_and_are_no_news(project, scraper):
    scraper.commit("2019-03-01", {"old name.json": prices(1)})
    scraper.commit("2019-04-01", {"other": "x"})
    scraper.commit("2020-03-01", {"old name.json": None, "prices.json": prices(2)})
    scraper.commit("2020-04-01", {"prices.json": prices(2) + "\n"})
    scraper.commit("2020-05-01", {"prices.json": None})
    scraper.commit("2021-03-01", {"prices.json": prices(3)})
    dry = run(project, "--dry-run").stdout.splitlines()
    assert not project.state.exists()
    assert run(project).stdout.splitlines() == [*dry[:-1], "t: 3 imported"]
    assert story(project) == [("2019-03-01", "."), ("2020-03-01", ": tea 1 → 2."), ("2021-03-01", ": tea 2 → 3.")]
    assert {line["cause"] for line in project.journal()} == {"archive"} and not project.files()
    assert run(project).stdout == "t: nothing new to import\n"
    (project.root / "prices.json").write_text(prices(4))
    project.turbo("once")
    assert project.journal()[-1]["baseline"] and "tea: 2" in project.turbo("show", "t", "-r", "2").stdout


def test_commits_of_one_second_keep_their_order_and_a_rerun_carries_on(project, scraper):
    for text in (prices(1), prices(1) + "\n", prices(2), prices(1)):
        scraper.commit("2020-03-01", {"prices.json": text})
    run(project)
    scraper.commit("2020-03-01", {"prices.json": prices(3)})
    run(project)
    assert [note for _, note in story(project)] == [".", ": tea 1 → 2.", ": tea 2 → 1.", ": tea 1 → 3."]


def test_a_renamed_track_knows_what_it_has_imported(project, scraper):
    scraper.commit("2020-03-01", {"prices.json": prices(1)})
    run(project)
    project.turbo("rename", "t", "shop")
    scraper.commit("2021-03-01", {"prices.json": prices(2)})
    said = project.turbo("import-git", "--track", "shop", "scraper", "prices.json").stdout
    assert "tea 1 → 2" in said and said.endswith("shop: 1 imported\n")


def test_odd_dates_upset_no_order(project, scraper):
    scraper.commit("2020-03-01", {"prices.json": prices(1)})
    scraper.commit("2019-03-01", {"prices.json": prices(2)}, committed="2020-04-01")
    scraper.commit("2099-03-01", {"prices.json": prices(3)})
    scraper.commit("2021-03-01", {"prices.json": prices(4)}, committed="2022-03-01")
    run(project)
    assert [day for day, _ in story(project)] == ["2020-03-01", "2020-04-01", "2020-04-01", "2021-03-01"]


def test_a_merge_is_one_version_and_a_copy_has_no_past(project, scraper):
    scraper.commit("2019-03-01", {"template.json": prices(0)})
    scraper.commit("2020-03-01", {"prices.json": prices(1)})
    scraper.git("checkout", "-b", "side")
    scraper.commit("2020-04-01", {"prices.json": prices(2)})
    scraper.commit("2020-05-01", {"prices.json": prices(3)})
    scraper.git("checkout", "-")
    scraper.git("merge", "--no-ff", "--no-commit", "side")
    scraper.commit("2020-06-01", {})
    run(project)
    assert story(project) == [("2020-03-01", "."), ("2020-06-01", ": tea 1 → 3.")]


def test_a_web_page_comes_from_a_url_under_the_tracks_rules(project, scraper):
    project.configure({"url": "https://terms.example/legal/", "ignore": ".ad"})
    for year, days in ((2019, 30), (2020, 30), (2021, 7)):
        page = html(f"<p class=ad>Buy {year}</p>", f"Give <a href=how>notice</a> {days} days ahead.")
        scraper.commit(f"{year}-03-01", {"site/térms [1].html": page})
    project.turbo("import-git", "--track", "t", scraper.folder.as_uri(), "./site/térms [1].html")
    assert [day for day, _ in story(project)] == ["2019-03-01", "2021-03-01"]
    assert "[notice](https://terms.example/legal/how) 7 days" in project.turbo("show", "t", "-r", "2").stdout


def test_versions_that_cannot_be_read_are_skipped(project, scraper):
    project.configure({"data": "prices.json", "max_size": "1KB"})
    for text in ('{"tea": ', " " * 2000 + prices(1), "version https://git-lfs.github.com/spec/v1\n"):
        scraper.commit("2020-03-01", {"prices.json": text})
    told = run(project, status=1).stderr.splitlines()
    assert all(cause in line for cause, line in zip(("JSON", "1 KB", "LFS"), told, strict=True))
    scraper.commit("2020-03-01", {"prices.json": prices(2)})
    assert run(project).stdout.endswith("t: 1 imported, 3 skipped\n")


MISUSES = {
    "no such file": (("t", "scraper", "none.json"), 1, "no commit of the present branch has none.json"),
    "a folder": (("t", "scraper", "data"), 1, "data is a folder"),
    "no such repository": (("t", "none", "a"), 1, "there is no folder none"),
    "many pages": (("feed", "scraper", "data/a.json"), 2, "only a track of one page"),
}


@pytest.mark.parametrize("words, status, cause", MISUSES.values(), ids=MISUSES)
def test_misuse_is_named_and_stores_nothing(project, scraper, words, status, cause):
    project.configure({"data": "prices.json"}, {"name": "feed", "feed": "feed.xml"})
    scraper.commit("2020-03-01", {"data/a.json": prices(1)})
    (line,) = project.turbo("import-git", "--track", *words, status=status).stderr.splitlines()
    assert cause in line and not project.state.exists()
