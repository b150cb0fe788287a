"""Each example of turbo-recipes(7), taken from the page, does what the page promises."""

import json
import re
from configparser import ConfigParser
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
import yaml

from tests.fetch.test_browser import chromium_in
from tests.publish.notify.conftest import mailbox  # noqa: F401
from tests.support.addresses import age_digests, terms
from tests.support.members import PASSWORD, Members
from tests.support.project import ROOT, Project
from tests.support.server import parsed
from tests.support.site import html
from turbo import config
from turbo.model.journal_lines import is_news
from turbo.syntax.cron import next_after

PAGE = (ROOT / "man/man7/turbo-recipes.7").read_text("utf-8")
BLOCKS = {part.partition("\n")[0]: re.findall(r"(?ms)^\.Bd .*?\n(.*?)^\.Ed", part) for part in PAGE.split("\n.Ss ")[1:]}
RECIPES = {title: blocks[0] for title, blocks in BLOCKS.items()}


@pytest.fixture
def follow(project, site):
    """Write a recipe into turbo.yaml, aimed at the test's site."""

    def write(title):
        recipe = RECIPES[title].replace("https://example.com", site.url)
        (project.root / "turbo.yaml").write_text(f"host_gap: 0s\n{recipe}")

    return write


def news_of_a_run(project):
    """Run once, and return the note and detail of each piece of news."""
    known = len(project.journal())
    project.turbo("once")
    return [f"{line['note']} {line.get('detail', '')}" for line in project.journal()[known:] if is_news(line)]


def news_by_version(project, publish, *versions):
    """Publish each version in turn, and return what the run after each one tells."""
    told = []
    for version in versions:
        publish(version)
        told.append("\n".join(news_of_a_run(project)))
    return told


def listed(entries):
    return "".join(f"<li>{entry}</li>" for entry in entries)


def test_every_recipe_has_a_test():
    source = (ROOT / "tests/test_recipes.py").read_text("utf-8")
    assert len(RECIPES) == 12 and [title for title in RECIPES if f'"{title}"' not in source] == []


def test_a_price(project, site, follow):
    def publish(price):
        site.serve("/kettle", html("<h1>Kettle</h1>", f"${price}", "<button>Add to cart</button>", "It boils water."))

    follow("A price")
    *before, crossing, after = news_by_version(project, publish, "129.00", "109.00", "89.00", "79.00")
    assert "price below 100" in crossing and not any([*before, after])


def test_back_in_stock(project, site, follow):
    def publish(state):
        site.serve("/teapot", html("<h1>Teapot</h1>", "It holds a litre of tea.", "$25", state))

    follow("Back in stock")
    *before, back = news_by_version(project, publish, "Sold out", "Not in stock", "In stock")
    assert "in stock" in back and not any(before) and len(project.journal()) == 3


def test_back_in_stock_on_a_page_that_offers_to_tell_of_it(project, site, follow):
    def publish(state):
        site.serve("/teapot", html("<h1>Teapot</h1>", "It holds a litre of tea.", "$25", *state))

    follow("Back in stock")
    awaited = ["Ask us to write when it is back in stock"]
    before, back, gone, again = news_by_version(project, publish, awaited, ["In stock"], awaited, ["2 left in stock"])
    assert "out of stock → in stock" in back and "out of stock → in stock" in again and not (before or gone)


@pytest.mark.parametrize("form", ["<a href='/jobs/{place}'>{opening}</a>", "{opening}"])
def test_a_job_board(form, project, site, follow):
    def publish(openings):
        links = [form.format(opening=opening, place=opening.split()[-1]) for opening in openings]
        site.serve("/jobs", html("<h1>Jobs</h1>", f"<ul id='openings'>{listed(links)}</ul>"))

    follow("A job board")
    old, new = "Python developer, Lisbon", "Python developer, Porto"
    boards = [old, "Rust tutor"], [old, "Cook"], [old, new, "Cook"], ["Python developer, Faro", new, "Cook"]
    *before, opened, replaced = news_by_version(project, publish, *boards)
    assert "Porto" in opened and not any(before)
    assert "Faro" in replaced


