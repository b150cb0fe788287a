"""The rules of a sitemap track, one test each, through the real pipeline."""

import signal
from datetime import UTC, datetime

import pytest

from tests.support.fetching import index, urlset
from tests.support.project import PATIENCE, wait_for
from tests.support.site import html

DAY = 86400


class Crawl:
    """A site with a sitemap, and the track `t` that follows it."""

    def __init__(self, project, site):
        self.project, self.site = project, site
        self.configure()

    def configure(self, at="/map", **settings):
        self.project.configure({"sitemap": self.site.url + at, **settings})

    def lists(self, *pages, at="/map"):
        """`a@1` is the page /a with the lastmod 1. A page that the site lacks is made."""
        entries = [f"/{page}".partition("@")[::2] for page in pages]
        for path, _ in entries:
            if path not in self.site.answers:
                self.edit(path[1:], f"About {path}")
        return self.site.serve(at, urlset(*((self.site.url + path, lastmod) for path, lastmod in entries)))

    def edit(self, page, text):
        self.site.serve(f"/{page}", html(text))

    def fail(self, page, status):
        self.site.serve(f"/{page}", status=status)

    def once(self, *flags, status=0):
        """The run's revisions: the file's name, the change, and `baseline`, `rules` or `news`."""
        before = len(self.project.journal())
        self.site.requests.clear()
        self.said = self.project.turbo("once", *flags, status=status).stderr
        self.asked = [path[1:] for path in self.site.paths() if not path.startswith("/map")]
        return sorted(f"{line['path'][2:-3]} {line['change']} {_why(line)}" for line in self.project.journal()[before:])

    def started(self, *pages):
        self.lists(*pages)
        self.once()
        return self.project.files()

    def is_due_after(self, seconds):
        self.project.age(seconds)
        return bool(self.project.turbo("tracks", "--due").stdout)

    def page(self, name):
        return self.project.page(f"t/{name}.md")


def _why(line):
    return "baseline" if line["baseline"] else "news" if line["cause"] == "source" else line["cause"]


@pytest.fixture
def crawl(project, site):
    return Crawl(project, site)


def test_pages_are_named_after_their_paths_and_only_later_ones_are_news(crawl):
    for visit in ("1A?utm_source=map", "2B"):
        crawl.edit(f"docs/intro.html;jsessionid={visit}", "Welcome")
    crawl.lists("", "docs/intro.html;jsessionid=1A?utm_source=map")
    assert crawl.once() == ["docs/intro added baseline", "index added baseline"]
    crawl.lists("", "docs/intro.html;jsessionid=2B", "new")
    assert crawl.once() == ["new added news"]


def test_the_sitemap_is_read_in_full_and_a_page_only_when_its_lastmod_moved_or_is_absent(crawl):
    crawl.lists("still@2", "moved@2", "back@2", "undated")
    crawl.site.answers["/map"].headers["ETag"] = '"same"'
    crawl.once()
    crawl.edit("still", "Unannounced")
    crawl.edit("moved", "Announced")
    crawl.lists("still@2", "moved@3", "back@1", "undated")
    crawl.site.answers["/map"].headers["ETag"] = '"same"'
    assert crawl.once() == ["moved changed news"]
    assert sorted(crawl.asked) == ["back", "moved", "undated"]
    assert (crawl.once(), crawl.asked) == ([], ["undated"])


def test_a_second_edit_on_the_day_of_a_lastmod_without_a_time_is_news(crawl):
    crawl.started(f"today@{datetime.now(UTC).date()}", "old@2020-01-01")
    crawl.edit("today", "Edited again")
    assert (crawl.once(), crawl.asked) == (["today changed news"], ["today"])


def test_recheck_reads_a_page_whose_lastmod_stands_still(crawl):
    crawl.started("a@1")
    crawl.edit("a", "Unannounced")
    crawl.project.age(6 * DAY)
    assert crawl.once() == []
    crawl.project.age(DAY + 1)
    assert crawl.once() == ["a changed news"]


def test_a_page_whose_last_read_failed_is_read_until_it_loads(crawl):
    crawl.started("a@1", "b@1")
    crawl.lists("a@2", "b@1")
    crawl.fail("a", 500)
    crawl.once(status=1)
    crawl.lists("a@1", "b@1")
    crawl.edit("a", "Mended")
    assert (crawl.once(), crawl.asked) == (["a changed news"], ["a"])


