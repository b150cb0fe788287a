"""What a converter makes and a comparison reads."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict, TypeGuard

from turbo.model import digests, field_types
from turbo.model.units import Unit, Units, is_content, is_printed

Shape = Literal["blocks", "fields", "api", "deps"]
Cause = Literal["source", "rules", "archive"]  # the page itself, an edited track or a new release, or an import

_UNIT = field_types.of(Unit)
_STRETCHES = frozenset(("links", "images", "styles"))
_LISTS = _STRETCHES | {"cells", "covered", "marks", "anchors", "path"}
_SAID = ("kind", "text", "links", "images", "styles", "cells", "covered", "value")  # these make the content


class Version(NamedTuple):
    """A page at one time, as it is compared and shown. That before the first, or after a removal, is empty."""

    text: str = ""
    units: Units = ()
    shape: str = "blocks"
    title: str = ""
    web: bool = False
    lacks_units: bool = False  # they are lost, or a script has spoiled them, so only the text can be compared
    lacks_unprinted: bool = False  # its release stored only the units that the Markdown shows

    @classmethod
    def of(cls, about: Mapping[str, Any], text: str, units: Units | None) -> "Version":
        """Make the version of a page or of a journal line."""
        shape = about.get("shape", "blocks")
        lacks_units = units is None or (shape == "blocks" and not units and bool(text.strip()))
        return cls(text, units or (), shape, about.get("title", ""), about.get("web", False), lacks_units)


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
    compared_with: int  # the revision that was told last, if the note speaks of that and not of the previous one
    silenced: list[str]  # the restless places whose edits the note leaves out
    stirred: list[str]  # the places that have changed, of those that can become restless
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


def is_retitled(old: Version, new: Version) -> bool:
    """Whether the title has changed. A page that has only come or gone has no change of title."""
    return bool(old.text and new.text) and old.title != new.title


def version_of(page: Page) -> Version:
    units = page.get("units")
    return Version.of(page, page["text"], units if are_units(units, page.get("shape", "blocks")) else None)


def content_digest(page: Page) -> str:
    """Return a digest of a page's content, printed or not, or "" where that of the text serves."""
    units = page.get("units")
    if page.get("shape", "blocks") != "blocks" or not _are_objects(units):
        return ""
    if not page.get("web") and all(map(is_printed, units)):
        return ""
    content = list(filter(is_content, units))
    said = [[unit.get(name) for unit in content] for name in _SAID]
    return digests.short(encoded(said)) if content else ""


def are_units(units: object, shape: str) -> TypeGuard[Units]:
    """Whether these have the form of units. A user's script may have written them."""
    if not _are_objects(units):
        return False
    samples = {(*one, *map(type, one.values())): one for one in units}  # a page's units have few forms
    are_typed = all("kind" in one and not field_types.mistyped(one, _UNIT) for one in samples.values())
    return are_typed and (shape != "blocks" or all(map(_is_prose, units)))


def _are_objects(units: object) -> TypeGuard[Units]:
    return isinstance(units, list) and set(map(type, units)) <= {dict}


def _is_prose(unit: Unit) -> bool:
    """Whether a unit of prose has the fields that it needs, and whether its lists hold what they should."""
    if unit["kind"] == "field":
        return "value" in unit and set(map(type, unit.get("path", ()))) == {str}
    if "text" not in unit or not 1 <= unit.get("level", 1) <= 6:
        return False
    lists: Any = unit
    for name in _LISTS.intersection(unit):
        for one in lists[name]:
            is_stretch = isinstance(one, list) and tuple(map(type, one)) == (int, int, str)
            if not (is_stretch if name in _STRETCHES else isinstance(one, str)):
                return False
    return True


def encoded(units: Sequence[object]) -> bytes:
    """Return units as they are stored."""
    import orjson  # six times as fast as json, but slow to load

    try:
        return orjson.dumps(units)
    except orjson.JSONEncodeError:  # as for half of a surrogate pair, which a script may have put in
        return json.dumps(units, separators=(",", ":")).encode()
