"""Every finding between two documents, told once with the operations that it concerns."""

import re
from collections import deque
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from turbo.compare.changes import Change
from turbo.compare.openapi import messages, reach, security
from turbo.compare.openapi.document import ABSENT, Document, Node, parent_of
from turbo.compare.openapi.findings import Finding, Pair, Use
from turbo.compare.openapi.leftovers import Leftovers
from turbo.compare.openapi.messages import Place
from turbo.compare.openapi.operations import TEMPLATE, Operation, operations
from turbo.compare.openapi.pairing import paired
from turbo.compare.openapi.schemas import deep_content
from turbo.compare.openapi.structure import Structure
from turbo.model.packed_fields import uncoded

NAMED_OPERATIONS = 3  # of those that share a change
TRAIL_STEPS = 8  # of the way from a body to the property that changed
# Schemas that inherit in cycles can combine in more ways than could ever be visited.
PAIRS_A_PLACE = 4

UNJUDGED = " (not judged)"  # ends the text of a change that may break

_DEFINITIONS = re.compile(r"(?<!\.properties)\.(?:\$defs|definitions)$")
_COMPONENTS = {
    "#/components/schemas": "schema",
    "#/definitions": "schema",
    "#/$defs": "schema",
    "#/components/parameters": "parameter",
    "#/parameters": "parameter",
    "#/components/responses": "response",
    "#/responses": "response",
    "#/components/requestBodies": "request body",
}


