"""Amounts of money as pages write them, such as "$1,299.00", "1.299,00 €" and "49 euro"."""

import re
from typing import NamedTuple

_SIGNS = "$€£¥￥₹₽₩₺₴₪₫฿₦₱₸"
_CODES = (
    "USD|EUR|GBP|CHF|CAD|AUD|NZD|JPY|CNY|RMB|INR|BRL|MXN|ARS|CLP|COP|SEK|NOK|DKK|PLN|CZK|HUF|RON|BGN|RUB|BYN|UAH|TRY|TL"
    "|ZAR|AED|SAR|ILS|KRW|SGD|HKD|TWD|THB|IDR|MYR|VND"
)
_BEFORE = rf"(?:\b[A-Z]{{1,2}})?[{_SIGNS}]|\b(?:{_CODES}|Rs\.?|Rp\.?|RM|[Kk]r\.?|Fr\.)"
_AFTER = rf"[{_SIGNS}円元원]|(?:{_CODES}|[Ee]uros?|dollars?|kr|zł|Kč|Ft|lei|лв|руб|грн|đ)(?![^\W\d])|(?:б\.)?р\."
# Groups of three digits, then the cents, which a shop may raise: the page then reads "19^99".
_NUMBER = r"(?:\d{1,3}(?:,\d\d){0,3}(?:[.,' ]\d{3}){1,4}(?!\d)|\d{1,15})(?:(?:[.,]\^?|\^)\d\d?(?!\d))?"
_AMOUNT = rf"({_BEFORE})\s?({_NUMBER})|(?<![\d.,])({_NUMBER})(?:[.,][-–])?\s?({_AFTER})"
_DIGIT = re.compile("[0-9]")
_MAY_NAME_CURRENCY = re.compile(f"[{_SIGNS}円元원đłčлруг]|[A-Z][A-Z]|[RKkF][sprt]|uro|dollar|lei")  # far quicker
_CENTS = r"(.*?)(?:(?:[.,]\^?|\^)(\d\d?))?"


class Amount(NamedTuple):
    number: str  # with a point before the cents, and no other mark
    currency: str  # as it is written
    start: int  # its place in the text
    stop: int


def first(text: str) -> Amount | None:
    """Return the first amount in a text, if there is one."""
    found = re.search(_AMOUNT, text) if _DIGIT.search(text) and _MAY_NAME_CURRENCY.search(text) else None
    if not found:
        return None
    return Amount(plain_number(found[2] or found[3]), found[1] or found[4], *found.span())


def plain_number(written: str) -> str:
    """Spell a price in one way, whichever separators it has for thousands and cents."""
    parts = re.fullmatch(_CENTS, written, re.S)
    assert parts
    whole = re.sub(r"\D", "", parts[1]) or "0"
    return f"{whole}.{parts[2]:0<2}" if parts[2] else whole
