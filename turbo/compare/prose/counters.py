"""Counts of comments, likes or views, and ages, which tick beside an item without saying anything new of it."""

import re

from turbo.compare.changes import Edit
from turbo.compare.prose import form, parts
from turbo.model.units import Unit

_COUNTED = r"""(?: comments? | repl(?:y|ies) | likes? | views? | kommentare? | antworten | aufrufe? | commentaires?
    | vues? | j['’]aime | comentarios? | comentários? | vistas? | visualizaç(?:ão|ões) | comment[oi] | reacties?
    | комментари\w+ | просмотр\w* )"""
_FIGURE = r"\d[\d.,]*(?:[ ]\d{3})*[ ]?[km]?"
_COUNT = rf"(?: (?:{_FIGURE}|no|one|keine)[ ]{_COUNTED} | {_COUNTED}:?[ ]\(?{_FIGURE}\)? )"
_BORDER = r"|·•–—,/()\n"
# Counts stand by themselves. In a sentence such as "Includes 500 views", the figure is what is said.
_COUNTS = rf"(?ix) (?: ^ | (?<=[{_BORDER}]) ) (?: \s* {_COUNT} )+ \s* (?= $ | [{_BORDER}] )"
# The converter has made "some time ago" of the shorter ages.
_SPAN = r"(?:\d+|a|einem|un) [ ]? (?: y | mo | (?:month|year|an|año)s? | (?:monat|jahr)(?:en)? | mois | mes(?:es)? )"
_AGE = rf"(?ix) \b(?: (?:{_SPAN}|some[ ]time)[ ]ago | (?:vor|il[ ]y[ ]a|hace)[ ]{_SPAN} )\b"
_YEARS = r"(?i)\b(\d{1,9}) ?(?:y|years?|ans?|años?|jahr(?:en)?)\b"
_LONGEST_LINE = 120  # characters of a line that gives an item's age; a longer one tells of something else


def have_ticked(edit: Edit) -> bool:
    """Whether nothing but the counters of an item differs in one of its blocks."""
    item = edit.item
    if not item or not item.old or not item.new or edit.kind == "moved" or item.old.get("title", "") != item.title:
        return False
    sides = [(edit.old, item.old), (edit.new, item.new)]
    before, after = (_without_counters(unit, first, edit.columns) if unit else [] for unit, first in sides)
    if not edit.old or not edit.new:
        return not any(cell.strip(_BORDER + " ") for cell in before + after)
    old_years, new_years = (list(map(int, re.findall(_YEARS, unit["text"]))) for unit in edit.sides)
    if not 0 <= sum(new_years) - sum(old_years) <= len(new_years) + (not old_years):
        return False  # time alone makes nothing younger, nor years older at once
    was, now = (form.normalize(parts.addresses(parts.of(unit))) for unit in edit.sides)
    return before == after and was == now and edit.old["text"] != edit.new["text"]


def _without_counters(unit: Unit, first: Unit, columns: tuple[str, ...]) -> list[str]:
    """Return the cells of a block without their counters. Beside a price, a count may be what is sold."""
    cells = list(map(parts.plain, parts.cells(unit)))
    for at in range(len(cells)):
        is_count_column = at < len(columns) and re.fullmatch(f"(?ix){_COUNTED}", columns[at])
        if is_count_column and "link" in first and "price" not in first:
            cells[at] = re.sub(f"(?i)^{_FIGURE}$", "", cells[at])
        if len(cells[at]) <= _LONGEST_LINE and not cells[at].endswith("."):
            cells[at] = re.sub(_AGE, "|", cells[at])
        if "price" not in first:
            cells[at] = re.sub(_COUNTS, "|", cells[at])
    return cells
