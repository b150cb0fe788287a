"""What a reader can do about a failure. The state keeps only its message, so that is all there is to go by."""

import re
from typing import NamedTuple


class Advice(NamedTuple):
    pattern: str  # finds the failure in its message
    anyone: str  # what any visitor can do
    owner: str = ""  # what whoever edits turbo.yaml can do besides


_UNREACHABLE = "TLS with|certificate of|cannot read from|is not HTTP|hung up|timeout:"
_ADVICE = (
    Advice(
        "the login (?:failed|did not)",
        "Whoever runs this server has to mend the login.",
        "Check login in turbo.yaml; turbo once then tries it at once.",
    ),
    Advice(
        "HTTP 404|HTTP 410",
        "The site says that there is no such page. Check the address in a browser: the page may have moved.",
        "If it is the track's own address, correct it in turbo.yaml.",
    ),
    Advice(
        "HTTP 429|slow down",
        "The site asks for fewer requests. Try again in a few minutes; turbo waits by itself.",
        "A longer host_gap or every makes that rarer.",
    ),
    Advice(
        "HTTP 40[137]|HTTP 451",
        "The site lets turbo in no further. The page may need a login, or the site turns programs away.",
        "The key login signs in, and headers can send a token.",
    ),
    Advice(r"HTTP 5\d\d", "The site has trouble of its own, which mostly passes. Try again later."),
    Advice("does not resolve", "Check how the site's name is spelled."),
    Advice(
        "robots.txt",
        "The site asks programs not to read this page. Look for a feed, or for a copy elsewhere.",
        "For a site of your own, set robots: false.",
    ),
    Advice("private address", "Only pages on the public web can be added here."),
    Advice("too many pages", "Add the pages that matter one by one, or ask whoever runs this server to track it all."),
    Advice("matches nothing|matches no field", "The page's layout has changed.", "turbo tune proposes a new select."),
    Advice(
        r"no text|is empty|only \d+ words?|empty shell",
        "If a browser shows more, a script builds the page, and turbo would miss its changes."
        " Look for a print view, a PDF or a feed of it.",
        "The key browser has Chromium build such a page.",
    ),
    Advice(
        "in place of|front page",
        "Open the page in a browser, to see whether it is only out of reach for a while.",
        "If this answer is the real page, turbo accept takes it.",
    ),
    Advice("over the limit", "Look for a smaller part of it.", "The key max_size raises the limit."),
    Advice("server is busy|as many previews|cut short|not read within", "Try again in a minute."),
    Advice(_UNREACHABLE, "Check that the address opens in a browser. If it does, try again later."),
)
_OTHERWISE = Advice("", "Check that the address opens in a browser.", "turbo check reads it again, and says more.")
_SIGNATURE = re.compile(r"(?i)signature|^(?:sig|token|__token__|hdnts|md5|hmac)$")
_FOR_THE_OWNER = re.compile(
    r"""
    [ ]\( (?:[^()]|\(\d\))* (?:turbo|max_size) (?:[^()]|\(\d\))* \)  # " (max_size raises it)", " (see turbo-web(7))"
    | ;[ ]if[ ]JavaScript.*
    """,
    re.VERBOSE,
)


def remedy(error: str, *, for_owner: bool) -> str:
    advice = next((one for one in _ADVICE if re.search(one.pattern, error, re.IGNORECASE)), _OTHERWISE)
    return f"{advice.anyone} {advice.owner}".strip() if for_owner else advice.anyone


def cause(error: str) -> str:
    """Return the message without its hints at keys and commands. A visitor has neither, and the remedy names them."""
    return _FOR_THE_OWNER.sub("", error)


def lacks_its_signature(dropped: list[str], error: str) -> bool:
    """Whether the site has refused an address from which these parameters were left out, because they signed it."""
    return bool(re.search("HTTP 4(?:00|01|03|04|10)", error)) and any(map(_SIGNATURE.search, dropped))


def may_lack_https(url: str, error: str) -> bool:
    """Whether the same address with http is worth a try."""
    return url.startswith("https:") and bool(re.search(f"{_UNREACHABLE}|not read within", error))
