"""The types of the API: the exported ones, and the hidden ones that an exported name hands out."""

from collections.abc import Iterable, Iterator, Mapping

from turbo.convert.go import comments, layout, wellknown
from turbo.convert.go.entries import Entry, Type, entry
from turbo.convert.go.meaning import Meanings, inside
from turbo.convert.go.members import Member, comparability, embedded_interface, members, receiver, underlying
from turbo.convert.go.scope import Place, base_name
from turbo.convert.go.syntax import field, names, text
from turbo.model.declarations import Declaration, is_exported

_KEYWORDS = {"struct_type": "struct", "interface_type": "interface"}
_REMARKS = {"sealed": ("Has unexported methods.",), "incomparable": ("Cannot be compared with ==.",)}


def api_types(meanings: Meanings, internal: Mapping[str, Meanings]) -> list[Type]:
    """Return the exported types, and the hidden ones that the API hands out.

    Call this last, since it follows the hidden types that everything spelled so far has mentioned.
    """
    found: dict[str, Type] = {}
    meanings.types_used.update(filter(is_exported, meanings.scope.types))
    while waiting := meanings.types_used - found.keys():
        for name in waiting:
            if meanings.scope.types[name].is_alias:
                found[name] = _alias(name, meanings, internal)
            else:
                found[name] = _defined(name, members(name, meanings), meanings)
    sealed = {name: one for name, one in found.items() if "sealed" in one.entry.declaration.traits}
    return [_implementing(found[name], sealed) for name in sorted(found)]


def _defined(name: str, listed: list[Member], meanings: Meanings) -> Type:
    source = meanings.scope.types[name]
    place = inside(source)
    node, within, way = underlying(name, (), meanings)
    keyword = _KEYWORDS.get(node.type, "")
    # A hidden base is no part of the API: `type A b` is shown as what b is.
    shown, shown_at = (source.declared, place) if any(map(is_exported, way[1:])) else (node, within)
    body = _KEYWORDS.get(shown.type) or layout.written(shown) + _bound(shown_at)
    written = f"type {name}{layout.written(source.type_parameters)} {body}"
    meaning = meanings.constraints(source, place) + (keyword or meanings.of(node, within))
    method_names = frozenset(member.name for member in listed if member.node.type.startswith("method"))
    entries = [found for member in listed for found in _member(name, member, keyword, meanings)]
    if keyword == "interface":
        trait = "" if all(map(is_exported, method_names)) else "sealed"
        entries += map(Entry, wellknown.methods_embedded(name, [found.declaration for found in entries]))
        inner, methods = sorted(entries, key=_kind_and_name), []
    else:
        trait = comparability(node, within, meanings) if keyword == "struct" else ""
        inner = [found for found in entries if found.declaration.kind != "method"]
        methods = sorted((found for found in entries if found.declaration.kind == "method"), key=_kind_and_name)
    declaration = Declaration("type", name, "", written, meaning, traits=(trait,) if trait else ())
    return Type(entry(declaration, comments.read(source.above)), inner, methods, _REMARKS.get(trait, ()), method_names)


def _kind_and_name(found: Entry) -> tuple[str, str]:
    return found.declaration.kind, found.declaration.name


def _alias(name: str, meanings: Meanings, internal: Mapping[str, Meanings]) -> Type:
    """Return an alias. One of an internal type gets that type's members, since users can reach them through it."""
    source = meanings.scope.types[name]
    place, doc = inside(source), comments.read(source.above)
    written = f"type {name}{layout.written(source.type_parameters)} = {layout.written(source.declared)}"
    constraints, meaning = meanings.constraints(source, place), meanings.of(source.declared, place)
    target = _internal_target(name, meanings, internal)
    if not target:
        return Type(entry(Declaration("type", name, "", written, constraints + meaning, traits=("alias",)), doc))
    path, target_name, arguments = target
    listed = [member._replace(inherited=False) for member in members(target_name, internal[path])]
    defined = _defined(target_name, listed, internal[path])
    meanings.imports_used |= internal[path].imports_used
    theirs = defined.entry.declaration
    meaning = constraints + (f"[{', '.join(arguments)}]" if arguments else "") + theirs.meaning

    def owned(entries: Iterable[Entry]) -> list[Entry]:
        return [found._replace(declaration=found.declaration._replace(owner=name)) for found in entries]

    return defined._replace(
        entry=entry(Declaration("type", name, "", written, meaning, traits=theirs.traits), doc),
        inner=owned(defined.inner),
        methods=owned(defined.methods),
        target=f"// In {path}:\n{theirs.written}",
    )


