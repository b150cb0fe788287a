"""The values of Go's literals, arithmetic on them, and one spelling for each value."""

import operator
import re
from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction
from hashlib import blake2b
from typing import Any

Literal = bool | int | Fraction | bytes

_MOST_BITS = 4096
_MOST_BYTES = 1 << 20
MAX_LENGTH = 400
_ESCAPE = re.compile(rb"\\(?:([0-7]{3})|x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|(.))", re.S)
_CONTROLS = dict(zip(b"abfnrtv", b"\a\b\f\n\r\t\v", strict=True))
_HEX_FLOAT = re.compile(r"0x([0-9a-f]*)\.?([0-9a-f]*)p([-+]?\d{1,4})")
_OPERATORS: dict[str, Callable[[Any, Any], Literal]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "&^": lambda a, b: a & ~b,
    "&&": operator.and_,
    "||": operator.or_,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    # Go rounds towards zero, Python downwards.
    "/": lambda a, b: int(Fraction(a, b)) if isinstance(a + b, int) else a / b,
    "%": lambda a, b: a - b * int(Fraction(a, b)),
    "<<": lambda a, b: int(a) << int(b),
    ">>": lambda a, b: int(a) >> int(b),
}


def number(written: str) -> int | Fraction | None:
    digits = written.replace("_", "").lower()
    if len(digits) > MAX_LENGTH or re.search(r"^[\d.]+e[-+]?\d{5}", digits):
        return None
    value: int | Fraction
    try:
        if found := _HEX_FLOAT.fullmatch(digits):
            value = int(found[1] + found[2], 16) * Fraction(2) ** (int(found[3]) - 4 * len(found[2]))
        elif digits.isdigit():
            value = int(digits, 8 if digits.startswith("0") else 10)
        else:
            value = int(digits, 0) if digits[1:2] in "xob" else Fraction(digits)
    except ValueError:
        return None
    return value if _fits(value) else None


def string(written: str) -> bytes:
    inside = written[1:-1].encode()
    return inside.replace(b"\r", b"") if written.startswith("`") else _ESCAPE.sub(_unescaped, inside)


def rune(written: str) -> int:
    value = string(written)
    return value[0] if len(value) == 1 else ord(value.decode(errors="replace")[:1] or "\0")


def calculate(left: Literal | None, sign: str, right: Literal | None) -> Literal | None:
    """Return the result of one operation.

    It is None for an unknown operand, for what Go would refuse, and for a result too large to keep.
    """
    if left is None or right is None or isinstance(left, bytes) != isinstance(right, bytes):
        return None
    if sign == "<<" and not isinstance(right, bytes) and right > _MOST_BITS:
        return None
    try:
        value = _OPERATORS[sign](left, right)
    except (ArithmeticError, TypeError, ValueError):
        return None
    return value if _fits(value) else None


def spelled(value: Literal) -> str:
    if isinstance(value, bytes):
        return quoted(value)
    if isinstance(value, Fraction):
        decimal = Context(prec=80).divide(Decimal(value.numerator), Decimal(value.denominator))
        return f"{decimal:g}"
    return str(value).lower()


def quoted(value: bytes) -> str:
    """Return a string in quotes and on one line, so that every character can be seen."""
    inside = value.decode(errors="surrogateescape").replace("\\", "\\\\").replace('"', '\\"')
    if not inside.isprintable():
        inside = "".join(sign if sign.isprintable() else _escaped(sign) for sign in inside)
    return f'"{inside}"'


def shortened(code: str) -> str:
    """Cut long code and end it in a digest, so that an edit of the part left out still shows."""
    return code if len(code) <= MAX_LENGTH else f"{code[: MAX_LENGTH // 2]}… /* {digest(code)} */"


def digest(words: str) -> str:
    return blake2b(words.encode(), digest_size=4).hexdigest()


def _fits(value: Literal) -> bool:
    if isinstance(value, bytes):
        return len(value) <= _MOST_BYTES
    return max(value.numerator.bit_length(), value.denominator.bit_length()) <= _MOST_BITS


def _unescaped(escape: re.Match[bytes]) -> bytes:
    octal, byte, short, long, sign = escape.groups()
    if sign:
        return bytes([_CONTROLS.get(sign[0], sign[0])])
    if octal or byte:
        return bytes([int(octal, 8) % 256 if octal else int(byte, 16)])
    return chr(min(int(short or long, 16), 0x10FFFF)).encode(errors="replace")


def _escaped(sign: str) -> str:
    return f"\\x{ord(sign) - 0xDC00:02x}" if "\udc80" <= sign <= "\udcff" else repr(sign)[1:-1].replace("\\x", "\\u00")
