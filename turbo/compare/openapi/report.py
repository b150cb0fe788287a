"""Every finding between two documents, told once with the operations that it concerns."""

import re
from collections import defaultdict, deque
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from turbo.compare.changes import Change, Kind
from turbo.compare.openapi import leftovers, messages, security, structure
from turbo.compare.openapi.document import ABSENT, Document, Node
from turbo.compare.openapi.findings import Finding, Pair, Use, doubted, opaque
from turbo.compare.openapi.messages import Place
from turbo.compare.openapi.operations import Operation, operations
from turbo.compare.openapi.pairing import paired
from turbo.compare.openapi.schemas import deep_content, merged
from turbo.compare.openapi.subtypes import Subtypes
from turbo.model.packed_fields import uncoded

NAMED_OPERATIONS = 3  # of those that share a change
TRAIL_STEPS = 8  # of the way from a body to the property that changed
# Schemas that inherit in cycles can combine in more ways than could ever be visited.
PAIRS_A_PLACE = 4

UNJUDGED = " (not judged)"  # ends the text of a change that may break

_DEFINITION = re.compile(r"(?<!\.properties)\.(?:\$defs|definitions)(?:\.[^.\[]*|\[[^\]]*\])$")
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
    """Compares two documents at once. What its items do not tell is left for `leftovers`."""

    def __init__(self, old: Document, new: Document) -> None:
        self._subtypes = Subtypes(old, new)
        old.affected = new.affected = _affected_paths(old, new, self._subtypes)
        self._told: dict[Hashable, _Told] = {}
        pairs, gone, come = paired(operations(old), operations(new), lambda one: one.name, lambda one: one.route)
        roots = self._schema_roots(old, new) if new.is_schema else self._operation_roots(pairs)
        self._walk(roots, PAIRS_A_PLACE * (len(old.nodes) + len(new.nodes)))
        if not old.is_schema:
            self._compare_unread(old, new, has_operations=bool(pairs or gone))
        kept = {operation.path_item for pair in pairs for operation in pair}
        self.breaking_places = [_place_of(operation, kept) for operation in gone if operation.is_stable]
        for finding in (told.finding for told in self._told.values() if told.finding.breaking):
            self.breaking_places += filter(None, (*finding.old, *finding.new))
        leftovers.tell(*(_place_of(operation, kept) for operation in gone + come))
        self.operations = self._operation_items(gone, come)
        self.added = {f"added {operation.name}" for operation in come}  # the texts of those items
        self.components = list(_components(old, new))

    def _schema_roots(self, old: Document, new: Document) -> Iterator[tuple[_Visit, Pair]]:
        """Yield a JSON Schema, and the definitions that it does not use itself, which are there for other files."""
        use = Use(sent=True)
        yield _Visit("the schema", whole="a document"), Pair("", merged(old.root), merged(new.root), use)
        used = {old.at(value) for path, value in deep_content([old.root]) if path.endswith(".$ref")}
        for path, node in old.nodes.items():
            if not _DEFINITION.search(path) or node in used:
                continue
            if path in new.nodes:
                visit = _Visit(f"schema {node.name}", whole="a value")
                yield visit, Pair("", merged(node), merged(new.nodes[path]), use)
            else:
                gone = Finding("removed", True, "no longer defines", old=[node], step=node.name, is_judged=False)
                self._add(gone, _Visit("the schema"))

    def _compare_unread(self, old: Document, new: Document, *, has_operations: bool) -> None:
        """Tell the changes in paths whose operations cannot be read, and in a file of components for other files."""
        places = [
            item[keyword]
            for section in ("paths", "webhooks")
            for item in (old.root[section], *old.root[section].members().values())
            for keyword in ("$ref", "additionalOperations")
            if item[keyword] and not old.at(item[keyword].text)
        ]
        if not has_operations:
            places += [node for section in _COMPONENTS for node in old.at(section).members().values()]
        for node in places:
            for found in opaque(node.name, [node], [new.nodes.get(node.path, ABSENT)]):
                self._add(found, _Visit("the document", place=Place(node.parent.name)))

    def _operation_roots(self, pairs: list[tuple[Operation, Operation]]) -> Iterator[tuple[_Visit, Pair]]:
        """Compare what each operation declares itself, and yield the schemas that it uses."""
        for old, new in pairs:
            visit = _Visit(new.name, old.is_stable and new.is_stable)
            if old.is_stable and not new.is_stable:  # from now on, it may change in any way
                places = [old.stability], [new.stability]
                self._add(Finding("changed", True, "is now", "", *places, new.stability.text), _Visit(old.name))
            if old.path != new.path:
                old.node.document.moved[old.path_item] = new.path_item.path
                self._add(Finding("changed", False, "was", step=old.name), visit)
            for finding in security.compare(old, new):
                self._add(finding, visit)
            for place, result in messages.compare(old, new):
                if isinstance(result, Pair):
                    yield visit._replace(place=place), result
                else:
                    self._add(result, visit._replace(place=place))

    def _walk(self, roots: Iterator[tuple[_Visit, Pair]], most_pairs: int) -> None:
        """Compare each pair of schemas once, breadth first, and pass only the first few operations through it."""
        compared: dict[Hashable, tuple[list[Finding | Pair], set[str]]] = {}  # with the names of those operations
        pending = deque(roots)
        while pending and len(compared) < most_pairs:
            visit, pair = pending.popleft()
            identity = pair._replace(step="")
            key = identity, visit.is_stable
            if key not in compared:
                found = structure.compare(pair.old, pair.new, pair.use, self._subtypes)
                compared[key] = list(map(doubted, found) if pair.is_doubted else found), set()
            results, names = compared[key]
            if visit.name in names or len(names) > NAMED_OPERATIONS:
                continue
            names.add(visit.name)
            for result in results:
                if isinstance(result, Finding):
                    self._add(result, visit, identity)
                else:
                    trail = (*visit.trail[-TRAIL_STEPS:], result.step) if result.step else visit.trail
                    pending.append((visit._replace(trail=trail), result))
        if pending:
            too_many = Finding("changed", True, "has", step="too many schemas to compare", is_judged=False)
            self._add(too_many, _Visit("the document"))

    def _add(self, finding: Finding, visit: _Visit, schemas: Pair | None = None) -> None:
        """Findings that say the same of the same places are one, as where many schemas inherit from one."""
        finding = finding._replace(breaking=finding.breaking and visit.is_stable)
        places = tuple(tuple(node.path for node in nodes if node) for nodes in (finding.old, finding.new))
        key = finding.breaking, finding.before, finding.after, finding.step, places if any(places) else schemas or visit
        if key not in self._told:
            self._told[key] = _Told(finding, visit, {})
            if finding.is_judged:
                leftovers.tell(*finding.old, *finding.new)
        if len(names := self._told[key].names) <= NAMED_OPERATIONS:
            names[visit.name] = None

    def _operation_items(self, gone: list[Operation], come: list[Operation]) -> list[tuple[Change, str]]:
        """Return the items in the order of a note, each with its place in the document unless its words name that."""
        found = [(Change("removed", f"removed {one.name}", one.is_stable), "") for one in gone]
        found += [(Change("added", f"added {one.name}", False), "") for one in come]
        for told in sorted(
            self._told.values(), key=lambda told: (not told.finding.is_judged, told.finding.kind != "removed")
        ):
            place = next((node.path for node in (*told.finding.new, *told.finding.old) if node), "")
            found.append((Change(told.finding.kind, _worded(told), told.finding.breaking), place))
        # One edit to each media type of a body reads the same each time.
        unique: dict[str, tuple[Change, str]] = {}
        for item, place in sorted(found, key=lambda each: not each[0].breaking):
            unique.setdefault(item.text, (item, uncoded(place)[1:]))
        return list(unique.values())


