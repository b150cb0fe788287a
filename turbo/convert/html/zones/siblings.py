"""Like siblings share a zone: a plan's card is content if the others are, whatever its class is called."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from turbo.convert.blocks import Box
from turbo.convert.html.zones.layout import LOOSE, Layout

_LEAST_LIKE = 2  # siblings; one is enough in a list, or where both show a price
_COMPARED = 20  # siblings; a longer run shows its kind in these
_ENTRIES = ("li", "tr", "dt", "dd")


def without_like_content(boxes: Sequence[Box], layout: Layout) -> Iterator[Box]:
    """Yield the doubted boxes, but for those that are one of a run whose others are not doubted."""
    is_doubted = layout.covered(boxes)
    others: defaultdict[tuple[Box, str], list[Box]] = defaultdict(list)
    for parent in {box.parent for box in boxes if box.parent}:
        for child in layout.children(parent):
            if not is_doubted[child.start]:
                others[parent, child.tag].append(child)
    for box in boxes:
        siblings = others[box.parent, box.tag][:_COMPARED] if box.parent and box.tag != LOOSE else ()
        least = 1 if siblings and (box.tag in _ENTRIES or layout.has_price(box)) else _LEAST_LIKE
        if sum(_are_alike(box, other, layout) for other in siblings) < least:
            yield box


def _are_alike(box: Box, other: Box, layout: Layout) -> bool:
    if box.tag in _ENTRIES:
        return True
    classes, other_classes = set(box.get("class").split()), set(other.get("class").split())
    fewer, more = sorted((box.stop - box.start, other.stop - other.start))
    return (
        (not other_classes or not classes.isdisjoint(other_classes))
        and more <= 2 * fewer + 1
        and layout.has_price(box) == layout.has_price(other)
        and (layout.has_price(box) or abs(layout.link_density(box) - layout.link_density(other)) < 0.5)
    )
