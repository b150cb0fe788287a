"""`${NAME}` stays as written everywhere; only the command that needs its value reads the environment."""

import json
import os
import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from urllib.parse import quote, quote_plus, unquote

from turbo.syntax import urls
from turbo.system.errors import Failure

_NAME = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
_SHORTEST = 6  # masking a shorter value would garble ordinary words and numbers


def names_in(texts: Iterable[str]) -> list[str]:
    return [name for text in texts if "${" in text for name in _NAME.findall(text)]


def is_reference(text: str) -> bool:
    """Say whether the text is one ${NAME} and nothing else."""
    return bool(_NAME.fullmatch(text))


def expand(text: str, escape: Callable[[str], str] = str) -> str:
    """Put in the value of each ${NAME}, escaped for the place where it stands."""

    def value(found: re.Match[str]) -> str:
        if not os.environ.get(found[1]):
            raise Failure(f"the environment variable {found[1]} is not set")
        return escape(os.environ[found[1]])

    return _NAME.sub(value, text) if "${" in text else text


def expand_address(address: str) -> str:
    """Put in the value of each ${NAME} in an address.

    In a login it is quoted, or a password with `/` or `#` would end the host's name.
    """
    login = urls.login_of(address)
    quoted = expand(login, lambda value: quote(os.fsencode(value), safe=""))
    return expand(address.replace(login, quoted, 1))


def mask(text: str, names: Iterable[str], others: Mapping[str, str] | None = None) -> str:
    """Put `${NAME}` back wherever a server or a library repeats its value.

    `others` holds secrets that do not come from the environment, each with the name to show in its place.
    """
    values = {**(others or {}), **{os.environ.get(name, ""): name for name in names}}
    for value in sorted(values, key=len, reverse=True):  # one value may hold another
        if len(value) >= _SHORTEST:
            for spelling in _spellings(value):
                text = text.replace(spelling, f"${{{values[value]}}}")
    return text


@lru_cache(maxsize=256)
def _spellings(value: str) -> list[str]:
    """Return a value as it is, and as URLs, host names, JSON and HTML write it, the longest first."""
    from html import escape

    data, in_json = os.fsencode(value), json.dumps(value)[1:-1]
    signs = ("", "/", "!$&'()*+,/:;=?@", "!#$%&'()*+,/:;=?@[]")
    in_urls = (*(quote(data, safe) for safe in signs), quote_plus(data), unquote(value), value.lower())
    in_bodies = (in_json, in_json.replace("/", "\\/"), escape(value), escape(value, quote=False))
    spellings = dict.fromkeys((value, *in_urls, *in_bodies))
    return sorted((one for one in spellings if len(one) >= _SHORTEST), key=len, reverse=True)
