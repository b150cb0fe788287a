"""Objects that serve as lists: each member is an entry like the others, under its id or its name."""

from collections.abc import Mapping
from itertools import chain, islice
from typing import NamedTuple

from turbo.compare.data import elements
from turbo.compare.data.elements import Element, Sample
from turbo.compare.data.tree import Branch, fields_in, shown, value_in

_GLANCE = 10  # entries of each version that show what an object is
_START = 4000  # characters of each, since one may hold millions of fields


class Entry(NamedTuple):
    path: str
    branch: Branch
    siblings: Sample
    is_lone: bool = False  # only one version has it

    @property
    def title(self) -> str:
        """Its name, or else its path: the last step alone may be only the end of a key that has dots in it."""
        name = elements.name_field(self.siblings, "")
        return (name and elements.unquoted(value_in(self.branch, name))) or shown(self.path)


def sample_of(old: Mapping[str, Branch], new: Mapping[str, Branch]) -> Sample:
    """Return the fields of some members of an object if it is a map, where all share half of their names or more."""
    members = dict(chain(islice(old.items(), _GLANCE), islice(new.items(), _GLANCE)))
    if len(members) < 2 or not all(branch.startswith("\n.") for branch in members.values()):
        return []
    starts = [branch[:_START] for branch in members.values()]
    names = [{path.rpartition(".")[2].partition("[")[0] for path, _ in fields_in(start)} for start in starts]
    are_alike = 2 * len(set.intersection(*names)) >= max(map(len, names))
    return elements.sample_of(Element("", start) for start in starts) if are_alike else []
