"""Reading robots.txt as RFC 9309 does, with Protego kept clear of its known slips."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from protego import Protego

MAX_SIZE = 512 * 1024
LONGEST_DELAY = 60

_AGENT_LINE = re.compile(r"(?im)^[ \t]*user[- ]?agent[ \t]*:[ \t]*([^\s#]*).*$")
_US = "turbo"


class Verdict(NamedTuple):
    allowed: bool
    delay: float


def text_of(body: bytes) -> str:
    """Return the file's whole lines, since a rule that is cut short would match more addresses."""
    if len(body) > MAX_SIZE:
        body = body[:MAX_SIZE].replace(b"\r", b"\n").rpartition(b"\n")[0]
    return body.decode("utf-8", "replace")


def verdict(robots: str, user_agent: str, url: str) -> Verdict:
    """Return what the file says about a URL, whose dot segments must be resolved already."""
    if not robots:
        return Verdict(True, 0)
    # A program that calls itself "Mozilla/5.0 (compatible; NAME)" still answers to its name.
    rules = _rules(robots, _token(user_agent.rpartition("(compatible;")[2]))
    delay = rules.crawl_delay(_US) or 0
    return Verdict(rules.can_fetch(url, _US), min(delay, LONGEST_DELAY) if delay > 0 else 0)


@lru_cache(maxsize=256)
def _rules(robots: str, token: str) -> "Protego":
    from protego import Protego

    # Protego matches names by prefix, so every group gets a name that leaves it no doubt.
    def renamed(line: re.Match[str]) -> str:
        name = "*" if line[1] == "*" else _US if token and _token(line[1]) == token else "other"
        return f"User-agent: {name}"

    return Protego.parse(_AGENT_LINE.sub(renamed, "\n".join(robots.lstrip("\ufeff").splitlines())))


def _token(name: str) -> str:
    return re.split(r"[^\w-]", name.strip().lower(), maxsplit=1)[0]
