"""The items that a revision brought or took away, as feeds and messages name them."""

from typing import NamedTuple

from turbo.compare.summary import clipped
from turbo.model.journal_lines import Line, base_of
from turbo.publish import versions
from turbo.publish.feeds.wording import link_to
from turbo.store import Store
from turbo.system.errors import Failure, contained

_TITLE_LENGTH = 200


class Item(NamedTuple):
    title: str
    link: str  # a web address, or empty
    text: str = ""  # all that the comparison says of it


class Turnover(NamedTuple):
    came: list[Item]
    went: list[Item]


def turnover(store: Store, line: Line) -> Turnover:
    """Return the items that came to a page and left it. There are none if a version is lost or too large."""
    found, old = Turnover([], []), store.journal.find(base_of(line))
    if not old or line["change"] != "changed":
        return found
    try:
        if versions.are_too_large(store.objects, old, line):
            return found
        with contained("the comparison"):
            changes = list(versions.compared(store.objects, old, line).changes())
    except (Failure, OSError):
        return found
    for change in changes:
        if change.is_whole and change.title and not change.minor:
            text = change.text.removeprefix(f"{change.kind} ")
            item = Item(clipped(change.title, _TITLE_LENGTH), link_to(change.link), text)
            (found.came if change.kind == "added" else found.went).append(item)
    return found
