"""A folder with every kind of track, the means to break a command at any step, and what must hold afterwards."""

import os
import random
import shutil
from collections import Counter
from html import escape
from pathlib import Path

from tests.demo.run import write_handbook
from tests.support.prepared import prepared
from tests.support.project import ROOT, Project
from tests.support.site import html

SOAK = int(os.environ.get("TURBO_SOAK", "1"))  # `make soak` multiplies every sample by this
LONG = [f"Clause {n} says that nothing here may be resold." for n in range(20)]
# What the second edition must add to the journal.
NEWS = Counter(
    [
        ("terms.md", "changed"), ("gone.md", "removed"), ("shrunk.md", "changed"), ("docs/a.md", "changed"),
        ("docs/b.md", "removed"), ("docs/c.md", "added"), ("docs/d.md", "changed"), ("blog/one.md", "changed"),
        ("blog/two.md", "added"), ("prices.md", "changed"), ("handbook.md", "changed"), ("api/index.md", "changed"),
        ("api/wire.md", "removed"), ("deps.md", "changed"),
    ]
)  # fmt: skip


def publish(project, site, edition, **top):
    """Edition 1 or 2 of everything."""
    pages = {"/a": f"A{edition}", "/b": "B", "/d.html": "D"} if edition == 1 else {"/a": "A2", "/c": "C", "/d": "D2"}
    listed = "".join(
        f"<url><loc>{site.serve(path, html(text))}</loc><lastmod>{edition}</lastmod></url>"
        for path, text in pages.items()
    )
    items = "".join(
        f"<item><link>{site.url}/{name}</link><description>{name} {edition}</description></item>"
        for name in ("one", "two")[:edition]
    )
    module = project.root / "m"
    shutil.rmtree(module, ignore_errors=True)
    (module / "wire").mkdir(parents=True)
    (module / "go.mod").write_text(f"module m\n\nrequire example.com/a v1.{edition}.0\n")
    (module / "m.go").write_text(f"package m\n\nconst Edition = {edition}\n")
    if edition == 1:
        (module / "wire/wire.go").write_text("package wire\n\nfunc Send() {}\n")
    write_handbook(project.root, edition)
    project.configure(
        {"name": "terms", "url": site.serve("/terms", html(f"Edition {edition}"), ETag=f'"{edition}"')},
        {"name": "gone", "url": site.serve("/gone", html("Soon gone"), 200 if edition == 1 else 404)},
        {"name": "shrunk", "url": site.serve("/shrunk", html(*LONG[: 20 if edition == 1 else 1]))},
        {"name": "churn", "url": site.serve("/churn", html("Same") + f"<script>{edition}</script>")},
        {"name": "docs", "sitemap": site.serve("/sitemap.xml", f"<urlset>{listed}</urlset>", content_type="text/xml")},
        {"name": "blog", "feed": site.serve("/feed", f'<rss version="2.0"><channel>{items}</channel></rss>')},
        {"name": "prices", "data": site.serve("/prices.json", f'{{"price": {edition}}}')},
        {"name": "handbook", "doc": "handbook.docx"},
        {"name": "api", "go": "m"},
        {"name": "deps", "deps": "m/go.mod"},
        **top,
    )


@prepared
def edited(project, site, **top):
    """A folder in which the very next run has all of NEWS to write."""
    publish(project, site, 1, **top)
    project.turbo("once")
    publish(project, site, 2, **top)
    project.turbo("once", "gone", "shrunk", status=1)  # a first miss, and a held version


def quiet_edition(project, site, run):
    """Serve what one run sees of four tracks whose changes may be no news. In run 3, each has something to write."""
    site.serve("/", html("<h1>Acme</h1>", "Storage for small teams."))
    walled = site.serve("/walled", html(*LONG)) if run != 3 else site.serve("/walled", status=302, Location="/")
    prices = site.serve("/prices.json", f'{{"price": {[100, 100, 97, 94, 93][run]}}}')
    project.configure(
        {"name": "minor", "url": site.serve("/minor", html("We give notice." if run < 3 else "We give NOTICE."))},
        {"name": "when", "data": prices, "when": {"field": "price", "moves": "5%"}},
        {"name": "walled", "url": walled},
        {"name": "swap", "url": site.serve("/swap", html(f"Server {run % 2}"), ETag=f'"{run % 2}"')},
    )


def news(project):
    lines = project.journal()
    assert [line["revision"] for line in lines] == list(range(1, len(lines) + 1))
    return Counter((line["path"], line["change"]) for line in lines if not line["baseline"])


def told(project):
    """The news, in its order."""
    lines = [line for line in project.journal() if line["cause"] == "source" and not line["baseline"]]
    lines = [line for line in lines if "minor" not in line]
    return [(line["path"], line["change"]) for line in lines]


def feed(site, path="/feed", **items):
    """Serves an item of each name, with its HTML. Returns the URL."""
    form = "<item><link>https://example.com/{}</link><description>{}</description></item>"
    listed = "".join(form.format(name, escape(text)) for name, text in items.items())
    return site.serve(path, f'<rss version="2.0"><channel>{listed}</channel></rss>', content_type="application/xml")


def assert_sound(project):
    """out/ is exactly what the journal says, by this account and by `turbo verify`."""
    last = {line["path"]: line for line in project.journal() if line["cause"] != "archive"}
    notes = {path: line.get("standing", line)["note"] for path, line in last.items() if line["change"] != "removed"}
    assert sorted(project.files()) == sorted(notes)
    assert {path: project.page(path)["revision"] for path in notes} == notes
    assert project.turbo("verify").stderr == ""


def copy(project, name):
    twin = project.root.with_name(name)
    shutil.copytree(project.root, twin, symlinks=True)
    return Project(twin)


def wire(command, at):
    """The environment in which a command is killed at a step."""
    return {"TRIP_COMMAND": command, "TRIP_AT": str(at), "PYTHONPATH": str(ROOT / "tests/faults/tripwire")}


def killed(project, command, script, sample=None, seed=0):
    """Copies of the folder, in each of which the command was killed at another step. In ../whole it was not."""
    _, steps = tripped(copy(project, "whole"), command, script)
    assert step_numbers(steps)
    for number in step_numbers(steps, sample, seed):
        twin = copy(project, f"killed-at-{number}")
        assert tripped(twin, command, script, number)[0].returncode != 0
        yield twin


def tripped(project, command, script, at=0, *, full_disk=False):
    """Run a shell script with one command watched. Returns the result, and the steps that the command took."""
    log = project.root / "steps"
    log.write_text("")
    more = {"TRIP_LOG": str(log)} | ({"TRIP_ERROR": ""} if full_disk else {})
    before, project.env = project.env, project.env | wire(command, at) | more
    done = project.shell(script, status=None)
    project.env = before
    return done, [
        (name, *map(Path, paths)) for name, *paths in (line.split("\t") for line in log.read_text().splitlines())
    ]


def step_numbers(steps, sample=None, seed=0):
    """Every step at which a command can be broken, or a seeded sample of them."""
    numbers = range(1, sum(step[0] != "fsync" for step in steps) + 1)
    return sorted(random.Random(seed).sample(numbers, min(len(numbers), sample * SOAK))) if sample else numbers
