"""The stages, piped by hand."""

import json
import re

import pytest

from tests.support.project import Project, records
from tests.support.site import html

STAGES = ["turbo-fetch -", "turbo-convert", "turbo-diff-note", "turbo-write"]
READ = "turbo-fetch | turbo-convert | turbo-diff-note"


@pytest.mark.parametrize("stage", STAGES)
class TestEveryStage:
    def test_empty_input_is_success_and_writes_nothing(self, project, stage):
        done = project.shell(stage, input="")
        assert (done.stdout, done.stderr, list(project.root.iterdir())) == ("", "", [])

    @pytest.mark.parametrize("bad", ["nonsense", "[1]", '{"type": "source", "track": "t"}', '{"type": "end", "tr'])
    def test_a_bad_line_is_named(self, project, stage, bad):
        done = project.shell(stage, input=f'{{"type": "mine"}}\n\n{bad}', status=2)
        assert re.fullmatch(rf"{stage.split()[0]}: stdin line 3: .*turbo-records\(5\)\n", done.stderr)
        assert records(done.stdout) == [{"type": "mine"}]

    def test_unknown_records_pass_through_in_the_c_locale(self, project, stage):
        project.env |= {"LC_ALL": "C", "PYTHONUTF8": "0"}
        record = {"type": "mine", "text": "é → \u2028", "number": 10**30}
        assert records(project.shell(stage, input=json.dumps(record, ensure_ascii=False)).stdout) == [record]

    def test_a_closed_pipe_ends_it_quietly(self, project, stage):
        assert project.shell(f"""yes '{{"type": "mine"}}' | {stage} | head -n 1""", status=141).stderr == ""


def test_a_url_needs_no_configuration_and_writes_nothing(project, site):
    url = site.serve("/", html("Tea"))
    done = project.shell(f"turbo-fetch {url} | turbo-convert")
    assert [page["text"] for record in records(done.stdout) for page in record.get("pages", [])] == ["Tea\n"]
    assert list(project.root.iterdir()) == []


def test_the_first_stage_that_meets_a_failure_tells_it_once(project, site):
    project.configure({"url": site.serve("/", status=500)})
    (line,) = project.shell(f"{READ} | turbo-write", status=1).stderr.splitlines()
    assert line.startswith("turbo-fetch: t: HTTP 500")


def test_by_hand_gives_what_the_driver_gives(project, site, tmp_path):
    twin = Project(tmp_path / "twin")
    for edition in ("Tea", "Cake"):
        for folder in (project, twin):
            folder.configure(
                {"url": site.serve("/", html(edition))}, {"name": "u", "url": site.serve("/u", html("Jam"))}
            )
        project.turbo("once")
        twin.shell("turbo-tracks | turbo-fetch - | turbo-convert | turbo-diff-note | turbo-write")
        timeless = [
            {path: re.sub(r"\d\d:\d\d", "", text) for path, text in one.files().items()} for one in (project, twin)
        ]
        assert timeless[0] == timeless[1]
        assert len(timeless[0]) == 2


def test_converting_on_several_cores_keeps_the_order(project, site):
    project.configure(
        *({"name": f"t{n}", "url": site.serve(f"/{n}", html(*["Tea"] * (1 + n % 3 * 900)))} for n in range(12))
    )
    fetched = project.shell("turbo-fetch").stdout
    converted = records(project.shell("turbo-convert --jobs 3", input=fetched).stdout)
    assert [(one["type"], one["track"]) for one in converted] == [
        (one["type"], one["track"]) for one in records(fetched)
    ]
    assert sum("pages" in one for one in converted) == 12


class TestAStoredPage:
    @pytest.fixture(autouse=True)
    def stored(self, project, site):
        project.configure({"url": site.serve("/", html("Tea"))})
        project.turbo("once")

    def test_known_bytes_and_a_known_tree_are_not_converted(self, project, site):
        def source(flags=""):
            return records(project.shell(f"turbo-fetch {flags} | turbo-convert").stdout)[1]

        assert (source()["outcome"], "body" in source()) == ("unchanged", False)
        site.serve("/", html("Tea") + "<script>1</script>")
        assert (source()["outcome"], "pages" in source()) == ("unchanged", False)
        assert source("--fresh")["pages"][0]["text"] == "Tea\n"

    @pytest.mark.needs("jq")
    def test_a_script_that_edits_only_the_text_gets_a_plain_note(self, project):
        edit = """jq -c 'if .pages then .pages[0].text = "Cake\\n" | .mine = 1 else . end'"""
        project.shell(f"turbo-fetch --fresh | turbo-convert | {edit} | turbo-diff-note | tee seen | turbo-write")
        assert project.page()["text"] == "Cake\n"
        assert project.page()["revision"].endswith("UTC: the text changed.")
        assert records((project.root / "seen").read_text())[1]["mine"] == 1

    def test_a_replayed_stream_rewinds_nothing(self, project, site):
        site.serve("/", html("Cake"))
        project.shell(f"{READ} | tee saved | turbo-write")
        site.serve("/", html("Jam"))
        project.turbo("once")
        for replay in ("turbo-write < saved", "turbo-diff-note < saved | turbo-write"):
            assert records(project.shell(replay).stdout)[0]["outcome"] == "skipped"
        assert (project.page()["text"], len(project.journal())) == ("Jam\n", 3)

    def test_one_404_is_never_counted_twice(self, project, site):
        site.answers.clear()
        project.shell(f"{READ} > saved", status=1)
        project.shell("cat saved saved | turbo-write", status=1)
        assert list(project.files()) == ["t.md"]

    @pytest.mark.parametrize("cut", ["head -n 2", "sed 2d"])
    def test_a_cut_stream_removes_nothing(self, project, site, cut):
        site.answers.clear()
        project.turbo("once", status=1)
        project.shell(f"{READ} > saved", status=1)
        assert "turbo-write: " in project.shell(f"{cut} saved | turbo-write", status=2).stderr
        assert list(project.files()) == ["t.md"]

    @pytest.mark.parametrize("path", ["../escaped.md", "u.md", "t/../../escaped.md"])
    def test_no_path_in_a_record_is_trusted(self, project, site, path):
        site.serve("/", html("Cake"))
        stream = project.shell(READ).stdout.replace('"path":"t.md"', f'"path":"{path}"')
        assert "is not this track's" in project.shell("turbo-write", input=stream, status=1).stderr
        assert (list(project.root.rglob("*.md")), len(project.journal())) == ([project.out / "t.md"], 1)

    def test_a_forgotten_stage_is_named(self, project, site):
        site.serve("/", html("Cake"))
        assert "turbo-diff-note" in project.shell("turbo-fetch | turbo-convert | turbo-write", status=2).stderr
