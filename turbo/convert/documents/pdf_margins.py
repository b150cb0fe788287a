"""What a PDF has only because it has pages: running headers and footers, page numbers, and the place of footnotes."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby

from turbo.convert.documents.pdf_lines import Line

MARGIN = 0.2  # the share of the page's height, at its top and at its foot, in which running lines are looked for
MAX_ROWS = 4  # of one header or footer

_RIM = 0.07  # the share in which body text hardly ever stands
_NUMBER = re.compile(r"(?<!\d[.,])\b(?:[0-9]{1,5}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))\b(?![.,]\d)")
_PAGE_WORD = r"page|p\.|pg\.?|p[aá]g\.?|p[aá]gina|seite|side|sida|sivu|strona|strana|стр\.?|страница"
_PAGE_NUMBER = re.compile(
    rf"(?i)[-–—\[( ]*({_PAGE_WORD})? ?([0-9]{{1,5}})(?: ?(?:/|\w{{1,3}} ) ?([0-9]{{1,5}}))?[-–—\]) ]*"
)
_FOOTNOTE = re.compile(r"(?:[0-9]{1,3}|[*†‡]) ?[^\W\d]")

Page = Sequence[Line]


def body_size(lines: Sequence[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=1.0)


def body_lines(pages: Sequence[Page]) -> tuple[list[Line], set[Line]]:
    """Return the body's lines in reading order, with the footnotes last, and those that run on every page."""
    size = body_size([line for page in pages for line in page])
    running = _running(pages, size) | _watermarks(pages)
    kept = [[line for line in page if line not in running and not line.tags.pagination] for page in pages]
    if sum(map(len, kept)) < sum(map(bool, pages)):  # the pages are alike, and what repeats is all their text
        kept = [[line for line in page if not _is_page_number(line, len(pages))] for page in pages]
    body: list[Line] = []
    notes: list[Line] = []
    for page in kept:
        start = _footnotes_start(page, size)
        body += page[:start]
        notes += page[start:]
    # A table's head that is repeated on later pages is in the body already.
    shown = {(line.text, round(line.left), line.size) for line in body}
    left_out = {line for page in pages for line in page}.difference(*kept)
    return body + notes, {line for line in left_out if (line.text, round(line.left), line.size) not in shown}


def running_texts(lines: set[Line], pages: int) -> Iterator[str]:
    """Yield what the headers, footers and watermarks say, with # for a page's number and the count of pages."""
    alike: dict[tuple[str, ...], list[Line]] = defaultdict(list)
    for line in lines:
        alike[tuple(_NUMBER.split(line.text))].append(line)
    for words, group in alike.items():
        columns = zip(*(_NUMBER.findall(line.text) for line in group), strict=True)
        counts_pages = [_counts_pages(column, group) for column in columns]
        for line in group:
            numbers = zip(_NUMBER.findall(line.text), counts_pages, words[1:], strict=True)
            text = words[0] + "".join(("#" if counts else number) + after for number, counts, after in numbers)
            text = re.sub(rf"# ?(?:/|\w{{1,3}} ) ?{pages}\b", "#", text)
            if not _PAGE_NUMBER.fullmatch(text.replace("#", "1")):
                yield text


def _counts_pages(numbers: Sequence[str], lines: Sequence[Line]) -> bool:
    """Whether the numbers, one from each of the lines, rise as the pages do."""
    offsets = {line.page - _value(number) for number, line in zip(numbers, lines, strict=True)}
    return offsets == {0} or len(offsets) < len(set(numbers))


def _running(pages: Sequence[Page], size: float) -> set[Line]:
    """Return the headers and footers.

    They stand apart at a page's edge, at a height where most pages repeat a text or count themselves.
    """
    running: set[Line] = set()
    slots: dict[int, list[Line]] = defaultdict(list)
    for page in filter(None, pages):
        angle = Counter(line.angle for line in page).most_common(1)[0][0]
        upright = sorted((line for line in page if line.angle == angle), key=lambda line: line.top)
        for from_edge in (upright, upright[::-1]):
            outer = _outer(from_edge)
            for line in outer:
                slots[_slot(line, slots)].append(line)
            edge = from_edge[0]
            if _is_page_number(edge, len(pages)) and (edge in outer or not edge.text.isdigit()):
                running.add(edge)
    heights = Counter(_slot(line, slots) for page in pages for line in page)
    for slot, lines in slots.items():
        repeated = _repeated(lines, size)
        # Body text reaches this height on other pages, so what repeats here does so by chance.
        if 2 * len(repeated) <= heights[slot] or 3 * len({line.page for line in lines}) < len(pages):
            continue
        running |= repeated
        if len(repeated) >= 3 and heights[slot] == len(lines):  # a chapter of one page has its header only once
            sizes = {line.size for line in repeated if line.size <= size}
            running.update(line for line in lines if line.size in sizes and _is_in_margin(line, _RIM))
    return running


