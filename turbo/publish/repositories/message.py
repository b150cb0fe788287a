"""Commit messages. They hold all that is needed to tell, from a repository's log alone, what it has been given."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from turbo.compare.edits import gaps
from turbo.model import digests
from turbo.model.journal_lines import Line
from turbo.publish.repositories.changes import Content
from turbo.publish.repositories.content import is_text

_UNFIT = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")
_TO = " → "


class Facts(NamedTuple):
    revision: int
    id: str
    path: str
    digest: str  # of the file; "" for a removal
    type: str
    moves: Sequence[tuple[str, str]]


def id_of(line: Line) -> str:
    """Tells a revision from the one of the same number in another state folder."""
    named = [line["revision"], line["time"], line["path"], line["change"], line.get("objects", {}).get("source")]
    return digests.short(json.dumps(named))[:16]


def write(line: Line, facts: Facts, new: Content | None, old: Content | None) -> str:
    """`old` is empty for a new file, and None when it is no longer known."""
    changed = old and old.type and new and old.type != new.type
    fields: list[tuple[str, object]] = [
        ("Turbo-Revision", line["revision"]),
        ("Date", line["time"]),
        ("URL", line.get("source", "")),
        ("Content-Type", f"{old.type}{_TO}{facts.type or 'none'}" if old and changed else facts.type),
        *_sizes(new or Content(b"", old.type if old else ""), old),
        ("Detail", line.get("detail", "")),
        ("Track", line["track"]),
        ("Cause", line["cause"]),
    ]
    lines = [f"{key}: {_UNFIT.sub(' ', str(value))}" for key, value in fields if value != ""]
    lines += [f"Moved: {json.dumps(move, ensure_ascii=False)}" for move in facts.moves]
    lines += [f"Path: {facts.path}", *[f"SHA-256: {facts.digest}"] * bool(new), f"Turbo-Id: {facts.id}"]
    return "\n".join([_UNFIT.sub(" ", line["note"]), "", *lines, ""])


def read(message: str) -> Facts | None:
    """None for a message that is not turbo's."""
    fields = _fields(message)
    one = dict(fields)
    try:
        moves = [(str(old), str(new)) for old, new in (json.loads(value) for key, value in fields if key == "Moved")]
        kind = one.get("Content-Type", "").rpartition(_TO)[2]
        kind = "" if kind == "none" else kind
        return Facts(int(one["Turbo-Revision"]), one["Turbo-Id"], one["Path"], one.get("SHA-256", ""), kind, moves)
    except (KeyError, ValueError, TypeError):
        return None


def time_of(message: str) -> str:
    time = dict(_fields(message)).get("Date", "")
    return time if read(message) and re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", time) else ""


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
