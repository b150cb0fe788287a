"""XML as it is found in the wild: sloppy is read, cut short is an error, and entities never reach outside."""

import codecs
import re
from html.entities import html5

from lxml import etree

from turbo.syntax.encoding import decode
from turbo.system.errors import Failure

_DECLARATION = re.compile(r"<\?xml\s[^>]*\?>")
_AMPERSAND = re.compile(r"(?s)<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|&(#[0-9]{1,8};|#x[0-9a-fA-F]{1,7};|\w+;)?")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PREDEFINED = ("amp;", "lt;", "gt;", "quot;", "apos;")


def mended(data: bytes, content_type: str = "") -> bytes:
    """Return the document in UTF-8, less leading blank lines, bare ampersands, HTML entities and control signs."""
    # A blank line before the declaration would hide its encoding.
    text = _FORBIDDEN.sub(" ", decode(data.lstrip(), content_type, markup=True)).lstrip().lstrip("\ufeff \t\r\n")
    if declaration := _DECLARATION.match(text):
        text = text[declaration.end() :]
    declared = {f"{name};" for name in re.findall(r"<!ENTITY\s+(\w+)", text)}

    def mend(found: re.Match[str]) -> str:
        name = found[1]
        if found[0][0] == "<" or name in _PREDEFINED or name in declared:
            return found[0]
        if name and name[0] == "#":
            number = int(name[2:-1], 16) if name[1] == "x" else int(name[1:-1])
            return " " if number > 0x10FFFF or _FORBIDDEN.match(chr(number)) else found[0]
        if name in html5:
            return "".join(f"&#{ord(sign)};" for sign in html5[name])
        return "&amp;" + (name or "")

    return codecs.encode(_AMPERSAND.sub(mend, text) if "&" in text else text)


def parse(data: bytes, content_type: str = "") -> etree._Element:
    """Return the root of the mended XML, or raise Failure if it is broken.

    A fault of namespaces, such as a prefix that nobody declared, loses nothing and is forgiven.
    """
    document = mended(data, content_type)
    try:
        return etree.fromstring(document, parser := _parser(recover=False))
    except etree.XMLSyntaxError as error:
        faults = [one for one in parser.error_log.filter_from_errors() if one.domain_name != "NAMESPACE"]
        if faults or not parser.error_log:
            cause = f"{faults[0].message.strip()}, line {faults[0].line}" if faults else error.msg
            raise Failure(f"the XML is broken or cut short: {cause}") from None
    return etree.fromstring(document, _parser(recover=True))


def _parser(*, recover: bool) -> "etree.XMLParser[etree._Element]":
    return etree.XMLParser(
        resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True, recover=recover
    )


def local_name(element: etree._Element) -> str:
    """Return the tag without its namespace."""
    return str(element.tag).rpartition("}")[2]
