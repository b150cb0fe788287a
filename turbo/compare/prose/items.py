"""Which item of a page's old version each new one is. Different items are never paired."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from math import hypot
from operator import attrgetter

from turbo.compare.matching import by_best_score, by_equal_marks
from turbo.compare.prose import addresses, match, parts
from turbo.model.units import Unit, Units, is_content
from turbo.syntax import urls

_RANK = re.compile(r"[\[(#]?(\d+)[\]).]?(?=\s|$)")
_ALIKE = 0.5  # the share of what sets them apart that two states of one item have in common
_ONE_SENTENCE = 0.75  # the share of its words that an edited sentence keeps, though its siblings say much the same


class Item:
    """An item in one version."""

    def __init__(self, first: Unit, run: int, lead: str, section: str, rank: int) -> None:
        self.first, self.series = first, first.get("series", 0)
        self.title, self.link, self.key = first.get("title", ""), first.get("link", ""), first.get("key", "")
        self.run = run  # it shares this number with the siblings from which nothing else parts it
        self.lead = lead  # the words of the block before that run
        self.section = section  # the heading above its list; its own blocks may stand under the title of a sibling
        self.rank = rank  # its place in its list, from 1
        self.places: list[int] = []
        self.units: list[Unit] = []
        self.identities: list[str] = []

    @property
    def is_card(self) -> bool:
        """Whether its blocks count as one. A bullet is no card for having others below it."""
        is_plain = not self.link and "price" not in self.first
        return len(self.units) > 1 and not (is_plain and parts.type_of(self.first) == "list item")

    @property
    def is_link(self) -> bool:
        """Whether it stands for the page that it leads to, unlike a sentence that has a link among its words."""
        opens_with_link = any(start == 0 for start, _, _ in self.first.get("links", ()))
        return bool(self.link) and (self.is_card or opens_with_link or "cells" in self.first)

    @property
    def shows_rank(self) -> bool:
        """Whether it leads to a page, and opens with its place in the list, typed as "3." or "[3]"."""
        found = _RANK.match(self.first["text"]) if self.link else None
        return found is not None and found[1] == str(self.rank)

    @property
    def is_numbered(self) -> bool:
        return bool(parts.number(self.first)) or self.shows_rank

    @cached_property
    def words(self) -> match.Words:
        return match.words_of(" ".join(unit["text"] for unit in self.units))


def of(units: Units, identities: Sequence[str]) -> list[Item]:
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
            item = found[unit["item"]]
            item.places.append(at)
            item.units.append(unit)
            item.identities.append(identities[at])
        elif is_content(unit):
            run, lead = run + 1, unit.get("text", "")
            section = unit.get("section", "") if "level" in unit or "heads" in unit else section
    return list(found.values())


def _heads_rows(unit: Unit, wide_tables: set[int | None]) -> bool:
    """Whether a row only names the group of rows below it, so that it matters which side of it they are on."""
    return unit.get("table") in wide_tables and not any(unit.get("cells", [])[1:]) and "link" not in unit


def differs_only_in_rank(old: Item, new: Item) -> bool:
    """Whether an item's first block is the same, apart from the rank that it shows."""
    if not old.shows_rank or not new.shows_rank:
        return False
    return old.identities[0].replace(str(old.rank), str(new.rank), 1) == new.identities[0]


def partners(old: Sequence[Item], new: Sequence[Item]) -> dict[Item, Item]:
    """Return, for each new item that was there before, the old one."""
    found: dict[Item, Item] = {}
    gone, come = dict(enumerate(old)), dict(enumerate(new))

    def take(pairs: dict[int, int]) -> None:
        found.update((come.pop(j), gone.pop(i)) for j, i in pairs.items())

    for mark in (_whole, _key, attrgetter("link"), _target, _title, _title_and_words):
        if not gone or not come:
            return found
        before, after = _marked(gone, old, mark), _marked(come, new, mark)
        # An item may stand in two lists, so it is looked for in its own first.
        take(by_equal_marks(_with_leads(gone, before), _with_leads(come, after)))
        take(by_equal_marks(_left(gone, before), _left(come, after)))
    lists = {(was.series, now.series) for now, was in found.items()}
    take(by_best_score(_scored(gone, come, _word_counts(gone, old), _word_counts(come, new), lists)))
    return found


def _with_leads(single: dict[int, Item], marks: dict[int, Hashable]) -> list[tuple[int, Hashable]]:
    return [(at, (mark, single[at].lead)) for at, mark in marks.items()]


def _left(single: dict[int, Item], marks: dict[int, Hashable]) -> list[tuple[int, Hashable]]:
    return [(at, mark) for at, mark in marks.items() if at in single]


def _whole(item: Item) -> Hashable:
    return tuple(item.identities)


def _key(item: Item) -> Hashable:
    return item.key


def _target(item: Item) -> Hashable:
    return item.link and (urls.host_of(item.link), addresses.target(item.link))


def _title(item: Item) -> Hashable:
    """Return the title, with the path of the link: two openings may have one title, and differ in their towns."""
    return item.title.casefold(), urls.path_of(item.link) if item.is_link else ""


def _title_and_words(item: Item) -> Hashable:
    """Return what stays of an item that leads elsewhere now."""
    return item.title.casefold(), frozenset(word for word in item.words if not word.isdigit())


def _marked(single: dict[int, Item], items: Sequence[Item], mark: Callable[[Item], Hashable]) -> dict[int, Hashable]:
    """Return the marks that tell the single items from their siblings. One that has a key goes by nothing less."""
    marks = {at: one for at, item in single.items() if (one := mark(item))}
    if mark in (_whole, _key):
        return marks
    counts = Counter((item.series, mark(item)) for item in _siblings(single, items) if not item.key)
    return {at: one for at, one in marks.items() if not single[at].key and counts[single[at].series, one] == 1}


def _siblings(single: dict[int, Item], items: Sequence[Item]) -> list[Item]:
    """Return all items of the lists that the single ones are in."""
    lists = {item.series for item in single.values()}
    return [item for item in items if item.series in lists]


def _word_counts(single: dict[int, Item], items: Sequence[Item]) -> dict[int, Counter[str]]:
    """Return, for each list that has a single item, how many of its items have each word."""
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for item in _siblings(single, items):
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
        if is_one_list and not (was.key and now.key) and not _lead_apart(was, now):
            score = _likeness(was, now, old_counts[was.series], new_counts[now.series])
            if score >= _ALIKE:
                yield score, left[a], right[b]


def _lead_apart(old: Item, new: Item) -> bool:
    """Whether they stand for different pages. A group that gains a link, and now goes by that, is still one."""
    if not old.is_link or not new.is_link or _target(old) == _target(new):
        return False
    small, large = sorted((old, new), key=lambda item: len(item.units))
    links = {link for unit in large.units for _, _, link in unit.get("links", ())}
    return small.link not in links or not set(small.identities) < set(large.identities)


def _likeness(old: Item, new: Item, old_counts: Counter[str], new_counts: Counter[str]) -> float:
    """Return the share of words that two items have in common, where a word weighs less the more siblings have it."""
    shared = sum(1 / (old_counts[word] * new_counts[word]) for word in old.words & new.words)
    sizes = hypot(*(1 / old_counts[word] for word in old.words)) * hypot(*(1 / new_counts[word] for word in new.words))
    score = round(shared / (sizes or 1), 6)
    are_sentences = all(item.first["text"].endswith((".", ";", ",", "。")) for item in (old, new))
    is_edited = are_sentences and "cells" not in new.first and match.likeness(old.words, new.words) >= _ONE_SENTENCE
    return max(score, _ALIKE) if is_edited else score
