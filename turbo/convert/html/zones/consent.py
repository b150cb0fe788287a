"""Cookie and consent banners, told from a policy's own section on cookies."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from turbo.convert.blocks import Box
from turbo.convert.html import parser
from turbo.convert.html.zones.layout import Layout

_LONGEST = 2500  # characters; the settings of a known vendor may be longer
_LONGEST_UNNAMED = 600
_REACH = 5  # boxes around a button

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
COOKIES = r"(?:cookie|ciastecz|çerez|eväste|\bkakor|\bsüti|slapuk|kolači|piškot|куки|クッキー|쿠키)"
_USING = (
    r"(?:\b(?:us(?:e|ing)|accept|agree|consent|allow|store|verwende|nutz|akzept|utili[sz]|us[ao]|acept|aceit|gebruik"
    r"|korzyst|używa|bruger|använd|использ)|使用|사용)"
)
_TOPIC = (
    rf"(?is)(?=.*{COOKIES})(?=.*{_USING})"
    r"|(?=.*\b(?:consent|privacy|tracking))(?=.*\b(?:partners|vendors|personali[sz]ed|advertising|analytics))"
)
_DECLARATION = rf"(?i){_USING}\S*(?: \S+){{0,2}} {COOKIES}"
AGREEING = (
    r"(?:accept|agree|allow|akzept|zustimm|einverstanden|acept|aceit|accett|akkoord|akcept|zgadzam|godk[äe]n|godta"
    r"|hyväksy|souhlas|přijm|elfogad|kabul|принять|соглас|同意|接受|동의)"
)
_AGREEMENT = (
    rf"(?i)\W*(?:i |j.|alle |tout )?(?:{AGREEING}|reject|decline|got it|ok\b|okay|understand|verstanden|entendi"
    r"|rozumiem|хорошо)"
)


def banners(layout: Layout) -> Iterator[Box]:
    """Yield the banners among a page's boxes."""
    found = [box for box in layout.called(_HINTS) if box.tag in _BOXES] + layout.tagged("dialog")
    found += [box for box in layout.with_role if box.get("role") in ("dialog", "alertdialog", "region")]
    found += [box for box in layout.boxes if "style" in box.attributes and "fixed" in box.get("style")]
    for block in layout.blocks:
        if block.kind == "control" and re.match(_AGREEMENT, block.text):
            # The nearest box that says more than its buttons: it may have no name at all.
            near = takewhile(lambda box: box.tag not in ("main", "article"), islice(block.around(), _REACH))
            found += islice((box for box in near if _is_on_topic(box, layout)), 1)
    for box in dict.fromkeys(found):
        if not layout.holds(box, "main", "article") and _is_banner(box, layout):
            yield box


def _text(box: Box, layout: Layout) -> str:
    """Return what a box says, unless that is too long for a banner. "Accept all cookies" alone makes no banner."""
    blocks = layout.blocks_in(box) if layout.size(box) <= 3 * _LONGEST else ()
    words = " ".join(block.text for block in blocks if block.kind != "control")
    return words if len(words) <= _LONGEST else ""


def _is_on_topic(box: Box, layout: Layout) -> bool:
    return bool(re.match(_TOPIC, _text(box, layout)))


def _is_banner(box: Box, layout: Layout) -> bool:
    names = " ".join([box.tag, *map(box.get, ("id", "class", "aria-label", "data-testid", "style"))])
    if re.search(_VENDOR, names):
        return True
    if box.tag == "dialog" or box.get("role") in ("dialog", "alertdialog"):
        text = _text(box, layout)
        return bool(text and re.match(_TOPIC, " ".join([text, *_answers(box)])))
    if layout.holds(box, "h1") or not _is_on_topic(box, layout):
        return False
    named, floats = bool(re.search(_NAMED, names)), bool(re.search(_FLOATING, names))
    answers = list(_answers(box))
    agrees = any(re.match(_AGREEMENT, answer) for answer in answers)
    in_content = any(outer.tag in ("main", "article") for outer in box.outwards())
    if layout.holds(box, "h2", "h3", "h4"):
        # A policy may give its own section such a name, but that does not float, and seldom asks for an answer.
        return agrees and (floats or (named and not in_content))
    declares = bool(re.search(_DECLARATION, text := _text(box, layout)))
    if named:
        closes = any(re.match(r"(?i)\W*(?:close|dismiss)", answer) for answer in answers)
        return agrees or (declares and (floats or closes))
    return agrees and (floats or (declares and not in_content and len(text) <= _LONGEST_UNNAMED))


def _answers(box: Box) -> Iterator[str]:
    """Yield the words on its controls. A link to another page is one only if it is as curt as a button."""
    for control in box.node.css("button, a, input") if box.node else ():
        words = " ".join(control.text(separator=" ").split()) or parser.get(control, "value")
        if not re.match(r"/|http", parser.get(control, "href")) or len(words.split()) <= 2:
            yield words
