"""What is wrong with a record. Scripts edit records, so no stage takes their form on trust."""

import re
from collections.abc import Collection, Iterator, Mapping
from datetime import datetime
from functools import lru_cache
from typing import Any

from turbo.model import field_types, tracks
from turbo.model.field_types import FieldTypes
from turbo.model.pages import Page
from turbo.model.records import End, Known, Source, TrackRecord
from turbo.model.settings import DISTANCES, Condition, Login, Post, Settings
from turbo.syntax import encoding
from turbo.system import clock

_RECORDS: dict[str, Any] = {"track": TrackRecord, "source": Source, "end": End}
_FIELDS = field_types.of(*_RECORDS.values())
_SETTINGS, _KNOWN, _PAGE = field_types.of(Settings), field_types.of(Known), field_types.of(Page)
_HOLDING_STRINGS = ("select", "ignore", "ignore_text", "key", "include", "exclude", "follow", "via", "headers")
_MOST_SECONDS = 10**9


def faults(record: Mapping[str, Any], sound_settings: object = None) -> Iterator[str]:
    """Yield the faults of a record of a known type. Take only the first, since each check relies on those before it.

    `sound_settings` have been checked before. Most tracks share theirs, and they are a third of this work.
    """
    declared = _RECORDS.get(record["type"]) if isinstance(record.get("type"), str) else None
    if declared is None:
        return
    if lacking := declared.__required_keys__ - record.keys():
        yield f'the {record["type"]} record has no "{min(lacking, key=list(declared.__annotations__).index)}"'
    yield from _mistyped(record, _FIELDS)
    if not tracks.is_name(record["track"]):
        yield f"{record['track']!r} is no name for a track"
    if record.get("kind", "url") not in tracks.KINDS:
        yield f"{record['kind']!r} is no kind of track"
    for name in ("time", "fetched"):
        if name in record and not _is_time(record[name]):
            yield f'"{name}" is no RFC 3339 time'
    for settings in (record.get("settings"), record.get("rules")):
        yield from settings_faults(settings) if settings and settings is not sound_settings else ()
    if not _is_zone(record.get("timezone", "")):
        yield '"timezone" is unknown'
    if not _are_strings((*record.get("listing", ()), *record.get("heirs", {}).values())):
        yield '"listing" and "heirs" must hold strings'
    for name in ("empty_files", "relisted"):
        if not _are_strings(record.get(name, ())):
            yield f'"{name}" must hold strings'
    for known in record.get("known", {}).values() if record["type"] == "track" else ():
        yield from _mistyped(known, _KNOWN) if isinstance(known, dict) else ['"known" must hold objects']
    for page in record.get("pages", ()):
        yield from _mistyped(page, _PAGE) if isinstance(page, dict) and "text" in page else ['a page has no "text"']


def _mistyped(fields: Mapping[str, object], types: FieldTypes) -> list[str]:
    return [f'"{name}" has the wrong type' for name in field_types.mistyped(fields, types)]


def _are_strings(values: Collection[object]) -> bool:
    return not values or all(isinstance(one, str) for one in values)


def settings_faults(settings: Mapping[str, Any]) -> Iterator[str]:
    yield from _mistyped(settings, _SETTINGS)
    for name in settings.keys() & _HOLDING_STRINGS:
        if not _are_strings(settings[name].values() if name == "headers" else settings[name]):
            yield f'"{name}" must hold strings'
    if not _is_post(settings.get("post", {"body": ""})):
        yield '"post" must hold one of "form", "json" and "body"'
    if "login" in settings and not _is_login(settings["login"]):
        yield '"login" must hold a "url" and a "form"'
    for name in ("every", "host_gap", "timeout", "recheck"):
        if not 0 <= settings.get(name, 0) <= _MOST_SECONDS:
            yield f'"{name}" is out of range'
    try:
        for pattern in settings.get("ignore_text", ()):
            re.compile(pattern)
    except re.error as error:
        yield f'"ignore_text": {error}'
    if not all(map(_is_condition, settings.get("when", ()))):
        yield '"when" must hold conditions'
    if "encoding" in settings and not encoding.is_known(settings["encoding"]):
        yield '"encoding" is unknown'
    if not _is_zone(settings.get("timezone", "")):
        yield '"timezone" is unknown'


def _is_condition(condition: Any) -> bool:
    if not isinstance(condition, dict) or _mistyped(condition, field_types.of(Condition)):
        return False
    from turbo.syntax import fieldpaths

    try:
        fieldpaths.parse(condition.get("field", "any"))
        for key in ("contains", "lacks", "added", "removed"):
            re.compile(condition.get(key, ""))
    except (ValueError, re.error):
        return False
    limits = (condition.get(key, "0") for key in ("below", "above"))
    distances = (condition.get(key, "0").removesuffix("%") for key in DISTANCES)
    return all(re.fullmatch(r"-?\d+(\.\d+)?", number) for number in (*limits, *distances))


def _is_post(post: Mapping[str, Any]) -> bool:
    has_one = len(post.keys() & {"form", "json", "body"}) == 1
    return has_one and not _mistyped(post, field_types.of(Post)) and all(map(_is_texts, post.get("form", {}).values()))


def _is_login(login: Mapping[str, Any]) -> bool:
    if not login.keys() >= {"url", "form"} or _mistyped(login, field_types.of(Login)):
        return False
    return all(_is_texts(texts) or (texts is None and "file" in login) for texts in login["form"].values())


def _is_texts(texts: object) -> bool:
    return isinstance(texts, list) and _are_strings(texts)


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
