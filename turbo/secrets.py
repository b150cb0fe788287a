"""`${NAME}` stays as written everywhere; only the command that needs its value reads the environment."""

import os
import re
from collections.abc import Iterable
from urllib.parse import quote, quote_plus

from turbo.errors import Failure

_NAME = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
_SHORTEST = 6  # masking a shorter value would garble ordinary words and numbers


def names_in(texts: Iterable[str]) -> list[str]:
    return [name for text in texts if "${" in text for name in _NAME.findall(text)]


def expand(text: str) -> str:
    def value(found: re.Match[str]) -> str:
        if not os.environ.get(found[1]):
            raise Failure(f"the environment variable {found[1]} is not set")
        return os.environ[found[1]]

    return _NAME.sub(value, text) if "${" in text else text


def mask(text: str, names: Iterable[str]) -> str:
    """Put `${NAME}` back wherever a server or a library repeats its value."""
    for name in names:
        value = os.environ.get(name, "")
        if len(value) >= _SHORTEST:
            for spelling in dict.fromkeys((value, quote(value), quote(value, safe=""), quote_plus(value))):
                text = text.replace(spelling, f"${{{name}}}")
    return text
