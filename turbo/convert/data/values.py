"""How a name or a value is spelled on its one line."""

import re

from turbo.convert.data.tree import Scalar
from turbo.convert.text import lines, without

LINE_BREAK = " ↵ "

_CONSTANTS = {None: "null", True: "true", False: "false"}
_COMMON = r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?|true|false|null|NaN|-?Infinity|\[\]|\{\}|"
_YAML = (
    r"~|Null|NULL|True|TRUE|False|FALSE|[Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF|[-+]?\.(?:inf|Inf|INF|nan|NaN|NAN)"
    r"|[-+]?(?:0x[0-9a-fA-F_]++|0[ob][0-7_]++|\d[\d_]*+(?>:[0-5]?\d)*+(?:\.[\d_]*+)?)"
)
# The strings that need quotes to be told from another type, or from a string that was given quotes.
LITERAL = re.compile(f'"*+(?:{_COMMON})"*+', re.ASCII)
YAML_LITERAL = re.compile(f'"*+(?:{_YAML}|{_COMMON})"*+', re.ASCII)


def spelled(value: Scalar, patterns: tuple[str, ...] = ()) -> str:
    """Return the value on one line and without quotes, less the matches of `ignore_text`."""
    if not isinstance(value, str):
        value = value.decode() if isinstance(value, bytes) else _CONSTANTS[value]
    if value.isascii() and value.isprintable():
        return (without(patterns, value) if patterns else value).strip()
    return without(patterns, lines(value)).strip().replace("\t", " ").replace("\n", LINE_BREAK)
