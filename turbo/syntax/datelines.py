"""The line that dates a document, such as "Last updated: 3 March 2025"."""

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


def is_dateline(line: str) -> bool:
    """Whether a short line gives a date, and says that it is that of an update or a version."""
    return len(line) <= _LONGEST and bool(re.search(_DATE, line) and re.search(_LABEL, line))


def is_bare_date(line: str) -> bool:
    """Whether a line is little more than a date."""
    return len(line.split()) <= 5 and bool(re.search(_DATE, line))
