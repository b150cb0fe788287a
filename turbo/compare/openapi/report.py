"""Every finding between two documents, told once with the operations that it concerns."""

from collections import deque
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from turbo.compare.changes import Change
from turbo.compare.openapi import messages, reach, security
from turbo.compare.openapi.document import Document, Node, entries, one_of
from turbo.compare.openapi.findings import Finding
from turbo.compare.openapi.leftovers import Leftovers
from turbo.compare.openapi.messages import Place
from turbo.compare.openapi.operations import TEMPLATE, Operation, operations
from turbo.compare.openapi.pairing import paired
from turbo.compare.openapi.schemas import is_schema_keyword
from turbo.compare.openapi.structure import Pair, Structure

NAMED_OPERATIONS = 3  # of those that share a change
TRAIL_STEPS = 8  # of the way from a body to the property that changed
# Schemas that inherit in cycles can combine in more ways than could ever be visited.
PAIRS_A_PLACE = 4

_is_component_keyword = one_of("schema content items headers links example examples default")
_COMPONENTS = {
    "#/components/schemas": "schema",
    "#/definitions": "schema",
    "#/components/parameters": "parameter",
    "#/parameters": "parameter",
    "#/components/responses": "response",
    "#/responses": "response",
    "#/components/requestBodies": "request body",
}


class _Visit(NamedTuple):
    """The way by which one operation reaches a schema."""

    operation: Operation
    place: Place
    trail: tuple[str, ...] = ()


class _Told(NamedTuple):
    finding: Finding
    visit: _Visit  # the first, which has the shortest trail
    names: dict[str, None]  # of the operations, in order; one more than are named


class Report:
    """Compares two documents at once. The results are `operations`, `components` and `leftovers`."""

    def __init__(self, old: Document, new: Document) -> None:
        changed = reach.changed_paths(old, new)
        self.leftovers = Leftovers(old, new, changed)
        self._structure = Structure(old, new, self.leftovers, changed)
        self._told: dict[Hashable, _Told] = {}
        self._pairs, self._gone, self._come = paired(operations(old), operations(new), [_name, _route])
        self._walk(deque(self._roots()), PAIRS_A_PLACE * (len(old.nodes) + len(new.nodes)))
        old_kept, new_kept = [old for old, _ in self._pairs], [new for _, new in self._pairs]
        self.leftovers.tell(_places_of(self._gone, old_kept), _places_of(self._come, new_kept))
        self.operations = self._operation_items()
        self.added = {f"added {operation.name}" for operation in self._come}  # the texts of those items
        self.components = list(_components(old, new, self.leftovers, changed))

    def breaking_places(self) -> tuple[set[str], set[str]]:
        """Return the paths, in the old and the new document, that the breaking changes account for."""
        findings = [told.finding for told in self._told.values() if told.finding.breaking]
        gone = _places_of(
            [operation for operation in self._gone if operation.is_stable], [old for old, _ in self._pairs]
        )
        old = [*gone, *(node for finding in findings for node in finding.old)]
        new = [node for finding in findings for node in finding.new]
        return {node.path for node in old if node}, {node.path for node in new if node}

    def _roots(self) -> Iterator[tuple[_Visit, Pair]]:
        """Compare what each operation declares itself, and yield the schemas that it uses."""
        for old, new in self._pairs:
            subject = new if old.is_stable else old
            if old.is_stable and not new.is_stable:  # from now on, it may change in any way
                places = [old.stability], [new.stability]
                self._add(Finding("changed", True, "is now", "", *places, new.stability.text), _Visit(old, Place()), "")
            if old.path != new.path:
                self.leftovers.move(old.path_item, new.path_item)
                self._add(Finding("changed", False, "was", step=old.name), _Visit(new, Place()), new.name)
            for finding in security.compare(old, new):
                self._add(finding, _Visit(subject, Place()), new.name)
            for place, result in messages.compare(old, new, self._structure):
                if isinstance(result, Pair):
                    yield _Visit(subject, place), result
                else:
                    self._add(result, _Visit(subject, place), new.name)

    def _walk(self, roots: deque[tuple[_Visit, Pair]], most_pairs: int) -> None:
        """Compare each pair of schemas once, breadth first, and pass only the first few operations through it."""
        compared: dict[Hashable, tuple[list[Finding], list[tuple[Hashable, Pair]], set[str]]] = {}
        pending = deque((visit, _identity(pair), pair) for visit, pair in roots)
        while pending and len(compared) < most_pairs:
            visit, identity, pair = pending.popleft()
            key = identity, visit.operation.is_stable
            if key not in compared:
                results = list(self._structure.compare(pair.old, pair.new, pair.use))
                inner = [(_identity(each), each) for each in results if isinstance(each, Pair)]
                compared[key] = [each for each in results if isinstance(each, Finding)], inner, set()
            findings, inner, names = compared[key]
            name = visit.operation.name
            if name in names or len(names) > NAMED_OPERATIONS:
                continue
            names.add(name)
            for finding in findings:
                self._add(finding, visit, identity)
            for inner_identity, each in inner:
                trail = (*visit.trail[-TRAIL_STEPS:], each.step) if each.step else visit.trail
                pending.append((_Visit(visit.operation, visit.place, trail), inner_identity, each))

    def _add(self, finding: Finding, visit: _Visit, origin: Hashable) -> None:
        """Findings that say the same of the same places are one, as where many schemas inherit from one."""
        finding = finding._replace(breaking=finding.breaking and visit.operation.is_stable)
        places = tuple(tuple(node.path for node in nodes if node) for nodes in (finding.old, finding.new))
        key = finding.breaking, finding.before, finding.after, finding.step, places if any(places) else origin
        if key not in self._told:
            self._told[key] = _Told(finding, visit, {})
            self.leftovers.tell(finding.old, finding.new)
        if len(names := self._told[key].names) <= NAMED_OPERATIONS:
            names[visit.operation.name] = None

    def _operation_items(self) -> list[tuple[Change, str]]:
        """Return the items in the order of a note, each with its place in the document unless its words name that."""
        found = [(Change("removed", f"removed {gone.name}", gone.is_stable), "") for gone in self._gone]
        found += [(Change("added", f"added {come.name}", False), "") for come in self._come]
        for told in sorted(self._told.values(), key=lambda told: told.finding.change != "removed"):
            place = next((node.path for node in (*told.finding.new, *told.finding.old) if node), "")
            found.append((Change(told.finding.change, _worded(told), told.finding.breaking), place))
        # One edit to each media type of a body reads the same each time.
        unique: dict[str, tuple[Change, str]] = {}
        for item, place in sorted(found, key=lambda each: not each[0].breaking):
            unique.setdefault(item.text, (item, place[1:]))
        return list(unique.values())


