"""The codes of failures, and what a user can do about each. The terminal and the web pages both take it from here."""

from typing import Literal, NamedTuple

Code = Literal[
    "bad-request",
    "busy",
    "login",
    "no-file",
    "no-match",
    "no-text",
    "not-found",
    "other",
    "private-address",
    "refused",
    "robots",
    "server-error",
    "slow-down",
    "too-large",
    "too-many-pages",
    "too-slow",
    "unknown-host",
    "unreachable",
    "wall",
]


class Advice(NamedTuple):
    anyone: str  # what any visitor can do
    owner: str = ""  # what whoever edits turbo.yaml can do besides


ADVICE: dict[str, Advice] = {
    "bad-request": Advice("The site does not understand the address. Check it in a browser."),
    "busy": Advice("Try again in a minute."),
    "login": Advice(
        "Whoever runs this server has to mend the login.",
        "Check login in turbo.yaml; turbo once then tries it at once.",
    ),
    "no-file": Advice("Check that the file exists, and that turbo may read it."),
    "no-match": Advice("The page's layout has changed.", "turbo tune proposes a new select."),
    "no-text": Advice(
        "If a browser shows more, a script builds the page, and turbo would miss its changes."
        " Look for a print view, a PDF or a feed of it.",
        "The key browser has Chromium build such a page.",
    ),
    "not-found": Advice(
        "The site says that there is no such page. Check the address in a browser: the page may have moved.",
        "If it is the track's own address, correct it in turbo.yaml.",
    ),
    "other": Advice("Check that the address opens in a browser.", "turbo check reads it again, and says more."),
    "private-address": Advice("Only pages on the public web can be added here."),
    "refused": Advice(
        "The site lets turbo in no further. The page may need a login, or the site turns programs away.",
        "The key login signs in, and headers can send a token.",
    ),
    "robots": Advice(
        "The site asks programs not to read this page. Look for a feed, or for a copy elsewhere.",
        "For a site of your own, set robots: false.",
    ),
    "server-error": Advice("The site has trouble of its own, which mostly passes. Try again later."),
    "slow-down": Advice(
        "The site asks for fewer requests. Try again in a few minutes; turbo waits by itself.",
        "A longer host_gap or every makes that rarer.",
    ),
    "too-large": Advice("Look for a smaller part of it.", "The key max_size raises the limit."),
    "too-many-pages": Advice("Add the pages that matter one by one, or ask whoever runs this server to track it all."),
    "too-slow": Advice("Try again in a minute."),
    "unknown-host": Advice("Check how the site's name is spelled."),
    "unreachable": Advice("Check that the address opens in a browser. If it does, try again later."),
    "wall": Advice(
        "Open the page in a browser, to see whether it is only out of reach for a while.",
        "If this answer is the real page, turbo accept takes it.",
    ),
}


def remedy(code: str | None, *, for_owner: bool) -> str:
    """Return the advice for a code. There is none if a script or an earlier release gave the failure no known code."""
    advice = ADVICE.get(code or "", Advice(""))
    return f"{advice.anyone} {advice.owner}".strip() if for_owner else advice.anyone
