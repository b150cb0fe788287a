"""Finding the lists of a page, as runs of like siblings.

Lists hold lists: a page has sections, a section has cards, and a card has tags. The items are the outermost that are
more than a frame around other items.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, groupby, pairwise
from statistics import median

from turbo.convert.blocks import Block, Box
from turbo.convert.html.zones.layout import LOOSE, Layout

Run = list[Box]

_LEAST = 3  # items of a list; two will do for bullets, rows, and cards that lead to other pages
_MANY = 4  # items in one box, which is then a frame though its siblings are not
_MOST_BLOCKS = 60  # of a card
_LONGEST_CARD = 1500  # bytes of text
_LONGEST_PLAIN = 300  # and of one that has neither a link nor a price; a longer one is a section of a document
_LONGEST_BULLET = 100  # and of a bullet that does not open with a link; a longer one is a clause
_LONG_PARAGRAPH = 150  # bytes
_FRAME = 0.6  # the share of its text that inner items make up, if a box only frames them
_HEADINGS = ("h2", "h3", "h4", "h5", "h6")
_NO_ITEMS = frozenset({*_HEADINGS, "h1", "td", "th", "tbody", "dt", "dd", "pre", "ul", "ol", "dl", "option"})


def find(layout: Layout) -> list[Run]:
    """Return the lists in the content, in the page's order. No block is in two."""
    inner: dict[Box, list[Run]] = {}  # the lists in each box
    content = list(accumulate([not block.is_margin for block in layout.blocks], initial=0))  # before each place
    for box in (*layout.boxes, layout.page):
        if content[box.stop] - content[box.start] < 2:  # as most are
            continue
        children = [child for child in layout.children(box) if content[child.stop] > content[child.start]]
        runs = []
        for candidate in _runs_among(children, box, layout) if len(children) > 1 else ():
            if len(candidate) > 1 and _is_list(run := _without_frames(candidate, inner, layout), layout):
                runs.append(run)
        if framing := [child for child in children if child in inner]:
            taken = _places_in(runs)
            runs += [run for child in framing if child.start not in taken for run in inner[child]]
        if runs:
            inner[box] = runs
    return sorted(_with_strays(inner.get(layout.page, []), layout), key=lambda run: run[0].start)


def _places_in(runs: list[Run]) -> set[int]:
    return {place for run in runs for member in run for place in range(member.start, member.stop)}


def _runs_among(children: list[Box], parent: Box, layout: Layout) -> Iterator[Run]:
    """Yield the runs that a box's children may make."""
    if unwrapped := _unwrapped(children, parent, layout):
        yield unwrapped
        return
    by_tag = defaultdict(list)
    for child in children:
        if child.tag not in _NO_ITEMS and not layout.blocks[child.start].is_header:
            by_tag[child.tag].append(child)
    for tag, siblings in by_tag.items():
        if len(siblings) > 1:
            yield siblings if tag in ("li", "tr", "article") else _of_commonest_class(siblings)


def _of_commonest_class(siblings: list[Box]) -> Run:
    classes = [_classes(box) or ("",) for box in siblings]
    if len(siblings) == 2:  # as most are
        return [] if set(classes[0]).isdisjoint(classes[1]) else siblings
    counts = Counter([name for names in classes for name in dict.fromkeys(names)])
    name = max(counts, key=counts.__getitem__)
    return [box for box, names in zip(siblings, classes, strict=True) if name in names]


def _classes(box: Box) -> tuple[str, ...]:
    return _without_numbers(box.attributes.get("class") or "")


@lru_cache(maxsize=1024)
def _without_numbers(classes: str) -> tuple[str, ...]:
    """Numbers count or name the items, and so tell nothing of their kind."""
    return tuple(re.sub(r"\d+", "", classes).split())


def _unwrapped(children: list[Box], parent: Box, layout: Layout) -> Run:
    """Return the items that have no element of their own: each is a term or a linked line, and what follows it."""
    openers = [
        at for at, child in enumerate(children) if child.tag == "dt" and (not at or children[at - 1].tag != "dt")
    ]
    if not openers and len(children) >= _LEAST:
        openers = _linked_openers(children, layout)
    if len(openers) < 2:
        return []
    run = []
    for first, following in pairwise([*openers, len(children)]):
        members = children[first:following]
        if following == len(children):  # the last is no longer than the others
            members = members[: max(later - earlier for earlier, later in pairwise(openers))]
        rank = members[0].tag if members[0].tag in _HEADINGS else "h6"
        heading = next((one for one in members[1:] if one.tag in _HEADINGS and one.tag <= rank), None)
        stop = heading.start if heading else members[-1].stop
        run.append(Box(LOOSE, {}, members[0].start, stop, parent=parent))
    return run


def _linked_openers(children: list[Box], layout: Layout) -> list[int]:
    """Return the places of the like lines that are links, if they are headings, or other things stand between them."""
    by_look = defaultdict(list)
    for at, child in enumerate(children):
        if child.stop - child.start == 1 and child.tag not in ("li", "tr") and _leads_away(layout.blocks[child.start]):
            by_look[child.tag, *_classes(child)].append(at)
    series = [places for places in by_look.values() if len(places) >= _LEAST]
    if not series:
        return []
    places = max(series, key=lambda places: (children[places[0]].tag in _HEADINGS, len(places)))
    steps = Counter(later - earlier for earlier, later in pairwise(places))
    is_regular = any(step > 1 and 3 * times > 2 * steps.total() for step, times in steps.items())
    return places if is_regular or children[places[0]].tag in _HEADINGS else []