def test_a_held_page_is_read_again_though_its_lastmod_stands_still(crawl):
    crawl.configure(confirm=True)
    crawl.started("a@1")
    crawl.edit("a", "Edited")
    crawl.lists("a@2")
    assert [crawl.once(), crawl.once()] == [[], ["a changed news"]]


def test_new_rules_convert_every_page_again_and_an_edit_is_still_news(crawl):
    crawl.started("a@1", "b@1")
    crawl.configure(ignore_text=["About"])
    crawl.edit("b", "About cake")
    crawl.lists("a@1", "b@2")
    assert crawl.once() == ["a changed rules", "b changed news", "b changed rules"]


def test_a_page_that_leaves_the_sitemap_leaves_the_folder_and_its_return_is_news(crawl):
    crawl.started("a@1", "deep/b@1")
    crawl.lists("a@1")
    assert crawl.once() == ["deep/b removed news"]
    assert list(crawl.project.files()) == ["t/a.md"]
    crawl.lists("a@1", "deep/b@1")
    assert crawl.once() == ["deep/b added news"]


def test_a_sitemap_with_no_pages_on_its_own_host_is_broken(crawl, other_site):
    files = crawl.started("a")
    crawl.site.serve("/map", urlset(other_site.url + "/a"))
    assert crawl.once(status=1) == []
    assert "no pages on its own host" in crawl.said
    assert (crawl.project.files(), other_site.requests) == (files, [])


def test_a_missing_sitemap_removes_nothing_and_is_retried(crawl):
    files = crawl.started("a")
    crawl.fail("map", 404)
    assert [crawl.once(status=1), crawl.once(status=1), crawl.project.files()] == [[], [], files]
    assert crawl.is_due_after(15 * 60)


def test_a_sitemap_whose_pages_all_fail_is_broken_even_with_404s(crawl):
    files = crawl.started("a", "left")
    crawl.lists("a")
    crawl.fail("a", 404)
    assert [crawl.once(status=1), crawl.once(status=1), crawl.project.files()] == [[], [], files]
    assert "none of the sitemap's pages could be read" in crawl.said


def test_a_page_skipped_for_its_lastmod_counts_as_loaded_so_a_second_404_removes_another(crawl):
    crawl.started("a@1", "b")
    crawl.fail("b", 404)
    assert [crawl.once(status=1), crawl.once(status=1), crawl.once(status=1)] == [[], ["b removed news"], []]
    crawl.edit("b", "Back")
    assert crawl.once() == ["b added news"]


def test_a_failure_that_may_pass_keeps_the_page_and_is_retried_in_15_minutes(crawl):
    files = crawl.started("a", "b")
    crawl.fail("a", 503)
    crawl.edit("b", "Edited")
    assert crawl.once(status=1) == ["b changed news"]
    assert crawl.project.files()["t/a.md"] == files["t/a.md"]
    assert [crawl.is_due_after(13 * 60), crawl.is_due_after(2 * 60)] == [False, True]


def test_a_failure_that_will_not_pass_waits_for_the_next_run(crawl):
    crawl.configure(max_size="1KB")
    files = crawl.started("a", "b", "c")
    crawl.fail("a", 403)
    crawl.edit("b", "Too large. " * 200)
    assert (crawl.once(status=1), crawl.project.files()) == ([], files)
    assert [crawl.is_due_after(5 * 3600), crawl.is_due_after(3600)] == [False, True]


@pytest.mark.parametrize("status, retried", [(500, True), (404, False)])
def test_an_index_with_a_failing_file_removes_nothing(crawl, status, retried):
    crawl.site.serve("/map", index(crawl.lists("a", at="/map1"), crawl.lists("b", at="/map2")))
    crawl.once()
    crawl.fail("map2", status)
    crawl.edit("a", "Edited")
    assert crawl.once(status=1) == ["a changed news"]
    assert crawl.is_due_after(15 * 60) == retried


def test_an_index_is_read_up_to_50_files_and_past_that_nothing_is_removed(crawl):
    crawl.started("a", "left")
    files = [crawl.lists("a", at=f"/map{number}") for number in range(50)]
    crawl.site.serve("/map", index(*files, crawl.lists("unread", at="/map50")))
    assert crawl.once() == []
    assert "over 50 files" in crawl.said
    crawl.site.serve("/map", index(*files))
    assert crawl.once() == ["left removed news"]


