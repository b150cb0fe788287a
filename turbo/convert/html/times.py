"""Times that move by themselves: "5 minutes ago", and a clock that shows the moment of the fetch."""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from itertools import islice

from turbo.convert.blocks import Block, Piece
from turbo.convert.html import clocks, parser
from turbo.convert.html.parser import Node
from turbo.convert.html.runs import JOINT, Runs

AGO = "some time ago"

_SPELLED = r"two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_ROUGHLY = r"(?:(?:less than|over)\s+(?=an?\s|1\s)|(?:about|almost|around)\s+|~\s*)?"
_COUNT = rf"{_ROUGHLY}(?:\d+(?:\.\d)?\+?|an?|one|a few|a couple of|several|{_SPELLED})"
_UNITS = (
    r"y(?:ea)?rs?|y", r"mo(?:nth)?s?", r"w(?:ee)?ks?|w", r"days?|d", r"h(?:ou)?rs?|h", r"min(?:ute)?s?|m",
    r"sec(?:ond)?s?|moments?|s",
)  # fmt: skip
# From the largest unit down, so that in "12 min, 3 days ago" a video's length is not taken along.
_ENGLISH = rf"(?={_COUNT}\s*[a-z])" + "".join(rf"(?:{_COUNT}\s*(?:{unit})\.?,?\s+(?:and\s+)?)?" for unit in _UNITS)
_IN_WORDS = r"(?:moments|seconds) ago|just now|yesterday|last (?:week|month|year)"
_SHORT = r"se[ckg][ou]nd|min|stunde|std|heure|hora|or[ae]\b|uur|godzin|timm|секунд|минут|час|saniye|dakika|saat"
_LONG = (
    r"tag|jour|d[ií]a|woche|seman|semaine|monat|mois|m[eê]s|jahr|an|año|giorn|settiman|dag|we+k|maand|jaar|dzień|dni"
    r"|tyg|tydz|miesi|veck|månad|дн|день|недел|месяц|год|лет|gün|hafta|ay\b"
)
_SPAN = rf"(?:\d+|eine[mr]|une?|una|uma?|een)\s+(?:{_SHORT}|{_LONG})"
_RELATIVE = (
    rf"(?i)(?<![a-z0-9$€£])(?<!\d[.,:])(?:(?:{_ENGLISH}(?<=\s)ago|{_IN_WORDS}|(?:vor|il y a|hace|há)"
    rf"\s+{_SPAN}(?:ut)?[aeo]?[ns]?"
    rf"|(?:för\s+)?{_SPAN}[^\W\d]{{0,4}}\s+(?:atrás|fa|geleden|temu|sedan|siden|назад|önce))\b(?:(?<=std|min)\.)?"
    r"|\d+\s*(?:秒|分[钟鐘]?|時間|小[时時]|[日天]|초|분|시간|일)\s*[前전])"
)
_IS_SHORT = rf"(?i)[\d\s](?:{_SHORT}|hour|hr|[hms]\b|moment)|just now|^(?:moments|seconds)|[秒分時时초분시]"
_HINTS = (  # each starts with a letter that is not too common, which makes the search quick
    r"ago\b(?<=\sago)", "Ago", "AGO", "ust [nN]ow", "esterday", "ast (?:week|month|year)", r"or (?<=[vV]or )[\de]",
    "l y a ", r"ace (?<=[hH]ace )[\du]", "á (?<=[hH]á )", "atrás", "geleden", "mu(?<= temu)",
    r"d(?<= s[ei]d)[ae]n\b", r"fa\b(?<= fa)", "назад", "önce", "前", "전",
)  # fmt: skip

