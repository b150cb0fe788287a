"""Versions whose units and Markdown do not change together."""

import docx
import pytest

from tests.support.prepared import prepared
from tests.support.project import records

pytestmark = pytest.mark.needs("jq")

PAGE = """<title>Terms</title><main><h1>Terms</h1><p>We give {} days of notice before we close an account of yours.
<p>Refunds are paid to the card that was charged.</main><footer>{}</footer>"""
SPOILED = {
    "two strings": '[["paragraph", "a"]]',
    "no text": '[{kind: "paragraph"}]',
    "a link without its place": '[{kind: "paragraph", text: "a", links: ["b"]}]',
    "a cell that is no text": '[{kind: "row", text: "a", cells: [1]}]',
    "numbers": "[1]",
}


def run(project, site, days, footer="Call us", script="."):
    site.serve("/terms", PAGE.format(days, footer))
    done = project.shell(f"turbo-fetch --fresh | turbo-convert | jq -c '{script}' | turbo-diff-note | turbo-write")
    assert done.stderr == ""
    return project.journal()[-1]


@pytest.fixture
@prepared
def tracked(project, site):
    project.configure({"url": site.serve("/terms", PAGE.format(30, "Call us"))})
    project.turbo("once")


def test_an_edit_to_what_the_markdown_leaves_out_is_minor_and_leaves_the_file_alone(project, site, tracked):
    before = project.files()
    line = run(project, site, 30, "Write to us")
    assert (line["revision"], line["minor"], line["web"]) == (2, "only the margin changed", True)
    assert project.files() == before
    assert project.turbo("show", "t").stdout == before["t.md"]
    [change] = records(project.turbo("diff", "t", "--json").stdout)
    assert (change["old"], change["new"], change["minor"]) == ("Call us", "Write to us", "margin")


def test_when_sees_what_the_markdown_leaves_out(project, site):
    project.configure({"url": site.serve("/terms", PAGE.format(30, "Call us")), "when": [{"contains": "closed"}]})
    project.turbo("once")
    assert "minor" not in run(project, site, 30, "We are closed")


def test_a_script_that_edits_only_the_text_gets_a_plain_note_and_a_diff_by_lines(project, site, tracked):
    line = run(project, site, 30, script='(.pages[]?.text) += "Checked\\n"')
    assert line["note"].endswith("the text changed.") and "minor" not in line
    assert project.turbo("diff", "t").stdout.endswith("\n+ Checked\n")


def test_an_edit_that_a_script_takes_out_of_the_text_is_no_revision(project, site, tracked):
    assert run(project, site, 7, script='(.pages[]?.text) |= sub("7 days"; "30 days")')["revision"] == 1


@pytest.mark.parametrize("units", SPOILED.values(), ids=SPOILED)
def test_spoiled_units_only_make_the_note_plain(project, site, tracked, units):
    assert run(project, site, 7, script=f"(.pages[]?.units) = {units}")["note"].endswith("the text changed.")
    assert "7" in project.turbo("diff", "t").stdout


def test_each_edit_to_the_footer_of_a_document_is_news(project):
    project.configure({"doc": "./terms.docx"})
    for month in ("May", "June", "July", "August"):
        terms = docx.Document()
        terms.add_paragraph("Guests may come along.")
        terms.sections[0].footer.paragraphs[0].text = f"These terms hold until {month}"
        terms.save(project.root / "terms.docx")
        told = project.turbo("once").stdout
        assert month == "May" or (month in told and "back to" not in told)
    assert [line.get("minor") for line in project.journal()] == [None] * 4
