"""The rules for the requests and responses of one operation, down to where their schemas begin."""

from collections.abc import Iterator
from typing import NamedTuple

from turbo.compare.openapi import constraints, operations
from turbo.compare.openapi.document import ABSENT, Node
from turbo.compare.openapi.findings import Finding, Pair, Use, edited, member, unjudged
from turbo.compare.openapi.operations import Body, Media, Operation, Parameter
from turbo.compare.openapi.pairing import paired
from turbo.compare.openapi.schemas import merged
from turbo.compare.openapi.structure import Structure
from turbo.syntax.media_types import media_type


class Place(NamedTuple):
    """A part of a request or response, in the words of a note."""

    name: str = ""  # such as "query parameter limit"; empty for a body, whose properties need no prefix
    status: str = ""  # of the response


Results = Iterator[tuple[Place, Finding | Pair]]


def compare(old: Operation, new: Operation, structure: Structure) -> Results:
    yield from _parameters(old, new, structure)
    yield from _request_body(old, new, structure)
    yield from _responses(old, new, structure)
    for name, callback in old.node["callbacks"].members().items():
        now = new.node["callbacks"].members().get(name, ABSENT)
        yield from ((Place(name), found) for found in structure.opaque("callbacks", [callback], [now]))


def _unread(keywords: tuple[str, ...], old: Node, new: Node, place: Place, structure: Structure) -> Results:
    for keyword in keywords:
        yield from ((place, found) for found in structure.opaque(keyword, [old[keyword]], [new[keyword]]))


def _parameters(old: Operation, new: Operation, structure: Structure) -> Results:
    before, after = operations.parameters(old), operations.parameters(new)
    # No rule tells the name of OpenAPI 2's body parameter, so one with a new name is left to the fields.
    kept = [key for key in before if key in after and (key[0] != "body" or before[key].name == after[key].name)]
    pairs = [(before[key].element, after[key].element) for key in kept]
    for key in kept:
        # The name is a field or the element's label, as the rest of its list decides.
        structure.leftovers.tell([before[key].node["name"]], [after[key].node["name"]])
    structure.leftovers.align(old.node["parameters"], new.node["parameters"], pairs)
    structure.leftovers.align(old.path_item["parameters"], new.path_item["parameters"], pairs)
    use = Use(sent=not old.is_webhook, as_text=True)
    for key in before | after:
        was, now, subject = before.get(key), after.get(key), after.get(key) or before[key]
        place = Place(f"{subject.location} parameter {subject.name}".strip())
        if subject.location == "body":
            continue
        if not was and subject.node["$ref"]:  # it may be required
            yield place, unjudged("$ref", new=[subject.element])
        elif found := member(use, was and was.is_required, now and now.is_required):
            if was and now:
                yield place, found._replace(old=[was.node["required"]], new=[now.node["required"]])
            else:
                yield place, found._replace(old=[was.element] if was else [], new=[now.element] if now else [])
        if was and now:
            yield from ((place, result) for result in _parameter(was, now, use, structure))


def _parameter(old: Parameter, new: Parameter, use: Use, structure: Structure) -> Iterator[Finding | Pair]:
    if old.name != new.name:
        yield Finding("changed", False, "now has", f"in place of {old.name}", [old.node["name"]], [new.node["name"]])
    yield from _written_as(old.node, new.node, use)
    pair = _value(old.node, new.node, use, structure)
    was, now = (constraints.types_of(schema) or frozenset[str]() for schema in (pair.old, pair.new))
    before, after = _style(old), _style(new)
    # Styles differ only in how they write lists and objects, except that two put a sign before every value.
    may_hold_several = not (was or now) or was & now & {"array", "object"}
    if before != after and (may_hold_several or {before.split()[0], after.split()[0]} & {"label", "matrix"}):
        places = ([each.node[key] for key in ("style", "explode", "collectionFormat")] for each in (old, new))
        yield edited(use, f"style {before} → {after}", *places, narrows=True, widens=True)
    for keyword in "allowReserved", "allowEmptyValue":
        if old.node[keyword].is_true and not new.node[keyword].is_true:
            places = ([each.node[keyword]] for each in (old, new))
            yield edited(use, f"{keyword} true → false", *places, narrows=True, widens=False)
    if was and now == {"array"} and not was & {"array", "object"} and after == "form exploded":
        # `?tag=a` is as good a list as `?tag=a&tag=b`.
        yield Finding("changed", False, "now takes a list as", "", pair.old.all("type"), pair.new.all("type"))
        pair = pair._replace(new=merged(structure.new, pair.new.all("items")))
    yield pair


def _style(parameter: Parameter) -> str:
    """Return how a list is written, in the terms of OpenAPI 3."""
    node = parameter.node
    default = "simple" if parameter.location in ("path", "header") else "form"
    if node["type"]:
        styles = {"multi": "form exploded", "ssv": "spaceDelimited", "pipes": "pipeDelimited", "tsv": "tabDelimited"}
        return styles.get(node["collectionFormat"].text, default)
    style = node["style"].text.strip() or default
    is_exploded = node["explode"].is_true if node["explode"] else style == "form"
    return f"{style} exploded" if is_exploded else style


def _written_as(old: Node, new: Node, use: Use) -> Iterator[Finding]:
    """Compare the media type that a parameter or header may have in place of a style."""
    was, now = (" and ".join(map(media_type, operations.content_of(node))) or "none" for node in (old, new))
    if was != now:
        yield edited(use, f"content {was} → {now}", [], [], narrows=True, widens=True)


