"""TOML. The standard library's reader knows version 1.1 only from Python 3.15 on."""

import re
from datetime import date, time

import tomli

from turbo.convert.data.tree import MAX_DEPTH, Node, Object, too_deep
from turbo.system.errors import Failure

_KEY_PART = r"""(?:[\w-]++|"(?>[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+"""
# tomli needs time and memory in the square of a dotted key's length.
_DEEP_KEY = re.compile(rf"(?m)(?:^|[{{,])[ \t\[]*+(?:{_KEY_PART}){{{MAX_DEPTH}}}")


def read_toml(text: str) -> Node:
    text = re.sub(r"\r\n?", "\n", text)
    if _DEEP_KEY.search(text):
        raise too_deep()
    try:
        document = tomli.loads(text, parse_float=str.encode)
        if not document:
            raise Failure("the file holds no TOML keys")
        return _node(document)
    except ValueError as error:
        reason = str(error).replace("at end of document", f"at line {text.rstrip().count(chr(10)) + 1}")
        raise Failure(f"the TOML is broken or cut short: {reason}") from None


def _node(value: object) -> Node:
    if isinstance(value, dict):
        return Object(tuple(value), [_node(member) for member in value.values()])
    if isinstance(value, list):
        return [_node(element) for element in value]
    if isinstance(value, str | bytes | bool):
        return value
    return (value.isoformat().replace("+00:00", "Z") if isinstance(value, date | time) else str(value)).encode()
