"""The rules for what a schema is made of: its parts, its properties and its items."""

import re

from turbo.compare.openapi import alternatives, constraints
from turbo.compare.openapi.document import Node
from turbo.compare.openapi.findings import Pair, Results, Use, are_unaffected, edited, member, opaque, unjudged
from turbo.compare.openapi.pairing import paired
from turbo.compare.openapi.schemas import Schema, content, merged
from turbo.compare.openapi.subtypes import Subtypes

# The keywords that hold one schema.
_SUBSCHEMAS = (
    *("items", "additionalProperties", "unevaluatedItems", "unevaluatedProperties", "propertyNames", "contains"),
    *("contentSchema", "additionalItems", "not", "then", "else"),
)
_STEPS = {"items": "[]", "additionalProperties": ".*"}  # by which a note names the value that such a schema is for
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


def compare(old: Schema, new: Schema, use: Use, subtypes: Subtypes) -> Results:
    """Compare one level of two schemas. The levels below come back as pairs, so cycles are the caller's concern."""
    if old.unknown != new.unknown:
        yield unjudged("$ref")
        return
    if are_unaffected(old.parts, new.parts):
        return
    if bool(old.unions) != bool(new.unions) and not alternatives.only_constrains(old if old.unions else new):
        yield from alternatives.wrapped(old, new, use)
        return
    yield from constraints.compare(old, new, use)
    was, now = constraints.types_of(old), constraints.types_of(new)
    share_a_type = was is None or now is None or was == now or was & now
    now_takes_anything = use.sent and was is not None and not new.parts
    if not share_a_type or now_takes_anything:
        return
    yield from _other_keywords(old, new, use)
    # Beside a list, `properties` and `required` say nothing of its items.
    if constraints.allows_type(old, "object") and constraints.allows_type(new, "object"):
        yield from _parts(old, new, use)
        yield from _properties(old, new, use)
        yield from subtypes.compare(old, new, use)
    yield from _subschemas(old, new, use)
    yield from alternatives.compare(old, new, use)


def _other_keywords(old: Schema, new: Schema, use: Use) -> Results:
    for keyword in sorted((old.keywords() | new.keywords()) - _UNDERSTOOD):
        is_style = keyword == "collectionFormat" and (old.all("in") or new.all("in"))
        is_idle = _REMARK.search(keyword) or (keyword == "xml" and not use.as_text)
        if not is_style and not is_idle:
            yield from opaque(keyword, old.all(keyword), new.all(keyword))


def _parts(old: Schema, new: Schema, use: Use) -> Results:
    """Tell the parts of `allOf` that came or went. Each puts conditions on properties that were free without it.

    A request that loses one no longer takes what it described. Where some came and others went, the schema was
    only divided anew, and its properties tell what changed.
    """
    before, after = ([part for part in schema.parts if part["properties"]] for schema in (old, new))
    if not before or not after or len(before) == len(after):
        return
    # An element of a list may have shifted, so only what it holds identifies it.
    _, gone, come = paired(before, after, lambda part: not part.path.endswith("]") and part.path, content)
    if not (gone and come):
        for part in gone + come:
            what = f"{'a new' if come else 'no more'} allOf part {_part_name(part)}"
            yield edited(use, what, [], [], narrows=bool(come) or use.sent, widens=bool(gone))


def _properties(old: Schema, new: Schema, use: Use) -> Results:
    before, after = old.named("properties"), new.named("properties")
    old_required, new_required = old.required(), new.required()
    unused = "readOnly" if use.sent else "writeOnly"
    for name in before | after | old_required | new_required:
        was, now = before.get(name, []), after.get(name, [])
        is_as_required = (name in old_required) == (name in new_required)
        if is_as_required and are_unaffected(was, now):
            continue
        pair = Pair("." + name, merged(*was), merged(*now), use)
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
                found = found._replace(kind="changed", breaking=found.breaking or starts_to_arrive, after=words)
            yield found._replace(
                old=old_required.get(name, []) + (pair.old.all(unused) if stays else was),
                new=new_required.get(name, []) + (pair.new.all(unused) if stays else now),
                step=pair.step,
            )
        if was_unused or is_unused:
            continue
        if (was_known and is_known) or pair.new.is_false:
            yield pair
        elif use.sent and not was_known:
            # Until now, the name was one of the additional properties, which may have had a schema.
            pair = pair._replace(old=merged(*old.all("additionalProperties")))
            if _strictness(pair.old) == 1:
                yield pair


def _subschemas(old: Schema, new: Schema, use: Use) -> Results:
    present = old.keywords() | new.keywords()
    for keyword in filter(present.__contains__, _SUBSCHEMAS):
        was, now = old.all(keyword), new.all(keyword)
        is_tuple = any(node.elements() for node in was + now)  # as `items` could be before 2020
        are_several = keyword in _APART and was and now and len(was + now) > 2
        if is_tuple or (are_several and len(was) != len(now)):
            yield from opaque(keyword, was, now)
        elif are_several:
            for one, other in zip(was, now, strict=True):
                yield from _subschema(keyword, [one], [other], use)
        else:
            yield from _subschema(keyword, was, now, use)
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
                yield from _subschema(what, was, now, use)


def _subschema(what: str, old: list[Node], new: list[Node], use: Use) -> Results:
    inner_use = use._replace(negated=use.negated != (what == "not"))
    pair = Pair(_STEPS.get(what, f" ({what})"), merged(*old), merged(*new), inner_use)
    was, now, words = _strictness(pair.old), _strictness(pair.new), ("any", "a schema", "false")
    if what == "not":
        was, now, words = 2 - was if old else 0, 2 - now if new else 0, ("none", "a schema", "anything")
    elif what == "contains":  # even one that allows everything asks for an element
        was, now = was or bool(old), now or bool(new)
    if was == now == 1:
        yield pair
    elif was != now:
        yield edited(use, f"{what} {words[was]} → {words[now]}", old, new, narrows=now > was, widens=now < was)


def _part_name(part: Node) -> str:
    return f"[{part.label}]" if part.path.endswith("]") else part.name


def _by_name(schema: Schema, keyword: str) -> dict[str, list[Node]]:
    if keyword == "prefixItems":
        return {element.label: [element] for node in schema.all(keyword) for element in node.elements()}
    return schema.named(keyword)


def _strictness(schema: Schema) -> int:
    """Return 0 for a schema that allows everything, 2 for `false`, and 1 for any other."""
    return 2 if schema.is_false else int(bool(schema.parts or schema.unknown))
