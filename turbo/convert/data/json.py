"""JSON, JSON Lines and JSONP, with numbers as written and every repeated key."""

import json
import re

from turbo.convert.data.tree import Node, object_of
from turbo.system.errors import Failure

_SPACE = re.compile(r"[ \t\r\n]*")
_CUT_TOKEN = re.compile(r'"(?>[^"\\]|\\.)*+\\?|\\?u[0-9a-fA-F]{0,4}|t|tru?|f|fa|fals?|n|nul?|[-.]|[eE][-+]?|')
_FIRST_MEMBER = re.compile(r'[\s\[]*+\{\s*+"[^"\n]*+"\s*+:')
_CALL = re.compile(
    r"""
    (?> \s | /\*.*?\*/ | //[^\n]*\n )*+                                   # comments, such as /**/
    (?: typeof\ [\w$.]++ \s*={2,3}\s* ['"]function['"] \s*&&\s* | [\w$.]++ \s*&&\s* )?   # a test that it exists
    [A-Za-z_$] [\w$.\[\]'"]*+ \s*+ \( \s*+ (?=[\[{])                     # the callback, as in show({"a": 1});
    """,
    re.VERBOSE | re.DOTALL,
)


def read_json(text: str, *, lines: bool = False) -> Node:
    """Read JSON. Several values, each on lines of its own, are a list. With `lines`, so is a single value."""
    try:
        values = _values(_without_callback(text))
    except json.JSONDecodeError as error:
        cause = "cut short" if _is_cut(error) else "broken"
        reason = error.msg.removesuffix(" at").removesuffix(" starting")
        place = f"line {error.lineno}, column {error.colno}"
        raise Failure(f"the JSON is {cause} at {place}: {reason[0].lower()}{reason[1:]}") from None
    return values if lines or len(values) > 1 else values[0]


def starts_as_json(head: str) -> bool:
    """Whether a text that opens with a bracket is JSON, whole or not, and no log line or footnote."""
    try:
        _values(head)
    except json.JSONDecodeError as error:
        return _is_cut(error) or (error.msg != "Extra data" and bool(_FIRST_MEMBER.match(head)))
    except RecursionError:
        pass
    return True


def opens_a_callback(head: str) -> bool:
    """Whether a text starts as JSONP does: with a call whose argument starts as JSON."""
    call = _CALL.match(head)
    return bool(call and (_FIRST_MEMBER.match(head, call.end()) or starts_as_json(_without_callback(head))))


def is_jsonp(text: str) -> bool:
    """Whether a whole text is one call with JSON in it, and so no program that merely starts like that."""
    try:
        read_json(text)
    except (Failure, RecursionError):
        return False
    return True


def _without_callback(text: str) -> str:
    """Return JSONP as its JSON. Spaces take the callback's place, so that an error names the right column."""
    call = _CALL.match(text)
    if not call:
        return text
    return re.sub(r".", " ", call[0]) + text[call.end() :].rstrip("; \t\r\n").removesuffix(")")


def _values(text: str) -> list[Node]:
    shapes: dict[tuple[str, ...], tuple[str, ...]] = {}
    decoder = json.JSONDecoder(
        object_pairs_hook=lambda pairs: object_of(pairs, shapes),
        parse_int=str.encode,
        parse_float=str.encode,
        parse_constant=str.encode,
        strict=False,
    )
    values: list[Node] = []
    start = _after_space(text, 0)
    while start < len(text) or not values:
        value, end = decoder.raw_decode(text, start)
        values.append(value)
        start = _after_space(text, end)
        if start < len(text) and not text[end:start].strip(" \t"):
            raise json.JSONDecodeError("Extra data", text, start)
    return values


def _after_space(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _is_cut(error: json.JSONDecodeError) -> bool:
    if error.msg.startswith("Unterminated"):
        return True
    return error.msg != "Extra data" and bool(_CUT_TOKEN.fullmatch(error.doc[error.pos :].rstrip()))
