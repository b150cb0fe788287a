"""Walls that ask something of the visitor, known by their structure: challenges, captchas, sign-in and consent."""

import re
from collections.abc import Iterable

from turbo.convert.body import Body
from turbo.convert.html.parser import Node, get
from turbo.convert.html.zones import consent
from turbo.convert.walls import addresses, phrases
from turbo.convert.walls.phrases import SMALL, TINY, WORDS
from turbo.convert.walls.view import Line, View, label_of

# Only what a challenge page alone loads: the same vendors' other scripts sit on ordinary pages too.
_CHALLENGE = r"""(?x)
    _cf_chl_opt | /orchestrate/(?:chl_page|jsch|managed) | cf-error-details | cf-browser-verification  # Cloudflare
  | captcha-delivery\.com/(?:[ci]\.js|captcha|interstitial)     # DataDome
  | (?<!\S)px-captcha(?!\S)                                     # PerimeterX
  | window\.gokuProps                                           # AWS WAF
  | _Incapsula_Resource\?(?!SWJIYLWA|SWKMTFSR)                # Imperva
  | sec-if-cpt-container | sec-cpt-if | bm-verify               # Akamai
  | anubis_challenge | /\.within\.website/x/cmd/anubis/
  | /\.well-known/(?:sgcaptcha|ddos-guard/js-challenge|vercel/security)
  | sucuri_cloudproxy_js | wsidchk | /errors/validateCaptcha | /checkcaptcha
"""
_CAPTCHA = r"(?i)captcha|cf-turnstile|geetest|altcha|arkoselabs"
_CHALLENGE_ADDRESS = r"\w*captcha|challenge|sorry|blocked|bot.?check|perfdrive|queue|waiting.?room"
_ACCOUNT_FIELD = r"(?i)e-?mail|user|login|identifier|account"
_SIGN_IN_HELP = r"(?i)passw|forgot|lost|reset|regist|account|sign|log.?in|help|privacy|terms|^/?\W*$"
_LONGEST_CONSENT = 400  # words; a privacy policy may have the same headline
_COOKIES = rf"(?i)consent|{consent.COOKIES}"
_AGREEMENT = rf"(?i)consent|{consent.AGREEING}"


def is_challenge(page: View) -> bool:
    """Whether a short page loads what only a vendor's challenge loads."""
    return page.words <= SMALL and bool(re.search(_CHALLENGE, _machinery(page.root)))


def is_captcha(page: View, body: Body) -> bool:
    """Whether a captcha is all that there is to fill in. A contact form has other fields beside it."""
    answers = [field for field in page.fields if re.search(_CAPTCHA, _attributes(field))]
    if page.all_words > SMALL or page.has("textarea"):
        return False
    text = " ".join([page.title, page.headline, *page.prose])
    only_asks = page.all_words <= TINY and bool(page.buttons) and not page.has_figures
    if only_asks and len(page.fields) <= 1 and not _asks_account(page) and re.search(WORDS["no_robot"], text):
        return True
    widgets = page.root.css(":is(div, img, iframe, altcha-widget):not([data-size=invisible])")
    shown = [one.tag for one in widgets if re.search(_CAPTCHA, _attributes(one))]
    if len(page.fields) == 1 and (answers or "img" in shown):
        return page.words <= 2 * TINY
    if page.fields or not shown:
        return False
    return only_asks or bool(re.search(WORDS["robot"], text)) or addresses.led_to(_CHALLENGE_ADDRESS, body)


def is_sign_in_redirect(page: View, body: Body) -> bool:
    """Whether a redirect led to a sign-in page. It takes two signs, since a page that has merely moved may show one."""
    if not addresses.was_redirected(body):
        return False
    is_named = addresses.led_to(phrases.LOGIN.address, body)
    is_titled = phrases.says(phrases.LOGIN.headline, page.title, page.headline)
    returns = addresses.promises_return(body)
    says_little = page.all_words <= TINY and not page.has_figures
    if _asks_password(page):
        return is_named or is_titled or returns or says_little
    if page.words > SMALL:
        return is_named and returns
    has_only_controls = says_little and bool(page.fields or page.buttons)
    return is_named + is_titled + returns + (_asks_account(page) or has_only_controls) >= 2


