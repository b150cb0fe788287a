"""The numbers that a browser shows before the items of a list."""

import re

from lxml import etree

_TYPES = {
    "lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A", "lower-roman": "i",
    "upper-roman": "I", "decimal": "1",
}  # fmt: skip
_STYLE = re.compile(rf"list-style(?:-type)?\s*:\s*({'|'.join(_TYPES)})")
_NUMERALS = {
    "m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5,
    "iv": 4, "i": 1,
}  # fmt: skip
_LARGEST_ROMAN = 3999
_LARGEST_MARK = 999_999_999  # in Markdown


class Bullets:
    """A list without numbers."""

    def next_item(self, _item: etree._Element) -> tuple[str, str, str]:
        return "- ", "", ""


BULLETS = Bullets()


class Numbering:
    """The count of one ordered list, with its `start`, `reversed` and `type`."""

    def __init__(self, element: etree._Element) -> None:
        self.step = 1 if element.get("reversed") is None else -1
        self.implied = 1 if self.step == 1 else len(element.findall("li"))
        self.due = _number(element.get("start"), self.implied)
        self.type = _type_of(element) or "1"

    def next_item(self, item: etree._Element) -> tuple[str, str, str]:
        """Return the item's mark in Markdown, its label where no mark can show it, and the number that it states.

        A number is stated where it does not follow from the item's place. Only such a one is compared,
        so an inserted item changes no other.
        """
        number = _number(item.get("value"), self.due)
        shown = f"{_spelled(number, _type_of(item) or self.type)}. "
        stated = shown if number != self.implied else ""
        self.due = self.implied = number + self.step
        return (shown, "", stated) if shown[0].isdigit() and number <= _LARGEST_MARK else ("- ", shown, stated)


def _number(written: str | None, default: int) -> int:
    return int(written) if written and re.fullmatch(r"\s*-?[0-9]{1,9}\s*", written) else default


def _type_of(element: etree._Element) -> str | None:
    styled = _STYLE.search(element.get("style", ""))
    return _TYPES[styled[1]] if styled else element.get("type")


def _spelled(number: int, kind: str) -> str:
    letters = ""
    if kind in ("a", "A"):
        rest = number
        while rest > 0:
            rest, letter = divmod(rest - 1, 26)
            letters = chr(ord("a") + letter) + letters
    elif kind in ("i", "I") and 0 < number <= _LARGEST_ROMAN:
        rest = number
        for numeral, worth in _NUMERALS.items():
            count, rest = divmod(rest, worth)
            letters += numeral * count
    return (letters.upper() if kind.isupper() else letters) or str(number)
