"""Closing the `div`s that a page leaves open, where a browser closes them.

libxml2 ignores an end tag such as `</nav>` while a `div` inside it is open. All that follows would then be part of the
menu, and be dropped with it. About one real page in forty has such a slip. It ignores `</template>` in the same way
while a cell is open, though HTML lets a page leave out a cell's end tag.
"""

from collections import Counter
from collections.abc import Sequence

from turbo.convert import skeleton

_MOST_ERRORS = 100  # libxml2 reports no more than these
_TABLE_PARTS = frozenset((b"table", b"thead", b"tbody", b"tr", b"td", b"th"))
_BOXES = _TABLE_PARTS | frozenset(
    b"""div main article section header footer nav aside search dialog details figure blockquote ul ol dl fieldset
    button noscript template object""".split()
)  # fmt: skip


def are_likely(errors: Sequence[str]) -> bool:
    """Whether libxml2's messages about a page leave room for an end tag that it ignored for an open `div` or cell."""
    ignored = (error.rstrip().endswith(" and div") or " template and " in error for error in errors)
    return len(errors) >= _MOST_ERRORS or any(ignored)


def closed(markup: bytes) -> bytes:
    """Return the markup with end tags for the `div`s that are open where a box ends, and for a template's cells."""
    opened: list[bytes] = []
    counts: Counter[bytes] = Counter()
    pieces, done = [], 0
    for tag, place in skeleton.tags(markup):
        if tag in _BOXES:
            opened.append(tag)
            counts[tag] += 1
        elif tag.startswith(b"/") and counts[ended := tag[1:]]:
            counts[ended] -= 1
            inside = list(iter(opened.pop, ended))
            counts.subtract(inside)
            if missing := _end_tags(inside, ended):
                pieces += [markup[done:place], missing]
                done = place
    return b"".join([*pieces, markup[done:]])


def _end_tags(inside: list[bytes], ended: bytes) -> bytes:
    """Return the end tags that libxml2 needs before a box's own. `inside` is still open in it, the innermost first."""
    table_parts = [tag for tag in inside if tag in _TABLE_PARTS] if ended == b"template" else []
    outermost = b"</%b>" % table_parts[-1] if table_parts else b""  # which ends the others too
    return b"</div>" * inside.count(b"div") + outermost
