"""Addresses, cleaned so that one resource is always written the same way."""

import re
from functools import lru_cache
from urllib.parse import quote, unquote, urljoin, urlsplit

_PARTS = re.compile(r"([^?#]*)(?:\?([^#]*))?(#.*)?", re.S)
_ORIGIN = re.compile(r"(?i)([a-z][a-z0-9+.-]*://)(?:[^/?#]*@)?([^/?#]*)")

# Compiled when they are first needed: every command imports this module.
_PATH_SESSION = r"(?i);(?:jsessionid|phpsessid|sessionid)=[^/;]*|/\(S\([a-z0-9]{24}\)\)(?=/)"
_NEEDS_QUOTING = r'[\x00-\x20\x7f-\xa0<>"`|\\\u2028\u2029]'
_TRACKING = (
    r"(?i)utm_\w+|(?:mtm|piwik|hsa)_\w+|(?:fb|g|d|tw|tt|y)clid|msclkid|gclsrc|[gw]braid|gad_\w+|srsltid|igsh(?:id)?"
    r"|mc_[ce]id|_ga|_gl|_hsenc|_hsmi|__hs\w+|hsctatracking|mkt_tok|vero_id|oly_(?:anon|enc)_id|li_fat_id|s_kwcid"
    r"|_openstat|_kx|epik|ef_id|adobe_mc|irclickid|cjevent|_branch_\w+|wt\.mc_id|at_(?:campaign|medium)|elqtrack(?:id)?"
    r"|__cf_chl_\w+|jsessionid|phpsessid|aspsessionid\w*|sessid|cftoken|oscsid|zenid|sesskey"
    r"|_wpnonce|_?csrf(?:_?token)?|csrfmiddlewaretoken|authenticity_token"
    r"|pk_(?:campaign|cpn|kwd|keyword|source|medium|content|cid|vid)"
)
# These names also identify real things (a story, a conference session), so their value must look like a token.
_SESSION = r"(?i)s=[0-9a-f]{32}|(?:sid|session|session_?id)=(?=.*\d)(?=.*[a-z])(?!(?:[^-]*-){5})[a-z0-9_%-]{24,}"
_SIGNED = r"(?i)(?:x-amz-signature|x-goog-signature|signature|sig|__token__|hdnts)=[^&(]{16}"
_SIGNATURE_PART = (
    r"(?i)x-(?:amz|goog)-[\w-]+|signature|sig|exp(?:ires|iry|iration\w*)?|policy|key-pair-id|keyname|googleaccessid"
    r"|(?:aws|oss)accesskeyid|s[vtepr]|s[pi]r|sk(?:oid|tid|[tesv])|__token__|hdnts"
)
# A token may be what a link leads to, unless a moment of expiry stands beside it.
_EXPIRY = r"(?i)exp(?:ires|iry)?=\d{10}(?:\d{3})?"
_TOKEN = r"(?i)(?:token|md5|hmac)=[^&]{16,}"


def is_web(address: str) -> bool:
    return address[:8].lower().startswith(("http://", "https://"))


def path_of(url: str) -> str:
    return split(_ORIGIN.sub("", url, count=1))[0]


@lru_cache(maxsize=256)
def host_of(url: str) -> str:
    """Return the host in lower case, with its port unless that is the scheme's own."""
    found = _ORIGIN.match(url)
    if not found:
        return ""
    return found[2].lower().removesuffix(":443" if found[1].lower() == "https://" else ":80")


def ascii_host_of(url: str) -> str:
    """Return the host as it is sent, so that both spellings of an international name are one host."""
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
    """Return the `user:password` of an address, as written."""
    found = _ORIGIN.match(url)
    return url[found.end(1) : found.start(2)][:-1] if found else ""


def without_login(url: str) -> str:
    return _ORIGIN.sub(r"\1\2", url, count=1) if "@" in url else url


def without_anchor(url: str) -> str:
    """Drop the fragment, unless it is a route, as in #/terms, by which JavaScript picks the page."""
    return re.sub(r"(?s)#(?!/|!.).*", "", url)


def without_tracking(url: str) -> str:
    """Drop the parameters that tell visitors apart, and the signature of a link that expires."""
    if "?" not in url and ";" not in url and "(" not in url:
        return url
    path, pairs, fragment = split(url)
    signed = any(re.match(_SIGNED, pair) for pair in pairs)
    lease = [[pair for pair in pairs if re.fullmatch(part, pair)] for part in (_EXPIRY, _TOKEN)]

    def is_noise(pair: str) -> bool:
        name = unquote(pair.partition("=")[0])
        if (signed and re.fullmatch(_SIGNATURE_PART, name)) or (all(lease) and any(pair in part for part in lease)):
            return True
        if name.lower() == "cfid":
            return "cftoken=" in url.lower()
        return bool(re.fullmatch(_TRACKING, name) or re.fullmatch(_SESSION, pair))

    return join(re.sub(_PATH_SESSION, "", path), [pair for pair in pairs if not is_noise(pair)], fragment)


def resolve(base: str, reference: str) -> str:
    """Return the absolute form of a link, safe to write anywhere; empty when it is no address at all."""
    reference = reference.strip()
    if "\n" in reference or "\t" in reference or "\r" in reference:
        reference = re.sub(r"[\t\r\n]", "", reference)
    try:
        url = urljoin(base, reference) if is_web(base) else urlsplit(reference).geturl()
    except ValueError:
        return ""
    return re.sub(_NEEDS_QUOTING, lambda sign: quote(sign[0]), without_login(url))


def split(url: str) -> tuple[str, list[str], str]:
    """Return all before the query, the query's pairs as written, and the fragment with its sign."""
    found = _PARTS.match(url)
    assert found  # every part of the pattern is optional
    return found[1], [pair for pair in (found[2] or "").split("&") if pair], found[3] or ""


def join(path: str, pairs: list[str], fragment: str) -> str:
    return f"{path}?{'&'.join(pairs)}{fragment}" if pairs else path + fragment
