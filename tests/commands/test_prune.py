import pytest

from tests.support import faults
from tests.support.site import html
from tests.support.terms import edited, terms

PRUNE = ("prune", "--before", "2999")


def readable(project):
    return [
        line["revision"]
        for line in project.journal()
        if not project.turbo("show", "-r", str(line["revision"]), status=None).returncode
    ]


def test_old_versions_go_and_say_so_and_tracking_goes_on(project, site):
    files = edited(project, site, *map(terms, (30, 20, 10)))
    assert project.turbo("prune", "--before", "2000").stdout.startswith("Pruned 0 versions")
    assert project.turbo(*PRUNE, "--dry-run").stdout.startswith("Would prune 2 versions: 6 objects")
    assert readable(project) == [1, 2, 3]
    assert project.turbo(*PRUNE).stdout.startswith("Pruned 2 versions: 6 objects")
    assert len(list(project.state.glob("objects/*/*"))) == 3
    assert project.turbo("show", "t").stdout == files[-1] and len(project.journal()) == 3
    for command in (("show", "-r", "1"), ("diff", "t")):
        assert "it was pruned" in project.turbo(*command, status=1).stderr
    site.serve("/terms", terms(7))
    assert '"10 days" → "7 days"' in project.turbo("once").stdout
    faults.assert_sound(project)


def test_minor_takes_only_minor_revisions_and_never_the_last_told(project, site):
    project.configure({"url": f"{site.url}/terms", "when": {"contains": "20 days"}})
    for days in (30, 25, 20, 15, 10):
        site.serve("/terms", terms(days))
        project.turbo("once")
    project.turbo(*PRUNE, "--minor")
    assert readable(project) == [1, 3, 5]
    project.turbo(*PRUNE)
    assert readable(project) == [3, 5]


@pytest.mark.needs("git")
def test_what_a_repository_has_yet_to_take_stays(project, site):
    edited(project, site, *map(terms, (30, 20, 10)))
    project.configure({"url": f"{site.url}/terms"}, repositories=[{"name": "r", "git": "mirror"}])
    assert "keeping 2 versions that the repository r has yet to take" in project.turbo(*PRUNE).stderr
    assert "committed 3 revisions" in project.turbo("commit").stdout
    assert project.turbo(*PRUNE).stdout.startswith("Pruned 2 versions")


def test_what_an_address_has_yet_to_hear_stays(project, site, other_site):
    other_site.serve("/hook")
    edited(project, site, *map(terms, (30, 20)), notify=[f"json://{other_site.host}/hook"])
    site.serve("/terms", terms(10))
    project.shell("turbo-fetch | turbo-convert | turbo-diff-note | turbo-write")
    assert "keeping 1 version that address 1 has yet to take" in project.turbo(*PRUNE).stderr
    assert readable(project) == [2, 3]


def test_a_kill_at_any_step_leaves_a_sound_folder_and_a_second_try_finishes(project, site):
    edited(project, site, *map(terms, (30, 20)))
    for twin in faults.killed(project, "turbo-prune", "turbo prune --before 2999"):
        faults.assert_sound(twin)
        twin.turbo(*PRUNE)
        assert len(list(twin.state.glob("objects/*/*"))) == 3


def test_it_waits_for_a_run_that_brings_an_old_version_back(project, site):
    edited(project, site, html("One"), html("Two"))
    site.serve("/terms", html("One"))
    asked, released = site.hold("/terms")
    run = project.start("turbo", "once")
    asked.wait()
    pruning = project.start("turbo", *PRUNE)
    released.set()
    assert (run.wait(), pruning.wait()) == (0, 0)
    project.turbo("once")
    assert project.turbo("show", "t").stdout.endswith("One\n")
    faults.assert_sound(project)
