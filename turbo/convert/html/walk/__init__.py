"""The one walk through a page's tree, which gives its blocks and boxes. Every later rule reads those."""

import sys
from datetime import datetime

from turbo.convert.html import parser
from turbo.convert.html.links import Addresses
from turbo.convert.html.parser import Node
from turbo.convert.html.selection import Selection
from turbo.convert.html.walk import forms, inline, structure
from turbo.convert.html.walk.walker import Walker

_READERS = structure.READERS | inline.READERS | forms.READERS
_FRAMES = 4  # of Python's stack, for each level of the tree


def walk(root: Node, selection: Selection, addresses: Addresses, now: datetime | None) -> Walker:
    """Walk what is selected of a page, or else its body. The blocks are yet to be settled."""
    walker, limit = Walker(_READERS, root, selection, addresses, now), sys.getrecursionlimit()
    sys.setrecursionlimit(limit + _FRAMES * parser.MAX_DEPTH)
    try:
        walker.parts(selection.parts or ())
    finally:
        sys.setrecursionlimit(limit)
    return walker
