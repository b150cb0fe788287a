"""Rules against what moves on its own: bodies in, proposals out. turbo-tune(1) says what counts as evidence."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from turbo.convert.body import Body, Rules
from turbo.features.tune import fields, key_choice, rotation, values
from turbo.features.tune.evidence import Evidence, Proposal, applied, changes, movement
from turbo.features.tune.versions import lines_of, pages_of, versions_of

MAX_ITEMS = 5  # of a feed's items that move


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
    pages = {body: versions_of(body, kind, rules) for source in sources for body in (*source.stored, *source.live)}
    every = dict.fromkeys(version for each in pages.values() for version in each.values())
    runs = [(source.live, True) for source in sources if source.live]
    runs += [([*source.stored, source.live[-1]], False) for source in sources if source.live and source.stored[2:]]
    found: dict[str, Proposal] = {}
    for run, live in runs:
        by_key = ([pages[body][key] for body in run if key in pages[body]] for key in pages[run[-1]])
        moving = [own for own in by_key if changes(version.page["units"] for version in own) > 1]
        for own in moving[:MAX_ITEMS]:
            # A url track may be sent a page one day, and data the next.
            form = own[-1].form
            others = [version for version in every if version.form == form and version not in own]
            evidence = Evidence([version for version in own if version.form == form], others, live)
            for finder in [fields.proposals] if own[-1].fields else [rotation.proposals, values.proposals]:
                for proposal in finder(evidence.under(applied(rules, found.values()))):
                    found.setdefault(proposal.rule, proposal)
    return _proved(list(found.values()), [run for run, _ in runs], kind, rules)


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
