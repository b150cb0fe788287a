"""The exported constants and variables, name by name."""

import re
from collections.abc import Iterator
from functools import cache

from tree_sitter import Node

from turbo.convert.go import comments, layout, literals
from turbo.convert.go.constants import BASIC
from turbo.convert.go.entries import Entry, entry
from turbo.convert.go.meaning import Meanings
from turbo.convert.go.scope import Group, Place, Value
from turbo.convert.go.syntax import field, parts, text, without_parentheses
from turbo.model.declarations import Declaration, is_exported

_DEFAULT_TYPES = {"untyped rune": "int32", "untyped float": "float64", "untyped complex": "complex128"}
_MAKE_ERRORS = ("errors.New", "errors.Join", "fmt.Errorf")


def exported_values(meanings: Meanings) -> Iterator[Entry]:
    scope = meanings.scope
    shared = cache(_shared_comment)
    for values, declare in ((scope.constants, _constant), (scope.variables, _variable)):
        for name, value in values.items():
            if is_exported(name):
                declaration, kind = declare(name, value, meanings)
                found = entry(declaration, comments.read(value.above), comments.read(value.beside), shared(value.group))
                is_grouped = value.group.counts or shared(value.group)
                yield found._replace(home=kind.lstrip("*"), group=value.group if is_grouped else None)


def hidden_lengths(meanings: Meanings) -> Iterator[Entry]:
    """Yield the hidden constants that size an array in the API. Without them, `[size]byte` could change unseen."""
    for name in sorted(meanings.constants_used):
        if not is_exported(name):
            yield Entry(_constant(name, meanings.scope.constants[name], meanings)[0])


def _shared_comment(group: Group) -> str:
    blocks = comments.read(group.above)
    return literals.digest(str(blocks)) if blocks else ""


def _constant(name: str, value: Value, meanings: Meanings) -> tuple[Declaration, str]:
    constant = meanings.constants.named(name)
    result = literals.shortened(constant.spelling)
    kind, expression = layout.written(value.type), layout.written(value.expression)
    code = literals.shortened(expression) or result
    if value.expression and not value.expression.type.endswith("_literal"):
        mentioned = layout.mentioned(expression)
        local = mentioned & meanings.scope.constants.keys()
        # The page must change whenever the value does, and not when a hidden constant is renamed.
        if "iota" in mentioned or not all(map(is_exported, local)):
            code = result
            kind = kind or ("" if constant.type.startswith("untyped") else constant.type)
            code += ".0" if constant.type == "untyped float" and code.lstrip("-").isdigit() else ""
    written = f"{name} {kind} = {code}" if kind else f"{name} = {code}"
    return Declaration("const", name, "", written, f"{constant.type} = {result}"), constant.type


def _variable(name: str, value: Value, meanings: Meanings) -> tuple[Declaration, str]:
    scope = meanings.scope
    kind, expression = _variable_type(value, meanings, {name}), layout.written(value.expression)
    hidden = (word for word in layout.mentioned(expression) if not is_exported(word))
    declared = (scope.functions, scope.variables, scope.constants, scope.types)
    is_private = any(word in names for word in hidden for names in declared)
    written = f"{name} {layout.written(value.type)}".rstrip()
    if expression and not (kind and (is_private or value.result is not None)):
        written += f" = {literals.shortened(expression)}"
    elif kind and not value.type:
        written += f" {_as_go(kind)}"
    return Declaration("var", name, "", written, kind), kind if value.type else ""


def _as_go(meaning: str) -> str:
    return re.sub(r"\)\(([^(),]*)\)", lambda result: f") {result[1]}".rstrip(), meaning)


def _variable_type(value: Value, meanings: Meanings, seen: set[str]) -> str:
    """Return a variable's type, or "" where only a type checker could tell."""
    if value.type:
        return meanings.of(value.type, value.place)
    if value.expression and value.expression.type == "call_expression":
        types = _call_types(value.expression, value.place, meanings)
        return "".join(types[value.result or 0 :][:1])
    return _type_of(value.expression, value.place, meanings, seen) if value.expression and not value.result else ""


def _type_of(node: Node, place: Place, meanings: Meanings, seen: set[str]) -> str:
    node = without_parentheses(node)
    scope = meanings.scope
    match node.type:
        case "composite_literal" | "type_conversion_expression" | "type_assertion_expression":
            declared = field(node, "type")
            return "" if declared.type == "implicit_length_array_type" else meanings.of(declared, place)
        case "func_literal":
            return meanings.of(node, place)
        case "call_expression":
            return "".join(_call_types(node, place, meanings)[:1])
        case "unary_expression" if field(node, "operator").type == "&":
            target = _type_of(field(node, "operand"), place, meanings, seen)
            return target and f"*{target}"
        case "identifier" if (name := text(node)) in scope.variables and name not in seen:
            return _variable_type(scope.variables[name], meanings, seen | {name})
        case "identifier" if function := scope.functions.get(text(node)):
            return "func" + meanings.signature(function.node, function.place)
    kind = meanings.constants.evaluate(node, place).type
    return _DEFAULT_TYPES.get(kind, kind.removeprefix("untyped "))


def _call_types(call: Node, place: Place, meanings: Meanings) -> list[str]:
    function, arguments = without_parentheses(field(call, "function")), parts(field(call, "arguments"))
    name = layout.written(function)
    source = meanings.scope.functions.get(name)
    if source:
        return [] if source.type_parameters else meanings.results(source.node, source.place)
    if function.type == "func_literal":
        return meanings.results(function, place)
    if name in _MAKE_ERRORS:
        return ["error"]
    if text(function) in ("new", "make") and arguments:
        return [("*" if name == "new" else "") + meanings.of(arguments[0], place)]
    if name.lstrip("*") in meanings.scope.types or BASIC.fullmatch(name):
        return ["*" + meanings.of(parts(function)[0], place) if name[0] == "*" else meanings.of(function, place)]
    return []
