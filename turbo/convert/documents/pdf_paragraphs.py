"""Which lines of a PDF form a paragraph. The answer must not depend on where lines and pages happen to break."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from turbo.convert.documents.pdf_lines import Line

BULLET = re.compile(r"[•◦▪▫■●○‣⁃·\uf0a7\uf0b7\uf0d8] ?(?=\S)")

_MARK = re.compile(r"(?:[-–*]|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{1,5})[.)]|\d{1,3}(?:\.\d{1,3})+\.?|\[\d{1,3}\]) ")
_STOP = re.compile(r"""[.!?:;…。！？：؟।]["'”’»)\]」]*$""")
_FIRST_WORD = re.compile(r"[\u2e80-\ud7ff]{1,2}|\S+")


def paragraphs(lines: Sequence[Line], apart: set[Line]) -> Iterator[list[Line]]:
    """Yield the lines of each paragraph. Those that are to stay apart come one by one."""
    layout = _Layout(lines)
    start = 0
    for at in range(1, len(lines) + 1):
        must_end = at == len(lines) or apart.intersection(lines[at - 1 : at + 1])
        if must_end or not layout.continues(at, second=at == start + 1):
            yield list(lines[start:at])
            start = at


def _runs_on(line: Line, following: Line) -> bool:
    """Whether the words alone say that a sentence goes on."""
    first = following.text[0]
    return first.isalpha() and not (first.isupper() or _STOP.search(line.text) or _MARK.match(following.text))


def _drop(line: Line, following: Line) -> float | None:
    """Return how far below the line the next one stands, or None where a new page or column begins."""
    turned = following.page != line.page or following.top < line.top - line.size
    return None if turned else following.top - line.top


def _column(line: Line) -> tuple[int, int]:
    return round(line.page_width), round(line.left / 4)


class _Layout:
    """Lines that end in mid-sentence show how wide the columns are, and how far apart a paragraph's lines."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        self.wrapped: set[int] = set()
        self.ends: dict[tuple[int, int], list[float]] = defaultdict(list)
        drops: dict[float, Counter[float]] = defaultdict(Counter)
        for at, (line, following) in enumerate(pairwise(lines)):
            drop = _drop(line, following)
            long = line.right - line.left > 10 * line.size and not line.in_cells
            if long and drop and 0.8 < drop / line.size < 2.6 and _runs_on(line, following):
                self.wrapped.add(at)
                self.ends[_column(line)].append(line.right)
                drops[line.size][round(drop, 1)] += 1
        for ends in self.ends.values():
            ends.sort()
        outdents = Counter(_column(lines[at]) for at in self.wrapped if self._shift(at + 1) < -0.7)
        self.first_lines = {left for left, count in outdents.items() if 10 * count > 8 * max(len(self.ends[left]), 3)}
        self.pitches = {size: counts.most_common(1)[0][0] for size, counts in drops.items()}
        # Word processors keep the space at which they break a line, so a line without one ends its paragraph.
        self.keeps_spaces = 5 * sum(lines[at].ends_in_space for at in self.wrapped) > 4 * max(len(self.wrapped), 5)
        self.spaced = 25 * sum(a.size == b.size and self._parted(a, b) for a, b in pairwise(lines)) > len(lines)

    def continues(self, at: int, second: bool) -> bool:
        """Whether this line goes on with the paragraph of the one before it, as its second line or a later one."""
        before, line = self.lines[at - 1 : at + 1]
        drop, sizes = _drop(before, line), max(before.size, line.size) / min(before.size, line.size)
        if BULLET.match(line.text) or sizes > 1.3 or line.angle != before.angle:
            return False
        if drop is not None and abs(drop) < line.size / 2:
            return True  # a picture in the line cut it in two
        room, justified = self._room(at - 1)
        if _runs_on(before, line) and room < 0.25 and (drop or 0) < 2.6 * line.size and not line.in_cells:
            return True
        if before.tags.block and line.tags.block and (before.tags.block != line.tags.block or room < 0.12):
            return before.tags.block == line.tags.block and not line.in_cells
        if self._parted(before, line) or sizes > 1.08 or before.in_cells or line.in_cells:
            return False
        stopped = bool(_STOP.search(before.text))
        after_item = _MARK.match(before.text) if second else self._shift(at) < -0.5
        if _MARK.match(line.text) and (stopped or after_item):
            return False
        if not stopped:
            return room < 0.12 and not (second and before.bold and not line.bold and room > 0)
        if line.text[0].islower() and room < 0:
            return True
        close = self.spaced and drop is not None  # where space parts paragraphs, the lack of it says most
        if self._is_indented(at, second) or (self.keeps_spaces and not before.ends_in_space and not close):
            return False
        if justified:
            return before.right > self._margin(at - 1)[0] - 0.6 * before.size
        return room < (0.12 if close else 0.01)

    def _parted(self, line: Line, following: Line) -> bool:
        pitch = self.pitches.get(line.size, 1.35 * line.size)
        return (_drop(line, following) or 0) > pitch + 0.2 * line.size

    def _shift(self, at: int) -> float:
        """Return how far to the right of the line before it this one starts, in font sizes."""
        before, line = self.lines[at - 1 : at + 1]
        return 0 if _drop(before, line) is None else (line.left - before.left) / line.size

    def _is_indented(self, at: int, second: bool) -> bool:
        before, line, *after = self.lines[at - 1 : at + 2]
        if second and (_MARK.match(before.text) or BULLET.match(before.text)):
            return self._shift(at) < -0.7  # an item's lines hang under its first
        if _column(line) in self.first_lines or (abs(self._shift(at)) > 0.7 and not second):
            return True
        if not after or self._parted(line, after[0]) or _MARK.match(after[0].text) or BULLET.match(after[0].text):
            return False
        return self._shift(at + 1) < -0.7

    def _room(self, at: int) -> tuple[float, bool]:
        """Return the share of the column that would still be free with the next word on this line."""
        line, following = self.lines[at : at + 2]
        margin, justified = self._margin(at)
        word = _FIRST_WORD.match(following.text)
        letters = 1.15 * len(word[0] if word else "") + 1.5
        needed = letters * (following.right - following.left) / len(following.text)
        return (margin - line.right - needed) / max(margin - line.left, line.size), justified

    def _margin(self, at: int) -> tuple[float, bool]:
        """Return where this line's column ends, and whether its lines are stretched to end there."""
        line = self.lines[at]
        width, left = _column(line)
        nearest = (self.ends.get((width, left + sign * step)) for step in range(12) for sign in (-1, 1))
        found = [ends for ends in nearest if ends]
        if not found:
            return line.page_width - min(line.left, line.page_width / 8), False
        ends = next((ends for ends in found if len(ends) >= 8), None) or max(found, key=lambda ends: ends[-1])
        margin = ends[len(ends) * 19 // 20]
        around = [self.lines[near] for near in range(at - 4, at + 5) if near in self.wrapped]
        narrow = [near.right for near in around if _column(near) == (width, left)]
        if len(narrow) >= 3 and max(narrow) - line.left < 0.8 * (margin - line.left):
            return max(narrow), False  # text beside a picture
        return margin, len(ends) >= 8 and margin - ends[len(ends) // 5] < 0.4 * line.size
