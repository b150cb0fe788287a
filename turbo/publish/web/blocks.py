"""One block of a diff, as the pages draw it."""

from itertools import zip_longest
from typing import NamedTuple

from turbo.compare import redline
from turbo.compare.diff import Piece
from turbo.compare.edits import Kind
from turbo.publish.web.folds import Weight
from turbo.publish.web.outline import Place


class Block(NamedTuple):
    kind: Kind
    key: str  # that of its unit, such as "heading 2", "list item", "row" or "line"
    old: tuple[str, ...]  # its cells before; only a row has more than one, and an added block has none
    new: tuple[str, ...]  # its cells now
    place: Place  # in the new version; for a removed block, in the old one
    was: str = ""  # its key before, where that has changed
    origin: Place | None = None  # where it stood, if it has moved
    followed: str = ""  # the text that stood before it there
    is_minor: bool = False  # its change is in the margin, or one of form alone

    @property
    def weight(self) -> Weight:
        return "same" if self.kind == "same" else "minor" if self.is_minor else "change"

    @property
    def cells(self) -> list[list[Piece]]:
        """The text of each cell, with what went and what came marked."""
        return [redline.pieces(old, new) for old, new in zip_longest(self.old, self.new, fillvalue="")]

    @property
    def changed_columns(self) -> list[str]:
        """The headers of the cells that differ in a changed row. Where only one column can differ, it goes unsaid."""
        cells = zip_longest(self.place.header, self.old, self.new, fillvalue="")
        is_edited_row = self.kind == "changed" and not self.place.heads_table and len(self.place.header) > 2
        return [name for name, old, new in cells if name and old != new] if is_edited_row else []
