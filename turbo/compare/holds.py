"""When a change waits for a second look."""

from collections.abc import Mapping
from typing import Any

from turbo.compare.summary import word_count
from turbo.model import digests

LEAST_WORDS = 100  # for a page's shrinking to be suspect
MOST_RUNS = 3


def hold(old: str, new: str, title: str, confirm: bool, held: Mapping[str, Any]) -> dict[str, Any] | None:
    """What to remember of a version that is held back; None to take it. `held` is that from the run before."""
    shrunk = _has_shrunk(old, new)
    if not confirm and not shrunk:
        return None
    digest, runs = digests.short(title, new), held.get("runs", 0) + 1
    if held.get("version") == digest or runs >= MOST_RUNS:
        return None
    reason = "the page has shrunk to under a quarter of its length" if shrunk else "a change awaits confirmation"
    return {"version": digest, "runs": runs, "reason": reason}


def _has_shrunk(old: str, new: str) -> bool:
    if len(new) * 2 > len(old):
        return False
    enough = max(LEAST_WORDS, 4 * word_count(new) + 1)
    return word_count(old, enough) == enough
