"""The text of a DOCX paragraph with all tracked changes accepted. python-docx's own `text` skips insertions."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from lxml import etree

from turbo.convert.documents.docx_styles import Styles, W, is_set, value
from turbo.convert.documents.flow import Run, check_box, number
from turbo.convert.documents.formulas import MATH, SYMBOL_FONT, from_word

_RELATIONSHIP = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
LEFT_OUT = {W + name for name in ("del", "moveFrom", "pPr", "rPr", "rt")}
TEXT_BOX = W + "txbxContent"
_ANCHORS = (TEXT_BOX, W + "footnoteReference", W + "endnoteReference")
_WORD_ART = "{urn:schemas-microsoft-com:vml}textpath"  # also a watermark
# Word fills these fields in by itself, whenever it lays out, saves or prints the pages.
_AUTOMATIC = re.compile(r"(?i)\s*(?:(?:NUM|SECTION)?PAGES?|(?:SAVE|PRINT)?DATE|TIME|FILENAME|STYLEREF|REVNUM)\b")
_SIGNS = {W + "tab": "\t", W + "ptab": "\t", W + "cr": "\n", W + "noBreakHyphen": "-"}
_FORMULAS = (MATH + "oMath", MATH + "oMathPara")
# These fields have no result, and show a part of their code: an old kind of formula, and a prompt to click on.
_SHOWN_CODE = re.compile(r"(?is)\s*(?:EQ|(?:MACRO|GOTO)BUTTON\s+\S+)\s+(.*\S)")
_HYPERLINK = re.compile(r'\s*HYPERLINK\s+"?([^"\s\\][^"]*?)(?:"|\s*$)(?:.*\\l\s+"([^"]*)")?')
_WINGDINGS = dict(zip(map(ord, "üûþý¨oàßJL"), "✓✗☑☒☐☐→←☺☹", strict=True))
_SYMBOLS = {"Symbol": SYMBOL_FONT, "Wingdings": _WINGDINGS}


@dataclass
class _Field:
    code: str = ""
    shown: bool = False  # whether its code has ended and its result begun
    is_list: bool = False  # a drop-down, whose result would only repeat the chosen entry


@dataclass
class Story:
    """What is needed to read the runs of one part: the body, its notes, a header or a footer."""

    styles: Styles
    links: Mapping[str, str]
    aside_at: Callable[[etree._Element], etree._Element | None]  # reads the note or text box at an anchor
    is_running: bool  # it is a header or footer

    def hides_field(self, code: str) -> bool:
        return self.is_running and bool(_AUTOMATIC.match(code))


def runs_of(paragraph: etree._Element, story: Story) -> Iterator[Run]:
    fields: list[_Field] = []
    for element, link in _contents(paragraph, story, ""):
        if element.tag == W + "fldChar":
            step = element.get(W + "fldCharType")
            if step == "begin":
                fields.append(_Field())
            elif fields and step == "separate":
                fields[-1].shown = not (fields[-1].is_list or story.hides_field(fields[-1].code))
            elif fields and not (ended := fields.pop()).shown and (shown := _SHOWN_CODE.match(ended.code)):
                yield Run(shown[1])
        if element.tag == W + "instrText" and fields:
            fields[-1].code += element.text or ""
        elif element.tag == W + "checkBox":
            yield Run(check_box(_is_checked(element)))
        elif element.tag == W + "ddList" and fields:
            fields[-1].is_list = True
            yield Run(_chosen_entry(element))
        elif element.tag in _ANCHORS:
            yield Run("", aside=story.aside_at(element))
        elif (text := _text(element)) and all(field.shown for field in fields):
            run = element.getparent()
            is_bold = story.styles.is_on(paragraph, run, "b")
            is_struck = any(story.styles.is_on(paragraph, run, name) for name in ("strike", "dstrike"))
            yield Run(text, link or (_field_link(fields[-1].code) if fields else ""), is_bold, is_struck)


def _contents(parent: etree._Element, story: Story, link: str) -> Iterator[tuple[etree._Element, str]]:
    if parent.tag == W + "hyperlink" and (target := story.links.get(parent.get(_RELATIONSHIP, ""))):
        link = _anchored(target, parent.get(W + "anchor"))
    elif parent.tag == W + "fldSimple":
        if story.hides_field(parent.get(W + "instr", "")):
            return
        link = _field_link(parent.get(W + "instr", "")) or link
    for child in parent:
        if child.tag not in LEFT_OUT:
            yield child, link
            if len(child) and child.tag not in (TEXT_BOX, *_FORMULAS):
                yield from _contents(child, story, link)


def _text(element: etree._Element) -> str:
    tag = str(element.tag)
    if tag in (W + "t", MATH + "t"):
        return (element.text or "").replace("\n", " ")
    if tag == W + "br":
        return " " if element.get(W + "type") in ("page", "column") else "\n"
    if tag == W + "sym" and re.fullmatch("[0-9A-Fa-f]{1,4}", code := element.get(W + "char", "")):
        return _SYMBOLS.get(element.get(W + "font", ""), {}).get(int(code, 16) & 0xFF, chr(int(code, 16)))
    if tag == _WORD_ART:
        return element.get("string", "")
    if tag in _FORMULAS:
        return from_word(element)
    return _SIGNS.get(tag, "")


def _is_checked(box: etree._Element) -> bool:
    states = box.findall(W + "checked") or box.findall(W + "default")
    return bool(states) and is_set(states[0])


def _chosen_entry(drop_down: etree._Element) -> str:
    entries = [entry.get(W + "val", "") for entry in drop_down.iterchildren(W + "listEntry")]
    chosen = number(value(drop_down, "result") or value(drop_down, "default"), 0)
    return entries[chosen] if chosen < len(entries) else ""


def _field_link(code: str) -> str:
    found = _HYPERLINK.match(code)
    return _anchored(found[1], found[2]) if found else ""


def _anchored(target: str, anchor: str | None) -> str:
    return f"{target}#{anchor}" if anchor else target