def _places_of(lone: list[Operation], kept: list[Operation]) -> list[Node]:
    """Return the place of each operation that came or went: its whole path, unless another operation stays there."""
    shared = {operation.path_item.path for operation in kept}
    return [operation.node if operation.path_item.path in shared else operation.path_item for operation in lone]


def _name(operation: Operation) -> str:
    return operation.name


def _route(operation: Operation) -> str:
    """Return the name without those of the path's parameters, which no request holds."""
    return TEMPLATE.sub("{}", operation.name)


def _identity(pair: Pair) -> Hashable:
    return pair.old.identity(), pair.new.identity(), pair.use


def _worded(told: _Told) -> str:
    finding, (_, place, trail) = told.finding, told.visit
    steps = ("…", *trail[1:]) if len(trail) > TRAIL_STEPS else trail
    subject = (place.name + "".join(steps) + finding.step).removeprefix(".").removeprefix("[].")
    subject = f"a body{subject}" if subject[:1] in ("", " ", "[") else subject
    first, *others = told.names
    status = f"in response {place.status}" if place.status not in ("", "200") else ""
    more = " and others" if len(others) >= NAMED_OPERATIONS else ""
    shared = f"(also {', '.join(others[: NAMED_OPERATIONS - 1])}{more})" if others else ""
    return " ".join(filter(None, (first, finding.before, subject, finding.after, status, shared)))


def _components(old: Document, new: Document, leftovers: Leftovers, changed: set[str]) -> Iterator[Change]:
    """Yield one item for each shared definition that came or went, in place of all its fields."""
    for section, noun in _COMPONENTS.items():
        if changed.isdisjoint(document.target(section).path for document in (old, new)):
            continue
        is_keyword = is_schema_keyword if noun == "schema" else _is_component_keyword
        before, after = (entries(document.target(section), is_keyword) for document in (old, new))
        for name in before | after:
            if name not in after:
                leftovers.tell([before[name]], [])
                yield Change("removed", f"removed {noun} {name}", False)
            elif name not in before:
                leftovers.tell([], [after[name]])
                yield Change("added", f"added {noun} {name}", False)
