"""Choosing the converter for a body. Each is imported when it is first needed."""

import codecs
import marshal
import re
from collections.abc import Callable
from typing import NamedTuple

from turbo.convert import plain, skeleton
from turbo.convert.body import Body
from turbo.model import digests
from turbo.model.pages import Page
from turbo.model.tracks import KINDS
from turbo.syntax import multipart
from turbo.syntax.encoding import markup_in_utf8
from turbo.syntax.media_types import HTML_SUFFIXES, HTML_TYPES, VAGUE_TYPES, starts_as_html
from turbo.system.errors import Failure

_BINARY = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_MARKDOWN_TYPES = ("text/markdown", "text/x-markdown", "text/x-web-markdown")
_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd")
_BY_VALUE = 2  # the last version of `marshal` that writes equal values alike, whichever objects they share


class Converted(NamedTuple):
    pages: list[Page] | None  # None when `tree` shows that they would be the known ones
    tree: str = ""


def convert(body: Body, kind: str, known_tree: str | None = None) -> Converted:
    if body.content_type == multipart.CONTENT_TYPE:
        body = whole(body, kind, check=lambda part: convert(part, kind))
    body = body.recoded()
    if not body.data or body.data.isspace():
        raise Failure("the answer is empty", code="no-text", transient=True)
    form = format_of(body, kind)
    if form == "html":
        return _web_page(body, known_tree)
    if form not in ("go", "file"):
        from turbo.convert.walls import data_errors

        data_errors.refuse(body, form)
    if KINDS[kind].reads_anything and body.rules.select and form in ("text", "file", "document", "markdown"):
        raise Failure(
            f'select "{body.rules.select[0]}" matches nothing: the answer is no web page or data', code="no-match"
        )
    if form == "feed":
        from turbo.convert import feed

        return Converted(*feed.convert(body, known_tree))
    return Converted(_pages(body, form))


def whole(body: Body, kind: str, check: Callable[[Body], object] = lambda _: None) -> Body:
    """Return the body as one document, if it holds the parts that `next` led to. `check` tries a part by itself."""
    if body.content_type != multipart.CONTENT_TYPE:
        return body
    from turbo.convert import parts

    each = parts.split(body)
    parts.check(each, format_of(each[0], kind), check)
    return parts.joined(each, [format_of(part, kind) for part in each])


def format_of(body: Body, kind: str) -> str:
    converter = KINDS[kind].converter
    if converter in ("any", "document") and _is_markdown(body):
        return "markdown"
    if converter not in ("any", "data"):
        return converter
    start = body.data[:1024].removeprefix(codecs.BOM_UTF8)
    looks_like_html = starts_as_html(body.data)
    if converter == "any" and looks_like_html and body.media_type in (*HTML_TYPES, *VAGUE_TYPES):
        return "html"
    from turbo.convert import data, documents

    if converter == "data":
        return data.format_of(body)
    if documents.recognise(body):
        return "document"
    if form := data.recognise(body):
        return form
    if _BINARY.search(start) and not _is_wide(body) and not (looks_like_html or start.lstrip().startswith(b"<")):
        return "file"
    if body.media_type in HTML_TYPES or (not body.media_type and body.suffix in HTML_SUFFIXES):
        return "html"
    if looks_like_html and body.media_type.endswith("xml"):
        return "html"
    return "file" if body.media_type.startswith(("image/", "audio/", "video/", "font/")) else "text"


def _is_markdown(body: Body) -> bool:
    """Whether its type or its name says so, and its bytes do not show a whole web page or another file."""
    is_named = body.suffix in _MARKDOWN_SUFFIXES and body.media_type in ("text/plain", *VAGUE_TYPES)
    if not is_named and body.media_type not in _MARKDOWN_TYPES:
        return False
    start = body.data[:1024].removeprefix(codecs.BOM_UTF8).lstrip().lower()
    return not start.startswith((b"<!doctype html", b"<html", b"%pdf-")) and (b"\0" not in start or _is_wide(body))


def _is_wide(body: Body) -> bool:
    return body.data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or "utf-16" in body.content_type.lower()


def _web_page(body: Body, known_tree: str | None) -> Converted:
    """Convert a web page, unless its skeleton or its page is the known one. `tree` has a digest of each."""
    known_skeleton, _, known_page = (known_tree or "").partition("-")
    version, markup = str(digests.CONVERTER_VERSION), markup_in_utf8(body.data, body.content_type)
    may_read_scripts = body.rules.select or body.rules.ignore
    readable = markup if may_read_scripts else skeleton.of(markup)
    skeleton_digest = digests.short(version, repr(body._replace(data=b"", time=None)), readable)
    if skeleton_digest == known_skeleton:
        return Converted(None, known_tree or "")
    from turbo.convert import html

    page = html.convert(body, markup)
    units = marshal.dumps(page["units"], _BY_VALUE)  # several times as quick as JSON
    page_digest = digests.short(version, repr(body.rules), body.media_type, page["title"], units)
    return Converted(None if page_digest == known_page else [page], f"{skeleton_digest}-{page_digest}")


def _pages(body: Body, form: str) -> list[Page]:
    if form in ("text", "file"):
        return [plain.text_page(body) if form == "text" else plain.file_page(body)]
    if form == "go":
        from turbo.convert import go

        return go.convert(body)
    if form == "deps":
        from turbo.convert import deps

        return [deps.convert(body)]
    if form == "markdown":
        from turbo.convert.documents import markdown

        return [markdown.convert(body)]
    if form == "document":
        from turbo.convert import documents

        return [documents.convert(body)]
    from turbo.convert import data

    return [data.convert(body, form)]
