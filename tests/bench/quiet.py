"""False alerts and missed edits: the trials of every quiet rule, put into real pages.

PAGES names a folder of saved pages, `*.html` or `*.html.gz`, or gives a pattern for them.
"""

import glob
import gzip
import os
import random
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from lxml import etree

from tests.bench.measuring import at_least, at_most, folder, hosts
from tests.bench.trials.judging import RULES, TEXT, editions, is_right, read
from tests.support.site import Answer

PAGES_PER_TRIAL = 3
TOPICS = ["harbour", "garden", "council", "bridge", "river", "market", "school", "island", "library", "station"]


def saved_pages(where):
    for name in sorted(glob.glob(f"{where}/*.html*" if Path(where).is_dir() else where)):
        data = Path(name).read_bytes()
        yield gzip.decompress(data) if name.endswith(".gz") else data


def marked(data):
    """The page with its places marked, the first after the longest paragraph of its content; None without one."""
    root = etree.fromstring(data, etree.HTMLParser(encoding="utf-8", huge_tree=True))
    root.find("body").append(etree.Comment("end"))
    for paragraph in sorted(root.iter("p"), key=lambda p: -len("".join(p.itertext())))[:10]:
        paragraph.addnext(mark := etree.Comment("text"))
        page = etree.tostring(root, method="html", encoding="unicode")
        if read(page) != read(page.replace(TEXT, "<p>Fees are doubled.</p>")):
            return page
        mark.getparent().remove(mark)
    return None


def faults_of(trials, pages):
    """Trials take turns at the pages."""
    for number, trial in enumerate(trials):
        chosen = [pages[(number * PAGES_PER_TRIAL + turn) % len(pages)] for turn in range(PAGES_PER_TRIAL)]
        if not all(is_right(trial, page) for page in chosen):
            yield trial


def faults_of_commands(pages):
    """Through `turbo once`: a trial of each kind, a page that shrinks, and `confirm`. An alert is due in one run."""
    short = "<title>Terms</title><p>These terms were withdrawn.</p>"
    stories = []  # a track's keys, its three editions, and the runs that must alert
    for page in pages:
        edited = page.replace(TEXT, "<p>Fees are doubled.</p>")
        if len(read(page)["text"].split()) >= 150:
            stories += [({}, (page, short, page), []), ({}, (page, short, short), [2])]
        stories += [({"confirm": True}, (page, edited, page), []), ({"confirm": True}, (page, edited, edited), [2])]
    for number, trials in enumerate(trials for name, trials in RULES.items() if name != "the present"):
        for trial in (trials[0], next(trial for trial in trials if trial.alerts)):
            before, after = editions(trial, pages[number % len(pages)])
            stories.append(({}, (before, after, after), [1] if trial.alerts else []))
    stories.append(({}, [pages[0].replace(TEXT, "<p>Generated (now)</p>")] * 3, []))
    with folder() as project, hosts(1) as (site,):
        project.configure(*({"name": f"t{n}", "url": f"{site.url}/{n}", **story[0]} for n, story in enumerate(stories)))
        alerted, known = [[] for _ in stories], 0
        for run in range(3):
            for n, story in enumerate(stories):
                site.serve(f"/{n}", story[1][run].replace("(now)", f"{datetime.now(UTC):%c}"))
            project.turbo("once", status=None)
            journal = project.journal()
            for line in journal[known:]:
                alerted[int(line["track"][1:])].append(run)
            known = len(journal)
    return sum(runs != [0, *story[2]] for runs, story in zip(alerted, stories, strict=True)), len(stories)


def tuned(page):
    """With a counter and rotating teasers in the page: whether `turbo tune` silences them, and an edit is found."""
    visits, fee = count(4810), ["due"]

    def answer(_):
        visit = next(visits)
        topics = random.Random(visit).sample(TOPICS, 3)
        teasers = "".join(f'<li><a href="/news/{topic}">What is next for the {topic}</a></li>' for topic in topics)
        noise = f"<p>Fees are {fee[0]} in May.</p><p>This page was read {visit:,} times.</p><ul>{teasers}</ul>"
        return Answer(page.replace(TEXT, noise).encode(), headers={"Content-Type": "text/html; charset=utf-8"})

    with folder() as project, hosts(1) as (site,):
        site.answers["/"] = answer
        project.configure({"url": f"{site.url}/"})
        project.turbo("tune", "t", "--write", status=None)
        for _ in range(2):
            project.turbo("once")
        silent = len(project.journal()) == 1
        fee[0] = "waived"
        project.turbo("once")
        return silent, "waived" in project.page()["text"]


def main() -> bool:
    pages = [page for data in saved_pages(os.environ.get("PAGES", "/nowhere")) if (page := marked(data))]
    if not pages:
        print("no pages to try: set PAGES to a folder of saved HTML pages")
        return False
    held = []
    for rule, trials in RULES.items():
        faults = list(faults_of(trials, pages))
        for trial in faults:
            print(f"  {'missed' if trial.alerts else 'false'}: {trial.name}")
        for alerts, what in ((False, "false alerts"), (True, "missed edits")):
            wrong, tried = (sum(trial.alerts == alerts for trial in some) for some in (faults, trials))
            held.append(at_most(f"{rule}: {what} in {tried} trials", wrong, 0))
    silent, found = map(sum, zip(*map(tuned, pages), strict=True))
    held.append(at_least(f"turbo tune: percent of {len(pages)} pages silenced", 100 * silent / len(pages), 95))
    held.append(at_most("turbo tune: edits missed afterwards", len(pages) - found, 0))
    wrong, tried = faults_of_commands(pages)
    return at_most(f"turbo once, with shrinking and confirm: wrong in {tried} tracks", wrong, 0) and all(held)
