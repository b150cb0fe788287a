"""Commit messages. They hold all that is needed to tell, from a repository's log alone, what it has been given."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from turbo.compare.edits import gaps
from turbo.compare.summary import clipped
from turbo.model import digests
from turbo.model.journal_lines import Line
from turbo.publish.repositories.changes import Content
from turbo.publish.repositories.content import is_text
from turbo.publish.wording import gist
from turbo.system.messages import BIDI_CONTROL, printable

SUBJECT_LENGTH = 72  # where most viewers of a log cut a subject off

_NO_XML = re.compile("[\ud800-\udfff\ufffe\uffff]+")  # Subversion prints its log as XML
_TO = " → "


class Facts(NamedTuple):
    revision: int
    id: str
    path: str
    digest: str  # of the file; "" for a removal
    type: str
    moves: Sequence[tuple[str, str]]


def id_of(line: Line) -> str:
    """Return an id that tells a revision from the one of the same number in another state folder."""
    named = [line["revision"], line["time"], line["path"], line["change"], line.get("objects", {}).get("source")]
    return digests.short(json.dumps(named))[:16]


def write(line: Line, facts: Facts, new: Content | None, old: Content | None) -> str:
    """Return the message of a revision's commit. `old` is empty for a new file, and None when it is no longer known."""
    changed = old and old.type and new and old.type != new.type
    fields: list[tuple[str, object]] = [
        ("Turbo-Revision", line["revision"]),
        ("Date", line["time"]),
        ("URL", line.get("source", "")),
        ("Content-Type", f"{old.type}{_TO}{facts.type or 'none'}" if old and changed else facts.type),
        *_sizes(new or Content(b"", old.type if old else ""), old),
        ("Note", line["note"]),
        ("Detail", line.get("detail", "")),
        ("Minor", line.get("minor", "")),
        ("Track", line["track"]),
        ("Cause", line["cause"]),
    ]
    path = _as_json(facts.path) if re.search(BIDI_CONTROL, facts.path) else facts.path
    lines = [f"{key}: {_one_line(str(value))}" for key, value in fields if value != ""]
    lines += [f"Moved: {_as_json(move)}" for move in facts.moves]
    lines += [f"Path: {path}", *[f"SHA-256: {facts.digest}"] * bool(new), f"Turbo-Id: {facts.id}"]
    return "\n".join([subject(line), "", *lines, ""])


def subject(line: Line) -> str:
    """Return the page and then the edit, with or without its section. If neither fits, the note stands in."""
    page = _one_line(f"{line['path']}: ") + "(minor) " * bool(line.get("minor"))
    detail = _one_line(line.get("detail", ""))
    room = max(SUBJECT_LENGTH - len(page), SUBJECT_LENGTH // 2)
    without_section = re.sub(r'^[^"]*: (?=")', "", detail)
    fitting = [quote for quote in (detail, without_section) if 0 < len(quote) <= room]
    return page + (fitting[0] if fitting else clipped(_one_line(gist(line)), room))


def read(message: str) -> Facts | None:
    """Return what a message says of its commit, or None if it is not turbo's."""
    fields = _fields(message)
    one = dict(fields)
    try:
        moves = [(str(old), str(new)) for old, new in (json.loads(value) for key, value in fields if key == "Moved")]
        kind = one.get("Content-Type", "").rpartition(_TO)[2]
        kind = "" if kind == "none" else kind
        path = json.loads(one["Path"]) if one["Path"].startswith('"') else one["Path"]
        return Facts(int(one["Turbo-Revision"]), one["Turbo-Id"], path, one.get("SHA-256", ""), kind, moves)
    except (KeyError, ValueError, TypeError):
        return None


def time_of(message: str) -> str:
    time = dict(_fields(message)).get("Date", "")
    return time if read(message) and re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", time) else ""


def _one_line(text: str) -> str:
    return _NO_XML.sub(" ", printable(text))


def _as_json(value: object) -> str:
    """Write a path so that it can be read back, though it holds signs that would reorder the line."""
    return re.sub(BIDI_CONTROL, lambda sign: f"\\u{ord(sign[0]):04x}", json.dumps(value, ensure_ascii=False))


def _fields(message: str) -> list[tuple[str, str]]:
    return re.findall(r"^([\w-]+): (.*)$", message.partition("\n\n")[2], re.M)


def _sizes(new: Content, old: Content | None) -> list[tuple[str, object]]:
    sizes: list[tuple[str, object]] = [("Bytes", len(new.data))]
    if is_text(new):
        after = _lines(new)
        sizes.append(("Lines", len(after)))
        if old and is_text(old):
            found = list(gaps(_lines(old), after))
            sizes.append(("Diff", f"+{sum(len(come) for _, come in found)}/-{sum(len(gone) for gone, _ in found)}"))
    return sizes


def _lines(content: Content) -> list[str]:
    return [line.decode("latin-1") for line in content.data.splitlines(keepends=True)]
