"""The keys for what a plain GET does not reach: `post`, `login`, `browser`, `next` and `follow`."""

import json
import re
from typing import Any, cast

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from turbo.config import values
from turbo.config.values import Mistake, Reader
from turbo.model.settings import MAX_PARTS, Form, Login, Post
from turbo.syntax import urls

_JSON_LITERAL = r"true|false|null|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?"
_NEED_OUR_REQUEST = ("post", "login", "browser")  # the command of `via` asks in its own way


def _field_value(node: Node) -> str:
    """Return a field's value as it is written. Unlike other values, it may be empty."""
    return "" if isinstance(node, ScalarNode) and not node.value.strip() else values.text(node)


def _form(node: Node) -> Form:
    if not isinstance(node, MappingNode):
        raise Mistake(node, 'expected the fields by name, like {user: ada, password: "${PASSWORD}"}')
    return {name: values.each(_field_value)(value) for name, (_, value) in values.pairs(node).items()}


def _as_json(node: Node) -> str:
    """Write YAML as JSON. Only what JSON itself reads as a number, boolean or null becomes one, so `NO` stays text."""
    if isinstance(node, MappingNode):
        members = (f"{json.dumps(name)}: {_as_json(value)}" for name, (_, value) in values.pairs(node).items())
        return f"{{{', '.join(members)}}}"
    if isinstance(node, SequenceNode):
        return f"[{', '.join(map(_as_json, node.value))}]"
    if values.is_empty(node):
        return "null"
    is_quoted = bool(cast(ScalarNode, node).style)
    return node.value if not is_quoted and re.fullmatch(_JSON_LITERAL, node.value) else json.dumps(node.value)


def _json(node: Node) -> str:
    if not isinstance(node, ScalarNode):
        return _as_json(node)
    try:
        json.loads(values.text(node))
    except ValueError:
        raise Mistake(node, "this is no JSON; write it like {query: tea, page: 1}") from None
    return values.text(node)


def _media_type(node: Node) -> str:
    if not re.fullmatch(r"[\w.+-]+/[\w.+-]+(?:;[ -~]*)?", values.text(node), re.ASCII):
        raise Mistake(node, "this is no media type; write it like text/xml")
    return values.text(node)


def _post(node: Node) -> Post:
    readers: dict[str, Reader] = {"form": _form, "json": _json, "body": _field_value, "type": _media_type}
    post = values.section(node, readers) if isinstance(node, MappingNode) else {}
    if len(post.keys() - {"type"}) != 1:
        raise Mistake(node, "expected one of form, json and body to post, like {form: {query: tea}}")
    return cast(Post, post)


def written_login(node: Node) -> tuple[str, Form]:
    if not isinstance(node, MappingNode):
        raise Mistake(node, 'write it like {url: https://example.com/login, form: {password: "${PASSWORD}"}}')
    login = values.section(node, {"url": values.web_address, "form": _form}, required=("url", "form"))
    if not login["form"]:
        raise Mistake(node, 'the login\'s form has no fields; write them like {user: ada, password: "${PASSWORD}"}')
    if urls.login_of(login["url"]):
        raise Mistake(node, "the login's url holds a user's name; write that and the password under form")
    return login["url"], login["form"]


def _login(node: Node) -> Login:
    """Read a login without the values that stand in the file, since settings go into records.

    Only the site's form shows which field is the password, so a value stays only if it is a mere ${NAME}.
    """
    from turbo.syntax import secrets

    url, written = written_login(node)
    form = {name: texts if all(map(secrets.is_reference, texts)) else None for name, texts in written.items()}
    return {"url": url, "form": form}


def _flag_or_selector(node: Node) -> bool | str:
    if not isinstance(node, ScalarNode):
        raise Mistake(node, "expected true or one selector here; quote it if it starts with [")
    try:
        return values.flag(node)
    except Mistake:
        return values.text(node)


def _browser(node: Node) -> bool | str | dict[str, Any]:
    if isinstance(node, SequenceNode):
        raise Mistake(node, "expected true or one selector here, or {click: [a, b]}; quote it if it starts with [")
    if not isinstance(node, MappingNode):
        return _flag_or_selector(node)
    steps = values.section(node, {"click": values.each(values.text), "wait": values.text})
    return steps if steps.get("click") else steps.get("wait", True)


READERS: dict[str, Reader] = {
    "post": _post,
    "login": _login,
    "browser": _browser,
    "next": _flag_or_selector,
    "follow": values.each(values.text),
}


def settle(settings: dict[str, Any], node: Node, defaults: dict[str, Any], file: str) -> None:
    """Settle what these keys mean for the other settings of the track at `node`, which stands in `file`."""
    for key in ("browser", "next"):
        if settings.get(key) is False:
            del settings[key]
    if "via" in settings and (clash := next((key for key in _NEED_OUR_REQUEST if key in settings), None)):
        raise Mistake(node, f'"{clash}" cannot work with "via", whose command does its own asking; keep one')
    if "next" in settings and "max_pages" not in values.pairs(node):
        settings["max_pages"] = defaults.get("max_pages", MAX_PARTS)
    if "login" in settings and None in settings["login"]["form"].values():
        settings["login"] = settings["login"] | {"file": file}
