"""Finding the login form in a page, and filling it in and submitting it as the HTML standard says."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple
from urllib.parse import urlencode

from selectolax.lexbor import LexborHTMLParser, LexborNode
from urllib3 import encode_multipart_formdata

from turbo.fetch.exchange import Answer, Payload
from turbo.fetch.posts import FORM_TYPE
from turbo.syntax import encoding, urls
from turbo.system.errors import Failure

Fields = list[tuple[str, str]]

_SUBMITS = ("submit", "image")
_BUTTONS = (*_SUBMITS, "button", "reset")
_TICKED = ("checkbox", "radio")
_END_TAG = re.compile(rb"(?i)</form\s*>")
_END_MARK = rb"\g<0><template turbo-form-end></template>"  # a template stays in its place, even in a table
_DISABLED = "[disabled], fieldset[disabled] > :not(legend), fieldset[disabled] > :not(legend:first-of-type) *"


class Submission(NamedTuple):
    url: str
    payload: Payload | None  # None for a GET


class PageForm(NamedTuple):
    """A form as a page offers it."""

    page: Answer
    element: LexborNode
    controls: list[LexborNode]  # those that are not disabled

    @property
    def types(self) -> dict[str, str]:
        """Return the type of each control, by its name."""
        return {name: _type_of(control) for control in self.controls if (name := _get(control, "name"))}

    @property
    def questions(self) -> set[str]:
        """Return the names of the visible fields. They identify the form when it comes again."""
        return {name for name, kind in self.types.items() if kind not in ("hidden", *_BUTTONS)}

    def submission(self, given: Fields) -> Submission:
        """Return the request that a browser makes once these fields are filled in."""
        button, codec = self._button(given), self._codec()
        action, method, enctype = (self._attribute(name, button) for name in ("action", "method", "enctype"))
        url = urls.resolve(base_of(self.element.parser, self.page.url), action) if action else self.page.url
        url = url.partition("#")[0]
        entries = [(_encoded(name, codec), _encoded(value, codec)) for name, value in self._entries(given, button)]
        if method.lower() != "post":
            return Submission(f"{url.partition('?')[0]}?{urlencode(entries)}", None)
        data, content_type = self._body(entries, enctype.lower())
        headers = {"Content-Type": content_type, "Origin": urls.origin_of(self.page.url), "Referer": self.page.url}
        return Submission(url, Payload(data, headers))

    def _button(self, given: Fields) -> LexborNode | None:
        """Return the button that the user names, or else the first, which Enter presses."""
        buttons = [control for control in self.controls if _type_of(control) in _SUBMITS]
        named = [button for button in buttons if _get(button, "name") in dict(given)]
        exact = [button for button in named if (_get(button, "name"), _get(button, "value")) in given]
        return next(iter(exact or named or buttons), None)

    def _attribute(self, name: str, button: LexborNode | None) -> str:
        """Return an attribute of the form, unless the button overrides it."""
        if button and f"form{name}" in button.attrs:
            return _get(button, f"form{name}").strip()
        return _get(self.element, name).strip()

    def _codec(self) -> str:
        from w3lib.encoding import resolve_encoding

        labels = _get(self.element, "accept-charset").replace(",", " ").split()
        own = "utf-8" if labels else encoding.name_of(self.page.body, self.page.content_type)
        codec = next(filter(None, map(resolve_encoding, labels)), own)
        return "utf-8" if codec.startswith(("utf", "replacement")) else codec

    def _entries(self, given: Fields, button: LexborNode | None) -> Iterator[tuple[str, str]]:
        """Yield what is sent, in the page's order. A given field takes the place of its first control."""
        waiting = dict(given)
        for control in self.controls:
            name, kind = _get(control, "name"), _type_of(control)
            is_pressed = button is not None and control.mem_id == button.mem_id
            if kind == "image" and is_pressed:
                yield from ((f"{name}.{axis}" if name else axis, "0") for axis in "xy")
            elif name in dict(given):
                if waiting.pop(name, None) is not None:
                    yield from (field for field in given if field[0] == name)
            elif kind == "hidden" and name.lower() == "_charset_":
                yield name, self._codec().upper().replace("CP125", "windows-125")
            elif name and (is_pressed or kind not in _BUTTONS):
                yield from ((name, value) for value in _presets(control))
            if direction := _get(control, "dirname"):
                yield direction, "ltr"

    def _body(self, entries: list[tuple[bytes, bytes]], enctype: str) -> tuple[bytes, str]:
        if enctype == "multipart/form-data":
            named = [(name.decode(self._codec(), "replace"), value) for name, value in entries]
            types = self.types
            return encode_multipart_formdata(
                [(name, ("", value) if types.get(name) == "file" else value) for name, value in named]
            )
        if enctype == "text/plain":
            return b"".join(b"%s=%s\r\n" % entry for entry in entries), enctype
        return urlencode(entries).encode(), FORM_TYPE


