"""The state folder on a small file system of its own, which is filled to the last block."""

import pytest

from tests.support import faults
from tests.support.addresses import Hook, terms
from tests.support.project import ROOT

pytestmark = pytest.mark.needs("unshare", "mount")

STAGES = "turbo-fetch | turbo-convert | turbo-diff-note | turbo-write"


@pytest.fixture
def hook(other_site):
    return Hook(other_site, "/hook")


def on_a_full_disk(project, script):
    """Run a script with no room in the state folder. What it leaves there is kept."""
    if project.run("unshare", "-rm", "mount", "-t", "tmpfs", "tmpfs", ".", status=None).returncode:
        pytest.skip("this system lets no user mount a file system")
    project.state.rename(project.root / "before")
    project.state.mkdir()
    fill = "mount -t tmpfs -o size=2m tmpfs .turbo && cp -a before/. .turbo && ! cat /dev/zero 2>&- >.turbo/filler"
    keep = "rm -r .turbo/filler before && cp -a .turbo after"
    done = project.run("unshare", "-rm", "bash", "-c", f"{fill} || exit; {script}; {keep}")
    (project.root / "after").replace(project.state)
    return done


def test_a_message_is_sent_once(project, site, hook):
    project.configure({"url": terms(site, 30)}, notify=[hook.to])
    project.turbo("once")
    terms(site, 7)
    project.shell(STAGES)
    on_a_full_disk(project, "turbo once; turbo notify; turbo notify")
    assert len(hook.got()) == 1
    project.turbo("once")
    assert len(hook.got()) == 1


def test_a_message_waits_while_it_could_not_be_noted_as_sent(project, site, hook):
    project.configure({"url": terms(site, 30)}, notify=[hook.to])
    project.turbo("once")
    terms(site, 7)
    project.shell(STAGES)
    project.env = {"PYTHONPATH": str(ROOT / "tests/faults/tripwire")}
    for _ in range(2):
        full = "TRIP_COMMAND=turbo-notify TRIP_AT=1 TRIP_ERROR=1 turbo-notify"
        assert "No space left on device" in project.shell(full, status=1).stderr
    assert not hook.got()
    project.turbo("notify")
    assert len(hook.got()) == 1


def test_a_failure_is_told_once(project, site, hook):
    project.configure({"url": terms(site, 30)}, notify=[hook.to])
    for status in (200, 500, 500, 200, 500):
        site.serve("/terms", "Tea", status=status)
        project.turbo("once", status=None)
    on_a_full_disk(project, "for _ in 1 2; do turbo once; turbo notify; done")
    project.turbo("once", status=1)
    assert [one["title"] for one in hook.got()] == ["turbo: t failed", "turbo: t recovered", "turbo: t failed"]


def test_prune_frees_space_and_tracking_goes_on(project, site):
    project.configure({"url": site.url + "/terms"})
    for days in (30, 21, 14, 10):
        terms(site, days)
        project.turbo("once")
    terms(site, 7)
    done = on_a_full_disk(project, "turbo once; turbo prune --before 2999; turbo once")
    assert "No space left on device" in done.stderr
    assert done.stdout.startswith("Pruned 3 versions: 9 objects") and '"10 days" → "7 days"' in done.stdout
    assert "it was pruned" in project.turbo("show", "-r", "1", status=1).stderr
    faults.assert_sound(project)
