"""The rules for a discriminator, and the schemas among which it chooses."""

from collections import defaultdict

from turbo.compare.openapi import constraints
from turbo.compare.openapi.document import ABSENT, Document, Node
from turbo.compare.openapi.findings import Pair, Results, Use, edited
from turbo.compare.openapi.schemas import Schema, merged

Choices = dict[str, Node]  # for each value of the discriminating property, the schema that it stands for


class Subtypes:
    """The discriminators of both versions."""

    def __init__(self, old: Document, new: Document) -> None:
        self.choices: dict[Node, Choices] = {}  # of each discriminator
        self._parts: dict[Node, set[Node]] = {}  # of each named schema
        self._read(old)
        self._read(new)

    def compare(self, old: Schema, new: Schema, use: Use) -> Results:
        places = old.all("discriminator"), new.all("discriminator")
        was, now = (" and ".join(sorted(set(map(_property, nodes)))) for nodes in places)
        if was != now:
            # Without a list of alternatives, the subtypes go with the discriminator.
            narrows = bool(now) or not new.unions
            what = f"discriminator {was or 'none'} → {now or 'none'}"
            yield edited(use, what, *places, narrows=narrows, widens=bool(was))
            return
        before, after = self._open_to(old), self._open_to(new)
        lone_branches = _branch_names(old) ^ _branch_names(new)  # these are told as alternatives
        for value in before | after:
            if value in before and value in after:
                yield Pair(f" ({value})", merged(before[value]), merged(after[value]), use)
            elif (before.get(value) or after[value]).name not in lone_branches:
                entries = ([node["mapping"].members().get(value, ABSENT) for node in nodes] for nodes in places)
                yield constraints.values(use, [value], *entries, added=value in after)._replace(step="." + now)

    def _open_to(self, schema: Schema) -> Choices:
        """Return the choices that a schema leaves open. A dog inherits the discriminator of pets, but is no cat."""
        found, parts = {}, set(schema.parts)
        for discriminator in schema.all("discriminator"):
            choices = self.choices.get(discriminator, {})
            lineages = {value: self._parts.get(node, set()) for value, node in choices.items()}
            own = {part for lineage in lineages.values() if lineage <= parts for part in lineage}
            own -= set(merged(discriminator.parent).parts)
            found.update({value: node for value, node in choices.items() if own <= lineages[value]})
        return found

    def _read(self, document: Document) -> None:
        """Find the choices. A schema goes by its own name, unless the mapping gives it another."""
        named = (document.at("#/components/schemas") or document.at("#/definitions")).members()
        found = [node for path, node in document.nodes.items() if path.endswith(".discriminator") and _property(node)]
        heirs = defaultdict(list)
        for schema in named.values() if found else ():
            self._parts[schema] = set(merged(schema).parts)
            for part in self._parts[schema] - {schema}:
                heirs[part].append(schema)
        for discriminator in found:
            mapped = {value: _mapped(entry, named) for value, entry in discriminator["mapping"].members().items()}
            subtypes = [branch.target for branch in merged(discriminator.parent).branches()]
            others = [node for node in subtypes or heirs[discriminator.parent] if node and node not in mapped.values()]
            self.choices[discriminator] = {
                one["x-discriminator-value"].text or one.name: one for one in others
            } | mapped


def _property(discriminator: Node) -> str:
    """Return the name of the discriminating property, which is all that OpenAPI 2 gives."""
    return discriminator["propertyName"].text or discriminator.text


def _branch_names(schema: Schema) -> set[str]:
    return {branch["$ref"].text.rpartition("/")[2] for branch in schema.branches()}


def _mapped(entry: Node, named: dict[str, Node]) -> Node:
    """Return the schema that a mapping names, or a reference to it if it lies in another file."""
    reference = Node(entry.document, entry.path)
    reference.children[".$ref"] = entry
    return named.get(entry.text) or reference.target or reference
