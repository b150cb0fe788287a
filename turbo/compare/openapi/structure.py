"""The rules for what a schema is made of: its properties, its items and its alternatives."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from turbo.compare.openapi import constraints, reach
from turbo.compare.openapi.document import Document, Node
from turbo.compare.openapi.findings import Finding, Use, edited, member
from turbo.compare.openapi.leftovers import Leftovers
from turbo.compare.openapi.pairing import paired
from turbo.compare.openapi.schemas import ANNOTATIONS, Schema, content, merged, with_branch

# Keywords that hold one schema, and the step by which a note names the value that it applies to.
_SUBSCHEMAS = {
    "items": "[]",
    "additionalProperties": ".*",
    **{
        keyword: f" ({keyword})"
        for keyword in (
            *("unevaluatedItems", "unevaluatedProperties", "propertyNames", "contains", "contentSchema"),
            *("not", "if", "then", "else"),
        )
    },
}


class Pair(NamedTuple):
    """Two versions of a schema that are still to be compared."""

    step: str  # leads here from the value that holds this one, such as ".name" or "[]"
    old: Schema
    new: Schema
    use: Use


class Structure:
    """Compares one level of two schemas. The levels below come back as pairs, so cycles are the caller's concern."""

    def __init__(self, old: Document, new: Document, leftovers: Leftovers, changed: set[str]) -> None:
        self.old, self.new, self.leftovers = old, new, leftovers
        self._changed, self._affected = changed, reach.affected_paths(old, new, changed)
        self._content = cache(content)

    def pair(self, step: str, old: list[Node], new: list[Node], use: Use) -> Pair:
        return Pair(step, merged(self.old, old), merged(self.new, new), use)

    def compare(self, old: Schema, new: Schema, use: Use) -> Iterator[Finding | Pair]:
        if _are_untouched(old.parts, new.parts, self._affected) and old.identity() == new.identity():
            return
        if old.unknown != new.unknown:
            return  # what cannot be read cannot be judged; the changed reference is told as a field
        if bool(old.unions) != bool(new.unions) and not _only_constrains(old if old.unions else new):
            yield from self._wrapped(old, new, use)
            return
        if not _are_untouched(old.parts + old.null_branches, new.parts + new.null_branches, self._changed):
            yield from constraints.compare(old, new, use)
        was, now = constraints.types_of(old), constraints.types_of(new)
        now_takes_anything = use.sent and was is not None and not new.parts
        if (was is None or now is None or was & now) and not now_takes_anything:
            yield from self._parts(old, new, use)
            yield from self._properties(old, new, use)
            yield from self._subschemas(old, new, use)
            yield from self._alternatives(old, new, use)

    def _parts(self, old: Schema, new: Schema, use: Use) -> Iterator[Finding]:
        """Tell the parts of `allOf` that came or went. Each puts conditions on properties that were free without it.

        Where some came and others went, the schema was only divided anew, and its properties tell what changed.
        """
        before, after = ([part for part in schema.parts if part["properties"]] for schema in (old, new))
        if not before or not after or len(before) == len(after):
            return
        # An element of a list may have shifted, so only what it holds identifies it.
        _, gone, come = paired(before, after, [lambda part: not part.path.endswith("]") and part.path, self._content])
        if not (gone and come):
            for part in gone + come:
                what = f"{'a new' if come else 'no more'} allOf part {_part_name(part)}"
                yield edited(use, what, [], [], narrows=bool(come), widens=bool(gone))

    def _properties(self, old: Schema, new: Schema, use: Use) -> Iterator[Finding | Pair]:
        before, after = old.named("properties"), new.named("properties")
        old_required, new_required = _required(old), _required(new)
        unused = "readOnly" if use.sent else "writeOnly"
        for name in before | after | old_required | new_required:
            is_as_required = (name in old_required) == (name in new_required)
            if is_as_required and _are_untouched(before.get(name, ()), after.get(name, ()), self._affected):
                continue
            pair = self.pair("." + name, before.get(name, []), after.get(name, []), use)
            was_unused, is_unused = pair.old.says(unused), pair.new.says(unused)
            stays = (name in before) == (name in after)
            was_required = name in old_required if stays or name in before else None
            is_required = name in new_required if stays or name in after else None
            if was_unused != is_unused and stays:
                # A required property that is no longer write-only starts to arrive.
                breaking = was_unused and not use.sent and name in old_required
                words = f"{'no longer' if is_unused else 'now'} {use.verb}", f"({unused} {str(is_unused).lower()})"
                yield Finding("changed", breaking, *words, pair.old.all(unused), pair.new.all(unused), pair.step)
            if is_unused or (was_unused and name not in after):
                continue
            if found := member(use, was_required, is_required):
                yield found._replace(
                    breaking=found.breaking and (name in before or name in after),
                    old=old_required.get(name, []) + ([] if stays else before.get(name, [])),
                    new=new_required.get(name, []) + ([] if stays else after.get(name, [])),
                    step=pair.step,
                )
            if name in before and name in after:
                yield pair

    def _subschemas(self, old: Schema, new: Schema, use: Use) -> Iterator[Finding | Pair]:
        present = {step[1:] for part in old.parts + new.parts for step in part.children}
        for keyword, step in _SUBSCHEMAS.items():
            if keyword in present:
                yield from self._subschema(keyword, step, old.all(keyword), new.all(keyword), use)
        for keyword in sorted(present & {"patternProperties", "dependentSchemas", "prefixItems"}):
            before, after = (_by_name(schema, keyword) for schema in (old, new))
            for name in before | after:
                what = f"{keyword} {name}"
                yield from self._subschema(what, f" ({what})", before.get(name, []), after.get(name, []), use)

    def _subschema(self, what: str, step: str, old: list[Node], new: list[Node], use: Use) -> Iterator[Finding | Pair]:
        pair = self.pair(step, old, new, use._replace(negated=use.negated != (what == "not")))
        was, now = _strictness(pair.old), _strictness(pair.new)
        if was == now == 1:
            yield pair
        elif was != now:
            words = ("any", "a schema", "false") if what != "not" else ("none", "a schema", "false")
            # A position that gains or loses a schema of its own no longer follows `items`, for better or worse.
            unordered = what.startswith("prefixItems")
            narrows, widens = unordered or now > was, unordered or now < was
            yield edited(use, f"{what} {words[was]} → {words[now]}", old, new, narrows=narrows, widens=widens)

    def _alternatives(self, old: Schema, new: Schema, use: Use) -> Iterator[Finding | Pair]:
        if bool(old.unions) != bool(new.unions):
            keyword = (old.unions or new.unions)[0].path.rpartition(".")[2]
            what = f"a new {keyword}" if new.unions else f"no more {keyword}"
            yield edited(use, what, old.unions, new.unions, narrows=not old.unions, widens=not new.unions)
        if not old.unions or not new.unions:
            return
        pairs, gone, come = paired(
            old.branches(), new.branches(), self._likenesses(self.old), self._likenesses(self.new)
        )
        if len(gone) == len(come) == 1 and not (gone[0]["$ref"] and come[0]["$ref"]):
            pairs.append((gone.pop(), come.pop()))
        for unions in zip(old.unions, new.unions, strict=False):
            self.leftovers.align(*unions, [pair for pair in pairs if all(each.label.isdecimal() for each in pair)])
        # Beside a branch that allows any string, a list of strings is only a hint, and is told as fields.
        free = _free_types(old) & _free_types(new)
        for was, now in pairs:
            if not (_is_within(self.old, was, free) and _is_within(self.new, now, free)):
                yield self.pair("", [was], [now], use)
        yield from (_alternative(each, use, added=False) for each in gone if not _is_within(self.old, each, free))
        yield from (_alternative(each, use, added=True) for each in come if not _is_within(self.new, each, free))

    def _likenesses(self, document: Document) -> list[Callable[[Node], Hashable]]:
        """Return what makes two branches the same one, from the surest sign to the weakest."""
        return [
            lambda branch: branch["$ref"].text,
            lambda branch: self._content(document.resolved(branch)),
            lambda branch: branch["title"].text or (not branch.label.isdecimal() and branch.label),
            lambda branch: not branch["const"] and branch["type"].text,
        ]

    def _wrapped(self, old: Schema, new: Schema, use: Use) -> Iterator[Finding | Pair]:
        """Compare a single schema with the branch that is most like it, and tell the other branches as such."""
        added = bool(new.unions)
        single, union = (old, new) if added else (new, old)
        document = self.new if added else self.old
        choices = {branch: with_branch(document, union, branch) for branch in union.branches()}
        if not choices:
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


