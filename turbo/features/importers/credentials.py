"""A job's secrets become `${NAME}`, and nothing else in it may read the environment."""

import re
from collections.abc import Callable
from urllib.parse import unquote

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
    """An address inside a parameter may have secrets of its own."""
    inner = unquote(value)
    names = [unquote(name), *(found[1] for found in _PARAMETER.finditer(inner))]
    return any(map(_SECRET_PARAMETER.search, names)) or bool(_LOGIN.search(inner))


def header(name: str, value: str, variable: Variable) -> str:
    if _OPEN_HEADER.fullmatch(name) and "${" not in value and not is_secret("", value):
        return value
    return variable(name, "its cookies, as name=value; name=value" if name == "Cookie" else f"its {name} header")