def _outer(from_edge: Sequence[Line]) -> list[Line]:
    """Return the first few rows, as far as a blank line parts them from the rest."""
    rows = [list(row) for _, row in groupby(from_edge, key=lambda line: round(line.top))]
    outer: list[Line] = []
    for count, row in enumerate(rows[:MAX_ROWS], 1):
        if row[0].tags.row or not _is_in_margin(row[0], MARGIN):
            break
        line, inner = row[0], rows[count][0] if count < len(rows) else None
        gap = abs(inner.top - line.top) / min(line.size, inner.size) if inner else math.inf
        if inner and line.in_cells and inner.in_cells and gap < 3 and line.size >= inner.size:
            break  # a table
        if gap > 1.7:
            outer = [line for row in rows[:count] for line in row]
    return outer


def _is_in_margin(line: Line, share: float) -> bool:
    return min(line.top, line.page_height - line.top) < share * line.page_height


def _slot(line: Line, slots: dict[int, list[Line]]) -> int:
    """Return the distance from the nearer edge, negative at the foot, give or take a point."""
    at = round(line.top if 2 * line.top < line.page_height else line.top - line.page_height)
    return next((near for near in (at, at - 1, at + 1) if near in slots), at)


def _repeated(lines: Sequence[Line], size: float) -> set[Line]:
    alike: dict[Hashable, set[Line]] = defaultdict(set)
    for line in lines:
        for likeness in _likenesses(line, size):
            alike[likeness].add(line)
    return {line for group in alike.values() if len({line.page for line in group}) > 1 for line in group}


def _likenesses(line: Line, size: float) -> Iterator[Hashable]:
    """Yield what a line would share with its like on other pages, if it were a header or footer.

    That is its text, or the text around a page number, unless it looks like a heading ("Article 2").
    """
    yield line.text, line.size
    if line.size > 1.1 * size and not _PAGE_NUMBER.fullmatch(line.text):
        return
    aside = line.in_cells or line.size < size or 2 * line.top > line.page_height or _is_in_margin(line, _RIM)
    for found in _NUMBER.finditer(line.text):
        offset = line.page - _value(found[0])
        before, after = line.text[: found.start()], line.text[found.end() :]
        named = re.search(rf"(?i)\b(?:{_PAGE_WORD}) $", before) or not re.search(r"[^\W\d]", before + after)
        if named or (offset >= 0 and aside):
            yield before, offset, after
        if offset >= 0 and (line.in_cells or line.size < size) and not (before and after):
            yield offset  # beside the name of a chapter


def _value(number: str) -> int:
    if number.isdigit():
        return int(number)
    return sum({"i": 1, "v": 5, "x": 10}[sign] for sign in number) - 2 * number.endswith(("iv", "ix"))


def _is_page_number(line: Line, pages: int) -> bool:
    found = _PAGE_NUMBER.fullmatch(line.text)
    return found is not None and int(found[2]) == line.page and bool(found[1] or int(found[3] or pages) == pages)


def _watermarks(pages: Sequence[Page]) -> set[Line]:
    """Return the lines that run across the body at an angle, in the same place on every page."""
    angles = Counter(line.angle for page in pages for line in page)
    places: dict[Hashable, set[Line]] = defaultdict(set)
    for page in pages:
        for line in page:
            if 4 * angles[line.angle] < angles.total():
                places[line.text, round(line.left), round(line.top)].add(line)
    return {line for lines in places.values() if len(lines) == len(pages) > 1 for line in lines}


def _footnotes_start(page: Page, size: float) -> int:
    """Return the index of the page's first footnote, or the number of its lines if it has none.

    Footnotes are small print that opens with a note's mark and closes the page.
    """
    start = len(page)
    for at in range(len(page) - 1, 0, -1):
        if page[at].size > 0.95 * size or 2 * page[at].top < page[at].page_height:
            break
        if _FOOTNOTE.match(page[at].text) and not (page[at].in_cells or page[at].tags.row):
            start = at
    return start
