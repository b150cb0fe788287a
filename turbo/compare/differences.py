"""What differs between a page and its stored version, in words: its text, its title, its type and its bytes."""

import re

from turbo.compare import notes
from turbo.compare.stored_version import StoredVersion
from turbo.compare.summary import Summary, clipped
from turbo.model import digests
from turbo.model.journal_lines import Line
from turbo.model.pages import Page, are_units
from turbo.model.records import Source
from turbo.model.settings import Settings
from turbo.syntax.media_types import media_type


def tells_all(settings: Settings) -> bool:
    """Whether the track wants to hear of every change, so that only `when` can make one minor."""
    return not settings.get("quiet", True) or bool(settings.get("raw"))


def in_text(page: Page, last: StoredVersion, settings: Settings) -> Summary:
    """Say how the text has changed, by its units where they show it."""
    shape, new = page.get("shape", "blocks"), page.get("units")
    old = last.units() if shape == last.line.get("shape") else None
    margins = ((), ()) if tells_all(settings) else (last.line.get("margin", ()), page.get("margin", ()))
    summary = notes.describe(shape, old, new, margins) if are_units(old) and are_units(new) else Summary("")
    if summary.note:
        return summary
    is_restyled = "margin" in page and _without_styles(last.text()) == _without_styles(page["text"])
    return Summary("the text changed", minor="only the form changed" if is_restyled else "")


def beside_text(page: Page, source: Source, line: Line, settings: Settings, *, same_text: bool) -> list[Summary]:
    """Say what has changed beside the text."""
    found, title = [], page.get("title", "")
    if title != line["title"]:
        minor = "only the window title changed" if "margin" in page else ""
        found.append(Summary("title changed", f'Title: "{clipped(line["title"])}" → "{clipped(title)}"', minor))
    old, new = (clipped(media_type(one.get("content_type", ""))) for one in (line["origin"], source))
    if old != new and (settings.get("raw") or settings.get("verify_type")):
        found.append(Summary(f"media type {old or 'none'} → {new or 'none'}"))
    if settings.get("raw") and same_text and source.get("digest") != line["objects"]["source"]:
        found.append(Summary("the bytes changed, and the text did not"))
    return found


def since_removal(page: Page, source: Source, last: StoredVersion, settings: Settings, *, same_text: bool) -> Summary:
    """Say how a page that is back differs from the version that it had before its removal."""
    if same_text:
        summary = Summary("as it was")
    elif last.line["origin"].get("rules") != digests.of_settings(source["kind"], source.get("rules", {})):
        summary = Summary("the text differs, perhaps through other rules")
    else:
        summary = in_text(page, last, settings)
    return Summary(f"back after its removal; {summary.note}", summary.detail)


def joined(summaries: list[Summary], settings: Settings) -> Summary:
    """Make one summary of several. It is minor only if all of them are."""
    is_minor = all(one.minor for one in summaries) and not tells_all(settings)
    detail = "; ".join(one.detail for one in summaries if one.detail)
    return Summary("; ".join(one.note for one in summaries), detail, summaries[0].minor if is_minor else "")


def _without_styles(markdown: str) -> list[str]:
    """Return the words of a text without the signs of emphasis, code, nesting and escapes, which units do not hold."""
    return re.sub(r"(?m)[*_`\\]|^[> ]+", "", markdown).split()
