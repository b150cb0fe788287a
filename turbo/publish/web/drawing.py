"""The filters that templates use. Those that make markup escape their text first."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

from markupsafe import Markup

from turbo.compare.diff import Piece
from turbo.compare.prose.form import TARGET
from turbo.compare.summary import beyond, counted
from turbo.model import repository_paths, tracks
from turbo.model.journal_lines import Line
from turbo.publish.feeds import wording
from turbo.publish.feeds.catalog import Selection, domain_of, selecting
from turbo.publish.web import advice, markdown
from turbo.publish.web.blocks import Block
from turbo.publish.web.site import sentence, view
from turbo.system import clock

_ARROW = Markup('<a class="arrow" href="{0}" title="{0}" rel="noreferrer nofollow" aria-label="Link to {0}">↗</a>')
_ADDRESS = Markup('<span class="target"> {}</span>')


def marked(pieces: Sequence[Piece], words: Sequence[str] = ()) -> Markup:
    """Draw a text with its deletions and insertions, and with any words that were searched for.

    A link's address is spelled out only where it is the edit. Elsewhere an arrow leads to it.
    """
    drawn = Markup()
    for mark, text in pieces:
        parts = TARGET.split(f" {text}")  # a piece may start with an address
        parts[0] = parts[0][1:]
        is_the_edit = mark != "same" and not any(sign.isalnum() for words in parts[::2] for sign in words)
        inner = Markup().join(
            _target(part, is_the_edit) if at % 2 else _lit(part, words) for at, part in enumerate(parts)
        )
        drawn += inner if mark == "same" else Markup("<{0}>{1}</{0}>").format(mark, inner)
    return drawn


def _lit(text: str, words: Sequence[str]) -> Markup:
    parts = re.split(f"(?i)({'|'.join(map(re.escape, words))})", text) if words else [text]
    return Markup().join(Markup("<mark>{}</mark>").format(part) if at % 2 else part for at, part in enumerate(parts))


def _target(address: str, is_the_edit: bool) -> Markup:
    return (_ARROW if markdown.can_be_followed(address) and not is_the_edit else _ADDRESS).format(address)


def tables(blocks: Sequence[Block]) -> Iterator[tuple[bool, list[Block]]]:
    """Yield the rows of each table together, and the other blocks between them."""
    for table, run in groupby(blocks, lambda block: block.key == "row" and (block.place.trail, block.place.header)):
        yield bool(table), list(run)


def by_day(lines: Sequence[Line]) -> Iterator[tuple[str, list[Line]]]:
    for day, run in groupby(lines, lambda line: when(line["time"], "{0:%A}, {0.day} {0:%B %Y}")):
        yield day, list(run)


def label(track: str) -> str:
    """Return a short name for a track. Nobody chose that of an added URL, so its domain says more."""
    known = view().catalog.tracks.get(track)
    return domain_of(known.key) if known and track.startswith(tracks.ADDED) else track.removeprefix(tracks.ADDED)


def long_label(track: str) -> str:
    """Return a name that tells a track from all others: for an added URL, its address."""
    known = view().catalog.tracks.get(track)
    is_added = known and track.startswith(tracks.ADDED)
    return known.key.partition("://")[2].removesuffix("/") if known and is_added else label(track)


def heading(selection: Selection) -> str:
    named = tuple((key, long_label(value) if key == "track" else value) for key, value in selection.pairs)
    return Selection(named).title


def remedy(error: str, track: str = tracks.ADDED) -> str:
    return advice.remedy(error, for_owner=not track.startswith(tracks.ADDED))


def when(moment: str, form: str = "{0:%Y-%m-%d %H:%M %Z}") -> str:
    return form.format(clock.local(moment, view().catalog.configuration.settings["timezone"]))


FILTERS: dict[str, Callable[..., Any]] = {
    "beyond": lambda line: beyond(line["note"], line.get("detail") or ""),
    "by_day": by_day,
    "cause": lambda error: sentence(advice.cause(error)),
    "counted": counted,
    "gist": wording.gist,
    "heading": heading,
    "is_past": lambda moment: clock.seconds(moment) <= time.time(),
    "label": label,
    "link": wording.link_to,
    "long_label": long_label,
    "marked": marked,
    "name": wording.title_of,
    "remedy": remedy,
    "tables": tables,
    "track_feed": lambda name: selecting("track", name),
    "unlinked": lambda text: TARGET.sub("", text),
    "url_feed": lambda line: selecting("url", repository_paths.repository_path(line)),
    "when": when,
}
