"""Pages for what has no structure that turbo knows: plain text, and files that it cannot read."""

import re

from turbo.convert import text
from turbo.convert.body import Body
from turbo.model import digests
from turbo.model.pages import Page
from turbo.model.units import Unit
from turbo.syntax.encoding import decode
from turbo.system.errors import Failure


def text_page(body: Body) -> Page:
    """Return plain text as a page. A fence keeps every line as it is written, and a blank line ends a block."""
    whole = text.without(body.rules.ignore_text, text.lines(decode(body.data, body.content_type)))
    blocks = re.split(r"\n{2,}", text.lines(whole))
    if not blocks[0]:
        raise Failure("the answer has no text", code="no-text")
    units: list[Unit] = [{"kind": "text", "text": block} for block in blocks]
    return {"title": "", "text": text.code_block("\n\n".join(blocks)) + "\n", "shape": "blocks", "units": units}


def file_page(body: Body) -> Page:
    fields = {
        "type": text.one_line(body.media_type) or "unknown",
        "size": f"{len(body.data)} bytes",
        "sha256": digests.of_bytes(body.data),
    }
    lines = "".join(f"- {name}: {text.escape(value)}\n" for name, value in fields.items())
    return {
        "title": "",
        "text": lines,
        "shape": "fields",
        "units": [{"kind": "field", "path": [name], "value": value} for name, value in fields.items()],
    }
