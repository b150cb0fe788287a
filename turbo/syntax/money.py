"""Amounts of money as pages write them, such as "$1,299.00", "1.299,00 €" and "49 euro"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from turbo.syntax.numbers import in_western_digits

_SIGNS = "$€£¥￥₹₽₩₺₴₪₫฿₦₱₸﷼"
_CODES = (
    "USD|EUR|GBP|CHF|CAD|AUD|NZD|JPY|CNY|RMB|INR|BRL|MXN|ARS|CLP|COP|SEK|NOK|DKK|PLN|CZK|HUF|RON|BGN|RUB|BYN|UAH|TRY|TL"
    "|ZAR|AED|SAR|ILS|KRW|SGD|HKD|TWD|THB|IDR|MYR|VND|QAR|EGP|MAD|PKR|KWD|BHD|OMR|JOD|TND"
)
_ARABIC = r"(?:ر\.[سقع]|د\.[إاكبتمأ]|ج\.م|ريال|ریال|درهم|دينار|جنيه|تومان)(?![^\W\d])"
_IN_THOUSANDTHS = ("KWD", "BHD", "OMR", "JOD", "TND", "د.ك", "د.ب", "ر.ع", "د.أ", "د.ا", "د.ت")
_BEFORE = rf"(?:\b[A-Z]{{1,2}})?[{_SIGNS}]|\b(?:{_CODES}|{_ARABIC}|Rs\.?|Rp\.?|RM|[Kk]r\.?|Fr\.)"
_AFTER = (
    rf"[{_SIGNS}円元원]|(?:{_CODES}|[Ee]uros?|dollars?|kr|zł|Kč|Ft|lei|лв|руб|грн|đ)(?![^\W\d])|(?:б\.)?р\.|{_ARABIC}"
)
# Groups of three digits, then the cents, which a shop may raise: the page then reads "19^99".
_NUMBER = (
    r"(?:\d{1,3}(?:,\d\d){0,3}(?:[.,'٬٫ ]\d{3}){1,4}(?!\d)|\d{1,15}|(?<!\w)(?=\.\d\d(?![\d.])))"
    r"(?:(?:[.,٫]\^?|\^)\d\d?(?!\d))?"
)
_GAP = r"[\s\u200e\u200f]{0,2}"  # text that runs from right to left has marks of direction here
_NO_START = "[ a-jl-z]"  # most of any text, and quick to rule out
_AMOUNT = rf"(?!{_NO_START})(?:({_BEFORE}){_GAP}({_NUMBER})|(?<![\d.,])({_NUMBER})(?:[.,][-–])?{_GAP}({_AFTER}))"
_DIGIT = re.compile("[0-9٠-٩۰-۹]")
_MAY_NAME_CURRENCY = re.compile(f"[{_SIGNS}円元원đłčлругردجت]|[A-Z][A-Z]|[RKkF][sprt]|uro|dollar|lei")  # far quicker
_CENTS = r"(.*?)(?:(?:[.,]\^?|\^)(\d\d?))?"


class Amount(NamedTuple):
    number: str  # with a point before the cents, and no other mark
    currency: str  # as it is written
    start: int  # its place in the text
    stop: int

    @property
    def spelled(self) -> str:
        """The amount as a price is stored, such as "1299.00 €"."""
        return f"{self.number}{'' if '.' in self.number else '.00'} {self.currency}"


def first(text: str) -> Amount | None:
    """Return the first amount in a text, if there is one."""
    return next(amounts(text), None) if _DIGIT.search(text) and _MAY_NAME_CURRENCY.search(text) else None


def amounts(text: str) -> Iterator[Amount]:
    for found in re.finditer(_AMOUNT, text):
        written, currency = found[2] or found[3], found[1] or found[4]
        number = plain_number(written)
        if currency in _IN_THOUSANDTHS and re.search(r"[.٫]\d{3}$", written):
            number = f"{number[:-3]}.{number[-3:]}"
        yield Amount(number, currency, *found.span())


def plain_number(written: str) -> str:
    """Spell a price in one way, whichever separators it has for thousands and cents."""
    parts = re.fullmatch(_CENTS, in_western_digits(written), re.S)
    assert parts
    whole = re.sub(r"\D", "", parts[1]) or "0"
    return f"{whole}.{parts[2]:0<2}" if parts[2] else whole
