"""The lines of the journal and of the events; turbo-state(5) describes every field."""

from collections.abc import Mapping
from typing import Literal, NotRequired, TypedDict

from turbo.model.pages import Cause, Shape
from turbo.system import clock

Silenced = Mapping[str, float]  # restless places, each with the time of the read: a stamp may be known only by that


class Origin(TypedDict, total=False):
    """What was read to make a revision. That of a removal has only the key."""

    key: str  # the source's
    url: str  # after redirects
    content_type: str  # the header as it was sent
    bytes: int  # the size of the body
    rules: str  # a digest of the rules and the converter's version


class ObjectNames(TypedDict):
    """The objects that hold a version, each named by its SHA-256."""

    text: str  # the Markdown, without front matter
    units: str  # the units, as JSON
    source: str  # the bytes as they were fetched


class Standing(TypedDict):
    """The last revision of a page that was not minor. The page's file goes on showing its note."""

    revision: int  # its number
    note: str  # for the file's `revision`
    detail: str  # for the file's `detail`


class NewLine(TypedDict):
    """A revision that the journal has yet to give a number."""

    time: str  # when the source was read, in RFC 3339 and UTC
    track: str  # the track's name at that time
    kind: str  # the track's kind
    path: str  # the page's, under out/
    change: Literal["added", "changed", "removed"]  # what happened to the page
    cause: Cause  # why it happened
    baseline: bool  # it is the first version of a page in the track's first listing
    note: str  # one line that dates the revision and says what changed
    detail: str  # one line that quotes the edit
    lines_added: int  # of Markdown
    lines_removed: int  # of Markdown
    title: str  # the page's; it may be empty
    source: str  # the page's address
    private: bool  # whether the track was private at that time
    key: str  # tells the page from the track's others; empty in a track of one page
    origin: Origin  # what was read
    shape: NotRequired[Shape]  # what the units are; a removal has none
    objects: NotRequired[ObjectNames]  # a removal has none
    web: NotRequired[bool]  # it is a web page, so its title counts as margin
    content: NotRequired[str]  # of a web page: a digest of the units that are not margin
    minor: NotRequired[str]  # why nobody is told of this revision
    standing: NotRequired[Standing]  # on a minor revision, unless it is the page's first
    file_minor: NotRequired[str]  # on a minor revision that leaves the page's file alone: the `minor` that it shows
    returns_to: NotRequired[int]  # an earlier revision that had this very content
    swapping: NotRequired[bool]  # the page swaps between two versions on run after run
    previous: NotRequired[int]  # the page's revision before this one
    compared_with: NotRequired[int]  # the revision that was told last, if the note speaks of that and not of `previous`
    silenced: NotRequired[list[str]]  # the restless places whose edits the note leaves out
    replaces: NotRequired[str]  # the key under which the page was known until now
    missed: NotRequired[str]  # on a removal after two 404s: the key of the source, which is still asked for
    forgotten: NotRequired[bool]  # on the removals of turbo-forget
    renamed_to: NotRequired[str]  # on the removal with which turbo-rename moves a page: its new path
    renamed_from: NotRequired[str]  # on the addition that follows: its old path


class Line(NewLine):
    """One revision, as the journal holds it."""

    revision: int  # 1, 2, 3 and so on, across all tracks


class Event(TypedDict):
    """A track failed in a second run in a row, or recovered from that."""

    time: str  # in RFC 3339 and UTC
    track: str  # its name at that time
    event: Literal["failed", "recovered"]  # which of the two
    message: str  # the failure that began or ended
    private: bool  # whether the track was private at that time


def is_news(line: NewLine) -> bool:
    """Whether a revision is one that feeds, messages and cron's mail tell."""
    return line["cause"] == "source" and not line["baseline"] and not line.get("minor")


def base_of(line: Line) -> int:
    """Return the revision that a line's note compares it with, or 0 if the line names none."""
    return line.get("compared_with") or line.get("previous", 0)


def silenced_between(old: Line | None, new: Line | None) -> Silenced:
    """Return the places whose edits were no news. That is known only for the two versions of one note."""
    if not old or not new or old["revision"] != base_of(new):
        return {}
    return {place: clock.seconds(new["time"]) for place in new.get("silenced", ())}


def standing_of(line: Line) -> Standing:
    """Return the revision whose note the page's file shows once this line is written."""
    return line.get("standing") or {
        "revision": line["revision"],
        "note": line["note"],
        "detail": line.get("detail", ""),
    }
