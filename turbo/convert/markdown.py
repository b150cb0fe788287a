"""Units as Markdown. This is the only module that imports html2text, which is under the GPL.

html2text gives the Markdown for links, images and struck text. What it gets wrong is done here: escaping, code, the
bars of a table, and the indentation of nested lists and quotes.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby

from turbo.convert import text
from turbo.model.units import BULLET, QUOTE, Span, Unit, Units, cells_of, is_printed

_NUMBER = re.compile(r"[0-9]{1,9}\.")  # a mark that Markdown has too
_IN_ADDRESS = re.compile(r"[\\\[\]()]|&(?=#?\w+;)")
_INLINE = {"a": '<a href="{1}">{0}</a>', "img": '<img alt="{0}" src="{1}">', "del": "<del>{0}</del>"}
_IN_BRACKETS = re.compile(r"\\.|([\[\]])")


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
    is_plain = "links" not in unit and "images" not in unit and "styles" not in unit
    line = text.escape(unit["text"]) if is_plain else _line(cells_of(unit)[0])
    if unit["kind"] == "heading":
        heading = f"{'#' * unit['level']} {line}"
        return re.sub(r" (#+)$", r" \\\1", heading) if line.endswith("#") else heading
    return text.escape_starts(line.replace("\n", "  \n"))


def _table(rows: list[Unit]) -> str:
    cells = [[_line(cell).replace("|", r"\|").replace("\n", " ") for cell in cells_of(row)] for row in rows]
    width = max(map(len, cells))
    # Renderers drop cells beyond the header's last; short rows they fill by themselves.
    cells[0:1] = [cells[0] + [""] * (width - len(cells[0])), ["---"] * width]
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def _line(spans: list[Span]) -> str:
    if len(spans) == 1:  # as most are
        return _linked(_span(spans[0]), spans[0].link)
    parts: list[str] = []
    for link, run in groupby(spans, key=lambda span: span.link):
        words = "".join(map(_span, run))
        if link and parts and parts[-1].endswith("!"):
            parts[-1] = parts[-1][:-1] + r"\!"  # or the link would be an image
        parts.append(_linked(words, link))
    return "".join(parts)


def _linked(words: str, link: str) -> str:
    if not link:
        return words
    return f"<{link}>" if words == link and "://" in link else _template("a")(words, _address(link))


def _span(span: Span) -> str:
    if span.style == "code":
        return text.code_span(span.text)
    words = text.escape(span.text)
    if (span.link or span.image) and ("[" in words or "]" in words):
        words = _IN_BRACKETS.sub(lambda found: "\\" + found[1] if found[1] else found[0], words)
    if span.image:
        return _template("img")(words, _address(span.image))
    return _template("del")(words) if span.style == "struck" else words


def _address(url: str) -> str:
    return _IN_ADDRESS.sub(r"\\\g<0>", url) if _IN_ADDRESS.search(url) else url


@cache
def _template(tag: str) -> Callable[..., str]:
    """Return what writes an inline element, given its words and its address, both escaped.

    html2text is asked once for each tag, and not for each element: it would let a page's own text become markup.
    """
    from html2text import html2text

    return html2text(_INLINE[tag]).strip().format
