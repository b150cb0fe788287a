"""What a converter makes and a comparison reads."""

import json
from collections.abc import Sequence
from typing import Literal, NamedTuple, NotRequired, TypedDict, TypeGuard

from turbo.model import digests

Shape = Literal["blocks", "fields", "api", "deps"]
Cause = Literal["source", "rules", "archive"]  # the page itself, an edited track or a new release, or an import


class Unit(NamedTuple):
    """One block, field, declaration or dependency. In a record it is a list of three strings."""

    key: str  # a block's kind, a field's path, or a name
    value: str  # what is compared
    section: str = ""  # the heading, type or group that it stands under


Units = Sequence[Unit]
Margin = Sequence[Sequence[int]]  # ranges of positions among the units, each a start and a stop that is left out


class HeldPage(TypedDict):
    """A version that waits for the next run to see it too."""

    version: str  # a digest of its title and text
    runs: int  # how many runs in a row have held a version of this page
    reason: str  # why it waits, in words for the user


class Verdict(TypedDict, total=False):
    """What turbo-diff-note finds when it compares a page with its last version."""

    change: Literal["added", "changed", "unchanged", "held"]  # only the first two make a revision
    cause: Cause  # of the revision
    baseline: bool  # it is the first version of a page in the track's first listing
    note: str  # one line that dates the revision and says what changed
    detail: str  # one line that quotes the edit
    lines_added: int  # of Markdown
    lines_removed: int  # of Markdown
    minor: str  # why nobody is told of the revision
    returns_to: int  # an earlier revision that had this very content
    swapping: bool  # the page swaps between two versions on run after run
    warning: str  # why a condition of `when` cannot be checked
    held: HeldPage  # what to remember of a version that is held


class Page(Verdict):
    """One page of a source. A converter gives the fields down to `source`, and turbo-diff-note adds the others."""

    title: str  # plain text; empty when the source has none
    text: str  # Markdown, with one final line break
    shape: Shape  # what the units are, and so how two versions are compared
    units: list[Unit]  # what the page is made of
    web: NotRequired[bool]  # it is a web page, so its title is that of the window, and counts as margin
    key: NotRequired[str]  # tells the pages of one track apart
    source: NotRequired[str]  # the page's own address, where it is not its source's
    path: NotRequired[str]  # of its file, under out/
    previous: NotRequired[int]  # the revision that it was compared with
    replaces: NotRequired[str]  # the key under which the page was known until now


def text_digest(page: Page) -> str:
    """Return the name that the page's text has as an object."""
    return digests.of_bytes(page["text"].encode("utf-8", "replace"))


def content_digest(page: Page) -> str:
    """Return a digest of the page without its margin, or "" if it has none, since that of its text then serves."""
    if not page.get("margin"):
        return ""
    return digests.short(repr([tuple(unit[:2]) for unit in content_units(page["units"], page["margin"])]))


def margin_positions(units: Units, margin: Margin) -> set[int]:
    """Return the positions of the units that are in the margin."""
    return {at for start, stop in margin for at in range(start, min(stop, len(units)))}


def content_units(units: Units, margin: Margin) -> Units:
    """Return the units that are not in the margin."""
    outside = margin_positions(units, margin)
    return [unit for at, unit in enumerate(units) if at not in outside]


def are_units(units: object) -> TypeGuard[Units]:
    """Whether these have the form of units. A user's script may have written them."""
    return isinstance(units, list) and all(
        isinstance(unit, list | tuple) and len(unit) == 3 and all(isinstance(part, str) for part in unit)
        for unit in units
    )


def encoded(units: Units) -> bytes:
    """Return the units as they are stored."""
    return json.dumps(units, separators=(",", ":")).encode()
