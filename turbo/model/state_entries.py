"""The entries of a track's state file; turbo-state(5) describes every field."""

from typing import Any, TypedDict

from turbo.model.pages import Cause, HeldPage
from turbo.model.settings import Scope
from turbo.model.unrest import History


class HeldBody(TypedDict, total=False):
    """An answer that is kept as an object while its pages wait for a second look."""

    url: str  # after redirects
    content_type: str  # the header as it was sent
    digest: str  # names the object
    time: str  # when it was read
    pages: dict[str, HeldPage]  # by their keys


class LastRead(TypedDict, total=False):
    """What the state and the `track` record both say of a source's last read."""

    url: str  # after redirects
    content_type: str  # the header as it was sent
    digest: str  # SHA-256 of the last good body
    etag: str  # the validator for If-None-Match
    last_modified: str  # the validator for If-Modified-Since
    rules: str  # a digest of the rules and the converter's version that the body was converted with
    tree: str  # digests of a web page's skeleton and cleaned tree, or one of a feed's own description
    lastmod: str  # what the sitemap said when the page was read
    read: float  # when it was last read or tried, in seconds since 1970
    checked: float  # when the body itself last came, and no mere 304; without this, `read` stands in
    error: str  # why the last read failed
    overruled: str  # the error of a wall that the user has accepted as the page


class SourceEntry(LastRead, total=False):
    """What is known of one source."""

    fetched: str  # when the last good body was read
    object: str  # the last body that made a revision, if the last good one made none
    code: str  # what sort of failure its `error` is
    misses: int  # 404s in a row
    held: HeldBody  # a newer answer that is held back
    wall: HeldBody  # the last answer, if it was taken for a wall; it is kept among the bodies, and has no pages
    unlisted: bool  # it left the listing together with most others, so its page waits for the next run
    restless: dict[str, int]  # for each page that went back to an earlier version: the runs in which another is a swap
    unsettled: list[str]  # those of these pages whose last swap was not told
    places: dict[str, History]  # for each page: the places that changed on its last reads
    unsure: bool  # the pages may not match the last good body, so the next run must read it all again
    empty: bool  # the last good body gave no page
    baseline: bool  # its first version will be a baseline
    cause: Cause  # "rules" when an edit to the track explains its next revision


class PageEntry(TypedDict, total=False):
    """Where one page is, in the journal and in out/."""

    path: str  # under out/
    revision: int  # its last
    file: str  # a digest of the file as turbo wrote it, which shows a user's edit
    stamp: str | None  # the file's size and time; without it, the file must be written again
    lost: bool  # the text of that revision is lost, so the next read stores the page afresh


Renaming = TypedDict(  # in this form, since `from` is a keyword
    "Renaming",
    {
        "from": str,  # the old name
        "generation": int,  # of the old name's state when it was copied
        "summary": Any,  # the TrackSummary that the new name takes over at the end
    },
)


class TrackSummary(TypedDict, total=False):
    """How a track stands as a whole. It is the file's first line, so that scheduling reads no more."""

    revision: int  # the last journal line that the state includes
    runs: int  # how many runs have ended since that line
    pages: int  # how many the track has
    held: int  # how many of them have a version that is held back
    changed: str  # the time of the last revision
    started: float  # when the last run began, in seconds since 1970
    ended: float  # when it ended
    outcome: str  # "ok" or "failed"
    error: str  # why it failed: the track's error, else that of its first page
    code: str  # what sort of failure that is
    failed_once: bool  # the last run failed and the one before did not, so there is no event yet
    track_error: str  # only an error of the track as a whole
    warning: str  # trouble short of failure
    retry: bool  # another try before the next scheduled run could help
    settings: str  # the track's digest in that run; an edit makes the track due
    scope: Scope  # what decided in that run which pages there are
    listed: bool  # the first listing is over, so new pages are news and no baselines
    empty_files: list[str]  # the files of a sitemap that listed nothing in the last run
    converted: list[str]  # the digests of the rules and the track for which no stored body waits to be converted
    leftovers: list[list[str | None]]  # the path and digest of each file that could not be removed
    renaming: Renaming  # turbo-rename has begun to move a track to this name


def settling(entry: SourceEntry) -> list[str]:
    """Return the pages whose silent swapping is over if the next read finds them as they are."""
    return [page for page in entry.get("unsettled", ()) if entry.get("restless", {}).get(page) == 1]


def has_trusted_body(entry: SourceEntry) -> bool:
    """Whether turbo-fetch may skip this source when its body is unchanged."""
    return "digest" in entry and "unsure" not in entry
