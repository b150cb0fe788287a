"""When a change waits for a second look."""

from turbo.compare.summary import word_count
from turbo.model import digests
from turbo.model.pages import HeldPage

LEAST_WORDS = 100  # for a page's shrinking to be suspect
MOST_RUNS = 3


def hold(old: str, new: str, title: str, confirm: bool, held: HeldPage | None) -> HeldPage | None:
    """Return what to remember of a version that is held back, or None to take it.

    `held` is what the run before remembered.
    """
    shrunk = _has_shrunk(old, new)
    if not confirm and not shrunk:
        return None
    digest, runs = digests.short(title, new), (held.get("runs", 0) if held else 0) + 1
    if (held and held.get("version") == digest) or runs >= MOST_RUNS:
        return None
    reason = "the page has shrunk to under a quarter of its length" if shrunk else "a change awaits confirmation"
    return {"version": digest, "runs": runs, "reason": reason}


def _has_shrunk(old: str, new: str) -> bool:
    if len(new) * 2 > len(old):
        return False
    enough = max(LEAST_WORDS, 4 * word_count(new) + 1)
    return word_count(old, enough) == enough
