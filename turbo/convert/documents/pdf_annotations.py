"""What a PDF shows beside its pages' content: links, the values of form fields, and text that was typed on a page."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from pypdf import PageObject, PdfReader
from pypdf.generic import DictionaryObject, StreamObject, create_string_object

from turbo.convert.documents.flow import check_box
from turbo.convert.text import one_line

_HIDDEN = 1 << 1  # among an annotation's flags
_PASSWORD, _RADIO, _PUSH_BUTTON = 1 << 13, 1 << 15, 1 << 16  # among a field's
_DEEPEST = 32  # fields within fields


class Link(NamedTuple):
    url: str
    corners: list[tuple[float, float]]  # of the area that can be clicked


def links_of(page: PageObject) -> Iterator[Link]:
    for annotation in _annotations(page):
        action = _get(annotation, "/A")
        if url := _text(_get(action, "/URI")):
            # A link that runs over several lines has four corners for each.
            points = _numbers(_get(annotation, "/QuadPoints")) or _numbers(_get(annotation, "/Rect"))
            corners = list(zip(points[::2], points[1::2], strict=False))
            yield from (Link(url, corners[at : at + 4]) for at in range(0, len(corners), 4))


def entries_of(reader: PdfReader) -> Iterator[str]:
    """Yield `label: value` for each form field that has a value, and the text typed on the pages, page by page."""
    seen: set[int] = set()
    for page in reader.pages:
        for annotation in _annotations(page):
            kind = _get(annotation, "/Subtype")
            if kind == "/FreeText":
                yield _text(_get(annotation, "/Contents"))
            elif kind == "/Widget":
                # One field may be shown in several places, and each button of a radio group is one of them.
                field = annotation if "/T" in annotation else _get(annotation, "/Parent") or annotation
                if id(field) not in seen and (value := _value(annotation, page)):
                    seen.add(id(field))
                    label = _text(_inherited(field, "/TU")) or _text(_inherited(field, "/T"))
                    yield f"{label.rstrip(': ')}: {value}" if label else value


def _annotations(page: PageObject) -> Iterator[DictionaryObject]:
    for annotation in _array(_get(page, "/Annots")):
        if isinstance(annotation, DictionaryObject) and not _flags(_get(annotation, "/F")) & _HIDDEN:
            yield annotation


def _value(widget: DictionaryObject, page: PageObject) -> str:
    kind, flags, value = _inherited(widget, "/FT"), _flags(_inherited(widget, "/Ff")), _inherited(widget, "/V")
    options = _array(_inherited(widget, "/Opt"))
    if kind == "/Sig" or flags & (_PASSWORD | _PUSH_BUTTON):
        return ""
    if kind == "/Btn":
        buttons = [widget] if "/T" in widget else _array(_get(_get(widget, "/Parent"), "/Kids")) or [widget]
        states = (_text(state).removeprefix("/") for state in (value, *(_get(button, "/AS") for button in buttons)))
        state = next((state for state in states if state not in ("", "Off")), "")
        if not state or not (flags & _RADIO or len(buttons) > 1):
            return check_box(bool(state))
        return {str(at): _text(option) for at, option in enumerate(options)}.get(state, state)
    if value is None and isinstance(drawn := _get(_get(widget, "/AP"), "/N"), StreamObject):
        return one_line(page.extract_xform_text(drawn))  # type: ignore[arg-type]
    # An option of a list is its text, or a pair of the stored value and the text.
    shown = {_text(pair[0]): _text(pair[1]) for pair in map(_array, options) if len(pair) == 2}
    return ", ".join(shown.get(chosen, chosen) for chosen in map(_text, _array(value) or [value]))


def _inherited(field: Any, name: str) -> Any:
    for _ in range(_DEEPEST):
        if field is None or (value := _get(field, name)) is not None:
            break
        field = _get(field, "/Parent")
    return None if field is None else value


def _get(holder: Any, name: str) -> Any:
    """Return an entry of a dictionary, or None where there is no such entry or dictionary."""
    return holder[name] if isinstance(holder, DictionaryObject) and name in holder else None


def _array(value: Any) -> list[Any]:
    return [entry.get_object() for entry in value] if isinstance(value, list) else []


def _numbers(value: Any) -> list[float]:
    return [float(entry) for entry in _array(value) if isinstance(entry, int | float)]


def _flags(value: Any) -> int:
    return value if isinstance(value, int) else 0


def _text(value: Any) -> str:
    if isinstance(value, StreamObject):
        value = create_string_object(value.get_data())
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return one_line(str(value)) if isinstance(value, str | int | float) else ""
