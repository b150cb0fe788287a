"""Cookie and consent banners, told from a policy's own section on cookies."""

import re
from collections.abc import Iterator

from lxml import etree

_LONGEST = 2500  # characters; the settings of a known vendor may be longer

_BOXES = ("div", "section", "footer", "form", "p", "span")
_HINTS = (
    "ookie", "onsent", "gdpr", "GDPR", "onetrust", "didomi", "usercentrics", "cmp2", "cmpbox", "cc-window", "osano",
    "iubenda", "klaro",
)  # fmt: skip
_VENDOR = re.compile(
    r"(?:^|\s)(?:onetrust-(?:consent|banner|pc)-sdk|CybotCookiebotDialog|didomi-(?:host|notice)|usercentrics-root"
    r"|truste-consent-track|qc-cmp2-container|cmplz-cookiebanner|cc-window|cky-consent-container|osano-cm-window"
    r"|iubenda-cs-banner|cookie-law-info-bar|BorlabsCookieBox|cmpbox|klaro)(?:\s|$)"
)
_NAMED = re.compile(r"(?i)cookie|consent|gdpr")
_FLOATING = re.compile(r"(?i)banner|bar\b|pop-?up|modal|overlay|dialog|toast|position\s*:\s*(?:fixed|sticky)")
_TOPIC = re.compile(
    r"(?is)(?=.*\b(?:cookies?|consent|tracking)\b)"
    r"(?=.*\b(?:us(?:e|es|ing)|accept|agree|consent|allow|verwende|nutz|akzept|utili[sz]|us[ao]|acept|aceit|gebruik))"
)
_ANSWER = re.compile(
    r"(?i)\W*(?:i |alle |tout )?(?:accept|agree|allow|reject|decline|got it|ok\b|okay|understand|dismiss|close"
    r"|akzeptieren|zustimmen|einverstanden|j.accepte|acept|aceit|accett|akkoord)"
)


def banners(root: etree._Element, with_roles: list[etree._Element]) -> Iterator[etree._Element]:
    """`with_roles` holds at least the elements that have a role."""
    boxes = list(root.iterdescendants(*_BOXES))
    names = [f"{box.get('id', '')} {box.get('class', '')}" for box in boxes]
    all_names = " ".join(names)
    found = [
        box for hint in _HINTS if hint in all_names for box, name in zip(boxes, names, strict=True) if hint in name
    ]
    found += [one for one in with_roles if one.get("role") in ("dialog", "alertdialog", "region")]
    for element in dict.fromkeys([*found, *root.iterdescendants("dialog")]):
        if next(element.iter("main", "article"), None) is None and _is_banner(element):
            yield element


def _is_banner(element: etree._Element) -> bool:
    names = " ".join(element.get(name, "") for name in ("id", "class", "aria-label"))
    if _VENDOR.search(names):
        return True
    dialog = element.tag == "dialog" or element.get("role") in ("dialog", "alertdialog")
    if not dialog and (not _NAMED.search(names) or element.find(".//h1") is not None):
        return False
    words = " ".join(element.itertext())
    if len(" ".join(words.split())) > _LONGEST or not _TOPIC.match(words):
        return False
    if dialog:
        return True
    # A policy may give its own section such a name, but it has a heading there and asks for no answer.
    in_content = next(element.iterancestors("main", "article"), None) is not None
    has_heading = next(element.iter("h2", "h3", "h4"), None) is not None
    if in_content and has_heading:
        return False
    asks = any(
        _ANSWER.match("".join(one.itertext()) or one.get("value", "")) for one in element.iter("button", "a", "input")
    )
    return asks or (not has_heading and bool(_FLOATING.search(f"{names} {element.get('style', '')}")))
