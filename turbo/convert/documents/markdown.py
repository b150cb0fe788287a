"""Markdown as a document: CommonMark with tables and struck text. What a renderer would swallow is kept as text."""

import re
from collections.abc import Iterator
from html import escape

from markdown_it import MarkdownIt, rules_block
from markdown_it.common import html_re
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit, getLine
from markdown_it.token import Token

from turbo.convert.body import Body
from turbo.convert.html import document_page
from turbo.model.pages import Page
from turbo.syntax import urls
from turbo.syntax.encoding import decode
from turbo.system.errors import Failure

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n((?=#|[\w\"'-]+ *[:=]).*?\n)\1[ \t]*(?:\n|\Z)", re.DOTALL)
_TITLE = re.compile(r"""(?m)^title *[:=] *(["']?)([^>|\s].*)\1$""")
_MARKUP = re.compile(rf"(?P<comment><!--(?:(?!<!--)[\s\S])*?-->)|(?P<tag>{html_re.open_tag}|{html_re.close_tag})|<")
_NAME = re.compile(r"(</?)([\w-]+)")
_ATTRIBUTE = re.compile(html_re.attribute)
_KEPT_ATTRIBUTE = re.compile(
    r"""(?is)\s+(?:checked|(?:href|src|alt|colspan|rowspan|start|type|checked)\s*=(?!\s*(""|'')).+)"""
)
_KEPT_TAG = re.compile(
    "a|abbr|b|big|blockquote|br|caption|center|cite|code|col|colgroup|d[dlt]|del|details|div|em|figcaption|figure|font"
    "|h[1-6r]|i|img|ins|kbd|li|mark|[ou]l|p|picture|pre|q|s|samp|small|span|strike|strong|su[bp]|summary|table|tbody"
    "|t[dhrt]|source|tfoot|thead|u|var|wbr"
)
_UNNAMED = "Image"  # without alt text a picture is left out, and a new address would go unseen
_SECTIONS = ("article", "aside", "footer", "header", "main", "nav", "section")


def convert(body: Body) -> Page:
    written = re.sub(r"\r\n?", "\n", decode(body.data, body.content_type)).lstrip("\ufeff")
    front = _FRONT_MATTER.match(written)
    markup = f"<pre>{escape(front[2])}</pre>{_html(written[front.end() :])}" if front else _html(written)
    title = _TITLE.search(front[2]) if front else None
    # The query may hold a token, which every link to one of the document's own headings would repeat.
    base = body.url.partition("?")[0] if urls.is_web(body.url) else ""
    page = document_page(f"<body>{markup}".encode(errors="replace"), title[2] if title else "", body.rules, base)
    if not page["units"]:
        raise Failure("the document has no text outside comments and ignore_text", code="no-text")
    return page


def _html(written: str) -> str:
    parser = MarkdownIt("js-default", {"html": True})
    parser.block.ruler.at("reference", _reference)
    parser.block.ruler.at("table", _table, {"alt": ["paragraph", "reference"]})
    tokens = parser.parse(written)
    if any(token.level >= parser.options["maxNesting"] - 1 for token in tokens):  # the parser skips what lies deeper
        raise Failure("the document is nested too deeply")
    for token in _with_children(tokens):
        if token.type in ("html_block", "html_inline"):
            token.content = _MARKUP.sub(_showing_all, token.content)
        elif token.type == "image" and not token.content.strip():
            token.children = [Token("text", "", 0, content=_UNNAMED)]
    return str(parser.renderer.render(tokens, parser.options, {}))


def _with_children(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from token.children or ()


def _showing_all(markup: re.Match[str]) -> str:
    """Return raw HTML that can hide no text. A tag that shapes none, as in `List<String>`, is text itself."""
    if markup["comment"]:
        return ""
    if markup["tag"] and (start := _NAME.match(markup[0])):
        name = "div" if start[2].lower() in _SECTIONS else start[2].lower()
        if _KEPT_TAG.fullmatch(name):
            kept = [found[0] for found in _ATTRIBUTE.finditer(markup[0]) if _KEPT_ATTRIBUTE.fullmatch(found[0])]
            fallback = f" alt={_UNNAMED}" if name == "img" else ""  # the first of two attributes counts
            return f"{start[1]}{name}{''.join(kept)}{fallback}>"
    return escape(markup[0])


def _reference(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read the definition of a link. A short footnote looks like one, and must stay a paragraph."""
    return not getLine(state, start).startswith("[^") and rules_block.reference(state, start, end, silent)


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a table. The parser drops the cells beyond the header's, so they join the row's last one."""
    first = len(state.tokens)
    is_table = rules_block.table(state, start, end, silent)
    rows: dict[int, list[Token]] = {}
    for token in state.tokens[first:]:
        if token.type == "inline" and token.map:
            rows.setdefault(token.map[0], []).append(token)
    for line, cells in rows.items():
        surplus = escapedSplit(getLine(state, line).strip().removeprefix("|"))[len(cells) :]
        cells[-1].content = " | ".join([cells[-1].content, *filter(None, map(str.strip, surplus))])
    return is_table
