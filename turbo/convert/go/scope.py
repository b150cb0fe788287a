"""Everything that a package declares, exported or not, whichever file holds it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from tree_sitter import Node

from turbo.convert.go import syntax
from turbo.convert.go.comments import commented
from turbo.convert.go.syntax import field, names, parts, text, without_parentheses
from turbo.syntax.gomod import likely_names


class Place(NamedTuple):
    """What names mean where a declaration stands."""

    imports: Mapping[str, str]  # the name of a package in this file → its import path
    parameters: Mapping[str, str] = {}  # a type parameter → what stands for it in a meaning
    iota: int | None = None


class Source(NamedTuple):
    """A function, a method or a type."""

    node: Node
    place: Place
    above: list[Node]
    type_parameters: Node | None

    @property
    def is_alias(self) -> bool:
        return self.node.type == "type_alias"

    @property
    def declared(self) -> Node:
        """The B of `type A B`."""
        return without_parentheses(field(self.node, "type"))


@dataclass(eq=False)
class Group:
    """One `const` or `var` declaration, with or without parentheses."""

    above: list[Node]
    counts: bool = False  # it uses iota, so its order matters


class Value(NamedTuple):
    """One name of a group."""

    type: Node | None
    expression: Node | None
    place: Place
    above: list[Node]
    beside: list[Node]
    group: Group
    result: int | None = None  # which result of the expression it is, as in `var A, B = f()`


class Scope:
    def __init__(self, files: Mapping[str, str]) -> None:
        self.name = ""
        self.comments: list[list[Node]] = []
        self.constants: dict[str, Value] = {}
        self.variables: dict[str, Value] = {}
        self.functions: dict[str, Source] = {}
        self.types: dict[str, Source] = {}
        self.methods: dict[str, dict[str, Source]] = defaultdict(dict)
        for name, source in files.items():
            self._add_file(syntax.parse(source, name))

    def _add_file(self, nodes: list[Node]) -> None:
        imports: dict[str, str] = {}
        place = Place(imports)
        generic = None
        for node, above, beside in commented(nodes):
            match node.type:
                case "function_declaration":
                    name = text(field(node, "name"))
                    source = Source(node, place, above, node.child_by_field_name("type_parameters"))
                    if name == syntax.TYPE_PARAMETERS_OF_NEXT:
                        generic = source
                    else:
                        self.functions[name] = source
                case "method_declaration":
                    source = generic._replace(node=node) if generic else Source(node, place, above, None)
                    generic = None
                    for receiver in parts(field(node, "receiver"))[:1]:
                        self.methods[base_name(field(receiver, "type"))][text(field(node, "name"))] = source
                case "type_declaration":
                    for spec, own, after in commented(node.named_children):
                        parameters = spec.child_by_field_name("type_parameters")
                        source = Source(spec, place, own or above or after or beside, parameters)
                        self.types[text(field(spec, "name"))] = source
                case "const_declaration":
                    self.constants.update(_values(node, place, above, beside))
                case "var_declaration":
                    self.variables.update(_values(node, place, above, beside))
                case "import_declaration":
                    imports.update(_imports(node))
                case "package_clause":
                    self.name = text(parts(node)[0])
                    self.comments.append(above)


def base_name(node: Node) -> str:
    """Return the T of `*T[K]` or `pkg.T`."""
    while node.type in ("pointer_type", "parenthesized_type", "generic_type"):
        node = parts(node)[0]
    return text(field(node, "name") if node.type == "qualified_type" else node)


def _specs(declaration: Node) -> list[Node]:
    children = declaration.named_children
    return next((child.named_children for child in children if child.type.endswith("_spec_list")), children)


def _values(declaration: Node, place: Place, above: list[Node], beside: list[Node]) -> Iterator[tuple[str, Value]]:
    is_constant = declaration.type == "const_declaration"
    specs = list(commented(_specs(declaration)))
    if len(specs) == 1 and not specs[0][1]:
        specs, above = [(specs[0][0], above, specs[0][2] or beside)], []
    group = Group(above)
    declared, expressions = None, []
    for iota, (spec, own, after) in enumerate(specs):
        given = spec.child_by_field_name("value")
        if given or not is_constant:  # a constant without a value repeats the line before it
            declared, expressions = spec.child_by_field_name("type"), parts(given) if given else []
        group.counts |= bool(is_constant and given and _uses_iota(given))
        here = Place(place.imports, iota=iota) if is_constant else place
        listed = names(spec)
        for index, name in enumerate(listed):
            if len(expressions) == 1 < len(listed):
                yield name, Value(declared, expressions[0], here, own, after, group, index)
            else:
                expression = expressions[index] if index < len(expressions) else None
                yield name, Value(declared, expression, here, own, after, group)


def _uses_iota(node: Node) -> bool:
    return node.type == "iota" or (b"iota" in (node.text or b"") and any(map(_uses_iota, node.named_children)))


def _imports(declaration: Node) -> Iterator[tuple[str, str]]:
    for spec in _specs(declaration):
        if spec.type == "import_spec":
            path = text(field(spec, "path"))[1:-1]
            yield from ((name, path) for name in names(spec) or likely_names(path))
