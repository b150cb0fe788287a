import shutil

import pytest

from tests.support.terms import edited, sitemap, terms


def faults(project, *arguments):
    return project.turbo("verify", *arguments, status=1).stdout.replace(f"{project.root}/", "").splitlines()


def test_faults_of_out_are_listed_and_rebuilt(project, site):
    project.configure({"sitemap": sitemap(site, "a", "b", "c")})
    project.turbo("once")
    assert project.turbo("verify").stdout == ""
    before = project.files()
    (project.out / "t/a.md").unlink()
    for name in ("t/b.md", "notes.txt", ".turbo-writing", ".gitignore"):
        (project.out / name).write_text("mine")
    (project.state / "tracks/t.jsonl").write_text("junk")
    assert sorted(fault.partition(";")[0] for fault in faults(project)) == [
        ".turbo/tracks/t.jsonl is damaged, or ahead of the journal",
        "out/.turbo-writing is a temporary file",
        "out/notes.txt is no page of any track",
        "out/t/a.md is missing",
        "out/t/b.md was edited",
    ]
    assert faults(project, "--rebuild") == ["out/notes.txt is no page of any track"]
    assert project.files() == before | {"notes.txt": "mine", ".gitignore": "mine"}
    assert [path.read_text() for path in project.state.glob("edited/t/*")] == ["mine"]
    assert project.turbo("once").stdout == ""


def test_faults_of_the_history_are_named(project, site):
    edited(project, site, terms(1), terms(2), terms(3))
    journal, objects = project.state / "journal.jsonl", project.journal()[0]["objects"]
    text, source = (
        project.state / f"objects/{objects[role][:2]}/{objects[role][2:]}.gz" for role in ("text", "source")
    )
    text.write_bytes(b"junk")
    source.unlink()
    first, second, third = journal.read_bytes().splitlines(keepends=True)
    journal.write_bytes(first + b"x" + second[1:] + third)
    line, damaged, missing = faults(project)
    assert line == ".turbo/journal.jsonl line 2: the line is damaged"
    assert damaged.startswith(f"the object {objects['text']} is damaged")
    assert missing == f"the object {objects['source']} is missing; revision 1 of t.md needs it"
    journal.write_bytes(second + third)
    assert faults(project) == [
        ".turbo/journal.jsonl line 1: revision 2 stands where 1 should",
        ".turbo/journal.jsonl is shorter than it was; its last lines are lost",
    ]


def test_a_state_from_an_old_backup_is_noticed_and_rebuilt(project, site):
    edited(project, site, terms(1))
    old = (project.state / "tracks/t.jsonl").read_bytes()
    edited(project, site, terms(2))
    (project.state / "tracks/t.jsonl").write_bytes(old)
    assert faults(project) == [".turbo/tracks/t.jsonl disagrees with the journal about t.md"]
    project.turbo("verify", "--rebuild")
    assert project.turbo("once").stdout == ""


def test_what_the_next_run_mends_is_no_fault(project, site):
    edited(project, site, terms(1))
    behind = [project.out / "t.md", project.state / "tracks/t.jsonl", project.state / "applied"]
    before = {path: path.read_bytes() for path in behind} | {project.out / ".turbo-writing": b"half"}
    edited(project, site, terms(2))
    for path, data in before.items():
        path.write_bytes(data)
    with (project.state / "journal.jsonl").open("a") as journal:
        journal.write('{"revision": 3, "ti')
    result = project.turbo("verify")
    assert (result.stdout, "the next one finishes" in result.stderr) == ("", True)


def test_a_run_under_way_is_no_fault(project, site):
    project.configure({"sitemap": sitemap(site, *(f"p{n}" for n in range(60)))})
    asked, released = site.hold("/p30")
    run = project.start("turbo", "once")
    while not asked.is_set():
        assert run.poll() is None
        assert project.turbo("verify").stderr == ""
    released.set()
    while run.poll() is None:
        assert project.turbo("verify").stderr == ""
    assert len(project.files()) == 60


def test_a_folder_without_turbo_is_not_called_sound(project):
    assert "turbo.yaml does not exist" in project.turbo("verify", status=2).stderr


def test_a_line_that_was_mended_in_place_is_found_again(project, site):
    edited(project, site, terms(1), terms(2))
    journal = project.state / "journal.jsonl"
    sound = journal.read_bytes()
    journal.write_bytes(sound.replace(b'"time": "2', b'"time": "x', 1))
    assert "revision 1 is damaged" in project.turbo("show", "t", "-r", "1", status=1).stderr
    assert "r2 " in project.turbo("log").stdout
    assert "r1 " not in project.turbo("log", "t").stdout
    journal.write_bytes(sound)
    project.turbo("verify", "--rebuild")
    assert "r1 " in project.turbo("log", "t").stdout


@pytest.mark.parametrize("days, news", [(7, []), (5, ["changed"])])
def test_lost_objects_are_named_and_rebuild_starts_the_page_afresh(project, site, days, news):
    edited(project, site, terms(30), terms(7))
    shutil.rmtree(project.state / "objects")
    shutil.rmtree(project.out)
    said = project.turbo("once", status=1).stderr
    assert "the stored text of t.md is lost" in said and "verify --rebuild" in said and "nothing is lost" not in said
    assert "gave up the lost contents of 2 revisions" in project.turbo("verify", "--rebuild").stderr
    site.serve("/terms", terms(days))
    project.turbo("once", "--due")
    assert f"{days} days" in project.page()["text"]
    assert [line["change"] for line in project.journal()[2:] if line["cause"] == "source"] == news
    assert project.turbo("verify").stdout == project.turbo("once").stdout == ""
