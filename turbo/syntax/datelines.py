"""The line that dates a document, such as "Last updated: 3 March 2025", and the time that stamps a page."""

import re

_LONGEST = 140  # characters
_LABEL = r"""(?ix)
    \b(?: updat | effective | revis | modifi | amended | version | publi[sc] | posted | dated? \b | as\ of | valid\ from
        | stand\b | gültig | aktualis | geändert | fassung | mise?\ à\ jour | vigueur | a[ct]+ualiza | vigen | aggiorna
        | bijgewerkt | gewijzigd | uppdater | opdater | oppdater | päivitetty | обновл | редакци | güncel )
    | 更新 | 生效 | 改定 | 改訂 | 施行 | 시행 | 개정
"""
# A year, or a date in figures. The number of a build, such as 1.31.0.1973, is neither.
_DATE = r"(?<!\d)(?<!\d\.)(?:(?:19|20)\d\d|\d\d?\.\d\d?\.(?:19|20)\d\d|\d\d\.\d\d\.\d\d|\d\d?[/-]\d\d?[/-]\d\d)(?!\d)"

WEEKDAY = (
    r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|(?:mon|diens|donners|frei|sams|sonn)tag"
    r"|mittwoch|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|lunes|martes|miércoles|jueves|viernes|sábado|domingo)"
)
_WORD = r"[^\W\d_]{3,12}\.?"  # the name of a month, in any language
_DAY = r"[0-3]?\d(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?:19|20)\d\d"
_CLOCK = r"[0-2]?\d ?[:h時时시] ?[0-5]\d[分분]?(?::?[0-5]\d[秒초]?(?:[.,]\d+)?)?(?: ?[ap]\.?m\b\.?)?"
_TIME = rf"""(?ix) (?<![\d.]) (?:
    (?: \b{WEEKDAY}\.?,?\s+ )?
    (?: {_YEAR} [-/.]\s? \d\d? [-/.]\s? \d\d? | \d\d? [-/.]\s? \d\d? [-/.]\s? {_YEAR} | \d\d[-/.]\d\d[-/.]\d\d
      | \d\d?/\d\d?/\d\d | {_YEAR} \s?[年년]\s? \d\d? \s?[月월]\s? \d\d? \s?[日일]
      | (?: {_DAY} [-\s] (?:de\s|of\s)? {_WORD} | \b{_WORD} \s {_DAY} ) ,?[-\s] (?:de\s)? {_YEAR} )
    (?: ,?\s (?:klo|kl\.?|om|um|ore)\s [0-2]?\d\.[0-5]\d (?:\.[0-5]\d)? )?  # after these words, 14.05 is no price
  | {_CLOCK.replace(" ", "[ ]")} (?: Z | [ ]?[+-][01]\d:?[03]0 )?
) (?!\d)"""
_STAMP_LABEL = r"""(?ix)
    updat | modifi | generat | refresh | fetch | retriev | render | sync | checked | stamp | \bas.?of | last.?edit
    | last.?seen | \bnow\b | (?:server|current|local).?time | \bstand\b | aktuali[sz] | geändert | generiert
    | mise?.[àa].jour | généré | a[ct]+ualiza | generado | gerado | aggiorna | bijgewerkt | uppdater | opdater
    | oppdater | päivitetty | обновл | güncel | 更新 | 업데이트
"""
_BARE_WORDS, _LABELLED_WORDS = 3, 8  # beside the time in a stamp


def is_dateline(line: str) -> bool:
    """Whether a short line gives a date, and says that it is that of an update or a version."""
    return len(line) <= _LONGEST and bool(re.search(_DATE, line) and re.search(_LABEL, line))


def is_bare_date(line: str) -> bool:
    """Whether a line is little more than a date."""
    return len(line.split()) <= 5 and bool(re.search(_DATE, line))


def without_times(line: str) -> str:
    """Return a line with one mark in place of each date and each time of day."""
    return re.sub(_TIME, "\0", line)


def is_time(value: str) -> bool:
    """Whether a value is a date or a time of day, with at most a word such as its zone."""
    return len(value) <= _LONGEST and "\0" in (rest := without_times(value)) and _words(rest) <= 2


def names_a_stamp(label: str) -> bool:
    """Whether these words say when something was last written or read."""
    return bool(re.search(_STAMP_LABEL, label))


def is_stamp(line: str) -> bool:
    """Whether a line is little more than a time. Without a label that says so, it must be unlike an appointment."""
    if len(line) > _LONGEST or "\0" not in (rest := without_times(line)):
        return False
    if names_a_stamp(rest):
        return _words(rest) <= _LABELLED_WORDS
    is_exact = rest.count("\0") > 1 or bool(re.search(r"\d:\d\d:\d\d", line))
    return _words(rest) <= (_BARE_WORDS if is_exact else 0 if ":" in rest else 1)


def _words(text: str) -> int:
    return len(re.findall(r"\w{2,}", text))