def _is_list(run: Run, layout: Layout) -> bool:
    if len(run) < 2 or (len(run) < _LEAST and any(layout.holds(member, "h1", "main") for member in run)):
        return False
    firsts = [layout.blocks[member.start] for member in run]
    if all(block.table for block in firsts) and run[0].tag == "tr":
        return True
    size, blocks = median(map(layout.size, run)), median(member.stop - member.start for member in run)
    if size > _LONGEST_CARD:
        return False
    if blocks == 1:
        opens_with_link = 2 * sum(_leads_away(block) and block.opens_with_link for block in firsts) > len(run)
        if run[0].tag == "li":
            return size <= _LONGEST_BULLET or opens_with_link
        return opens_with_link and len(run) >= _LEAST
    if run[0].tag == LOOSE and 2 * sum(_is_stretch_of_text(member, layout) for member in run) >= len(run):
        return False
    if _count_linked(run, layout) * 2 > len(run):
        return len(run) >= _LEAST or _have_one_make(run, layout)
    is_priced = 2 * sum(map(layout.has_price, run)) > len(run)
    return len(run) >= _LEAST and (is_priced or (size <= _LONGEST_PLAIN and _have_one_make(run, layout)))


def _is_stretch_of_text(member: Box, layout: Layout) -> bool:
    """Whether a member has long paragraphs and no heading, as the part of an article between two links has."""
    blocks = layout.blocks_in(member)
    return sum(one.size - one.linked > _LONG_PARAGRAPH for one in blocks) > 1 and not any(one.level for one in blocks)


def _count_linked(run: Run, layout: Layout) -> int:
    """Count the members that lead to a page of their own, by a link that is no mere word in a paragraph."""
    links = [{block.link for block in layout.blocks_in(member) if _leads_away(block)} for member in run]
    counts = Counter([link for own in links for link in own])
    return sum(1 in map(counts.__getitem__, own) for own in links)


def _leads_away(block: Block) -> bool:
    """Whether a block is largely a link, or opens with one. A heading's link to itself does not count."""
    is_link = block.links > 0 and (2 * block.linked >= block.size or block.opens_with_link)
    return is_link and not any(block.link.endswith(f"#{anchor}") for anchor in block.anchors)


def _have_one_make(run: Run, layout: Layout) -> bool:
    """Whether most members hold the same elements, in the same order."""

    def make_of(member: Box) -> tuple[object, ...]:
        looks = (block.parent and (block.parent.tag, block.parent.get("class")) for block in layout.blocks_in(member))
        return tuple(look for look, _ in groupby(looks))

    makes = Counter(map(make_of, run))
    return 2 * max(makes.values()) > len(run) and max(makes.values()) > 1


def _without_frames(run: Run, inner: dict[Box, list[Run]], layout: Layout) -> Run:
    """Leave out the members that only frame the true items, as the rows of a grid and the sections of a board do."""
    framed = {
        member: [item for one in inner[member] if _is_weighty(one, member, layout) for item in one]
        for member in run
        if member in inner
    }
    sizes = {member: sum(map(layout.size, items)) for member, items in framed.items()}
    if sizes and sum(sizes.values()) > _FRAME * sum(map(layout.size, run)):
        return []
    frames = {one for one, items in framed.items() if len(items) >= _MANY and sizes[one] > _FRAME * layout.size(one)}
    return [member for member in run if member not in frames and member.stop - member.start <= _MOST_BLOCKS]


def _is_weighty(run: Run, around: Box, layout: Layout) -> bool:
    """Whether a list may be the one that matters, unlike the tags, colours or selling points on a card."""
    is_cards = median(member.stop - member.start for member in run) > 1
    lead, first = layout.blocks[around.start].link, layout.blocks[run[0].start].link
    are_variants = bool(lead) and first.startswith(lead) and re.match("/?[?#]", first[len(lead) :])  # of one product
    if are_variants and not is_cards:
        return False
    return run[0].tag == "tr" or 2 * _count_linked(run, layout) > len(run) or (is_cards and layout.has_price(run[0]))


def _with_strays(runs: list[Run], layout: Layout) -> list[Run]:
    """Join the runs of cards of one class, and add those that stand alone, as the only opening of a department does."""
    by_look: dict[object, Run] = {}
    for run in runs:
        is_cards = _classes(run[-1]) and run[-1].stop - run[-1].start > 1
        by_look.setdefault(_look(run[-1]) if is_cards else run[0], []).extend(run)
    taken, tags = _places_in(runs), {look[0] for look in by_look if isinstance(look, tuple)}
    for box in [box for box in reversed(layout.boxes) if box.tag in tags and box.start not in taken]:
        places = range(box.start, box.stop)
        may_be_card = len(places) <= _MOST_BLOCKS and not layout.blocks[box.start].is_margin
        if may_be_card and _look(box) in by_look and taken.isdisjoint(places):
            by_look[_look(box)].append(box)
            taken.update(places)
    return [sorted(run, key=lambda member: member.start) for run in by_look.values()]


def _look(box: Box) -> tuple[str, ...]:
    return (
        box.tag,
        *_classes(box)[:2],
        box.parent.tag if box.parent else "",
        *(_classes(box.parent)[:1] if box.parent else ()),
    )
