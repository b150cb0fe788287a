"""Lining up two versions of a page: its items first, and then the blocks within each, and the loose ones."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from turbo.compare.changes import Edit, Kind, Subject
from turbo.compare.matching import shared_start
from turbo.compare.prose import form, items, match, parts
from turbo.compare.prose.items import Item
from turbo.compare.reasons import ORDER
from turbo.model.units import Units, is_content

_ALIKE = 0.6  # the share of its words that a bullet keeps, if it is edited as its list forms or dissolves


class _Side:
    """One of the two versions."""

    def __init__(self, units: Units, identities: list[str], shared: set[str]) -> None:
        self.units, self.identities = units, identities
        # Most blocks are in both versions as they are. Only the others need a loose spelling to be found.
        self.spellings = [
            identity if identity in shared or unit["kind"] == "code" else form.normalize(parts.of(unit))
            for unit, identity in zip(units, identities, strict=True)
        ]
        self.items = items.of(units, identities)
        taken = {at for item in self.items for at in item.places}
        self.loose = {at: text for at, text in enumerate(self.spellings) if at not in taken}

    def outline(self, numbers: dict[Item, int]) -> tuple[list[int | Item], list[str | int]]:
        """Return the numbered items and the places of all other blocks, and beside them their numbers and spellings."""
        slots: dict[int, int | Item] = {at: at for at in range(len(self.units))}
        for item in numbers:
            slots[item.places[0]] = item
            for at in item.places[1:]:
                del slots[at]
        kept = list(slots.values())
        return kept, [numbers[slot] if isinstance(slot, Item) else self.spellings[slot] for slot in kept]


class Lineup:
    """What became of each block. It is paired only within its item, or if it is loose, with a loose one.

    A block that is the same or has moved may still differ in form. `rotating` is handed to `form.says_the_same`.
    """

    def __init__(self, old: Units, new: Units, rotating: Collection[str] = ()) -> None:
        before, after = _identities(old, new)
        shared = set(before).intersection(after)
        self._old, self._new, self._rotating = _Side(old, before, shared), _Side(new, after, shared), rotating
        self._partners = items.partners(self._old.items, self._new.items)

    def edits(self) -> Iterator[Edit]:
        """Line up the page with a number in the place of each item, and then put the items' blocks there."""
        old, new = self._old, self._new
        old_numbers, passing = self._stand_ins()
        new_numbers = {item: item.places[0] for item in self._partners}
        # An item without a partner gets a number that the other side lacks.
        old_numbers |= {item: -1 - item.places[0] for item in _only_in(old, new, old_numbers)}
        new_numbers |= {item: item.places[0] for item in _only_in(new, old, new_numbers)}
        (old_slots, before), (new_slots, after) = old.outline(old_numbers), new.outline(new_numbers)
        headings = {text for at, text in old.loose.items() if old.units[at].keys() & {"level", "heads", "cells"}}
        for kind, a, b in match.pairings(before, after, headings):
            was, now = None if a is None else old_slots[a], None if b is None else new_slots[b]
            if isinstance(now, Item):
                yield from self._of_item(self._partners.get(now), now, kind == "moved", now in passing)
            elif isinstance(was, Item):
                yield from self._of_item(was, None, has_left=False, has_passed=False)
            else:
                yield self._edit(kind, was, now)

    def _stand_ins(self) -> tuple[dict[Item, int], set[Item]]:
        """Give the old items that stay the places of new ones as numbers, so that siblings seem to keep their order.

        A shuffle then moves no loose block. Also returns the new items that have passed their siblings.
        """
        runs = defaultdict(list)
        for item in self._new.items:
            if item in self._partners:
                runs[self._partners[item].run, item.run].append(item)
        numbers: dict[Item, int] = {}
        passing: set[Item] = set()
        for run in runs.values():
            before = {self._partners[item].places[0]: self._partners[item] for item in run}
            numbers |= {before[at]: item.places[0] for at, item in zip(sorted(before), run, strict=True)}
            steady = set(match.in_order(list(before)))
            passing.update(item for at, item in zip(before, run, strict=True) if at not in steady)
        return numbers, passing

    def _of_item(self, old: Item | None, new: Item | None, has_left: bool, has_passed: bool) -> Iterator[Edit]:
        """Yield the edits of an item, which may have left its list or passed its siblings."""
        was, now = old.places if old else [], new.places if new else []
        before, after = [self._old.spellings[i] for i in was], [self._new.spellings[j] for j in now]
        is_reranked = bool(old and new and items.differs_only_in_rank(old, new))
        if is_reranked:
            before[0] = after[0]
        states = [item for item in (old, new) if item]
        has_moved = has_left or (has_passed and any(item.is_numbered for item in states))
        is_card = any(item.is_card for item in states)
        subject = Subject(
            old.first if old else None, new.first if new else None, states[-1].section, is_card, has_moved
        )
        for kind, a, b in match.pairings(before, after):
            i, j = None if a is None else was[a], None if b is None else now[b]
            edit = self._edit(kind, i, j, subject, is_sure=is_reranked and a == b == 0)
            if edit.kind == "same" and (has_moved or has_passed):
                edit = edit._replace(kind="moved", minor="" if has_moved else ORDER)
            yield edit

    def _edit(
        self, kind: Kind, i: int | None, j: int | None, item: Subject | None = None, *, is_sure: bool = False
    ) -> Edit:
        """Make the edit of the blocks at two places. They have changed if only their loose spelling is the same."""
        old, new = None if i is None else self._old.units[i], None if j is None else self._new.units[j]
        if i is not None and j is not None and kind != "changed" and not is_sure:
            is_identical = self._old.identities[i] == self._new.identities[j]
            if not is_identical and not form.says_the_same([self._old.units[i]], [self._new.units[j]], self._rotating):
                kind = "changed"  # as from 5 mW to 5 MW
        return Edit(kind, old, new, item=item)


