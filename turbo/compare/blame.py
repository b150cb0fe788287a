"""Since which version each block of a page has stood as it is."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from turbo.compare.lines import lines_of
from turbo.compare.prose import parts
from turbo.compare.prose.lineup import Lineup
from turbo.model.pages import Version
from turbo.model.units import Unit, Units

_Label = TypeVar("_Label")


def blame(label: _Label, version: Version, older: Iterable[tuple[_Label, Version]]) -> Iterator[tuple[_Label, Unit]]:
    """Return each block with the label of the version since which it has stood. Moving a block is no change.

    `older` runs from the newest to the oldest, and is read only as far as needed. On a page of fields, one unit
    holds many lines that have the same label.
    """
    if version.shape == "fields" and version.units:
        from turbo.compare import data

        runs = data.blame(label, version.units, ((one, old.units) for one, old in older))
        return ((one, {"kind": "text", "text": "- " + text.replace("\n", "\n- ")}) for one, text in runs)
    by_block = version.shape == "blocks" and bool(version.units)
    blocks = _blocks(version, by_block)
    labels, newer = [label] * len(blocks), blocks
    followed = {id(unit): at for at, unit in enumerate(blocks)}  # a block of the version at hand → its newest place
    for older_label, older_version in older:
        old = _blocks(older_version, by_block)
        pairs = (edit.sides for edit in Lineup(old, newer).edits() if edit.old and id(edit.new) in followed)
        followed = {id(was): followed[id(now)] for was, now in pairs if parts.are_written_alike(was, now)}
        if not followed:
            break
        for place in followed.values():
            labels[place] = older_label
        newer = old
    return zip(labels, blocks, strict=True)


def _blocks(version: Version, by_block: bool) -> Units:
    """Return the blocks of prose, and of any other page its lines, which are finer than a Go page's blocks of code."""
    return version.units if by_block and version.shape == "blocks" else lines_of(version.text)
