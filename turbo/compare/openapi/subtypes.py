"""The schemas among which a discriminator chooses."""

from collections import defaultdict

from turbo.compare.openapi.document import Document, Node, parent_of
from turbo.compare.openapi.schemas import Schema, merged

Choices = dict[str, Node]  # for each value of the discriminating property, the schema that it stands for


def property_of(discriminator: Node) -> str:
    """Return the name of the discriminating property, which is all that OpenAPI 2 gives."""
    return discriminator["propertyName"].text or discriminator.text


class Subtypes:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._named = (document.target("#/components/schemas") or document.target("#/definitions")).members()
        found = [node for path, node in document.nodes.items() if path.endswith(".discriminator") and property_of(node)]
        self._parts: dict[Node, set[Node]] = {}  # of each named schema
        self._heirs: defaultdict[Node, list[Node]] = defaultdict(list)
        for schema in self._named.values() if found else ():
            self._parts[schema] = set(merged(document, [schema]).parts)
            for part in self._parts[schema] - {schema}:
                self._heirs[part].append(schema)
        self.choices = {discriminator: self._choices(discriminator) for discriminator in found}

    def of(self, schema: Schema, discriminator: Node) -> Choices:
        """Return the choices that a schema leaves open. A dog inherits the discriminator of pets, but is no cat."""
        choices, parts = self.choices.get(discriminator, {}), set(schema.parts)
        lineages = {value: self._parts.get(node, set()) for value, node in choices.items()}
        own = {part for lineage in lineages.values() if lineage <= parts for part in lineage}
        own -= set(merged(self._document, [self._holder(discriminator)]).parts)
        return {value: node for value, node in choices.items() if own <= lineages[value]}

    def _holder(self, discriminator: Node) -> Node:
        return self._document.nodes[parent_of(discriminator.path)]

    def _choices(self, discriminator: Node) -> Choices:
        """A schema goes by its own name, unless the mapping gives it another."""
        holder = self._holder(discriminator)
        mapped = {value: self._mapped(node) for value, node in discriminator["mapping"].members().items()}
        branches = [
            self._document.target(branch["$ref"].text) for branch in merged(self._document, [holder]).branches()
        ]
        others = [node for node in branches or self._heirs[holder] if node and node not in mapped.values()]
        return {node["x-discriminator-value"].text or node.name: node for node in others} | mapped

    def _mapped(self, entry: Node) -> Node:
        """Return the schema that a mapping names, or a reference to it if it lies in another file."""
        reference = Node(entry.path)
        reference.children[".$ref"] = entry
        return self._named.get(entry.text) or self._document.target(entry.text) or reference
