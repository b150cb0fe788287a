"""The addresses of links, images and embedded documents: absolute, harmless, and the same for every visitor."""

import re

from turbo.convert import text
from turbo.convert.blocks import Attributes
from turbo.convert.html import parameters, parser
from turbo.convert.html.parser import Node
from turbo.syntax import urls

DOCUMENT = re.compile(r"(?i)\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|csv|txt|epub|zip|gz|ics)(?:$|[?#&])")
IMAGE = re.compile(r"(?i)\.(?:jpe?g|png|webp|gif|avif)(?:$|[?#])")

_VIEWER = r"(?i)/(?:embed|preview|pub|pubhtml|viewer)(?:$|[/?])"
_SCHEME = re.compile(r"(?i)([a-z][a-z0-9+.-]*):")
# A reference that needs no quoting, and whose path has no step that is empty or starts with a dot.
_SIMPLE = re.compile(
    r"""(?ax) (?: (?P<origin> https?://[a-z0-9.-]++ (?::\d+)? ) | (?=/[^/]) | [\w%-][\w%.-]*+ )
                  (?> / [\w%~+,:=@()-] [\w%~+,:=@().-]*+ )*+ /? (?: \? [\w%~+,:=&/.-]+ )? (?: \# [\w%.:-]+ )?
              | \# [\w%.:-]+"""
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


class Addresses:
    """Finds the addresses in one page."""

    def __init__(self, base: str, quiet: bool) -> None:
        self.base = base  # what they are relative to
        self.quiet = quiet  # the track's key
        self._targets: dict[str, str] = {}  # by the reference as it is written
        origin, self._folder, page = (urls.resolve(base, end).removesuffix(end) for end in ("/a", "a", "#a"))
        self._starts = {"/": origin, "#": page}  # what a reference that begins with this sign takes from the base
        self._is_web = urls.is_web(base)

    def of_link(self, attributes: Attributes) -> str:
        if "href" not in attributes:
            return ""
        href = attributes["href"] or ""
        if href[:1] == "#" and self.quiet and any(map(attributes.get, _CONTROLLING)):
            return ""  # it opens a panel, whose id is often made anew for each answer
        if _PROTECTED in href and self.quiet and (address := unmasked(href.partition("#")[2])):
            href = f"mailto:{address}"
        return self._target(href)

    def of_image(self, image: Node, attributes: Attributes) -> str:
        """Until a script loads it, a lazy image shows a placeholder and keeps its address elsewhere."""
        written = _source(attributes, (*_LAZY, "src", "srcset") if self.quiet else ("src", "srcset"))
        if self.quiet and not written:
            written = _source_in_fallback(image, attributes)
        address = self._target(written) if written else ""
        return parameters.settled(address, image=True) if self.quiet else address

    def of_embedded(self, attributes: Attributes) -> str:
        """Return the address of the document in a frame. Other frames are advertisements, counters and widgets."""
        written = attributes.get("data-src") or attributes.get("src") or attributes.get("data") or ""
        return self._target(written) if DOCUMENT.search(written) or re.search(_VIEWER, written) else ""

    def _target(self, reference: str) -> str:
        if reference in self._targets:
            return self._targets[reference]
        url = self._resolved(reference)
        if "?" in url or "=" in url or "(" in url or not (url.isascii() and url.isprintable()):
            url = text.visible(parameters.settled(url) if self.quiet else url)
        self._targets[reference] = url
        return url

    def _resolved(self, reference: str) -> str:
        """Return the absolute form of a harmless reference. Parsing is slow, and most only need a start."""
        if self._is_web and (simple := _SIMPLE.fullmatch(reference)):
            return reference if simple["origin"] else self._starts.get(reference[0], self._folder) + reference
        url = urls.resolve(self.base, reference)
        scheme = _SCHEME.match(url)
        return "" if scheme and scheme[1].lower() not in _HARMLESS else url


def is_permalink(link: Node) -> bool:
    """Whether a link is only the sign beside a heading that leads to the heading."""
    return link.text().strip() in _PERMALINK_SIGNS


def unmasked(code: str) -> str:
    """Cloudflare masks an e-mail address with a new random byte, written first, in every answer."""
    try:
        key, *masked = bytes.fromhex(code)
    except ValueError:
        return ""
    return bytes(byte ^ key for byte in masked).decode("utf-8", "replace")


def _source(attributes: Attributes, names: tuple[str, ...]) -> str:
    for name in names:
        if name in attributes and (value := (attributes[name] or "").strip()) and not value.startswith("data:"):
            return value.split()[0].rstrip(",") if name.endswith("srcset") else value
    return ""


def _source_in_fallback(image: Node, attributes: Attributes) -> str:
    """A lazy image may have its address nowhere but in the `noscript` that follows it."""
    following = parser.neighbour(image, preceding=False)
    real = following.css_first("img") if following and following.tag == "noscript" else None
    return parser.get(real, "src") if real and parser.get(real, "alt") == attributes.get("alt") else ""
