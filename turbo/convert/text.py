"""Plain text: one spelling for the same words, and Markdown in which they stay text."""

import re
import unicodedata
from collections.abc import Iterable

# Joiners and direction marks stay: they change how Persian, Indic scripts and emoji read.
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u2060\ufeff\ud800-\udfff\ufffe\uffff]")
_OTHER_SPACE = re.compile(r"[^\S\n\t ]")
_SIGNS = re.compile(r"[\\`*~]|(?<![^\W_])_|_(?![^\W_])|<(?![\s=]|\d[^@\s]{0,64}+(?:\s|$))|&(?=#?\w+;)|\](?=\()")
_MAY_HOLD_SIGNS = re.compile(r"[\\`*~_<&\]]")
_BLOCK_START = re.compile(
    r"(?m)^(?:(?=#{1,6}(?: |$)|>|[-+](?: |$)|[:| ]*+[-=][-=:| ]*+$"
    r"|\[(?:\\.|[^\[\]\\])*\]:)|\d{1,9}(?=[.)](?: |$)))"
)


def visible(text: str) -> str:
    """NFC, without control characters, soft hyphens and zero-width spaces."""
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def one_line(text: str) -> str:
    """Visible text with single spaces between its words."""
    line = text.strip()
    if "  " in line or not line.isprintable():  # of all white space, only the plain space is printable
        line = " ".join(line.split())
        if not line.isprintable():
            return " ".join(visible(line).split())
    return line if line.isascii() else unicodedata.normalize("NFC", line)


def size(text: str) -> int:
    """Count the bytes of a text, white space aside."""
    spaces = text.count(" ") + (text.count("\n") + text.count("\t") if "\n" in text else 0)
    return (len(text) if text.isascii() else len(text.encode(errors="replace"))) - spaces


def lines(text: str) -> str:
    """Visible text that keeps its lines and their indentation."""
    text = _OTHER_SPACE.sub(" ", visible(text).replace("\r\n", "\n").replace("\r", "\n"))
    return "\n".join(line.rstrip() for line in text.split("\n")).strip("\n")


def without(patterns: Iterable[str], text: str) -> str:
    """The text less every match of `ignore_text`."""
    for pattern in patterns:
        text = re.sub(pattern, "", text)
    return text


def escape(text: str) -> str:
    """Disarm the signs that Markdown would act on inside a line, and no others."""
    return _SIGNS.sub(r"\\\g<0>", text) if _MAY_HOLD_SIGNS.search(text) else text


def escape_starts(markdown: str) -> str:
    """Disarm what would open a heading, list, quote, rule, table or link definition at the start of a line."""
    if "\n" not in markdown and not _BLOCK_START.match(markdown):  # as most are, and the search is slow
        return markdown
    return _BLOCK_START.sub(r"\g<0>\\", markdown)


def code_span(code: str) -> str:
    ticks = "`" * (_longest_ticks(code) + 1)
    return f"{ticks} {code} {ticks}" if "`" in code else f"`{code}`"


def code_block(code: str, language: str = "") -> str:
    fence = "`" * max(3, _longest_ticks(code) + 1)
    return f"{fence}{language}\n{code}\n{fence}"


def _longest_ticks(code: str) -> int:
    return max(map(len, re.findall("`+", code)), default=0)
