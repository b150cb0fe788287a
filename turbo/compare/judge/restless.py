"""Places that change on every read: what a change is worth, given how they behaved on the last reads."""

from collections.abc import Collection
from typing import Protocol, runtime_checkable

from turbo.compare.changes import Comparison
from turbo.compare.prose.places import RESTLESS, TOKEN
from turbo.compare.summary import Summary
from turbo.model import unrest
from turbo.model.pages import Verdict
from turbo.model.unrest import History


@runtime_checkable
class HasPlaces(Protocol):
    def without(self, restless: Collection[str], now: float) -> tuple[Summary, list[str]]:
        """Return the summary of the edits outside these places, and all places that have changed."""


def rotated(history: History) -> set[str]:
    """Return the targets of the links whose tokens changed on the last read."""
    just_changed = (place.partition(":") for place, past in history.items() if not past["rests"])
    return {target for kind, _, target in just_changed if kind == TOKEN}


def judged(comparison: Comparison, history: History, now: float) -> tuple[Summary, list[str]]:
    """Return the summary of a change that was read at `now`, and the places that it has stirred."""
    if not isinstance(comparison, HasPlaces):
        return comparison.summary(), []
    restless = _restless(history)
    summary, stirred = comparison.without(restless, now)
    if (summary.minor or not summary.note) and not restless.isdisjoint(stirred):
        summary = comparison.summary()._replace(minor=RESTLESS)
    return summary, stirred


def silenced(history: History, stirred: Collection[str]) -> Verdict:
    """Return the field that names the places that have changed, but whose edits are no news, if there are any."""
    places = sorted(_restless(history).intersection(stirred))
    return {"silenced": places} if places else {}


def announced(summary: Summary, history: History, stirred: list[str]) -> Summary:
    """Add to an alert which places fall silent with it."""
    falling = _restless(unrest.after_read(history, stirred)) - _restless(history)
    if summary.minor or not falling:
        return summary
    kinds = sorted({place.partition(":")[0] for place in falling})
    ending = "changes on every read, and now falls" if len(kinds) == 1 else "change on every read, and now fall"
    return summary._replace(note=f"{summary.note}; a {' and a '.join(kinds)} {ending} silent")


def _restless(history: History) -> set[str]:
    return {place for place in unrest.restless(history) if not place.startswith(TOKEN)}
