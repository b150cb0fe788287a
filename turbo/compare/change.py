"""A converted page against its last version: whether it is a revision, and in what words."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeGuard

from turbo.compare import edits, holds, notes
from turbo.compare.summary import Summary, clipped
from turbo.model import digests
from turbo.model.pages import Units
from turbo.model.records import Record
from turbo.model.tracks import Settings


class Version(NamedTuple):
    """The last version: its journal line, and how to get what is too large to load in vain."""

    line: Mapping[str, Any]
    text: Callable[[], str]
    units: Callable[[], Units | None]  # None if they are lost


def cause_of(source: Record, entry: Mapping[str, Any]) -> str:
    """`entry` is what the state knows of the source."""
    rules = digests.of_rules(source["kind"], source.get("rules", {}))
    same_body = entry.get("digest") == source.get("digest", "") and entry.get("rules") != rules
    return "rules" if source.get("stored") == "last" or same_body else entry.get("cause", "source")


def judge(page: Record, source: Record, last: Version | None, entry: Mapping[str, Any], settings: Settings) -> Record:
    """The fields that turbo-diff-note adds to a page."""
    cause, when = cause_of(source, entry), (source["time"], settings["timezone"])
    if last is None:
        note, lines = notes.dated("First seen", "", *when), edits.line_counts("", page["text"])
        return _revision("added", cause, note, "", lines) | {"baseline": bool(entry.get("baseline"))}
    same_text = digests.of_bytes(page["text"].encode("utf-8", "replace")) == last.line["objects"]["text"]
    others = _other_changes(page, source, last.line, settings, same_text)
    if same_text and not others and (cause != "rules" or page["source"] == last.line["source"]):
        return {"change": "unchanged"}
    old = page["text"] if same_text else last.text()
    lines = edits.line_counts(old, page["text"])
    before = entry.get("held", {}).get("pages", {}).get(page["key"], {})
    if before and source.get("stored") == "last" and source["kind"] == "feed":  # the body is the one that is held
        return {"change": "held", "held": before}
    if cause == "rules":
        return _revision("changed", cause, notes.dated("Converted again", "", *when, last.line["note"]), "", lines)
    confirm = bool(settings.get("confirm"))
    if not source.get("stored") and (held := holds.hold(old, page["text"], page.get("title", ""), confirm, before)):
        return {"change": "held", "held": held}
    del old  # a data file's page may be huge, and its units are still to be loaded
    summaries = others if same_text else [_text_change(page, last), *others]
    note = notes.dated("Changed", "; ".join(one.note for one in summaries), *when, last.line["note"])
    return _revision("changed", cause, note, "; ".join(one.detail for one in summaries if one.detail), lines)


def _revision(change: str, cause: str, note: str, detail: str, lines: tuple[int, int]) -> Record:
    counts = {"lines_added": lines[0], "lines_removed": lines[1]}
    return {"change": change, "cause": cause, "baseline": False, "note": note, "detail": detail} | counts


def _text_change(page: Record, last: Version) -> Summary:
    shape, new = page.get("shape", "blocks"), page.get("units")
    old = last.units() if shape == last.line.get("shape") else None
    summary = notes.describe(shape, old, new) if _are_units(old) and _are_units(new) else Summary("")
    return summary if summary.note else Summary("the text changed")


def _other_changes(
    page: Record, source: Record, line: Mapping[str, Any], settings: Settings, same_text: bool
) -> list[Summary]:
    found = []
    if page.get("title", "") != line["title"]:
        found.append(
            Summary("title changed", f'Title: "{clipped(line["title"])}" → "{clipped(page.get("title", ""))}"')
        )
    old, new = (_media_type(fields) for fields in (line["origin"], source))
    if old != new and (settings.get("raw") or settings.get("verify_type")):
        found.append(Summary(f"media type {old or 'none'} → {new or 'none'}"))
    if settings.get("raw") and same_text and source.get("digest") != line["objects"]["source"]:
        found.append(Summary("the bytes changed, and the text did not"))
    return found


def _media_type(fields: Mapping[str, Any]) -> str:
    return clipped(fields.get("content_type", "").partition(";")[0].lower())


def _are_units(units: object) -> TypeGuard[Units]:
    """A user's script may have written them."""
    return isinstance(units, list) and all(
        isinstance(unit, list | tuple) and len(unit) == 3 and all(isinstance(part, str) for part in unit)
        for unit in units
    )
