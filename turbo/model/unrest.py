"""How the places of a page have behaved on its last reads. turbo-diff-note judges by this, and turbo-write keeps it."""

from collections.abc import Collection
from itertools import islice
from typing import TypedDict

READS = 3  # in a row on which a place must change to be restless, or rest to be watched again
MOST_PLACES = 50  # that are remembered of one page; an edit in any other is news


class Unrest(TypedDict):
    """The recent past of one place."""

    changes: int  # reads in a row on which it changed, up to READS
    rests: int  # reads since the last of them


History = dict[str, Unrest]  # by the names of the places


def restless(history: History) -> set[str]:
    return {place for place, past in history.items() if past["changes"] >= READS}


def after_read(history: History, stirred: Collection[str]) -> History:
    """Return the history once a read has found these places changed, and all others at rest."""
    after: History = {}
    for place, past in history.items():
        if place in stirred:
            after[place] = {"changes": min(past["changes"] + 1, READS), "rests": 0}
        elif past["changes"] >= READS and past["rests"] + 1 < READS:
            after[place] = {"changes": READS, "rests": past["rests"] + 1}
    for place in islice((place for place in stirred if place not in history), MOST_PLACES - len(after)):
        after[place] = {"changes": 1, "rests": 0}
    return after
