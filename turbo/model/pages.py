"""What a converter makes and a comparison reads."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, NotRequired, TypedDict

Shape = Literal["blocks", "fields", "api", "deps"]
Cause = Literal["source", "rules", "archive"]  # the page itself, an edited track or a new release, or an import


class Unit(NamedTuple):
    """One block, field, declaration or dependency. In a record it is a list of three strings."""

    key: str  # a block's kind, a field's path, or a name
    value: str  # what is compared
    section: str = ""  # the heading, type or group that it stands under


Units = Sequence[Unit]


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
    held: HeldPage  # what to remember of a version that is held


class Page(Verdict):
    """One page of a source. A converter gives the first six fields, and turbo-diff-note adds the others."""

    title: str  # plain text; empty when the source has none
    text: str  # Markdown, with one final line break
    shape: Shape  # what the units are, and so how two versions are compared
    units: list[Unit]  # what the page is made of
    key: NotRequired[str]  # tells the pages of one track apart
    source: NotRequired[str]  # the page's own address, where it is not its source's
    path: NotRequired[str]  # of its file, under out/
    previous: NotRequired[int]  # the revision that it was compared with
    replaces: NotRequired[str]  # the key under which the page was known until now
