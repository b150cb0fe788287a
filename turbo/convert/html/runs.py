"""Replacing words in a line that markup has cut into pieces, such as `<b>5</b> minutes ago`."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from turbo.convert.blocks import BREAK, Block, Piece

JOINT = "\x1f"  # between pieces; patterns take it for white space, so "49" and "5 minutes" never read 495

Decide = Callable[[re.Match[str], Piece], str | None]  # is handed a match in its line, and the piece at which it ends


class Runs:
    """The text of a page's blocks, code aside. It is gathered once, since several rules search it."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._cells = [cell for block in blocks if block.kind != "code" for cell in block.pieces]
        self._texts = [" ".join([piece.text for piece in cell]) for cell in self._cells]
        self.whole = " ".join(self._texts)

    def replace(self, hint: str, pattern: str, decide: Decide) -> None:
        """Replace the pattern's matches, in the cells that the hint is found in. The hint is the quicker to find."""
        is_hinted = re.compile(hint).search
        for cell, words in zip(self._cells, self._texts, strict=True):
            if is_hinted(words):
                cell[:] = _replaced(cell, pattern, decide)


def _replaced(cell: list[Piece], pattern: str, decide: Decide) -> Iterator[Piece]:
    for is_line, run in groupby(cell, lambda piece: not (piece is BREAK or piece.style == "code" or piece.image)):
        pieces = list(run)
        yield from _replaced_in_line(pieces, pattern, decide) if is_line else pieces


def _replaced_in_line(pieces: list[Piece], pattern: str, decide: Decide) -> Iterator[Piece]:
    line = JOINT.join(piece.text.replace(JOINT, " ") for piece in pieces)
    parts, done, counted, at = [], 0, 0, 0
    for found in re.finditer(pattern, line):
        at, counted = at + line.count(JOINT, counted, found.end()), found.end()
        if settled := decide(found, pieces[at]):
            parts += [line[done : found.start()], settled, JOINT * found[0].count(JOINT)]
            done = found.end()
    texts = "".join([*parts, line[done:]]).split(JOINT)
    return (piece._replace(text=words) for piece, words in zip(pieces, texts, strict=True))
