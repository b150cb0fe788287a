"""What changed between two versions of a data file, with an element that came or went as one change."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Literal, NamedTuple

from turbo.compare.changes import Kind
from turbo.compare.data import elements
from turbo.compare.data.element_names import Owner
from turbo.compare.data.elements import Sample
from turbo.compare.data.matching import Matching, Pair, Place
from turbo.compare.data.tree import DEEPEST, OWN, Branch, children, fields_in, is_plain, shown, value_in

Form = Literal["field", "element", "value", "outline"]  # a plain value in a list; the many points of a geometry

_GLANCE = 10  # entries of each version that show what an object is
_START = 4000  # characters of each, since one may hold millions of fields


class Entry(NamedTuple):
    """A member of a map: an object that serves as a list, with each entry under its id or its name."""

    path: str
    branch: Branch
    siblings: Sample
    is_lone: bool = False  # only one version has it

    @property
    def title(self) -> str:
        """Its name, or else its path: the last step alone may be only the end of a key that has dots in it."""
        name = elements.name_field(self.siblings, "")
        return (name and elements.unquoted(value_in(self.branch, name))) or shown(self.path)


class Difference(NamedTuple):
    kind: Kind
    form: Form
    path: str  # from the root, with labels that identify the elements; for a value that came or went, its list's
    column: str  # that path with * for every label
    old: Branch
    new: Branch
    owner: Owner | None  # the innermost element that is or holds the change
    positions: tuple[str, str] = ("", "")  # of what has moved
    is_new_id: bool = False
    entry: Entry | None = None  # the innermost entry of a map that is or holds the change, outside any list


def differences(matching: Matching, pair: Pair, entry: Entry | None = None) -> Iterator[Difference]:
    """Yield the changes within a pair. A new order where order means nothing is none."""
    if pair.old == pair.new:
        return
    place = pair.place
    if pair.is_opaque or pair.is_replaced:
        form: Form = "outline" if pair.is_outline else "field"
        change = Difference("changed", form, place.path, place.column, pair.old, pair.new, place.owner)
        yield change._replace(is_new_id=place.column in place.renewed, entry=entry)
        return
    before, after, listed = matching.parts(pair)
    sample = [] if place.owner else _sample_of_map(before, after)
    for step in after | before:
        old, new = before.get(step, ""), after.get(step, "")
        if not old or not new:
            lone = _lone_member(old, new, place.member(step))
            rest = lone.new or lone.old  # below the dots in an entry's key, or else the value of its only field
            whole = (place.path + step, new or old) if is_plain(rest) else (lone.path, rest)
            yield lone._replace(entry=Entry(*whole, sample, is_lone=True) if sample else entry)
        elif old != new:
            member = place.member(step)
            inner = Entry(member.path, new, sample) if sample else entry
            yield from differences(matching, Pair(old, new, member), inner)
    for element in listed.differing() if listed else ():
        if element.has_moved:
            yield _lone_element(element._replace(old=""), place)._replace(kind="moved", positions=element.labels)
        elif element.old and element.new:
            yield from differences(matching, element)
        else:
            yield _lone_element(element, place)


def _sample_of_map(old: dict[str, Branch], new: dict[str, Branch]) -> Sample:
    """Return the fields of some members of an object if it is a map, where all share half of their names or more."""
    members = dict(chain(islice(old.items(), _GLANCE), islice(new.items(), _GLANCE)))
    if len(members) < 2 or not all(branch.startswith("\n.") for branch in members.values()):
        return []
    starts = [branch[:_START] for branch in members.values()]
    names = [{path.rpartition(".")[2].partition("[")[0] for path, _ in fields_in(start)} for start in starts]
    are_alike = 2 * len(set.intersection(*names)) >= max(map(len, names))
    return list(map(elements.cells_of, starts)) if are_alike else []


def _lone_member(old: Branch, new: Branch, place: Place) -> Difference:
    """Return the change for a member that came or went. Its path goes on for as long as there is one name to follow."""
    branch = old or new
    while place.depth < DEEPEST and len(steps := children(branch)) == 1:
        ((step, inner),) = steps.items()
        if step == OWN or step.startswith("["):
            break
        branch, place = inner, place.member(step)
    kind: Kind = "removed" if old else "added"
    return Difference(kind, "field", place.path, place.column, old and branch, new and branch, place.owner)


def _lone_element(element: Pair, of_list: Place) -> Difference:
    old, new, place = element.old, element.new, element.place
    kind: Kind = "removed" if old else "added"
    if is_plain(old or new):
        return Difference(kind, "value", of_list.path, place.column, old, new, of_list.owner)
    return Difference(kind, "element", place.path, place.column, old, new, place.owner)
