"""The filters that templates use."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

from turbo.compare.reasons import in_plain_words
from turbo.compare.summary import beyond
from turbo.model import repository_paths, tracks
from turbo.model.journal_lines import Line
from turbo.publish import wording
from turbo.publish.feeds.catalog import domain_of, selecting
from turbo.publish.web import markup
from turbo.publish.web.site import sentence, view
from turbo.system import advice, clock


def by_day(lines: Sequence[Line]) -> Iterator[tuple[str, list[Line]]]:
    for day, run in groupby(lines, lambda line: when(line["time"], "{0:%A}, {0.day} {0:%B %Y}")):
        yield day, list(run)


def label(track: str) -> str:
    """Return a short name for a track. Nobody chose that of an added URL, so its domain says more."""
    known = view().catalog.tracks.get(track)
    return domain_of(known.key) if known and track.startswith(tracks.ADDED) else track.removeprefix(tracks.ADDED)


def long_label(track: str) -> str:
    return view().catalog.long_label(track)


def when(moment: str, form: str = "{0:%Y-%m-%d %H:%M %Z}") -> str:
    return form.format(clock.local(moment, view().catalog.configuration.settings["timezone"]))


FILTERS: dict[str, Callable[..., Any]] = {
    **markup.FILTERS,
    "beyond": lambda line: beyond(line["note"], line.get("detail") or ""),
    "by_day": by_day,
    "cause": sentence,
    "feed_of": lambda value, key: selecting(key, value),
    "gist": wording.gist,
    "in_plain_words": in_plain_words,
    "is_past": lambda moment: clock.seconds(moment) <= time.time(),
    "label": label,
    "link": wording.link_to,
    "long_label": long_label,
    "name": wording.title_of,
    "remedy": advice.remedy,
    "url_feed": lambda line: selecting("url", repository_paths.repository_path(line)),
    "when": when,
}
