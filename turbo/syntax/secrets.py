"""`${NAME}` stays as written everywhere; only the command that needs its value reads the environment."""

import math
import os
import re
from base64 import b64decode, b64encode, urlsafe_b64encode
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from urllib.parse import quote

from turbo.syntax import escapes, urls
from turbo.system.errors import Failure

_NAME = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
_SHORTEST = 6  # masking a shorter value would garble ordinary words and numbers
_AUTHORIZATION = re.compile(r"(?i)(?:basic|bearer|bot|oauth|[\w-]*(?:token|key)) +(\S+)")
_FIELD = re.compile(
    r"""(?x)
    (?: = | : (?! // | \d+/ ) | [ ] (?! [\w.-]+ = [^=] ) )  # after "sid=", "me:" or "Scheme ", but no host or port
    ["']? ( [^\s"';,&@]+ )
    """
)
_TOKEN = re.compile(
    r"""(?x)
    (?! / | https?:// )                        # a cookie may hold the address to return to, which pages must keep,
    (?: (?=.*\d) (?=.*[A-Za-z]) .{8,} | [\w-]{20,} )  # or a plain word, such as a language
    """
)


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


def mask(text: str, names: Collection[str], others: Mapping[str, str] | None = None) -> str:
    """Put `${NAME}` back wherever a server or a library repeats its value.

    `others` holds secrets that do not come from the environment, each with the name to show in its place.
    """
    if not names and not others:
        return text
    values = {**(others or {}), **{os.environ.get(name, ""): name for name in names}}
    name_of = {spelling: name for value, name in values.items() for spelling in _spellings(value)}
    data = _in_utf8(text)
    pieces, done = [], 0
    # One value may hold another, so the longest match at a place gives the name.
    for start, end, spelling in sorted(escapes.find(name_of, data), key=lambda match: (match.start, -match.end)):
        if start >= done:
            pieces += [data[done:start], _in_utf8(f"${{{name_of[spelling]}}}")]
        done = max(done, end)
    return b"".join([*pieces, data[done:]]).decode("utf-8", "surrogateescape") if pieces else text


def is_token(text: str) -> bool:
    """Say whether a text looks as if it were made at random, so that no page holds it by chance."""
    return bool(_TOKEN.fullmatch(text))


@lru_cache(maxsize=256)
def _spellings(value: str) -> frozenset[bytes]:
    """Return the bytes that give a value away, once their escapes are undone."""
    parts = [part for part in _parts(value) if len(part) >= _SHORTEST]
    forms = {form for part in parts for form in (*_encoded(part), *_in_base64(_in_utf8(part)))}
    return frozenset(reading for form in forms for reading in escapes.readings(form) if len(reading) >= _SHORTEST)


def _parts(value: str) -> Iterator[str]:
    """Yield a value, and each credential in it that a server may repeat alone."""
    yield value
    yield (value := value.strip())
    if header := _AUTHORIZATION.fullmatch(value):
        yield (value := header[1])
    with suppress(ValueError):
        if ":" in (login := b64decode(value, validate=True).decode()):
            yield login
            yield login.partition(":")[2]
    yield from filter(is_token, _FIELD.findall(value))


def _encoded(value: str) -> Iterator[bytes]:
    """Yield a value as it is, as a host name and as a cell of CSV, and as servers write it that expect Latin-1."""
    yield from map(_in_utf8, (value, value.lower(), value.replace('"', '""')))
    for codec in ("latin-1", "cp1252"):
        yield value.encode(codec, "xmlcharrefreplace")
        yield _in_utf8(value).decode(codec, "replace").encode()


def _in_base64(value: bytes) -> Iterator[bytes]:
    """Yield a value in Base64: alone, and as the letters that it decides at each offset in a longer text."""
    for encode in (b64encode, urlsafe_b64encode):
        yield encode(value)
        for offset in range(3):
            first, last = math.ceil(offset * 8 / 6), (offset + len(value)) * 8 // 6
            yield encode(bytes(offset) + value)[first:last]


def _in_utf8(text: str) -> bytes:
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:  # it holds half a character
        return text.encode("utf-8", "replace")
