"""Several runs at once on one folder."""

import itertools
import signal

import pytest

from tests.support import faults
from tests.support.project import PATIENCE, records, wait_for
from tests.support.site import html


def test_a_track_that_is_running_is_left_out(project, site):
    project.configure({"url": site.serve("/", html("Tea"))})
    asked, released = site.hold("/")
    first = project.start("turbo", "once")
    assert asked.wait(PATIENCE)
    wait_for(lambda: records(project.turbo("status", "--json").stdout)[0]["running"])
    second = project.turbo("once")
    released.set()
    assert (second.stdout, second.stderr, first.wait(PATIENCE)) == ("", "", 0)
    assert (site.paths(), len(project.journal())) == (["/"], 1)


@pytest.mark.needs("make")
@pytest.mark.parametrize("round", range(faults.SOAK))
def test_once_run_and_make_together(project, site, round):
    gap = 0.05
    faults.edited(project, site, host_gap=f"{gap}s")
    project.turbo("init", "--makefile")
    for state in (project.state / "tracks").iterdir():
        project.age(86400, state.stem)
    site.requests.clear()
    running = project.start("turbo", "run")
    others = [
        project.start(*command) for command in (["turbo", "once"], ["turbo", "once", "--due"], ["make", "-j4", "once"])
    ]
    told = [process.communicate(timeout=PATIENCE) for process in others]
    wait_for(lambda: faults.news(project) >= faults.NEWS)
    running.send_signal(signal.SIGTERM)
    told.append(running.communicate(timeout=PATIENCE))
    assert not any("Traceback" in stderr for _, stderr in told)
    assert sum(stdout.count("\n") for stdout, _ in told) == faults.NEWS.total()
    assert faults.news(project) == faults.NEWS
    faults.assert_sound(project)
    # The gap counts from the moment that a request is let go, which a busy machine may deliver a little late.
    times = sorted(request.at for request in site.requests)
    assert times[-1] - times[0] >= gap * (len(times) - 2)
    assert sum(later - earlier < gap / 2 for earlier, later in itertools.pairwise(times)) <= len(times) // 5
