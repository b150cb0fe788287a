"""The codes of failures, and what a user can do about each. The terminal and the web pages both take it from here."""

import shlex
from collections.abc import Collection
from typing import Literal, NamedTuple

Code = Literal[
    "bad-request",
    "busy",
    "login",
    "long-wait",
    "no-file",
    "no-match",
    "no-text",
    "not-found",
    "other",
    "private-address",
    "redirect-loop",
    "refused",
    "robots",
    "scan",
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
    """What to type stands in backticks, and must work as it is. {track} stands for the track's name."""

    anyone: str  # what any visitor can do
    owner: str = ""  # what whoever edits turbo.yaml can do besides
    keys: tuple[tuple[str, str], ...] = ()  # more for the owner: each a key, and advice for the kinds that take it


_USER_AGENT = "If it lasts, try `user_agent: Mozilla/5.0 (compatible; patchwork-turbo)` at the top of turbo.yaml."
_FOR_SCRIPTS = ("browser", "If JavaScript builds the text, give the track `browser: true`.")
_FOR_WALLS = ("browser", "If the site lets in only browsers, give the track `browser: true`.")
_FOR_MEMBERS = (
    "login",
    "The key login signs in, and headers can send a token. Either makes the track private, which takes it out of the"
    " web pages, feeds and messages, unless it also has `private: false`.",
)

ADVICE: dict[str, Advice] = {
    "bad-request": Advice("The site does not understand the address. Check it in a browser."),
    "busy": Advice("Try again in a minute."),
    "login": Advice(
        "Whoever runs this server has to mend the login.",
        "Check login in turbo.yaml; `turbo once {track}` then tries it at once.",
    ),
    "long-wait": Advice(
        "Nothing is wrong with the page: the site asks for long pauses, or redirects often."
        " Track it anyway, since a run waits as long as it must."
    ),
    "no-file": Advice("Check that the file exists, and that turbo may read it."),
    "no-match": Advice(
        "The page's layout has changed.", "`turbo tune {track}` looks for a new select.", (_FOR_SCRIPTS,)
    ),
    "no-text": Advice(
        "If a browser shows more, a script builds the page, and turbo would miss its changes."
        " Look for a print view, a PDF or a feed of it.",
        keys=(_FOR_SCRIPTS,),
    ),
    "not-found": Advice(
        "The site says that there is no such page. Check the address in a browser: the page may have moved.",
        "If it is the track's own address, correct it in turbo.yaml.",
    ),
    "other": Advice("Check that it opens, and holds what you expect.", "`turbo check {track}` reads it again."),
    "private-address": Advice("Only pages on the public web can be added here."),
    "redirect-loop": Advice(
        "Trying again will not help. Open it in a browser: if that arrives at a page, track the address that it shows."
    ),
    "refused": Advice(
        "The site lets turbo in no further. The page may need a login, or the site turns programs away.",
        _USER_AGENT,
        (_FOR_WALLS, _FOR_MEMBERS),
    ),
    "robots": Advice(
        "The site asks programs not to read this page. Look for a feed, or for a copy elsewhere.",
        "For a site of your own, give the track `robots: false`.",
    ),
    "scan": Advice(
        "turbo cannot read pictures of text."
        " Look for a copy whose text you can select, or track the page that links to it.",
        "A file of your own can go through OCR first.",
    ),
    "server-error": Advice("The site has trouble of its own, which mostly passes. Try again later."),
    "slow-down": Advice(
        "The site asks for fewer requests. Try again in a few minutes; turbo waits by itself.",
        "A longer host_gap or every makes that rarer.",
    ),
    "too-large": Advice("Look for a smaller part of it.", keys=(("max_size", "The key max_size raises the limit."),)),
    "too-many-pages": Advice("Add the pages that matter one by one, or ask whoever runs this server to track it all."),
    "too-slow": Advice("Try again in a minute.", keys=(("timeout", "The key timeout gives it longer."),)),
    "unknown-host": Advice("Check how the site's name is spelled."),
    "unreachable": Advice("Check that the address opens in a browser. If it does, try again later."),
    "wall": Advice(
        "Open the page in a browser, to see whether it is only out of reach for a while.",
        _USER_AGENT,
        (_FOR_WALLS,),
    ),
}


def remedy(code: str | None, track: str = "", keys: Collection[str] = ()) -> str:
    """Return the advice for a code. With a track's name and the keys that its kind takes, it is for the track's owner.

    There is none if a script or an earlier release gave the failure no known code.
    """
    advice = ADVICE.get(code or "", Advice(""))
    return f"{advice.anyone} {_for_owner(advice, track, keys)}".strip() if track else advice.anyone


def with_hint(message: str, code: str | None, track: str, keys: Collection[str]) -> str:
    """Return a line for the terminal. It ends with the owner's advice if the trouble will not pass without an edit."""
    hint = _for_owner(ADVICE[code], track, keys) if code in ("no-match", "no-text", "too-large") else ""
    return f"{message}. {hint}" if hint else message


def accepting(track: str, source: str = "") -> str:
    """Return the command that takes what is held back of a track, or of only one of its sources."""
    return f"turbo accept {track} --page {shlex.quote(source)}" if source else f"turbo accept {track}"


def _for_owner(advice: Advice, track: str, keys: Collection[str]) -> str:
    steps = [advice.owner.format(track=track), *(step for key, step in advice.keys if key in keys)]
    return " ".join(steps).strip()
