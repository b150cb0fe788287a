"""Finding the login form in a page, and filling it in as a browser would."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from lxml import etree

from turbo.fetch.exchange import Answer
from turbo.syntax import urls
from turbo.syntax.encoding import markup_in_utf8
from turbo.system.errors import Failure

_CONTROLS = ("input", "select", "textarea", "button")
_BUTTONS = ("submit", "button", "reset", "image")
_TICKED = ("checkbox", "radio")


class PageForm(NamedTuple):
    """A form as a page offers it."""

    action: str  # the address that it is sent to
    types: dict[str, str]  # of each control, by its name
    presets: list[tuple[str, str]]  # what it sends as it stands: hidden fields, ticked boxes, its first button

    @property
    def questions(self) -> set[str]:
        """Return the names of the visible fields. They identify the form when it comes again."""
        return {name for name, kind in self.types.items() if kind not in ("hidden", *_BUTTONS)}

    def filled(self, fields: list[tuple[str, str]]) -> list[tuple[str, str]]:
        given = {name for name, _ in fields}
        return [pair for pair in self.presets if pair[0] not in given] + fields


def forms_in(answer: Answer) -> list[PageForm]:
    if b"<form" not in answer.body.lower() or "html" not in (answer.content_type.lower() or "html"):
        return []
    root = etree.fromstring(markup_in_utf8(answer.body, answer.content_type), etree.HTMLParser(encoding="utf-8"))
    if root is None:
        return []
    base = urls.resolve(answer.url, next((one.get("href", "") for one in root.iter("base")), ""))
    controls: dict[etree._Element, list[etree._Element]] = {form: [] for form in root.iter("form")}
    by_id = {form.get("id"): form for form in controls if form.get("id")}
    for control in root.iter(*_CONTROLS):
        owner = by_id.get(control.get("form"), next(control.iterancestors("form"), None))
        if owner is not None and control.get("disabled") is None:
            controls[owner].append(control)
    return [
        PageForm(
            urls.resolve(base, action) if (action := form.get("action", "").strip()) else answer.url,
            {name: _type_of(one) for one in own if (name := one.get("name"))},
            list(_presets(own)),
        )
        for form, own in controls.items()
    ]


def login_form(answer: Answer, names: Collection[str]) -> PageForm:
    """Return the form that has all these fields. Of several, it is the one that asks least, and so no sign-up form."""
    forms = forms_in(answer)
    if fitting := [form for form in forms if form.types.keys() >= set(names)]:
        return min(fitting, key=lambda form: sum(form.types[name] not in _TICKED for name in form.questions))
    if not forms:
        raise Failure("its page has no form")
    nearest = max(forms, key=lambda form: ("password" in form.types.values(), len(form.types.keys() & names)))
    lacking = next(name for name in names if name not in nearest.types)
    raise Failure(f'its form has no field "{lacking}", only {", ".join(sorted(nearest.questions)) or "hidden ones"}')


def _type_of(control: etree._Element) -> str:
    return control.get("type", "submit" if control.tag == "button" else "text").lower()


def _presets(controls: list[etree._Element]) -> Iterator[tuple[str, str]]:
    pressed = next((control for control in controls if _type_of(control) == "submit"), None)
    for control in controls:
        name, kind = control.get("name"), _type_of(control)
        if not name or (kind in _BUTTONS and control is not pressed):
            continue
        if control.tag == "select":
            options = control.findall(".//option[@selected]") or control.findall(".//option")[:1]
            yield from ((name, option.get("value", (option.text or "").strip())) for option in options)
        elif control.tag == "textarea":
            yield name, control.text or ""
        elif kind not in _TICKED:
            yield name, control.get("value", "")
        elif control.get("checked") is not None:
            yield name, control.get("value", "on")