def _value(old: Node, new: Node, use: Use, structure: Structure) -> Pair:
    """Return the schemas of a parameter or header. In OpenAPI 2, it holds the keywords of a schema itself."""
    was, now = (
        [media.schema for media in operations.content_of(node).values()] or [node["schema"] or node]
        for node in (old, new)
    )
    pair = structure.pair("", was, now, use)
    # An object may be written as JSON, in which 1 and "1" differ.
    is_json = bool(new["content"] or pair.new.all("properties"))
    return pair._replace(use=use._replace(as_text=not is_json))


def _request_body(old: Operation, new: Operation, structure: Structure) -> Results:
    was, now = operations.request_body(old), operations.request_body(new)
    if was.node["$ref"] or now.node["$ref"]:
        yield from _unread(("$ref",), was.node, now.node, Place(), structure)
        return
    use = Use(sent=not old.is_webhook)
    if (old_form := operations.form(old)) and (new_form := operations.form(new)):
        yield from _content(old_form, new_form, "", use, structure)
    found = member(use, *(body.node["required"].is_true if body.node else None for body in (was, now)))
    if found and was.node and now.node:
        yield Place(), found._replace(old=[was.node["required"]], new=[now.node["required"]])
    elif found:
        yield Place(), found._replace(old=[was.element], new=[now.element])
    if was.node and now.node:
        yield from _content(was, now, "", use, structure)


def _responses(old: Operation, new: Operation, structure: Structure) -> Results:
    before, after = operations.responses(old), operations.responses(new)
    use = Use(sent=old.is_webhook)
    for status in before | after:
        was, now, place = before.get(status), after.get(status), Place(f"status {status}")
        if was and not now:
            yield place, Finding("removed", status.startswith("2"), f"no longer {use.verb}", old=[was.element])
        elif now and not was:
            yield place, Finding("added", False, f"now {use.verb}", new=[now.element])
        elif was and now and (was.node["$ref"] or now.node["$ref"]):
            yield from _unread(("$ref",), was.node, now.node, place, structure)
        elif was and now:
            yield from _headers(was.node, now.node, status, use, structure)
            yield from _content(was, now, status, use, structure)


def _headers(old: Node, new: Node, status: str, use: Use, structure: Structure) -> Results:
    before, after = (node["headers"].members() for node in (old, new))
    pairs, gone, come = paired(before, after, [str.lower])
    for name in gone:
        if structure.old.resolved(before[name])["$ref"]:  # it may have been required
            yield Place(f"header {name}", status), unjudged("$ref", [before[name]])
        elif found := member(use, structure.old.resolved(before[name])["required"].is_true, None):
            yield Place(f"header {name}", status), found._replace(old=[before[name]])
    for name in come:
        if found := member(use, None, structure.new.resolved(after[name])["required"].is_true):
            yield Place(f"header {name}", status), found._replace(new=[after[name]])
    for old_name, name in pairs:
        was, now = structure.old.resolved(before[old_name]), structure.new.resolved(after[name])
        place = Place(f"header {name}", status)
        if found := member(use, was["required"].is_true, now["required"].is_true):
            yield place, found._replace(old=[was["required"]], new=[now["required"]])
        yield from ((place, found) for found in _written_as(was, now, use))
        yield from _unread(("explode",), was, now, place, structure)
        yield place, _value(was, now, use, structure)


def _content(old: Body, new: Body, status: str, use: Use, structure: Structure) -> Results:
    pairs, gone, come = paired(old.content, new.content, [str, media_type, _syntax])
    for name in list(gone):
        # A range such as image/* stands for every type in it.
        if others := [other for other in new.content if _is_range_of(other, name) or _is_range_of(name, other)]:
            gone.remove(name)
            pairs.append((name, others[0]))
    for name in gone:
        yield Place(name, status), Finding("removed", True, f"no longer {use.verb}", old=[old.content[name].node])
    for name in come:
        if all(name != other for _, other in pairs):
            yield Place(name, status), Finding("added", False, f"now {use.verb}", new=[new.content[name].node])
    for was, now in pairs:
        if was != now:
            yield Place(now, status), _retyped(was, now, old.content[was], new.content[now], use)
        unread = ("encoding", "itemSchema", "itemEncoding", "prefixEncoding", "$ref")
        yield from _unread(unread, old.content[was].node, new.content[now].node, Place(now, status), structure)
        as_text = not any(sign in media_type(now) for sign in ("json", "*", "yaml"))
        schemas = [old.content[was].schema], [new.content[now].schema]
        yield Place("", status), structure.pair("", *schemas, use._replace(as_text=as_text))


def _retyped(was: str, now: str, old: Media, new: Media, use: Use) -> Finding:
    breaking = use.breaks(narrows=not _includes(now, was), widens=not _includes(was, now))
    # Where the schemas are alike, the new name is all there is to tell. Otherwise the fields follow.
    places = [_fields(media.node) for media in (old, new)]
    told = ([old.node], [new.node]) if places[0] == places[1] or old.node.elements() else ([], [])
    return Finding("changed", breaking, f"now {use.verb}", f"in place of {was}", *told)


def _fields(node: Node) -> list[tuple[str, str | None]]:
    return [(leaf.path[len(node.path) :], leaf.value) for leaf in node.leaves()]


def _syntax(name: str) -> str:
    """Return application/json for application/problem+json."""
    kind, _, subtype = media_type(name).partition("/")
    return f"{kind}/{subtype.rpartition('+')[2]}"


def _is_range_of(outer: str, inner: str) -> bool:
    return media_type(outer) in ("*/*", media_type(inner).partition("/")[0] + "/*")


def _includes(outer: str, inner: str) -> bool:
    """Whether everything of the inner media type is also of the outer one."""
    outer_options, inner_options = (set(name.lower().replace(" ", "").split(";")[1:]) for name in (outer, inner))
    is_same_kind = _is_range_of(outer, inner) or media_type(outer) in (media_type(inner), _syntax(inner))
    return is_same_kind and outer_options <= inner_options
