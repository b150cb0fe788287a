"""The readers of fields, buttons and lists of choices."""

from turbo.convert import text
from turbo.convert.blocks import BREAK, Attributes, Block, Piece
from turbo.convert.html import controls, parser, visibility
from turbo.convert.html.parser import Node
from turbo.convert.html.walk.walker import Reader, Walker
from turbo.syntax import money


def _input(walker: Walker, node: Node, attributes: Attributes) -> None:
    kind = (attributes.get("type") or "").lower()
    if kind != "hidden":
        walker.inputs.append(node)
    if kind == "checkbox":
        walker.add(f"{controls.BOXES['checked' in attributes]} ", node)
        walker.is_ticked |= "checked" in attributes
    elif kind in ("submit", "button", "image") and (label := attributes.get("value") or attributes.get("alt")):
        _label(walker, node, attributes, [Piece(label, node=node)])


def _button(walker: Walker, node: Node, attributes: Attributes) -> None:
    walker.inputs.append(node)
    if walker.mode == "code" or not node.text().strip():
        return
    parent = node.parent.tag if node.parent else ""
    if attributes.get("role") == "tab":
        walker.apart(node)
    elif walker.mode == "cell" or walker.level or parent == "dt" or visibility.asks(node, attributes):
        walker.children(node)
    elif parser.size(node) > controls.LONGEST_LABEL:
        walker.apart(node)
    else:
        _label(walker, node, attributes, walker.gathered(node, "cell"))


def _label(walker: Walker, button: Node, attributes: Attributes, pieces: list[Piece]) -> None:
    """Add a button's words. They are printed if they buy something or name a price."""
    label = text.one_line(" ".join([piece.text for piece in pieces]))
    is_buy_button = controls.is_buy_button(button, attributes, label)
    if not (is_buy_button or money.first(label)):
        walker.add_unprinted("control", pieces)
    elif walker.mode == "blocks":
        walker.part()
        walker.put(Block("paragraph", [[Piece(label, walker.link, node=button)]], is_buy_button=is_buy_button))
    else:
        walker.add(f" {label} ", button)


def _choices(walker: Walker, node: Node, _: Attributes) -> None:
    options = [Piece(option.text(), node=option) for option in node.css("option")]
    if money.first(" | ".join([option.text for option in options])):
        walker.apart(node)  # the prices of a product's variants may stand nowhere else
    elif options:
        walker.add_unprinted("control", [piece for option in options for piece in (option, BREAK)])


READERS: dict[str, Reader] = {"button": _button, "input": _input, "select": _choices}
