"""The one way of writing a URL that a user adds, so that many users cost one fetch."""

import re
from urllib.parse import quote, unquote, urlsplit

import idna
from requests.utils import unquote_unreserved
from urllib3.util import parse_url

from turbo.syntax import urls
from turbo.system.errors import Failure

MAX_URL = 2000

_HAS_SCHEME = re.compile(r"(?i)[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))")
_HOST = re.compile(r"[a-z0-9_-]{1,63}(?:\.[a-z0-9_-]{1,63})*|\[[0-9a-f:.]+\]")
_ASIDE = re.compile(r"^https?://(?:www\.)?|/(?:index\.html?)?(?=\?|$)")
_NO_ADDRESS = "this is no web address; write it like https://example.com/page"


def normal_url(written: str) -> str:
    """Return a URL's normal form, or raise Failure. Braces come out escaped, so no `${NAME}` survives."""
    written = written.strip()
    if re.search("[\x00-\x1f\x7f\ud800-\udfff]", written):
        raise Failure("the address holds a control character")
    if not _HAS_SCHEME.match(written) and "." in written.partition("/")[0]:
        written = f"https://{written}"
    if not urls.is_web(written):
        raise Failure(_NO_ADDRESS)
    try:
        parts = urlsplit(urls.without_tracking(written.partition("#")[0]))
        host = _host(parts.hostname or "")
        port = "" if parts.port in (None, 443 if parts.scheme == "https" else 80) else f":{parts.port}"
    except ValueError:
        raise Failure(_NO_ADDRESS) from None
    if "@" in parts.netloc:
        raise Failure("the address holds a login, and everything that is added here is public")
    if not _HOST.fullmatch(host) or len(host) > 253 or port == ":0":
        raise Failure(_NO_ADDRESS)
    # This resolves the path's dots, and writes each escape in capitals.
    tidy = parse_url(f"http://host{_escaped(parts.path)}?{_escaped(parts.query)}")
    pairs = sorted(filter(None, (tidy.query or "").split("&")), key=lambda pair: pair.partition("=")[0])
    url = urls.join(f"{parts.scheme}://{host}{port}{tidy.path or '/'}", pairs, "")
    if len(url) > MAX_URL:
        raise Failure(f"the address is longer than {MAX_URL} characters")
    return url


def dropped_parameters(written: str) -> list[str]:
    """Return the names of the parameters that the normal form leaves out: tracking, sessions and signatures."""
    kept = urls.split(urls.without_tracking(written.strip()))[1]
    return [unquote(pair.partition("=")[0]) for pair in urls.split(written.strip())[1] if pair not in kept]


def are_twins(one: str, other: str) -> bool:
    """Whether two normal URLs differ at most in their scheme, a `www.`, or a slash or index file that ends the path."""
    return _ASIDE.sub("", one) == _ASIDE.sub("", other)


def is_front_page(url: str) -> bool:
    return not _ASIDE.sub("", url.partition("?")[0]).partition("/")[2]


def _host(name: str) -> str:
    """Return a host in ASCII. The standard library's codec would turn ß into ss, which is another host."""
    if ":" in name:
        return f"[{name}]"
    return (name if name.isascii() else idna.encode(name, uts46=True).decode()).removesuffix(".")


def _escaped(text: str) -> str:
    """Escape all that must be, a lone percent sign too, and nothing that need not be."""
    return unquote_unreserved(quote(re.sub("%(?![0-9a-fA-F]{2})", "%25", text), safe="%/:?@!$&'()*+,;="))
