"""Lining up two versions of a page: its items first, and then the blocks within each, and the loose ones."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from turbo.compare.changes import Subject
from turbo.compare.prose import form, items, match, parts
from turbo.compare.prose.items import Item
from turbo.compare.prose.match import Pairing
from turbo.model.units import Units, is_content

_ALIKE = 0.6  # the share of its words that a bullet keeps, if it is edited as its list forms or dissolves


class Lineup:
    """What became of each block. It is paired only within its item, or if it is loose, with a loose one."""

    def __init__(self, old: Units, new: Units) -> None:
        self._before, self._after = _spellings(old, new)
        self._old, self._new = items.of(old), items.of(new)
        self._partners = items.partners(self._old, self._new)
        self._subjects: dict[Pairing, Subject] = {}
        self.shuffled: set[Pairing] = set()  # of the items that have only passed their siblings
        self.reranked: set[tuple[int | None, int | None]] = set()  # blocks that differ at most in their item's rank
        self.pairings = list(self._lined_up(old, new))

    def subject_of(self, pairing: Pairing) -> Subject | None:
        return self._subjects.get(pairing)

    def _lined_up(self, old: Units, new: Units) -> Iterator[Pairing]:
        """Line up the page with a number in the place of each item, and then put the items' blocks there."""
        old_numbers, new_numbers, passing = self._numbers()
        old_loose, new_loose = _loose(old, self._old), _loose(new, self._new)
        old_spare, new_spare = (
            _spare(old_loose, self._before, new_loose, self._after),
            _spare(new_loose, self._after, old_loose, self._before),
        )
        gone = {i: item for i, item in enumerate(self._old) if i not in old_numbers}
        come = {j: item for j, item in enumerate(self._new) if j not in new_numbers}
        old_numbers |= {i: -1 - 2 * i for i in _whole(gone, self._before, new, new_spare)}
        new_numbers |= {j: -2 - 2 * j for j in _whole(come, self._after, old, old_spare)}
        old_slots, before = _outline(self._before, self._old, old_numbers)
        new_slots, after = _outline(self._after, self._new, new_numbers)
        headings = {self._before[i] for i in old_loose if "level" in old[i] or "heads" in old[i] or "cells" in old[i]}
        for kind, a, b in match.pairings(before, after, headings):
            i, j = None if a is None else old_slots[a], None if b is None else new_slots[b]
            if b is not None and j is not None and isinstance(after[b], int):
                partner = self._old[self._partners[j]] if j in self._partners else None
                yield from self._of_item(partner, self._new[j], has_left=kind == "moved", has_passed=j in passing)
            elif a is not None and i is not None and isinstance(before[a], int):
                yield from self._of_item(self._old[i], None)
            else:
                yield Pairing(kind, i, j)

    def _numbers(self) -> tuple[dict[int, int], dict[int, int], set[int]]:
        """Number the items that stay, on each side, so that siblings seem to keep their order.

        A shuffle then moves no loose block. Also returns the new places of the items that have passed their siblings.
        """
        runs = defaultdict(list)
        for j, i in sorted(self._partners.items()):
            runs[self._old[i].run, self._new[j].run].append(j)
        old_numbers: dict[int, int] = {}
        passing: set[int] = set()
        for run in runs.values():
            places = [self._partners[j] for j in run]
            old_numbers.update(zip(sorted(places), run, strict=True))
            steady = set(match.in_order(places))
            passing.update(j for j in run if self._partners[j] not in steady)
        return old_numbers, {j: j for j in self._partners}, passing

    def _of_item(
        self, old: Item | None, new: Item | None, *, has_left: bool = False, has_passed: bool = False
    ) -> list[Pairing]:
        was, now = old.places if old else [], new.places if new else []
        before, after = [self._before[i] for i in was], [self._after[j] for j in now]
        if old and new and old.shows_rank and new.shows_rank and _unranked(old) == _unranked(new):
            before[0] = after[0]
            self.reranked.add((was[0], now[0]))
        if before == after:
            inner = [Pairing("same", at, at) for at in range(len(was))]
        else:
            inner = list(match.pairings(before, after))
        is_numbered = any(parts.number(item.first) or item.shows_rank for item in (old, new) if item)
        has_moved = has_left or (has_passed and is_numbered)
        subject, found = _subject(old, new, has_moved), []
        for kind, a, b in inner:
            pairing = Pairing(kind, None if a is None else was[a], None if b is None else now[b])
            if kind == "same" and (has_moved or has_passed):
                pairing = pairing._replace(kind="moved")
                self.shuffled.update(() if has_moved else [pairing])
            self._subjects[pairing] = subject
            found.append(pairing)
        return found


