"""Numbers as people write them: `1299`, `$1,299.00`, `1.299,00 €`, `-4,5 %`."""

import re
from decimal import Decimal

_ARABIC = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹٫٬", "01234567890123456789.,")
_PLAIN = re.compile(r"[-+]?\d+(?:\.\d+)?(?:[eE][-+]?\d{1,3})?", re.ASCII)
_RATE = re.compile(r"(\d)[.,](\d{3})(?=\s?%)")
_NUMBER = re.compile(
    r"""
    (?P<minus> (?<!\w) [-−–] [^\w\s]? )?              # -5, -$5, but not A-5
    (?P<whole> [1-9]\d{0,2} (?P<mark>[.,'’\s]) (?:\d{2,3}(?P=mark))* \d{3} (?!\d)  # 1,299 or 1 299 000 or 1,29,000
             | \d+ | (?<!\w)(?=\.\d) )                 # 1299, or nothing as in .5
    (?: [.,] (?P<fraction>\d+) )?
    """,
    re.VERBOSE,
)


def in_western_digits(text: str) -> str:
    """Replace the digits and separators of Arabic script. Each sign keeps its place."""
    return text if text.isascii() else text.translate(_ARABIC)


def read(text: str) -> Decimal | None:
    """Return the one number in a text, or None if it has none or several.

    A bare `1.299` has a decimal point, as it has in JSON. Beside a currency or a unit, it is a thousand and more, but
    not in a rate such as `6.125%`.
    """
    text = in_western_digits(text.strip().strip('"'))
    if _PLAIN.fullmatch(text):
        return Decimal(text)
    found = list(_NUMBER.finditer(_RATE.sub(r"\1.\g<2>0", text[:200])))
    if len(found) != 1:
        return None
    sign, whole = "-" if found[0]["minus"] else "", re.sub(r"\D", "", found[0]["whole"])
    return Decimal(f"{sign}{whole or 0}.{found[0]['fraction'] or 0}")
