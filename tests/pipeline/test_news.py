"""What is news and what is not: minor revisions, returns, swaps, walls and listings that collapse."""

import json

import pytest

from tests.support import faults
from tests.support.prepared import prepared
from tests.support.project import records
from tests.support.site import html
from tests.support.terms import sitemap, terms

FRONT = html("<h1>Acme</h1>", "Storage for small teams.", title="Acme")


def play(project, site, *bodies):
    """Serve each body for one run. Returns what cron's mail would say of each: the note, or nothing."""
    told = []
    for body in bodies:
        site.serve("/terms", body)
        lines = records(project.shell("turbo-fetch | turbo-convert | turbo-diff-note | turbo-write --news").stdout)
        told.append("".join(line["note"].partition(" UTC")[2].partition(": ")[2] for line in lines))
    return told


@pytest.fixture
@prepared
def tracked(project, site):
    project.configure({"url": site.serve("/terms", terms(30))})
    project.turbo("once")


@pytest.mark.needs("jq")
def test_a_minor_revision_is_kept_whole_and_the_page_keeps_its_note(project, site, tracked):
    play(project, site, terms(7))
    told = project.page()
    for days in (8, 9):
        site.serve("/terms", terms(days))
        marking = """jq -c '(.pages[]?.minor) = "a script says so"'"""
        printed = project.shell(f"turbo-fetch | turbo-convert | turbo-diff-note | {marking} | turbo-write --news")
        assert printed.stdout == ""
    page = project.page()
    assert (page["revision"], page["detail"]) == (told["revision"], told["detail"])
    assert "9 days" in page["text"] and page["minor"].endswith("1 block changed (a script says so).")
    assert "(minor: a script says so)" in project.turbo("log", "-n", "1").stdout
    for arguments in (["--news"], ["--news", "t"]):
        assert [line["revision"] for line in records(project.turbo("log", "--json", *arguments).stdout)] == [2]
    assert project.turbo("show", "t").stdout == project.files()["t.md"]
    project.turbo("verify")

    assert play(project, site, terms(10)) == ["1 block changed."]
    assert "minor" not in project.page() and project.page()["revision"] != told["revision"]


@pytest.mark.parametrize("days, told", [(30, ""), (7, "1 block changed.")])
def test_new_rules_are_no_news_in_a_pipeline_that_replays_nothing(project, site, tracked, days, told):
    project.configure({"url": f"{site.url}/terms", "ignore": "h2"})
    assert play(project, site, terms(days) + "<!-- other bytes -->") == [told]
    assert "Fees" not in project.page()["text"]


def test_one_return_is_news_and_a_swap_is_told_once(project, site, tracked):
    told = play(project, site, *map(terms, [7, 30, 7, 30, 7, 14]))
    assert told[0] == told[5] == "1 block changed."
    assert told[1].startswith("1 block changed; back to the version of 2")
    assert told[2:5] == ["1 block changed; it swaps between two versions, and now falls silent.", "", ""]
    assert [line.get("minor") for line in project.journal()[4:6]] == ["the page swaps between two versions"] * 2


@pytest.mark.parametrize("runs, is_told", [(1, False), (2, True)])
def test_a_swap_ends_when_the_page_stays_put_for_two_runs(project, site, tracked, runs, is_told):
    told = play(project, site, *map(terms, [7, 30, 7, *[7] * runs, 30]))
    assert ("back to the version" in told[-1]) if is_told else told[-1] == ""


@pytest.mark.parametrize(
    "days, told", [(7, ""), (30, "1 block changed; it has stopped swapping, and rests on this version.")]
)
def test_new_rules_make_no_news_of_a_swap_that_has_fallen_silent(project, site, tracked, days, told):
    assert play(project, site, *map(terms, [7, 30, 7, 30, 7]))[3:] == ["", ""]
    project.configure({"url": f"{site.url}/terms", "ignore": "h2"})
    project.shell("turbo-fetch --stored | turbo-convert | turbo-diff-note | turbo-write")
    assert "Fees" not in project.page()["text"]
    assert play(project, site, *map(terms, [30, 7, 30])) == ["", "", ""]
    assert "".join(play(project, site, *[terms(days)] * 4)) == told


def test_a_swap_that_rests_on_the_told_version_is_no_news_under_new_rules(project, site, tracked):
    play(project, site, *map(terms, [7, 30, 7, 30, 7]))
    project.configure({"url": f"{site.url}/terms", "ignore": "h2"})
    project.shell("turbo-fetch --stored | turbo-convert | turbo-diff-note | turbo-write")
    assert play(project, site, *[terms(7)] * 3) == ["", "", ""]


def test_an_item_that_swaps_does_not_silence_the_others(project, site):
    project.configure({"feed": f"{site.url}/feed"})
    for run, calm in enumerate(["Up", "Down", "Up", "Up", "Up", "Down", "Down", "Down", "Up"]):
        faults.feed(site, restless=f"State {run % 2}", calm=calm)
        project.turbo("once")
    assert faults.told(project).count(("t/calm.md", "changed")) == 4
    assert faults.told(project).count(("t/restless.md", "changed")) == 3


