"""The rules for the keywords that constrain one value: its type, format, enum and limits."""

import math
import re
from collections.abc import Iterator
from fractions import Fraction

from turbo.compare.openapi.document import Node
from turbo.compare.openapi.findings import Finding, Use, edited
from turbo.compare.openapi.schemas import Schema
from turbo.model.packed_fields import uncoded

Types = frozenset[str] | None  # None allows every type

_WRITTEN_AS_TEXT = frozenset(("integer", "number", "boolean", "array"))
_WIDER_FORMATS = {
    "int32": ("int64", "bigint"),
    "int64": ("bigint",),
    "float": ("double",),
}
_COUNTS = ("Length", "Items", "Properties", "Contains")
_DEMANDS = (
    "format",
    "pattern",
    "contentMediaType",
    "contentEncoding",
    "multipleOf",
    "uniqueItems",
    "dependentRequired",
)
_LIMITS = ("maximum", "minimum", *(end + count for count in _COUNTS for end in ("max", "min")))
KEYWORDS = ("type", "nullable", "enum", "const", "exclusiveMaximum", "exclusiveMinimum", *_DEMANDS, *_LIMITS)
_NO_STRING = re.compile(r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|true|false|null|\[\]|\{\}|")
_ANY_TEXT = ("", ".*", "^.*$")


def compare(old: Schema, new: Schema, use: Use) -> Iterator[Finding]:
    yield from _types(old, new, use)
    yield from _nullable(old, new, use)
    yield from _enum(old, new, use)
    # Such a list warns clients that it may grow, so only a value that goes can break one.
    for found in _listed_values(old.all("x-extensible-enum"), new.all("x-extensible-enum"), use):
        yield found._replace(breaking=found.breaking and found.kind == "removed")
    # Most schemas have few keywords, and a large document has very many schemas.
    present = old.keywords() | new.keywords()
    for keyword in _DEMANDS:
        if keyword in present:
            yield from _demand(keyword, old, new, use)
    for keyword in _LIMITS:
        if keyword in present or _exclusive(keyword) in present:
            yield from _limit(keyword, old, new, use)


def types_of(schema: Schema) -> Types:
    """Return the types other than null that every part allows."""
    if schema.is_false:
        return frozenset()
    found: Types = None
    for node in schema.all("type"):
        names = frozenset(_texts(node)) - {"null"}
        names |= {"integer"} if "number" in names else set()
        found = names if found is None else found & names
    return found


def allows_type(schema: Schema, name: str) -> bool:
    types = types_of(schema)
    return types is None or name in types or (name == "null" and bool(_allowing_null(schema)))


def _types(old: Schema, new: Schema, use: Use) -> Iterator[Finding]:
    was, now = types_of(old), types_of(new)
    if was != now:
        places = ([*schema.all("type"), *(part for part in schema.parts if part.value)] for schema in (old, new))
        narrows, widens = not _includes(now, was, use), not _includes(was, now, use)
        widens |= now == frozenset() and not use.sent  # nothing at all can be returned now
        yield edited(use, f"type {_spelled(was)} → {_spelled(now)}", *places, narrows=narrows, widens=widens)


def _includes(outer: Types, inner: Types, use: Use) -> bool:
    if outer is None:
        return True
    if use.as_text and "string" in outer:
        return inner is None or inner <= outer | _WRITTEN_AS_TEXT
    return inner is not None and inner <= outer


def _spelled(types: Types) -> str:
    if types is None:
        return "any"
    return " or ".join(sorted(types - {"integer"} if "number" in types else types)) or "none"


def _nullable(old: Schema, new: Schema, use: Use) -> Iterator[Finding]:
    was, now = _allowing_null(old), _allowing_null(new)
    # A schema without a type allowed null all along, and its new type is told by another rule.
    type_came_or_went = types_of(new if was else old) is None and types_of(old if was else new) is not None
    if bool(was) != bool(now) and not type_came_or_went:
        places = ([*nodes, *schema.all("nullable"), *schema.all("type")] for nodes, schema in ((was, old), (now, new)))
        yield values(use, ["null"], *places, added=bool(now))


def _allowing_null(schema: Schema) -> list[Node]:
    flags = [node for node in schema.all("nullable") + schema.all("x-nullable") if node.is_true]
    types = schema.all("type")
    return [*flags, *schema.null_branches, *(types if all("null" in _texts(node) for node in types) else ())]


def _enum(old: Schema, new: Schema, use: Use) -> Iterator[Finding]:
    was, now = (schema.all("enum") + schema.all("const") for schema in (old, new))
    yield from _listed_values(was, now, use)
    if bool(was) != bool(now):
        listed = " or ".join(allowed(was or now, use))
        what = f"values {listed} → any" if was else f"values any → {listed}"
        yield edited(use, what, was, now, narrows=bool(now), widens=bool(was))


def _listed_values(old: list[Node], new: list[Node], use: Use) -> Iterator[Finding]:
    """Tell the values that came or went, where both versions list them."""
    if old and new:
        was, now = allowed(old, use), allowed(new, use)
        if gone := [value for value in was if value not in now]:
            yield values(use, gone, old, new, added=False)
        if come := [value for value in now if value not in was]:
            yield values(use, come, old, new, added=True)


def allowed(nodes: list[Node], use: Use) -> dict[str, None]:
    """Return the values that all these lists hold, in order."""
    found = None
    for node in nodes:
        listed = [node] if node.path.endswith(".const") else node.elements()
        texts = (_literal(each, use) for each in listed)
        found = dict.fromkeys(text for text in texts if found is None or text in found)
    return found or {}


def _literal(node: Node, use: Use) -> str:
    """Return a value in one spelling, in which a string has quotes if it would read as another type."""
    if node.value is None:
        key = [node.label] if node.path.endswith("]") and not node.label.isdecimal() else []
        fields = (
            f"{uncoded(leaf.path[len(node.path) :]).lstrip('.')}: {_literal(leaf, use)}" for leaf in node.leaves()
        )
        return "{" + ", ".join([*key, *fields]) + "}"
    if node.value == node.text:
        return re.sub(r"^(-?\d+)\.0+$", r"\1", node.text)
    needs_quotes = not node.text or (not use.as_text and _NO_STRING.fullmatch(node.text))
    return node.value if needs_quotes else node.text


def values(use: Use, names: list[str], old: list[Node], new: list[Node], *, added: bool) -> Finding:
    """Return the finding for values that came or went."""
    listed = " or ".join(names)
    if added:
        words = f"now takes {listed} as" if use.sent else f"may now return {listed} as"
        return Finding("added", use.breaks(widens=True), words, "", old, new)
    return Finding("removed", use.breaks(narrows=True), f"no longer {use.verb} {listed} as", "", old, new)


def _demand(keyword: str, old: Schema, new: Schema, use: Use) -> Iterator[Finding]:
    """Compare a keyword whose values have no order, except that one may imply another."""
    places = old.all(keyword), new.all(keyword)
    was, now = ({text for node in nodes for text in _demanded(keyword, node)} for nodes in places)
    narrows = any(not any(_implies(keyword, before, after) for before in was) for after in now - was)
    widens = any(not any(_implies(keyword, after, before) for after in now) for before in was - now)
    if narrows or widens:
        before, after = (" and ".join(sorted(texts)) or "none" for texts in (was - now, now - was))
        yield edited(use, f"{keyword} {before} → {after}", *places, narrows=narrows, widens=widens)


def _demanded(keyword: str, node: Node) -> list[str]:
    """Return in words what a keyword asks for, which may be nothing."""
    if keyword == "dependentRequired":
        return [f"{name} needs {other.text}" for name, others in node.members().items() for other in others.elements()]
    idle = ("false", "False") if keyword == "uniqueItems" else _ANY_TEXT
    return [] if node.text in idle else [node.text]


def _implies(keyword: str, strict: str, loose: str) -> bool:
    if keyword == "multipleOf":
        step, divisor = _number(strict), _number(loose)
        return bool(step and divisor) and Fraction(str(step)) % Fraction(str(divisor)) == 0
    return keyword == "format" and loose in _WIDER_FORMATS.get(strict, ())


def _limit(keyword: str, old: Schema, new: Schema, use: Use) -> Iterator[Finding]:
    (was, before), (now, after) = _bound(keyword, old), _bound(keyword, new)
    if was != now:
        places = (schema.all(keyword) + schema.all(_exclusive(keyword)) for schema in (old, new))
        yield edited(use, f"{keyword} {before} → {after}", *places, narrows=now < was, widens=now > was)


def _bound(keyword: str, schema: Schema) -> tuple[tuple[float, bool], str]:
    """Return the tightest limit as a key that is lower for a stricter one, and in words."""
    sign = 1 if keyword.startswith("max") else -1
    default = {"minLength": 0, "minItems": 0, "minProperties": 0, "minContains": -1}.get(keyword, math.inf)
    bounds = []
    for part in schema.parts:
        # Up to OpenAPI 3.0 the exclusive keyword is a flag on the limit; from 3.1 it is a limit of its own.
        exclusive = part[_exclusive(keyword)]
        for node, inclusive in (part[keyword], not exclusive.is_true), (exclusive, False):
            if (number := _number(node.text)) is not None:
                bounds.append(((sign * number, inclusive), node.text if inclusive else f"{node.text} (exclusive)"))
    return min(bounds, default=((default, True), "none"))


def _exclusive(keyword: str) -> str:
    return "exclusive" + keyword.capitalize()


def _texts(node: Node) -> list[str]:
    return [leaf.text for leaf in node.leaves()]


def _number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None
