"""Go source to a tree that can be trusted, or the line at which it breaks."""

import re
from collections.abc import Iterator
from itertools import pairwise

import tree_sitter_go
from tree_sitter import Language, Node, Parser

from turbo.system.errors import Failure

# The grammar has no generic methods. Their type parameters are moved to a function of this name, just before them.
TYPE_PARAMETERS_OF_NEXT = "_typeParametersOfNext"
# The grammar wants a type after `new(` and `make(`. This ending turns them into the names of ordinary functions.
PLAIN_CALL = "_plainCall"

_PARSER = Parser(Language(tree_sitter_go.language()))
_GROUPS = ("const_declaration", "var_spec_list", "type_declaration", "import_spec_list")
_TOKEN = re.compile(
    rb"""//.*|/\*(?s:.*?)(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|`[^`]*`?"""
    rb"|(?P<call>\b(?:new|make))(?=\()|(?P<method>^func\s*\([^()]*\)\s*\w+)(?=\[)"
    rb"|(?P<group>\b(?:var|const))\s*(?=\()|(?P<open>[(\[])|(?P<close>[)\]])",
    re.M,
)
_LONGEST_TYPE = 4096


def parse(source: str, name: str) -> list[Node]:
    """Return the file's declarations and comments.

    A file that parses only in part fails, or it would read as one that lost declarations.
    """
    data = source.encode(errors="replace") + b"\n"
    root = _PARSER.parse(data).root_node
    if _first_error(root):
        root = _PARSER.parse(_in_older_syntax(_with_semicolons(data))).root_node
    nodes = root.named_children
    code = [node for node in nodes if node.type != "comment"]
    # The grammar also takes statements outside a function.
    error = _first_error(root) or next((node for node in code[1:] if not _is_declaration(node)), None)
    if error:
        last_line = source.rstrip().count("\n")
        raise Failure(f"{name} line {min(error.start_point[0], last_line) + 1}: syntax error")
    if not code or code[0].type != "package_clause":
        raise Failure(f"{name} line {code[0].start_point[0] + 1 if code else 1}: expected the package clause")
    return nodes


def text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra]


def field(node: Node, name: str) -> Node:
    """Return a child that the grammar demands."""
    child = node.child_by_field_name(name)
    assert child, f"{node.type} has no {name}"
    return child


def names(node: Node) -> list[str]:
    return [text(child) for child in node.children_by_field_name("name") if child.is_named and not child.is_extra]


def without_parentheses(node: Node) -> Node:
    while node.type in ("parenthesized_type", "parenthesized_expression"):
        node = parts(node)[0]
    return node


def _is_declaration(node: Node) -> bool:
    return node.type.endswith("_declaration") and node.type != "short_var_declaration"


def _first_error(root: Node) -> Node | None:
    waiting = [root] if root.has_error else []
    while waiting:
        node = waiting.pop()
        if node.is_error or node.is_missing:
            return node
        broken = [child for child in node.children if child.has_error]
        # What is missing here is a semicolon, and Go needs none before the ")" of a group.
        if not broken and node.type not in _GROUPS:
            return _run_on(node)
        waiting += reversed(broken)
    return None


def _run_on(node: Node) -> Node:
    """Return the first child that shares a line with the one before it."""
    children = parts(node)
    pairs = pairwise(children)
    return next((after for before, after in pairs if before.end_point[0] == after.start_point[0]), node)


def _with_semicolons(data: bytes) -> bytes:
    """Return the source with the semicolon that the grammar wants before the ")" of `var (X = 1)`."""
    ends = [end - 1 for _, end in _bracketed(data, ("group",))]
    bare = [end for end in ends if data[max(end - 200, 0) : end].rstrip(b" \t")[-1:] not in b"\n;("]
    return b";".join(data[start:end] for start, end in pairwise([0, *bare, len(data)]))


def _in_older_syntax(data: bytes) -> bytes:
    """Respell, on the same lines, what is valid Go but not in the grammar: `new(1+2)` and generic methods."""
    pieces, done = [], 0
    for word, end in sorted(_bracketed(data, ("call", "method")), key=lambda found: found[0].start()):
        inside = data[word.end() + 1 : end - 1]
        if word.start() < done or len(inside) > _LONGEST_TYPE:
            continue
        pieces.append(data[done : word.start()])
        if word.lastgroup == "method":
            pieces.append(b"func %s[%s](); %s" % (TYPE_PARAMETERS_OF_NEXT.encode(), inside, word[0]))
            done = end
        else:
            is_builtin = not _PARSER.parse(b"var _ = new(%s)\n" % inside).root_node.has_error
            pieces.append(word[0] if is_builtin else word[0] + PLAIN_CALL.encode())
            done = word.end()
    return b"".join(pieces) + data[done:]


def _bracketed(data: bytes, kinds: tuple[str, ...]) -> Iterator[tuple[re.Match[bytes], int]]:
    """Yield each token of these kinds, with the end of the brackets that follow it."""
    opened: list[re.Match[bytes] | None] = []
    word = None
    for token in _TOKEN.finditer(data):
        if token.lastgroup == "open":
            opened.append(word)
        elif token.lastgroup == "close" and opened and (opener := opened.pop()):
            yield opener, token.end()
        word = token if token.lastgroup in kinds else None
