"""A converted page against its last version: whether it is a revision, and in what words."""

from collections.abc import Callable
from typing import NamedTuple, TypeGuard

from turbo.compare import edits, holds, notes
from turbo.compare.summary import Summary, clipped
from turbo.model import digests
from turbo.model.journal_lines import NewLine
from turbo.model.pages import Cause, Page, Units, Verdict
from turbo.model.records import Source
from turbo.model.settings import Settings
from turbo.model.state_entries import SourceEntry
from turbo.model.tracks import KINDS
from turbo.syntax.media_types import media_type


class Version(NamedTuple):
    """A stored version. Its text and units are loaded only when they are needed, since they may be large."""

    title: str = ""
    source: str = ""  # the page's address
    note: str = ""
    shape: str = ""
    content_type: str = ""
    text_digest: str = ""
    body_digest: str = ""
    text: Callable[[], str] = lambda: ""
    units: Callable[[], Units | None] = lambda: None  # None if they are lost

    @classmethod
    def of(cls, line: NewLine, text: Callable[[], str], units: Callable[[], Units | None]) -> "Version":
        about = line["title"], line["source"], line["note"], line.get("shape", "")
        objects = line["objects"]
        return cls(*about, line["origin"].get("content_type", ""), objects["text"], objects["source"], text, units)


def cause_of(source: Source, entry: SourceEntry) -> Cause:
    """Return why a page of this source differs from its last version. `entry` is what the state knows of it."""
    rules = digests.of_settings(source["kind"], source.get("rules", {}))
    only_rules_differ = entry.get("digest") == source.get("digest", "") and entry.get("rules") != rules
    return "rules" if source.get("stored") == "last" or only_rules_differ else entry.get("cause", "source")


def judge(page: Page, source: Source, last: Version | None, entry: SourceEntry, settings: Settings) -> Verdict:
    """Compare a page with its last version, and return the fields that turbo-diff-note adds to it."""
    cause, when = cause_of(source, entry), (source["time"], settings["timezone"])
    if last is None:
        first = _revision(cause, notes.dated("First seen", "", *when), "", edits.line_counts("", page["text"]))
        return first | {"change": "added", "baseline": bool(entry.get("baseline"))}
    same_text = digests.of_bytes(page["text"].encode("utf-8", "replace")) == last.text_digest
    others = _other_changes(page, source, last, settings, same_text)
    if same_text and not others and (cause != "rules" or page["source"] == last.source):
        return {"change": "unchanged"}
    old = page["text"] if same_text else last.text()
    lines = edits.line_counts(old, page["text"])
    before = entry.get("held", {}).get("pages", {}).get(page["key"])
    if before and source.get("stored") == "last" and KINDS[source["kind"]].has_items:  # the body is the held one
        return {"change": "held", "held": before}
    if cause == "rules":
        return _revision(cause, notes.dated("Converted again", "", *when, last.note), "", lines)
    confirm = bool(settings.get("confirm"))
    if not source.get("stored") and (held := holds.hold(old, page["text"], page.get("title", ""), confirm, before)):
        return {"change": "held", "held": held}
    del old  # a data file's page may be huge, and its units are still to be loaded
    summaries = others if same_text else [_text_change(page, last), *others]
    note = notes.dated("Changed", "; ".join(one.note for one in summaries), *when, last.note)
    return _revision(cause, note, "; ".join(one.detail for one in summaries if one.detail), lines)


def _revision(cause: Cause, note: str, detail: str, lines: tuple[int, int]) -> Verdict:
    verdict: Verdict = {"change": "changed", "cause": cause, "baseline": False, "note": note, "detail": detail}
    return verdict | {"lines_added": lines[0], "lines_removed": lines[1]}


def _text_change(page: Page, last: Version) -> Summary:
    shape, new = page.get("shape", "blocks"), page.get("units")
    old = last.units() if shape == last.shape else None
    summary = notes.describe(shape, old, new) if _are_units(old) and _are_units(new) else Summary("")
    return summary if summary.note else Summary("the text changed")


def _other_changes(page: Page, source: Source, last: Version, settings: Settings, same_text: bool) -> list[Summary]:
    found = []
    if page.get("title", "") != last.title:
        found.append(Summary("title changed", f'Title: "{clipped(last.title)}" → "{clipped(page.get("title", ""))}"'))
    old, new = (clipped(media_type(header)) for header in (last.content_type, source.get("content_type", "")))
    if old != new and (settings.get("raw") or settings.get("verify_type")):
        found.append(Summary(f"media type {old or 'none'} → {new or 'none'}"))
    if settings.get("raw") and same_text and source.get("digest") != last.body_digest:
        found.append(Summary("the bytes changed, and the text did not"))
    return found


def _are_units(units: object) -> TypeGuard[Units]:
    """Whether these have the form of units. A user's script may have written them."""
    return isinstance(units, list) and all(
        isinstance(unit, list | tuple) and len(unit) == 3 and all(isinstance(part, str) for part in unit)
        for unit in units
    )
