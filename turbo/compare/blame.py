"""Since which version each block of a page has stood as it is."""

from collections import defaultdict, deque
from collections.abc import Iterable
from typing import TypeVar

from turbo.compare.diff import Version, lines_of
from turbo.compare.edits import matches
from turbo.model.pages import Unit

_Label = TypeVar("_Label")


def blame(label: _Label, version: Version, older: Iterable[tuple[_Label, Version]]) -> list[tuple[_Label, Unit]]:
    """`older` runs from the newest to the oldest, and is read only as far as needed. Moving a block is no change."""
    by_block = version.shape == "blocks" and bool(version.units)
    blocks = newer = _blocks(version, by_block)
    labels = [label] * len(blocks)
    followed = {at: at for at in range(len(blocks))}  # a place in the version at hand → the place in the newest
    for older_label, older_version in older:
        old = _blocks(older_version, by_block)
        places = _old_places([unit[:2] for unit in old], [unit[:2] for unit in newer])
        followed, newer = {places[at]: final for at, final in followed.items() if at in places}, old
        if not followed:
            break
        for final in followed.values():
            labels[final] = older_label
    return list(zip(labels, blocks, strict=True))


def _blocks(version: Version, by_block: bool) -> list[Unit]:
    return [Unit(*unit) for unit in version.units] if by_block else lines_of(version.text)


def _old_places(old: list[tuple[str, str]], new: list[tuple[str, str]]) -> dict[int, int]:
    places = {j: i for i, j in matches(old, new)}
    left: defaultdict[tuple[str, str], deque[int]] = defaultdict(deque)
    for i in sorted(set(range(len(old))) - set(places.values())):
        left[old[i]].append(i)
    return places | {j: left[block].popleft() for j, block in enumerate(new) if j not in places and left.get(block)}
