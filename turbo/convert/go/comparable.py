"""Whether == works on a type, which even a hidden field decides."""

from tree_sitter import Node

from turbo.convert.go import layout, wellknown
from turbo.convert.go.constants import BASIC
from turbo.convert.go.meaning import Meanings, inside
from turbo.convert.go.members import local_name
from turbo.convert.go.scope import Place
from turbo.convert.go.syntax import field, parts, text, without_parentheses


class Comparability:
    """A verdict is "comparable", "incomparable", or empty where another package decides."""

    def __init__(self, meanings: Meanings) -> None:
        self._meanings = meanings
        self._known: dict[str, str] = {}

    def of(self, node: Node, place: Place) -> str:
        node = without_parentheses(node)
        if name := local_name(node, place, self._meanings):
            if name not in self._known:
                self._known[name] = ""  # ends a cycle
                source = self._meanings.scope.types[name]
                self._known[name] = self.of(field(source.node, "type"), inside(source))
            return self._known[name]
        match node.type:
            case "slice_type" | "map_type" | "function_type":
                return "incomparable"
            case "pointer_type" | "channel_type" | "interface_type":
                return "comparable"
            case "array_type":
                return self.of(field(node, "element"), place)
            case "struct_type":
                fields = [member for member in parts(parts(node)[0]) if not layout.star(member)]
                verdicts = {self.of(field(member, "type"), place) for member in fields}
                return "incomparable" if "incomparable" in verdicts else "" if "" in verdicts else "comparable"
        name = text(node)
        return "comparable" if BASIC.fullmatch(name) or name in wellknown.COMPARABLE else ""
