"""turbo log, show, diff and blame."""

import json

import pytest

from tests.support.prepared import prepared
from tests.support.project import records
from tests.support.terms import edited, on_terminal, sitemap, terms

BODIES = (terms(30), terms(7), terms(7, "No refunds."))


@pytest.fixture
@prepared
def files(project, site):
    """Three versions, dated 1 to 3 March at 01:00 UTC, which is the evening before in the configured zone."""
    made = edited(project, site, *BODIES, timezone="America/Sao_Paulo")
    lines = [line | {"time": f"2026-03-0{line['revision']}T01:00:00Z"} for line in project.journal()]
    (project.state / "journal.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    (project.state / "applied").write_text(str((project.state / "journal.jsonl").stat().st_size))
    return made


def logged(project, *arguments):
    return [line["revision"] for line in records(project.turbo("log", "--json", *arguments).stdout)]


def test_log(project, site, files):
    assert records(project.turbo("log", "--json").stdout) == project.journal()[::-1]
    for page in ("t", "t.md", "out/t.md", f"{site.url}/terms"):
        assert logged(project, page) == [3, 2, 1]
    for page in ([], ["t"]):
        assert logged(project, *page, "--since", "2026-03-01", "-until", "2026-03-01") == [2]
        assert logged(project, *page, "--news") == [3, 2]
    note = project.journal()[1]["note"]
    told = project.turbo("log", "-n", "1", "--until", "2026-03-01").stdout
    assert told == f'r2 t.md: {note}\n    Termination: "30 days" → "7 days"\n'


def test_show(project, files):
    assert [project.turbo("show", "t", "-r", str(n)).stdout for n in (1, 2, 3)] == files
    assert project.turbo("show", "t").stdout == files[2]
    assert project.turbo("show", "t", "--date", "2026-03-01").stdout == files[1]
    assert project.turbo("show", "r2").stdout == files[1]
    assert project.turbo("show", "-r", "r1", "--source").stdout == BODIES[0]


def test_diff_and_blame(project, files):
    assert project.turbo("diff", "t").stdout.splitlines()[1:] == ["@ Termination", "+ No refunds."]
    assert project.turbo("diff", "t", "--from", "2026-02").stdout.splitlines() == [
        "t.md: r1 (2026-02-28 22:00 -03) → r3 (2026-03-02 22:00 -03)",
        "@ Termination",
        "~ We give [-30-]{+7+} days of notice.",
        "+ No refunds.",
    ]
    assert project.turbo("blame", "t").stdout.splitlines()[2:] == [
        "r1 2026-02-28  ## Termination",
        "r2 2026-03-01  We give 7 days of notice.",
        "r3 2026-03-02  No refunds.",
    ]
    blamed = records(project.turbo("blame", "t", "-r", "2", "--json").stdout)
    assert [block["revision"] for block in blamed] == [1, 1, 1, 2]


@pytest.mark.needs("patch")
def test_patches_lead_from_nothing_to_each_version(project, files):
    for number, file in enumerate(files, 1):
        project.shell(f"turbo diff -u -r {number} | patch -F0")
        assert (project.root / "t.md").read_text() == file


def test_mistakes_say_what_exists(project, files):
    mistakes = {
        "log tt": 'no track or page "tt"; did you mean "t"?',
        "show t -r 9": "t has no revision 9; it has 3, 2, 1",
        "show -r 9": "there is no revision 9; the last is 3",
        "show t --date 2020": "its first is of 2026-02-28 22:00 -03",
        "diff t --from soon": '"soon" is no date',
        "blame": "name a page or a revision; there are t",
    }
    for command, message in mistakes.items():
        assert message in project.turbo(*command.split(), status=2).stderr


def test_a_damaged_object_is_named_and_the_rest_stays_readable(project, files):
    digest = project.journal()[1]["objects"]["text"]
    (project.state / f"objects/{digest[:2]}/{digest[2:]}.gz").write_bytes(b"junk")
    assert digest in project.turbo("show", "t", "-r", "2", status=1).stderr
    assert project.turbo("show", "t", "-r", "1").stdout == files[0]
    blamed = project.turbo("blame", "t", status=1)
    assert digest in blamed.stderr
    assert "r1 2026-02-28  It is free." in blamed.stdout


def test_pages_of_a_sitemap_and_a_removed_one(project, site):
    project.configure({"sitemap": sitemap(site, "a", "b")})
    assert project.turbo("log", "t").stdout == ""
    project.turbo("once")
    before = project.files()
    sitemap(site, "a")
    project.turbo("once")
    assert "name one of t/a.md, t/b.md" in project.turbo("show", "t", status=2).stderr
    assert "did you mean t/a.md?" in project.turbo("show", "a", status=2).stderr
    last = logged(project, "t/b")[1]
    assert f"its last version is -r {last}" in project.turbo("show", "t/b.md", status=2).stderr
    assert project.turbo("show", "t", "-r", str(last)).stdout == before["t/b.md"]
    assert "has no revision" in project.turbo("show", "t/a.md", "-r", str(last), status=2).stderr
    assert project.turbo("diff", "t/b.md").stdout.endswith("\n- About b.\n")


def test_only_our_own_colours_reach_a_terminal(project, site):
    edited(project, site, terms(30), terms("7\x1b]0;title\x07\x9b2J"))
    assert "\x1b[31m[-30-]\x1b[0m" in on_terminal(project, "diff", "t")
    project.env["NO_COLOR"] = "1"
    for command in ("diff t", "diff t -u", "show t --source", "blame t", "log"):
        seen = on_terminal(project, *command.split())
        assert "days" in seen
        assert not set(seen) & set("\x1b\x07\x9b")


def test_log_does_not_repeat_a_field_that_the_note_quotes(project):
    project.configure({"data": "./prices.json"})
    for price in (49, 59):
        (project.root / "prices.json").write_text(json.dumps({"price": price}))
        project.turbo("once")
    assert project.turbo("log", "-n", "1").stdout.endswith(": price 49 → 59.\n")
