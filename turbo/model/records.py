"""The records that stages exchange; turbo-records(5) describes every field."""

import re
from collections.abc import Collection, Iterator
from datetime import datetime
from functools import lru_cache
from typing import Any

from turbo.model import tracks
from turbo.system import clock, compression
from turbo.system.errors import Failure

Record = dict[str, Any]

BODIES = ("body", "body_base64", "body_gzip")

_NUMBER = (int, float)
_Types = dict[str, type | tuple[type, ...]]
_REQUIRED: dict[str, _Types] = {
    "track": {"track": str, "kind": str, "address": str},
    "source": {"track": str, "key": str, "outcome": str, "time": str},
    "end": {"track": str, "sources": int, "outcome": str},
}
_OPTIONAL: _Types = {
    "settings": dict, "generation": int, "known": dict, "listing": list, "complete": bool, "heirs": dict,
    "kind": str, "url": str, "content_type": str, "body": str, "body_base64": str, "digest": str, "tree": str,
    "rules": dict, "error": str, "warning": str, "pages": list, "skipped": int, "time": str, "fetched": str,
    "timezone": str, "etag": str, "last_modified": str, "lastmod": str, "body_gzip": str,
}  # fmt: skip
_FIELDS = {kind: _OPTIONAL | required for kind, required in _REQUIRED.items()}
_SETTINGS: _Types = {
    "every": _NUMBER, "host_gap": _NUMBER, "timeout": _NUMBER, "recheck": _NUMBER, "max_size": int, "max_pages": int,
    "user_agent": str, "timezone": str, "folder": str, "headers": dict, "select": list, "ignore": list,
    "ignore_text": list, "key": list, "include": list, "exclude": list, "via": list,
}  # fmt: skip
_MANY = {name for name, kind in _SETTINGS.items() if kind in (list, dict)}
_KNOWN: _Types = {"etag": str, "last_modified": str, "read": _NUMBER}
_MOST_SECONDS = 10**9
_LONGEST_ERROR = 1000
_PAGE: _Types = {
    "title": str, "text": str, "shape": str, "units": list, "key": str, "source": str, "path": str, "change": str,
    "note": str, "detail": str, "cause": str, "previous": int, "replaces": str, "lines_added": int,
    "lines_removed": int, "held": dict,
}  # fmt: skip


def faults(record: Record) -> Iterator[str]:
    """What is wrong with a record of a known type. Scripts edit records, so no stage takes their form on trust."""
    required = _REQUIRED.get(record["type"]) if isinstance(record.get("type"), str) else None
    if required is None:
        return
    if not record.keys() >= required.keys():
        yield f'the {record["type"]} record has no "{next(name for name in required if name not in record)}"'
    yield from _mistyped(record, _FIELDS[record["type"]])
    if not tracks.is_name(record["track"]):
        yield f"{record['track']!r} is no name for a track"
    if record.get("kind", "url") not in tracks.KINDS:
        yield f"{record['kind']!r} is no kind of track"
    for name in ("time", "fetched"):
        if name in record and not _is_time(record[name]):
            yield f'"{name}" is no RFC 3339 time'
    for settings in (record.get("settings"), record.get("rules")):
        yield from settings_faults(settings) if settings else ()
    if not _is_zone(record.get("timezone", "")):
        yield '"timezone" is unknown'
    if not _are_strings((*record.get("listing", ()), *record.get("heirs", {}).values())):
        yield '"listing" and "heirs" must hold strings'
    for known in record.get("known", {}).values() if record["type"] == "track" else ():
        yield from _mistyped(known, _KNOWN) if isinstance(known, dict) else ['"known" must hold objects']
    for page in record.get("pages", ()):
        yield from _mistyped(page, _PAGE) if isinstance(page, dict) and "text" in page else ['a page has no "text"']


def source(track: tracks.Track, key: str) -> Record:
    """All but the outcome and the body."""
    record = {"type": "source", "track": track.name, "kind": track.kind, "key": key, "time": clock.now()}
    listed = {"listed": True} if track.kind in tracks.LISTED else {}
    return record | listed | {"rules": track.rules, "timezone": track.settings["timezone"]}


def end(name: str, sources: int, failure: Failure | None = None, **more: Any) -> Record:
    record = {"type": "end", "track": name, "sources": sources, "outcome": "done", **more}
    return failed(record, failure) if failure else record


def put_body(source: Record, data: bytes, *, packed: bool = False) -> None:
    """As text where that is exact, so that jq can read it; packed where only our own stages will."""
    if packed:
        source["body_gzip"] = compression.to_base64(compression.pack(data))
        return
    try:
        source["body"] = data.decode("utf-8")
    except UnicodeDecodeError:
        source["body_base64"] = compression.to_base64(data)


def body_of(source: Record) -> bytes | None:
    if "body" in source:
        return str(source["body"]).encode("utf-8", "replace")
    try:
        if "body_base64" in source:
            return compression.from_base64(source["body_base64"])
        return compression.unpack(packed) if (packed := packed_body_of(source)) else None
    except ValueError:
        raise Failure("the body in the record is damaged") from None


def packed_body_of(source: Record) -> bytes | None:
    """The body as gzip, if it travels so, and no script has put another beside it."""
    if "body_gzip" not in source or "body" in source or "body_base64" in source:
        return None
    try:
        return compression.from_base64(source["body_gzip"])
    except ValueError:
        raise Failure("the body in the record is damaged") from None


def failed(record: Record, failure: Failure) -> Record:
    """The record marked with its failure, and without what a failed read must not leave behind."""
    kept = {name: value for name, value in record.items() if name not in (*BODIES, "pages")}
    outcome = "missing" if failure.missing and record["type"] == "source" else "failed"
    cause = str(failure)
    if len(cause) > _LONGEST_ERROR:  # it quotes the source, and goes into the state and into messages
        cause = f"{cause[: _LONGEST_ERROR // 2]}…{cause[-_LONGEST_ERROR // 2 :]}"
    return kept | {"outcome": outcome, "error": cause, "transient": failure.transient}


def _mistyped(fields: Record, types: _Types) -> Iterator[str]:
    for name, value in fields.items():
        if not isinstance(value, types.get(name, object)):
            yield f'"{name}" has the wrong type'


def _are_strings(values: Collection[object]) -> bool:
    return not values or all(isinstance(one, str) for one in values)


def settings_faults(settings: Record) -> Iterator[str]:
    yield from _mistyped(settings, _SETTINGS)
    for name in _MANY & settings.keys():
        if not _are_strings(settings[name].values() if name == "headers" else settings[name]):
            yield f'"{name}" must hold strings'
    for name in ("every", "host_gap", "timeout", "recheck"):
        if not 0 <= settings.get(name, 0) <= _MOST_SECONDS:
            yield f'"{name}" is out of range'
    try:
        for pattern in settings.get("ignore_text", ()):
            re.compile(pattern)
    except re.error as error:
        yield f'"ignore_text": {error}'
    if not _is_zone(settings.get("timezone", "")):
        yield '"timezone" is unknown'


def _is_time(time: str) -> bool:
    try:
        return datetime.fromisoformat(time).tzinfo is not None and "1900" < time < "9000"
    except ValueError:
        return False


@lru_cache(maxsize=16)
def _is_zone(timezone: str) -> bool:
    try:
        return not timezone or bool(clock.local("2000-01-01T00:00:00Z", timezone))
    except ValueError:
        return False