def is_sign_in_form(page: View) -> bool:
    """Whether a form for signing in is what the page is about, and no box beside its content."""
    if page.words > SMALL or not page.fields:
        return False
    if not _asks_password(page):  # it may come in a second step
        return _asks_account(page) and phrases.says(phrases.LOGIN.headline, page.title, page.headline)
    if phrases.says(f"{phrases.LOGIN.headline}|{phrases.LOGIN.vague}", page.title, page.headline):
        return True
    if page.words > TINY or page.has_figures:
        return False
    if any(re.match(phrases.LOGIN.sentence, sentence, re.I) for sentence in page.sentences):
        return True
    if page.headline and page.headline.casefold() in (label_of(button).casefold() for button in page.buttons):
        return True
    outside = [line for line in page.lines if not any(box.tag == "form" for box in line.block.around())]
    only_help = all(
        re.search(_SIGN_IN_HELP, get(link, "href")) or re.search(_SIGN_IN_HELP, label_of(link))
        for link in _links_in(outside)
    )
    # Some frameworks wrap the whole page in one form, whose paragraphs are then more than labels.
    only_labels = all(line.words <= 4 for line in page.lines)
    return only_help and only_labels and not any(line.words for line in outside)


def _asks_account(page: View) -> bool:
    return len(page.fields) == 1 and bool(re.search(_ACCOUNT_FIELD, _attributes(page.fields[0])))


def _asks_password(page: View) -> bool:
    return any(get(field, "type").lower() == "password" for field in page.fields)


def is_consent(page: View, body: Body) -> bool:
    """Whether asking for consent is all that the page does. A banner stands beside other content."""
    if addresses.led_to(phrases.CONSENT.address, body):
        return _offers_agreement(page) or addresses.promises_return(body)
    has_second_headline = any(line.block.level == 1 for line in page.lines)
    is_policy = re.search(WORDS["policy"], f"{page.title} {page.headline}") or page.headline.lower() == "cookies"
    if page.words > _LONGEST_CONSENT or has_second_headline or is_policy:
        return False
    if phrases.says(phrases.CONSENT.headline, page.title, page.headline):
        return _offers_agreement(page)
    if not page.all_words:
        return not page.has("img") and _offers_agreement(page)
    return len(page.buttons) > 1 and page.words <= SMALL and _is_all_about_cookies(page) and _offers_agreement(page)


def _offers_agreement(page: View) -> bool:
    answers = [*page.buttons, *_links_in(line for line in page.lines if line.linked <= 6)]
    if page.words <= TINY:
        answers += (one for banner in page.banners for one in banner.css("button, input, a"))
    return any(re.search(_AGREEMENT, f"{label_of(one)} {_attributes(one)}") for one in answers)


def _is_all_about_cookies(page: View) -> bool:
    on_topic = [line for line in page.lines if re.search(_COOKIES, line.text)]
    lists_links = page.all_words - page.words > 12
    if lists_links or not on_topic or on_topic[0] is not page.lines[0]:
        return False
    return len(on_topic) == len(page.prose) or bool(re.search(WORDS["privacy"], page.headline))


def _links_in(lines: Iterable[Line]) -> list[Node]:
    return [link for line in lines for link in line.links]


def _attributes(element: Node) -> str:
    return " ".join(get(element, name)[:200] for name in ("id", "class", "name", "type", "src", "autocomplete"))


def _machinery(root: Node) -> str:
    """Return what the page runs and loads. Its text is left out, since a manual may quote any of this."""
    places = {"id": "[id]", "src": "[src]", "action": "[action]", "content": "meta[http-equiv]"}
    values = [get(element, name) for name, selector in places.items() for element in root.css(selector)]
    return " ".join([*values, *(script.text() for script in root.css("script"))])
