"""Where the text that a dead `select` used to name lives now."""

import re
from collections import Counter, defaultdict
from heapq import nlargest

from turbo.convert import formats
from turbo.convert.body import Body
from turbo.features.tune import selector_choice
from turbo.features.tune.evidence import Proposal
from turbo.features.tune.versions import Element, Version
from turbo.model import packed_fields
from turbo.model.units import Units, is_printed
from turbo.syntax.fieldpaths import column_of

LEAST_LIKENESS = 0.5
_STEP_END = re.compile(r"(?<=.)[.\[]|$")
_TRIED = 4  # elements of each sort
_CLOSE = 0.02  # of likeness, which a better name is worth


def new_select(body: Body, kind: str, old: Units) -> Proposal | None:
    """Return the `select` that finds the old text again, if one does. Each is tried by converting with it."""
    body = body.recoded()
    whole = Version(body._replace(rules=body.rules._replace(select=())), kind, formats.format_of(body, kind))
    wanted = _bag(old, whole.is_markup)
    ranks = _selectors(whole, wanted) if whole.is_markup else dict.fromkeys(_paths(whole, wanted), 0)
    scores = {}
    for selector in ranks:
        page = whole.under(body.rules._replace(select=(selector,))).page
        scores[selector] = _likeness(wanted, _bag(page["units"], whole.is_markup))
    best = max(scores.values(), default=0)
    if best < LEAST_LIKENESS:
        return None
    close = [selector for selector, score in scores.items() if score >= best - _CLOSE]
    selector = min(close, key=lambda one: (ranks[one], " " in one))
    why = f"{scores[selector]:.0%} like the last stored version{selector_choice.caution(ranks[selector])}"
    return Proposal("select", selector, why)


def _bag(units: Units, is_page: bool) -> Counter[str]:
    if is_page:
        return _words(" ".join(unit.get("text", "") for unit in units if is_printed(unit)))
    return Counter(part for path, value in packed_fields.unpack(units) for part in _field(path, value))


def _words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text.casefold()))


def _field(path: str, value: str) -> tuple[str, str]:
    return path.rpartition(".")[2], value


def _likeness(one: Counter[str], other: Counter[str]) -> float:
    return 2 * (one & other).total() / (one.total() + other.total() or 1)


def _selectors(version: Version, wanted: Counter[str]) -> dict[str, int]:
    bags: defaultdict[Element, Counter[str]] = defaultdict(Counter)
    for text, holder in version.texts:
        words = _words(text)
        for element in (holder, *holder.iterancestors()):
            bags[element].update(words)
    whole = nlargest(_TRIED, bags, key=lambda element: _likeness(wanted, bags[element]))
    # The text may lie in several elements of one name; each then holds little besides a part of it.
    pure = (element for element, bag in bags.items() if (bag & wanted).total() >= 0.8 * bag.total())
    parts = nlargest(_TRIED, pure, key=lambda element: bags[element].total())
    ranked = {one: rank for element in whole for one, rank in selector_choice.selectors_for(element).items()}
    return ranked | {one: 0 for element in parts for one in selector_choice.by_name(element)} | {"body": 0}


def _paths(version: Version, wanted: Counter[str]) -> list[str]:
    bags: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for path, value in version.fields.items():
        spellings = (column_of(path), path)
        for start in dict.fromkeys(one[: end.start()] for one in spellings for end in _STEP_END.finditer(one)):
            bags[start].update(_field(path, value))
    return nlargest(_TRIED, bags, key=lambda path: _likeness(wanted, bags[path]))