def test_a_job_board_as_a_feed(project, site, follow):
    def publish(names):
        cards = [f"<article><h2><a href='/jobs/{name}'>{name}</a></h2><p>Lisbon</p></article>" for name in names]
        site.serve("/jobs", html("<h1>Jobs</h1>", f"<div>{''.join(cards)}</div>"))

    follow("A job board as a feed")
    news_by_version(project, publish, ["Cook", "Tutor", "Clerk"], ["Baker", "Cook", "Nurse", "Tutor"])
    entries = parsed((project.root / "site/items/jobs.xml").read_bytes()).entries
    assert [(one.title, one.link) for one in entries] == [(one, f"{site.url}/jobs/{one}") for one in ("Baker", "Nurse")]


def test_terms_behind_a_login(project, site, follow):
    members = Members(site)
    project.env["SHOP_PASSWORD"] = PASSWORD
    follow("Terms behind a login")
    texts = (html(f"Give notice {days} days ahead.") for days in (30, 7))
    first, second = news_by_version(project, lambda text: members.serve("/account/terms", text), *texts)
    assert not first and re.search("30.*7", second) and project.journal()[-1]["private"]


def test_an_api_that_breaks(project, site, follow):
    def publish(names):
        paths = {f"/{name}": {"get": {"responses": {"200": {"description": "Fine"}}}} for name in names}
        document = {"openapi": "3.0.3", "info": {"title": "Shop", "version": "1"}, "paths": paths}
        site.serve("/openapi.json", json.dumps(document), content_type="application/json")

    follow("An API that breaks")
    *before, broken = news_by_version(project, publish, ["teas"], ["teas", "cups"], ["cups"])
    assert "GET /teas" in broken and not any(before)


def test_one_mail_a_day(project, site, follow, mailbox):  # noqa: F811
    project.env["MAIL_ADDRESS"] = mailbox.to
    follow("One mail a day")
    path = project.root / "turbo.yaml"
    # Eight o'clock must not come while the test runs.
    zone = "Asia/Tokyo" if datetime.now(ZoneInfo("UTC")).hour in (7, 8) else "UTC"
    path.write_text(f"timezone: {zone}\n{path.read_text()}")
    news_by_version(project, lambda days: terms(site, days), 30, 14, 7)
    assert not mailbox
    age_digests(project, 86400)
    project.turbo("once", "--due")
    (mail,) = mailbox
    text = mail.get_body("plain").get_content()
    assert re.search(r"\b30\b.*→.*\b7\b", text) and "14 days" not in text


@pytest.mark.needs("git")
def test_github_actions(project, site, tmp_path):
    steps = yaml.safe_load(RECIPES["GitHub Actions"])["jobs"]["track"]["steps"]
    scripts = [step["run"] for step in steps if "run" in step and step["name"] != "Install"]
    down = {"name": "down", "url": site.serve("/down", status=403)}
    project.configure({"url": site.url + "/terms", "confirm": True}, down)
    (project.root / ".gitignore").write_text(".turbo\n")
    project.shell("git init -qb main && git add . && git -c user.name=T -c user.email=t@example.com commit -qm Start")
    project.shell("git clone -q --bare . ../origin")
    commits = []
    # The edit is held for one run, so it arrives only if a job without a commit keeps its state.
    for number, days in enumerate((30, 30, 7, 7)):
        terms(site, days)
        job = Project(tmp_path / f"job-{number}")
        job.shell("git clone -q ../origin .")
        for script in scripts:
            job.run("bash", "-eo", "pipefail", "-c", script)
        commits.append(job.shell("git -C ../origin rev-list --count main").stdout.strip())
    assert commits == ["2", "2", "2", "3"]
    assert [is_news(line) for line in job.journal()] == [False, True]
    log = project.shell("git -C ../origin log -p main").stdout
    assert "-Give notice 30 days ahead.\n+Give notice 7 days ahead." in log and ".turbo/" not in log
    assert project.shell("git -C ../origin rev-list --count turbo-state").stdout == "1\n"


