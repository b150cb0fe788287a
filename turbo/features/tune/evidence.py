"""What counts as moving on its own, and the proposals that come of it."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from turbo.compare.summary import clipped
from turbo.convert.body import Rules
from turbo.features.tune.versions import Version

MONEY = re.compile(r"[$€£¥₹₽₩]|\b(?:USD|EUR|GBP|CHF|JPY|BRL|CAD|AUD|INR|kr|zł|(?i:prices?|dollars|euros?))\b")
MAY_BE_REAL = "it stood still just now, so these may be real edits"
IS_MONEY = "it looks like a price"


class Proposal(NamedTuple):
    key: str  # select, ignore, ignore_text or key
    rule: str
    why: str
    doubt: str = ""  # why the rule is only mentioned, and never written


class Evidence(NamedTuple):
    versions: Sequence[Version]  # of one page, oldest first
    others: Sequence[Version]  # every other version of the track's pages, where a rule must do no harm
    live: bool  # the versions were read moments apart

    def moves(self, values: Iterable[object]) -> bool:
        """Whether a value changes so often that it is noise.

        One change between live reads may be an author at work. Stored versions all differ, so more are needed.
        """
        return changes(values) >= (2 if self.live else max(3, len(self.versions) // 2))

    def under(self, rules: Rules) -> "Evidence":
        versions, others = ([one.under(rules) for one in each] for each in (self.versions, self.others))
        return Evidence(versions, others, self.live)


def changes(values: Iterable[object]) -> int:
    return sum(old != new for old, new in pairwise(values))


def movement(versions: Iterable[Sequence[Hashable]]) -> int:
    """Return how much differs from each version to the next. Neighbours are counted, so order matters."""
    counts = (Counter(pairwise([None, *version, None])) for version in versions)
    return sum((old - new).total() + (new - old).total() for old, new in pairwise(counts))


def applied(rules: Rules, proposals: Iterable[Proposal]) -> Rules:
    """Return the rules with the sure proposals added."""
    for key, rule, _, doubt in proposals:
        if not doubt and key == "ignore":
            rules = rules._replace(ignore=(*rules.ignore, rule))
        elif not doubt and key == "key":
            rules = rules._replace(key=(*rules.key, rule))
        elif not doubt:
            rules = rules._replace(ignore_text=(*rules.ignore_text, rule))
    return rules


def shown(values: Iterable[str]) -> str:
    """Return the first few values that differ, for a message."""
    distinct = list(dict.fromkeys(values))[:3]
    return ", ".join(f'"{clipped(value, 40)}"' for value in distinct)
