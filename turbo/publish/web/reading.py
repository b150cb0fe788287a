"""As much of a version, or of a diff, as one page shows."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from turbo.compare import compare, redline
from turbo.compare.changes import Comparison, Edit
from turbo.compare.redline import Piece
from turbo.model.journal_lines import Line, Silenced
from turbo.model.pages import Version
from turbo.model.units import is_printed
from turbo.publish.web import folds
from turbo.publish.web.blocks import Block, blocks_of
from turbo.publish.web.folds import Stretch
from turbo.publish.web.markup import Links, anchor_id

PART_BLOCKS = 4000  # of a version on one page
_MOST_HELD = 100_000  # blocks of a diff, of which most may be folded
_MOST_FIELDS = 12  # of a diff, that lead to their values over time
_MOST_WORDED = 500  # changes among which those are looked for


class Part(NamedTuple):
    blocks: list[Block]
    links: Links
    following: int | None  # the block at which the next part starts
    stretches: Sequence[Stretch] = ()  # of a diff
    breaking: Sequence[str] = ()  # of a diff: every change that can break a program, in words
    fields: Sequence[str] = ()  # of a diff: the paths of the first fields that have a new value

    def blocks_in(self, stretch: Stretch) -> list[Block]:
        return [self.blocks[at] for at in stretch.places]

    @property
    def has_gaps(self) -> bool:
        """Whether some blocks stand for many, so that counting them would mislead."""
        return any(block.unit["kind"] == "gap" for block in self.blocks)


def of_version(version: Version, links: Links, start: int = 0, count: int = PART_BLOCKS) -> Part:
    """Return a version as the diff from nothing, without its marks. So every shape is drawn in one way."""
    edits = compare(Version(), version).edits()
    shown = (Edit("same", one.new, one.new, columns=one.columns) for one in edits if one.new and is_printed(one.new))
    blocks = list(islice(blocks_of(shown), start, start + count + 1))
    return Part(blocks[:count], links, start + count if blocks[count:] else None)


def of_diff(old: Version, new: Version, links: Links, start: int = 0, silenced: Silenced | None = None) -> Part:
    comparison = compare(old, new, silenced=silenced)
    blocks = list(islice(blocks_of(comparison.edits()), start, start + _MOST_HELD + 1))
    weights = [block.weight for block in blocks[:_MOST_HELD]]
    if "change" not in weights:  # there is nothing for the minor changes to make room for
        weights = ["same" if weight == "same" else "change" for weight in weights]
    stretches, rest = folds.stretches(weights)
    headings = {at for at, block in enumerate(blocks) if block.is_heading}
    stretches = [part for stretch in stretches for part in folds.by_section(stretch, weights, headings)]
    if rest is None and blocks[_MOST_HELD:]:
        rest = _MOST_HELD
    fields = _moved_fields(comparison) if new.shape in ("blocks", "fields") else []
    return Part(blocks, links, rest and start + rest, stretches, breaking(comparison, blocks), fields)


def _moved_fields(comparison: Comparison) -> list[str]:
    changes = islice(comparison.changes(), _MOST_WORDED)
    return list(dict.fromkeys(one.field for one in changes if one.field and one.old and one.new))[:_MOST_FIELDS]


def breaking(comparison: Comparison, blocks: Sequence[Block]) -> list[str]:
    """Word the changes that can break a program. Wording takes time, so the blocks say whether there are any."""
    has_any = any(block.edit.breaking for block in blocks)
    return [change.text for change in comparison.changes() if change.breaking] if has_any else []


def retitled(old: Line | None, new: Line) -> list[Piece]:
    """Return a page's title with its edit marked, or nothing if it has none."""
    if not old or "objects" not in new or old.get("title") == new.get("title"):
        return []
    return redline.pieces(old.get("title", ""), new.get("title", ""))


def own_links(version: Version, source: str, part_at: Callable[[int], str] = lambda _: "") -> dict[str, str]:
    """Return where a page's links to itself lead in this version. `part_at` gives a part's address, by its start.

    After a redirect, those links do not name the source. The page is then the one whose links meet most anchors.
    """
    printed = list(filter(is_printed, version.units))
    places = {anchor: at for at, unit in enumerate(printed) for anchor in unit.get("anchors", ())}
    by_page: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for *_, link in (stretch for unit in version.units for stretch in unit.get("links", ())):
        page, _, fragment = link.partition("#")
        if (anchor := unquote(fragment)) in places:
            by_page[page][link] = f"{part_at(places[anchor] // PART_BLOCKS * PART_BLOCKS)}#{anchor_id(anchor)}"
    return by_page.get(source.partition("#")[0]) or max(by_page.values(), key=len, default={})
