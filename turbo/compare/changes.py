"""What a comparison of two versions gives. The note, the diffs, `when` and the messages all read this one result."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, Protocol

from turbo.compare.summary import Summary
from turbo.model.units import Unit

Kind = Literal["same", "changed", "added", "removed", "moved"]


class Change(NamedTuple):
    """One thing that changed, as `turbo diff --list` prints it and `when` looks at it."""

    kind: Kind  # never "same"
    text: str  # one whole line, never cut
    breaking: bool = False  # it can break a program that uses the API or the dependency
    minor: str = ""  # why it is no news
    field: str = ""  # the path of the field that it is about, as a user writes it in `when`
    old: str = ""  # the words or the value before
    new: str = ""  # and now
    title: str = ""  # of the item that it is about
    link: str = ""  # where that item leads
    is_whole: bool = False  # that item itself came or went, and not a part of it


class Subject(NamedTuple):
    """The item of a page that an edit is part of. The edits of one item follow each other, and share this object."""

    old: Unit | None  # its first block, which has its title, link and price; None if the item is new
    new: Unit | None  # None if the item has gone
    section: str  # the heading above its list
    is_card: bool  # its blocks count as one
    has_moved: bool  # to another list, or within a numbered one

    @property
    def title(self) -> str:
        return (self.new or self.old or Unit(kind="")).get("title", "")

    @property
    def link(self) -> str:
        return (self.new or self.old or Unit(kind="")).get("link", "")


class Edit(NamedTuple):
    """What became of one block, as a diff draws it. Data and code are drawn as blocks of prose too."""

    kind: Kind
    old: Unit | None  # None if it was added
    new: Unit | None  # None if it was removed
    minor: str = ""  # why it is no news
    breaking: bool = False  # it is part of a change that is
    columns: tuple[str, ...] = ()  # of a row: the names of its cells, where its table has any
    item: Subject | None = None

    @property
    def sides(self) -> list[Unit]:
        """The old block and the new one, of those that there are."""
        return [unit for unit in (self.old, self.new) if unit]

    @property
    def unit(self) -> Unit:
        """The new block, or the old one if it was removed."""
        return self.new or self.sides[0]


class Comparison(Protocol):
    """Two versions, matched once. Each method is another view of that matching."""

    def summary(self) -> Summary:
        """Return the note and its detail."""

    def changes(self) -> Iterator[Change]:
        """Yield every change, in the order of the note, and the minor ones last."""

    def edits(self) -> Iterator[Edit]:
        """Yield every block of both versions once, in the new version's order. A removed one stands where it stood.

        In a large file, a long run of unchanged rows is one edit, whose unit has the kind "gap" and counts them.
        """
