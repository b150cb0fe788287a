"""The filters that templates use. Those that make markup escape their text first."""

import re
from collections.abc import Callable
from typing import Any

from markupsafe import Markup, escape

from turbo.compare.summary import counted
from turbo.model import repository_paths, tracks
from turbo.model.journal_lines import Line
from turbo.publish.feeds import wording
from turbo.publish.feeds.catalog import domain_of, selecting
from turbo.publish.web.site import view
from turbo.system import clock

_VALUE = r"""((?<!\S)"(?:(?!"[;:] |" → ).){0,200}?"|(?<=: )[^\s"]{1,80}|(?<=→ )[^\s"]{1,80}?)"""
_EDIT = re.compile(rf"{_VALUE} → {_VALUE}(?=$|; | and \d+ more$)")
_TARGET = re.compile(r"(<(?:[a-z]+:|/)[^<>\s]*>)")


def detail(text: str) -> Markup:
    """`"30 days" → "7 days"` as a deletion and an insertion."""
    parts = [
        part[1:-1] if at % 3 and part[2:] and part[0] == '"' else part for at, part in enumerate(_EDIT.split(text))
    ]
    forms = (Markup("{}"), Markup("<del>{}</del>"), Markup(" → <ins>{}</ins>"))
    return Markup().join(forms[at % 3].format(part) for at, part in enumerate(parts))


def repeats(line: Line) -> bool:
    """Whether the detail says all that the note does, as with one changed field."""
    return str(line.get("detail")).replace(": ", " ") == wording.gist(line)


def prose(text: str) -> Markup:
    """The targets of links stand back."""
    parts = enumerate(_TARGET.split(text))
    return Markup().join(Markup('<span class="target">{}</span>').format(p) if at % 2 else escape(p) for at, p in parts)


def label(track: str) -> str:
    """Nobody chose the name of an added URL, so its domain says more."""
    known = view().catalog.tracks.get(track)
    return domain_of(known.key) if known and track.startswith(tracks.ADDED) else track.removeprefix(tracks.ADDED)


def when(time: str, form: str = "{0:%Y-%m-%d %H:%M %Z}") -> str:
    return form.format(clock.local(time, view().catalog.configuration.settings["timezone"]))


FILTERS: dict[str, Callable[..., Any]] = {
    "counted": counted,
    "day": lambda time: when(time, "{0:%A}, {0.day} {0:%B %Y}"),
    "detail": detail,
    "gist": wording.gist,
    "label": label,
    "link": wording.link_to,
    "name": wording.title_of,
    "prose": prose,
    "repeats": repeats,
    "track_feed": lambda name: selecting("track", name),
    "url_feed": lambda line: selecting("url", repository_paths.repository_path(line)),
    "when": when,
}
