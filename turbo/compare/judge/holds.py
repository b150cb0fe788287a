"""When a version is not taken at once: it waits for a second look, or is not the page at all."""

import re
import string

from turbo.compare.judge.stored_version import StoredVersion
from turbo.compare.summary import word_count
from turbo.model import digests
from turbo.model.pages import HeldPage, Page, version_of
from turbo.model.records import Source, body_of
from turbo.model.units import Unit, is_content
from turbo.syntax import multipart, urls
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


def hold(old: str, new: str, title: str, confirm: bool, held: HeldPage | None, *, cut: bool = False) -> HeldPage | None:
    """Return what to remember of a version that is held back, or None to take it.

    `held` is what the run before remembered, and `cut` says that the answer seems cut short.
    """
    if cut:
        reason = "the answer has no length and is only the start of the last one"
    elif _has_shrunk(old, new):
        reason = "the page has shrunk to under a quarter of its length"
    elif confirm:
        reason = "a change awaits confirmation"
    else:
        return None
    digest, runs = digests.short(title, new), (held.get("runs", 0) if held else 0) + 1
    if (held and held.get("version") == digest) or runs >= MOST_RUNS:
        return None
    return {"version": digest, "runs": runs, "reason": reason}


def seems_cut(source: Source, last: StoredVersion, old: str, page: Page) -> bool:
    """Say whether an answer that nothing vouches for is only the start of the last one, whose text is `old`."""
    if not source.get("open_ended"):
        return False
    before, now = _as_sent(last.body()), _as_sent(body_of(source) or b"")
    if len(now) < len(before) and before.startswith(now):
        return True
    # A token in the markup may differ on every read, so prose is also judged by its text, less the marks that close it.
    start = page["text"].rstrip(string.punctuation + string.whitespace)
    return page.get("shape") == "blocks" and len(page["text"]) < len(old) and old.startswith(start)


def _as_sent(body: bytes) -> bytes:
    """Return a body without the frames around its parts, which state their lengths."""
    return b"".join(part.data for part in multipart.unpacked(body)) if multipart.is_packed(body) else body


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
    old, new = last.units(), version_of(page)
    if old is None or new.lacks_units:
        return
    blocks = [_said_by(unit) for unit in old if is_content(unit)]
    still_there = set(map(_said_by, new.units))
    if 2 * sum(len(block) for block in blocks if block in still_there) < sum(map(len, blocks)):
        raise Wall("the page now redirects to the site's front page")


def _said_by(unit: Unit) -> str:
    return unit.get("text") or unit.get("value") or unit.get("packed", "")


def _is_front(url: str) -> bool:
    return urls.is_web(url) and bool(_FRONT_PATH.fullmatch(urls.path_of(url)))


def _has_shrunk(old: str, new: str) -> bool:
    if len(new) * 2 > len(old):
        return False
    enough = max(LEAST_WORDS, 4 * word_count(new) + 1)
    return word_count(old, enough) == enough
