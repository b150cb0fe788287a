"""Closing the `div`s that a page leaves open, where a browser closes them.

libxml2 ignores an end tag such as `</nav>` while a `div` inside it is open. All that follows would then be part of the
menu, and be dropped with it. About one real page in forty has such a slip.
"""

from collections import Counter
from collections.abc import Sequence

from turbo.convert import skeleton

_MOST_ERRORS = 100  # libxml2 reports no more than these
_BOXES = frozenset(
    b"""div main article section header footer nav aside search dialog details figure blockquote ul ol dl fieldset
    button noscript template object table td th""".split()
)  # fmt: skip


def are_likely(errors: Sequence[str]) -> bool:
    """Whether libxml2's messages about a page leave room for an end tag that it ignored for an open `div`."""
    return len(errors) >= _MOST_ERRORS or any(error.rstrip().endswith(" and div") for error in errors)


def closed(markup: bytes) -> bytes:
    """Return the markup with a `</div>` for each one that is still open at the end tag of a box around it."""
    opened: list[bytes] = []
    counts: Counter[bytes] = Counter()
    pieces, done = [], 0
    for tag, place in skeleton.tags(markup):
        if tag in _BOXES:
            opened.append(tag)
            counts[tag] += 1
        elif tag.startswith(b"/") and counts[ended := tag[1:]]:
            counts[ended] -= 1
            while (inner := opened.pop()) != ended:
                counts[inner] -= 1
                if inner == b"div":
                    pieces += [markup[done:place], b"</div>"]
                    done = place
    return b"".join([*pieces, markup[done:]])
