"""Counting the words of a page."""

import re
from itertools import islice

# Chinese and Japanese have no spaces; two of their signs make a word, on average.
_WORD = r"(\]\(\S*)|[\u3040-\u30ff\u3400-\u9fff]{1,2}|\w[^\s\]\u3040-\u30ff\u3400-\u9fff]*"


def count(markdown: str, enough: int | None = None) -> int:
    """Signs and the targets of links are no words. Counting stops at `enough`."""
    return sum(1 for _ in islice((found for found in re.finditer(_WORD, markdown) if not found[1]), enough))