class _Visit(NamedTuple):
    """The way by which one operation, or a JSON Schema, reaches a schema."""

    name: str
    is_stable: bool = True
    place: Place = Place()
    trail: tuple[str, ...] = ()
    whole: str = "a body"  # the words for the value at which the trail starts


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
        roots = self._schema_roots(old, new) if new.is_schema else self._operation_roots()
        self._walk(deque(roots), PAIRS_A_PLACE * (len(old.nodes) + len(new.nodes)))
        if not old.is_schema:
            self._compare_unread(old, new)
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

    def _schema_roots(self, old: Document, new: Document) -> Iterator[tuple[_Visit, Pair]]:
        """Yield a JSON Schema, and the definitions that it does not use itself, which are there for other files."""
        use = Use(sent=True)
        yield _Visit("the schema", whole="a document"), self._structure.pair("", [old.root], [new.root], use)
        used = {old.target(value) for path, value in deep_content(old, [old.root]) if path.endswith(".$ref")}
        for path, node in old.nodes.items():
            if _DEFINITIONS.search(parent_of(path)) and node not in used:
                if path in new.nodes:
                    visit = _Visit(f"schema {node.name}", whole="a value")
                    yield visit, self._structure.pair("", [node], [new.nodes[path]], use)
                else:
                    gone = Finding("removed", True, "no longer defines", old=[node], step=node.name, is_judged=False)
                    self._add(gone, _Visit("the schema"), path)

    def _compare_unread(self, old: Document, new: Document) -> None:
        """Tell the changes in paths whose operations cannot be read, and in a file of components for other files."""
        places = [
            item[keyword]
            for section in ("paths", "webhooks")
            for item in (old.root[section], *old.root[section].members().values())
            for keyword in ("$ref", "additionalOperations")
            if item[keyword] and not old.target(item[keyword].text)
        ]
        if not self._pairs and not self._gone:
            places += [node for section in _COMPONENTS for node in old.target(section).members().values()]
        for node in places:
            for found in self._structure.opaque(node.name, [node], [new.nodes.get(node.path, ABSENT)]):
                self._add(found, _Visit("the document", place=Place(old.nodes[parent_of(node.path)].name)), "")

    def _operation_roots(self) -> Iterator[tuple[_Visit, Pair]]:
        """Compare what each operation declares itself, and yield the schemas that it uses."""
        for old, new in self._pairs:
            visit = _Visit(new.name, old.is_stable and new.is_stable)
            if old.is_stable and not new.is_stable:  # from now on, it may change in any way
                places = [old.stability], [new.stability]
                self._add(Finding("changed", True, "is now", "", *places, new.stability.text), _Visit(old.name), "")
            if old.path != new.path:
                self.leftovers.move(old.path_item, new.path_item)
                self._add(Finding("changed", False, "was", step=old.name), visit, new.name)
            for finding in security.compare(old, new):
                self._add(finding, visit, new.name)
            for place, result in messages.compare(old, new, self._structure):
                if isinstance(result, Pair):
                    yield visit._replace(place=place), result
                else:
                    self._add(result, visit._replace(place=place), new.name)

    def _walk(self, roots: deque[tuple[_Visit, Pair]], most_pairs: int) -> None:
        """Compare each pair of schemas once, breadth first, and pass only the first few operations through it."""
        compared: dict[Hashable, tuple[list[Finding], list[tuple[Hashable, Pair]], set[str]]] = {}
        pending = deque((visit, _identity(pair), pair) for visit, pair in roots)
        while pending and len(compared) < most_pairs:
            visit, identity, pair = pending.popleft()
            key = identity, visit.is_stable
            if key not in compared:
                results = list(self._structure.compare(pair.old, pair.new, pair.use))
                inner = [(_identity(each), each) for each in results if isinstance(each, Pair)]
                compared[key] = [each for each in results if isinstance(each, Finding)], inner, set()
            findings, inner, names = compared[key]
            name = visit.name
            if name in names or len(names) > NAMED_OPERATIONS:
                continue
            names.add(name)
            for finding in findings:
                self._add(finding, visit, identity)
            for inner_identity, each in inner:
                trail = (*visit.trail[-TRAIL_STEPS:], each.step) if each.step else visit.trail
                pending.append((visit._replace(trail=trail), inner_identity, each))
        if pending:
            too_many = Finding("changed", True, "has", step="too many schemas to compare", is_judged=False)
            self._add(too_many, _Visit("the document"), "")

    def _add(self, finding: Finding, visit: _Visit, origin: Hashable) -> None:
        """Findings that say the same of the same places are one, as where many schemas inherit from one."""
        finding = finding._replace(breaking=finding.breaking and visit.is_stable)
        places = tuple(tuple(node.path for node in nodes if node) for nodes in (finding.old, finding.new))
        key = finding.breaking, finding.before, finding.after, finding.step, places if any(places) else origin
        if key not in self._told:
            self._told[key] = _Told(finding, visit, {})
            if finding.is_judged:
                self.leftovers.tell(finding.old, finding.new)
        if len(names := self._told[key].names) <= NAMED_OPERATIONS:
            names[visit.name] = None

    def _operation_items(self) -> list[tuple[Change, str]]:
        """Return the items in the order of a note, each with its place in the document unless its words name that."""
        found = [(Change("removed", f"removed {gone.name}", gone.is_stable), "") for gone in self._gone]
        found += [(Change("added", f"added {come.name}", False), "") for come in self._come]
        for told in sorted(
            self._told.values(), key=lambda told: (not told.finding.is_judged, told.finding.change != "removed")
        ):
            place = next((node.path for node in (*told.finding.new, *told.finding.old) if node), "")
            found.append((Change(told.finding.change, _worded(told), told.finding.breaking), place))
        # One edit to each media type of a body reads the same each time.
        unique: dict[str, tuple[Change, str]] = {}
        for item, place in sorted(found, key=lambda each: not each[0].breaking):
            unique.setdefault(item.text, (item, uncoded(place)[1:]))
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
    finding, (_, _, place, trail, whole) = told.finding, told.visit
    steps = ("…", *trail[1:]) if len(trail) > TRAIL_STEPS else trail
    subject = (place.name + "".join(steps) + finding.step).removeprefix(".").removeprefix("[].")
    subject = whole + subject if subject[:1] in ("", " ", "[") else subject
    first, *others = told.names
    status = f"in response {place.status}" if place.status not in ("", "200") else ""
    more = " and others" if len(others) >= NAMED_OPERATIONS else ""
    shared = f"(also {', '.join(others[: NAMED_OPERATIONS - 1])}{more})" if others else ""
    words = " ".join(filter(None, (first, finding.before, subject, finding.after, status, shared)))
    return words if finding.is_judged else words + UNJUDGED


def _components(old: Document, new: Document, leftovers: Leftovers, changed: set[str]) -> Iterator[Change]:
    """Yield one item for each shared definition that came or went, in place of all its fields."""
    for section, noun in _COMPONENTS.items():
        if changed.isdisjoint(document.target(section).path for document in (old, new)):
            continue
        before, after = (document.target(section).members() for document in (old, new))
        for name in before | after:
            if name not in after:
                leftovers.tell([before[name]], [])
                yield Change("removed", f"removed {noun} {name}", False)
            elif name not in before:
                leftovers.tell([], [after[name]])
                yield Change("added", f"added {noun} {name}", False)
