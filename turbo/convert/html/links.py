"""The addresses of links and images: absolute, harmless, and the same for every visitor."""

import re
from functools import lru_cache

from lxml import etree

from turbo.convert.html import parameters, rescue, substance
from turbo.convert.html.parser import writable
from turbo.syntax import urls

_SCHEME = re.compile(r"(?i)([a-z][a-z0-9+.-]*):")
_SIMPLE = re.compile(
    r"(?a)(?:https?://[a-z0-9.-]++(?::\d+)?|(?=/[^/]))(?>/[\w%~+,:=@()-][\w%~+,:=@().-]*+)*+/?"
    r"(?:\?[\w%~+,:=&/.-]+)?(?:#[\w%.:-]+)?|#[\w%.:-]+"
)
_HARMLESS = {"http", "https", "ftp", "ftps", "mailto", "tel", "sms", "magnet", "gemini", "xmpp", "irc", "ircs"}
_LAZY = (
    "data-src", "data-lazy-src", "data-original", "data-lazy", "data-echo", "data-orig-src", "data-cfsrc",
    "data-lazyload", "data-actualsrc", "data-delayed-url", "data-pagespeed-lazy-src", "nitro-lazy-src", "data-srcset",
    "data-lazy-srcset",
)  # fmt: skip
_CONTROLLING = ("data-toggle", "data-bs-toggle", "aria-controls")
_PERMALINK_SIGNS = {"¶", "#", "🔗", "\uf0c1"}
_PROTECTED = "/cdn-cgi/l/email-protection"


def unmask_addresses(root: etree._Element) -> None:
    """Write out the e-mail addresses that Cloudflare has masked in the text."""
    for element in root.xpath("descendant-or-self::*/@data-cfemail/.."):
        if address := _unprotected(element.get("data-cfemail")):
            element.clear(keep_tail=True)
            element.tag, element.text = "span", address


def settle(root: etree._Element, base: str, quiet: bool) -> None:
    """Give each link and each image with an alt text its address."""
    for link in root.iter("a"):
        href = link.get("href")
        if href is None:
            continue
        if "#" in href and len(link) == 0 and (link.text or "").strip() in _PERMALINK_SIGNS:
            link.text = None
        if not (link.text or "").strip() and _is_mute_download(link, href):
            link.text = writable(link.get("aria-label") or link.get("title") or "Download")
        if quiet and href.startswith("#") and any(link.get(name) for name in _CONTROLLING):
            link.set("href", "")  # it opens a panel, whose id is often made anew for each answer
            continue
        if quiet and _PROTECTED in href and (address := _unprotected(href.partition("#")[2])):
            href = f"mailto:{address}"
        link.set("href", _target(base, href, quiet))
    for image in root.iter("img"):
        if image.get("alt"):
            source = _target(base, written, quiet) if (written := _source(image, quiet)) else ""
            image.set("src", parameters.settled(source, image=True) if quiet else source)


def _is_mute_download(link: etree._Element, href: str) -> bool:
    """Whether a link leads to a document, but has no words that would keep it on the page."""
    if not re.search(rescue.DOCUMENT, href) or substance.size(link):
        return False
    return not any(image.get("alt", "").strip() for image in link.iter("img"))


@lru_cache(maxsize=1024)
def _target(base: str, reference: str, quiet: bool) -> str:
    if _SIMPLE.fullmatch(reference) and urls.is_web(base):  # most are, and parsing is slow
        url = _start(base, reference[0]) + reference
    else:
        url = urls.resolve(base, reference)
        if (scheme := _SCHEME.match(url)) and scheme[1].lower() not in _HARMLESS:
            return ""
    url = parameters.settled(url) if quiet else url
    return url if url.isascii() else writable(url)


@lru_cache(maxsize=3)
def _start(base: str, sign: str) -> str:
    """What a reference that begins with this sign takes from the base."""
    return "" if sign == "h" else urls.resolve(base, f"{sign}a")[:-2]


def _source(image: etree._Element, quiet: bool) -> str:
    """Until a script loads it, a lazy image shows a placeholder and keeps its address elsewhere."""
    for name in (*(_LAZY if quiet else ()), "src", "srcset"):
        value = image.get(name, "").strip()
        if value and not value.startswith("data:"):
            return value.split()[0].rstrip(",") if name.endswith("srcset") else value
    return ""


def _unprotected(code: str) -> str:
    """Cloudflare masks an e-mail address with a new random byte, written first, in every answer."""
    try:
        key, *masked = bytes.fromhex(code)
    except ValueError:
        return ""
    return writable(bytes(byte ^ key for byte in masked).decode("utf-8", "replace"))