_VERB = (
    r"(?:post|updat|publish|edit|modifi|ask|answer|comment|open|clos|creat|add|releas|committ|check|refresh|sync|upload"
    r"|submitt|generat|repli|chang|review|fetch|join|merg|push|list|stream)ed|seen|active|activity|update|written|built"
    r"|aktualisiert|veröffentlicht|mis à jour|publié|a[ct]+ualizado|publicado"
)
_YEARS = r"(?i)y(?:ea)?rs?\b|jahr|(?:\d|\bun)\s+ans?\b|\ba[ñn]n?[oi]s?\b|jaar|год|лет"
_POSTING = (
    r"(?i)\b(?:(?:post|updat|publish|edit|modifi|ask|answer|comment|committ|upload|submitt|repli|stream)ed|reply"
    r"|written|aktualisiert|veröffentlicht|mis à jour|publié|a[ct]+ualizado|publicado)\b"
)
_STAMP_CLASS = r"(?i)(?<![a-z])(?:date|time(?:stamp|ago)?)(?![a-z])"
_THRESHOLD = r"(?i)\b(?:than|least|most|over|under|to|within|before|after|since|until|from)\s*$"
_END = r"(?i)\s*(?:$|[.,;:()\]|·•–—\x1f-]|(?:by|in|at|on|via|from|von|par|por)\b|\d)"
_START = r"[|·•–—(\[]|\s-\s|[.!?]\s"
_LABEL = (
    rf"(?i)\W*(?:(?:this|the) (?:page|article|story|post|entry) was\s+)?"
    rf"(?:(?:\w+ly|last|first)\s+)?(?:{_VERB}|reply)\W*"
    r"(?:\b(?:by|in|on|von|par|por)\b(?:\W+\w+){0,3}\W*)?"
)
_LABEL_WORDS = 14

STAMPS = ("time", "relative-time", "time-ago")
_DEEPEST_IN_STAMP = 4
_BRIEF = r"(?i)(?:\d+\s*(?:[smhdwy]|min|hr|mo|wk|yr)s?\.?|now|today|yesterday)(?=$| at |, )"


def settle(blocks: Sequence[Block], now: datetime | None) -> None:
    """Replace the times in the blocks' pieces by words that stay."""
    runs = Runs(blocks)
    runs.replace(_HINTS, _RELATIVE, partial(_settled, now))
    if now:
        clocks.settle(runs, now)


def brief_stamp(element: Node, now: datetime | None) -> str:
    """Return the text of a `time` element that only says "3h" or "today", with its date in that place. Else nothing."""
    words = element.text()
    found = re.match(_BRIEF, words.strip()) if _date_of(element) else None
    return words.replace(found[0], _settled_stamp(element, now), 1) if found else ""


def _settled(now: datetime | None, found: re.Match[str], piece: Piece) -> str | None:
    around = list(islice(parser.ancestors(piece.node), _DEEPEST_IN_STAMP)) if piece.node else []
    if stamp := next((one for one in around if one.tag in STAMPS), None):
        return _settled_stamp(stamp, now)
    return AGO if _is_timestamp(found, around[0] if around else None) else None


def _settled_stamp(stamp: Node, now: datetime | None) -> str:
    if now and clocks.is_present(parser.get(stamp, "datetime"), now):
        return clocks.NOW
    return _date_of(stamp) or AGO


def _date_of(stamp: Node) -> str:
    found = re.match(r"\d{4}-\d\d-\d\d", parser.get(stamp, "datetime"))
    return found[0] if found else ""


def _is_timestamp(found: re.Match[str], element: Node | None) -> bool:
    """Whether the match is a timestamp, and not prose such as "founded 20 years ago"."""
    before = found.string[max(found.start() - 300, 0) : found.start()]
    after = found.string[found.end() : found.end() + 300]
    if not re.match(_END, after) or re.search(_THRESHOLD, before[-30:]):
        return False
    if re.search(_YEARS, found[0]):  # so great an age is mostly a fact, as that of a house is
        is_marked = element and re.search(_STAMP_CLASS, parser.get(element, "class"))
        if not (is_marked or re.search(_POSTING, f"{before[-60:]} {after[:30]}")):
            return False
    lead = re.split(_START, before)[-1]
    in_sentence = bool(re.match(r"\s*(?:[.,;]|(?:in|at|on|from)\b)", after))
    if re.fullmatch(_LABEL, lead):
        return True
    if re.search(rf"(?i)\b(?:{_SPELLED})\b", found[0]):
        return False
    if re.search(_IS_SHORT, found[0]):
        passive = re.search(rf"(?i)\b(?:was|were|last)\s+(?:{_VERB})\s*$", lead)
        return not in_sentence or len(lead.split()) <= (6 if passive else 3)
    alone = not lead.rpartition(JOINT)[2].strip() or lead.rstrip().endswith(",")
    if alone and not re.search(r"\d|ago", found[0]):  # "Yesterday" may head a column, or be a song
        is_set_off = element is not None and element.tag in ("span", "small", "abbr")
        alone = is_set_off and not re.search(r"\b[a-z]+\s*$", lead)
    if len(f"{before} {after}".split()) > _LABEL_WORDS:
        return alone and not lead.strip() and not in_sentence
    return not in_sentence and (alone or bool(re.search(rf"(?i)\b(?:{_VERB})\b", before)))
