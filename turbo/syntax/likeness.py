"""Whether two texts, or two links, are one thing written twice."""

import re

from turbo.syntax import urls

# A long run of letters and digits, or a time in seconds. A parameter that is called an id names the target.
_TOKEN = r"""(?ix)
    (?! (?:\w*id|commit|sha|rev\w*|file\w*|name|path|slug|title|ur[il]) = ) [^=]+ =
    (?: (?=.*\d)(?=.*[a-z]) (?!(?:[a-z]+[-_+]){2}) [\w%+/=.~-]{16,} | 1\d{9} )
"""


def is_edit_of(old: str, new: str) -> bool:
    """Whether at least half the words of the shorter text are in the other too."""
    old_words, new_words = (set(re.findall(r"\w+", text.casefold())) for text in (old, new))
    return 2 * len(old_words & new_words) >= min(len(old_words), len(new_words))


def without_tokens(url: str) -> str:
    """Drop the parameters that look like access tokens. It is a guess, so something else must tell targets apart."""
    path, pairs, fragment = urls.split(url)
    return urls.join(path, [pair for pair in pairs if len(pair) > 4000 or not re.fullmatch(_TOKEN, pair)], fragment)
