"""Which item of a page's old version each new one is. Different items are never paired."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import hypot

from turbo.compare.matching import by_best_score, by_equal_marks
from turbo.compare.prose import addresses, match, parts
from turbo.model.units import Unit, Units, is_content
from turbo.syntax import urls

RANK = re.compile(r"[\[(#]?(\d+)[\]).]?(?=\s|$)")
_ALIKE = 0.5  # the share of what sets them apart that two states of one item have in common
_ONE_SENTENCE = 0.75  # the share of its words that an edited sentence keeps, though its siblings say much the same


@dataclass
class Item:
    """An item in one version."""

    first: Unit  # which holds its title and link
    run: int  # it shares this number with the siblings from which nothing else parts it
    lead: str  # the words of the block before that run
    section: str  # the heading above its list; its own blocks may stand under the title of a sibling
    rank: int  # its place in its list, from 1
    places: list[int] = field(default_factory=list)
    units: list[Unit] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.first.get("title", "")

    @property
    def link(self) -> str:
        return self.first.get("link", "")

    @property
    def series(self) -> int:
        return self.first.get("series", 0)

    @property
    def is_card(self) -> bool:
        """Whether its blocks count as one. A bullet is no card for having others below it."""
        is_bullet = parts.type_of(self.first) == "list item" and not self.link and "price" not in self.first
        return len(self.units) > 1 and not is_bullet

    @property
    def is_link(self) -> bool:
        """Whether it stands for the page that it leads to, unlike a sentence that has a link among its words."""
        opens_with_link = any(start == 0 for start, _, _ in self.first.get("links", ()))
        return bool(self.link) and (self.is_card or opens_with_link or "cells" in self.first)

    @property
    def shows_rank(self) -> bool:
        """Whether it leads to a page, and opens with its place in the list, typed as "3." or "[3]"."""
        found = RANK.match(self.first["text"]) if self.link else None
        return found is not None and found[1] == str(self.rank)

    @cached_property
    def words(self) -> match.Words:
        return match.words_of(" ".join(unit["text"] for unit in self.units))


def of(units: Units) -> list[Item]:
    """Return the items of a version, in its order."""
    found: dict[int, Item] = {}
    run, lead, section, series, ranks = 0, "", "", 0, Counter[int]()
    wide = {unit.get("table") for unit in units if len(unit.get("cells", ())) > 1}
    for at, unit in enumerate(units):
        if "item" in unit and "text" in unit and not _heads_rows(unit, wide):
            if unit["item"] not in found:
                run += unit.get("series", 0) != series
                series = unit.get("series", 0)
                ranks[series] += 1
                found[unit["item"]] = Item(unit, run, lead, section, ranks[series])
            found[unit["item"]].places.append(at)
            found[unit["item"]].units.append(unit)
        elif is_content(unit):
            run, lead = run + 1, unit.get("text", "")
            section = unit.get("section", "") if "level" in unit or "heads" in unit else section
    return list(found.values())


def _heads_rows(unit: Unit, wide_tables: set[int | None]) -> bool:
    """Whether a row only names the group of rows below it, so that it matters which side of it they are on."""
    return unit.get("table") in wide_tables and not any(unit.get("cells", [])[1:]) and "link" not in unit


def partners(old: Sequence[Item], new: Sequence[Item]) -> dict[int, int]:
    """Return, for the place of each new item that was there before, its place among the old ones."""
    found: dict[int, int] = {}
    gone, come = dict(enumerate(old)), dict(enumerate(new))

    def take(pairs: dict[int, int]) -> None:
        for j, i in pairs.items():
            found[j] = i
            del gone[i], come[j]

    for mark in _MARKS:
        if gone and come:
            before, after = _marked(old, mark), _marked(new, mark)
            # An item may stand in two lists, so it is looked for in its own first.
            take(by_equal_marks(_in_lists(gone, before), _in_lists(come, after)))
            take(by_equal_marks(_anywhere(gone, before), _anywhere(come, after)))
    if gone and come:
        lists = {(old[i].series, new[j].series) for j, i in found.items()}
        take(by_best_score(_scored(gone, come, _word_counts(old), _word_counts(new), lists)))
    return found


def _in_lists(single: dict[int, Item], marks: dict[int, Hashable]) -> list[tuple[int, Hashable]]:
    return [(at, (mark, single[at].lead)) for at, mark in _anywhere(single, marks)]


def _anywhere(single: dict[int, Item], marks: dict[int, Hashable]) -> list[tuple[int, Hashable]]:
    return [(at, marks[at]) for at in single if at in marks]


def _whole(item: Item) -> Hashable:
    return tuple(map(parts.identity, item.units))


def _key(item: Item) -> Hashable:
    return item.first.get("key")


def _link(item: Item) -> Hashable:
    return item.link


def _target(item: Item) -> Hashable:
    return item.link and (urls.host_of(item.link), addresses.target(item.link))


def _title(item: Item) -> Hashable:
    """Return the title, with the path of the link: two openings may have one title, and differ in their towns."""
    return item.title.casefold(), urls.path_of(item.link) if item.is_link else ""


def _title_and_words(item: Item) -> Hashable:
    """Return what stays of an item that leads elsewhere now."""
    return item.title.casefold(), frozenset(word for word in item.words if not word.isdigit())


_MARKS = (_whole, _key, _link, _target, _title, _title_and_words)


def _marked(items: Sequence[Item], mark: Callable[[Item], Hashable]) -> dict[int, Hashable]:
    """Return the marks that tell an item from its siblings, by its place. One that has a key goes by nothing less."""
    is_sure = mark in (_whole, _key)
    marks = {at: one for at, item in enumerate(items) if (is_sure or not _key(item)) and (one := mark(item))}
    if is_sure:
        return marks
    counts = Counter((items[at].series, one) for at, one in marks.items())
    return {at: one for at, one in marks.items() if counts[items[at].series, one] == 1}


def _word_counts(items: Sequence[Item]) -> dict[int, Counter[str]]:
    """Return, for each list, how many of its items have each word."""
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for item in items:
        counts[item.series].update(item.words)
    return counts


def _scored(
    gone: dict[int, Item],
    come: dict[int, Item],
    old_counts: dict[int, Counter[str]],
    new_counts: dict[int, Counter[str]],
    lists: set[tuple[int, int]],
) -> Iterator[tuple[float, int, int]]:
    """Yield the pairs that share what sets them apart. `lists` pairs the lists that have items in common."""
    left, right = list(gone), list(come)
    known_old, known_new = {series for series, _ in lists}, {series for _, series in lists}
    for a, b in match.candidates([item.words for item in gone.values()], [item.words for item in come.values()]):
        was, now = gone[left[a]], come[right[b]]
        are_unknown = was.series not in known_old and now.series not in known_new
        is_one_list = was.lead == now.lead or (was.series, now.series) in lists or are_unknown
        lead_apart = was.is_link and now.is_link and _target(was) != _target(now) and not _are_nested(was, now)
        if is_one_list and not lead_apart and not (_key(was) and _key(now)):
            score = _likeness(was, now, old_counts[was.series], new_counts[now.series])
            if score >= _ALIKE:
                yield score, left[a], right[b]


def _are_nested(old: Item, new: Item) -> bool:
    """Whether one has all blocks of the other, as a group has that gains a link and now goes by that."""
    small, large = sorted((old, new), key=lambda item: len(item.units))
    links = {link for unit in large.units for _, _, link in unit.get("links", ())}
    return small.link in links and set(map(parts.identity, small.units)) < set(map(parts.identity, large.units))


def _likeness(old: Item, new: Item, old_counts: Counter[str], new_counts: Counter[str]) -> float:
    """Return the share of words that two items have in common, where a word weighs less the more siblings have it."""
    shared = sum(1 / (old_counts[word] * new_counts[word]) for word in old.words & new.words)
    sizes = hypot(*(1 / old_counts[word] for word in old.words)) * hypot(*(1 / new_counts[word] for word in new.words))
    score = round(shared / (sizes or 1), 6)
    are_sentences = all(item.first["text"].endswith((".", ";", ",", "。")) for item in (old, new))
    is_edited = are_sentences and "cells" not in new.first and match.likeness(old.words, new.words) >= _ONE_SENTENCE
    return max(score, _ALIKE) if is_edited else score
