"""A job's secrets become `${NAME}`, and nothing else in it may read the environment."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import parse_qsl, unquote

from turbo.features.importers.jobs import Entry
from turbo.fetch.posts import FORM_TYPE
from turbo.syntax.media_types import media_type

Variable = Callable[[str, str], str]  # a word for its name and what it stands for → ${NAME}

_LOGIN = re.compile(r"(?<=://)([^/?#]*)@")
_PARAMETER = re.compile(r"(?<=[?&;])([^=&;?]+)=([^&]+)")
_SECRET_PARAMETER = re.compile(
    r"(?i)token|secret|passw|passphrase|credential|signature|sess(?:ion)?_?id|auth(?!or(?!iz))|jwt|hmac"
    r"|(?:api|access|private|app|client|license|subscription|user|feed)[_-]?key"
    r"|(?<![a-z])(?:key|pass|pwd?|sig|sid|session|code|appid|ticket|otp)(?![a-z])"
)
# Any header may carry a key, so only these are shown.
_OPEN_HEADER = re.compile(
    r"(?i)user-agent|accept(?:-language|-charset)?|content-type|cache-control|pragma|dnt|origin|referer"
    r"|x-requested-with|upgrade-insecure-requests|sec-(?:ch|fetch)-[\w-]+"
)


def address(url: str, variable: Variable) -> str:
    def login(found: re.Match[str]) -> str:
        if ":" not in found[1]:
            return variable("user", "the login in its address") + "@"
        return f"{variable('user', 'the user in its address')}:{variable('password', 'the password in its address')}@"

    def parameter(found: re.Match[str]) -> str:
        if not is_secret(found[1], found[2]):
            return found[0]
        return f"{found[1]}={variable(found[1], f'the parameter {found[1]} in its address')}"

    return _PARAMETER.sub(parameter, _LOGIN.sub(login, url.replace("${", "$%7B"), count=1))


def is_secret(name: str, value: str) -> bool:
    """Whether a named value looks secret, by its name or by an address inside it."""
    inner = unquote(value)
    names = [unquote(name), *(found[1] for found in _PARAMETER.finditer(inner))]
    return any(map(_SECRET_PARAMETER.search, names)) or bool(_LOGIN.search(inner))


def header(name: str, value: str, variable: Variable) -> str:
    if _OPEN_HEADER.fullmatch(name) and "${" not in value and not is_secret("", value):
        return value
    return variable(
        name, "its cookies, as name=value; name=value" if name.lower() == "cookie" else f"its {name} header"
    )


def post(body: str, content_type: str, variable: Variable) -> Entry:
    """Return the `post` that sends a body. A form and JSON keep their fields, so that only the secret ones go."""
    is_form_type = media_type(content_type) in ("", FORM_TYPE)
    typed = {"type": content_type} if content_type else {}
    if body.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return {"json": json.dumps(_hidden(json.loads(body), "", variable), ensure_ascii=False), **typed}
    elif body and is_form_type and not body.lstrip().startswith("<"):
        with suppress(ValueError):
            form: dict[str, list[str]] = {}
            for name, value in parse_qsl(body, keep_blank_values=True, strict_parsing=True, errors="strict"):
                form.setdefault(name, []).append(value)
            if "${" not in "".join(form):
                fields = {name: texts if texts[1:] else texts[0] for name, texts in form.items()}
                return {"form": _hidden(fields, "", variable)}
    return {"body": variable("body", "the body of its request") if _may_hold_secret(body) else body, **typed}


def shell_words(command: str, variable: Variable) -> list[str]:
    """Return the `via` that runs a command. It must hold {url}, which the shell takes for its own name."""
    has_login = re.search(r"(?<!\S)(?:-[upHb]|--user|--header|--cookie)", command)  # as curl and mysql take them
    if has_login or _may_hold_secret(command) or "{url}" in command:
        command = f'eval "{variable("command", "its command, which may hold a secret").replace("}", ":?}")}"'
    return ["sh", "-c", command, "{url}"]


def curl_words(method: str, body: str | None, content_type: str, variable: Variable) -> list[str]:
    """Return the `via` that sends a request. A body that may hold a secret is filled in by a shell."""
    curl = ["curl", "-fgsSL", "-X", method, *(["-H", f"Content-Type: {content_type}"] if content_type else [])]
    if body and (_may_hold_secret(body) or "{url}" in body):
        hidden = variable("body", "the body of its request").replace("}", ":?}")
        return ["sh", "-c", f'exec "$@" --data-raw "{hidden}"', "sh", *curl, "{url}"]
    return [*curl, *(["--data-raw", body] if body else []), "{url}"]


def _hidden(value: object, name: str, variable: Variable) -> object:
    """Return a form or JSON with a variable for each secret value. `name` is the path that leads to it."""
    if isinstance(value, dict):
        if "${" in "".join(value):
            raise ValueError("the name of a field would read the environment")
        return {key: _hidden(item, f"{name} {key}".strip(), variable) for key, item in value.items()}
    if isinstance(value, list):
        return [_hidden(item, name, variable) for item in value]
    if value in (None, "") or isinstance(value, bool) or not (is_secret(name, str(value)) or "${" in str(value)):
        return value
    return variable(name or "value", f"the field {name} of its request" if name else "a value of its request")


def _may_hold_secret(text: str) -> bool:
    return "${" in text or is_secret(text, text)
