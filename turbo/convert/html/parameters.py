"""What moves in the query of a link or an image, beyond what `urls.without_tracking` drops.

These rules are too bold for the address that names a page: there, two pages must never become one.
"""

import re
from functools import lru_cache
from urllib.parse import quote, unquote

from turbo.syntax import urls

_MOVING = (
    r"(?i)(?:_|cb|rnd|rand|random|nocache)=(?:0\.)?\d{6,}|(?:cache_?bust(?:er)?|nocache)=.*|(?:pd|pf)_rd_\w+=.*"
    r"|(?:trackingid|nonce|_token|form_key)=[\w%+/=-]{16,}|(?:xtor|ref_src)=.*|spm=\w+\.\w+\..*"
    r"|(?:\w+[_-])?(?:visitor|visit|anonymous|anon|device|distinct|correlation)[_-]?id=[\w.%-]{16,}"
)
_BY_HOST = {
    r"youtu\.be|youtube\.com|spotify\.com": r"si=.*",
    r"google\.com": r"(?:ust|usg|ved|ei)=.*",
    r"l\.(?:facebook|instagram)\.com": r"[he]=.*",
    r"fbcdn\.net|cdninstagram\.com": r"(?:_nc_\w+|oh|oe)=.*",
    r"discordapp\.(?:com|net)": r"(?:ex|is|hm)=.*",
    r"licdn\.com": r"[et]=.*",
}
_WEB_TOKEN = r"\w+=eyJ[\w-]+\.eyJ[\w-]+\.[\w-]+"
_FILE = r"(?i).*\.(?:pdf|zip|gz|png|jpe?g|gif|webp|avif|svg|mp[34]|mov|docx?|xlsx?|csv)"
# A clock, a deployment or a signature says nothing of the picture. A version or a checksum does, and so it stays.
_IMAGE_NOISE = r"(?i)(?:ts|time|timestamp|cb|cache|bust)=.*\d.*|t=.*\d{3}.*|_=.*|r=1\d{9}(?:\d{3})?|0\.\d{6,}=?"
_IMAGE_SIGNATURE = r"(?i)(?:itok|dpl)=.*"
_INNER = r"(?i)([^=]*=)((?:https?%3A)?%2F.*%3F.*)"


@lru_cache(maxsize=2048)  # the pages of a site share many links, and this is a twentieth of a conversion
def settled(url: str, *, image: bool = False) -> str:
    """Only an image's file loses a time stamp: in a link, or for a script that draws charts, it may name the target."""
    url = urls.without_tracking(url)
    if "=" not in url and "?" not in url:
        return url
    path, pairs, fragment = urls.split(url)
    noise = _noise(urls.host_of(url), image, bool(re.fullmatch(_FILE, path)))
    kept = [_with_inner_settled(pair, image) for pair in pairs if not any(one.fullmatch(pair) for one in noise)]
    return urls.join(path, kept, "" if fragment.startswith(("#utm_", "#xtor=")) else fragment)


@lru_cache(maxsize=256)
def _noise(host: str, image: bool, is_file: bool) -> list[re.Pattern[str]]:
    """Return the patterns of the pairs that move in such an address."""
    noise = [_MOVING, *(rule for hosts, rule in _BY_HOST.items() if re.fullmatch(rf"(?:.*\.)?(?:{hosts})", host))]
    noise += [_IMAGE_SIGNATURE] if image else []
    noise += [_IMAGE_NOISE] if image and is_file else []
    noise += [_WEB_TOKEN] if is_file else []
    return list(map(re.compile, noise))


def _with_inner_settled(pair: str, image: bool) -> str:
    """A redirector or an image resizer carries another address. One that is absurdly long is left as it is."""
    found = re.fullmatch(_INNER, pair) if "%" in pair and len(pair) < 1000 else None
    if not found:
        return pair
    inner = unquote(found[2])
    calm = settled(inner, image=image)
    return pair if calm == inner else found[1] + quote(calm, safe="")
