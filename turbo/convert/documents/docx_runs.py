"""The text of a DOCX paragraph with all tracked changes accepted. python-docx's own `text` skips insertions."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from string import ascii_letters

from lxml import etree

from turbo.convert.documents.docx_styles import W, value
from turbo.convert.documents.flow import Run, check_box, number
from turbo.convert.documents.formulas import MATH, from_word

_RELATIONSHIP = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
# Of alternative content the fallback is read: an emoji is text there, and a text box is a picture.
LEFT_OUT = {
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Choice",
    *(W + name for name in ("del", "moveFrom", "txbxContent", "drawing", "pict", "object", "pPr", "rPr", "rt")),
}
_SIGNS = {W + "tab": "\t", W + "ptab": "\t", W + "cr": "\n", W + "noBreakHyphen": "-"}
_FORMULAS = (MATH + "oMath", MATH + "oMathPara")
# These fields have no result, and show a part of their code: an old kind of formula, and a prompt to click on.
_SHOWN_CODE = re.compile(r"(?is)\s*(?:EQ|(?:MACRO|GOTO)BUTTON\s+\S+)\s+(.*\S)")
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
    is_list: bool = False  # a drop-down, whose result would only repeat the chosen entry


def runs_of(paragraph: etree._Element, links: Mapping[str, str]) -> Iterator[Run]:
    fields: list[_Field] = []
    for element, link in _contents(paragraph, links, ""):
        if element.tag == W + "fldChar":
            step = element.get(W + "fldCharType")
            if step == "begin":
                fields.append(_Field())
            elif fields and step == "separate":
                fields[-1].shown = not fields[-1].is_list
            elif fields and not (ended := fields.pop()).shown and (shown := _SHOWN_CODE.match(ended.code)):
                yield Run(shown[1])
        if element.tag == W + "instrText" and fields:
            fields[-1].code += element.text or ""
        elif element.tag == W + "checkBox":
            yield Run(check_box(_is_checked(element)))
        elif element.tag == W + "ddList" and fields:
            fields[-1].is_list = True
            yield Run(_chosen_entry(element))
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
            if len(child) and child.tag not in _FORMULAS:
                yield from _contents(child, links, link)


def _text(element: etree._Element) -> str:
    tag = str(element.tag)
    if tag in (W + "t", MATH + "t"):
        return (element.text or "").replace("\n", " ")
    if tag == W + "br":
        return " " if element.get(W + "type") in ("page", "column") else "\n"
    if tag == W + "sym" and re.fullmatch("[0-9A-Fa-f]{1,4}", code := element.get(W + "char", "")):
        return _SYMBOLS.get(element.get(W + "font", ""), {}).get(chr(int(code, 16) & 0xFF), chr(int(code, 16)))
    if tag in _FORMULAS:
        return from_word(element)
    return _SIGNS.get(tag, "")


def _is_checked(box: etree._Element) -> bool:
    states = box.findall(W + "checked") or box.findall(W + "default")
    return bool(states) and states[0].get(W + "val") not in ("0", "false", "off")


def _chosen_entry(drop_down: etree._Element) -> str:
    entries = [entry.get(W + "val", "") for entry in drop_down.iterchildren(W + "listEntry")]
    chosen = number(value(drop_down, "result") or value(drop_down, "default"), 0)
    return entries[chosen] if chosen < len(entries) else ""


def _field_link(code: str) -> str:
    found = _HYPERLINK.match(code)
    return _anchored(found[1], found[2]) if found else ""


def _anchored(target: str, anchor: str | None) -> str:
    return f"{target}#{anchor}" if anchor else target
