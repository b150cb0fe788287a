"""The marks that a browser shows before the items of a list."""

import re

from turbo.convert.blocks import Attributes, Container
from turbo.convert.html.counters import Values
from turbo.convert.html.parser import Node
from turbo.convert.html.stylesheet import Sheet
from turbo.model.units import BULLET

_TYPES = {
    "lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A", "lower-roman": "i",
    "upper-roman": "I", "decimal": "1", "disc": BULLET, "circle": BULLET, "square": BULLET, "none": "none",
}  # fmt: skip
_TYPE = re.compile("|".join(_TYPES))
_STYLE = re.compile(r"list-style(?:-type)?\s*:([^;]*)")
# What the `content` of a mark is made of: a string, or a counter with its name, its joint and its type.
_CONTENT = re.compile(r"""(["'])(.*?)\1|counter(s?)\(\s*([\w-]+)(?:\s*,\s*["'](.*?)["'])?(?:\s*,\s*([\w-]+))?\s*\)""")
_NUMERALS = {
    "m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5,
    "iv": 4, "i": 1,
}  # fmt: skip
_LARGEST_ROMAN = 3999
_LONGEST_MARK = 40  # characters


class Numbering:
    """The count of one list, with its `start`, its direction and its type."""

    def __init__(self, node: Node, attributes: Attributes, sheet: Sheet) -> None:
        self._sheet, self._is_ordered = sheet, node.tag == "ol"
        self._is_styled = self._is_ordered or sheet.may_letter  # most lists are menus, not worth a look at the rules
        self._step = -1 if "reversed" in attributes and self._is_ordered else 1
        self._implied = 1 if self._step == 1 else sum(child.tag == "li" for child in node.iter())
        self._due = _number(attributes.get("start"), self._implied)
        self._type = self._type_of(node, attributes) or ("1" if self._is_ordered else BULLET)

    def next_item(self, item: Node, attributes: Attributes) -> Container:
        """Return the next item, with its mark.

        Only a number that does not follow from the item's place is compared, so an inserted item changes no other.
        """
        if not self._is_styled and self._type == BULLET:
            return Container(BULLET)
        number = _number(attributes.get("value"), self._due)
        renumbers = number != self._implied
        self._due = self._implied = number + self._step
        content, values = self._sheet.mark_of(item) if self._is_styled else ("", {})
        if mark := _counted(content, values | {"list-item": [number]}):
            return Container(mark[:_LONGEST_MARK], renumbers)
        kind = self._type_of(item, attributes) or self._type
        if kind in (BULLET, "none"):
            return Container("" if kind == "none" and self._is_ordered else BULLET)
        return Container(f"{_spelled(number, kind)}.", renumbers)

    def _type_of(self, node: Node, attributes: Attributes) -> str:
        inline = _STYLE.search(attributes.get("style") or "")
        style = inline[1] if inline else self._sheet.list_style_of(node) if self._is_styled else ""
        if found := _TYPE.findall(style):
            return _TYPES[min(found, key="none".__eq__)]  # beside a type, "none" is said of the image
        written = attributes.get("type") or ""
        return written if written in ("a", "A", "i", "I", "1") else ""


def _counted(content: str, values: Values) -> str:
    """Write a mark as its rule does. It has none if a counter is unknown, as one that a linked sheet counts is."""
    written = []
    for _, string, is_nested, name, joint, kind in _CONTENT.findall(content):
        if name and not any(values.get(name, ())):
            return ""
        numbers = values[name][0 if is_nested else -1 :] if name else []
        shown = joint.join(_spelled(number, _TYPES.get(kind, "1")) for number in numbers)
        written.append(shown or re.sub(r"\\[0-9a-fA-F]+ ?", " ", string))
    return " ".join("".join(written).split())


def _number(written: str | None, default: int) -> int:
    return int(written) if written and re.fullmatch(r"\s*-?[0-9]{1,9}\s*", written) else default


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