def test_max_pages_caps_what_is_fetched_never_what_is_kept(crawl):
    crawl.configure(max_pages=2)
    crawl.started("a", "b", "left")
    crawl.edit("b", "Unseen")
    crawl.lists("new", "a", "b")
    assert (crawl.once(), sorted(crawl.asked)) == (["new added news"], ["a", "new"])
    assert "more than max_pages" in crawl.said
    assert crawl.page("b")["text"].strip() == "About /b"
    crawl.lists("new", "a")
    assert crawl.once() == ["b removed news"]


def test_pages_gained_through_max_pages_are_no_news(crawl):
    crawl.configure(max_pages=1)
    crawl.started("a", "first")
    crawl.lists("a", "first", "later")
    crawl.once()
    crawl.configure(max_pages=9)
    assert crawl.once() == ["first added baseline", "later added rules"]
    crawl.lists("a", "first", "later", "new")
    crawl.edit("later", "Edited")
    assert crawl.once() == ["later changed news", "new added news"]


def test_pages_gained_or_lost_through_include_and_exclude_are_no_news(crawl):
    crawl.configure(include=["/docs/*"], max_pages=3)
    assert list(crawl.started("blog/a", "docs/a", "docs/b", "docs/left")) == [
        f"t/docs/{name}.md" for name in ("a", "b", "left")
    ]
    crawl.configure(exclude=["/docs/b"])
    crawl.lists("blog/a", "docs/a", "docs/b", "docs/new")
    assert crawl.once() == [
        "blog/a added rules",
        "docs/b removed rules",
        "docs/left removed news",
        "docs/new added news",
    ]


def test_an_exclude_that_is_undone_leaves_the_next_edit_news(crawl):
    crawl.started("a", "b")
    crawl.configure(exclude=["/b"])
    crawl.fail("a", 500)
    crawl.once(status=1)
    crawl.configure()
    crawl.edit("b", "Edited")
    assert crawl.once(status=1) == ["b changed news"]


def test_pages_gained_or_lost_through_an_edited_address_are_no_news(crawl):
    crawl.started("both", "old")
    crawl.lists("both", "new", at="/map2")
    crawl.edit("both", "Edited")
    crawl.configure(at="/map2")
    assert crawl.once() == ["both changed news", "new added rules", "old removed rules"]


def test_urls_that_would_share_a_name_get_a_file_each_in_any_letter_case(crawl):
    files = crawl.started("a.html", "a", "A")
    assert len({name.lower() for name in files}) == 3
    assert {crawl.project.page(name)["text"].strip() for name in files} == {"About /a.html", "About /a", "About /A"}


def test_a_page_keeps_its_file_from_a_later_url_and_after_its_rival_left(crawl):
    crawl.started("a.html")
    crawl.lists("a", "a.html")
    [added] = crawl.once()
    assert added.startswith("a-")
    crawl.lists("a")
    assert crawl.once() == ["a removed news"]


def test_a_renamed_page_keeps_its_file_and_its_change_is_a_revision(crawl):
    crawl.started("a.html")
    crawl.lists("a")
    assert crawl.once() == ["a changed news"]
    assert (list(crawl.project.files()), crawl.page("a")["source"]) == (["t/a.md"], crawl.site.url + "/a")


def test_a_rename_alone_is_no_revision(crawl):
    crawl.started("a.html")
    crawl.edit("a", "About /a.html")
    crawl.lists("a")
    assert crawl.once() == []
    crawl.edit("a", "Edited")
    assert crawl.once() == ["a changed news"]


def test_a_freed_name_passes_with_its_page_even_while_the_heir_fails(crawl):
    files = crawl.started("a.html", "b")
    crawl.lists("a", "b")
    crawl.fail("a", 500)
    assert (crawl.once(status=1), crawl.project.files()) == ([], files)
    crawl.edit("a", "Edited")
    assert crawl.once() == ["a changed news"]


