"""The records that stages exchange; turbo-records(5) describes every field."""

from collections.abc import Mapping
from typing import Literal, NotRequired, Required, TypedDict, TypeGuard, TypeVar, cast

from turbo.model.journal_lines import Line
from turbo.model.pages import Page
from turbo.model.settings import DEFAULTS, RuleKeys, Settings
from turbo.model.state_entries import LastRead
from turbo.model.tracks import Track
from turbo.system import clock, compression
from turbo.system.errors import Failure, Wall

Record = Mapping[str, object]  # of any type, also one that a user's script has added
Stored = Literal["last", "held", "archive"]  # the last good bodies, the held ones, or imported copies

BODIES = ("body", "body_base64", "body_gzip")
_LONGEST_ERROR = 1000


class Known(LastRead, total=False):
    """What turbo-fetch may rely on about a source."""

    held: bool  # a version is held back or may be swapped back, so the source must be read again


class TrackRecord(TypedDict, total=False):
    """The record that opens a track."""

    type: Required[Literal["track"]]  # tells the records apart
    track: Required[str]  # the track's name
    kind: Required[str]  # one of tracks.KINDS
    address: Required[str]  # as turbo.yaml has it
    settings: Settings  # the track's keys, with their defaults
    time: str  # when the run began
    generation: int  # of the state that this record was made from
    known: dict[str, Known]  # by the source's key; turbo-fetch takes it off
    listing: list[str]  # the keys of all the track's sources
    complete: bool  # no source can be missing from the listing
    open_ended: bool  # nothing shows that the listing came whole, so the pages that it lacks wait for the next run
    provisional: bool  # a file of a sitemap index failed, and may come back
    empty_files: list[str]  # a sitemap's files that list nothing: in the last run, and after turbo-fetch in this one
    relisted: list[str]  # the keys that an earlier release would have listed and this one does not, or the reverse
    heirs: dict[str, str]  # a newly listed URL → the key of the page whose file it takes over
    stored: Stored  # the bodies come from the state folder


class Trouble(TypedDict, total=False):
    """What went wrong with a source, or with a track as a whole."""

    error: str  # why it failed
    code: str  # what sort of failure that is
    transient: bool  # the failure may pass
    warning: str  # trouble short of failure
    told: bool  # an earlier stage has printed the trouble


class Source(Trouble, total=False):
    """The record of one thing that was read."""

    type: Required[Literal["source"]]  # tells the records apart
    track: Required[str]  # the track's name
    key: Required[str]  # tells it from the track's other sources: an address, or a package's folder
    outcome: Required[Literal["read", "unchanged", "missing", "failed"]]  # "missing" is a 404 or 410
    time: Required[str]  # when it was read
    kind: str  # the track's
    listed: bool  # it comes from a listing
    rules: RuleKeys  # how to convert it
    timezone: str  # for its note
    url: str  # after redirects
    content_type: str  # the header as it was sent
    body: str  # the bytes, if they are UTF-8
    body_base64: str  # the bytes, if they are not
    body_gzip: str  # the bytes as gzip in base64, with the setting `packed`
    digest: str  # SHA-256 of the bytes
    open_ended: bool  # nothing shows that the body came whole
    tree: str  # digests of a web page's skeleton and cleaned tree, or one of a feed's own description
    known: Known  # holds the last `tree`
    wall: bool  # it failed since the answer is not the page; the body stays, so that the user can overrule that
    overruled: str  # the error of a wall that the user has accepted as the page
    etag: str  # a validator, to be stored if the source is written
    last_modified: str  # likewise
    lastmod: str  # what the sitemap says of it
    stored: Stored  # the body comes from the state folder
    widened: bool  # the body differs from the known one only by parts that an earlier release did not read
    fetched: str  # when a stored body was read
    pages: list[Page]  # added by turbo-convert


class End(Trouble):
    """The record that closes a track."""

    type: Literal["end"]  # tells the records apart
    track: str  # the track's name
    sources: int  # how many were sent
    outcome: Literal["done", "failed", "interrupted"]  # of the track as a whole
    skipped: NotRequired[int]  # the sources that were passed over for their lastmod


