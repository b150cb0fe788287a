"""The readers of what stands within a line: links, images, frames, styles and times."""

import re

from turbo.convert import text
from turbo.convert.blocks import BREAK, Attributes, Piece
from turbo.convert.html import links, parser, times
from turbo.convert.html.parser import Node
from turbo.convert.html.walk.walker import Reader, Walker

_STYLES = dict.fromkeys(("code", "kbd", "tt", "samp"), "code") | dict.fromkeys(("del", "s", "strike"), "struck")
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")


def _link(walker: Walker, node: Node, attributes: Attributes) -> None:
    href = attributes.get("href") or ""
    if name := attributes.get("name"):
        walker.anchors.append(name)
    if "#" in href and links.is_permalink(node):
        return
    outer, walker.link = walker.link, walker.addresses.of_link(attributes)
    blocks, pieces = len(walker.blocks), len(walker.pieces)
    walker.children(node)
    if len(walker.blocks) == blocks and not _has_words(walker.pieces[pieces:]) and links.DOCUMENT.search(href):
        walker.add(attributes.get("aria-label") or attributes.get("title") or "Download", node)
    walker.link = outer


def _has_words(pieces: list[Piece]) -> bool:
    return bool(pieces and (pieces[0].text.strip() or "".join([one.text for one in pieces]).strip()))


def _image(walker: Walker, node: Node, attributes: Attributes) -> None:
    if walker.mode == "code":
        return
    if not (alt := text.one_line(attributes.get("alt") or "")):
        is_icon = walker.pieces and walker.pieces[-1] is not BREAK
        is_thumbnail = walker.link and not links.IMAGE.search(walker.link)
        if not (is_icon or is_thumbnail):
            walker.add_unprinted("picture", [Piece("", node=node)])
    elif address := walker.addresses.of_image(node, attributes):
        walker.pieces.append(Piece(alt, walker.link, "", address, node))
    else:
        walker.add(f" {alt} ", node)


def _drawing(walker: Walker, node: Node, attributes: Attributes) -> None:
    """Read the label of an icon that leads a list item, such as "Not included", and the text in a drawing."""
    if walker.has_text_in_drawings:
        shown = (one for one in node.css("text, foreignObject") if not walker.sight.hides(one, one.attributes))
        walker.add_lines([Piece(one.text(), node=one) for one in shown])
    if attributes.get("role") == "img" and (label := attributes.get("aria-label")):
        owners = (one.tag for one in parser.ancestors(node) if one.tag in ("a", "button", "td", "li"))
        if next(owners, None) == "li":
            walker.add(f" {label} ", node)


def _embedded(walker: Walker, node: Node, attributes: Attributes) -> None:
    if markup := attributes.get("srcdoc"):  # which a browser shows in place of the address
        walker.add_lines([Piece(parser.words_in(markup), node=node)])
    elif address := walker.addresses.of_embedded(attributes):
        walker.part()
        walker.pieces.append(Piece((attributes.get("title") or "").strip() or "Embedded document", address, node=node))
        walker.part()


def _fallback(walker: Walker, node: Node, _: Attributes) -> None:
    if walker.sight.is_fallback_read(node):
        walker.apart(node)


def _styled(walker: Walker, node: Node, _: Attributes) -> None:
    outer = walker.style
    walker.style = outer if outer == "struck" else _STYLES[node.tag or ""]  # that code is struck says the most
    walker.children(node)
    walker.style = outer


def _bold(walker: Walker, node: Node, _: Attributes) -> None:
    outer, walker.is_bold = walker.is_bold, True
    walker.children(node)
    walker.is_bold = outer


def _quotation(walker: Walker, node: Node, _: Attributes) -> None:
    mark = '"' if node.first_child else ""
    walker.add(mark)
    walker.children(node)
    walker.add(mark)


def _raised(walker: Walker, node: Node, _: Attributes) -> None:
    """Keep 10² from reading 102, and m² from reading m2. After a digit, the figure may be a price's cents."""
    last, words = walker.pieces[-1].text[-1:] if walker.pieces else "", node.text()
    if last.isdigit() and words[:1].isdigit():
        walker.add("^")
    start = len(walker.pieces)
    walker.children(node)
    if last.isalpha() and re.fullmatch("[-+−]?[0-9]+[-+−]?", words.strip()):
        for piece in walker.pieces[start:]:
            piece.text = piece.text.translate(_RAISED)


def _formula(walker: Walker, node: Node, _: Attributes) -> None:
    from turbo.convert.documents.formulas import from_mathml
    from turbo.convert.html.mirror import Mirror

    walker.add(from_mathml(Mirror(node).root), node)


def _stamp(walker: Walker, node: Node, _: Attributes) -> None:
    if walker.addresses.quiet and (settled := times.brief_stamp(node, walker.now)):
        walker.add(settled, node)
    else:
        walker.children(node)


READERS: dict[str, Reader] = {
    **dict.fromkeys(_STYLES, _styled),
    **dict.fromkeys(times.STAMPS, _stamp),
    **dict.fromkeys(("b", "strong"), _bold),
    **dict.fromkeys(("iframe", "object", "embed"), _embedded),
    "a": _link,
    "br": lambda walker, _, __: walker.break_line(),
    "img": _image,
    "math": _formula,
    "noscript": _fallback,
    "q": _quotation,
    "sup": _raised,
    "svg": _drawing,
}
