"""The rules for the requests and responses of one operation, down to where their schemas begin."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from turbo.compare.openapi import constraints, leftovers, operations
from turbo.compare.openapi.document import ABSENT, Node
from turbo.compare.openapi.findings import Finding, Pair, Results, Use, edited, member, opaque, unjudged
from turbo.compare.openapi.operations import Media, Operation, Parameter
from turbo.compare.openapi.pairing import paired
from turbo.compare.openapi.schemas import merged
from turbo.syntax.media_types import media_type


class Place(NamedTuple):
    """A part of a request or response, in the words of a note."""

    name: str = ""  # such as "query parameter limit"; empty for a body, whose properties need no prefix
    status: str = ""  # of the response


Placed = Iterator[tuple[Place, Finding | Pair]]


def compare(old: Operation, new: Operation) -> Placed:
    yield from _parameters(old, new)
    yield from _request_body(old, new)
    yield from _responses(old, new)
    for name, callback in old.node["callbacks"].members().items():
        now = new.node["callbacks"].members().get(name, ABSENT)
        yield from _at(Place(name), opaque("callbacks", [callback], [now]))


def _at(place: Place, results: Iterable[Finding | Pair]) -> Placed:
    return ((place, result) for result in results)


def _presence(old: Node, new: Node, use: Use) -> Iterator[Finding]:
    """Judge a parameter, header or body that came, went, or became required or optional."""
    was, now = old.resolved(), new.resolved()
    found = member(use, _is_required(was), _is_required(now))
    if found and old and new:
        yield found._replace(old=[was["required"]], new=[now["required"]])
    elif found and (now if use.sent else was)["$ref"]:  # another file may call it required
        yield unjudged("$ref", [old], [new])
    elif found:
        yield found._replace(old=[old], new=[new])


def _is_required(node: Node) -> bool | None:
    return (node["in"].text == "path" or node["required"].is_true) if node else None


def _parameters(old: Operation, new: Operation) -> Placed:
    before, after = operations.parameters(old), operations.parameters(new)
    # No rule tells the name of OpenAPI 2's body parameter, so one with a new name is left to the fields.
    kept = [key for key in before if key in after and (key[0] != "body" or before[key].name == after[key].name)]
    pairs = [(before[key].element, after[key].element) for key in kept]
    # The name is a field or the element's label, as the rest of its list decides.
    leftovers.tell(*(element.resolved()["name"] for pair in pairs for element in pair))
    leftovers.align(old.node["parameters"], new.node["parameters"], pairs)
    leftovers.align(old.path_item["parameters"], new.path_item["parameters"], pairs)
    for key in before | after:
        if key[0] != "body":
            was, now = before.get(key, Parameter()), after.get(key, Parameter())
            yield from _at(Place(now.title or was.title), _parameter(was, now, Use(sent=not old.is_webhook)))


def _parameter(before: Parameter, after: Parameter, use: Use) -> Results:
    yield from _presence(before.element, after.element, use)
    old, new = before.element.resolved(), after.element.resolved()
    if not old or not new:
        return
    if before.name != after.name:
        yield Finding("changed", False, "now has", f"in place of {before.name}", [old["name"]], [new["name"]])
    # It may have a media type in place of a style.
    was, now = (" and ".join(map(media_type, operations.content_of(node))) or "none" for node in (old, new))
    if was != now:
        yield edited(use, f"content {was} → {now}", [], [], narrows=True, widens=True)
    yield from _value(old, new, use)


def _value(old: Node, new: Node, use: Use) -> Results:
    """Compare how the value of a parameter or header is written, and yield its schemas."""
    old_schema, new_schema = merged(*_schemas(old)), merged(*_schemas(new))
    was, now = (constraints.types_of(schema) or frozenset[str]() for schema in (old_schema, new_schema))
    before, after = _style(old), _style(new)
    # Styles differ only in how they write lists and objects, except that two put a sign before every value.
    may_hold_several = not (was or now) or was & now & {"array", "object"}
    if before != after and (may_hold_several or {before.split()[0], after.split()[0]} & {"label", "matrix"}):
        places = ([node[key] for key in ("style", "explode", "collectionFormat")] for node in (old, new))
        yield edited(use, f"style {before} → {after}", *places, narrows=True, widens=True)
    for keyword in "allowReserved", "allowEmptyValue":
        if old[keyword].is_true and not new[keyword].is_true:
            yield edited(use, f"{keyword} true → false", [old[keyword]], [new[keyword]], narrows=True, widens=False)
    # An object may be written as JSON, in which 1 and "1" differ.
    is_json = bool(new["content"] or new_schema.all("properties"))
    if was and now == {"array"} and not was & {"array", "object"} and after == "form exploded":
        # `?tag=a` is as good a list as `?tag=a&tag=b`.
        yield Finding("changed", False, "now takes a list as", "", old_schema.all("type"), new_schema.all("type"))
        new_schema = merged(*new_schema.all("items"))
    yield Pair("", old_schema, new_schema, use._replace(as_text=not is_json))


def _schemas(parameter: Node) -> list[Node]:
    """In OpenAPI 2, a parameter holds the keywords of a schema itself."""
    return [media.schema for media in operations.content_of(parameter).values()] or [parameter["schema"] or parameter]


def _style(node: Node) -> str:
    """Return how a list is written, in the terms of OpenAPI 3."""
    default = "form" if node["in"].text in ("query", "cookie", "formData") else "simple"
    if node["type"]:
        styles = {"multi": "form exploded", "ssv": "spaceDelimited", "pipes": "pipeDelimited", "tsv": "tabDelimited"}
        return styles.get(node["collectionFormat"].text, default)
    style = node["style"].text.strip() or default
    is_exploded = node["explode"].is_true if node["explode"] else style == "form"
    return f"{style} exploded" if is_exploded else style


def _request_body(old: Operation, new: Operation) -> Placed:
    was, now = operations.request_body(old), operations.request_body(new)
    if unread := _in_other_files(was.element, now.element):
        yield from _at(Place(), opaque("$ref", *unread))
        return
    use = Use(sent=not old.is_webhook)
    if (old_form := operations.form(old)) and (new_form := operations.form(new)):
        yield from _content(old_form, new_form, "", use)
    yield from _at(Place(), _presence(was.element, now.element, use))
    if was.element and now.element:
        yield from _content(was.content, now.content, "", use)


def _responses(old: Operation, new: Operation) -> Placed:
    before, after = operations.responses(old), operations.responses(new)
    use = Use(sent=old.is_webhook)
    for status in before | after:
        place = Place(f"status {status}")
        if status not in after:
            yield place, Finding("removed", status[:1] == "2", f"no longer {use.verb}", old=[before[status].element])
        elif status not in before:
            yield place, Finding("added", False, f"now {use.verb}", new=[after[status].element])
        elif unread := _in_other_files(before[status].element, after[status].element):
            yield from _at(place, opaque("$ref", *unread))
        else:
            yield from _headers(before[status].element, after[status].element, status, use)
            yield from _content(before[status].content, after[status].content, status, use)


def _in_other_files(old: Node, new: Node) -> list[list[Node]]:
    """Return the references of both versions if either leads nowhere, and else nothing."""
    was, now = old.resolved()["$ref"], new.resolved()["$ref"]
    return [[was], [now]] if was or now else []


def _headers(old: Node, new: Node, status: str, use: Use) -> Placed:
    before, after = operations.headers(old), operations.headers(new)
    for key in before | after:
        was, now = before.get(key, Parameter()), after.get(key, Parameter())
        yield from _at(Place(now.title or was.title, status), _parameter(was, now, use))


def _content(old: dict[str, Media], new: dict[str, Media], status: str, use: Use) -> Placed:
    pairs, gone, come = paired(old, new, str, media_type, _syntax)
    for name in list(gone):
        # A range such as image/* stands for every type in it.
        if others := [other for other in new if _is_range_of(other, name) or _is_range_of(name, other)]:
            gone.remove(name)
            pairs.append((name, others[0]))
    for name in gone:
        yield Place(name, status), Finding("removed", True, f"no longer {use.verb}", old=[old[name].node])
    for name in come:
        if all(name != other for _, other in pairs):
            yield Place(name, status), Finding("added", False, f"now {use.verb}", new=[new[name].node])
    for was, now in pairs:
        if was != now:
            yield Place(now, status), _retyped(was, now, old[was], new[now], use)
        for keyword in "encoding", "itemSchema", "itemEncoding", "prefixEncoding", "$ref":
            yield from _at(Place(now, status), opaque(keyword, [old[was].node[keyword]], [new[now].node[keyword]]))
        as_text = not any(sign in media_type(now) for sign in ("json", "*", "yaml"))
        schemas = merged(old[was].schema), merged(new[now].schema)
        yield Place("", status), Pair("", *schemas, use._replace(as_text=as_text))


def _retyped(was: str, now: str, old: Media, new: Media, use: Use) -> Finding:
    breaking = use.breaks(narrows=not _includes(now, was), widens=not _includes(was, now))
    # Where the schemas are alike, the new name is all there is to tell. Otherwise the fields follow.
    told = ([old.node], [new.node]) if old.node.fields() == new.node.fields() or old.node.elements() else ([], [])
    return Finding("changed", breaking, f"now {use.verb}", f"in place of {was}", *told)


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
