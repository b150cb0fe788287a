"""Cookie and consent banners, told from a policy's own section on cookies."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import compress, islice

from lxml import etree

_LONGEST = 2500  # characters; the settings of a known vendor may be longer
_LONGEST_UNNAMED = 600

_BOXES = ("div", "section", "footer", "form", "p", "span")
_HINTS = (
    "ookie", "onsent", "gdpr", "GDPR", "onetrust", "didomi", "usercentrics", "cmp2", "cmpbox", "cc-window", "osano",
    "iubenda", "klaro", "optanon", "cky-", "cli-modal", "tarteaucitron", "termly", "ccc-notify",
)  # fmt: skip
_VENDOR = (
    r"(?:^|\s)(?:onetrust-(?:consent|banner|pc)-sdk|CybotCookiebotDialog|didomi-(?:host|notice)|usercentrics-root"
    r"|truste-consent-track|qc-cmp2-container|cmplz-cookiebanner|cc-window|cky-(?:consent-container|modal)"
    r"|osano-cm-window|iubenda-cs-banner|cookie-law-info-(?:bar|again)|cli-modal|BorlabsCookieBox|cmpbox|klaro"
    r"|optanon-alert-box-wrapper|tarteaucitronRoot|fc-consent-root|termly-code-snippet-support"
    r"|ccc-notify)(?:\s|$)"
)
_NAMED = r"(?i)cookie|consent|gdpr|lgpd|privacy"
_FLOATING = (
    r"(?i)banner|(?<!side)bar\b|pop-?up|modal|overlay|dialog|toast|msg\b"
    r"|position\s*:\s*(?:fixed|sticky)|(?:^|\s)fixed\b"
)
_COOKIES = r"(?:cookie|ciastecz|çerez|eväste|\bkakor|куки|クッキー|쿠키)"
_USING = (
    r"(?:\b(?:us(?:e|ing)|accept|agree|consent|allow|store|verwende|nutz|akzept|utili[sz]|us[ao]|acept|aceit|gebruik"
    r"|korzyst|używa|bruger|använd|использ)|使用|사용)"
)
_TOPIC = (
    rf"(?is)(?=.*{_COOKIES})(?=.*{_USING})"
    r"|(?=.*\b(?:consent|privacy|tracking))(?=.*\b(?:partners|vendors|personali[sz]ed|advertising|analytics))"
)
_DECLARATION = rf"(?i){_USING}\S*(?: \S+){{0,2}} {_COOKIES}"
_AGREEMENT = (
    r"(?i)\W*(?:i |alle |tout )?(?:accept|agree|allow|reject|decline|got it|ok\b|okay|understand|akzeptieren|zustimmen"
    r"|einverstanden|verstanden|j.accepte|acept|aceit|entendi|accett|akkoord|rozumiem|akceptuj|хорошо|принять|同意)"
)


def banners(root: etree._Element, with_roles: list[etree._Element]) -> Iterator[etree._Element]:
    """`with_roles` holds at least the elements that have a role or a style."""
    found = _hinted_boxes(root)
    found += [
        one
        for one in with_roles
        if one.get("role") in ("dialog", "alertdialog", "region") or "fixed" in one.get("style", "")
    ]
    found += root.iterdescendants("dialog")
    agreeing = [one for one in root.iterdescendants("button") if re.match(_AGREEMENT, _text(one))]
    # The nearest box that says more than its buttons: it may have no name at all.
    on_topic = cache(_is_on_topic)
    around = [next(filter(on_topic, _near(button, root)), None) for button in agreeing]
    for element in dict.fromkeys([*found, *(box for box in around if box is not None)]):
        if next(element.iter("main", "article"), None) is None and _is_banner(element):
            yield element


def _hinted_boxes(root: etree._Element) -> list[etree._Element]:
    """Return the boxes whose id or class hints at consent. Each name is searched once, however many boxes have it."""
    boxes = list(root.iterdescendants(*_BOXES))
    names = [(box.get("id"), box.get("class")) for box in boxes]
    distinct = {name: f"{name[0] or ''} {name[1] or ''}" for name in set(names)}
    hints = list(filter(" ".join(distinct.values()).__contains__, _HINTS))
    hinted = {name for hint in hints for name, written in distinct.items() if hint in written}
    return list(compress(boxes, map(hinted.__contains__, names))) if hinted else []


def _near(button: etree._Element, root: etree._Element) -> Iterator[etree._Element]:
    for box in islice(button.iterancestors(), 4):
        if box is root or box.tag in ("main", "article"):
            return
        yield box


def _text(element: etree._Element) -> str:
    return " ".join(" ".join(islice(element.itertext(), _LONGEST)).split())


def _is_on_topic(element: etree._Element) -> bool:
    text = _text(element)
    if len(text) > _LONGEST:
        return False
    for control in element.iter("button"):  # "Accept all cookies" alone does not make its box a banner
        text = text.replace(_text(control), "", 1)
    return bool(re.match(_TOPIC, text))


def _is_banner(element: etree._Element) -> bool:
    labels = (element.get(name, "") for name in ("id", "class", "aria-label", "data-testid", "style"))
    names = " ".join([str(element.tag), *labels])
    if re.search(_VENDOR, names):
        return True
    if element.tag == "dialog" or element.get("role") in ("dialog", "alertdialog"):
        return len(text := _text(element)) <= _LONGEST and bool(re.match(_TOPIC, text))
    if element.find(".//h1") is not None or not _is_on_topic(element):
        return False
    named, floats = bool(re.search(_NAMED, names)), bool(re.search(_FLOATING, names))
    answers = _answers(element)
    agrees = any(re.match(_AGREEMENT, answer) for answer in answers)
    in_content = next(element.iterancestors("main", "article"), None) is not None
    if next(element.iter("h2", "h3", "h4"), None) is not None:
        # A policy may give its own section such a name, but that does not float, and seldom asks for an answer.
        return agrees and (floats or (named and not in_content))
    declares = bool(re.search(_DECLARATION, text := _text(element)))
    if named:
        closes = any(re.match(r"(?i)\W*(?:close|dismiss)", answer) for answer in answers)
        return agrees or (declares and (floats or closes))
    return agrees and (floats or (declares and not in_content and len(text) <= _LONGEST_UNNAMED))


def _answers(element: etree._Element) -> list[str]:
    """The words on its controls. A link that leads to another page is one only if it is as curt as a button."""
    found = []
    for control in element.iter("button", "a", "input"):
        text = _text(control) or control.get("value", "")
        if not re.match(r"/|http", control.get("href", "")) or len(text.split()) <= 2:
            found.append(text)
    return found
