"""What differs between a page and its stored version, in words: its text, its title, its type and its bytes."""

import re
from itertools import pairwise

from turbo.compare.changes import Comparison
from turbo.compare.prose.match import WORD
from turbo.compare.summary import Summary, clipped
from turbo.model.journal_lines import Line
from turbo.model.pages import Page, Version
from turbo.model.records import Source
from turbo.model.settings import Settings
from turbo.model.units import Unit, is_content, is_printed
from turbo.syntax.media_types import media_type


def without_zones(version: Version) -> Version:
    """Return a version all of which is content."""
    if version.shape != "blocks":
        return version
    units = [unit.copy() for unit in version.units]
    for unit in units:
        unit.pop("zone", None)
    return version._replace(units=units)


def unprinted(version: Version) -> list[Unit]:
    """Return what a visitor can read, but the Markdown leaves out."""
    return [unit for unit in version.units if not is_printed(unit)]


def is_same_document(old: Version, new: Version) -> bool:
    """Whether most of each version is in the other. The margin proves nothing, since a site's pages all share it."""
    before, after = _phrases(old), _phrases(new)
    return 2 * len(before & after) > max(len(before), len(after))


def _phrases(version: Version) -> set[tuple[str, str]]:
    """Return the pairs of neighbouring words. Single words are shared by any two texts on one subject."""
    blocks = [unit.get("text", "") for unit in version.units if is_content(unit)] if version.shape == "blocks" else []
    return set(pairwise(re.findall(WORD, ("\n".join(blocks) or version.text).casefold())))


def in_text(comparison: Comparison) -> Summary:
    """Say how the text has changed, by its units where they show it."""
    summary = comparison.summary()
    return summary if summary.note else Summary("the text changed")


def beside_text(page: Page, source: Source, line: Line, settings: Settings, *, same_text: bool) -> list[Summary]:
    """Say what has changed beside the text."""
    found, title = [], page.get("title", "")
    if title != line["title"]:
        minor = "only the window title changed" if page.get("web") else ""
        found.append(Summary("title changed", f'Title: "{clipped(line["title"])}" → "{clipped(title)}"', minor))
    old, new = (clipped(media_type(one.get("content_type", ""))) for one in (line["origin"], source))
    if old != new and (settings.get("raw") or settings.get("verify_type")):
        found.append(Summary(f"media type {old or 'none'} → {new or 'none'}"))
    if settings.get("raw") and same_text and source.get("digest") != line["objects"]["source"]:
        found.append(Summary("the bytes changed, and the text did not"))
    return found


def joined(summaries: list[Summary], tells_all: bool) -> Summary:
    """Make one summary of several. It is minor only if all of them are, and the track does not ask for every change."""
    is_minor = all(one.minor for one in summaries) and not tells_all
    detail = "; ".join(one.detail for one in summaries if one.detail)
    return Summary("; ".join(one.note for one in summaries), detail, summaries[0].minor if is_minor else "")
