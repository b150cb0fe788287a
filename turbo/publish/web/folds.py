"""Which blocks of a diff are shown, which are folded away, and where its next part starts."""

from collections.abc import Container, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

CONTEXT = 2  # blocks on each side of a change
LARGEST_FOLD = 300  # unchanged blocks; more are only counted
PAGE_ROWS = 2000

Weight = Literal["same", "minor", "change"]


class Stretch(NamedTuple):
    """A run of blocks that is shown, or one that is folded. A fold never holds a change that is not minor."""

    places: Sequence[int]  # of the blocks to draw; a large fold draws only its minor changes
    is_fold: bool = False
    unchanged: int = 0  # how many blocks of a fold are
    minor: int = 0  # how many of them changed in a minor way


def stretches(weights: Sequence[Weight]) -> tuple[list[Stretch], int | None]:
    """Return one page of stretches, and the place at which the next starts."""
    found: list[Stretch] = []
    room = PAGE_ROWS
    for is_fold, part in parts(weights):
        minor = [at for at in part if weights[at] == "minor"] if is_fold else []
        if is_fold and len(minor) <= room:
            drawn = part if len(part) <= min(LARGEST_FOLD, room) else minor
            found.append(Stretch(drawn, True, len(part) - len(minor), len(minor)))
        elif is_fold:
            end = minor[room]
            return [*found, Stretch(minor[:room], True, end - part.start - room, room)] if room else found, end
        elif len(part) > room:
            return [*found, Stretch(part[:room])] if room else found, part[room]
        else:
            found.append(Stretch(part))
        room -= len(found[-1].places)
    return found, None


def by_section(stretch: Stretch, weights: Sequence[Weight], headings: Container[int]) -> Iterator[Stretch]:
    """Cut a shown stretch at its headings, so that a long rewrite can be stepped through. Each part has a change."""
    start, cut, has_change = 0, 0, False
    for at, place in enumerate(() if stretch.is_fold else stretch.places):
        if has_change and place in headings and stretch.places[at - 1] not in headings:
            cut = at
        if weights[place] == "change":
            if cut > start:
                yield Stretch(stretch.places[start:cut])
                start = cut
            has_change = True
    yield stretch._replace(places=stretch.places[start:])


def parts(weights: Sequence[Weight]) -> Iterator[tuple[bool, range]]:
    """Yield the folds, and what is shown between them."""
    shown_from = start = 0
    for is_change, run in groupby(weights, lambda weight: weight == "change"):
        whole = range(start, start := start + sum(1 for _ in run))
        head, tail = CONTEXT if whole.start else 0, CONTEXT if whole.stop < len(weights) else 0
        if is_change or len(whole) <= head + tail + 1:
            continue
        hidden = whole[head : len(whole) - tail]
        if shown_from < hidden.start:
            yield False, range(shown_from, hidden.start)
        yield True, hidden
        shown_from = hidden.stop
    if shown_from < len(weights):
        yield False, range(shown_from, len(weights))
