"""Doc comments: which declaration they belong to, and one layout for the same words."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from tree_sitter import Node

from turbo.convert.go.syntax import text
from turbo.convert.text import lines, one_line
from turbo.model.units import BULLET, Unit

_DIRECTIVE = re.compile(r"//(?:line |extern |export |[a-z0-9]+:[a-z0-9]|nolint\b|\s*\+build )")
_STARS = re.compile(r"(?m)^[ \t]*\*(?: |$)")
_ITEM = re.compile(r"(?m)^[ \t]*(?:[-*+•]|(\d{1,9})[.)])[ \t]+(?=\S)")
# A blank line ends a paragraph, but no run of indented lines.
_RUN = re.compile(r"(?m)(?P<indented>(?>^[ \t].*\n*)++)|^\S.*(?>\n\S.*)*+")
_LINE = re.compile(r"(\S.{0,95}|\S+)(?: |$)")


class Block(NamedTuple):
    kind: Literal["paragraph", "heading", "item", "code"]
    words: str
    marker: str = ""


def commented(nodes: Sequence[Node]) -> Iterator[tuple[Node, list[Node], list[Node]]]:
    """Yield each node with the comments directly above it, and those that end its last line."""
    last: tuple[Node, list[Node], list[Node]] | None = None
    above: list[Node] = []
    for node in nodes:
        row = node.start_point[0]
        if above and above[-1].end_point[0] < row - 1:
            above = []
        if node.type != "comment":
            if last:
                yield last
            last, above = (node, above, []), []
        elif last and last[0].end_point[0] == row:
            last[2].append(node)
        else:
            above.append(node)
    if last:
        yield last


def read(comments: Sequence[Node]) -> list[Block]:
    """Read the comments as Go does. How their lines were wrapped or indented leaves no trace."""
    if not comments:
        return []
    source = lines("\n".join(_unmarked(raw) for raw in map(text, comments) if not _DIRECTIVE.match(raw)))
    if source[:1] in (" ", "\t"):
        source = textwrap.dedent(source)
    blocks: list[Block] = []
    for run in _RUN.finditer(source):
        if not run["indented"]:
            words = one_line(run[0].replace("\n", " "))
            is_heading = words.startswith("# ") and "\n" not in run[0]
            blocks.append(Block("heading", words[2:]) if is_heading else Block("paragraph", words))
        elif _ITEM.match(run[0]):
            _, *pieces = _ITEM.split(run[0])
            for number, words in zip(pieces[::2], pieces[1::2], strict=True):
                blocks.append(Block("item", one_line(words), f"{number}. " if number else "- "))
        else:
            blocks.append(Block("code", textwrap.dedent(run[0]).strip("\n")))
    return blocks


def as_unit(block: Block) -> Unit:
    unit = Unit(kind="code" if block.kind == "code" else "paragraph", text=block.words)
    if block.kind == "heading":  # it is no real one, so that the page's outline holds only its declarations
        unit["heads"] = True
    elif block.kind == "item":
        unit["marks"], unit["opens"] = [block.marker.strip().replace("-", BULLET)], 1
    return unit


def as_comment(blocks: Sequence[Block]) -> list[str]:
    """Return the blocks as lines of a comment, for the inside of a struct, an interface or a group."""
    written: list[str] = []
    for kind, words, marker in blocks:
        if written and kind != "item":
            written.append("//")
        if kind == "code":
            written += [f"//\t{line}".rstrip() for line in words.split("\n")]
        else:
            written += [f"// {line}" for line in _LINE.findall(marker + words)]
    return written


def _unmarked(comment: str) -> str:
    if comment.startswith("//"):
        return comment[2:].removeprefix(" ")
    first, _, rest = comment[2:-2].rstrip().partition("\n")
    if all(line.lstrip().startswith("*") for line in rest.split("\n")):
        rest = _STARS.sub("", rest)
    return f"{first.lstrip('*').strip()}\n{textwrap.dedent(rest.replace(chr(13), ''))}".strip("\n")
