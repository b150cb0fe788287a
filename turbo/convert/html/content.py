"""What is left of a web page once it is cleaned, and before it is rendered."""

from typing import NamedTuple

from lxml import etree

from turbo.convert.html.offers import Offer


class Content(NamedTuple):
    """All that a page is made from. The zones are read from the trees alone."""

    roots: list[etree._Element]  # the body, or what `select` names
    title: str  # as one line
    base: str  # what its links are relative to
    offer: Offer  # as the page declares it, in parts that cleaning drops
    serialized: bytes  # all of the above; a name is found in it in a tenth of the time for a walk through the trees


def of_trees(roots: list[etree._Element], title: str, base: str, offer: Offer) -> Content:
    """Return the content that these cleaned trees are."""
    trees = (etree.tostring(root, encoding="utf-8", with_tail=False) for root in roots)
    heads = (part.encode(errors="replace") for part in (title, base, repr(offer)))
    return Content(roots, title, base, offer, b"\0".join([*heads, *trees]))
