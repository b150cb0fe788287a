"""Addresses, cleaned so that one resource is always written the same way."""

import re
from urllib.parse import quote, unquote, urljoin, urlsplit

_PARTS = re.compile(r"([^?#]*)(?:\?([^#]*))?(#.*)?", re.S)
_ORIGIN = re.compile(r"(?i)([a-z][a-z0-9+.-]*://)(?:[^/?#]*@)?([^/?#]*)")
_PATH_SESSION = re.compile(r"(?i);(?:jsessionid|phpsessid|sessionid)=[^/;]*|/\(S\([a-z0-9]{24}\)\)(?=/)")
_NEEDS_QUOTING = re.compile(r'[\x00-\x20\x7f-\xa0<>"`|\\\u2028\u2029]')

_TRACKING = re.compile(
    r"(?i)utm_\w+|(?:pk|mtm|piwik|hsa)_\w+|(?:fb|g|d|ms|tw|tt|y)clid|gclsrc|[gw]braid|gad_\w+|srsltid|igshid|mc_[ce]id"
    r"|_ga|_gl|_hsenc|_hsmi|__hs\w+|hsctatracking|mkt_tok|vero_id|oly_(?:anon|enc)_id|li_fat_id|s_kwcid|_openstat"
    r"|jsessionid|phpsessid|aspsessionid\w*|sessid|cfid|cftoken|oscsid|zenid"
    r"|_wpnonce|_?csrf(?:_?token)?|csrfmiddlewaretoken|authenticity_token"
)
# These names also identify real things (a story, a conference session), so their value must look like a token.
_SESSION = re.compile(r"(?i)(?:s|sid|session|session_?id)=(?=[^&]*\d)(?=[^&]*[a-z])[a-z0-9_%-]{24,}")
_SIGNED = re.compile(r"(?i)(?:x-amz-signature|x-goog-signature|signature|sig|__token__|hdnts)=[^&]{16}")
_SIGNATURE_PART = re.compile(
    r"(?i)x-(?:amz|goog)-[\w-]+|signature|sig|expires|exp|policy|key-pair-id|keyname|awsaccesskeyid|googleaccessid"
    r"|s[vtepr]|s[pi]r|sk\w{1,3}|__token__|hdnts"
)
_CACHE_BUSTER = re.compile(
    r"(?i)(?:v|ver|version|rev|t|ts|time|timestamp|_|cb|cache|cachebust(?:er)?|nocache|bust|hash|itok|dpl|mtime)=.*"
    r"|[0-9a-f]{6,}=?"
)


def is_web(address: str) -> bool:
    return address[:8].lower().startswith(("http://", "https://"))


def path_of(url: str) -> str:
    return _split(_ORIGIN.sub("", url, count=1))[0]


def host_of(url: str) -> str:
    """The host in lower case, with its port unless that is the scheme's own."""
    found = _ORIGIN.match(url)
    if not found:
        return ""
    return found[2].lower().removesuffix(":443" if found[1].lower() == "https://" else ":80")


def ascii_host_of(url: str) -> str:
    """The host as it is sent, so that both spellings of an international name are one host."""
    host = host_of(url)
    if host.isascii():
        return host
    import idna

    name, colon, port = host.partition(":")
    try:
        return idna.encode(name, uts46=True).decode() + colon + port
    except UnicodeError:
        return host


def origin_of(url: str) -> str:
    return f"{url.partition(':')[0].lower()}://{ascii_host_of(url)}"


def login_of(url: str) -> str:
    """`user:password`, as written."""
    found = _ORIGIN.match(url)
    return url[found.end(1) : found.start(2)][:-1] if found else ""


def without_login(url: str) -> str:
    return _ORIGIN.sub(r"\1\2", url, count=1) if "@" in url else url


def without_tracking(url: str) -> str:
    """Drop the parameters that tell visitors apart, and the signature of a link that expires."""
    if "?" not in url and ";" not in url and "(" not in url:
        return url
    path, pairs, fragment = _split(url)
    signed = any(_SIGNED.match(pair) for pair in pairs)

    def is_noise(pair: str) -> bool:
        name = unquote(pair.partition("=")[0])
        return bool(
            _TRACKING.fullmatch(name) or _SESSION.fullmatch(pair) or (signed and _SIGNATURE_PART.fullmatch(name))
        )

    return _join(_PATH_SESSION.sub("", path), [pair for pair in pairs if not is_noise(pair)], fragment)


def without_cache_busting(url: str) -> str:
    """For images only: in a link, `v=2` may well name the target."""
    if "?" not in url:
        return url
    path, pairs, fragment = _split(url)
    return _join(path, [pair for pair in pairs if not _CACHE_BUSTER.fullmatch(pair)], fragment)


def resolve(base: str, reference: str) -> str:
    """The absolute form of a link, safe to write anywhere; empty when it is no address at all."""
    reference = reference.strip()
    if "\n" in reference or "\t" in reference or "\r" in reference:
        reference = re.sub(r"[\t\r\n]", "", reference)
    try:
        url = urljoin(base, reference) if is_web(base) else urlsplit(reference).geturl()
    except ValueError:
        return ""
    return _NEEDS_QUOTING.sub(lambda sign: quote(sign[0]), without_login(url))


def _split(url: str) -> tuple[str, list[str], str]:
    found = _PARTS.match(url)
    assert found  # every part of the pattern is optional
    return found[1], [pair for pair in (found[2] or "").split("&") if pair], found[3] or ""


def _join(path: str, pairs: list[str], fragment: str) -> str:
    return f"{path}?{'&'.join(pairs)}{fragment}" if pairs else path + fragment
