"""What is worth keeping wherever it stands: the headline, a price, a table, the page's date and real paragraphs."""

import re

from lxml import etree

from turbo.syntax import datelines, money

PARAGRAPH = 80  # bytes of text, links and white space aside; in bytes, so that a Chinese sign counts for more
BUY_BUTTON = "data-turbo-buy"  # the attribute that marks what is left of one
CHECK_BOX = "data-turbo-box"  # likewise; its value is "ticked" or empty

_DEEPEST = 4
_DIGIT = re.compile("[0-9]")
_SPACE = b" \t\r\n"
_MARKED = etree.XPath(f"boolean(.//tr[*[2]] | .//*[@{BUY_BUTTON}])")
_UNLINKED = etree.XPath(".//text()[normalize-space()][not(ancestor::a)]", smart_strings=False)


def size(element: etree._Element) -> int:
    """Count the bytes of an element's text, white space aside."""
    return len(etree.tostring(element, method="text", encoding="utf-8", with_tail=False).translate(None, _SPACE))


def size_of_text(text: str) -> int:
    """Count the bytes of a text, white space aside."""
    return len(text.encode(errors="replace").translate(None, _SPACE))


def holds(element: etree._Element, *names: str) -> bool:
    """Whether the element has one of these tags, or holds an element that has."""
    return next(element.iter(*names), None) is not None


def not_deeply_nested(elements: list[etree._Element]) -> list[etree._Element]:
    """Leave out the elements that lie within several of the others. To weigh each would take quadratic time."""
    if len(elements) <= _DEEPEST:
        return elements
    among = set(elements)
    return [one for one in elements if len(among.intersection(one.iterancestors())) < _DEEPEST]


def has_paragraph(element: etree._Element) -> bool:
    """Whether the element holds a real paragraph, which need not be marked as one."""
    return _has_paragraph(element, _UNLINKED(element))


def is_in(element: etree._Element) -> bool:
    """Whether an element holds more than scraps."""
    if holds(element, "h1", "main", "pre") or _MARKED(element):
        return True
    pieces = _UNLINKED(element)
    if _has_paragraph(element, pieces):
        return True
    lines = [" ".join(piece.split()) for piece in pieces]
    # Markup often parts a figure from its label or its currency.
    figures = [at for at, line in enumerate(lines) if _DIGIT.search(line)]
    return any(
        datelines.is_dateline(" ".join(lines[max(at - 1, 0) : at + 1]))
        or _has_price(" ".join(lines[max(at - 1, 0) : at + 2]))
        for at in figures
    )


def _has_paragraph(element: etree._Element, pieces: list[str]) -> bool:
    if any(len(piece) * 3 >= PARAGRAPH and size_of_text(piece) >= PARAGRAPH for piece in pieces):
        return True
    marked_up = ((size(p), p) for p in element.iter("p") if len(p))
    return any(own >= PARAGRAPH and 3 * sum(map(size, p.iter("a"))) <= 2 * own for own, p in marked_up)


def _has_price(text: str) -> bool:
    amount = money.first(text)
    return amount is not None and bool(amount.number.strip("0."))  # an empty cart shows a price too
