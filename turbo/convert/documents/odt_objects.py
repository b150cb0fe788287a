"""The formulas and form fields of an ODT document, which keeps them outside its text."""

import posixpath
from functools import cache

from lxml import etree
from odf.namespaces import DRAWNS, FORMNS, MATHNS, TEXTNS, XLINKNS

from turbo.convert.documents import parts
from turbo.convert.documents.flow import check_box, number
from turbo.convert.documents.formulas import from_mathml

_DRAW, _FORM, _TEXT = (f"{{{namespace}}}" for namespace in (DRAWNS, FORMNS, TEXTNS))
_FIELD = "{urn:openoffice:names:experimental:ooo-ms-interop:xmlns:field:1.0}"  # LibreOffice's copies of Word's fields
_MATH = f"{{{MATHNS}}}math"
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"


def write_out_objects(content: etree._Element, members: dict[str, bytes]) -> None:
    """Replace each formula and form field in the content by the text that it shows."""

    @cache
    def embedded_formula(folder: str) -> str:
        part = members.get(posixpath.normpath(f"{folder}/content.xml"), b"")
        root = parts.parse(part) if MATHNS.encode() in part else None
        return from_mathml(root) if root is not None and root.tag == _MATH else ""

    for frame in content.findall(f".//{_DRAW}frame[{_DRAW}object]"):
        inline = frame.find(f"{_DRAW}object/{_MATH}")
        link = frame.findall(_DRAW + "object")[0].get(f"{{{XLINKNS}}}href")
        _replace(frame, embedded_formula(link) if inline is None else from_mathml(inline))
    controls = {found.get(_XML_ID) or found.get(_FORM + "id"): found for found in content.iter(_FORM + "*")}
    for shape in content.findall(f".//{_DRAW}control"):
        if (control := controls.get(shape.get(_DRAW + "control", ""))) is not None:
            _replace(shape, _control_text(control))
    for mark in content.findall(f".//{_FIELD}fieldmark"):
        _replace(mark, _mark_text(mark))


def _control_text(control: etree._Element) -> str:
    def setting(name: str, element: etree._Element = control) -> str:
        """Return what the user entered, or else what the form began with."""
        return element.get(f"{_FORM}current-{name}", element.get(_FORM + name, ""))

    match str(control.tag).removeprefix(_FORM):
        case "checkbox" | "radio":
            is_on = setting("state") == "checked" or setting("selected") == "true"
            return f"{check_box(is_on)} {setting('label')}"
        case "listbox":
            options = control.findall(_FORM + "option")
            chosen = [option for option in options if option.get(_FORM + "current-selected") == "true"]
            chosen = chosen or [option for option in options if setting("selected", option) == "true"]
            return ", ".join(setting("label", option) for option in chosen)
        case "fixed-text":
            return setting("label")
        case "password" | "button" | "hidden":
            return ""
    return setting("value")


def _mark_text(mark: etree._Element) -> str:
    settings = [(found.get(_FIELD + "name"), found.get(_FIELD + "value", "")) for found in mark]
    if mark.get(_FIELD + "type", "").endswith("FORMCHECKBOX"):
        return check_box(("Checkbox_Checked", "true") in settings)
    entries = [value for name, value in settings if name == "Dropdown_ListEntry"]
    return "".join(entries[number(dict(settings).get("Dropdown_Selected"), 0) :][:1])


def _replace(element: etree._Element, text: str) -> None:
    if text:
        in_paragraph = next(element.iterancestors(_TEXT + "p", _TEXT + "h"), None) is not None
        element.clear(keep_tail=True)
        element.tag, element.text = _TEXT + ("span" if in_paragraph else "p"), text
