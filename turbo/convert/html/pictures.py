"""Pictures without an alt text. Most adorn a page, but one may be all that it has to say, as a week's menu is."""

import re
from collections.abc import Sequence

from turbo.convert import text
from turbo.convert.blocks import Block
from turbo.convert.body import Body
from turbo.convert.html.links import Addresses
from turbo.convert.html.parser import Node, get

_LITTLE_TEXT = 1000  # bytes of content, beside which a picture is the page's point
_MOST_PICTURES = 6  # with more, they illustrate a list
_SMALL, _LARGE = 150, 600  # pixels
_ORNAMENT = re.compile(r"(?i)\.svg\b|logo|icon|spinner|load(?:er|ing)|spacer|pixel|avatar|blank")


def show(blocks: Sequence[Block], addresses: Addresses, ignore_text: Sequence[str]) -> None:
    """Print the pictures that are the content, each under the name of its file.

    Beside a longer text, that is the only large one. An empty alt text says that it is an ornament.
    """
    pictures = [
        (one, node) for one in blocks if one.kind == "picture" and not one.is_margin and (node := one.pieces[0][0].node)
    ]
    is_short = sum(block.size for block in blocks if not block.is_margin) < _LITTLE_TEXT
    chosen = [(block, node) for block, node in pictures if _is_large(node) or (is_short and not _is_small(node))]
    for block, node in chosen if len(chosen) <= (_MOST_PICTURES if is_short else 1) else ():
        address = text.without(ignore_text, addresses.of_image(node, node.attributes))
        name = text.one_line(Body(b"", address).name)
        if name and not _ORNAMENT.search(name):
            block.kind, block.is_printed = "paragraph", True
            block.settle({"kind": "paragraph", "text": name, "images": [[0, len(name), address]]})


def _is_large(image: Node) -> bool:
    return "alt" not in image.attrs and max(_sides(image), default=0) >= _LARGE


def _is_small(image: Node) -> bool:
    return min(_sides(image), default=_SMALL) < _SMALL


def _sides(image: Node) -> list[int]:
    """Return the width and the height in pixels, as far as the page declares them."""
    written = (re.fullmatch(r"([0-9]{1,5})(?:px)?", get(image, side)) for side in ("width", "height"))
    return [int(found[1]) for found in written if found]
