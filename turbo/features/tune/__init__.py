"""Rules against what moves on its own: bodies in, proposals out. turbo-tune(1) says what counts as evidence."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from turbo.convert import formats
from turbo.convert.body import Body, Rules
from turbo.convert.feed import json_feed, xml_feed
from turbo.convert.feed.items import Item, keyed
from turbo.features.tune import fields, key_choice, outline, rotation, values
from turbo.features.tune.evidence import Evidence, Proposal, applied, changes, movement
from turbo.features.tune.outline import Outline
from turbo.model import packed_fields
from turbo.model.pages import Page
from turbo.syntax.encoding import decode, markup_in_utf8
from turbo.system.errors import Failure

MAX_ITEMS = 5  # of a feed's items that move

View = Outline | fields.Fields
_Finder = Callable[[Evidence[Any]], Iterator[Proposal]]
# Each finder sees one sort of view. A url track may be sent a page one day, and data the next.
_FINDERS: list[tuple[_Finder, type[View]]] = [
    (rotation.proposals, Outline),
    (values.proposals, Outline),
    (fields.proposals, dict),
]


class Series(NamedTuple):
    """The bodies of one source, oldest first."""

    stored: Sequence[Body]
    live: Sequence[Body]


def propose(sources: Sequence[Series], kind: str, rules: Rules) -> list[Proposal]:
    """Return the rules to propose, the doubtful ones too.

    A source without live bodies only guards against rules that would harm it.
    """
    # A key comes first, since without one every field of a shuffled list seems to move.
    keys = _keys(sources[0], kind, rules) if len(sources) == 1 and sources[0].live and not rules.key else []
    return keys + _against_noise(sources, kind, applied(rules, keys))


def _keys(source: Series, kind: str, rules: Rules) -> list[Proposal]:
    """Return the key that a data file lacks. It is sure only if the known versions differ less with it."""
    page = pages_of(source.live[-1], kind, rules).get("")
    found = key_choice.proposals(page["units"]) if page and page["shape"] == "fields" else []
    if not found:
        return []
    without, keyed = (
        [lines_of(pages_of(body, kind, tried)) for body in (*source.stored, *source.live)]
        for tried in (rules, applied(rules, found))
    )
    helps = all(keyed) and movement(keyed) < movement(without)
    return found if helps else [one._replace(doubt="no version so far has needed it") for one in found]


def _against_noise(sources: Sequence[Series], kind: str, rules: Rules) -> list[Proposal]:
    views = cache(lambda body, rules: _views(body._replace(rules=rules).recoded(), kind))
    bodies = [body for source in sources for body in (*source.stored, *source.live)]
    found: dict[str, Proposal] = {}
    runs = [(source.live, True) for source in sources if source.live]
    runs += [([*source.stored, source.live[-1]], False) for source in sources if source.live and source.stored[2:]]
    for run, live in runs:
        start = [views(body, applied(rules, found.values())) for body in run]
        moving = [key for key in start[-1] if changes(_content(each[key]) for each in start if key in each) > 1]
        for key in moving[:MAX_ITEMS]:
            for finder, sort in _FINDERS:
                now = applied(rules, found.values())
                own = [view for body in run if (view := views(body, now).get(key)) is not None]
                others = [
                    view for body in bodies for view in views(body, now).values() if not any(view is one for one in own)
                ]
                own, others = ([view for view in seen if isinstance(view, sort)] for seen in (own, others))
                for proposal in finder(Evidence(own, others, live)) if len(own) > 1 else ():
                    found.setdefault(proposal.rule, proposal)
    return _proved(list(found.values()), [run for run, _ in runs], kind, rules)


def pages_of(body: Body, kind: str, rules: Rules) -> dict[str, Page]:
    """Return a body's pages under these rules, by their keys; none if it does not convert."""
    try:
        pages = formats.convert(body._replace(rules=rules), kind).pages or []
    except Failure:
        return {}
    return {page.get("key", ""): page for page in pages}


def lines_of(pages: dict[str, Page]) -> list[str]:
    """Return the titles and lines of the pages, which is all that would make a revision."""
    return [line for _, page in sorted(pages.items()) for line in (page["title"], *page["text"].splitlines()) if line]


def _content(view: View) -> object:
    return [block.strings for block in view.blocks] if isinstance(view, Outline) else view


def _views(body: Body, kind: str) -> dict[str, View]:
    try:
        form = formats.format_of(body, kind)
        if form == "html":
            return {"": outline.of_markup(markup_in_utf8(body.data, body.content_type), body)}
        if form == "feed":
            return {
                key: outline.of_markup(
                    f"<body>{item.markup}".encode(errors="replace"),
                    body._replace(url=item.link or body.url),
                    fragment=True,
                )
                for key, item in _items(body).items()
            }
    except Failure:
        return {}
    return {
        key: dict(packed_fields.unpack(page["units"])) if page["shape"] == "fields" else outline.of_units(page["units"])
        for key, page in pages_of(body, kind, body.rules).items()
        if form != "file"
    }


def _items(body: Body) -> dict[str, Item]:
    is_json = decode(body.data[:1024], body.content_type, markup=True).lstrip().startswith("{")
    return keyed((json_feed if is_json else xml_feed).read(body).items)


def _proved(found: list[Proposal], runs: list[Sequence[Body]], kind: str, rules: Rules) -> list[Proposal]:
    """Keep a rule only if the real converter gives pages that move more without it."""
    lines = cache(lambda body, rules: lines_of(pages_of(body, kind, rules)))

    def moved(proposals: list[Proposal]) -> float:
        versions = [[lines(body, applied(rules, proposals)) for body in run if lines(body, rules)] for run in runs]
        return sum(map(movement, versions)) if all(map(all, versions)) else float("inf")

    kept = found
    for proposal in reversed(found):
        rest = [other for other in kept if other is not proposal]
        if not proposal.doubt and moved(rest) <= moved(kept):
            kept = rest
    return kept
