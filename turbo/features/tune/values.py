"""Counters, clocks and tokens: a value that moves inside words, or an address, that stand still."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from turbo.convert.html.parser import Node, get
from turbo.features.tune import selector_choice
from turbo.features.tune.evidence import IS_MONEY, MAY_BE_REAL, MONEY, Evidence, Proposal, changes, shown
from turbo.features.tune.versions import Block, Version

MAX_VALUES = 40  # for which rules are sought

# Words and what is spelled like one. Those with a digit count as values.
_IN_TEXT = re.compile(r"(?a)\b\d{1,3}(?: \d{3})+\b|(?:\d{4}-\d\d-\d\d (?=\d\d:))?\b\w++(?>[,.:+/-]\w++)*+")
_IN_LINK = re.compile(r"(?<==)[^&#]+|(?<=[^/]/)[^/?#]+|(?<=[?#])[^=&#]+$")
_NUMBER = re.compile(r"\d(?:[\d,.]*\d)?")
_ANY_NUMBER = r"\d[\d,.]*"
_NOISE = re.compile(
    r"(?i)\b(?:views?|viewed|visit(?:s|ed|ors?)?|hits|online|nonce|token|csrf|(?:request|trace|ray|session)[ _-]?id"
    r"|(?:generated|rendered|served) in)\b"
)

Skeleton = tuple[tuple[str, ...], ...]


class Sighting(NamedTuple):
    """A value in a block's text, or in one of its addresses."""

    string: str
    start: int
    end: int
    in_link: bool

    @property
    def value(self) -> str:
        return self.string[self.start : self.end]


@lru_cache(maxsize=1 << 15)
def _skeleton(strings: tuple[str, ...]) -> Skeleton:
    """Return what is left of a block without its values."""
    parts = []
    for at, string in enumerate(strings):
        edges = [0, *(edge for span in _spans(string, bool(at)) for edge in span), len(string)]
        parts.append(tuple(string[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)))
    return tuple(parts)


def rows(evidence: Evidence) -> Iterator[list[Block]]:
    """Yield each block that differs in its values alone, as the versions have it."""
    groups: defaultdict[Skeleton, list[list[Block]]] = defaultdict(list)
    for version in evidence.versions:
        alike = defaultdict(list)
        for block in version.blocks:
            alike[_skeleton(block.strings)].append(block)
        for key, blocks in alike.items():
            groups[key].append(blocks)
    for group in groups.values():
        # Lines that come and go, or only swap places, are the entries of a list.
        gone = evidence.live and len(group) < len(evidence.versions) - 1
        if gone or changes(map(len, group)) or not changes(sorted(one.strings for one in each) for each in group):
            continue
        for row in zip(*group, strict=True):
            paths = ([link.partition("?")[0] for link in block.links] for block in row)
            if changes(one.strings for one in row) and not (changes(one.text for one in row) and changes(paths)):
                yield list(row)


def proposals(evidence: Evidence) -> Iterator[Proposal]:
    slots = [
        slot
        for row in rows(evidence)
        for slot in zip(*map(_sightings, row), strict=True)
        if evidence.moves(one.value for one in slot)
    ]
    moving = {one for slot in slots if not _is_money(slot[-1]) for one in slot}
    done: set[str] = set()
    for slot in slots[:MAX_VALUES]:
        last = slot[-1]
        rule = next(_rules(evidence, slot, moving | set(slot)), None)
        if rule and rule[1] not in done:
            done.add(rule[1])
            before, after = _context(last, 3)
            # People choose round numbers, as in "10,000 views a month"; counters seldom show them.
            is_round = all(re.fullmatch(r"[\d,. ]*[05]", one.value) for one in slot)
            unproven = not evidence.live and (is_round or not _NOISE.search(f"{before} {after} {rule[1]}"))
            priced = _is_money(last) or (rule[0] == "ignore" and "price" in rule[1].lower())
            doubt = IS_MONEY if priced else MAY_BE_REAL if unproven else ""
            why = f'{shown(one.value for one in slot)} in "{before}…{after}"'.removesuffix(' in "…"')
            yield Proposal(*rule, why, doubt)


def _spans(string: str, in_link: bool) -> Iterator[tuple[int, int]]:
    for found in (_IN_LINK if in_link else _IN_TEXT).finditer(string):
        if _NUMBER.search(found[0]) or (in_link and string[found.start() - 1] == "="):
            yield found.span()


def _sightings(block: Block) -> list[Sighting]:
    strings = enumerate(block.strings)
    return [Sighting(string, *span, bool(at)) for at, string in strings for span in _spans(string, bool(at))]


def _is_money(one: Sighting) -> bool:
    return not one.in_link and bool(MONEY.search(f" {one.value} ".join(_context(one, 1))))


