"""The text of a DOCX paragraph with all tracked changes accepted. python-docx's own `text` skips insertions."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from string import ascii_letters

from lxml import etree

from turbo.convert.documents.docx_styles import W
from turbo.convert.documents.flow import Run

_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_RELATIONSHIP = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
# Of alternative content the fallback is read: an emoji is text there, and a text box is a picture.
LEFT_OUT = {
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Choice",
    *(W + name for name in ("del", "moveFrom", "txbxContent", "drawing", "pict", "object", "pPr", "rPr", "rt")),
}
_SIGNS = {W + "tab": "\t", W + "ptab": "\t", W + "cr": "\n", W + "noBreakHyphen": "-"}
_FORMULA_SIGNS = {_MATH + "den": "/", _MATH + "sup": "^", _MATH + "sub": "_", _MATH + "rad": "√"}
_HYPERLINK = re.compile(r'\s*HYPERLINK\s+"?([^"\s\\][^"]*?)(?:"|\s*$)(?:.*\\l\s+"([^"]*)")?')
_SYMBOLS = {
    "Symbol": dict(zip(ascii_letters, "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", strict=True))
    | dict(zip("£³¹±´¸°¥®¬·»ÒÓÔ-ÙÚÖÎå", "≤≥≠±×÷°∞→←•≈®©™−∧∨√∈∑", strict=True)),
    "Wingdings": dict(zip("üûþý¨oàßJL", "✓✗☑☒☐☐→←☺☹", strict=True)),
}


@dataclass
class _Field:
    code: str = ""
    shown: bool = False  # whether its code has ended and its result begun


def runs_of(paragraph: etree._Element, links: Mapping[str, str]) -> Iterator[Run]:
    fields: list[_Field] = []
    for element, link in _contents(paragraph, links, ""):
        if element.tag == W + "fldChar":
            step = element.get(W + "fldCharType")
            if step == "begin":
                fields.append(_Field())
            elif fields and step == "separate":
                fields[-1].shown = True
            elif fields:
                fields.pop()
        if element.tag == W + "instrText" and fields:
            fields[-1].code += element.text or ""
        elif element.tag == W + "checkBox":
            yield Run("☒" if _is_checked(element) else "☐")
        elif (text := _text(element)) and all(field.shown for field in fields):
            yield Run(text, link or (_field_link(fields[-1].code) if fields else ""))


def _contents(parent: etree._Element, links: Mapping[str, str], link: str) -> Iterator[tuple[etree._Element, str]]:
    if parent.tag == W + "hyperlink" and (target := links.get(parent.get(_RELATIONSHIP, ""))):
        link = _anchored(target, parent.get(W + "anchor"))
    elif parent.tag == W + "fldSimple":
        link = _field_link(parent.get(W + "instr", "")) or link
    for child in parent:
        if child.tag not in LEFT_OUT:
            yield child, link
            if len(child):
                yield from _contents(child, links, link)


def _text(element: etree._Element) -> str:
    tag = str(element.tag)
    if tag in (W + "t", _MATH + "t"):
        return (element.text or "").replace("\n", " ")
    if tag == W + "br":
        return " " if element.get(W + "type") in ("page", "column") else "\n"
    if tag == W + "sym" and re.fullmatch("[0-9A-Fa-f]{1,4}", code := element.get(W + "char", "")):
        return _SYMBOLS.get(element.get(W + "font", ""), {}).get(chr(int(code, 16) & 0xFF), chr(int(code, 16)))
    if tag in _FORMULA_SIGNS and element.find(f".//{_MATH}t") is not None:
        return _FORMULA_SIGNS[tag]
    return _SIGNS.get(tag, "")


def _is_checked(box: etree._Element) -> bool:
    states = box.findall(W + "checked") or box.findall(W + "default")
    return bool(states) and states[0].get(W + "val") not in ("0", "false", "off")


def _field_link(code: str) -> str:
    found = _HYPERLINK.match(code)
    return _anchored(found[1], found[2]) if found else ""


def _anchored(target: str, anchor: str | None) -> str:
    return f"{target}#{anchor}" if anchor else target
