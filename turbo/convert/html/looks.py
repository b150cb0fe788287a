"""What an element's attributes say of its text, at a glance. Nearly every element is asked, so this is quick."""

import re
from typing import NamedTuple

from turbo.convert.blocks import Attributes
from turbo.convert.html.stylesheet import Sheet

_DOUBTFUL = frozenset({"hidden", "aria-hidden", "data-cfemail"})
_TELLING = _DOUBTFUL | {"id", "role", "style"}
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
        self._by_class: dict[str, Look | None] = {}

    def of(self, attributes: Attributes) -> Look | None:
        """Return an element's look, or None if there is nothing to it."""
        classes = attributes.get("class") or ""
        if classes not in self._by_class:
            self._by_class[classes] = self._of_classes(classes)
        look = self._by_class[classes]
        if _TELLING.isdisjoint(attributes):
            return look
        is_doubtful, is_struck, is_bold = look or (False, False, False)
        if attributes.get("id") in self._sheet.ids:
            is_doubtful, is_struck = True, is_struck or self._sheet.strikes(attributes)
        if style := (attributes.get("style") or "").lower():
            is_doubtful |= "none" in style or "hidden" in style
            is_struck |= "line-through" in style
            is_bold |= "weight" in style and bool(re.search(_BOLD_STYLE, style))
        is_doubtful |= attributes.get("role") in ("navigation", "search") or not _DOUBTFUL.isdisjoint(attributes)
        return Look(is_doubtful, is_struck, is_bold) if is_doubtful or is_struck or is_bold else None

    def _of_classes(self, classes: str) -> Look | None:
        has_rule = bool(self._sheet.classes) and not self._sheet.classes.isdisjoint(classes.split())
        is_struck = ("strike" in classes or "through" in classes) and bool(re.search(_STRIKING, classes))
        is_bold = "bold" in classes and bool(re.search(_BOLD_CLASS, classes))
        if not (has_rule or is_struck or is_bold):
            return None
        return Look(has_rule, is_struck or self._sheet.strikes({"class": classes}), is_bold)