def test_without_quiet_every_swap_is_told(project, site):
    project.configure({"url": f"{site.url}/terms", "quiet": False})
    assert all(play(project, site, *map(terms, [30, 7, 30, 7, 30]))[1:])


@pytest.mark.parametrize(
    "days, note, detail", [(30, "as it was", None), (7, "1 block changed", '"30 days" → "7 days"')]
)
def test_a_page_that_returns_is_compared_with_its_last_version(project, site, tracked, days, note, detail):
    del site.answers["/terms"]
    for _ in range(2):
        project.turbo("once", status=1)
    assert project.files() == {}
    assert play(project, site, terms(days)) == [f"back after its removal; {note}."]
    assert project.page().get("detail") == (detail and f"Termination: {detail}")


def test_a_page_that_is_listed_again_is_compared_too(project, site):
    project.configure({"sitemap": sitemap(site, "a", "b")})
    project.turbo("once")
    sitemap(site, "a")
    project.turbo("once")
    sitemap(site, "a", "b")
    site.serve("/b", html("About bees."))
    assert 'back after its removal; 1 block changed. "About b" → "About bees"' in project.turbo("once").stdout


@pytest.mark.parametrize("front", ["/", "/en-us/", "/index.html?from=404"])
def test_a_redirect_to_the_front_page_fails_however_long_it_lasts(project, site, tracked, front):
    before = project.files()
    site.serve(front, FRONT)
    site.serve("/terms", status=301, Location=front)
    for _ in range(4):
        assert "redirects to the site's front page" in project.turbo("once", status=1).stderr
    site.serve("/terms", terms(30))
    project.turbo("once")
    assert project.files() == before and len(project.journal()) == 1
    assert list((project.state / "bodies").rglob("*.gz")) == []


def test_a_removed_page_does_not_come_back_as_the_front_page(project, site, tracked):
    del site.answers["/terms"]
    for _ in range(2):
        project.turbo("once", status=1)
    site.serve("/", FRONT)
    site.serve("/terms", status=301, Location="/")
    assert "redirects to the site's front page" in project.turbo("once", status=1).stderr
    assert project.files() == {}


def test_a_page_that_a_query_names_is_no_front_page(project, site):
    project.configure({"url": site.serve("/?page_id=7", terms(30))})
    project.turbo("once")
    site.serve("/", FRONT)
    site.serve("/?page_id=7", status=301, Location="/")
    assert "redirects to the site's front page" in project.turbo("once", status=1).stderr


def test_a_page_that_has_moved_to_the_front_page_is_followed(project, site, tracked):
    site.serve("/", terms(30, "New."))
    site.serve("/terms", status=301, Location="/")
    assert "1 block added" in project.turbo("once").stdout


def test_accept_overrules_a_wall_of_a_track_that_is_named(project, site, tracked):
    site.serve("/", FRONT)
    site.serve("/terms", status=302, Location="/")
    assert "`turbo accept t` takes it" in project.turbo("once", status=1).stderr
    assert project.turbo("accept").stdout == ""
    assert "Changed on" in project.turbo("accept", "t").stdout
    assert "Storage for small teams." in project.page()["text"]
    assert project.turbo("once").stdout == ""
    project.turbo("verify")


class TestAnAcceptedWall:
    @staticmethod
    def wall(text="We will be back soon."):
        return html("<h1>Down for maintenance</h1>", text, title="Down for maintenance")

    @pytest.fixture(autouse=True)
    def accepted(self, project, site, tracked):
        site.serve("/terms", self.wall())
        project.turbo("once", status=1)
        assert "Changed on" in project.turbo("accept", "t").stdout

    def test_fails_again_once_the_page_has_been_itself(self, project, site):
        site.serve("/terms", terms(30))
        assert "Changed on" in project.turbo("once").stdout
        site.serve("/terms", self.wall())
        assert project.turbo("once", status=1).stdout == ""
        assert "30 days" in project.page()["text"]

    def test_stays_accepted_through_noise_edits_and_new_rules(self, project, site):
        for body in (self.wall(), self.wall() + "<!-- 1 -->", self.wall("We will be back shortly.")):
            site.serve("/terms", body)
            project.turbo("once")
        project.configure({"url": site.url + "/terms", "ignore": [".advert"]})
        project.turbo("once")
        site.serve("/terms", self.wall("We will be back soon, at noon."))
        assert "Changed on" in project.turbo("once").stdout


def test_a_wall_can_be_accepted_under_the_tracks_new_name(project, site, tracked):
    site.serve("/", FRONT)
    site.serve("/terms", status=302, Location="/")
    project.turbo("once", status=1)
    project.turbo("rename", "t", "u")
    assert "Changed on" in project.turbo("accept", "u").stdout


