"""Fetching and converting one track inside a command, with nothing stored."""

from collections.abc import Iterator
from pathlib import Path

from turbo.compare.prose import parts
from turbo.compare.summary import clipped, counted, word_count
from turbo.fetch import sources
from turbo.fetch.web import Web
from turbo.model.pages import Page
from turbo.model.records import End, Source, TrackRecord, is_source
from turbo.model.tracks import KINDS, Track
from turbo.model.units import is_content
from turbo.pipeline import client, pool, track_choice
from turbo.store import paths
from turbo.system import advice, clock

FEW_WORDS = 30
_QUOTED = 40  # characters of a block that shows where a zone starts or ends


def polite_web(state: Path | None = None) -> Web:
    """Return a client that shares the hosts' state with real runs where a state folder exists, and creates none."""
    return client.web(paths.hosts(state) if state and state.is_dir() else None)


def fetch(track: Track, web: Web | None = None) -> Iterator[TrackRecord | Source | End]:
    """Yield the track's stream, as `turbo-fetch --fresh` would print it. Nothing is read before it is asked for."""
    record = track_choice.track_record(track, clock.now())
    if not track.traits.has_listing:
        yield record
    yield from filter(None, sources.steps(record, web or polite_web()))


def look(track: Track, web: Web | None = None) -> Iterator[TrackRecord | Source | End]:
    """Yield the same stream, converted."""
    return (pool.converted(record) if is_source(record) else record for record in fetch(track, web))


def troubles(record: Source | End) -> Iterator[str]:
    """Yield the failure and the warnings of a record that no earlier stage has told."""
    keys = KINDS[record.get("kind", "url")].keys if record["type"] == "source" else ()
    if not record.get("told"):
        if error := record.get("error"):
            yield advice.with_hint(error, record.get("code"), record["track"], keys)
        if warning := record.get("warning"):
            yield warning
    if record["type"] == "source" and (warning := too_few_words(record)):
        yield advice.with_hint(f"warning: {warning}", "no-text", record["track"], keys)


def too_few_words(source: Source) -> str:
    """Return a warning if a web page says so little that a script may build the rest."""
    if KINDS[source.get("kind", "url")].reads_anything:
        for page in source.get("pages", ()):
            is_web_page = page.get("web") or "html" in source.get("content_type", "")
            if is_web_page and page.get("shape") == "blocks" and (count := word_count(page["text"])) < FEW_WORDS:
                return f"only {counted(count, 'word')}, fewer than {FEW_WORDS}"
    return ""


def zones(page: Page) -> tuple[list[str], list[str]]:
    """Return the words of each block of a page's content, and those of each block of its margin."""
    texts = [(is_content(unit), parts.plain(parts.of(unit))) for unit in page.get("units", ())]
    return [text for inside, text in texts if inside], [text for inside, text in texts if not inside]


def has_margin(page: Page) -> bool:
    return not all(map(is_content, page.get("units", ())))


def zones_in_words(record: Source) -> list[str]:
    """Say which part of a source's page counts as content, and how to overrule that. Without a margin, all does."""
    pages = record.get("pages", [])
    if not pages or not has_margin(pages[0]) or not record.get("rules", {}).get("quiet", True):
        return []
    content, margin = ([f'"{clipped(text, _QUOTED)}"' for text in zone] for zone in zones(pages[0]))
    return [
        f"Content, where an edit is news: {counted(len(content), 'block')}, {' to '.join(_ends(content))}",
        f"Margin, where it is minor: {counted(len(margin), 'block')}, such as {' and '.join(_ends(margin))}",
        "To overrule that, name the content with select, or make every edit news with quiet: false.",
    ]


def _ends(texts: list[str]) -> list[str]:
    return texts[:1] + texts[1:][-1:]
