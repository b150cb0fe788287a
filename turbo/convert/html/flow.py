"""Gathering pieces of text into blocks, and blocks into boxes, as a walk through the tree comes upon them."""

from typing import Literal

from turbo.convert.blocks import BREAK, Attributes, Block, Box, Container, Piece
from turbo.convert.html.parser import Node

MAX_INDENT = 8

Mode = Literal["blocks", "cell", "code"]  # in a cell and in code, an element's end is no end of the block


class Flow:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.boxes: list[Box] = []  # each after those that it holds, so the last is the page; a menu has no blocks
        self.loose: list[Block | Box] = []  # what no box has taken in yet
        self.pieces: list[Piece] = []  # of the block at hand
        self.mode: Mode = "blocks"

        # What holds for the text at hand
        self.link = self.style = ""
        self.is_bold = False
        self.level = 0
        self.containers: list[Container] = []

        # What waits for the next block
        self.anchors: list[str] = []
        self.is_ticked = False
        self._unprinted: list[Block] = []

    def add(self, words: str, node: Node | None = None) -> None:
        if self.pieces or self.mode == "code" or not words.isspace():
            self.pieces.append(Piece(words, self.link, self.style, "", node, self.is_bold))

    def add_unprinted(self, kind: str, pieces: list[Piece]) -> None:
        """Add a control or a picture. It stays off the Markdown, and so follows the block that it stands in."""
        block = Block(kind, [pieces], is_printed=False)
        if self.pieces or self.mode == "cell":
            self._unprinted.append(block)
        else:
            self.put(block)

    def add_lines(self, lines: list[Piece]) -> None:
        """Add a control that has these lines, if there are any."""
        if lines:
            self.add_unprinted("control", [piece for line in lines for piece in (line, BREAK)])

    def part(self) -> None:
        """End the block at hand, where an element starts or ends that no line of text runs through."""
        if not self.pieces:
            return
        if self.mode == "blocks":
            pieces, self.pieces = self.pieces, []
            self.put(Block("heading" if self.level else "paragraph", [pieces], level=self.level))
        elif self.mode == "cell":
            self.add(" ")
        elif not self.pieces[-1].text.endswith("\n"):  # highlighters often wrap each line in an element of its own
            self.add("\n")

    def break_line(self) -> None:
        """Break the line. Two breaks in a row end a paragraph."""
        if self.mode != "blocks" or self.level:
            self.add("\n" if self.mode == "code" else " ")
            return
        while self.pieces and self.pieces[-1].text.isspace() and self.pieces[-1] is not BREAK:
            self.pieces.pop()
        if self.pieces and self.pieces[-1] is BREAK:
            self.part()
        elif self.pieces:
            self.pieces.append(BREAK)

    def put(self, block: Block) -> None:
        if containers := self.containers:
            is_too_deep = len(containers) > MAX_INDENT
            block.within = (*containers[: MAX_INDENT - 1], containers[-1]) if is_too_deep else tuple(containers)
        if self.anchors:
            block.anchors, self.anchors = self.anchors, []
        block.is_ticked, self.is_ticked = self.is_ticked, False
        self.blocks.append(block)
        self.loose.append(block)
        if self._unprinted:
            following, self._unprinted = self._unprinted, []
            for one in following:
                self.put(one)

    def enclose(self, tag: str, attributes: Attributes, node: Node | None, start: int, first_loose: int) -> Box:
        """Make a box of the blocks from `start` on, and let it take in what is loose from `first_loose` on."""
        box = Box(tag, attributes, start, len(self.blocks), node)
        for child in self.loose[first_loose:]:
            child.parent = box
        self.loose[first_loose:] = [box]
        self.boxes.append(box)
        return box
