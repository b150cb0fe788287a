"""The manual is whole, and its examples run."""

import re

import pytest

from tests.demo.run import publish, write_handbook
from tests.support.prepared import prepared
from tests.support.project import ROOT
from turbo import config
from turbo.config import tracks

PAGES = {path.stem: path.read_text("utf-8") for path in sorted(ROOT.glob("man/man?/*")) if not path.is_symlink()}
ESCAPES = {r"\(aq": "'", r"\(dq": '"', r"\&": "", r"\e": "\\"}


def unescaped(text):
    return re.sub("|".join(map(re.escape, ESCAPES)), lambda found: ESCAPES[found[0]], text)


def examples(page):
    return [unescaped(line) for line in re.findall(r"(?m)^\.Dl (.*)", page.partition(".Sh EXAMPLES")[2])]


def test_every_command_has_a_page_with_examples(project):
    pages = {command: PAGES.get(f"turbo-{command}", "") for command in project.turbo("commands").stdout.split()}
    lacking = [name for name, page in pages.items() if ".Sh EXAMPLES" not in page or ".Sh EXIT STATUS" not in page]
    assert lacking == ["help"]


def test_every_reference_leads_to_a_page():
    named = {found for page in PAGES.values() for found in re.findall(r"\bXr (turbo\S*) (\d)", page)}
    assert [(name, part) for name, part in named if not (ROOT / f"man/man{part}/{name}.{part}").exists()] == []


def test_every_key_is_described_and_the_sample_loads(tmp_path):
    page = PAGES["turbo.yaml"]
    assert [key for key in (*config.KEYS, *tracks.KEYS) if not re.search(rf"Cm .*\b{key}\b", page)] == []
    sample = config.parse(
        unescaped(page.split(".Bd -literal -offset indent\n")[1].split(".Ed")[0]), tmp_path / "turbo.yaml"
    )
    config.check_selectors(sample)
    assert len(sample.tracks) == 3


@prepared
def track_the_demo(project, site):
    project.configure(
        {"name": "home", "url": f"{site.url}/terms.html"},
        {"name": "docs", "sitemap": f"{site.url}/sitemap.xml"},
        {"name": "prices", "data": f"{site.url}/prices.json"},
    )
    write_handbook(project.root, "two")
    for edition, names in (("before", ["home"]), ("after", [])):
        publish(site, edition)
        project.turbo("once", *names)
    site.answers["/"] = site.answers["/terms"] = site.answers["/terms.html"]


@pytest.mark.needs("jq", "make", "git", "svn", "patch", "parallel")
@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if examples(page)])
def test_the_examples_run(project, site, name):
    track_the_demo(project, site)
    project.cold = True  # so that every command shows that it imports all it needs
    for line in examples(PAGES[name]):
        project.shell(line.replace("https://example.com", site.url))