def test_accepting_a_held_version_takes_no_wall_with_it(project, site):
    project.configure({"sitemap": sitemap(site, "a", "b"), "confirm": True})
    project.turbo("once")
    site.serve("/", FRONT)
    site.serve("/a", html("About ants."))
    site.serve("/b", status=302, Location="/")
    project.turbo("once", status=1)
    project.turbo("accept", "t")
    assert faults.told(project) == [("t/a.md", "changed")]


class TestAListingThatLosesMostOfItsPages:
    @pytest.fixture(autouse=True)
    def collapsed(self, project, site):
        project.configure({"sitemap": sitemap(site, *"abcdef")})
        project.turbo("once")
        sitemap(site, "a")
        assert "5 of 6 pages are no longer listed" in project.turbo("once").stderr
        assert len(project.files()) == 6
        assert records(project.turbo("status", "--json").stdout)[0]["held"] == 5

    def test_loses_nothing_if_they_come_back(self, project, site):
        sitemap(site, *"abcdef")
        assert project.turbo("once").stdout == ""
        sitemap(site, "a")
        project.turbo("once")
        assert len(project.files()) == 6

    @pytest.mark.parametrize("command", ["once", "accept"])
    def test_is_believed_the_second_time_or_when_accepted(self, project, command):
        assert project.turbo(command).stdout.count("no longer in the sitemap") == 5
        assert list(project.files()) == ["t/a.md"]
        assert records(project.turbo("status", "--json").stdout)[0]["held"] == 0


def stamped(hour):
    return terms(30, f"4.5.2027 {hour:02}:20")


@pytest.mark.parametrize("rests, is_told", [(2, False), (3, True)])
def test_a_restless_place_is_watched_again_after_three_reads_at_rest(project, site, rests, is_told):
    project.configure({"url": f"{site.url}/terms"})
    told = play(project, site, *map(stamped, [0, 1, 2, 3, 4, *[4] * rests, 5]))
    assert told[3] == "1 block changed; a time stamp changes on every read, and now falls silent."
    assert (told[4], bool(told[-1])) == ("", is_told)


def test_a_read_without_a_change_breaks_the_row(project, site):
    project.configure({"url": f"{site.url}/terms"})
    assert play(project, site, *map(stamped, [0, 1, 2, 2, 3, 4]))[4:] == ["1 block changed."] * 2


def test_the_state_does_not_grow_with_the_reads_and_a_rest_is_not_converted(project, site):
    def size():
        return sum(len(path.read_bytes()) for path in project.state.glob("tracks/t.*"))

    project.configure({"url": f"{site.url}/terms"})
    play(project, site, *map(stamped, range(5)))
    before = size()
    play(project, site, *map(stamped, range(5, 9)))
    assert 0 < size() <= before + 10
    (source,) = (one for one in records(project.shell("turbo-fetch").stdout) if one["type"] == "source")
    assert source["outcome"] == "unchanged"


@pytest.mark.parametrize("swaps, is_told", [([30], True), ([30, 7], False)])
@pytest.mark.parametrize("has_etag", [True, False])
def test_a_swap_that_rests_on_the_untold_version_is_told_once_more(project, site, swaps, is_told, has_etag):
    project.configure({"url": f"{site.url}/terms"})
    for days in [30, 7, 30, 7, *swaps, *swaps[-1:] * 3]:
        site.serve("/terms", terms(days), **({"ETag": f'"{days}"'} if has_etag else {}))
        project.turbo("once")
    assert faults.told(project).count(("t.md", "changed")) == 3 + is_told
    assert ("rests on this version" in project.page()["revision"]) == is_told
    assert project.page()["detail"].endswith(f'→ "{swaps[-1]} days"')
    if is_told:
        assert "[-7-]" in project.turbo("diff", "t").stdout
        project.turbo("feeds", "--folder", "site")
        assert ">7</del>" in json.loads((project.root / "site/all.json").read_text())["items"][0]["content_html"]


def test_a_restless_edit_that_comes_with_news_is_minor_in_diffs_and_feeds(project, site):
    project.configure({"url": f"{site.url}/terms"})
    play(project, site, *map(stamped, range(4)), terms(7, "4.5.2027 04:20"))
    news, stamp = records(project.turbo("diff", "t", "--json").stdout)
    assert ("minor" not in news, stamp["minor"]) == (True, "it changes on every read") and "04:20" in stamp["text"]
    assert project.turbo("diff", "t").stdout.count("(minor: it changes on every read)") == 1
    project.turbo("feeds", "--folder", "site")
    latest, before, *_ = json.loads((project.root / "site/all.json").read_text())["items"]
    assert [entry["content_html"].count("Minor: ") for entry in (latest, before)] == [1, 0]


def test_a_token_that_changed_on_the_last_read_too_is_minor(project, site):
    project.configure({"url": f"{site.url}/terms"})
    bodies = [terms(30, f'Pay <a href="/pay?ref=a{n}Bc4dE5fG6hJ7kL8m">here</a> by card.') for n in (1, 2, 3, 3, 4)]
    assert list(map(bool, play(project, site, *bodies)))[1:] == [True, False, False, True]
