"""What an element's attributes say of its text, at a glance. Nearly every element is asked, so this is quick."""

import re
from typing import NamedTuple

from turbo.convert.blocks import Attributes
from turbo.convert.html.stylesheet import Sheet

_TELLING = frozenset({"hidden", "aria-hidden", "role", "style", "data-cfemail"})
_STRIKING = r"(?:^|\s)(?:[\w-]*line-through|[\w-]*strike-?through|(?:[\w-]*(?:text|price)[-_]+)?strike)(?:\s|$)"
_BOLD_CLASS = r"(?:^|\s)(?:font-|fw-|text-)?(?:semi|extra)?bold(?:\s|$)"
_BOLD_STYLE = r"font-weight\s*:\s*(?:bold|[6-9]00)"


class Look(NamedTuple):
    is_doubtful: bool  # it may be hidden, a menu or a masked address
    is_struck: bool
    is_bold: bool


class Looks:
    """The looks on one page. Many elements share a class, so each is read once."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._by_class: dict[str | None, Look | None] = {}

    def of(self, attributes: Attributes) -> Look | None:
        """Return an element's look, or None if there is nothing to it."""
        if not _TELLING.isdisjoint(attributes) or attributes.get("id") in self._sheet.ids:
            return self._read(attributes)
        classes = attributes.get("class")
        if classes not in self._by_class:
            self._by_class[classes] = self._read({"class": classes})
        return self._by_class[classes]

    def _read(self, attributes: Attributes) -> Look | None:
        classes, style = attributes.get("class") or "", (attributes.get("style") or "").lower()
        has_rule = attributes.get("id") in self._sheet.ids or not self._sheet.classes.isdisjoint(classes.split())
        is_doubtful = (
            has_rule
            or "none" in style
            or "hidden" in style
            or attributes.get("role") in ("navigation", "search")
            or "hidden" in attributes
            or "aria-hidden" in attributes
            or "data-cfemail" in attributes
        )
        is_struck = (
            "line-through" in style
            or (("strike" in classes or "through" in classes) and bool(re.search(_STRIKING, classes)))
            or (has_rule and self._sheet.strikes(attributes))
        )
        is_bold = bool(
            ("bold" in classes and re.search(_BOLD_CLASS, classes))
            or ("weight" in style and re.search(_BOLD_STYLE, style))
        )
        return Look(is_doubtful, is_struck, is_bold) if is_doubtful or is_struck or is_bold else None