class Revision(Line):
    """What turbo-write prints for each revision: its journal line."""

    type: Literal["revision"]  # tells the records apart


class Outcome(TypedDict):
    """What turbo-write prints at the end of each track."""

    type: Literal["outcome"]  # tells the records apart
    track: str  # the track's name
    outcome: Literal["ok", "failed", "interrupted", "skipped"]  # how its run went
    revisions: int  # how many it made
    error: NotRequired[str]  # why it failed
    reason: NotRequired[str]  # why it was skipped: "locked" or "stale"


class Notice(TypedDict):
    """A line for standard error, on its way from the writer to turbo-write."""

    type: Literal["notice"]  # tells the records apart
    track: str  # the track's name
    level: Literal["error", "warning", "recovery"]  # what it is about
    message: str  # the cause, and its consequence
    new: bool  # the trouble has just started, changed or ended
    told: bool  # an earlier stage has printed it


_Failing = TypeVar("_Failing", Source, End)


def is_track(record: Record) -> TypeGuard[TrackRecord]:
    return record.get("type") == "track"


def is_source(record: Record) -> TypeGuard[Source]:
    return record.get("type") == "source"


def is_end(record: Record) -> TypeGuard[End]:
    return record.get("type") == "end"


def may_have_trouble(record: Record) -> TypeGuard[Source | End]:
    return record.get("type") in ("source", "end")


def subject_of(record: Source | End) -> str:
    """Return what a message about this record names after the track: the source, if the track has many."""
    return record["key"] if record["type"] == "source" and record.get("listed") else ""


def track_of(record: TrackRecord) -> Track:
    return Track(record["track"], record["kind"], record["address"], DEFAULTS | record.get("settings", {}))


def source(track: Track, key: str) -> Source:
    """Start the record of a source that was read. The caller adds what came of that."""
    record: Source = {"type": "source", "track": track.name, "key": key, "outcome": "read", "time": clock.now()}
    if track.traits.has_listing:
        record["listed"] = True
    return record | {"kind": track.kind, "rules": track.rules, "timezone": track.settings["timezone"]}


def end(name: str, sources: int, failure: Failure | None = None) -> End:
    record: End = {"type": "end", "track": name, "sources": sources, "outcome": "done"}
    return failed(record, failure) if failure else record


def put_body(source: Source, data: bytes, *, packed: bool = False) -> None:
    """Put the bytes into a source. They go in as text where that is exact, so that jq can read them."""
    if packed:
        source["body_gzip"] = compression.to_base64(compression.pack(data))
        return
    try:
        source["body"] = data.decode("utf-8")
    except UnicodeDecodeError:
        source["body_base64"] = compression.to_base64(data)


def body_of(source: Source) -> bytes | None:
    if "body" in source:
        return source["body"].encode("utf-8", "replace")
    try:
        if "body_base64" in source:
            return compression.from_base64(source["body_base64"])
        return compression.unpack(packed) if (packed := packed_body_of(source)) else None
    except ValueError:
        raise Failure("the body in the record is damaged") from None


def packed_body_of(source: Source) -> bytes | None:
    """Return the body as gzip, if it travels so and no script has put another beside it."""
    if "body_gzip" not in source or "body" in source or "body_base64" in source:
        return None
    try:
        return compression.from_base64(source["body_gzip"])
    except ValueError:
        raise Failure("the body in the record is damaged") from None


def failed(record: _Failing, failure: Failure) -> _Failing:
    """Return the record marked with its failure. It loses its pages, and its body unless that is a wall's."""
    dropped = ("pages",) if isinstance(failure, Wall) else ("pages", *BODIES)
    kept = {name: value for name, value in record.items() if name not in dropped}
    if isinstance(failure, Wall):
        kept["wall"] = True
    outcome = "missing" if failure.missing and record["type"] == "source" else "failed"
    cause = str(failure)
    if len(cause) > _LONGEST_ERROR:  # it quotes the source, and goes into the state and into messages
        cause = f"{cause[: _LONGEST_ERROR // 2]}…{cause[-_LONGEST_ERROR // 2 :]}"
    return cast(
        _Failing, kept | {"outcome": outcome, "error": cause, "code": failure.code, "transient": failure.transient}
    )