def _unranked(item: Item) -> str:
    text = parts.identity(item.first)
    return text[found.end() :] if (found := items.RANK.match(text)) else text


def _subject(old: Item | None, new: Item | None, has_moved: bool) -> Subject:
    item = new or old
    assert item
    is_card = any(one.is_card for one in (old, new) if one)
    return Subject(old.first if old else None, new.first if new else None, item.section, is_card, has_moved)


def _spellings(old: Units, new: Units) -> tuple[list[str], list[str]]:
    """Spell the blocks to be lined up. Most are in both versions as they are, and need no other spelling."""
    before = list(map(parts.identity, old))
    places = {unit.get("text"): at for at, unit in enumerate(old)}
    twins = (places.get(unit.get("text")) for unit in new)
    after = [
        before[at] if at is not None and old[at] == unit else parts.identity(unit)
        for unit, at in zip(new, twins, strict=True)
    ]
    shared = set(before).intersection(after)

    def spelled(units: Units, identities: list[str]) -> list[str]:
        return [
            identity if identity in shared or unit["kind"] == "code" else form.normalize(parts.of(unit))
            for unit, identity in zip(units, identities, strict=True)
        ]

    return spelled(old, before), spelled(new, after)


def _loose(units: Units, found: list[Item]) -> list[int]:
    taken = {at for item in found for at in item.places}
    return [at for at in range(len(units)) if at not in taken]


def _spare(loose: list[int], spellings: list[str], other_loose: list[int], others: list[str]) -> dict[int, str]:
    """Return the loose blocks that the other version's loose blocks do not account for."""
    more = Counter(spellings[at] for at in loose) - Counter(others[at] for at in other_loose)
    return {at: spellings[at] for at in loose if spellings[at] in more}


def _whole(single: dict[int, Item], spellings: list[str], other: Units, spare: dict[int, str]) -> set[int]:
    """Return those of the items without a partner that came or went whole.

    The rest are among the other version's `spare` blocks, as the only item of a list is, and count as loose too.
    """
    if not single or not spare:
        return set(single)
    texts = set(spare.values())
    content = [other[at] for at in spare if is_content(other[at]) and "text" in other[at]]
    links = {link for unit in content for _, _, link in unit.get("links", ())}
    counts = Counter(text for item in single.values() for text in {spellings[at] for at in item.places})

    def is_there(item: Item) -> bool:
        found = [spellings[at] in texts for at in item.places]
        has_own_block = any(spellings[at] in texts and counts[spellings[at]] == 1 for at in item.places)
        return item.link in links or all(found) or (not item.is_link and has_own_block and 2 * sum(found) >= len(found))

    whole = {at for at, item in single.items() if not is_there(item)}
    plain = [at for at in whole if not single[at].is_link]
    own, words = [single[at].words for at in plain], [match.words_of(unit["text"]) for unit in content]
    return whole - {plain[a] for a, b in match.candidates(own, words) if match.likeness(own[a], words[b]) >= _ALIKE}


def _outline(spellings: list[str], found: list[Item], numbers: dict[int, int]) -> tuple[list[int], list[str | int]]:
    """Return the places and the spellings of the loose blocks, and between them each item's index and number."""
    slots: dict[int, tuple[int, str | int] | None] = {at: (at, text) for at, text in enumerate(spellings)}
    for index, number in numbers.items():
        first, *rest = found[index].places
        slots |= {first: (index, number)} | dict.fromkeys(rest)
    kept = list(filter(None, slots.values()))
    return [place for place, _ in kept], [mark for _, mark in kept]
