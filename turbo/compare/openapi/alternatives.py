"""The rules for a value that may be one of several things: `oneOf`, `anyOf` and the subtypes of a discriminator."""

from collections.abc import Callable, Hashable, Iterator
from functools import cache

from turbo.compare.openapi import constraints
from turbo.compare.openapi.document import ABSENT, Document, Node
from turbo.compare.openapi.findings import Finding, Pair, Use, edited, unjudged
from turbo.compare.openapi.leftovers import Leftovers
from turbo.compare.openapi.pairing import paired
from turbo.compare.openapi.schemas import ANNOTATIONS, Schema, content, merged, with_branch
from turbo.compare.openapi.subtypes import Subtypes, property_of


class Alternatives:
    def __init__(self, old: Document, new: Document, leftovers: Leftovers) -> None:
        self._old, self._new, self._leftovers = old, new, leftovers
        self.subtypes = Subtypes(old), Subtypes(new)
        self._content = cache(content)

    def discriminator(self, old: Schema, new: Schema, use: Use) -> Iterator[Finding | Pair]:
        places = old.all("discriminator"), new.all("discriminator")
        was, now = (" and ".join(sorted(set(map(property_of, nodes)))) for nodes in places)
        if was != now:
            # Without a list of alternatives, the subtypes go with the discriminator.
            narrows = bool(now) or not new.unions
            what = f"discriminator {was or 'none'} → {now or 'none'}"
            yield edited(use, what, *places, narrows=narrows, widens=bool(was))
            return
        before, after = (
            {value: node for each in nodes for value, node in subtypes.of(schema, each).items()}
            for schema, nodes, subtypes in zip((old, new), places, self.subtypes, strict=True)
        )
        # A branch that came or went is told as an alternative.
        old_branches, new_branches = (
            {each["$ref"].text.rpartition("/")[2] for each in one.branches()} for one in (old, new)
        )
        for value in before | after:
            if value in before and value in after:
                yield Pair(f" ({value})", merged(self._old, [before[value]]), merged(self._new, [after[value]]), use)
            elif (before.get(value) or after[value]).name not in old_branches ^ new_branches:
                entries = ([node["mapping"].members().get(value, ABSENT) for node in nodes] for nodes in places)
                yield constraints.values(use, [value], *entries, added=value in after)._replace(step="." + now)

    def unions(self, old: Schema, new: Schema, use: Use) -> Iterator[Finding | Pair]:
        """A value must satisfy every union, so each is compared by itself."""
        pairs, gone, come = paired(old.unions, new.unions, [self._content, lambda union: union.name, bool])
        for union in gone:
            yield edited(use, f"no more {union.name}", [union], [], narrows=False, widens=True)
        for union in come:
            yield edited(use, f"a new {union.name}", [], [union], narrows=True, widens=False)
        for was, now in pairs:
            if was.name != now.name and (_may_overlap(self._old, was) or _may_overlap(self._new, now)):
                is_exclusive = now.name == "oneOf"
                yield edited(use, f"{was.name} → {now.name}", [], [], narrows=is_exclusive, widens=not is_exclusive)
            yield from self._branches(old._replace(unions=(was,)), new._replace(unions=(now,)), use)

    def _branches(self, old: Schema, new: Schema, use: Use) -> Iterator[Finding | Pair]:
        pairs, gone, come = paired(
            old.branches(), new.branches(), self._likenesses(self._old), self._likenesses(self._new)
        )
        if len(gone) == len(come) == 1 and not (gone[0]["$ref"] and come[0]["$ref"]):
            pairs.append((gone.pop(), come.pop()))
        shifted = [pair for pair in pairs if all(each.label.isdecimal() for each in pair)]
        self._leftovers.align(old.unions[0], new.unions[0], shifted)
        # Beside a branch that allows any string, a list of strings is only a hint, and is told as fields.
        free = _free_types(old) & _free_types(new)
        for was, now in pairs:
            if not (_is_within(self._old, was, free) and _is_within(self._new, now, free)):
                yield Pair("", merged(self._old, [was]), merged(self._new, [now]), use)
        yield from (_alternative(each, use, added=False) for each in gone if not _is_within(self._old, each, free))
        yield from (_alternative(each, use, added=True) for each in come if not _is_within(self._new, each, free))

    def _likenesses(self, document: Document) -> list[Callable[[Node], Hashable]]:
        """Return what makes two branches the same one, from the surest sign to the weakest."""
        return [
            lambda branch: branch["$ref"].text,
            lambda branch: self._content(document.resolved(branch)),
            lambda branch: branch["title"].text or (not branch.label.isdecimal() and branch.label),
            lambda branch: not branch["const"] and branch["type"].text,
        ]

    def wrapped(self, old: Schema, new: Schema, use: Use) -> Iterator[Finding | Pair]:
        """Compare a single schema with the branch that is most like it, and tell the other branches as such."""
        added = bool(new.unions)
        single, union = (old, new) if added else (new, old)
        document = self._new if added else self._old
        choices = {branch: with_branch(document, union, branch) for branch in union.branches()}
        if not choices or len(union.unions) > 1:
            yield unjudged(union.unions[0].name)
            return
        wanted = _outline(single)
        best = max(choices, key=lambda branch: len(wanted & _outline(choices[branch])))
        chosen = choices.pop(best)
        yield Pair("", single, chosen, use) if added else Pair("", chosen, single, use)
        for branch, schema in choices.items():
            found = _alternative(branch, use, added=added)
            # oneOf refuses a value that fits two branches, which a value of the old schema now may.
            is_exclusive = branch.path.rpartition("[")[0].endswith(".oneOf")
            may_overlap = added and is_exclusive and constraints.types_of(schema) == constraints.types_of(chosen)
            yield found._replace(breaking=found.breaking or may_overlap)


def _may_overlap(document: Document, union: Node) -> bool:
    """Whether the types leave room for a value that fits two branches, which `oneOf` refuses."""
    types = [constraints.types_of(merged(document, [branch])) for branch in union.elements()]
    names = [name for each in types for name in each or ()]
    return None in types or len(names) > len(set(names))


def _free_types(schema: Schema) -> set[str]:
    """Return the types of which some branch of an `anyOf` allows every value."""
    branches = (branch for union in schema.unions if union.path.endswith(".anyOf") for branch in union.elements())
    return {branch["type"].text for branch in branches if branch.children.keys() - ANNOTATIONS == {".type"}} - {""}


def _is_within(document: Document, branch: Node, types: set[str]) -> bool:
    return document.resolved(branch)["type"].text in types


def only_constrains(schema: Schema) -> bool:
    """Whether the alternatives add conditions to a value that the schema itself describes."""
    is_described = any(branch["type"] or branch["$ref"] or branch["properties"] for branch in schema.branches())
    return bool(schema.all("properties")) or (bool(schema.all("type")) and not is_described)


def _outline(schema: Schema) -> set[str]:
    places = (part.path for part in schema.parts)
    return {*places, *(f"type {name}" for name in constraints.types_of(schema) or ()), *schema.named("properties")}


def _alternative(branch: Node, use: Use, *, added: bool) -> Finding:
    names = branch["$ref"].text.rpartition("/")[2], branch["title"].text, branch["const"].text, branch["type"].text
    name = next(filter(None, names), f"alternative {branch.label}")
    return constraints.values(use, [name], [] if added else [branch], [branch] if added else [], added=added)
