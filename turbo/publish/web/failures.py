"""How the web pages explain a failure, beyond the advice for its code."""

import re

_SIGNATURE = re.compile(r"(?i)signature|^(?:sig|token|__token__|hdnts|md5|hmac)$")
_FOR_THE_OWNER = re.compile(
    r"""
    [ ]\( (?:[^()]|\(\d\))* (?:turbo|max_size) (?:[^()]|\(\d\))* \)  # " (max_size raises it)", " (see turbo-web(7))"
    | ;[ ]if[ ]JavaScript.*
    """,
    re.VERBOSE,
)


def cause(error: str) -> str:
    """Return the message without its hints at keys and commands. A visitor has neither, and the remedy names them."""
    return _FOR_THE_OWNER.sub("", error)


def lacks_its_signature(dropped: list[str], code: str) -> bool:
    """Whether the site has refused an address from which these parameters were left out, because they signed it."""
    return code in ("bad-request", "refused", "not-found") and any(map(_SIGNATURE.search, dropped))


def may_lack_https(url: str, code: str) -> bool:
    """Whether the same address with http is worth a try."""
    return url.startswith("https:") and code in ("unreachable", "too-slow")
