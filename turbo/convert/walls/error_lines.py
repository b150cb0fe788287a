"""The line or two that a proxy, a gateway or a crashed script sends in place of an answer."""

import re
from http import HTTPStatus

from turbo.convert.walls.phrases import WORDS

_MOST_LINES = 4
_LONGEST = 600  # characters

# Reasons such as "Gone", "Locked" and "Conflict" are also values that people watch, so these need their code.
_REASONS = "|".join(re.escape(status.phrase) for status in HTTPStatus if status >= 400)
_STATUS_LINE = rf"""(?ix)
    (?:http(?:/[\d.]+)?\ |error\W*|status\W*)* [45]\d\d \W+ (?:{_REASONS}|authorization\ required) \b.*
  | (?:http\ (?:error|status)|error(?:\ code)?)\W* (?:[45]|10)\d\d \b.*
"""
_LABELLED = r"(?i)(?:error|fehler|erreur|errore|erro|fout|błąd|ошибка|エラー|错误)(?:\s*[:：]\s*\D.*)"


def is_error(text: str) -> bool:
    """Whether a whole answer is an error message. One that only starts with such a line may be a log."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if not lines or len(lines) > _MOST_LINES or len(text) > _LONGEST:
        return False
    return is_known(lines[0]) or (len(lines) == 1 and bool(re.fullmatch(_LABELLED, lines[0])))


def is_known(line: str) -> bool:
    """Whether this is a message by which servers commonly turn a request down."""
    line = line[:_LONGEST].strip(" .!")
    is_whole_line = re.fullmatch(_STATUS_LINE, line) or re.fullmatch(WORDS["error_line"], line)
    return bool(is_whole_line or re.match(WORDS["error_lead"] + WORDS["error_start"], line))
