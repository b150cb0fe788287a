import re
from typing import get_args

import pytest
import yaml

from tests.support.members import PASSWORD, Members
from tests.support.project import records
from tests.support.site import Answer, html
from tests.support.terms import sitemap
from turbo.system import advice


def test_every_code_has_advice():
    assert set(advice.ADVICE) == set(get_args(advice.Code))


@pytest.mark.parametrize("code", [None, "", "made-up"])
def test_a_failure_without_a_known_code_gets_no_advice(code):
    assert advice.remedy(code, "t") == ""


def test_a_code_reaches_the_terminal_and_goes_with_its_failure(project, site):
    statuses = {"refused": 403, "not-found": 404, "server-error": 500}
    tracks = [{"name": code, "url": site.serve(f"/{code}", status=status)} for code, status in statuses.items()]
    project.configure(*tracks, {"name": "no-file", "data": "absent.csv"})
    project.turbo("once", status=1)
    assert [one["code"] for one in records(project.turbo("status", "--json").stdout)] == [*statuses, "no-file"]
    assert "refused: The site lets turbo in no further." in project.turbo("status").stdout
    site.serve("/refused", html("Tea"))
    project.turbo("once", "refused")
    assert records(project.turbo("status", "--json", "refused").stdout)[0]["code"] is None
    assert len(project.turbo("status", "refused").stdout.splitlines()) == 2


WALL = html("Enable JavaScript and cookies to continue", title="Just a moment...")


def typed(text, start):
    """Return the first thing in backticks that starts so."""
    return next(one for one in re.findall("`(.*?)`", text) if one.startswith(start))


def advised(project, *tracks):
    """Run the tracks, and return the advice for each."""
    project.configure(*tracks)
    project.turbo("once", status=1)
    lines = project.turbo("status").stdout.splitlines()
    return {one["name"]: " ".join(line for line in lines if line.startswith(f"{one['name']}: ")) for one in tracks}


def guarded(site, path, admits, status):
    kind = {"Content-Type": "text/html"}
    page, refusal = Answer(html("Tea").encode(), 200, kind), Answer(WALL.encode(), status, kind)
    site.answers[path] = lambda handler: page if admits(handler.asked.headers) else refusal
    return site.url + path


def test_the_keys_that_advice_names_mend_the_tracks(project, site):
    def is_browser(headers):
        return headers["user-agent"].startswith("Mozilla")

    site.serve("/robots.txt", "User-agent: *\nDisallow: /mine", content_type="text/plain")
    tracks = [
        {"name": "wall", "url": guarded(site, "/wall", is_browser, 200)},
        {"name": "picky", "url": guarded(site, "/picky", is_browser, 403)},
        {"name": "token", "data": guarded(site, "/token", lambda headers: "x-token" in headers, 403)},
        {"name": "mine", "url": site.serve("/mine", html("Tea"))},
        {"name": "large", "url": site.serve("/large", html("Tea " * 400)), "max_size": "1KB"},
    ]
    said = advised(project, *tracks)
    assert "makes the track private" in said["token"] and "browser" not in said["token"]
    assert typed(said["wall"], "user_agent") == typed(said["picky"], "user_agent")
    assert typed(said["wall"], "user_agent") in project.turbo("once", "wall", status=1).stderr
    assert "max_size" in said["large"]
    tracks[2] = {"name": "token", "url": tracks[2]["data"], "headers": {"X-Token": "key"}}
    tracks[2] |= yaml.safe_load(typed(said["token"], "private"))
    tracks[3] |= yaml.safe_load(typed(said["mine"], "robots"))
    tracks[4] |= {"max_size": "1MB"}
    project.configure(*tracks, **yaml.safe_load(typed(said["wall"], "user_agent")))
    project.turbo("once")
    assert [bool(line.get("private")) for line in project.journal()] == [False] * 5


@pytest.mark.needs("chromium")
def test_a_browser_mends_what_advice_says_that_it_does(project, site):
    script = "<script>document.title = 'Menu'; document.body.innerHTML = '<p id=menu>Tea costs 5.</p>'</script>"
    tracks = [
        {"name": "wall", "url": site.serve("/wall", WALL + script)},
        {"name": "empty", "url": site.serve("/empty", f"<html><body>{script}")},
        {"name": "part", "url": site.serve("/part", html("We serve tea.", script)), "select": "#menu"},
    ]
    said = advised(project, *tracks)
    project.configure(*(one | yaml.safe_load(typed(said[one["name"]], "browser")) for one in tracks))
    project.turbo("once")
    assert ["Tea costs 5." in text for text in project.files().values()] == [True] * 3


def test_the_commands_that_advice_names_work_as_typed(project, site):
    text = "<p>Notice is thirty days, and fees are due on the first day of each month.</p>"
    moved = {"name": "moved", "url": site.serve("/moved", html(f"<div id=old>{text}</div>", "More.")), "select": "#old"}
    project.configure(moved)
    project.turbo("once")
    site.serve("/moved", html("<div id=old></div>", f"<div id=new>{text}</div>", "More."))
    (project.root / "cut.json").write_text('{"a": ')
    local = [{"name": "cut", "data": "cut.json"}, {"name": "file", "doc": "a.pdf"}, {"name": "go", "go": "absent"}]
    said = advised(project, moved, {"name": "wall", "url": site.serve("/wall", WALL)}, *local)
    assert not any("browser" in said[one["name"]] for one in local)
    project.shell(typed(project.shell(typed(said["moved"], "turbo tune")).stdout, "turbo tune"))
    project.shell(typed(said["wall"], "turbo accept"))
    assert "cut short" in project.shell(typed(said["cut"], "turbo check"), status=1).stderr
    project.turbo("once", "moved", "wall")


def test_accept_takes_only_the_removal_that_it_names(project, site):
    project.configure({"sitemap": sitemap(site, *"abcdef")})
    project.turbo("once")
    sitemap(site, "a")
    project.turbo("once")
    assert "nothing is held back for t/a.md" in project.turbo("accept", "t", "--page", "t/a.md", status=2).stderr
    assert "one page of one track" in project.turbo("accept", "--page", "t/b.md", status=2).stderr
    project.turbo("accept", "t", "--page", "t/b.md")
    assert list(project.files()) == [f"t/{name}.md" for name in "acdef"]
    project.turbo("accept", "t")
    assert "held back" not in project.turbo("status").stdout


def test_a_mended_login_is_tried_at_once(project, site):
    members = Members(site)
    login = {"url": members.login["url"], "form": {"user": "ada", "pass": "${PASS}"}}
    project.env["PASS"] = "not the password"
    said = advised(project, {"name": "t", "url": members.serve("/terms", html("Members pay 5.")), "login": login})
    project.env["PASS"] = PASSWORD
    project.shell(typed(said["t"], "turbo once"))
    assert project.page()["text"] == "Members pay 5.\n"


def test_a_wall_that_was_accepted_with_its_hint_stays_accepted(project, site):
    project.configure({"url": site.serve("/", html("Loading..."))})
    project.turbo("once", status=1)
    project.turbo("accept", "t")
    state, hint = project.state / "tracks/t.jsonl", " (if JavaScript builds the page, see browser in turbo.yaml(5))"
    assert "an empty shell" in state.read_text()
    state.write_text(state.read_text().replace("an empty shell", f"an empty shell{hint}"))
    site.serve("/", html("Loading...", title="Shop"))
    project.turbo("once")
