"""Stored Markdown as HTML. Raw HTML is off, only web and mail links can be followed, and an image is a link to it."""

import re
from collections.abc import Iterator, MutableMapping, Sequence
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup

from turbo.syntax import urls

_LETTER = re.compile(r"(?:[a-zA-Z]{1,2}|[ivxlcdm]+|[IVXLCDM]+|-\d+)\.(?= |$)")  # of an item, as in "- b. Fees"
_STARTS_PART = re.compile(r"(?!\d+\. )\S")  # a numbered list is not cut, or its count might start again
_OVERRUN = 5  # times its length, after which a part ends wherever it is


class Leaf(NamedTuple):
    """A paragraph, heading, table row or block of code, with its place in the lists around it."""

    text: str  # its Markdown, without the letter of its item
    marks: tuple[str, ...]  # of each item that it stands in, the outermost first: "3.", "b." or "•"
    opens_item: bool  # it is the first block of the innermost one
    heads_table: bool  # it is a table's first row
    width: int = 0  # of a row: how many cells it has


def html(text: str) -> Markup:
    tokens = _DOCUMENT.parse(text)
    for token, mark in _with_marks(tokens):
        if mark and token.info:
            token.attrSet("value", mark.removesuffix("."))
        elif mark not in ("", "•"):
            token.attrSet("class", "lettered")
    return Markup(_DOCUMENT.renderer.render(tokens, _DOCUMENT.options, {}))


def leaves(text: str) -> Iterator[Leaf]:
    marks: list[str] = []
    opens_item = in_head = False
    cells: list[str] | None = None
    for token, mark in _with_marks(_OUTLINE.parse(text)):
        if mark:
            marks, opens_item = [*marks, mark], True
        elif token.type == "list_item_close":
            marks.pop()
        elif token.tag == "thead":
            in_head = token.nesting > 0
        elif token.type == "tr_open":
            cells = []
        elif token.type == "inline" and cells is not None:
            cells.append(token.content)
        elif token.type in ("inline", "fence", "tr_close"):
            words = " ".join(cells or [token.content]).removeprefix(f"{marks[-1]} " if opens_item else "")
            yield Leaf(words, tuple(marks), opens_item, in_head, len(cells or ()))
            opens_item, cells = False, None


def cut(text: str, start: int, count: int) -> tuple[str, int | None]:
    """Return about `count` lines from `start`, up to where a block ends, and the line at which the next part starts."""
    lines, fence, reopened = text.split("\n"), "", ""
    for at, line in enumerate(lines):
        if at == start:
            reopened = fence
        may_end = fence or line.startswith("- ") or (not lines[at - 1] and _STARTS_PART.match(line))
        if line and at >= start + count * (1 if may_end else _OVERRUN):
            return "\n".join([reopened, *lines[start:at]]), at
        if line.startswith(fence or "```"):
            fence = "" if fence else line[: len(line) - len(line.lstrip("`"))]
    return "\n".join([reopened, *lines[start:]]), None


def _with_marks(tokens: Sequence[Token]) -> Iterator[tuple[Token, str]]:
    """Yield each token, with its mark if it opens a list item.

    An item has the number that is written, unless that repeats the list's first, as it does in older versions.
    """
    counts: list[tuple[str, int]] = []  # for each open list, its first number as written and its last as shown
    for at, token in enumerate(tokens):
        mark = ""
        if token.type == "ordered_list_open":
            counts.append((tokens[at + 1].info, int(tokens[at + 1].info) - 1))
        elif token.type == "ordered_list_close":
            counts.pop()
        elif token.type == "list_item_open" and token.info:
            first, last = counts[-1]
            counts[-1] = first, last + 1 if token.info == first else int(token.info)
            mark = f"{counts[-1][1]}."
        elif token.type == "list_item_open":
            letter = _LETTER.match(tokens[at + 2].content)
            mark = letter[0] if letter else "•"
        yield token, mark


def can_be_followed(address: str) -> bool:
    return urls.is_web(address) or address.lower().startswith("mailto:")


def _anchor(address: object) -> Markup:
    if not can_be_followed(str(address)):
        return Markup("<a>")
    return Markup('<a href="{}" rel="noreferrer nofollow">').format(address)


def _link(_: RendererHTML, tokens: Sequence[Token], at: int, __: object, shared: MutableMapping[str, Any]) -> str:
    shared["in link"] = tokens[at].nesting > 0
    return str(_anchor(tokens[at].attrGet("href"))) if shared["in link"] else "</a>"


def _image(_: RendererHTML, tokens: Sequence[Token], at: int, __: object, shared: MutableMapping[str, Any]) -> str:
    words = "".join(child.content for child in tokens[at].children or ())
    label = Markup('<span class="image">Image: {}</span>').format(words)
    return str(label if shared.get("in link") else _anchor(tokens[at].attrGet("src")) + label + Markup("</a>"))


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Take every link for one, so that its words read as words. `_anchor` leaves out an unsafe address."""
        return True


_DOCUMENT = _Parser("js-default", {"html": False})
_DOCUMENT.add_render_rule("link_open", _link)
_DOCUMENT.add_render_rule("link_close", _link)
_DOCUMENT.add_render_rule("image", _image)
_OUTLINE = _Parser("js-default", {"html": False}).disable("inline")
for _parser in (_DOCUMENT, _OUTLINE):
    _parser.parse("- *a* [b](c)")  # its rules are put in order on first use, which two threads must not do at once