def test_a_systemd_timer(project, site, follow, tmp_path):
    title, home, unit = "A systemd timer with a heartbeat", tmp_path / "ada", ConfigParser(interpolation=None)
    unit.read_string(BLOCKS[title][1].replace("%h", str(home)))
    service = unit["Service"]
    (home / ".local/bin").mkdir(parents=True)
    (home / ".local/bin/patchwork-turbo").symlink_to(ROOT / "bin/patchwork-turbo")
    (home / "watch").symlink_to(project.root)
    (project.root / "secrets.env").write_text("PING_KEY=k3y-of-ada\n")
    site.serve("/ping/k3y-of-ada", "OK")
    site.serve("/terms", status=403)

    def start():
        setup = f"set -a; . {service['EnvironmentFile']}; cd {service['WorkingDirectory']}"
        status = project.shell(f"{setup}; {service['ExecStart']} >&2; echo $?").stdout.strip()
        return status, site.paths().count("/ping/k3y-of-ada")

    follow(title)
    failing, idle = start(), start()
    (project.root / "turbo.yaml").write_text("tracks: [")
    assert [failing, idle, start()] == [(service["SuccessExitStatus"], 1), ("0", 2), ("2", 2)]


def test_every_document_that_an_index_links_to(project, site, follow):
    def publish(days_by_name):
        links = [f"<a href='{terms(site, days, f'/legal/{name}')}'>{name}</a>" for name, days in days_by_name.items()]
        site.serve("/legal/", html("<a href='/shop'>Shop</a>", f"<ul id='documents'>{listed(links)}</ul>"))

    follow("Every document that an index links to")
    news_by_version(project, publish, {"terms": 30, "returns": 14}, *[{"terms": 7, "privacy": 1}] * 2)
    told = sorted((line["path"].rpartition("/")[2], line["change"]) for line in project.journal() if is_news(line))
    assert told == [("privacy.md", "added"), ("returns.md", "removed"), ("terms.md", "changed")]
    assert len(project.files()) == 2 and "/shop" not in site.paths()


def test_a_list_over_several_pages(project, site, follow):
    def publish(entries):
        older = "<a class='older' href='/recalls?page=2'>Older</a>"
        site.serve("/recalls", html("<h1>Recalls</h1>", f"<ul>{listed(entries[:2])}</ul>", older))
        site.serve("/recalls?page=2", html("<h1>Recalls</h1>", f"<ul>{listed(entries[2:])}</ul>"))

    follow("A list over several pages")
    entries = ["Toaster", "Kettle", "Ladder", "Scooter"]
    first, second = news_by_version(project, publish, entries[1:], entries)
    assert not first and [entry for entry in entries if entry in second] == ["Toaster"]
    assert re.findall(r"(?m)^- (\w+)", project.page("recalls.md")["text"]) == entries


@pytest.mark.needs("chromium")
def test_a_page_that_javascript_builds_on_weekdays_at_nine(project, site, follow, tmp_path):
    script = "fetch('/items').then(answer => answer.text()).then(items => plans.innerHTML = items)"
    site.serve("/plans", html("<h1>Plans</h1>", "<ul id='plans'></ul>", f"<script>{script}</script>"))
    site.serve("/items", listed(["Pro costs 49 a month"]))
    project.env["TURBO_CHROMIUM"] = chromium_in(tmp_path)
    follow("A page that JavaScript builds, on weekdays at nine")
    project.turbo("once")
    assert "- Pro costs 49 a month" in project.page("plans.md")["text"]
    settings, lisbon = config.load(str(project.root / "turbo.yaml")).tracks[0].settings, ZoneInfo("Europe/Lisbon")
    friday_noon, monday_at_nine = datetime(2026, 7, 3, 12, tzinfo=lisbon), datetime(2026, 7, 6, 9, tzinfo=lisbon)
    assert next_after(settings["cron"], settings["timezone"], friday_noon.timestamp()) == monday_at_nine.timestamp()