def tree_of(answer: Answer) -> LexborHTMLParser | None:
    """Return the answer as a browser parses it, with a mark at each form's end tag, or None if it is no web page."""
    if "html" not in (answer.content_type.lower() or "html"):
        return None
    return LexborHTMLParser(_END_TAG.sub(_END_MARK, encoding.markup_in_utf8(answer.body, answer.content_type)))


def base_of(tree: LexborHTMLParser, url: str) -> str:
    base = tree.css_first("base[href]")
    return urls.resolve(url, _get(base, "href")) if base else url


def forms_in(answer: Answer) -> list[PageForm]:
    tree = tree_of(answer) if b"<form" in answer.body.lower().replace(b"\0", b"") else None
    if tree is None:
        return []
    forms = {element.mem_id: PageForm(answer, element, []) for element in tree.css("form")}
    by_id = {_get(form.element, "id"): form for form in reversed(forms.values())}
    disabled = {node.mem_id for node in tree.css(_DISABLED)}
    # A control belongs to the form whose tags stand around it, even where broken markup puts it outside the element.
    open_form = None
    for node in tree.css("form, [turbo-form-end], input, select, textarea, button"):
        if node.tag in ("form", "template"):
            open_form = forms.get(node.mem_id)
        elif node.mem_id not in disabled:
            owner = by_id.get(_get(node, "form")) if _get(node, "form") else open_form
            if owner:
                owner.controls.append(node)
    return list(forms.values())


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


def _get(node: LexborNode, name: str) -> str:
    return node.attrs.sget(name, "")


def _type_of(control: LexborNode) -> str:
    written = _get(control, "type").lower()
    if control.tag == "button":
        return written if written in ("button", "reset") else "submit"
    return written or "text"


def _presets(control: LexborNode) -> list[str]:
    """Return the values that a control sends as it stands."""
    if control.tag == "textarea":
        return [control.text()]
    if control.tag == "select":
        return [
            _get(option, "value") if "value" in option.attrs else " ".join(option.text().split())
            for option in _chosen(control)
        ]
    if _type_of(control) not in _TICKED:
        return [_get(control, "value")]
    if "checked" not in control.attrs:
        return []
    return [_get(control, "value") if "value" in control.attrs else "on"]


def _chosen(select: LexborNode) -> list[LexborNode]:
    enabled = select.css("option:not([disabled], optgroup[disabled] > *)")
    chosen = select.css("option[selected]")
    if "multiple" not in select.attrs:
        chosen = chosen[-1:] or enabled[:1]
    return [option for option in chosen if any(option.mem_id == one.mem_id for one in enabled)]


def _encoded(text: str, codec: str) -> bytes:
    text = re.sub(r"\r\n?|\n", "\r\n", text)
    try:
        return text.encode(codec, "surrogateescape")  # a variable of the environment may hold any bytes
    except UnicodeEncodeError:
        return text.encode(codec, "xmlcharrefreplace")
