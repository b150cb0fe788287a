"""How far the differences between two documents reach, so that the rest need not be compared."""

from collections import defaultdict
from collections.abc import Iterable

from turbo.compare.openapi.document import Document, parent_of
from turbo.compare.openapi.subtypes import Subtypes


def changed_paths(old: Document, new: Document) -> set[str]:
    """Return the paths of the fields that differ, and of everything that holds one."""
    found: set[str] = set()
    for one, other in (old, new), (new, old):
        for path, node in one.nodes.items():
            if path not in other.nodes or node.value != other.nodes[path].value:
                holder = path
                while holder not in found:
                    found.add(holder)
                    holder = parent_of(holder)
    return found


def affected_paths(old: Document, new: Document, changed: set[str], subtypes: Iterable[Subtypes]) -> set[str]:
    """Return the changed paths, and those from which a chain of references and discriminators leads to one."""
    referrers = defaultdict(list)
    for document in old, new:
        for path, node in document.nodes.items():
            if path.endswith(".$ref") and (target := document.target(node.text)):
                referrers[target.path].append(path)
    for version in subtypes:
        for discriminator, choices in version.choices.items():
            for subtype in choices.values():
                referrers[subtype.path].append(discriminator.path)
    found, pending = set(), list(changed)
    while pending:
        path = pending.pop()
        if path not in found:
            found.add(path)
            pending += (parent_of(path), *referrers.get(path, ()))
    return found