def _affected_paths(old: Document, new: Document, subtypes: Subtypes) -> set[str]:
    """Return the paths that differ, and those that lead to one. The rest need not be compared."""
    pending, referrers = [], defaultdict(list)
    for document, other in (old, new), (new, old):
        for path, node in document.nodes.items():
            if path not in other.nodes or node.value != other.nodes[path].value:
                pending.append(node)
            if path.endswith(".$ref") and (target := document.at(node.text)):
                referrers[target.path].append(node)
    for discriminator, choices in subtypes.choices.items():
        for subtype in choices.values():
            referrers[subtype.path].append(discriminator)
    found = set()
    while pending:
        node = pending.pop()
        if node.path not in found:
            found.add(node.path)
            pending += (node.parent, *referrers.get(node.path, ()))
    return found


def _place_of(lone: Operation, kept_path_items: set[Node]) -> Node:
    """Return the place of an operation that came or went: its whole path, unless another operation stays there."""
    return lone.node if lone.path_item in kept_path_items else lone.path_item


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


def _components(old: Document, new: Document) -> Iterator[Change]:
    """Yield one item for each shared definition that came or went, in place of all its fields."""
    for section, noun in _COMPONENTS.items():
        before, after = old.at(section).members(), new.at(section).members()
        for name, node in (before | after).items():
            if (name in before) != (name in after):
                leftovers.tell(node)
                kind: Kind = "added" if name in after else "removed"
                yield Change(kind, f"{kind} {noun} {name}")
