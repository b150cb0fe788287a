import json

import pytest

from turbo.convert.body import Body
from turbo.convert.data import convert, format_of, recognise
from turbo.system.errors import Failure

TABLE = "a,b\n1,2\n"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
# The content, name and type; then the format on a data track, and on a url track.
BODIES = {
    "JSON as HTML": ('{"a": 1}', "s.php", "text/html", "json", "json"),
    "JSON as CSV": ("\ufeff [1]", "d.csv", "text/csv", "json", "json"),
    "JSON in UTF-16": ('{"a": 1}'.encode("utf-16"), "", "text/plain", "json", "json"),
    "broken JSON": ('{"a": 1,}', "", "text/plain", "json", "json"),
    "message in place of JSON": ("Error: try later", "", "application/json", "json", "json"),
    "JSONP": ("show([1, 2]);", "rates", "application/javascript", "json", "json"),
    "cut JSONP": ('show({"a": ', "", "text/javascript", "json", None),
    "program": ('define({"a": 1});\nrun();', "a.js", "text/javascript", "json", None),
    "log": ("[2026-01-02 03:04] started", "", "text/plain", "json", None),
    "footnotes": ("[1] Smith\n[2] Jones", "", "text/plain", "json", None),
    "template": ("{{ title }}", "", "", "json", None),
    "upper case": (TABLE, "D.CSV", "text/html", "csv", "csv"),
    "CSV as Excel": (TABLE, "", "application/vnd.ms-excel", "csv", "csv"),
    "CSV as JSON": (TABLE, "", "application/json", "csv", "json"),
    "bare CSV": (TABLE, "", "text/plain", "csv", None),
    "bare YAML": ("# c\na: 1, 2\nb: 3, 4\n", "", "", "yaml", None),
    "flow YAML": ('{"a": b}', "d.yml", "", "yaml", "yaml"),
    "YAML by type": ("a: 1", "", "application/x-yaml", "yaml", "yaml"),
    "bare TOML": ("[tool]\na = 1", "", "", "toml", None),
    "TOML": ("[tool]\na = 1", "d.toml", "text/plain", "toml", "toml"),
    "XML": ("<r/>", "", "application/rss+xml; charset=utf-8", "xml", "xml"),
    "XML by name": ("<?xml version='1.0'?><r/>", "d.xml", "text/plain", "xml", "xml"),
    "XML as text": ("<?xml version='1.0'?><r/>", "", "text/plain", "xml", None),
    "workbook": (b"PK\3\4", "", XLSX, "xlsx", "xlsx"),
    "another zip": (b"PK\3\4", "d.docx", "", "xlsx", None),
}
NOT_DATA = {
    "empty": (" \n", "d.json", "empty"),
    "HTML": ("\n<!-- x --><!DOCTYPE html><p>Sign in", "d.csv", "HTML page"),
    "XHTML": ("<?xml version='1.0'?>\n<html xmlns='x'/>", "d.xml", "HTML page"),
    "fragment": ("<h1>Not found</h1>", "d.yaml", "HTML page"),
    "PDF": ("%PDF-1.7\na,b", "d.csv", "binary"),
    "old workbook": (b"\xd0\xcf\x11\xe0", "d.xlsx", "old .xls"),
    "prose": ("Back soon.", "", "not JSON, YAML"),
}


def body(content, name="", content_type=""):
    return Body(content.encode() if isinstance(content, str) else content, f"http://example.com/{name}", content_type)


@pytest.mark.parametrize("content, name, content_type, as_data, as_url", BODIES.values(), ids=BODIES)
def test_format(content, name, content_type, as_data, as_url):
    sent = body(content, name, content_type)
    assert (format_of(sent), recognise(sent)) == (as_data, as_url)


@pytest.mark.parametrize("content, name, cause", NOT_DATA.values(), ids=NOT_DATA)
def test_other_content_is_not_data(content, name, cause):
    assert recognise(body(content, name)) is None
    with pytest.raises(Failure, match=cause):
        format_of(body(content, name))


@pytest.mark.parametrize("ascii_only", [True, False])
def test_json_cut_anywhere_is_still_json(ascii_only):
    whole = json.dumps([True, False, None, -1.5e-30, 'é"😀', {"a": [1]}], ensure_ascii=ascii_only).encode()
    assert {recognise(body(whole[:end], "", "text/plain")) for end in range(1, len(whole))} == {"json"}


@pytest.mark.parametrize(
    "codec, charset", [("utf-8", "iso-8859-1"), ("cp1252", "utf-8"), ("iso-8859-15", "iso-8859-15"), ("utf-32", "")]
)
def test_encoding_is_found_under_a_wrong_label(codec, charset):
    sent = body('{"a": "é€"}'.encode(codec), "", f"application/json; charset={charset}")
    assert convert(sent, "json")["text"] == "- a: é€\n"
