"""Content that is served in the guise of what cleaning drops."""

import re

from lxml import etree

_NOTE = r"(?i)note\b|admonition|callout|warning|caution|important|danger|\btip\b"


def place_streamed(root: etree._Element) -> None:
    """React sends the slow parts of a page last and hidden, and a script moves each to the mark that waits for it."""
    for mark in list(root.iter("template")):
        if re.fullmatch(r"(?a)[BP]:\w+", name := mark.get("id", "")):
            for part in mark.xpath("id($name)", name=f"S{name[1:]}"):
                if part.tag == "div" and part not in mark.iterancestors():
                    part.attrib.pop("hidden", "")
                    mark.addprevious(part)


def keep_notes(root: etree._Element) -> None:
    """Manuals put their footnotes and warnings into an `aside`, which makes no sidebar of them."""
    for aside in list(root.iter("aside")):
        if re.search(_NOTE, f"{aside.get('role', '')} {aside.get('class', '')}"):
            aside.tag = "div"


def keep_lazy_addresses(root: etree._Element) -> None:
    """A lazy image may have its address nowhere but in the `noscript` that follows it."""
    for fallback in root.iter("noscript"):
        lazy, real = fallback.getprevious(), fallback.find("img")
        if lazy is None or real is None or lazy.tag != "img" or lazy.get("alt") != real.get("alt"):
            continue
        if lazy.get("src", "data:").startswith("data:") and (address := real.get("src", "")).isprintable():
            lazy.set("src", address)
