from tests.support.project import records
from tests.support.terms import edited, terms


def test_grep_narrows_the_log_and_goes_with_its_other_flags(project, site):
    edited(project, site, terms(30), terms(30, "Disputes go to arbitration."), terms(7))

    def revisions(*words):
        return [line["revision"] for line in records(project.turbo("log", "--json", *words).stdout)]

    assert revisions("--grep", "Arbitration") == [3, 2]
    assert revisions("--grep", "notice", "t") == [3, 1]
    assert revisions("--grep", "notice", "--news") == [3]
    assert revisions("--grep", "notice", "--until", "2020") == []
    assert "--grep: a search needs" in project.turbo("log", "--grep", "*", status=2).stderr
