"""What a PDF shows beside its pages' content: links, the values of form fields, and text that was typed on a page."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from pdfminer.pdfinterp import PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFStream

from turbo.convert.documents.flow import check_box
from turbo.convert.documents.pdf_glyphs import glyphs_of
from turbo.convert.documents.pdf_objects import array, get, text_of
from turbo.convert.text import one_line

_HIDDEN = 1 << 1  # among an annotation's flags
_PASSWORD, _RADIO, _PUSH_BUTTON = 1 << 13, 1 << 15, 1 << 16  # among a field's
_DEEPEST = 32  # fields within fields


class Link(NamedTuple):
    url: str
    corners: list[tuple[float, float]]  # of the area that can be clicked


def links_of(page: PDFPage) -> Iterator[Link]:
    for annotation in _annotations(page):
        action = get(annotation, "A")
        if url := text_of(get(action, "URI")):
            # A link that runs over several lines has four corners for each.
            points = _numbers(get(annotation, "QuadPoints")) or _numbers(get(annotation, "Rect"))
            corners = list(zip(points[::2], points[1::2], strict=False))
            yield from (Link(url, corners[at : at + 4]) for at in range(0, len(corners), 4))


def entries_of(pages: list[PDFPage]) -> Iterator[str]:
    """Yield `label: value` for each form field that has a value, and the text typed on the pages, page by page."""
    seen: set[int] = set()
    for page in pages:
        for annotation in _annotations(page):
            kind = text_of(get(annotation, "Subtype"))
            if kind == "FreeText":
                yield text_of(get(annotation, "Contents"))
            elif kind == "Widget":
                # One field may be shown in several places, and each button of a radio group is one of them.
                field = annotation if "T" in annotation else get(annotation, "Parent") or annotation
                if id(field) not in seen and (value := _value(annotation)):
                    seen.add(id(field))
                    label = text_of(_inherited(field, "TU")) or text_of(_inherited(field, "T"))
                    yield f"{label.rstrip(': ')}: {value}" if label else value


def _annotations(page: PDFPage) -> Iterator[dict[str, Any]]:
    for annotation in array(get(page.attrs, "Annots")):
        if isinstance(annotation, dict) and not _flags(get(annotation, "F")) & _HIDDEN:
            yield annotation


def _value(widget: dict[str, Any]) -> str:
    kind, flags, value = text_of(_inherited(widget, "FT")), _flags(_inherited(widget, "Ff")), _inherited(widget, "V")
    options = array(_inherited(widget, "Opt"))
    if kind == "Sig" or flags & (_PASSWORD | _PUSH_BUTTON):
        return ""
    if kind == "Btn":
        buttons = [widget] if "T" in widget else array(get(get(widget, "Parent"), "Kids")) or [widget]
        states = (text_of(state) for state in (value, *(get(button, "AS") for button in buttons)))
        state = next((state for state in states if state not in ("", "Off")), "")
        if not state or not (flags & _RADIO or len(buttons) > 1):
            return check_box(bool(state))
        return {str(at): text_of(option) for at, option in enumerate(options)}.get(state, state)
    if value is None and isinstance(drawn := get(get(widget, "AP"), "N"), PDFStream):
        glyphs = glyphs_of([drawn], get(drawn, "Resources"), PDFResourceManager(), {})
        return one_line("".join(glyph.text for glyph in glyphs))
    # An option of a list is its text, or a pair of the stored value and the text.
    shown = {text_of(pair[0]): text_of(pair[1]) for pair in map(array, options) if len(pair) == 2}
    return ", ".join(shown.get(chosen, chosen) for chosen in map(text_of, array(value) or [value]))


def _inherited(field: Any, name: str) -> Any:
    for _ in range(_DEEPEST):
        if (value := get(field, name)) is not None:
            return value
        field = get(field, "Parent")
    return None


def _numbers(value: Any) -> list[float]:
    return [float(entry) for entry in array(value) if isinstance(entry, int | float)]


def _flags(value: Any) -> int:
    return value if isinstance(value, int) else 0
