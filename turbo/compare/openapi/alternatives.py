"""The rules for a value that may be one of several things: `oneOf` and `anyOf`."""

from collections import Counter
from collections.abc import Collection

from turbo.compare.openapi import constraints, leftovers
from turbo.compare.openapi.document import Node
from turbo.compare.openapi.findings import Finding, Pair, Results, Use, doubted, edited, unjudged
from turbo.compare.openapi.pairing import paired
from turbo.compare.openapi.schemas import Schema, content, is_only_a_type, merged, with_branch

_TYPES = ("null", "boolean", "integer", "number", "string", "array", "object")


def compare(old: Schema, new: Schema, use: Use) -> Results:
    """A value must satisfy every union, so each is compared by itself."""
    pairs, gone, come = paired(old.unions, new.unions, content, lambda union: union.name, bool)
    for union in gone:
        yield edited(use, f"no more {union.name}", [union], [], narrows=False, widens=True)
    for union in come:
        yield edited(use, f"a new {union.name}", [], [union], narrows=True, widens=False)
    for was, now in pairs:
        if was.name != now.name and (_may_overlap(was) or _may_overlap(now)):
            is_exclusive = now.name == "oneOf"
            yield edited(use, f"{was.name} → {now.name}", [], [], narrows=is_exclusive, widens=not is_exclusive)
        results = _branches(old._replace(unions=(was,)), new._replace(unions=(now,)), use)
        yield from map(doubted, results) if _is_doubted(was) or _is_doubted(now) else results


def _branches(old: Schema, new: Schema, use: Use) -> Results:
    pairs, gone, come = paired(
        old.branches(),
        new.branches(),
        # What makes two branches the same one, from the surest sign to the weakest:
        lambda branch: branch["$ref"].text,
        lambda branch: content(branch.resolved()),
        lambda branch: branch["title"].text or (not branch.label.isdecimal() and branch.label),
        lambda branch: not branch["const"] and branch["type"].text,
    )
    if len(gone) == len(come) == 1 and not (gone[0]["$ref"] and come[0]["$ref"]):
        pairs.append((gone.pop(), come.pop()))
    shifted = [pair for pair in pairs if all(each.label.isdecimal() for each in pair)]
    leftovers.align(old.unions[0], new.unions[0], shifted)
    free = _free_types(old.unions[0]) & _free_types(new.unions[0])

    def is_hint(branch: Node) -> bool:
        """Beside a branch that allows any string, a list of strings is only a hint, and is told as fields."""
        return branch.resolved()["type"].text in free

    yield from (Pair("", merged(was), merged(now), use) for was, now in pairs if not (is_hint(was) and is_hint(now)))
    yield from (_alternative(branch, use, added=False) for branch in gone if not is_hint(branch))
    yield from (_alternative(branch, use, added=True) for branch in come if not is_hint(branch))


def _free_types(union: Node) -> set[str]:
    """Return the types of which some branch of an `anyOf` allows every value."""
    branches = union.elements() if union.name == "anyOf" else []
    return {branch["type"].text for branch in branches if is_only_a_type(branch)} - {""}


def wrapped(old: Schema, new: Schema, use: Use) -> Results:
    """Compare a single schema with the branch that is most like it, and tell the other branches as such."""
    added = bool(new.unions)
    single, several = (old, new) if added else (new, old)
    union, *other_unions = several.unions
    choices = {branch: with_branch(several, branch) for branch in several.branches()}
    if not choices or other_unions:
        yield unjudged(union.name)
        return
    wanted = _outline(single)
    chosen = choices.pop(max(choices, key=lambda branch: len(wanted & _outline(choices[branch]))))
    yield Pair("", single, chosen, use) if added else Pair("", chosen, single, use)
    # A value of the old schema may now fit two branches.
    may_refuse = union.name == "oneOf" and (added or use.negated) and _may_overlap(union)
    for branch in choices:
        found = _alternative(branch, use, added=added)
        yield doubted(found) if may_refuse else found


def _is_doubted(union: Node) -> bool:
    """Whether a change in one branch may make a validator refuse a value because it fits two.

    The authors of OpenAPI documents mostly mean their branches to exclude each other, and do not spell that out.
    """
    return union.name == "oneOf" and union.document.is_schema and _may_overlap(union)


def _may_overlap(union: Node) -> bool:
    """Whether a value may fit two branches. It cannot if its type decides, or else a list of values."""
    branches = [merged(branch) for branch in union.elements()]
    for name in _TYPES:
        rivals = [_tags(branch, name) for branch in branches if constraints.allows_type(branch, name)]
        if len(rivals) > 1 and not any(_tells_apart(tag, rivals) for tag in rivals[0]):
            return True
    return False


def _tags(schema: Schema, type_name: str) -> dict[str, Collection[str]]:
    """Return the values that a schema lists: under "" its own, and for an object those of its required properties."""
    tagged = {"": schema}
    if type_name == "object":
        properties = schema.named("properties")
        tagged |= {"." + name: merged(*properties.get(name, ())) for name in schema.required()}
    lists = {tag: each.all("enum") + each.all("const") for tag, each in tagged.items()}
    return {tag: constraints.allowed(nodes, Use(sent=True)) for tag, nodes in lists.items() if nodes}


def _tells_apart(tag: str, rivals: list[dict[str, Collection[str]]]) -> bool:
    counts = Counter(value for tags in rivals for value in tags.get(tag, ()))
    return all(tag in tags for tags in rivals) and counts.total() == len(counts)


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
