"""The one walk through a page's tree, which gives its blocks and boxes. Every later rule reads those."""

import sys
from datetime import datetime
from typing import NamedTuple

from turbo.convert.blocks import Block, Box
from turbo.convert.html import parser
from turbo.convert.html.links import Addresses
from turbo.convert.html.parser import Index, Node
from turbo.convert.html.selection import Selection
from turbo.convert.html.walk import forms, inline, structure
from turbo.convert.html.walk.walker import Walker

_READERS = structure.READERS | inline.READERS | forms.READERS
_FRAMES = 4  # of Python's stack, for each level of the tree


class Walked(NamedTuple):
    blocks: list[Block]
    boxes: list[Box]  # each after those that it holds, so the last is the page; a menu has one, without blocks
    inputs: list[Node]  # the fields and buttons that a visitor sees, outside menus
    elements: Index


def walk(root: Node, selection: Selection, addresses: Addresses, now: datetime | None) -> Walked:
    """Walk what is selected of a page, or else its body. The blocks are yet to be settled."""
    walker, limit = Walker(_READERS, root, selection, addresses, now), sys.getrecursionlimit()
    sys.setrecursionlimit(limit + _FRAMES * parser.MAX_DEPTH)
    try:
        walker.parts(selection.parts or ())
    finally:
        sys.setrecursionlimit(limit)
    return Walked(walker.blocks, walker.boxes, walker.inputs, walker.index)