def _are_untouched(old: Sequence[Node], new: Sequence[Node], touched: set[str]) -> bool:
    """Whether these are the same places in both versions, and none of them is among the touched ones."""
    paths = [node.path for node in old]
    return paths == [node.path for node in new] and touched.isdisjoint(paths)


def _part_name(part: Node) -> str:
    return f"[{part.label}]" if part.path.endswith("]") else part.path.rpartition(".")[2]


def _required(schema: Schema) -> dict[str, list[Node]]:
    """Return the required names, each with the lists that hold it."""
    found: dict[str, list[Node]] = {}
    for names in schema.all("required"):
        for name in names.elements():
            found.setdefault(name.text, []).append(names)
    return found


def _by_name(schema: Schema, keyword: str) -> dict[str, list[Node]]:
    if keyword == "prefixItems":
        return {element.label: [element] for node in schema.all(keyword) for element in node.elements()}
    return schema.named(keyword)


def _strictness(schema: Schema) -> int:
    """Return 0 for a schema that allows everything, 2 for `false`, and 1 for any other."""
    if any(part.text.lower() == "false" for part in schema.parts):
        return 2
    return int(bool(schema.parts or schema.unknown))


def _free_types(schema: Schema) -> set[str]:
    """Return the types of which some branch of an `anyOf` allows every value."""
    branches = (branch for union in schema.unions if union.path.endswith(".anyOf") for branch in union.elements())
    return {branch["type"].text for branch in branches if branch.children.keys() - ANNOTATIONS == {".type"}} - {""}


def _is_within(document: Document, branch: Node, types: set[str]) -> bool:
    return document.resolved(branch)["type"].text in types


def _only_constrains(schema: Schema) -> bool:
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
