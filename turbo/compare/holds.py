"""When a version is not taken at once: it waits for a second look, or is not the page at all."""

import re

from turbo.compare.stored_version import StoredVersion
from turbo.compare.summary import word_count
from turbo.model import digests
from turbo.model.pages import HeldPage, Page, are_units, content_units
from turbo.model.records import Source
from turbo.syntax import urls
from turbo.system.errors import Wall

LEAST_WORDS = 100  # for a page's shrinking to be suspect
MOST_RUNS = 3

_FRONT_PATH = re.compile(
    r"""
    (?: /[a-z]{2} (?:[-_][a-z]{2})? ){0,2}        # /en, /pt-br, /us/en
    (?: /(?:index|default|home)(?:\.\w+)? )? /?   # /, /index.html
    """,
    re.VERBOSE | re.IGNORECASE,
)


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


def refuse_front_page(source: Source, last: StoredVersion, page: Page) -> None:
    """Raise Wall if the page now redirects to a front page that says something else, as many sites do for a 404.

    A page that has moved to the front page keeps most of its content, and is taken. The margin proves nothing, since
    all pages of a site share it.
    """
    asked, was, now = source["key"], last.line["origin"].get("url", ""), source.get("url", source["key"])
    # A query may name a page, as in /?page_id=7, so the redirect that drops it leaves that page.
    was_front = any(_is_front(url) and ("?" in now or "?" not in url) for url in (asked, was))
    if was_front or not _is_front(now):
        return
    old, new = last.units(), page.get("units")
    if not (are_units(old) and are_units(new)):
        return
    blocks = [unit[1] for unit in content_units(old, last.line.get("margin", ()))]
    still_there = {unit[1] for unit in new}
    if 2 * sum(len(block) for block in blocks if block in still_there) < sum(map(len, blocks)):
        raise Wall("the page now redirects to the site's front page")


def _is_front(url: str) -> bool:
    return urls.is_web(url) and bool(_FRONT_PATH.fullmatch(urls.path_of(url)))


def _has_shrunk(old: str, new: str) -> bool:
    if len(new) * 2 > len(old):
        return False
    enough = max(LEAST_WORDS, 4 * word_count(new) + 1)
    return word_count(old, enough) == enough
