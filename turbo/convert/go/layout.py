"""Types and expressions as the page shows them: as written, but laid out in one way and on one line."""

import re

from tree_sitter import Node

from turbo.convert.go import literals
from turbo.convert.go.syntax import PLAIN_CALL, field, names, parts, text, without_parentheses

_NAME = re.compile(r""""(?:[^"\\]|\\.)*"|`[^`]*`|'(?:[^'\\]|\\.)*'|([{}]|(?<![\w.])[^\W\d]\w*)""")
_SEPARATORS = {",": ", ", "|": " | "}


def written(node: Node | None) -> str:
    if node is None:
        return ""
    match node.type:
        case "type_identifier" | "interpreted_string_literal":
            return text(node)
        case "identifier":
            return text(node).removesuffix(PLAIN_CALL)
        case "int_literal" | "float_literal" | "imaginary_literal":
            return _number(text(node))
        case "raw_string_literal":
            raw = text(node)
            return raw if raw.isprintable() else literals.quoted(literals.string(raw))
        case "parenthesized_type":
            inner = without_parentheses(node)
            return f"({written(inner)})" if text(inner).startswith("<-") else written(inner)
        case "function_type" | "func_literal":
            return f"func{signature(node)}{' {…}' if node.type == 'func_literal' else ''}"
        case "literal_value":
            return f"{{{', '.join(map(written, parts(node)))}}}"
        case "keyed_element":
            return ": ".join(map(written, parts(node)))
        case "channel_type":
            return f"{direction(node)} {written(field(node, 'value'))}"
        case "struct_type":
            return _braced("struct", [_field(member) for member in parts(parts(node)[0])])
        case "interface_type":
            return _braced("interface", sorted(map(written, parts(node))))
        case "method_elem":
            return text(field(node, "name")) + signature(node)
        case "parameter_declaration" | "type_parameter_declaration":
            return f"{', '.join(names(node))} {written(field(node, 'type'))}".lstrip()
        case "variadic_parameter_declaration":
            return f"{''.join(names(node))} ...{written(field(node, 'type'))}".lstrip()
        case "binary_expression":
            first, rest = operands(node)
            return written(first) + "".join(f" {sign} {written(operand)}" for sign, operand in rest)
    pieces = [_SEPARATORS.get(child.type) or written(child) for child in node.children if not child.is_extra]
    if pieces[-2:-1] == [", "] and pieces[-1] in (")", "]"):
        del pieces[-2]
    return "".join(pieces) or text(node)


def mentioned(expression: str) -> set[str]:
    """Return the names in a `written` expression, without those after a dot or within braces."""
    found, depth = set(), 0
    for word in _NAME.findall(expression):
        depth += (word == "{") - (word == "}")
        if not depth:
            found.add(word)
    return found - {"", "}"}


def signature(function: Node) -> str:
    parameters = written(field(function, "parameters"))
    result = function.child_by_field_name("result")
    if result and result.type == "parameter_list":
        results = parts(result)
        result = None if not results else results[0] if len(results) == 1 and not names(results[0]) else result
    return f"{parameters} {written(result)}" if result else parameters


def direction(channel: Node) -> str:
    return "".join(child.type for child in channel.children if not child.is_named)


def operands(node: Node) -> tuple[Node, list[tuple[str, Node]]]:
    """Return the first operand of `a + b + c`, and each later one with its operator.

    Generated code joins thousands of strings, which is too deep to recurse.
    """
    rest = []
    while node.type == "binary_expression":
        rest.append((field(node, "operator").type, field(node, "right")))
        node = field(node, "left")
    return node, rest[::-1]


def star(member: Node) -> str:
    """Return "*" for an embedded pointer, or else "". The grammar keeps the star out of the member's type."""
    return "*" if member.children[0].type == "*" else ""


def tag(member: Node) -> str:
    found = member.child_by_field_name("tag")
    return f" {written(found)}" if found else ""


def _field(member: Node) -> str:
    return f"{', '.join(names(member))} {star(member)}{written(field(member, 'type'))}{tag(member)}".lstrip()


def _braced(keyword: str, members: list[str]) -> str:
    return f"{keyword}{{ {'; '.join(members)} }}" if members else f"{keyword}{{}}"


def _number(digits: str) -> str:
    """Return a number as gofmt leaves it, with its prefix and exponent in lower case."""
    if digits[:2] in ("0x", "0X"):
        return "0x" + digits[2:].replace("P", "p")
    return digits.lower()
