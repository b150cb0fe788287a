"""What a comparison says, and how it is kept to one line."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from turbo.syntax.ideographs import IDEOGRAPHS
from turbo.system import clock

NOTE_LENGTH = 200
QUOTE_LENGTH = 80

# Chinese and Japanese have no spaces; two of their signs make a word, on average.
_WORD = rf"(\]\(\S*)|[{IDEOGRAPHS}]{{1,2}}|\w[^\s\]{IDEOGRAPHS}]*"


class Summary(NamedTuple):
    note: str  # follows "Changed on <time>: "; empty when the units show no difference
    detail: str = ""  # quotes the edit and names its section
    minor: str = ""  # why the change is no news, in a few words; empty for news


def dated(opening: str, what: str, time: str, timezone: str, previous: str = "") -> str:
    """Return a note with its time. Patchwork sees no revision in a note that repeats, so add seconds, then a count."""
    ending = f": {what}." if what else "."
    minute, second = clock.shown(time, timezone), clock.shown(time, timezone, with_seconds=True)
    stamp, _, zone = minute.rpartition(" ")
    repeat = re.fullmatch(
        rf"{opening} on ({re.escape(stamp)}(?::\d\d)? {re.escape(zone)})(?: \((\d+)\))?{re.escape(ending)}", previous
    )
    if not repeat:
        return f"{opening} on {minute}{ending}"
    counter = f" ({int(repeat[2] or 1) + 1})" if repeat[1] == second else ""
    return f"{opening} on {second}{counter}{ending}"


def listed(parts: Sequence[str], separator: str = "; ", room: int = NOTE_LENGTH, total: int | None = None) -> str:
    """Join as many parts as fit, and at least one, and end with "and N more".

    `total` also counts parts that were not worded.
    """
    shown: list[str] = []
    for part in parts:
        room -= len(part) + len(separator)
        if shown and room < 0:
            break
        shown.append(part)
    more = (len(parts) if total is None else total) - len(shown)
    return separator.join(shown) + (f" and {more} more" if more else "")


def headed(parts: Iterable[tuple[str, str]], total: int, room: int | None = NOTE_LENGTH) -> str:
    """Join the parts that fit under their heads, as in `Breaking: removed func Old. Added: func New and 2 more`."""
    note = last_head = ""
    for shown, (head, words) in enumerate(parts):
        opening = ", " if head == last_head else f". {head}: " if note else f"{head}: "
        if note and room and len(note) + len(opening + words) > room:
            return f"{note} and {total - shown} more"
        note, last_head = note + opening + words, head
    return note


def clipped(text: str, length: int = QUOTE_LENGTH) -> str:
    """Return the text on one line, cut at a word where it is too long."""
    text = " ".join(text.split())
    if len(text) <= length:
        return text
    head = text[:length]
    return (head.rpartition(" ")[0] if " " in head[length // 2 :] else head[:-1]) + "…"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def tallied(noun: str, counts: Mapping[str, int]) -> list[str]:
    """Word the counts that are not zero, as in "2 rows added" and "1 removed". Only the first has the noun."""
    kinds = [kind for kind in counts if counts[kind]]
    return [f"{counts[kind] if at else counted(counts[kind], noun)} {kind}" for at, kind in enumerate(kinds)]


def beyond(note: str, detail: str) -> str:
    """Return the detail for a reader who has the note too: none where that already quotes the edit, as for a field."""
    return "" if detail.replace(": ", " ", 1) in note else detail


def word_count(markdown: str, enough: int | None = None) -> int:
    """Count the words, up to `enough`. Signs and the targets of links are no words."""
    return sum(1 for _ in islice((found for found in re.finditer(_WORD, markdown) if not found[1]), enough))