def _internal_target(
    name: str, meanings: Meanings, internal: Mapping[str, Meanings]
) -> tuple[str, str, list[str]] | None:
    """Follow an alias, through any others, to a defined type of an internal package. Return None if it is not one.

    The result is that package's path, the type's name, and the type arguments on the way to it.
    """
    path, seen = "", set()
    arguments: list[str] = []
    while (source := meanings.scope.types.get(name)) and (path, name) not in seen:
        if not source.is_alias:
            return (path, name, arguments) if path else None
        seen.add((path, name))
        arguments += meanings.arguments(source.declared, inside(source))
        node = field(source.declared, "type") if source.declared.type == "generic_type" else source.declared
        if node.type == "qualified_type":
            path = source.place.imports.get(text(field(node, "package")), "")
            if path not in internal:
                return None
            meanings = internal[path]
        elif node.type != "type_identifier":
            return None
        name = base_name(node)
    return None


def _member(owner: str, member: Member, keyword: str, meanings: Meanings) -> Iterator[Entry]:
    node, name = member.node, member.name
    traits = ("pointer",) * member.pointer + ("inherited",) * member.inherited
    if node.type == "type_elem":
        local = embedded_interface(member, meanings)
        if keyword != "interface" or (local and not is_exported(local)):
            return
        kind, written, meaning = "embedded", layout.written(node), meanings.of(node, member.place)
        name = meaning
        if local or meaning in wellknown.INTERFACES:  # its methods speak for it
            traits += ("flattened",)
    elif not is_exported(name):
        return
    elif node.type == "field_declaration":
        declared = field(node, "type")
        written = f"{f'{name} ' if names(node) else layout.star(node)}{layout.written(declared)}{layout.tag(node)}"
        kind, meaning = "field", layout.star(node) + meanings.of(declared, member.place)
    else:
        generic = member.source.type_parameters if member.source else None
        written = f"{name}{layout.written(generic)}{layout.signature(node)}"
        if keyword != "interface":
            written = f"func ({_receiver(owner, member)}) {written}"
        constraints = meanings.constraints(member.source, member.place) if member.source else ""
        kind, meaning = "method", f"func{constraints}{meanings.signature(node, member.place)}"
    declaration = Declaration(kind, name, owner, written + _bound(member.place), meaning, "", traits)
    if member.inherited:
        yield Entry(declaration)
    else:
        yield entry(declaration, comments.read(member.above), comments.read(member.beside))


def _bound(place: Place) -> str:
    """Return a comment that says what the type parameters stand for, or "".

    What comes from a hidden generic type is written with that type's parameters.
    """
    bound = [f"{name} is {meaning}" for name, meaning in place.parameters.items() if not meaning.startswith("$")]
    return f" /* {', '.join(bound)} */" if bound else ""


def _receiver(owner: str, member: Member) -> str:
    if member.source and base_name(field(receiver(member.node), "type")) == owner:
        return layout.written(receiver(member.node))
    return ("*" if member.pointer else "") + owner


def _implementing(found: Type, sealed: Mapping[str, Type]) -> Type:
    """Return the type with a remark on the exported ones among these interfaces that it implements.

    Only a hidden method can make or break these, so nothing else on the page would tell.
    """
    declaration = found.entry.declaration
    others = (name for name in sealed if is_exported(name) and name != declaration.name)
    interfaces = sorted(name for name in others if sealed[name].method_names <= found.method_names)
    if not interfaces:
        return found
    traits = (*declaration.traits, *(f"implements:{name}" for name in interfaces))
    return found._replace(
        entry=found.entry._replace(declaration=declaration._replace(traits=traits)),
        remarks=[*found.remarks, f"Has the methods of {', '.join(interfaces)}."],
    )
