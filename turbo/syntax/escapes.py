"""Finding words in a text that may escape any of their characters, as URLs, HTML, JSON and scripts do.

The text is unescaped and then searched, which takes linear time however the escapes are mixed.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

MAX_LAYERS = 4  # a URL inside a URL, in JSON, in an attribute
_ESCAPE = re.compile(
    rb"""(?x)
      % (?: [0-9A-Fa-f]{2} | u[0-9A-Fa-f]{4} )
    | & (?: \#[0-9]{1,16};? | \#[Xx][0-9A-Fa-f]{1,16};? | [A-Za-z0-9]{2,32}; )
    | \\ (?: u[Dd][89ABab][0-9A-Fa-f]{2} \\u[Dd][C-Fc-f][0-9A-Fa-f]{2}  # the halves of one character
           | u[0-9A-Fa-f]{4} | u\{[0-9A-Fa-f]{1,5}\} | U000[0-9A-Fa-f]{5} | x[0-9A-Fa-f]{2} | [nrt] | [^0-9A-Za-z] )
    """
)
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}


class Match(NamedTuple):
    start: int
    end: int
    word: bytes


def readings(word: bytes) -> Iterator[bytes]:
    """Yield what `find` must look for, since it also unescapes what only looks like an escape in the word."""
    for _ in range(MAX_LAYERS + 1):
        yield _with_spaces(word)
        word = _unescaped(word)


def find(words: Collection[bytes], text: bytes, layers: int = MAX_LAYERS) -> list[Match]:
    """Return the places of the words, which come from `readings`. The places may overlap."""
    searched = _with_spaces(text)
    matches = [match for word in words for match in _occurrences(word, searched)]
    if layers and (plain := _unescaped(text)) != text and (deeper := find(words, plain, layers - 1)):
        place = _places_in(text)
        matches += [Match(place(start), place(end), word) for start, end, word in deeper]
    return matches


def _occurrences(word: bytes, text: bytes) -> Iterator[Match]:
    end = 0
    while (start := text.find(word, end)) >= 0:
        end = start + len(word)
        yield Match(start, end, word)


def _with_spaces(text: bytes) -> bytes:
    """A form writes a space as a plus, and a server reads a plus in a query as a space."""
    return text.replace(b"+", b" ")


def _unescaped(text: bytes) -> bytes:
    return _ESCAPE.sub(lambda escape: _meaning(escape[0]), text)


def _places_in(text: bytes) -> Callable[[int], int]:
    """Return a function that turns a place in the unescaped text into the place in the text."""
    ends, shifts = [0], [0]
    for escape in _ESCAPE.finditer(text):
        shifts.append(shifts[-1] + len(escape[0]) - len(_meaning(escape[0])))
        ends.append(escape.end() - shifts[-1])
    return lambda place: place + shifts[bisect_right(ends, place) - 1]


@lru_cache(maxsize=4096)
def _meaning(escape: bytes) -> bytes:
    """Return the byte that an escape stands for, or its character in UTF-8."""
    written = escape.decode("utf-8", "surrogateescape")
    if written.startswith("&"):
        from html import unescape

        return unescape(written).encode()
    if len(written) == 2:
        return _CONTROLS.get(written[1], written[1]).encode("utf-8", "surrogateescape")
    if len(written) == 3:
        return bytes.fromhex(written[1:])
    characters = "".join(chr(int(number, 16)) for number in re.findall("[0-9A-Fa-f]+", written))
    return characters.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()
