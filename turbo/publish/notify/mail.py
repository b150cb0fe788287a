"""The HTML part of a mail: the paragraphs of the text, each change followed by its edit in colour.

Apprise makes the plain part by dropping the tags. So lines end in <br>, and an edit is a line as it was and a line
as it is, which can be read without the colours too.
"""

from collections.abc import Callable, Iterator, Sequence
from html import escape

from turbo.compare.summary import counted
from turbo.model.journal_lines import Line
from turbo.publish import rows, wording
from turbo.publish.notify.message import BULLET, Paragraph
from turbo.publish.versions import Excerpt
from turbo.system.messages import printable

_EDITS = 50_000  # bytes of markup after which no more edits are drawn; Gmail cuts a mail off at 102 KB


def html(paragraphs: Sequence[Paragraph], excerpt: Callable[[int], Excerpt]) -> str:
    drawn, room = [], _EDITS
    for text, group in paragraphs:
        head, *rest = text.split("\n")
        edit = _edit_of(group, excerpt) if group and room > 0 else []
        room -= sum(len(one.encode("utf-8", "replace")) for one in edit)
        first = f"<strong>{escape(head)}</strong>" if rest else escape(head)
        drawn.append("<br>".join([first, *map(_linked, rest, [*rest[1:], ""]), *edit]))
    return f"<div>{'<br><br>'.join(drawn)}</div>"


def _linked(text: str, following: str) -> str:
    """Make a link of a line that is an address, and of an item's title that stands above one."""
    target = following if text.startswith(BULLET) else text
    address = "" if " " in target or target.endswith("…") else wording.link_to(target)
    return f'<a href="{escape(address)}">{escape(text)}</a>' if address else escape(text)


def _edit_of(group: Sequence[Line], excerpt: Callable[[int], Excerpt]) -> list[str]:
    """Draw the edit of a group's first page. That is named, since the others may have other words around the edit."""
    first, *others = group
    if others and first["change"] == "removed":  # pages that went for one reason had different texts
        return []
    edit = list(_edit(excerpt(first["revision"])))
    return [escape(printable(f"In {first['path']}:")), *edit] if others and edit else edit


def _edit(excerpt: Excerpt) -> Iterator[str]:
    """Yield the lines that draw a revision's edit."""
    for row in excerpt.rows:
        marks = {mark for mark, _ in row.pieces}
        for sign, own in (("-", "del"), ("+", "ins")):
            if own in marks:
                side = (rows.marked(mark, printable(text)) for mark, text in row.pieces if mark in (own, "same"))
                yield f"{sign} {''.join(side)}"
        if row.kind == "moved" and marks == {"same"}:
            yield "Moved: " + escape(printable("".join(text for _, text in row.pieces)))
    if excerpt.more:
        yield f"… and {counted(excerpt.more, 'more block')}."
