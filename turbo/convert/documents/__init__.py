"""Documents: telling DOCX, ODT and PDF apart by their bytes, and making a page of one."""

import re
from collections.abc import Iterator

from turbo.convert.body import Body
from turbo.model.pages import Page
from turbo.model.units import Unit
from turbo.system.errors import Failure

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_PDF = re.compile(rb"(?:\xef\xbb\xbf)?[\s\0]*%PDF-")
_LABELS = {
    ".docx": "docx",
    ".odt": "odt",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
    "application/vnd.oasis.opendocument.text": "odt",
}
# Programs fill a missing title with the file's name, which changes with every "Save as".
_NO_TITLE = re.compile(
    r"(?i)Microsoft \w+ - .*|.*\.(?:doc[xm]?|odt|rtf|pdf|txt|html?|md|tex|dvi|ps|indd|xlsx?|pptx?)|(?:https?|file)://\S*"
    r"|\(?(?:untitled|unspecified|anonymous|(?:word )?document)[ -]?\d*\)?|about:blank"
)
_DATE_AND_TIME = re.compile(r"\d[\d./-]{3,9},? (?:at )?\d\d?:\d\d")


def recognise(body: Body) -> str | None:
    """Return "docx", "odt" or "pdf", or None for any other body.

    Its name and type count only where the bytes are too damaged or locked to tell.
    """
    data = body.data
    labelled = _LABELS.get(body.suffix) or _LABELS.get(body.media_type)
    if data.startswith(_ZIP):
        from turbo.convert.documents.parts import format_of

        return format_of(data, labelled)
    if data.startswith(_OLD_OFFICE):
        return labelled if _ENCRYPTED in data else None
    if _PDF.match(data[:1024]) or (b"%PDF-" in data[:1024] and data[-1024:].rstrip().endswith(b"%%EOF")):
        return "pdf"
    return None


def convert(body: Body) -> Page:
    from lxml import etree

    from turbo.convert.html import document_page

    kind = recognise(body)
    if kind is None or body.data.startswith(_OLD_OFFICE):
        raise Failure(_refusal(body.data))
    if kind == "docx":
        from turbo.convert.documents.docx import read
    elif kind == "odt":
        from turbo.convert.documents.odt import read
    else:
        from turbo.convert.documents.pdf import read
    try:
        document = read(body.data)
    except RecursionError:
        raise Failure("the document is nested too deeply") from None
    markup, running = (
        etree.tostring(tree, method="html", encoding="utf-8") for tree in (document.body, document.running)
    )
    page = document_page(markup, "" if _NO_TITLE.fullmatch(document.title.strip()) else document.title, body.rules)
    if not page["units"]:
        raise Failure("the document has no text outside images, headers, footers and ignore_text")
    page["units"] += _running_units(document_page(running, "", body.rules)["units"])
    return page


def _running_units(units: list[Unit]) -> Iterator[Unit]:
    """Yield each line of the headers and footers once, in an order that does not depend on the pages."""
    lines = {unit["text"]: unit for unit in units if any(map(str.isalnum, unit["text"]))}
    for text in sorted(lines):
        unit = Unit(kind="paragraph", text=text, section="Header or footer", printed=False)
        if links := lines[text].get("links"):
            unit["links"] = links
        if styles := lines[text].get("styles"):
            unit["styles"] = styles
        if _DATE_AND_TIME.search(text):  # the moment of printing
            unit["zone"] = "margin"
        yield unit


def _refusal(data: bytes) -> str:
    start = data[:1024].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if not data.strip():
        return "the file is empty"
    if data.startswith(_OLD_OFFICE):
        if _ENCRYPTED in data:
            return "the document needs a password; save a copy without one"
        return "this is an old Office file, such as .doc; save it as DOCX or ODT"
    if start.startswith(b"{\\rtf"):
        return "this is an RTF file; save it as DOCX or ODT"
    if start.startswith(b"<") and re.search(rb"<(?:!doctype html|html|head|body)\b", start):
        return "this is an HTML page, not a DOCX, ODT or PDF document"
    if data.startswith(_ZIP):
        return "this zip file is damaged, or is not a DOCX or ODT document"
    return "this is not a DOCX, ODT or PDF document, and neither its name nor its type says Markdown"
