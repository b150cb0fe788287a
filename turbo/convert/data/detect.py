"""Which data format a body is in. Content outranks the name, and the name outranks the Content-Type."""

import codecs
import io
import re

from turbo.convert.body import Body
from turbo.convert.data.json import is_jsonp, opens_a_callback, starts_as_json
from turbo.syntax.encoding import decode
from turbo.system.errors import Failure

_HEAD = 8192
_SUFFIXES = {
    **dict.fromkeys((".json", ".jsonl", ".ndjson", ".geojson"), "json"),
    **dict.fromkeys((".yaml", ".yml"), "yaml"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    **dict.fromkeys((".xlsx", ".xlsm"), "xlsx"),
    ".toml": "toml",
    ".xml": "xml",
}
_TYPE = re.compile(
    r".*[/+.-](?:(?P<json>(?:nd)?json|jsonl|jsonlines)|(?P<yaml>ya?ml)|(?P<toml>toml)|(?P<xml>xml)"
    r"|(?P<csv>csv|tsv|separated-values|ms-excel)|(?P<xlsx>spreadsheetml\.sheet))"
)
_ZIP, _OLD_OFFICE = b"PK\3\4", b"\xd0\xcf\x11\xe0"
_OTHER_FILES = (_ZIP, _OLD_OFFICE, b"%PDF-", b"\x1f\x8b")
_UNMARKED_UTF16 = re.compile(rb"([^\0]\0){2}|(?:\0[^\0]){2}")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19]")
_MARKUP = re.compile(r"<(?:[?!]|[^\W\d][\w:.-]*+(?:[\s/]|>(?![,;])|$))")
_HTML = re.compile(
    r"(?is)(?><\?.*?\?>\s*|<!--.*?-->\s*)*+<(?:!doctype\s+html|html[\s>])"
    r"|(?><!--.*?-->\s*)*+<(?:head|body|meta|title|script|style|link|div|span|center|font|pre|h[1-6r]|br|p)[\s/>]"
)
_TOML_LINE = re.compile(r"""\[\[?[\w."' -]+\]\]?\s*(?:#.*)?$|[\w."'-]+\s*=\s*\S""")
_YAML_LINE = re.compile(r"""---|%YAML|\s+\S|-(?:\s|$)|(?:"[^"]*"|[^,;\t:]+):(?:\s|$)""")


def format_of(body: Body) -> str:
    """Return the format of a body that ought to be data."""
    if body.data.startswith(_ZIP):
        return "xlsx"
    head = _head(body)
    _refuse_other_content(body, head)
    named, typed = _SUFFIXES.get(body.suffix), _typed(body)
    if _MARKUP.match(head):
        return "xml"
    if named != "yaml" and (_is_json(head) or opens_a_callback(head)):
        return "json"
    if named:
        return named
    found = _by_lines(head)
    # One line, such as "Error: try later", is too little to overrule a label.
    found = (found or typed) if typed in (None, "json", "xml", "xlsx") and "\n" in head.strip() else (typed or found)
    if not found:
        raise Failure("the content is not JSON, YAML, CSV, XLSX, TOML or XML")
    return found


def recognise(body: Body) -> str | None:
    """Return the data format of a body that may be anything, or None if it is not data."""
    label = _SUFFIXES.get(body.suffix) or _typed(body)
    if body.data.startswith(_ZIP):
        return "xlsx" if "xlsx" in (label, _typed(body)) or _is_workbook(body.data) else None
    if not label and body.data[:_HEAD].lstrip().startswith(b"<"):
        return None
    head = _head(body)
    if not head or _is_binary(body, head) or _HTML.match(head) or body.media_type == "application/xhtml+xml":
        return None
    if _MARKUP.match(head):
        return "xml" if "xml" in (label, _typed(body)) else None
    if label != "yaml" and (_is_json(head) or (opens_a_callback(head) and is_jsonp(text_of(body)))):
        return "json"
    return None if label in ("xml", "xlsx") else label


def text_of(body: Body) -> str:
    """Return the whole text of a body that ought to be data."""
    _refuse_other_content(body, _head(body))
    return _decode(body.data, body.content_type)


def _is_workbook(data: bytes) -> bool:
    """Whether a zip file is a workbook.

    Exports often come from an address with no extension, and under a vague type.
    """
    import zipfile

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return "xl/workbook.xml" in archive.namelist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return b"xl/worksheets/" in data  # one that is cut short must fail, and not pass for another file


def _decode(data: bytes, content_type: str) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32", "replace")
    if unmarked := _UNMARKED_UTF16.match(data):
        return data.decode("utf-16-le" if unmarked[1] else "utf-16-be", "replace")
    try:
        # Servers label files with one charset whatever they hold, and text is never valid UTF-8 by chance.
        return data.decode("utf-8").lstrip("\ufeff")
    except UnicodeDecodeError:
        label = "" if "utf-8" in content_type.lower() else content_type
        return decode(data, label, markup=data[:_HEAD].lstrip().startswith(b"<"))


def _head(body: Body) -> str:
    head = _decode(body.data[:_HEAD], body.content_type).lstrip()
    return head or _decode(body.data, body.content_type).lstrip()[:_HEAD]


def _refuse_other_content(body: Body, head: str) -> None:
    if not head:
        raise Failure("the file is empty")
    if body.data.startswith(_OLD_OFFICE):
        raise Failure("the file is an old .xls workbook or needs a password; save it as XLSX without one")
    if _is_binary(body, head):
        raise Failure("the content is binary, not a data file")
    if _HTML.match(head):
        raise Failure("the content is an HTML page, not a data file")


def _is_binary(body: Body, head: str) -> bool:
    return body.data.startswith(_OTHER_FILES) or len(_CONTROLS.findall(head)) > 2 + len(head) // 20


def _typed(body: Body) -> str | None:
    found = _TYPE.fullmatch(body.media_type)
    return found.lastgroup if found else None


def _is_json(head: str) -> bool:
    return head.startswith(("{", "[")) and starts_as_json(head)


def _by_lines(head: str) -> str | None:
    from turbo.convert.data.csv import separator_of

    lines = [line for line in head.splitlines() if line.strip() and not line.lstrip().startswith("#")][:3]
    if lines and _TOML_LINE.match(lines[0]) and not lines[0].lower().startswith("sep="):
        return "toml"
    if lines and all(map(_YAML_LINE.match, lines)):
        return "yaml"
    if head.startswith(("{", "[")):
        return "json"
    return "csv" if len(lines) > 1 and separator_of(head) else None
