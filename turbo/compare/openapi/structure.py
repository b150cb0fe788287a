"""The rules for what a schema is made of: its parts, its properties and its items."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from turbo.compare.openapi import constraints, reach
from turbo.compare.openapi.alternatives import Alternatives, only_constrains
from turbo.compare.openapi.document import Document, Node
from turbo.compare.openapi.findings import Finding, Pair, Use, edited, member, unjudged
from turbo.compare.openapi.leftovers import Leftovers
from turbo.compare.openapi.pairing import paired
from turbo.compare.openapi.schemas import Schema, content, deep_content, merged

# Keywords that hold one schema, and the step by which a note names the value that it applies to.
_SUBSCHEMAS = {
    "items": "[]",
    "additionalProperties": ".*",
    **{
        keyword: f" ({keyword})"
        for keyword in (
            *("unevaluatedItems", "unevaluatedProperties", "propertyNames", "contains", "contentSchema"),
            *("additionalItems", "not", "then", "else"),
        )
    },
}
_APART = ("not", "then", "else", "contains")  # those of several parts cannot be read as one schema
_NAMED_SUBSCHEMAS = ("dependentSchemas", "patternProperties", "prefixItems")
# The keywords that a rule judges, or that ask nothing of a value. A change in any other may break.
_UNDERSTOOD = frozenset(
    (
        *constraints.KEYWORDS,
        *_SUBSCHEMAS,
        *_NAMED_SUBSCHEMAS,
        *("$ref", "allOf", "anyOf", "oneOf", "discriminator", "properties", "required", "readOnly", "writeOnly"),
        *("$id", "id", "$anchor", "$defs", "definitions", "default", "externalDocs", "summary", "title", "version"),
        # Those of a parameter that is its own schema:
        *("name", "in", "style", "explode", "allowReserved", "allowEmptyValue"),
    )
)
_REMARK = re.compile(r"(?i)^x-|description|comment|example|deprecat|message|label|snippet")  # as in markdownDescription


class Structure:
    """Compares one level of two schemas. The levels below come back as pairs, so cycles are the caller's concern."""

    def __init__(self, old: Document, new: Document, leftovers: Leftovers, changed: set[str]) -> None:
        self.old, self.new, self.leftovers = old, new, leftovers
        self._alternatives = Alternatives(old, new, leftovers)
        self._changed, self._affected = changed, reach.affected_paths(old, new, changed, self._alternatives.subtypes)
        self._content = cache(content)

    def pair(self, step: str, old: list[Node], new: list[Node], use: Use) -> Pair:
        return Pair(step, merged(self.old, old), merged(self.new, new), use)

    def opaque(self, keyword: str, old: Sequence[Node], new: Sequence[Node]) -> Iterator[Finding]:
        """Tell that something which no rule reads has changed, in more than its wording."""
        is_untouched = _are_untouched(old, new, self._affected) or not any([*old, *new])
        if not is_untouched and deep_content(self.old, old) != deep_content(self.new, new):
            yield unjudged(keyword, old, new)

    def compare(self, old: Schema, new: Schema, use: Use) -> Iterator[Finding | Pair]:
        if _are_untouched(old.parts, new.parts, self._affected) and old.identity() == new.identity():
            return
        if old.unknown != new.unknown:
            yield unjudged("$ref")
            return
        if bool(old.unions) != bool(new.unions) and not only_constrains(old if old.unions else new):
            yield from self._alternatives.wrapped(old, new, use)
            return
        if not _are_untouched(old.parts + old.null_branches, new.parts + new.null_branches, self._changed):
            yield from constraints.compare(old, new, use)
        was, now = constraints.types_of(old), constraints.types_of(new)
        now_takes_anything = use.sent and was is not None and not new.parts
        if (was is None or now is None or was == now or was & now) and not now_takes_anything:
            yield from self._other_keywords(old, new, use)
            if _may_be_object(old) and _may_be_object(new):
                yield from self._parts(old, new, use)
                yield from self._properties(old, new, use)
                yield from self._alternatives.discriminator(old, new, use)
            yield from self._subschemas(old, new, use)
            yield from self._alternatives.unions(old, new, use)

    def _other_keywords(self, old: Schema, new: Schema, use: Use) -> Iterator[Finding]:
        parts = old.parts + new.parts
        for keyword in sorted({name for part in parts for name in part.members()} - _UNDERSTOOD):
            is_style = keyword == "collectionFormat" and any(part["in"] for part in parts)
            is_idle = _REMARK.search(keyword) or (keyword == "xml" and not use.as_text)
            if not is_style and not is_idle:
                yield from self.opaque(keyword, old.all(keyword), new.all(keyword))

    def _parts(self, old: Schema, new: Schema, use: Use) -> Iterator[Finding]:
        """Tell the parts of `allOf` that came or went. Each puts conditions on properties that were free without it.

        A request that loses one no longer takes what it described. Where some came and others went, the schema was
        only divided anew, and its properties tell what changed.
        """
        before, after = ([part for part in schema.parts if part["properties"]] for schema in (old, new))
        if not before or not after or len(before) == len(after):
            return
        # An element of a list may have shifted, so only what it holds identifies it.
        _, gone, come = paired(before, after, [lambda part: not part.path.endswith("]") and part.path, self._content])
        if not (gone and come):
            for part in gone + come:
                what = f"{'a new' if come else 'no more'} allOf part {_part_name(part)}"
                yield edited(use, what, [], [], narrows=bool(come) or use.sent, widens=bool(gone))

    def _properties(self, old: Schema, new: Schema, use: Use) -> Iterator[Finding | Pair]:
        before, after = old.named("properties"), new.named("properties")
        old_required, new_required = _required(old, before), _required(new, after)
        unused = "readOnly" if use.sent else "writeOnly"
        for name in before | after | old_required | new_required:
            is_as_required = (name in old_required) == (name in new_required)
            if is_as_required and _are_untouched(before.get(name, ()), after.get(name, ()), self._affected):
                continue
            pair = self.pair("." + name, before.get(name, []), after.get(name, []), use)
            was_unused, is_unused = pair.old.says(unused), pair.new.says(unused)
            stays = (name in before) == (name in after)
            # A name that is required exists, whether or not a property describes it.
            was_known, is_known = name in before or name in old_required, name in after or name in new_required
            was_required = name in old_required if (was_known or stays) and not was_unused else None
            is_required = name in new_required if (is_known or stays) and not is_unused else None
            if found := member(use, was_required, is_required):
                if was_unused != is_unused and stays:
                    starts_to_arrive = was_unused and not use.sent and name in old_required
                    words = f"({unused} {str(is_unused).lower()})"
                    found = found._replace(change="changed", breaking=found.breaking or starts_to_arrive, after=words)
                yield found._replace(
                    old=old_required.get(name, []) + (pair.old.all(unused) if stays else before.get(name, [])),
                    new=new_required.get(name, []) + (pair.new.all(unused) if stays else after.get(name, [])),
                    step=pair.step,
                )
            if was_unused or is_unused:
                continue
            if (was_known and is_known) or _strictness(pair.new) == 2:
                yield pair
            elif use.sent and not was_known:
                # Until now, the name was one of the additional properties, which may have had a schema.
                pair = pair._replace(old=merged(self.old, old.all("additionalProperties")))
                if _strictness(pair.old) == 1:
                    yield pair

    def _subschemas(self, old: Schema, new: Schema, use: Use) -> Iterator[Finding | Pair]:
        present = {step[1:] for part in old.parts + new.parts for step in part.children}
        for keyword in filter(present.__contains__, _SUBSCHEMAS):
            step, was, now = _SUBSCHEMAS[keyword], old.all(keyword), new.all(keyword)
            is_tuple = any(node.elements() for node in was + now)  # as `items` could be before 2020
            are_several = keyword in _APART and was and now and len(was + now) > 2
            if is_tuple or (are_several and len(was) != len(now)):
                yield from self.opaque(keyword, was, now)
            elif are_several:
                for one, other in zip(was, now, strict=True):
                    yield from self._subschema(keyword, step, [one], [other], use)
            else:
                yield from self._subschema(keyword, step, was, now, use)
        for keyword in filter(present.__contains__, _NAMED_SUBSCHEMAS):
            before, after = (_by_name(schema, keyword) for schema in (old, new))
            # What gains or loses a schema of its own no longer follows that for the rest, for better or worse.
            has_rest = not present.isdisjoint(("additionalProperties", "unevaluatedProperties"))
            unordered = keyword == "prefixItems" or (keyword == "patternProperties" and has_rest)
            for name in before | after:
                what, was, now = f"{keyword} {name}", before.get(name, []), after.get(name, [])
                if unordered and not (was and now):
                    words = "none → a schema" if now else "a schema → none"
                    yield edited(use, f"{what} {words}", was, now, narrows=True, widens=True)
                else:
                    yield from self._subschema(what, f" ({what})", was, now, use)

    def _subschema(self, what: str, step: str, old: list[Node], new: list[Node], use: Use) -> Iterator[Finding | Pair]:
        pair = self.pair(step, old, new, use._replace(negated=use.negated != (what == "not")))
        was, now, words = _strictness(pair.old), _strictness(pair.new), ("any", "a schema", "false")
        if what == "not":
            was, now, words = 2 - was if old else 0, 2 - now if new else 0, ("none", "a schema", "anything")
        if was == now == 1:
            yield pair
        elif was != now:
            yield edited(use, f"{what} {words[was]} → {words[now]}", old, new, narrows=now > was, widens=now < was)


def _are_untouched(old: Sequence[Node], new: Sequence[Node], touched: set[str]) -> bool:
    """Whether these are the same places in both versions, and none of them is among the touched ones."""
    paths = [node.path for node in old]
    return paths == [node.path for node in new] and touched.isdisjoint(paths)


def _part_name(part: Node) -> str:
    return f"[{part.label}]" if part.path.endswith("]") else part.name


def _may_be_object(schema: Schema) -> bool:
    """Whether `properties` and `required` apply. Beside a list, they say nothing of its items."""
    types = constraints.types_of(schema)
    return types is None or "object" in types


def _required(schema: Schema, properties: dict[str, list[Node]]) -> dict[str, list[Node]]:
    """Return the required names, each with the lists that hold it, or with its own flag as in draft 3."""
    found = {
        name: [node["required"]] for name, nodes in properties.items() for node in nodes if node["required"].is_true
    }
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
