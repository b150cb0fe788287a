import os
import pty
import subprocess

import pytest

from tests.support.project import PATIENCE, ROOT
from tests.support.site import Answer, html
from turbo import VERSION

COMMANDS = sorted(path.name.removeprefix("turbo-") for path in (ROOT / "bin").glob("turbo-*"))


@pytest.mark.parametrize("name", ["turbo", "patchwork-turbo"])
def test_both_names_tell_the_version(project, name):
    assert project.run(name, "--version").stdout == f"patchwork-turbo {VERSION}\n"


def test_help_lists_every_command(project):
    usage = project.turbo("help").stdout
    assert [command for command in COMMANDS if command not in usage] == []


@pytest.mark.needs("mandoc")
@pytest.mark.parametrize("topic", ["once", "turbo.yaml", "records"])
def test_help_finds_the_manual(project, topic):
    assert topic.upper() in project.turbo("help", topic).stdout


@pytest.mark.parametrize(
    "words", [["nope"], ["once", "--nope"], ["once", "-config"], ["help", "nope"], ["status", "--nope"], ["once"]]
)
def test_wrong_usage_is_one_line_and_status_2(project, words):
    assert project.turbo(*words, status=2).stderr.count("\n") == 1


def test_a_wrong_configuration_is_told_once_and_nothing_runs(project, site):
    project.configure({"url": site.serve("/", html("Tea"))}, {"name": "u", "url": site.url, "evry": "1h"})
    (line,) = project.turbo("once", status=2).stderr.splitlines()
    assert line.endswith('turbo.yaml line 8: unknown key "evry"; did you mean "every"?')
    assert (site.requests, project.state.exists()) == ([], False)


def test_an_unknown_track_gets_the_nearest_name(project):
    project.configure({"name": "terms", "url": "http://127.0.0.1:1/"})
    assert 'did you mean "terms"' in project.turbo("once", "term", status=2).stderr


@pytest.mark.parametrize(
    "words", [["once", "-config", "a b/c.yaml"], ["once", "--config=a b/c.yaml"], ["-config", "a b/c.yaml", "once"]]
)
def test_paths_start_at_the_configuration(project, site, words):
    project.configure({"url": site.serve("/", html("Tea"))})
    (project.root / "a b").mkdir()
    (project.root / "turbo.yaml").rename(project.root / "a b/c.yaml")
    project.turbo(*words)
    assert sorted(path.name for path in (project.root / "a b").iterdir()) == [".turbo", "c.yaml", "out"]


def test_with_nothing_due_no_later_stage_starts(project, site):
    project.configure({"url": site.serve("/", html("Tea"))})
    project.turbo("once")
    trace = project.run("bash", "-x", ROOT / "bin/turbo", "once", "--due").stderr
    assert ("turbo-tracks" in trace, "turbo-fetch" in trace) == (True, False)


@pytest.mark.needs("pkill")
def test_a_fetch_that_dies_fails_the_run_and_the_next_one_catches_up(project, site):
    def kill(_):
        subprocess.run(["pkill", "-KILL", "-P", str(driver.pid), "-f", "turbo-fetch"], check=True)
        return Answer(b"Tea")

    site.answers["/"] = kill
    project.configure({"url": f"{site.url}/"})
    driver = project.start("turbo", "once")
    assert driver.wait(PATIENCE) == 2
    site.serve("/", html("Tea"))
    assert "First seen" in project.turbo("once").stdout


def test_a_terminal_shows_progress(project, site):
    project.configure(*({"name": f"t{n}", "url": site.serve(f"/{n}", html("Tea"))} for n in range(4)), host_gap="1s")
    ours, theirs = pty.openpty()
    subprocess.run(["stty", "cols", "80", "rows", "24"], stdin=theirs, check=True)
    assert project.start("turbo", "once", stderr=theirs).wait(PATIENCE) == 0
    os.write(theirs, b"end")
    assert b"/4 [" in os.read(ours, 65536)


def test_completion_offers_commands_flags_and_tracks(project):
    project.configure({"name": "terms", "url": "http://127.0.0.1:1/"})

    def offered(line):
        words = line.split()
        call = f"COMP_WORDS=({line}); COMP_CWORD={len(words) - 1}; _patchwork_turbo turbo; echo ${{COMPREPLY[*]}}"
        return project.shell(f". {ROOT}/turbo/templates/completion/turbo; {call}").stdout.split()

    assert (offered("turbo di"), offered("turbo status --j"), offered("turbo once te")) == (
        ["diff", "diff-note"],
        ["--json"],
        ["terms"],
    )
