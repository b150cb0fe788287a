"""Replacing words in a line that markup has cut into pieces, such as `<b>5</b> minutes ago`."""

import re
from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, groupby

from turbo.convert.blocks import BREAK, Block, Piece

JOINT = "\x1f"  # between pieces; patterns take it for white space, so "49" and "5 minutes" never read 495

Decide = Callable[[re.Match[str], Piece], str | None]  # is handed a match in its line, and the piece at which it ends


class Runs:
    """The text of a page's blocks, code aside. It is gathered once, since several rules search it."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._cells = [cell for block in blocks if block.kind != "code" for cell in block.pieces]
        texts = [cell[0].text if len(cell) == 1 else " ".join([piece.text for piece in cell]) for cell in self._cells]
        self._stops = list(accumulate(len(words) + 1 for words in texts))
        self.whole = " ".join(texts)

    def replace(self, hints: Iterable[str], pattern: str, decide: Decide) -> None:
        """Replace the pattern's matches, in the cells that a hint is found in. Hints are the quicker to find."""
        hinted = {bisect(self._stops, found.end() - 1) for hint in hints for found in re.finditer(hint, self.whole)}
        for at in hinted:
            for is_line, run in groupby(self._cells[at], _is_in_line):
                if is_line:
                    _replace_in_line(list(run), pattern, decide)


def _is_in_line(piece: Piece) -> bool:
    return not (piece is BREAK or piece.style == "code" or piece.image)


def _replace_in_line(pieces: list[Piece], pattern: str, decide: Decide) -> None:
    line = JOINT.join(piece.text.replace(JOINT, " ") for piece in pieces)
    parts, done, counted, at = [], 0, 0, 0
    for found in re.finditer(pattern, line):
        at, counted = at + line.count(JOINT, counted, found.end()), found.end()
        if settled := decide(found, pieces[at]):
            parts += [line[done : found.start()], settled, JOINT * found[0].count(JOINT)]
            done = found.end()
    texts = "".join([*parts, line[done:]]).split(JOINT)
    for piece, words in zip(pieces, texts, strict=True):
        piece.text = words
