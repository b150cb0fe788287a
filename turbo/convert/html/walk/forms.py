"""The readers of fields, buttons and lists of choices."""

from turbo.convert import text
from turbo.convert.blocks import Attributes, Block, Piece
from turbo.convert.html import controls, parser, visibility
from turbo.convert.html.parser import Node
from turbo.convert.html.walk.walker import Reader, Walker
from turbo.syntax import money

_DISABLED = " (disabled)"


def _input(walker: Walker, node: Node, attributes: Attributes) -> None:
    kind = (attributes.get("type") or "").lower()
    if kind != "hidden":
        walker.inputs.append(node)
    if kind == "checkbox":
        walker.add(f"{controls.BOXES['checked' in attributes]} ", node)
        walker.is_ticked |= "checked" in attributes
    elif kind in ("submit", "button", "image") and (label := attributes.get("value") or attributes.get("alt")):
        _label(walker, node, attributes, [Piece(label, node=node)])
    elif "readonly" in attributes and kind not in ("hidden", "password", "radio"):
        walker.add_lines([Piece(attributes.get("value") or "", node=node)])
    if kind in ("checkbox", "radio") and _is_disabled(attributes):
        is_in_label = node.parent and node.parent.tag == "label"
        beside = node.parent if is_in_label else parser.neighbour(node, preceding=False)
        if beside and beside.tag == "label":
            _tell_if_disabled(walker, beside, attributes, beside.text())


def _text_area(walker: Walker, node: Node, attributes: Attributes) -> None:
    if "readonly" in attributes or "disabled" in attributes:
        walker.add_lines([Piece(line, node=node) for line in node.text().splitlines()])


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
        return
    _tell_if_disabled(walker, node, attributes, node.text())


def _group(walker: Walker, node: Node, attributes: Attributes) -> None:
    """Read a group of fields, which can disable all of them at once."""
    walker.children(node)
    legend = node.css_first("legend")
    _tell_if_disabled(walker, node, attributes, legend.text() if legend else "Form")


def _label(walker: Walker, button: Node, attributes: Attributes, pieces: list[Piece]) -> None:
    """Add a button's words. They are printed if they buy something or name a price."""
    label = text.one_line(" ".join([piece.text for piece in pieces]))
    is_buy_button = controls.is_buy_button(button, attributes, label)
    if not (is_buy_button or money.first(label)):
        walker.add_unprinted("control", [*pieces, Piece(_DISABLED)] if label and _is_disabled(attributes) else pieces)
        return
    if walker.mode == "blocks":
        walker.part()
        walker.put(Block("paragraph", [[Piece(label, walker.link, node=button)]], is_buy_button=is_buy_button))
    else:
        walker.add(f" {label} ", button)
    _tell_if_disabled(walker, button, attributes, label)


def _tell_if_disabled(walker: Walker, node: Node, attributes: Attributes, label: str) -> None:
    """Say in a control of its own that one whose label is printed cannot be used."""
    if _is_disabled(attributes):
        walker.add_lines([Piece(label + _DISABLED, node=node)])


def _is_disabled(attributes: Attributes) -> bool:
    return "disabled" in attributes or attributes.get("aria-disabled") == "true"


def _choices(walker: Walker, node: Node, _: Attributes) -> None:
    options = node.css("option, optgroup")
    lines = [Piece(_choice(option), node=option) for option in options]
    if money.first(" | ".join([line.text for line in lines])):
        walker.apart(node)  # the prices of a product's variants may stand nowhere else
        lines = [line for line, option in zip(lines, options, strict=True) if line.text != option.text()]
    walker.add_lines(lines)


def _choice(option: Node) -> str:
    """Return what a list shows for an option, or for a group of them."""
    attributes = option.attributes
    label = attributes.get("label") or (option.text() if option.tag == "option" else "")
    return label + _DISABLED if "disabled" in attributes else label


READERS: dict[str, Reader] = {
    "button": _button,
    "fieldset": _group,
    "input": _input,
    "select": _choices,
    "textarea": _text_area,
}
