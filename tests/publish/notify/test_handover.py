import pytest

from tests.support.addresses import terms

YEARLY = "0 9 1 1 *"


def digest(to):
    return {"to": to, "cron": YEARLY}


@pytest.fixture
def run(project, site):
    """Run once for each version of the terms, with these addresses."""

    def run(notify, *versions):
        project.configure({"url": site.url + "/terms"}, notify=notify)
        for days in versions:
            terms(site, days)
            project.turbo("once")

    return run


def titles(hook):
    return [message["title"].removeprefix("turbo: ") for message in hook.got()]


@pytest.mark.parametrize("is_noted", [True, False], ids=["noted", "as a release left it"])
def test_an_edited_digest_keeps_what_waits_and_an_edit_back_repeats_nothing(project, run, hook, is_noted):
    run([digest(hook.to)], 30, 14, 7, 7)
    if not is_noted:
        (project.state / "addresses.json").unlink(missing_ok=True)
    run([digest(hook.to + "?format=text")])
    assert "keeping 2 versions that address 1" in project.turbo("prune", "--before", "2999").stderr
    project.turbo("once")
    assert not hook.got()
    project.turbo("notify", "--now")
    run([digest(hook.to)])
    project.turbo("notify", "--now")
    assert titles(hook) == ["1 change in t"] and "over 2 revisions" in hook.got()[0]["message"]


def test_a_mended_address_gets_what_the_wrong_one_missed(project, site, run, hook, second):
    run([second.to], 30)
    second.answer(404)
    for days in (14, 7, 7):
        terms(site, days)
        project.turbo("once", status=1)
    run([hook.to], 7)
    assert titles(hook) == ["2 changes in t"]


def test_addresses_that_are_edited_and_reordered_together_keep_their_own_places(project, run, hook, second):
    run([digest(hook.to), second.to], 30, 14, 7, 7)
    run([second.to + "?format=text", digest(hook.to + "?format=text")])
    project.turbo("notify", "--now")
    assert (len(hook.got()), len(second.got())) == (1, 2)


def test_a_digest_is_parted_from_the_same_address_without_cron(project, run, hook):
    run([digest(hook.to), hook.to], 30, 14, 7, 7)
    run([digest(hook.to + "?format=text"), hook.to], 7)
    assert len(hook.got()) == 2
    assert project.turbo("notify", "--now").stdout == 'address 1: sent "turbo: 1 change in t"\n'


@pytest.mark.parametrize("has_other", [True, False])
def test_a_new_address_takes_nothing_from_one_that_was_removed_earlier(run, hook, second, has_other):
    others = [digest(second.to + "?format=text")] * has_other
    run([second.to, *others], 30)
    run(others, 14, 7, 7)
    run([hook.to, *others], 7)
    assert not hook.got()
