"""What a DOCX paragraph is: a heading, a list item, a quote or code, and how its runs look. Styles decide."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from turbo.convert.documents.flow import heading, number

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_BODY_TEXT = 9  # the outline level of what is no heading
# Built-in styles are stored under their English names in every language.
_TAGS = {
    "title": "h1",
    "quote": "blockquote",
    "intense quote": "blockquote",
    "block text": "blockquote",
    "html preformatted": "pre",
    "source code": "pre",
}


class Role(NamedTuple):
    tag: str
    depth: int = 0
    item_of: str = ""


def value(element: etree._Element | None, *path: str) -> str | None:
    """Return the `w:val` of the descendant at this path."""
    for name in path:
        element = None if element is None else next(element.iterchildren(W + name), None)
    return None if element is None else element.get(W + "val")


def is_set(switch: etree._Element) -> bool:
    return switch.get(W + "val") not in ("0", "false", "off")


class Styles:
    """python-docx searches all styles anew for each paragraph, so they are indexed here once."""

    def __init__(self, styles: etree._Element, numbering: etree._Element) -> None:
        self._styles = {style.get(W + "styleId", ""): style for style in styles.iterchildren(W + "style")}
        self._levels = dict(_levels(numbering))

    def role(self, paragraph: etree._Element) -> Role:
        styles = self._chain(value(paragraph, "pPr", "pStyle"))

        def inherited(*path: str) -> str | None:
            values = (value(owner, "pPr", *path) for owner in (paragraph, *styles))
            return next((found for found in values if found is not None), None)

        names = [(value(style, "name") or "").lower() for style in styles]
        built_in = re.fullmatch("heading ([1-9])", names[0]) if names else None
        level = number(inherited("outlineLvl"), int(built_in[1]) - 1 if built_in else _BODY_TEXT)
        if level < _BODY_TEXT:
            return Role(heading(level + 1))
        if list_id := number(inherited("numPr", "numId"), 0):
            depth = number(inherited("numPr", "ilvl"), 0)
            return Role("p", depth + 1, _list_tag(self._levels.get((list_id, depth))))
        return Role(_TAGS.get(names[0], "p") if names else "p")

    def is_on(self, paragraph: etree._Element, run: etree._Element | None, name: str) -> bool:
        """Whether a run has a look, such as `b`: by itself, by its own style or by its paragraph's."""
        styles = self._chain(value(run, "rPr", "rStyle")) + self._chain(value(paragraph, "pPr", "pStyle"))
        for owner in (run, *styles):
            if owner is not None and (switch := owner.find(f"{W}rPr/{W}{name}")) is not None:
                return is_set(switch)
        return False

    def _chain(self, name: str | None) -> list[etree._Element]:
        chain: dict[str, etree._Element] = {}
        while name is not None and name in self._styles and name not in chain:
            chain[name] = self._styles[name]
            name = value(chain[name], "basedOn")
        return list(chain.values())


def _levels(numbering: etree._Element) -> Iterator[tuple[tuple[int, int], etree._Element]]:
    """Yield each level of each list, under the numbers of both. A later one overrides an earlier one."""
    shapes = {shape.get(W + "abstractNumId"): shape for shape in numbering.iterchildren(W + "abstractNum")}
    named = {name: shape for shape in shapes.values() if (name := value(shape, "styleLink"))}
    for listing in numbering.iterchildren(W + "num"):
        shape = shapes.get(value(listing, "abstractNumId"), listing)
        shape = named.get(value(shape, "numStyleLink") or "", shape)
        for level in (*shape.iter(W + "lvl"), *listing.iter(W + "lvl")):
            yield (number(listing.get(W + "numId"), 0), number(level.get(W + "ilvl"), 0)), level


def _list_tag(level: etree._Element | None) -> str:
    """Return "ul" or "ol" for a list's level, or "" for one that shows no mark.

    The paragraphs of such a level go on with the item before them.
    """
    if level is None:
        return "ul"
    if value(level, "numFmt") == "none" or value(level, "lvlText") == " ":
        return ""
    return "ul" if value(level, "numFmt") == "bullet" else "ol"
