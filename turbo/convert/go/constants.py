"""The values of constants, as far as the package's own files tell them."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from tree_sitter import Node

from turbo.convert.go import layout, literals
from turbo.convert.go.literals import Literal
from turbo.convert.go.scope import Place, Scope
from turbo.convert.go.syntax import field, parts, text, without_parentheses

BASIC = re.compile(r"bool|string|byte|rune|uintptr|u?int(?:8|16|32|64)?|float(?:32|64)|complex(?:64|128)")

# Of two untyped operands, the kind that is later in this list wins.
_UNTYPED = ["untyped int", "untyped rune", "untyped float", "untyped complex"]
_UNSIGNED_BITS = {"byte": 8, "uint8": 8, "uint16": 16, "uint32": 32, "uint64": 64, "uint": 64, "uintptr": 64}


class Constant(NamedTuple):
    type: str  # empty when only another package could tell
    value: Literal | None
    formula: str = ""  # stands for a value that is not known, with the known parts filled in

    @property
    def spelling(self) -> str:
        return self.formula if self.value is None else literals.spelled(self.value)


class Constants:
    def __init__(self, scope: Scope, meaning: Callable[[Node, Place], str]) -> None:
        self._scope = scope
        self._meaning = meaning
        self._known: dict[str, Constant] = {}

    def named(self, name: str) -> Constant:
        if name not in self._known:
            self._known[name] = found = Constant("", None, name)  # ends a cycle
            declared = self._scope.constants[name]
            if declared.expression:
                found = self.evaluate(declared.expression, declared.place)
            if declared.type:
                found = self._converted(found, self._meaning(declared.type, declared.place))
            self._known[name] = found
        return self._known[name]

    def evaluate(self, node: Node, place: Place) -> Constant:
        node = without_parentheses(node)
        match node.type:
            case "int_literal" | "float_literal":
                kind = node.type.removesuffix("_literal")
                return Constant(f"untyped {kind}", literals.number(text(node)), text(node))
            case "imaginary_literal":
                return Constant("untyped complex", None, layout.written(node))
            case "rune_literal":
                return Constant("untyped rune", literals.rune(text(node)))
            case "interpreted_string_literal" | "raw_string_literal":
                return Constant("untyped string", literals.string(text(node)))
            case "true" | "false":
                return Constant("untyped bool", node.type == "true")
            case "iota":
                return Constant("untyped int", place.iota, "iota")
            case "identifier" if text(node) in self._scope.constants:
                return self.named(text(node))
            case "selector_expression":
                return Constant("", None, self._meaning(node, place))
            case "unary_expression":
                return self._unary(field(node, "operator").type, self.evaluate(field(node, "operand"), place))
            case "binary_expression":
                first, rest = layout.operands(node)
                result = self.evaluate(first, place)
                for sign, operand in rest:
                    result = self._binary(result, sign, self.evaluate(operand, place))
                return result
            case "call_expression" if len(arguments := parts(field(node, "arguments"))) == 1:
                function = without_parentheses(field(node, "function"))
                return self._call(function, self.evaluate(arguments[0], place), place)
        return Constant("", None, layout.written(node))

    def _call(self, function: Node, argument: Constant, place: Place) -> Constant:
        name = layout.written(function)
        if name == "len" and isinstance(argument.value, bytes):
            return Constant("int", len(argument.value))
        is_foreign_type = function.type == "selector_expression" and not name.startswith("unsafe.")
        if name in self._scope.types or BASIC.fullmatch(name) or (is_foreign_type and argument.value is not None):
            return self._converted(argument, self._meaning(function, place))
        return Constant("", None, literals.shortened(f"{name}({argument.spelling})"))

    def _converted(self, constant: Constant, target: str) -> Constant:
        value, basic = constant.value, self._underlying(target)
        if isinstance(value, Fraction) and not basic.startswith("float") and value.denominator == 1:
            value = int(value)
        elif isinstance(value, int) and basic.startswith("float"):
            value = Fraction(value)
        elif isinstance(value, int) and basic == "string":
            value = chr(value if 0 <= value <= 0x10FFFF else 0xFFFD).encode(errors="replace")
        return Constant(target, value, constant.formula)

    def _unary(self, sign: str, operand: Constant) -> Constant:
        value = operand.value
        if isinstance(value, bool) and sign == "!":
            return Constant(operand.type, not value)
        if isinstance(value, int | Fraction) and sign in "+-":
            return Constant(operand.type, -value if sign == "-" else value)
        if isinstance(value, int) and sign == "^":
            basic = self._underlying(operand.type)
            if basic in _UNSIGNED_BITS:
                return Constant(operand.type, value ^ (1 << _UNSIGNED_BITS[basic]) - 1)
            if basic.startswith(("int", "rune", "untyped")):
                return Constant(operand.type, ~value)
        return Constant(operand.type if sign in "+-^!" else "", None, sign + _operand(operand))

    def _binary(self, left: Constant, sign: str, right: Constant) -> Constant:
        if sign in ("==", "!=", "<", "<=", ">", ">="):
            kind = "untyped bool"
        elif sign in ("<<", ">>"):
            kind = "untyped int" if left.type == "untyped float" else left.type
        else:
            kind = max(left.type, right.type, key=_rank)
            if BASIC.fullmatch(self._underlying(kind)):
                left, right = self._converted(left, kind), self._converted(right, kind)
        value = literals.calculate(left.value, sign, right.value)
        if value is None:
            return Constant(kind, None, literals.shortened(f"{_operand(left)} {sign} {_operand(right)}"))
        return Constant(kind, value)

    def _underlying(self, name: str) -> str:
        seen = set()
        while name in self._scope.types and name not in seen:
            seen.add(name)
            name = text(self._scope.types[name].declared)
        return name


def _rank(kind: str) -> int:
    """Return an operand's rank, of which the higher gives the result its type.

    A typed operand leads, then one that may be typed, and then the wider untyped one.
    """
    if kind.startswith("untyped"):
        return _UNTYPED.index(kind) if kind in _UNTYPED else 0
    return len(_UNTYPED) + bool(kind)


def _operand(constant: Constant) -> str:
    return f"({constant.formula})" if constant.value is None and " " in constant.formula else constant.spelling
