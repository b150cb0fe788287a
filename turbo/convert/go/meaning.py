"""Types spelled so that identical ones read the same: without parameter names, aliases or import names."""

from collections.abc import Sequence

from tree_sitter import Node

from turbo.convert.go import layout, literals
from turbo.convert.go.constants import Constants
from turbo.convert.go.scope import Place, Scope, Source, base_name
from turbo.convert.go.syntax import field, names, parts, text, without_parentheses

_PREDECLARED_ALIASES = {"byte": "uint8", "rune": "int32", "any": "interface{}"}


class Meanings:
    """Also notes which of the package's types and constants, and which other packages, the spelled types mention."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.constants = Constants(scope, self.of)
        self.types_used: set[str] = set()
        self.constants_used: set[str] = set()
        self.imports_used: set[str] = set()
        self._aliases: dict[tuple[str, ...], str] = {}

    def of(self, node: Node, place: Place) -> str:
        match node.type:
            case "type_identifier" | "identifier":
                return self._named(text(node), (), place)
            case "pointer_type":
                return "*" + self.of(parts(node)[0], place)
            case "slice_type":
                return "[]" + self.of(field(node, "element"), place)
            case "qualified_type" | "selector_expression":
                package, name = map(layout.written, parts(node))
                if package in place.imports:
                    self.imports_used.add(package := place.imports[package])
                return f"{package}.{name}"
            case "generic_type":
                base = field(node, "type")
                arguments = self.arguments(node, place)
                if base.type == "type_identifier":
                    return self._named(text(base), arguments, place)
                return f"{self.of(base, place)}[{', '.join(arguments)}]"
            case "array_type":
                length = field(node, "length")
                self.constants_used.update(layout.mentioned(layout.written(length)) & self.scope.constants.keys())
                return f"[{self.constants.evaluate(length, place).spelling}]{self.of(field(node, 'element'), place)}"
            case "map_type":
                return f"map[{self.of(field(node, 'key'), place)}]{self.of(field(node, 'value'), place)}"
            case "channel_type":
                return f"{layout.direction(node)}({self.of(field(node, 'value'), place)})"
            case "function_type" | "func_literal":
                return "func" + self.signature(node, place)
            case "method_elem":
                return text(field(node, "name")) + self.signature(node, place)
            case "negated_type":
                return "~" + self.of(parts(node)[0], place)
            case "type_elem" | "type_constraint" | "parenthesized_type" | "parenthesized_expression":
                return " | ".join(sorted(self.of(term, place) for term in parts(node)))
            case "interface_type":
                return f"interface{{{'; '.join(sorted(self.of(member, place) for member in parts(node)))}}}"
            case "struct_type":
                return f"struct{{{'; '.join(self._field(member, place) for member in parts(parts(node)[0]))}}}"
        return layout.written(node)

    def signature(self, function: Node, place: Place) -> str:
        parameters = ", ".join(self._listed(field(function, "parameters"), place))
        return f"({parameters})({', '.join(self.results(function, place))})"

    def results(self, function: Node, place: Place) -> list[str]:
        result = function.child_by_field_name("result")
        if not result:
            return []
        return self._listed(result, place) if result.type == "parameter_list" else [self.of(result, place)]

    def arguments(self, node: Node, place: Place) -> list[str]:
        """Return the type arguments of `T[K, V]`."""
        found = without_parentheses(node).child_by_field_name("type_arguments")
        return [self.of(argument, place) for argument in parts(found)] if found else []

    def constraints(self, source: Source, place: Place) -> str:
        if not source.type_parameters:
            return ""
        listed = []
        for parameter in parts(source.type_parameters):
            terms = parts(field(parameter, "type"))
            # In a constraint, `interface{ ~int }` is the long form of `~int`.
            if terms[0].type == "interface_type" and [part.type for part in parts(terms[0])] == ["type_elem"]:
                terms = parts(parts(terms[0])[0]) + terms[1:]
            listed += [" | ".join(sorted(self.of(term, place) for term in terms))] * len(names(parameter))
        return f"[{', '.join(listed)}]"

    def _named(self, name: str, arguments: Sequence[str], place: Place) -> str:
        if name in place.parameters:
            return place.parameters[name]
        source = self.scope.types.get(name)
        if source:
            self.types_used.add(name)
        else:
            name = _PREDECLARED_ALIASES.get(name, name)
        if source and source.is_alias:
            key = (name, *arguments)
            if key not in self._aliases:
                self._aliases[key] = name  # ends a cycle
                self._aliases[key] = literals.shortened(self.of(source.declared, inside(source, arguments)))
            return self._aliases[key]
        return f"{name}[{', '.join(arguments)}]" if arguments else name

    def _listed(self, parameters: Node, place: Place) -> list[str]:
        types = []
        for parameter in parts(parameters):
            dots = "..." if parameter.type == "variadic_parameter_declaration" else ""
            count = len(names(parameter)) if parameter.named_child_count > 2 else 1
            types += [dots + self.of(field(parameter, "type"), place)] * (count or 1)
        return types

    def _field(self, member: Node, place: Place) -> str:
        declared = field(member, "type")
        listed = names(member) or [f"embedded {layout.star(member)}{base_name(declared)}"]
        return "; ".join(f"{name} {self.of(declared, place)}{layout.tag(member)}" for name in listed)


def inside(source: Source, arguments: Sequence[str] = (), outer: Sequence[str] = ()) -> Place:
    """Return the place within a generic declaration. Type parameters stand for the arguments, or else for $0, $1, …"""
    if not source.type_parameters and not outer:
        return source.place
    own = parts(source.type_parameters) if source.type_parameters else []
    listed = [*outer, *(name for parameter in own for name in names(parameter))]
    numbered = {name: f"${index}" for index, name in enumerate(listed)}
    return Place(source.place.imports, numbered | dict(zip(listed, arguments, strict=False)))