def edited_part(old: Units, new: Units) -> tuple[int, int]:
    """Return how many blocks at the start, and how many at the end, have stayed and need not be lined up.

    What is between them has its lists and tables whole. It opens with a heading, under which its first items stand.
    """
    same_start = shared_start(old, new)
    same_end = shared_start(old[same_start:][::-1], new[same_start:][::-1])
    old_cuts, new_cuts = _cuts(old), _cuts(new)
    starts = (at for at in old_cuts & new_cuts if at < same_start and "level" in old[at] and is_content(old[at]))
    ends = (count for count in range(same_end, 0, -1) if len(old) - count in old_cuts and len(new) - count in new_cuts)
    return max(starts, default=0), next(ends, 0)


def _cuts(units: Units) -> set[int]:
    """Return the places of the blocks that stand outside all lists, items and tables."""
    cuts = set(range(len(units)))
    for field in ("series", "item", "table"):
        members = [(unit.get(field), at) for at, unit in enumerate(units) if field in unit]
        last = dict(members)
        for number, first in dict(reversed(members)).items():
            cuts.difference_update(range(first, last[number] + 1))
    return cuts


def _identities(old: Units, new: Units) -> tuple[list[str], list[str]]:
    """Return the identities of both versions' blocks. Those of the blocks that have stayed are worked out once."""
    before = list(map(parts.identity, old))
    places = {unit.get("text"): at for at, unit in enumerate(old)}
    after = []
    for unit in new:
        at = places.get(unit.get("text"))
        after.append(before[at] if at is not None and old[at] == unit else parts.identity(unit))
    return before, after


def _only_in(side: _Side, other: _Side, paired: Collection[Item]) -> list[Item]:
    """Return those of the items without a partner that came or went whole.

    The rest are among the other version's loose blocks, as the only item of a list is, and count as loose too.
    """
    single = [item for item in side.items if item not in paired]
    if not single:
        return []
    spare = Counter(other.loose.values()) - Counter(side.loose.values())
    blocks = (other.units[at] for at, text in other.loose.items() if text in spare)
    content = [unit for unit in blocks if is_content(unit) and "text" in unit]
    links = {link for unit in content for _, _, link in unit.get("links", ())}
    counts = Counter(text for item in single for text in {side.spellings[at] for at in item.places})

    def is_there(item: Item) -> bool:
        found = [side.spellings[at] for at in item.places if side.spellings[at] in spare]
        is_half_there = 2 * len(found) >= len(item.places) and any(counts[text] == 1 for text in found)
        return item.link in links or len(found) == len(item.places) or (is_half_there and not item.is_link)

    whole = [item for item in single if not is_there(item)]
    plain = [item for item in whole if not item.is_link]
    own, words = [item.words for item in plain], [match.words_of(unit["text"]) for unit in content]
    edited = {plain[a] for a, b in match.candidates(own, words) if match.likeness(own[a], words[b]) >= _ALIKE}
    return [item for item in whole if item not in edited]
