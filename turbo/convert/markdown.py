"""Units as Markdown. This is the only module that imports html2text, which is under the GPL.

html2text gives the Markdown for links, images and struck text. What it gets wrong is done here: escaping, code, the
bars of a table, and the indentation of nested lists and quotes.
"""

import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby

from turbo.convert import text
from turbo.model.units import BULLET, QUOTE, Unit, Units, is_printed

_NUMBER = re.compile(r"[0-9]{1,9}\.")  # a mark that Markdown has too
_IN_ADDRESS = re.compile(r"[\\\[\]()&](?:(?<!&)|(?=#?\w+;))")
_INLINE = {"a": '<a href="{1}">{0}</a>', "img": '<img alt="{0}" src="{1}">', "del": "<del>{0}</del>"}
_IN_BRACKETS = re.compile(r"\\.|([\[\]])")

Look = tuple[int, int, str, str]  # a start and a stop in a unit's text, and a style or else an image's address


def markdown(units: Units) -> str:
    lines: list[str] = []
    before: list[str] = []
    for unit, written in _blocks(units):
        if "marks" not in unit and "after_rule" not in unit:  # as most are
            lines += ["", written] if lines else [written]
            before = []
            continue
        marks = [_in_markdown(mark) for mark in unit.get("marks", ())]
        shared = len(marks) - unit.get("opens", 0)
        if "after_rule" in unit:
            lines += [_indent(marks[:shared]).rstrip()] * bool(lines) + [_indent(marks[:shared]) + "* * *"]
            before = []
        if lines and not _continues_list(before, marks, shared):
            lines.append(_indent(marks[:shared]).rstrip())
        before = marks
        if not marks:
            lines.append(written)
            continue
        first, *rest = written.split("\n")
        if labels := "".join(f"{text.escape(mark)} " for mark in unit["marks"][shared:] if _is_label(mark)):
            first, rest = _labelled(labels, first, rest)
        lines.append(_indent(marks[:shared]) + "".join(marks[shared:]) + first)
        lines += [_indent(marks) + line if line else _indent(marks).rstrip() for line in rest]
    return "\n".join(lines) + "\n"


def _in_markdown(mark: str) -> str:
    return f"{mark} " if mark == QUOTE or _NUMBER.fullmatch(mark) else "- "


def _is_label(mark: str) -> bool:
    """Whether a mark is a letter or a numeral, for which Markdown has no mark of its own."""
    return mark not in ("", BULLET, QUOTE) and not _NUMBER.fullmatch(mark)


def _labelled(label: str, first: str, rest: list[str]) -> tuple[str, list[str]]:
    """Put an item's letter before its text. A heading, fence or table must start its line, so it follows."""
    if first.startswith(("#", "```", "|")):
        return text.escape_starts(label).rstrip(), ["", first, *rest]
    return text.escape_starts(label) + first, rest


def _indent(marks: Sequence[str]) -> str:
    return "".join(["> " if mark == "> " else " " * len(mark) for mark in marks])


def _continues_list(before: Sequence[str], marks: Sequence[str], shared: int) -> bool:
    """Whether a list item may follow the line before it without a blank line."""
    if len(marks) == shared or marks[shared] == "> " or not before:
        return False
    if len(before) > shared:
        return before[shared][-2:] == marks[shared][-2:]
    return shared > 0 and before[-1] != "> " and marks[shared] in ("- ", "1. ")


def _blocks(units: Units) -> Iterator[tuple[Unit, str]]:
    """Yield each unit that is printed with its Markdown, and of a table the first row with that of all."""
    for table, run in groupby(filter(is_printed, units), key=lambda unit: unit.get("table")):
        if table:
            rows = list(run)
            yield rows[0], _table(rows)
        else:
            yield from ((unit, _block(unit)) for unit in run)


def _block(unit: Unit) -> str:
    if unit["kind"] == "code":
        return text.code_block(unit["text"], unit.get("language", ""))
    if unit["kind"] == "field":
        return f"{str(unit['path'][0]).capitalize()}: {text.escape(unit['value'])}"
    [line] = _cells(unit)
    if unit["kind"] == "heading":
        heading = f"{'#' * unit['level']} {line}"
        return re.sub(r" (#+)$", r" \\\1", heading) if line.endswith("#") else heading
    return text.escape_starts(line.replace("\n", "  \n"))


def _table(rows: list[Unit]) -> str:
    cells = [[cell.replace("|", r"\|").replace("\n", " ") for cell in _cells(row)] for row in rows]
    width = max(map(len, cells))
    # Renderers drop cells beyond the header's last; short rows they fill by themselves.
    cells[0:1] = [cells[0] + [""] * (width - len(cells[0])), ["---"] * width]
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def _cells(unit: Unit) -> list[str]:
    """Return the inline Markdown of each cell. Only a row has more than one."""
    words = unit["text"]
    cells = unit.get("cells") or [words]
    if "links" not in unit and "images" not in unit and "styles" not in unit:  # as most are
        return list(map(text.escape, cells))
    links, looks = deque(unit.get("links", ())), _looks(unit)
    written, start = [], 0
    for cell in cells:
        line, stop = [], start + len(cell)
        while links and links[0][0] < stop:
            left, right, link = links.popleft()
            if before := _styled(words, start, left, looks, text.escape):
                line.append(before[:-1] + r"\!" if before[-1] == "!" else before)  # or the link would be an image
            label = _styled(words, left, right, looks, _escape_label)
            line.append(f"<{link}>" if label == link and "://" in link else _template("a")(label, _address(link)))
            start = right
        written.append("".join(line) + _styled(words, start, stop, looks, text.escape))
        start = stop + 1
    return written


def _looks(unit: Unit) -> deque[Look]:
    """Return a unit's styles and images in their order. An image has no style, so no two overlap."""
    looks = [(start, stop, style, "") for start, stop, style in unit.get("styles", ())]
    looks += [(start, stop, "", image) for start, stop, image in unit.get("images", ())]
    return deque(sorted(looks))


def _styled(words: str, start: int, stop: int, looks: deque[Look], escape: Callable[[str], str]) -> str:
    """Write some of a unit's words with their styles and images, and take those that end here off `looks`."""
    written = []
    while looks and looks[0][0] < stop and start < stop:
        left, right, style, image = looks[0] if looks[0][1] > stop else looks.popleft()
        left, right = max(left, start), min(right, stop)
        written.append(escape(words[start:left]))
        if image:
            written.append(_template("img")(_escape_label(words[left:right]), _address(image)))
        elif style == "code":
            written.append(text.code_span(words[left:right]))
        else:
            written.append(_template("del")(escape(words[left:right])))
        start = right
    if start < stop:
        written.append(escape(words[start:stop]))
    return "".join(written)


def _escape_label(words: str) -> str:
    """Escape the words of a link or an image, which a bracket would end."""
    words = text.escape(words)
    has_brackets = "[" in words or "]" in words
    return _IN_BRACKETS.sub(lambda found: "\\" + found[1] if found[1] else found[0], words) if has_brackets else words


def _address(url: str) -> str:
    return _IN_ADDRESS.sub(r"\\\g<0>", url) if _IN_ADDRESS.search(url) else url


@cache
def _template(tag: str) -> Callable[..., str]:
    """Return what writes an inline element, given its words and its address, both escaped.

    html2text is asked once for each tag, and not for each element: it would let a page's own text become markup.
    """
    from html2text import html2text

    return html2text(_INLINE[tag]).strip().format
