"""Content that is served in the guise of what cleaning drops."""

import re

from lxml import etree

from turbo.convert.html import substance
from turbo.convert.html.parser import writable

_NOTE = r"(?i)note\b|admonition|callout|warning|caution|important|danger|\btip\b"
DOCUMENT = r"(?i)\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|csv|txt|epub|zip|gz|ics)(?:$|[?#&])"
_VIEWER = r"(?i)/(?:embed|preview|pub|pubhtml|viewer)(?:$|[/?])"
_MUTE_CELLS = etree.XPath(
    "descendant::td[*][not(normalize-space()) or (.//svg and normalize-space() = normalize-space(.//svg))]"
)
_ICON_LABELS = etree.XPath(".//*/@aria-label | .//*[not(self::img)]/@title | .//svg/title/text()", smart_strings=False)
_ICON_SIGNS = {r"check|tick|\byes\b": "✓", r"\b(?:times|xmark|cross|close|minus|no|x)(?![\w-]*\d)\b": "✗"}
_MAYBE_STRUCK = etree.XPath("(.//@class | .//@style)[contains(., 'line-through') or contains(., 'strike')]/..")
_STRIKING_CLASS = r"(?:^|\s)(?:[\w-]*line-through|[\w-]*strike-?through|(?:[\w-]*(?:text|price)[-_]+)?strike)(?:\s|$)"
_LEAST_FALLBACK = 120  # bytes of text in a `noscript` that may be the page
_LONGEST_PLEA = 1000  # and in one that only asks for JavaScript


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


def keep_page_in_noscript(root: etree._Element) -> None:
    """Keep a `noscript` that says more than the rest of the page. Some forums serve their text nowhere else."""
    sizes = {one: substance.size(one) for one in root.iterdescendants("noscript")}
    long = {one: size for one, size in sizes.items() if size >= _LEAST_FALLBACK}
    rest = substance.size(root) - sum(sizes.values()) if long else 0
    for fallback, size in long.items():
        is_plea = size < _LONGEST_PLEA and "javascript" in "".join(fallback.itertext()).lower()
        if 2 * size > rest and not is_plea:
            fallback.tag = "div"


def name_icons(root: etree._Element) -> None:
    """Write out the icon that is all a cell holds, such as the tick in a table of plans, or that leads a list item."""
    for cell in _MUTE_CELLS(root) if substance.holds(root, "td") else ():
        if not any(image.get("alt") for image in cell.iter("img")) and not substance.holds(cell, "input", "button"):
            cell.text = writable(next(iter(_ICON_LABELS(cell)), "") or _sign_of(cell))
    for icon in root.iter("svg"):
        label = icon.get("aria-label") if icon.get("role") == "img" else None
        owner = next(icon.iterancestors("a", "button", "td", "li"), None) if label else None
        if label and owner is not None and owner.tag == "li":
            icon.tail = writable(f" {label} {icon.tail or ''}")


def _sign_of(cell: etree._Element) -> str:
    names = " ".join(icon.get("class", "") for icon in cell.iter("i", "svg", "span"))
    return next((sign for pattern, sign in _ICON_SIGNS.items() if re.search(pattern, names)), "")


def link_embedded(root: etree._Element) -> None:
    """Turn an embedded document into a link to it. Other frames are advertisements, counters and widgets."""
    for frame in list(root.iterdescendants("iframe", "object", "embed")):
        address = frame.get("data-src") or frame.get("src") or frame.get("data") or ""
        if re.search(DOCUMENT, address) or re.search(_VIEWER, address):
            label = frame.get("title", "").strip() or "Embedded document"
            hiding = {name: writable(frame.get(name, "")) for name in ("hidden", "style") if name in frame.attrib}
            frame.clear(keep_tail=True)
            frame.tag = "div"
            frame.attrib.update(hiding)
            etree.SubElement(frame, "a", href=writable(address)).text = writable(label)


def strike(element: etree._Element) -> None:
    """Put what an element holds into a `del`, as its style strikes it through."""
    struck = etree.Element("del")
    struck.text, element.text = writable(element.text or ""), None
    struck.extend(list(element))
    element.append(struck)


def strike_styled(root: etree._Element) -> None:
    """Strike through what an element's own style does, or a class such as "line-through"."""
    for element in _MAYBE_STRUCK(root):
        if "line-through" in element.get("style", "") or re.search(_STRIKING_CLASS, element.get("class", "")):
            strike(element)
