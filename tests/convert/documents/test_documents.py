import io
import zipfile

import pytest

from turbo.convert.body import Body
from turbo.convert.documents import convert, recognise
from turbo.system.errors import Failure

OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)
LOCKED = OLD_OFFICE + "EncryptedPackage".encode("utf-16-le")


def spreadsheet():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
    return packed.getvalue()


FORMATS = {
    "PDF labelled HTML": (Body(b"\n%PDF-1.7", "a.html", "text/html"), "pdf"),
    "PDF after a warning": (Body(b"Notice: x\n%PDF-1.7\n%%EOF\n"), "pdf"),
    "text about PDF": (Body(b"A file starts with %PDF-1.7"), None),
    "page named like a document": (Body(b"<html>", "a.docx"), None),
    "cut zip, by name": (Body(b"PK\x03\x04", "https://example.com/A.DOCX?v=1"), "docx"),
    "cut zip, by type": (Body(b"PK\x03\x04", "", "application/vnd.oasis.opendocument.text"), "odt"),
    "cut zip, no label": (Body(b"PK\x03\x04", "a.zip"), None),
    "another zip": (Body(spreadsheet(), "a.odt"), None),
    "locked": (Body(LOCKED, "a.docx"), "docx"),
}


@pytest.mark.parametrize("body, kind", FORMATS.values(), ids=FORMATS)
def test_recognise(body, kind):
    assert recognise(body) == kind


REFUSED = {
    "empty": (b"", "empty"),
    "old Word": (OLD_OFFICE, "old Office file"),
    "locked": (LOCKED, "password"),
    "RTF": (rb"{\rtf1 Tea}", "RTF"),
    "login page": (b"\n<!DOCTYPE html><p>Sign in", "HTML page"),
    "spreadsheet": (spreadsheet(), "not a DOCX or ODT"),
    "text": (b"Tea", "not a DOCX, ODT or PDF"),
}


@pytest.mark.parametrize("data, cause", REFUSED.values(), ids=REFUSED)
def test_what_is_no_document_is_named(data, cause):
    with pytest.raises(Failure, match=cause):
        convert(Body(data, "handbook.docx"))
