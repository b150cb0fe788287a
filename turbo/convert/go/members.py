"""The fields and methods of a type, with those that it gets from the package's other types by embedding."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from turbo.convert.go import layout
from turbo.convert.go.comments import commented
from turbo.convert.go.constants import BASIC
from turbo.convert.go.meaning import Meanings, inside
from turbo.convert.go.scope import Place, Source, base_name
from turbo.convert.go.syntax import field, names, parts, text, without_parentheses
from turbo.convert.go.wellknown import COMPARABLE
from turbo.model.declarations import is_exported

_REFERENCES = ("pointer_type", "channel_type", "interface_type")


class Member(NamedTuple):
    name: str
    node: Node  # a field_declaration, method_declaration, method_elem or type_elem
    place: Place
    above: Sequence[Node] = ()
    beside: Sequence[Node] = ()
    source: Source | None = None  # of a method with a receiver
    pointer: bool = False  # only the pointer type has this method
    inherited: bool = False  # it comes through an exported type, and is shown there
    depth: int = 0


class _Holder(NamedTuple):
    name: str
    arguments: Sequence[str] = ()
    by_pointer: bool = False
    inherited: bool = False


def local_name(node: Node, place: Place, meanings: Meanings) -> str:
    """Return the name of the package's own type that the node stands for, if any."""
    node = without_parentheses(node)
    name = text(field(node, "type") if node.type == "generic_type" else node)
    return name if name in meanings.scope.types and name not in place.parameters else ""


def underlying(name: str, arguments: Sequence[str], meanings: Meanings) -> tuple[Node, Place, list[str]]:
    """Follow `type A B` to the type that is spelled out. Also gives the names on the way."""
    way = []
    while True:
        way.append(name)
        source = meanings.scope.types[name]
        node, place = source.declared, inside(source, arguments)
        name = local_name(node, place, meanings)
        if not name or name in way:
            return node, place, way
        arguments = meanings.arguments(node, place)


def members(name: str, meanings: Meanings) -> list[Member]:
    """Return a type's fields and methods, with those of the types that it embeds.

    By Go's rule for selectors, the shallowest name wins, and two at the same depth hide each other.
    """
    is_interface = underlying(name, (), meanings)[0].type == "interface_type"  # it may get one method twice
    found: dict[str, Member | None] = {}
    level, seen, depth = [_Holder(name)], {name}, 0
    while level:
        offered = [(holder, member) for holder in level for member in _own(holder, meanings)]
        counts = Counter(member.name for _, member in offered)
        level = []
        reached: Counter[str] = Counter()
        for holder, member in offered:
            is_clear = counts[member.name] == 1 or is_interface
            found.setdefault(member.name, member._replace(depth=depth) if is_clear else None)
            inner = _embedded(holder, member, meanings)
            if inner and inner.name not in seen and reached[inner.name] < 2:  # twice is enough to hide its names
                reached[inner.name] += 1
                level.append(inner)
        seen.update(reached)
        depth += 1
    return [member for member in found.values() if member]


def embedded_interface(member: Member, meanings: Meanings) -> str:
    """Return the name of the package's own interface that a member of an interface embeds, if it does."""
    terms = parts(member.node) if member.node.type == "type_elem" else []
    name = local_name(terms[0], member.place, meanings) if len(terms) == 1 else ""
    return name if name and underlying(name, (), meanings)[0].type == "interface_type" else ""


def comparability(struct: Node, place: Place, meanings: Meanings) -> str:
    """Return "comparable" or "incomparable" for whether == works on a struct, or "" where another package decides."""
    verdict, seen = "comparable", set()
    held = [(struct, place)]  # what it holds by value, even in hidden fields
    while held:
        node, place = held.pop()
        node = without_parentheses(node)
        if name := local_name(node, place, meanings):
            if name not in seen:
                seen.add(name)
                source = meanings.scope.types[name]
                held.append((source.declared, inside(source)))
        elif node.type in ("slice_type", "map_type", "function_type"):
            return "incomparable"
        elif node.type == "array_type":
            held.append((field(node, "element"), place))
        elif node.type == "struct_type":
            held += [(field(member, "type"), place) for member in parts(parts(node)[0]) if not layout.star(member)]
        elif node.type not in _REFERENCES and not BASIC.fullmatch(text(node)) and text(node) not in COMPARABLE:
            verdict = ""
    return verdict


def receiver(method: Node) -> Node:
    return parts(field(method, "receiver"))[0]


def _own(holder: _Holder, meanings: Meanings) -> Iterator[Member]:
    scope = meanings.scope
    node, place, way = underlying(holder.name, holder.arguments, meanings)
    elsewhere = holder.inherited or any(map(is_exported, way[1:]))
    if node.type == "struct_type":
        for member, above, beside in commented(parts(node)[0].named_children):
            for name in names(member) or [base_name(field(member, "type"))]:
                yield Member(name, member, place, above, beside, inherited=elsewhere)
    elif node.type == "interface_type":
        for member, above, beside in commented(node.named_children):
            name = text(field(member, "name")) if member.type == "method_elem" else " ".join(text(member).split())
            yield Member(name, member, place, above, beside, inherited=elsewhere)
    for owner in way:
        for name, source in scope.methods.get(owner, {}).items():
            declared = without_parentheses(field(receiver(source.node), "type"))
            is_pointer = declared.type == "pointer_type"
            listed = (parts(declared)[0] if is_pointer else declared).child_by_field_name("type_arguments")
            within = inside(source, holder.arguments, [text(part) for part in parts(listed)] if listed else ())
            pointer = is_pointer and not holder.by_pointer
            yield Member(name, source.node, within, source.above, (), source, pointer, holder.inherited)
        if not scope.types[owner].is_alias:  # a defined type does not get the methods of its base
            break


def _embedded(holder: _Holder, member: Member, meanings: Meanings) -> _Holder | None:
    if name := embedded_interface(member, meanings):
        node = parts(member.node)[0]
    elif member.node.type == "field_declaration" and not member.node.child_by_field_name("name"):
        node = field(member.node, "type")
        name = local_name(node, member.place, meanings)
    if not name:
        return None
    by_pointer = holder.by_pointer or bool(layout.star(member.node))
    return _Holder(name, meanings.arguments(node, member.place), by_pointer, member.inherited or is_exported(name))