def test_a_new_edition_of_a_document_is_told_as_its_edit(crawl):
    def publish(name, price):
        crawl.site.serve(f"/{name}", f"plan,price\nPro,{price}\nMax,90\n", content_type="text/csv")
        crawl.lists(name)
        return crawl.once()

    assert publish("fees.csv", 49) == ["fees added baseline"]
    assert publish("fees-v2.csv", 49) == []
    assert publish("fees-v3.csv", 59) == ["fees changed news"]
    assert "49 → 59" in crawl.project.journal()[-1]["note"]


def test_only_a_complete_sitemap_frees_a_name(crawl):
    files = crawl.started("a.html")
    crawl.site.serve("/map", index(crawl.lists("a", at="/map1"), "/map-absent"))
    [added] = crawl.once(status=1)
    assert added.startswith("a-")
    assert crawl.project.files()["t/a.md"] == files["t/a.md"]


def test_a_first_listing_that_takes_several_runs_is_all_baselines(crawl):
    crawl.site.serve("/map", index(crawl.lists("a", "b", at="/map1"), "/map2"))
    crawl.fail("map2", 500)
    crawl.fail("b", 500)
    assert crawl.once(status=1) == ["a added baseline"]
    crawl.lists("c", at="/map2")
    crawl.edit("b", "Up again")
    assert crawl.once() == ["b added baseline", "c added baseline"]


def interrupt_at(crawl, page):
    """Stop a run while it waits for this page, once the page before it is written."""
    revisions = len(crawl.project.journal())
    asked, released = crawl.site.hold(f"/{page}")
    process = crawl.project.start("turbo", "once")
    assert asked.wait(PATIENCE)
    wait_for(lambda: len(crawl.project.journal()) > revisions)
    process.send_signal(signal.SIGTERM)
    process.communicate(timeout=PATIENCE)
    released.set()


def test_an_interrupted_first_crawl_goes_on_where_it_stopped(crawl):
    crawl.lists("a", "b", "c")
    interrupt_at(crawl, "b")
    assert crawl.once("--due") == ["b added baseline", "c added baseline"]
    assert crawl.asked == ["b", "c", "a"]


def test_an_interrupted_crawl_removes_nothing(crawl):
    crawl.started("a@1", "b@1", "left@1")
    crawl.edit("a", "Edited")
    crawl.lists("a@2", "b@2")
    interrupt_at(crawl, "b")
    assert "t/left.md" in crawl.project.files()
    assert (crawl.once(), crawl.asked) == (["left removed news"], ["b"])


def test_a_crawl_cut_short_by_retry_after_loses_no_edit(crawl):
    crawl.started("a@1", "b@1", "c@1")
    crawl.lists("a@2", "b@2", "c@2")
    crawl.site.serve("/b", status=429, Retry_After="600")
    crawl.edit("c", "Edited")
    assert (crawl.once(status=1), crawl.asked, len(crawl.said.splitlines())) == ([], ["a", "b"], 2)
    for path in (crawl.project.state / "hosts").iterdir():
        path.unlink()
    crawl.edit("b", "About /b")
    crawl.project.age(15 * 60)
    assert crawl.once("--due") == ["c changed news"]


def test_a_page_that_always_asks_for_a_rest_does_not_keep_the_others_unread(crawl):
    crawl.fail("busy", 429)
    crawl.lists("busy", "a")
    assert [crawl.once(status=1), crawl.once(status=1)] == [[], ["a added baseline"]]


@pytest.mark.parametrize("has_changed", [False, True])
def test_a_child_sitemap_that_was_stored_as_a_page_gives_way_to_its_pages(project, site, has_changed):
    def lists(at, *paths):
        listed = "".join(f"<url><loc>{site.url}{path}</loc></url>" for path in paths)
        return site.serve(at, f"<urlset>{listed}</urlset>", content_type="application/xml")

    for name in "abc":
        site.serve(f"/{name}", html(name))
    lists("/part.xml", "/a", "/b")
    project.configure({"sitemap": lists("/map", "/part.xml", "/a")})  # beside a page, it is taken for one
    project.turbo("once")
    lists("/map", "/part.xml")
    lists("/part.xml", "/a", "/b", *["/c"] * has_changed)
    project.turbo("once")
    assert "t/b.md" in project.files() and "t/part.md" not in project.files()
    assert [line["path"] for line in project.journal()[2:] if line["cause"] == "source"] == [
        "t/b.md",
        "t/c.md",
    ] * has_changed
