"""Where the text that a dead `select` used to name lives now."""

import re
from collections import Counter, defaultdict
from heapq import nlargest

from turbo.convert import formats
from turbo.convert.body import Body
from turbo.features.tune import outline, selector_choice
from turbo.features.tune.evidence import Proposal
from turbo.model import packed_fields
from turbo.model.units import Units, is_printed
from turbo.syntax.encoding import markup_in_utf8
from turbo.syntax.fieldpaths import column_of
from turbo.system.errors import Failure

LEAST_LIKENESS = 0.5
_STEP_END = re.compile(r"(?<=.)[.\[]|$")
_EVERYWHERE = "body, aside, nav, form, [role]"  # what select names is kept, though it is no content by default
_TRIED = 4  # elements of each sort
_CLOSE = 0.02  # of likeness, which a better name is worth


def new_select(body: Body, kind: str, old: Units) -> Proposal | None:
    """Return the `select` that finds the old text again, if one does. Each is tried by converting with it."""
    body = body.recoded()
    is_page = formats.format_of(body, kind) == "html"
    wanted = _bag(old, is_page)
    bare = body._replace(rules=body.rules._replace(select=(_EVERYWHERE,) if is_page else ()))
    scores, ranks = {}, _selectors(bare, wanted) if is_page else dict.fromkeys(_paths(bare, kind, wanted), 0)
    for selector in ranks:
        try:
            pages = formats.convert(body._replace(rules=body.rules._replace(select=(selector,))), kind).pages
        except Failure:
            continue
        scores[selector] = _likeness(wanted, _bag(pages[0]["units"], is_page)) if pages else 0
    best = max(scores.values(), default=0)
    if best < LEAST_LIKENESS:
        return None
    close = [selector for selector, score in scores.items() if score >= best - _CLOSE]
    selector = min(close, key=lambda one: (ranks[one], " " in one))
    return Proposal(
        "select",
        selector,
        f"{scores[selector]:.0%} like the last stored version{selector_choice.caution(ranks[selector])}",
    )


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


def _selectors(body: Body, wanted: Counter[str]) -> dict[str, int]:
    bags: defaultdict[outline.Element, Counter[str]] = defaultdict(Counter)
    for block in outline.of_markup(markup_in_utf8(body.data, body.content_type), body).blocks:
        for piece in block.pieces:
            words = _words(piece.text)
            for element in (piece.element, *piece.element.iterancestors()) if words else ():
                bags[element].update(words)
    whole = nlargest(_TRIED, bags, key=lambda element: _likeness(wanted, bags[element]))
    # The text may lie in several elements of one name; each then holds little besides a part of it.
    pure = (element for element, bag in bags.items() if (bag & wanted).total() >= 0.8 * bag.total())
    parts = nlargest(_TRIED, pure, key=lambda element: bags[element].total())
    ranked = {one: rank for element in whole for one, rank in selector_choice.selectors_for(element).items()}
    ranked |= {"body": 0} if any(element.tag == "body" for element in whole) else {}
    return ranked | {one: 0 for element in parts for one in selector_choice.by_name(element)}


def _paths(body: Body, kind: str, wanted: Counter[str]) -> list[str]:
    bags: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for page in formats.convert(body, kind).pages or ():
        for path, value in packed_fields.unpack(page["units"]):
            spellings = (column_of(path), path)
            for start in dict.fromkeys(one[: end.start()] for one in spellings for end in _STEP_END.finditer(one)):
                bags[start].update(_field(path, value))
    return nlargest(_TRIED, bags, key=lambda path: _likeness(wanted, bags[path]))
