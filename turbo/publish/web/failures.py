"""How the web pages explain a failure, beyond the advice for its code."""

import re

_SIGNATURE = re.compile(r"(?i)signature|^(?:sig|token|__token__|hdnts|md5|hmac)$")


def lacks_its_signature(dropped: list[str], code: str) -> bool:
    """Whether the site has refused an address from which these parameters were left out, because they signed it."""
    return code in ("bad-request", "refused", "not-found") and any(map(_SIGNATURE.search, dropped))


def may_lack_https(url: str, code: str) -> bool:
    """Whether the same address with http is worth a try."""
    return url.startswith("https:") and code in ("unreachable", "too-slow")
