"""Which edits matter most to someone who reads one line."""

import re
from enum import IntEnum

from turbo.compare.prose import form, parts
from turbo.syntax import datelines, money


class Rank(IntEnum):
    """The lowest comes first."""

    NEW_ITEM = -1
    PRICE = 0
    FIGURE = 1  # a number, a date or a negation changed
    NAME = 2
    SENTENCE = 3  # one came or went
    WORDING = 4
    LABEL = 5  # a few words came or went
    GONE_ITEM = 6
    PLACE = 7  # the same words moved, were numbered or punctuated anew, or lead elsewhere
    DATELINE = 8


_FIGURE = r"""(?ix) \d | [$€£¥%] | n['’]t\b | [不无無未非禁] | ない | ません | \b(?:
    no | not | never | none | neither | nor | cannot | without | unless | except | non
    | nicht | kein\w* | nie | ohne | pas | jamais | aucune? | sans | nunca | sin | não | sem | senza | niet
    | geen | не | нет
    | one | two | three | four | five | six | seven | eight | nine | ten | eleven | twelve | \w{3,5}teen | twenty
    | thirty | forty | fifty | sixty | seventy | eighty | ninety | hundred | thousand | million | half | twice
    | zwei | drei | vier | fünf | sechs | zehn | zwölf | deux | trois | quatre | cinq | dix | douze | trente
    | dos | tres | seis | diez | (?:hour|day|week|month|year)(?:s|ly)? | daily | annual(?:ly)?
    | (?:mon|tues|wednes|thurs|fri|satur|sun)day
    | january | february | march | april | june | july | august | september | october | november | december
)\b"""
# A capital that opens a sentence or a cell names nothing, and neither does a clause that is set in capitals.
_NAME = r"[^\s.!?|]\s+\W?[A-ZÀ-ÖØ-ÞА-Я][a-zß-ÿа-я]|\w@\w"
_BARE_PRICE = r"[\d.,]+[.,]\d\d"  # a shop may put the currency into a block of its own
_SENTENCE_WORDS = 6
_SMALL_EDIT = 8  # words; a figure among many more that changed is only part of a new sentence


def of_block(text: str) -> Rank:
    """Rank a block that came or went."""
    if is_dateline(text):
        return Rank.DATELINE
    return Rank.SENTENCE if len(text.split()) >= _SENTENCE_WORDS or len(text.encode()) > 50 else Rank.LABEL


def is_dateline(text: str) -> bool:
    """Whether a block only dates the document, and does not tell of some other date in a sentence."""
    return len(text.split()) <= 10 and datelines.is_dateline(text)


def of_stretch(old: list[str], new: list[str], went: range, came: range) -> Rank:
    """Rank the words that went and came at one place of a block."""
    gone, come = old[went.start : went.stop], new[came.start : came.stop]
    around = "".join(new[max(came.start - 1, 0) : came.stop + 1])
    before, after = (parts.without_addresses(side).strip() for side in (gone, come))
    if _letters(before) == _letters(after) and not re.search(r"[-+−$€£¥%<>=]|\d[.,]\d", before + after):
        return Rank.PLACE
    if went.start == 0 and all(not side or form.without_number(f"{side} x") == "x" for side in (before, after)):
        return Rank.PLACE
    if max(len(gone), len(come)) > _SMALL_EDIT:
        return Rank.SENTENCE
    if _figures(before) != _figures(after):
        is_price = money.first(around) or re.fullmatch(_BARE_PRICE, around.strip())
        return Rank.PRICE if before and after and is_price else Rank.FIGURE
    is_name = went.start and all(re.search(_NAME, f"{old[went.start - 1][-2:]} {side}") for side in (before, after))
    return Rank.NAME if is_name else Rank.WORDING


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()


def _figures(text: str) -> list[str]:
    return [word.strip(".,;:") for word in text.casefold().split() if re.search(_FIGURE, word)]