def _rules(evidence: Evidence, slot: tuple[Sighting, ...], moving: set[Sighting]) -> Iterator[tuple[str, str]]:
    """Yield the harmless rules for a value, best first.

    They go by the value's own name, by the words around it, and then by its being a number.
    """
    last, version = slot[-1], evidence.versions[-1]
    lead, shape, trail = _shape(slot)
    owners = [element for text, element in version.texts if text == last.value][:3]
    for selector in (one for owner in owners for one in selector_choice.by_name(owner)):
        if _takes_only(evidence, selector, shape, moving):
            yield "ignore", selector
    in_lines = not version.is_markup and not version.fields  # patterns see all the blocks at once, one to a line
    for pattern in _patterns(last._replace(start=last.start + lead, end=last.end - trail), shape):
        anchored = "(?m)" if in_lines and re.search(r"\^|\$\)?$", pattern) else ""
        if _matches_only(evidence, re.compile(pattern), moving):
            yield "ignore_text", anchored + pattern
    for selector in (one for owner in owners for one in selector_choice.for_number(owner)):
        if _takes_only(evidence, selector, shape, moving):
            yield "ignore", selector


def _shape(slot: tuple[Sighting, ...]) -> tuple[int, str, int]:
    """Return a pattern for these values and the next, between the counts of letters to skip at each end."""
    forms = {tuple(_NUMBER.split(one.value)) for one in slot}
    if slot[-1].in_link:
        return 0, "[^&#]+" if slot[-1].string[slot[-1].start - 1] == "=" else "[^/?&#]+", 0
    if len(forms) > 1:
        shortest = min(len(one.value) for one in slot)
        return 0, rf"\w[\w,.:+/-]{{{max(shortest // 2, 1)},}}\w" if shortest > 5 else r"\d[\w,.:]*", 0
    first, *inner, last = forms.pop()
    return len(first), _ANY_NUMBER + "".join(_literal(part) + _ANY_NUMBER for part in inner), len(last)


def _patterns(one: Sighting, shape: str) -> Iterator[str]:
    """Yield patterns for a value, with ever more of the words around it.

    The words are looked at but not removed, so an edit to them is seen.
    """
    if one.in_link:
        starts = [found.start() for found in re.finditer(r"[/?&#]", one.string[: one.start - 1])]
        for at in reversed([0, *starts]):
            before = re.sub(r"^(?:&|\\\?)", "[?&]", _literal(one.string[at : one.start]))
            yield f"(?<={before}){shape}"
        return
    for words in (2, 4, 8):
        before, after = _context(one, words)
        found = len(re.findall(r"[^\W\d]+", f"{before} {after}"))
        start = "^" if len(before) == one.start else ""
        end = "$" if len(after) == len(one.string) - one.end else ""
        for opens, closes in [("", "")] * (found > 1) + [(start, end)] * (found > 0):
            left = f"(?<={opens}{_literal(before)})" if before else opens
            yield left + shape + (f"(?={_literal(after)}{closes})" if after else closes)


def _context(one: Sighting, words: int) -> tuple[str, str]:
    """Return the words before and after a value. They stop short of any other value, which may move too."""
    reach = re.compile(rf"(?:\W*+[^\W\d]{{1,20}}+(?![A-Za-z]*\d)){{0,{words}}}(?:[^\w\s]*$|(?<!\w)\s*[^\w\s]+)?")
    before, after = reach.match(one.string[: one.start][::-1]), reach.match(one.string[one.end :])
    assert before and after  # every part is optional
    return before[0][::-1], after[0]


def _literal(text: str) -> str:
    return re.sub(r"[\\.^$*+?{}\[\]|()]", r"\\\g<0>", text)


def _matches_only(evidence: Evidence, pattern: re.Pattern[str], moving: set[Sighting]) -> bool:
    def matches(version: Version) -> list[re.Match[str]]:
        return [found for block in version.blocks for one in block.strings for found in pattern.finditer(one)]

    seen = [matches(version) for version in evidence.versions]
    spans = defaultdict(list)
    for value in moving:
        spans[value.string].append(range(value.start, value.end))
    most = max(map(len, seen))
    # A version in which the sentence reads otherwise has its one match outside the known spans.
    known = [[any(one.start() in span for span in spans[one.string]) for one in found] for found in seen]
    best = max(map(sum, known))
    return 0 < best == most and all(len(matches(other)) <= most for other in evidence.others)


def _takes_only(evidence: Evidence, selector: str, shape: str, moving: set[Sighting]) -> bool:
    def texts(version: Version) -> list[str]:
        return list(map(_words_in, version.matches(selector)))

    values, seen = {one.value for one in moving}, list(map(texts, evidence.versions))
    if not all(seen) or changes(map(len, seen)) or not all(map(values.issuperset, seen)):
        return False
    if not all(evidence.moves(column) for column in zip(*seen, strict=True)):
        return False
    others = map(texts, evidence.others)
    return all(len(taken) <= len(seen[0]) and all(re.fullmatch(shape, one) for one in taken) for taken in others)


def _words_in(element: Node) -> str:
    """Return an element's text, and then that of its images."""
    labels = [word for image in element.css("img") for word in get(image, "alt").split()]
    return " ".join(element.text().split() + labels)
