"""The words of a message: plain text, of a bounded length. No I/O."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from turbo.compare.summary import beyond, clipped, counted, listed
from turbo.model.journal_lines import Event, Line, base_of
from turbo.publish.versions import Excerpt, Item
from turbo.system import clock
from turbo.system.messages import printable

BULLET = "• "  # starts the line of a new item; the next line is its link, if it has one

_LINE = 600
_ENDING = 150  # kept free for what says how much was left out
# Chat services ring everyone for these, even in plain text.
_MENTION = re.compile(r"(?i)@(?=(?:everyone|here|channel|room|all)\b)|<(?=@|!(?:everyone|here|channel|subteam))")


class View(NamedTuple):
    room: int  # characters
    timezone: str = "UTC"
    base_url: str = ""
    hidden: Collection[str] = ()  # the tracks that the web pages do not show
    is_digest: bool = False  # each track's changes stand together, under its name
    quiet: int = 0  # how many minor revisions there were since the last message
    excerpt: Callable[[int], Excerpt] = lambda _: Excerpt()  # asked only of the revisions that there is room for


class Paragraph(NamedTuple):
    text: str
    group: Sequence[Line] = ()  # the revisions that it tells


def subject(news: Sequence[Line], events: Sequence[Event]) -> str:
    """Word the subject from counts and the tracks' names. Apprise escapes none, so no tracked text may stand in it."""
    parts = [f"{counted(len(news), 'change')} in {_names(news, 50)}"] if news else []
    latest = {event["track"]: event for event in events}.values()
    for kind in ("failed", "recovered"):
        if named := [event for event in latest if event["event"] == kind]:
            parts.append(f"{_names(named, 30)} {kind}")
    return clipped(f"turbo: {'; '.join(parts)}", 150)


def body(news: Sequence[Sequence[Line]], events: Sequence[Sequence[Event]], view: View) -> str:
    ending = "".join(f"\n\n{text}" for text in _kept_quiet(view))
    rest = view._replace(room=view.room - len(ending), quiet=0)
    return _cut("\n\n".join(paragraph.text for paragraph in paragraphs(news, events, rest)), rest.room) + ending


def paragraphs(news: Sequence[Sequence[Line]], events: Sequence[Sequence[Event]], view: View) -> list[Paragraph]:
    """Word as much as there is room for, and count the rest. Each item of `news` and `events` is told once."""
    room = max(view.room - _ENDING * (bool(news) + bool(events)), view.room // 2)
    troubles = _fitting((_event(group, view) for group in events), room // 3 if news else room)
    changes = _fitting(_changes(news, view), room - sum(len(one) + 2 for one in troubles))
    told = [Paragraph(text, group) for text, group in zip(changes, news, strict=False)]
    if rest := [line for group in news[len(changes) :] for line in group]:
        told.append(Paragraph(f"And {counted(len(rest), 'more change')} in {_names(rest, 40)}; see `turbo log`."))
    if others := [event for group in events[len(troubles) :] for event in group]:
        troubles.append(f"And {len(others)} more failures or recoveries; see `turbo status`.")
    return told + [Paragraph(text) for text in troubles + _kept_quiet(view)]


def _kept_quiet(view: View) -> list[str]:
    """Return the paragraph that ends a message, unless it has nothing to count or would crowd out the news."""
    text = f"Kept quiet since the last message: {counted(view.quiet, 'minor revision')}; see `turbo log --minor`."
    return [text] if view.quiet and len(text) < view.room // 2 else []


def _changes(news: Sequence[Sequence[Line]], view: View) -> Iterator[str]:
    track = ""
    for group in news:
        heading = f"== {group[0]['track']} ==\n" if view.is_digest and group[0]["track"] != track else ""
        track = group[0]["track"]
        yield heading + _change(group, view)


def _change(group: Sequence[Line], view: View) -> str:
    line = group[0]
    detail = beyond(line["note"], line.get("detail", ""))
    said = [*_items(view.excerpt(line["revision"]).came, view.room // 3), line["note"], detail]
    if len(group) > 1:
        pages = listed([one["path"] for one in group], ", ", 300)
        return _paragraph(f"{len(group)} pages: {pages}", *said, _link(line, view))
    head = f"{line['path']}: {clipped(line['title'], 120)}" if line.get("title") else line["path"]
    return _paragraph(head, *said, line.get("source", ""), _link(line, view))


def _items(new: Sequence[Item], room: int) -> Iterator[str]:
    """Yield the lines for as many new items as fit, and at least one title. A link is given whole or not at all."""
    for count, item in enumerate(new):
        link = item.link if len(item.link) <= _LINE else ""
        room -= len(BULLET + item.title + link) + 2
        if count and room < 0:
            yield f"And {counted(len(new) - count, 'more new item')}."
            return
        yield BULLET + item.title
        yield link if room >= 0 else ""


def _link(line: Line, view: View) -> str:
    if not view.base_url or line["track"] in view.hidden:
        return ""
    start = f"?from={base_of(line)}" if view.is_digest and base_of(line) else ""
    return f"{view.base_url}/diff/{line['revision']}{start}"


def _event(group: Sequence[Event], view: View) -> str:
    event = group[0]
    cause = event["message"] if event["event"] == "failed" else f"The trouble was: {event['message']}"
    return _paragraph(f"{_names(group, 300)} {event['event']} on {clock.shown(event['time'], view.timezone)}.", cause)


def _paragraph(*lines: str) -> str:
    return "\n".join(_cut(_MENTION.sub("\\g<0>\u2060", printable(line)), _LINE) for line in lines if line)


def _fitting(texts: Iterable[str], room: int) -> list[str]:
    """Return as many paragraphs as fit, or the start of the first."""
    shown: list[str] = []
    for paragraph in texts:
        if shown and len(paragraph) > room:
            break
        shown.append(_cut(paragraph, room))
        room -= len(paragraph) + 2
    return shown


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: max(length - 1, 0)] + "…"


def _names(items: Iterable[Line | Event], room: int) -> str:
    return listed(list(dict.fromkeys(item["track"] for item in items)), ", ", room)
