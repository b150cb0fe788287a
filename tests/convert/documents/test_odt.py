import io
import zipfile

import pytest

from turbo.convert.body import Body
from turbo.convert.documents import convert, recognise
from turbo.system.errors import Failure

PREFIXES = {"office": "office", "text": "text", "table": "table", "style": "style", "draw": "drawing"}
# One declaration a line: odfpy then declares the same prefixes again, and fails on its own XML.
NAMESPACES = "".join(f'\nxmlns:{p}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for p, n in PREFIXES.items())
NAMESPACES += ' xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:dc="http://purl.org/dc/elements/1.1/"'
NAMESPACES += ' xmlns:fo="urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0"'
STYLES = """<office:styles>
<style:style style:name="Kop" style:default-outline-level="3"/>
<style:style style:name="Clause" style:parent-style-name="Kop"/>
<style:style style:name="Plain" style:parent-style-name="Kop" style:default-outline-level=""/>
<style:style style:name="Loop" style:parent-style-name="Loop"/>
<style:style style:name="Void"><style:text-properties style:text-line-through-style="solid"/></style:style>
<style:style style:name="Valid" style:parent-style-name="Void">
<style:text-properties style:text-line-through-style="none"/></style:style>
<style:style style:name="Strong"><style:text-properties fo:font-weight="bold"/></style:style>
<text:list-style style:name="L"><text:list-level-style-number text:level="2"/></text:list-style>
</office:styles>"""


def document(body, **more):
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.text",
        "content.xml": f"<office:document-content {NAMESPACES}><office:body>\n<office:text>{body}</office:text>"
        "</office:body></office:document-content>",
        "styles.xml": f"<office:document-styles {NAMESPACES}>{STYLES}</office:document-styles>",
        "meta.xml": f"<office:document-meta {NAMESPACES}><office:meta><dc:title>Rules</dc:title></office:meta>"
        "</office:document-meta>",
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in (parts | more).items():
            archive.writestr(name, text)
    return packed.getvalue()


def tag(name, *inner):
    return f"<{name}>{''.join(inner)}</{name.split()[0]}>"


def p(*inner, style="Standard"):
    return tag(f'text:p text:style-name="{style}"', *inner)


def items(*inner, attributes=""):
    return tag(f"text:list {attributes}", *(tag("text:list-item", item) for item in inner))


def cell(text, times=1):
    return tag(f'table:table-cell table:number-columns-repeated="{times}"', p(text))


def row(*cells, times=1):
    return tag(f'table:table-row table:number-rows-repeated="{times}"', *cells)


DELETION = tag("text:tracked-changes", tag('text:changed-region text:id="c"', tag("text:deletion", p("Gone"))))
START, END = '<text:change-start text:change-id="c"/>', '<text:change-end text:change-id="c"/>'
NOTE = tag("text:note", tag("text:note-citation", "1"), tag("text:note-body", p("Small")))
BOX = tag("draw:frame", tag("draw:text-box", p("Boxed")))
TEXTS = {
    "heading": (tag('text:h text:outline-level="2"', tag("text:number", "1."), "Tea"), "## Tea"),
    "heading by style": (p("Tea", style="Clause"), "### Tea"),
    "level taken away": (p("Tea", style="Plain"), "Tea"),
    "styles in a circle": (p("Tea", style="Loop"), "Tea"),
    "numbered heading": (items(tag("text:h", "Tea")), "# Tea"),
    "white space": (p('a<text:s text:c="300000000"/>b<text:tab/>c<text:line-break/>d\ne'), "a b c  \nd e"),
    "lists": (
        items(p("A") + items(p("B")), p("C") + p("D"), attributes='text:style-name="L"'),
        "- A\n  1. B\n- C\n\n  D",
    ),
    "section": (tag('text:section text:protected="maybe"', p("Tea")), "Tea"),
    "link": (p(tag('text:a xlink:href="https://example.com/"', "Tea")), "[Tea](https://example.com/)"),
    "comment": (p("a", tag("office:annotation", p("x")), "b"), "ab"),
    "note": (p("a", NOTE, "b") + p("c"), "ab\n\n> Small\n\nc"),
    "note in a list": (items(p("a", NOTE), p("b")), "- a\n\n  > Small\n- b"),
    "deleted note": (DELETION + p("a", START, NOTE, END), "a"),
    "text box": (p("a", BOX, "b"), "ab\n\nBoxed"),
    "text box on the page": (BOX + p("a"), "Boxed\n\na"),
    "shape": (p("a", tag("draw:custom-shape", p("x"))), "a\n\nx"),
    "picture": (p("a", tag("draw:frame", tag("draw:image", tag("office:binary-data", "AAAA")))), "a"),
    "struck": (p("a ", tag('text:span text:style-name="Void"', "b")), "a ~~b~~"),
    "struck but for a span": (p("a", tag('text:span text:style-name="Valid"', "b"), style="Void"), "~~a~~b"),
    "deletion moved away": (DELETION + p('a<text:change text:change-id="c"/>b'), "ab"),
    "deletion in place": (DELETION + p("a", START, "x") + p("y", END, "b"), "a\n\nb"),
    "deletion without an end": (DELETION + p("a", START, "b"), "ab"),
    "insertion": (DELETION.replace("deletion", "insertion") + p("a", START, "b", END), "ab"),
    "repeated and covered cells": (
        tag(
            "table:table",
            tag("table:table-header-rows", row(cell("A"), "<table:covered-table-cell/>", cell("B"), cell("", 16000))),
            row(cell("x", 2), cell("y"), times=2),
            row(cell("", 16000), times=1_000_000),
        ),
        "| A |  | B |\n| --- | --- | --- |\n| x | x | y |\n| x | x | y |",
    ),
}


@pytest.mark.parametrize("body, text", TEXTS.values(), ids=TEXTS)
def test_body_becomes_markdown(body, text, capfd):
    page = convert(Body(document(body)))
    assert (page["title"], page["text"]) == ("Rules", text + "\n")
    assert capfd.readouterr() == ("", "")


def test_a_bold_line_heads_a_section():
    units = convert(Body(document(p("Refunds", style="Strong") + p("None are given after thirty days."))))["units"]
    assert units[1]["section"] == "Refunds"


def test_headers_and_footers_are_units_without_their_automatic_fields():
    footer = tag("style:footer", p("Valid in June ", tag("text:page-number", "7")))
    master = tag('style:master-page style:name="Standard"', tag('style:header style:display="false"', p("Off")), footer)
    styles = tag(f"office:document-styles {NAMESPACES}", tag("office:master-styles", master))
    page = convert(Body(document(p("Tea"), **{"styles.xml": styles})))
    assert (page["text"], [unit["text"] for unit in page["units"]]) == ("Tea\n", ["Tea", "Valid in June"])


REFUSED = {
    "cut zip": (document(p("Tea"))[:300], "cut short"),
    "cut XML": (document("", **{"content.xml": f"<office:document-content {NAMESPACES}>{p('Tea')}"}), "cut short"),
    "password": (document("", **{"META-INF/manifest.xml": "<manifest:encryption-data/>"}), "password"),
    "too deep": (document(p("<text:span>" * 2000 + "</text:span>" * 2000)), "depth"),
    "repeats": (document(tag("table:table", row(cell("x", 1000), times=1000))), "repeated table cells"),
    "no text": (document(p()), "no text"),
}


@pytest.mark.parametrize("data, cause", REFUSED.values(), ids=REFUSED)
def test_a_document_that_cannot_be_read_whole_is_refused(data, cause, capfd):
    assert recognise(Body(data)) == "odt"
    with pytest.raises(Failure, match=cause):
        convert(Body(data))
    assert capfd.readouterr() == ("", "")


def test_a_formula_is_text_and_a_chart_is_not():
    frames = [tag("draw:frame", f'<draw:object xlink:href="./Object {n}"/>') for n in (1, 2)]
    formula = '<math xmlns="http://www.w3.org/1998/Math/MathML"><mi>a</mi><mo>≤</mo><mn>2</mn></math>'
    objects = {"Object 1/content.xml": formula, "Object 2/content.xml": "<chart>Sales</chart>"}
    assert convert(Body(document(p("So ", *frames, " holds"), **objects)))["text"] == "So a≤2 holds\n"


def test_form_fields_show_their_values():
    form = """<office:forms xmlns:form="urn:oasis:names:tc:opendocument:xmlns:form:1.0"><form:form>
    <form:checkbox form:id="a" form:label="Heating" form:current-state="checked"/>
    <form:text xml:id="b" form:value="none" form:current-value=", 480, "/>
    <form:listbox form:id="c"><form:option form:label="Open" form:selected="true"/>
    <form:option form:label="Granted" form:current-selected="true"/></form:listbox></form:form></office:forms>"""
    mark = """<f:fieldmark xmlns:f="urn:openoffice:names:experimental:ooo-ms-interop:xmlns:field:1.0">
    <f:param f:name="Dropdown_ListEntry" f:value="No"/><f:param f:name="Dropdown_ListEntry" f:value="Yes"/>
    <f:param f:name="Dropdown_Selected" f:value="1"/></f:fieldmark>"""
    body = form + p(*(f'<draw:control draw:control="{name}"/>' for name in "abc")) + p(mark)
    assert convert(Body(document(body)))["text"] == "☒ Heating, 480, Granted\n\nYes\n"
