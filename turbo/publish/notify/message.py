"""The words of a message: plain text, of a bounded length. No I/O."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from turbo.compare.summary import beyond, clipped, counted, listed
from turbo.model.journal_lines import Event, Line
from turbo.system import clock
from turbo.system.messages import printable

_LINE = 600
_ENDING = 150  # kept free for what says how much was left out
# Chat services ring everyone for these, even in plain text.
_MENTION = re.compile(r"(?i)@(?=(?:everyone|here|channel|room|all)\b)|<(?=@|!(?:everyone|here|channel|subteam))")


class View(NamedTuple):
    room: int  # characters
    timezone: str = "UTC"
    base_url: str = ""
    hidden: Collection[str] = ()  # the tracks that the web pages do not show


def subject(news: Sequence[Line], events: Sequence[Event]) -> str:
    """Only counts and the tracks' names: Apprise escapes no subject, so nothing tracked may stand in one."""
    parts = [f"{counted(len(news), 'change')} in {_names(news, 50)}"] if news else []
    latest = {event["track"]: event for event in events}.values()
    for kind in ("failed", "recovered"):
        if named := [event for event in latest if event["event"] == kind]:
            parts.append(f"{_names(named, 30)} {kind}")
    return clipped(f"turbo: {'; '.join(parts)}", 150)


def body(news: Sequence[Sequence[Line]], events: Sequence[Sequence[Event]], view: View) -> str:
    """Each item of `news` and `events` is a group that is told once."""
    room = max(view.room - _ENDING * (bool(news) + bool(events)), view.room // 2)
    troubles = _fitting((_event(group, view) for group in events), room // 3 if news else room)
    changes = _fitting((_change(group, view) for group in news), room - sum(len(one) + 2 for one in troubles))
    if rest := [line for group in news[len(changes) :] for line in group]:
        changes.append(f"And {counted(len(rest), 'more change')} in {_names(rest, 40)}; see `turbo log`.")
    if others := [event for group in events[len(troubles) :] for event in group]:
        troubles.append(f"And {len(others)} more failures or recoveries; see `turbo status`.")
    return _cut("\n\n".join(changes + troubles), view.room)


def _change(group: Sequence[Line], view: View) -> str:
    line = group[0]
    detail = beyond(line["note"], line.get("detail", ""))
    if len(group) > 1:
        pages = listed([one["path"] for one in group], ", ", 300)
        return _paragraph(f"{len(group)} pages: {pages}", line["note"], detail, _link(line, view))
    head = f"{line['path']}: {clipped(line['title'], 120)}" if line.get("title") else line["path"]
    return _paragraph(head, line["note"], detail, line.get("source", ""), _link(line, view))


def _link(line: Line, view: View) -> str:
    return f"{view.base_url}/diff/{line['revision']}" if view.base_url and line["track"] not in view.hidden else ""


def _event(group: Sequence[Event], view: View) -> str:
    event = group[0]
    cause = event["message"] if event["event"] == "failed" else f"The trouble was: {event['message']}"
    return _paragraph(f"{_names(group, 300)} {event['event']} on {clock.shown(event['time'], view.timezone)}.", cause)


def _paragraph(*lines: str) -> str:
    return "\n".join(_cut(_MENTION.sub("\\g<0>\u2060", printable(line)), _LINE) for line in lines if line)


def _fitting(paragraphs: Iterable[str], room: int) -> list[str]:
    """As many as fit, or the start of the first."""
    shown: list[str] = []
    for paragraph in paragraphs:
        if shown and len(paragraph) > room:
            break
        shown.append(_cut(paragraph, room))
        room -= len(paragraph) + 2
    return shown


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: max(length - 1, 0)] + "…"


def _names(items: Iterable[Line | Event], room: int) -> str:
    return listed(list(dict.fromkeys(item["track"] for item in items)), ", ", room)
