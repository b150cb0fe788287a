"""A command that starts warm does what it does when it starts cold. See tests/support/warm."""

import signal

import pytest

from tests.support import faults
from tests.support.project import PATIENCE, Project
from tests.support.site import html

pytestmark = pytest.mark.skipif(Project.cold, reason="TURBO_COLD is set")

# Prints the command line of the turbo-fetch that runs it.
PARENT = ["sh", "-c", r"tr '\0' ' ' </proc/$PPID/cmdline", "{url}"]


def twins(project):
    cold_twin, warm_twin = faults.copy(project, "cold"), faults.copy(project, "warm")
    cold_twin.cold = True
    return cold_twin, warm_twin


def test_every_kind_of_track_takes_the_same_steps_to_the_same_pages(project, site):
    faults.edited(project, site)
    project.shell("turbo-fetch --quiet > fetched")
    script = "turbo-convert --quiet < fetched | turbo-diff-note > stream; turbo-write --text < stream"
    results = []
    for twin in twins(project):
        done, steps = faults.tripped(twin, "turbo-write", script)
        results.append((done.returncode, done.stdout, done.stderr, twin.files(), sorted(name for name, *_ in steps)))
        assert faults.news(twin) == faults.NEWS
    assert results[0] == results[1]


@pytest.mark.parametrize(
    "script",
    [
        "turbo-log --help",
        "turbo-log --nope",
        "turbo-tracks --names >&-",
        "turbo-tracks --names --config <(cat turbo.yaml)",
        "mkdir below; cd below; TURBO_CONFIG=../turbo.yaml turbo-tracks --names",
        "{ echo a; turbo-tracks --names; turbo-log --nope; echo z; } >both 2>&1; cat both",
        "umask 077; turbo-init --makefile; stat -c %a Makefile",
    ],
)
def test_streams_and_statuses_are_the_same(project, site, script):
    project.configure({"url": site.url})
    from_cold, from_warm = (twin.shell(script, status=None) for twin in twins(project))
    assert vars(from_warm) == vars(from_cold)


@pytest.mark.parametrize(
    "before, is_warm", [("", True), ("ulimit -n 200;", False), ("PYTHONHASHSEED=1", False), ("TZ=UTC-3:17", False)]
)
def test_a_start_is_cold_where_a_fork_would_differ(project, site, before, is_warm):
    project.configure({"url": site.url, "via": PARENT, "robots": False})
    project.shell(f"{before} turbo once")
    assert ("server.py" in project.page()["text"]) == is_warm


@pytest.mark.parametrize("number, status", [(signal.SIGTERM, 143), (signal.SIGKILL, -signal.SIGKILL)])
def test_a_signal_to_the_stub_ends_the_command(project, site, number, status):
    project.configure({"url": site.serve("/", html("Tea"))})
    asked, _ = site.hold("/")
    stub = project.start("turbo-fetch", cold=False)
    assert asked.wait(PATIENCE)
    stub.send_signal(number)
    assert '"source"' not in stub.communicate(timeout=PATIENCE)[0]
    assert stub.returncode == status
