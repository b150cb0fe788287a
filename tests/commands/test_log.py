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


def test_minor_revisions_are_listed_and_explained_while_the_journal_keeps_its_terms(project, site):
    page = "<main><h1>Terms</h1><p>Give notice {} days ahead.</p></main><footer>{}</footer>"
    edited(project, site, page.format(30, "Call us"), page.format(30, "Write to us"), page.format(7, "Write to us"))
    for words in ([], ["t"], ["-n", "1"]):
        [line] = records(project.turbo("log", "--minor", "--json", *words).stdout)
        assert (line["revision"], line["minor"]) == (2, "only the margin changed")
    for words in (["log", "--minor"], ["diff", "r2"]):
        assert "minor: only the text around the main content changed" in project.turbo(*words).stdout
    assert "not both" in project.turbo("log", "--minor", "--news", status=2).stderr
