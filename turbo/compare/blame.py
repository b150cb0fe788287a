"""Since which version each block of a page has stood as it is."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import TypeVar

from turbo.compare.data import field_lines
from turbo.compare.diff import Version, lines_of
from turbo.compare.edits import matches
from turbo.model.pages import Unit

_Label = TypeVar("_Label")


def blame(label: _Label, version: Version, older: Iterable[tuple[_Label, Version]]) -> Iterator[tuple[_Label, Unit]]:
    """Return each block with the label of the version since which it has stood. Moving a block is no change.

    `older` runs from the newest to the oldest, and is read only as far as needed. On a page of fields, one unit
    holds many lines that have the same label.
    """
    if version.shape in field_lines.SHAPES:
        spans = _blame_spans(label, version.text, older)
        return ((one, Unit("line", part)) for span, one in spans for part in field_lines.parts(version.text, span))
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
    return zip(labels, blocks, strict=True)


def _blame_spans(label: _Label, text: str, older: Iterable[tuple[_Label, Version]]) -> list[tuple[range, _Label]]:
    """Return the spans of the text in order, each with its label."""
    settled: list[tuple[range, _Label]] = []
    followed = [(range(len(text)), 0)]  # a span of the version at hand, and how far it lies from its place in `text`
    newer = text
    for older_label, older_version in older:
        ahead, followed = deque(followed), []
        for kind, before, after in field_lines.stretches(older_version.text, newer):
            while after and ahead and ahead[0][0].start < after.stop:
                span, shift = ahead.popleft()
                if span.stop > after.stop:
                    ahead.appendleft((range(after.stop, span.stop), shift))
                    span = range(span.start, after.stop)
                if kind == "same":
                    back = after.start - before.start
                    followed.append((_shifted(span, -back), shift + back))
                else:
                    settled.append((_shifted(span, shift), label))
        if not followed:
            break
        label, newer = older_label, older_version.text
    settled += [(_shifted(span, shift), label) for span, shift in followed]
    return sorted(settled, key=lambda one: one[0].start)


def _shifted(span: range, by: int) -> range:
    return range(span.start + by, span.stop + by)


def _blocks(version: Version, by_block: bool) -> list[Unit]:
    return [Unit(*unit) for unit in version.units] if by_block else lines_of(version.text)


def _old_places(old: list[tuple[str, str]], new: list[tuple[str, str]]) -> dict[int, int]:
    places = {j: i for i, j in matches(old, new)}
    left: defaultdict[tuple[str, str], deque[int]] = defaultdict(deque)
    for i in sorted(set(range(len(old))) - set(places.values())):
        left[old[i]].append(i)
    return places | {j: left[block].popleft() for j, block in enumerate(new) if j not in places and left.get(block)}
