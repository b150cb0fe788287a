"""The types of the API: the exported ones, and the hidden ones that an exported name hands out."""

from collections.abc import Iterator, Mapping

from turbo.convert.go import comments, layout, wellknown
from turbo.convert.go.aliases import Target, internal_target
from turbo.convert.go.comparable import Comparability
from turbo.convert.go.entries import Entry, Type, entry
from turbo.convert.go.meaning import Meanings, inside
from turbo.convert.go.members import Member, local_name, members, receiver, underlying
from turbo.convert.go.scope import Place, base_name
from turbo.convert.go.syntax import field, names, parts, without_parentheses
from turbo.model.declarations import Declaration, is_exported

_KEYWORDS = {"struct_type": "struct", "interface_type": "interface"}


def api_types(meanings: Meanings, internal: Mapping[str, Meanings]) -> list[Type]:
    """Return the exported types, and the hidden ones that the API hands out.

    Call this last, since it follows the hidden types that everything spelled so far has mentioned.
    """
    found: dict[str, Type] = {}
    methods: dict[str, set[str]] = {}
    comparability = Comparability(meanings)
    meanings.types_used.update(filter(is_exported, meanings.scope.types))
    while waiting := meanings.types_used - found.keys():
        for name in waiting:
            is_alias = meanings.scope.types[name].node.type == "type_alias"
            listed = [] if is_alias else members(name, meanings)
            found[name] = _type(name, listed, meanings, comparability)
            if target := internal_target(name, meanings, internal):
                listed = [member._replace(inherited=False) for member in members(target.name, target.meanings)]
                found[name] = _opened(found[name], target, listed, meanings)
            methods[name] = {member.name for member in listed if member.node.type.startswith("method")}
    sealed = sorted(name for name in found if "sealed" in found[name].entry.declaration.traits and is_exported(name))
    return [
        _implementing(found[name], [other for other in sealed if other != name and methods[other] <= methods[name]])
        for name in sorted(found)
    ]


def _type(name: str, listed: list[Member], meanings: Meanings, comparability: Comparability) -> Type:
    source = meanings.scope.types[name]
    declared, place = without_parentheses(field(source.node, "type")), inside(source)
    head = f"type {name}{layout.written(source.type_parameters) if source.type_parameters else ''}"
    meaning = meanings.constraints(source, place)
    doc = comments.read(source.above)
    if source.node.type == "type_alias":
        written, meaning = f"{head} = {layout.written(declared)}", meaning + meanings.of(declared, place)
        return Type(entry(Declaration("type", name, "", written, meaning, traits=("alias",)), doc), [], [], [])
    node, within, way = underlying(name, (), meanings)
    keyword = _KEYWORDS.get(node.type)
    # A hidden base is no part of the API: `type A b` is shown as what b is.
    shown = declared if any(map(is_exported, way[1:])) else node
    written = (
        f"{head} {_KEYWORDS.get(shown.type) or layout.written(shown) + _bound(within if shown is node else place)}"
    )
    traits, remarks = [], []
    if keyword == "interface" and any(m.node.type == "method_elem" and not is_exported(m.name) for m in listed):
        traits, remarks = ["sealed"], ["Has unexported methods."]
    elif keyword == "struct" and (verdict := comparability.of(node, within)):
        traits = [verdict]
        if verdict == "incomparable":
            remarks = ["Cannot be compared with ==."]
    entries = [(member, found) for member in listed for found in _member(name, member, keyword or "", meanings)]
    inner = [found for member, found in entries if not _is_method_of(member, keyword)]
    if keyword == "interface":
        inner += map(Entry, wellknown.methods_embedded(name, [found.declaration for found in inner]))
        inner.sort(key=lambda found: (found.declaration.kind, found.declaration.name))
    methods = sorted(
        (found for member, found in entries if _is_method_of(member, keyword)), key=lambda e: e.declaration
    )
    meaning += keyword or meanings.of(node, within)
    own = entry(Declaration("type", name, "", written, meaning, traits=tuple(traits)), doc)
    return Type(own, inner, methods, remarks)


def _opened(alias: Type, target: Target, listed: list[Member], meanings: Meanings) -> Type:
    """Return the alias with the members of its internal type, to be compared as if that were declared here."""
    defined = _type(target.name, listed, target.meanings, Comparability(target.meanings))
    meanings.imports_used |= target.meanings.imports_used
    own, theirs = alias.entry.declaration, defined.entry.declaration
    source = meanings.scope.types[own.name]
    arguments = f"[{', '.join(target.arguments)}]" if target.arguments else ""
    meaning = meanings.constraints(source, inside(source)) + arguments + theirs.meaning

    def owned(entries: list[Entry]) -> list[Entry]:
        return [found._replace(declaration=found.declaration._replace(owner=own.name)) for found in entries]

    return Type(
        alias.entry._replace(declaration=own._replace(meaning=meaning, traits=theirs.traits)),
        owned(defined.inner),
        owned(defined.methods),
        defined.remarks,
        f"// In {target.path}:\n{theirs.written}",
    )


def _is_method_of(member: Member, keyword: str | None) -> bool:
    return keyword != "interface" and member.node.type.startswith("method")


def _member(owner: str, member: Member, keyword: str, meanings: Meanings) -> Iterator[Entry]:
    node, name = member.node, member.name
    traits = ("pointer",) * member.pointer + ("inherited",) * member.inherited
    if node.type == "type_elem":
        local = local_name(parts(node)[0], member.place, meanings) if len(parts(node)) == 1 else ""
        is_flattened = local and underlying(local, (), meanings)[0].type == "interface_type"
        if keyword != "interface" or (is_flattened and not is_exported(local)):
            return
        kind, written, meaning = "embedded", layout.written(node), meanings.of(node, member.place)
        name = meaning
        if is_flattened or meaning in wellknown.INTERFACES:  # its methods speak for it
            traits += ("flattened",)
    elif not is_exported(name):
        return
    elif node.type == "field_declaration":
        declared = field(node, "type")
        written = f"{f'{name} ' if names(node) else layout.star(node)}{layout.written(declared)}{layout.tag(node)}"
        kind, meaning = "field", layout.star(node) + meanings.of(declared, member.place)
    else:
        generic = member.source.type_parameters if member.source else None
        written = f"{name}{layout.written(generic) if generic else ''}{layout.signature(node)}"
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


def _implementing(found: Type, interfaces: list[str]) -> Type:
    """Return the type with a remark on the interfaces that it implements.

    Only a hidden method can make or break these, so nothing else on the page would tell.
    """
    if not interfaces:
        return found
    declaration = found.entry.declaration
    traits = (*declaration.traits, *(f"implements:{name}" for name in interfaces))
    return found._replace(
        entry=found.entry._replace(declaration=declaration._replace(traits=traits)),
        remarks=[*found.remarks, f"Has the methods of {', '.join(interfaces)}."],
    )
