import io
import zipfile

import docx
import pytest

from turbo.convert.body import Body, Rules
from turbo.convert.documents import convert, recognise
from turbo.system.errors import Failure

RELATED = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml"
NAMESPACES = (
    f'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="{RELATED}" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)
STYLES = """
<w:style w:styleId="T2"><w:name w:val="Título 2"/><w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>
<w:style w:styleId="Clause"><w:basedOn w:val="T2"/></w:style>
<w:style w:styleId="Contents"><w:basedOn w:val="T2"/><w:pPr><w:outlineLvl w:val="9"/></w:pPr></w:style>
<w:style w:styleId="H3"><w:name w:val="heading 3"/></w:style>
<w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>
<w:style w:styleId="Void"><w:rPr><w:strike/></w:rPr></w:style>
<w:style w:styleId="Q"><w:name w:val="Quote"/></w:style>
<w:style w:styleId="Code"><w:name w:val="HTML Preformatted"/></w:style>
<w:style w:styleId="Bullet"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>"""
NUMBERING = """
<w:abstractNum w:abstractNumId="0"><w:styleLink w:val="S"/><w:lvl w:ilvl="0"><w:numFmt w:val="bullet"/></w:lvl>
<w:lvl w:ilvl="1"><w:numFmt w:val="decimal"/></w:lvl></w:abstractNum>
<w:abstractNum w:abstractNumId="1"><w:numStyleLink w:val="S"/></w:abstractNum>
<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="1"/></w:num>
<w:num w:numId="3"><w:abstractNumId w:val="0"/>
<w:lvlOverride><w:lvl w:ilvl="0"><w:numFmt w:val="none"/></w:lvl></w:lvlOverride></w:num>"""


def relationships(*links):
    listed = "".join(f'<Relationship Id="{kind}" Type="{RELATED}/{kind}" {target}/>' for kind, target in links)
    return (
        f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{listed}</Relationships>'
    )


def document(body, edit=lambda text: text, **more):
    types = {"document": "document.main", "styles": "styles", "numbering": "numbering"}
    parts = {
        "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
        + "".join(f'<Override PartName="/word/{n}.xml" ContentType="{WORD}.{t}+xml"/>' for n, t in types.items())
        + "</Types>",
        "_rels/.rels": relationships(("officeDocument", 'Target="word/document.xml"')),
        "word/_rels/document.xml.rels": relationships(
            ("styles", 'Target="styles.xml"'),
            ("numbering", 'Target="numbering.xml"'),
            ("image", 'Target="NULL"'),
            ("hyperlink", 'Target="https://example.com/?utm_source=x" TargetMode="External"'),
        ),
        "word/document.xml": f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>",
        "word/styles.xml": f"<w:styles {NAMESPACES}>{STYLES}</w:styles>",
        "word/numbering.xml": f"<w:numbering {NAMESPACES}>{NUMBERING}</w:numbering>",
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in (parts | more).items():
            archive.writestr(edit(name), edit(text))
    return packed.getvalue()


def w(name, *inner):
    return f"<w:{name}>{''.join(inner)}</w:{name.split()[0]}>"


def r(text):
    return w("r", w('t xml:space="preserve"', text))


def p(*runs, style="", properties=""):
    named = f'<w:pStyle w:val="{style}"/>' if style else ""
    return w("p", w("pPr", named, properties), *(run if run.startswith("<") else r(run) for run in runs))


def item(text, number, level=0, style=""):
    return p(text, style=style, properties=w("numPr", f'<w:ilvl w:val="{level}"/><w:numId w:val="{number}"/>'))


def cell(text, properties=""):
    return w("tc", w("tcPr", properties), p(text))


def field(code, result):
    begin, separate, end = (w("r", f'<w:fldChar w:fldCharType="{step}"/>') for step in ("begin", "separate", "end"))
    return begin + (code if code.startswith("<") else w("r", w("instrText", code))) + separate + r(result) + end


def control(inner):
    return w("sdt", w("sdtContent", inner))


def drop_down(settings, result=""):
    entries = "".join(f'<w:listEntry w:val="{entry}"/>' for entry in ("Open", "Granted", "Refused"))
    begin = w('fldChar w:fldCharType="begin"', w("ffData", w("ddList", settings, entries)))
    return field("FORMDROPDOWN", result).replace('<w:fldChar w:fldCharType="begin"/>', begin)


def looking(properties, text):
    return w("r", w("rPr", properties), w("t", text))


def alternatives(choice, fallback):
    forms = f"<mc:Choice>{choice}</mc:Choice><mc:Fallback>{fallback}</mc:Fallback>"
    return f"<mc:AlternateContent>{forms}</mc:AlternateContent>"


PRODUCT = '<m:nary><m:naryPr><m:chr m:val="∏"/></m:naryPr><m:e><m:r><m:t>x</m:t></m:r></m:e></m:nary>'
HEAD = w("tr", cell("A"), cell("B"))
TABLE = "| A | B |\n| --- | --- |\n"
BOX = w("pict", w("txbxContent", p("Boxed")))
DRAWN_BOX = w("drawing", w("txbxContent", p("Boxed")))
TEXTS = {
    "no fallback": (p(f"<mc:AlternateContent><mc:Choice>{r('Tea')}</mc:Choice></mc:AlternateContent>"), "Tea"),
    "drop-down": (p(drop_down('<w:result w:val="1"/><w:default w:val="2"/>', "Granted")), "Granted"),
    "untouched drop-downs": (p(drop_down('<w:default w:val="2"/>'), " ", drop_down("")), "Refused Open"),
    "formula": (p("So ", f"<m:oMath>{PRODUCT}</m:oMath>"), "So ∏ x"),
    "field that shows its code": (
        p(field("MACROBUTTON None Sign here", "").replace('<w:fldChar w:fldCharType="separate"/>', "")),
        "Sign here",
    ),
    "localised heading": (p("Tea", style="T2"), "## Tea"),
    "inherited heading": (p("Tea", style="Clause"), "## Tea"),
    "heading of its own": (p("Tea", properties='<w:outlineLvl w:val="7"/>'), "###### Tea"),
    "built-in heading": (p("Tea", style="H3"), "### Tea"),
    "level nine is text": (p("Tea", style="Contents"), "Tea"),
    "styles in a circle": (p("Tea", style="Loop"), "Tea"),
    "numbered heading": (item("Tea", 1, style="T2"), "## Tea"),
    "quote": (p("Tea", style="Q"), "> Tea"),
    "code": (p("if a:", style="Code") + p("  b", style="Code"), "```\nif a:\n  b\n```"),
    "nested lists": (item("A", 1) + item("B", 1, 1) + item("C", 1) + p("D"), "- A\n  1. B\n- C\n\nD"),
    "list by style": (p("Tea", style="Bullet"), "- Tea"),
    "list switched off": (item("Tea", 0, style="Bullet"), "Tea"),
    "linked list style": (item("Tea", 2, 1), "1. Tea"),
    "item without a mark": (item("A", 1) + item("B", 3), "- A\n\n  B"),
    "insertion and deletion": (p("In ", w("del", w("r", w("delText", "ten"))), w("ins", r("six"))), "In six"),
    "move": (p(w("moveFrom", r("A")), "B", w("moveTo", r("A"))), "BA"),
    "deleted paragraph mark": (p("Tea", properties=w("rPr", "<w:del/>")) + p("pot"), "Teapot"),
    "drop cap": (p("T", properties='<w:framePr w:dropCap="drop"/>') + p("ea"), "Tea"),
    "wrappers": (control(p(control(r("A")), w("smartTag", r("B")), w("fldSimple", r("C")))), "ABC"),
    "field within a field's code": (p(field(field("REF a", "1"), "Tea")), "Tea"),
    "link": (p(w('hyperlink r:id="hyperlink" w:anchor="a"', r("Tea"))), "[Tea](https://example.com/#a)"),
    "link as a field": (p(field('HYPERLINK "https://example.com/" \\l "a"', "Tea")), "[Tea](https://example.com/#a)"),
    "link to a script": (p(field('HYPERLINK "javascript:go()"', "Tea")), "Tea"),
    "text box": (p("Tea", w("r", BOX), "pot") + p("Cake"), "Teapot\n\nBoxed\n\nCake"),
    "text box stored twice": (p(alternatives(DRAWN_BOX, BOX)), "Boxed"),
    "text box with a picture as its fallback": (p(alternatives(DRAWN_BOX, w("drawing"))), "Boxed"),
    "deleted text box": (p("Tea", w("del", w("r", BOX))), "Tea"),
    "struck": (p("Tea ", looking("<w:strike/>", "free")), "Tea ~~free~~"),
    "struck twice": (p(looking("<w:dstrike/>", "Tea"), style="Code"), "~~Tea~~"),
    "struck by a style": (p(looking('<w:rStyle w:val="Void"/>', "Tea")), "~~Tea~~"),
    "struck but for a run": (p("Tea", looking('<w:strike w:val="0"/>', "pot"), style="Void"), "~~Tea~~pot"),
    "alternatives": (p(alternatives(r("x"), r("☕"))), "☕"),
    "signs": (p("a", w("r", "<w:tab/>"), "b", w("r", "<w:noBreakHyphen/>"), "c", w("r", "<w:br/>"), "d"), "a b-c  \nd"),
    "symbol": (p(w("r", '<w:sym w:font="Symbol" w:char="F0A3"/>'), "5"), "≤5"),
    "rare symbol": (p("a", w("r", '<w:sym w:font="Symbol" w:char="F0DE"/>'), "b"), "a⇒b"),
    "check box": (p(w("r", w("fldChar", w("ffData", w("checkBox", "<w:checked/>")))), " Yes"), "☒ Yes"),
    "Markdown stays text": (p("# *a*"), r"\# \*a\*"),
    "merged cells": (
        w("tbl", w("tr", cell("A", '<w:gridSpan w:val="2"/>'), cell("B")),
          w("tr", w("trPr", '<w:gridBefore w:val="1"/>'), cell("C"), cell("", "<w:vMerge/>"))),
        "| A |  | B |\n| --- | --- | --- |\n|  | C |",
    ),
    "wrapped cells": (w("tbl", HEAD, control(w("tr", cell("C"), control(cell("D"))))), TABLE + "| C | D |"),
    "deleted row": (w("tbl", HEAD, w("tr", w("trPr", "<w:del/>"), cell("C"))), TABLE.strip()),
    "table as layout": (w("tbl", w("tr", w("tc", p("A", style="T2"), p("B")), cell("C"))), "## A\n\nB\n\nC"),
}  # fmt: skip


@pytest.mark.parametrize("body, text", TEXTS.values(), ids=TEXTS)
def test_body_becomes_markdown(body, text):
    assert convert(Body(document(body)))["text"] == text + "\n"


def page_with(body, **contents):
    """Convert a document that has more parts, each given by the kind of its relationship."""
    more = {f"word/{kind}.xml": w(f"{kind} {NAMESPACES}", inner) for kind, inner in contents.items()}
    more["word/_rels/document.xml.rels"] = relationships(*((kind, f'Target="{kind}.xml"') for kind in contents))
    default = '<Default Extension="xml" ContentType="application/xml"/></Types>'
    return convert(Body(document(body, lambda text: text.replace("</Types>", default), **more)))


def mark(number, kind="footnote"):
    return w("r", f'<w:{kind}Reference w:id="{number}"/>')


def note(number, *runs, kind="footnote"):
    return w(f'{kind} w:id="{number}"', p(*runs))


def test_a_note_follows_the_paragraph_that_refers_to_it():
    page = page_with(
        p("Tea", mark(1), mark(1, "endnote")) + p("Cake", w("del", mark(2)), mark(9)),
        footnotes=note(1, "Green", mark(1)) + note(2, "Gone"),
        endnotes=note(1, "Hot", kind="endnote"),
    )
    assert page["text"] == "Tea\n\n> Green\n\n> Hot\n\nCake\n"


def test_an_inserted_footnote_changes_no_other_block():
    old = page_with(p("Tea") + p("Cake", mark(1)), footnotes=note(1, "Lemon"))["units"]
    new = page_with(p("Tea", mark(1)) + p("Cake", mark(2)), footnotes=note(1, "Green") + note(2, "Lemon"))["units"]
    assert [new[0], *new[2:]] == old and new[1]["text"] == "Green"


def test_a_bold_line_heads_a_section():
    units = convert(Body(document(p(looking("<w:b/>", "Refunds")) + p("None are given after thirty days."))))["units"]
    assert units[1]["section"] == "Refunds"


def test_headers_and_footers_are_units_without_their_automatic_fields():
    today = w('fldSimple w:instr="DATE"', r("2 May"))
    page = page_with(p("Tea"), header=p("Draft", today), footer=p("Draft") + p("Valid in June ", field("PAGE", "7")))
    assert page["text"] == "Tea\n"
    assert [(unit["text"], unit.get("zone")) for unit in page["units"][1:]] == [
        ("Draft", None),
        ("Valid in June", None),
    ]


def strict(text):
    for name in ("wordprocessingml/2006/main", "officeDocument/2006/relationships"):
        text = text.replace(f"schemas.openxmlformats.org/{name}", f"purl.oclc.org/ooxml/{name.replace('2006/', '')}")
    return text


PACKAGES = {
    "strict": strict,
    "template": lambda text: text.replace("document.main", "template.main"),
    "macros": lambda text: text.replace(f"{WORD}.document.main", "application/vnd.ms-word.document.macroEnabled.main"),
    "main part renamed": lambda text: text.replace("document.xml", "document2.xml"),
    "no numbering": lambda text: text.replace("relationships/numbering", "relationships/other"),
}


@pytest.mark.parametrize("edit", PACKAGES.values(), ids=PACKAGES)
def test_every_kind_of_package_gives_the_same_page(edit):
    page = convert(Body(document(p("Tea", style="T2") + item("Cake", 1), edit), "a.txt", "text/html"))
    assert (page["title"], page["text"]) == ("", "## Tea\n\n- Cake\n")


@pytest.mark.parametrize("stored, title", [("Rules", "Rules"), ("Microsoft Word - v3", ""), ("rules-v3.docx", "")])
def test_title_is_the_stored_one_unless_it_names_a_file(stored, title):
    made, saved = docx.Document(), io.BytesIO()
    made.core_properties.title = stored
    made.add_paragraph("Tea 12:30")
    made.save(saved)
    page = convert(Body(saved.getvalue(), rules=Rules(ignore_text=(r"\d+:\d+",))))
    assert (page["title"], page["text"]) == (title, "Tea\n")


REFUSED = {
    "cut zip": (document(p("Tea"))[:-30], "cut short"),
    "cut XML": (document(p("Tea"), lambda text: text.removesuffix("</w:body></w:document>")), "cut short"),
    "lost body": (document("", lambda text: text.replace('Target="word/', 'Target="lost/')), "damaged"),
    "too deep": (document("<w:sdt>" * 2000 + "</w:sdt>" * 2000), "depth"),
    "no text": (document(p(w("r", w("drawing")))), "no text"),
    "embedded file": (document(p("Tea") + "<w:altChunk/>"), "embedded file"),
}


@pytest.mark.parametrize("data, cause", REFUSED.values(), ids=REFUSED)
def test_a_document_that_cannot_be_read_whole_is_refused(data, cause):
    assert recognise(Body(data)) == "docx"
    with pytest.raises(Failure, match=cause):
        convert(Body(data))


def test_a_zip_bomb_is_refused(monkeypatch):
    monkeypatch.setattr("turbo.convert.zip_guard.MAX_UNPACKED", 1_000_000)
    with pytest.raises(Failure, match="unpacks to more than"):
        convert(Body(document(p("Tea"), picture="\0" * 2_000_000)))
