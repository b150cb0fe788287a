"""Times that move by themselves: "5 minutes ago", and a clock that shows the moment of the fetch."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from lxml import etree

from turbo.convert.html.parsing import writable

AGO = "some time ago"
NOW = "(time of reading)"
CLOCK_SLACK = timedelta(seconds=120)

_COUNT = r"(?:(?:about|almost|around|less than|over)\s+(?=an?\s|1\s)|about\s+|~\s*)?(?:\d+|an?|one|a few|several)"
_SHORT = r"(?:sec(?:ond)?s?|min(?:ute)?s?|h(?:ou)?rs?|moments?|[smh])"
_LONG = r"(?:days?|w(?:ee)?ks?|mo(?:nth)?s?|y(?:ea)?rs?|[dwy])"
_RELATIVE = re.compile(
    rf"(?i)\b(?:(?:{_COUNT}\s*(?:{_SHORT}|{_LONG}),?\s+(?:and\s+)?){{0,2}}{_COUNT}\s*(?:(?P<short>{_SHORT})|{_LONG})\s+ago"
    r"|moments ago|just now|yesterday|last (?:week|month|year)"
    r"|(?:vor|il y a|hace|há)\s+(?:\d+|eine[mr]|une?|una|uma?)\s+"
    r"(?:(?P<foreign>se[ckg][ou]nd|minut|stunde|heure|hora)|tag|jour|d[ií]a|woche|seman|semaine|monat|mois|m[eê]s"
    r"|jahr|an|año)(?:e|en|es|o|os|a|as|s)?)\b"
)
_RELATIVE_HINTS = (
    " ago", "\xa0ago", "\nago", " Ago", " AGO", "ust now", "esterday", "ast week", "ast month", "ast year",
    "vor ", "Vor ", "l y a ", "hace ", "Hace ", "há ", "Há ",
)  # fmt: skip
_STAMP_VERB = re.compile(
    r"(?i)\b(?:post|updat|publish|edit|modifi|ask|answer|comment|open|clos|creat|add|releas|committ|check|refresh"
    r"|sync|upload|submitt|generat|repli|chang|review|fetch)ed\b|\b(?:seen|active|activity|update|written)\b"
    r"|\b(?:aktualisiert|veröffentlicht|mis à jour|publié|a[ct]+ualizado|publicado)\b"
)
_THRESHOLD = re.compile(r"(?i)\b(?:than|least|most|over|under|to|within|before|after|since|until|from)\s*$")
_STAMP_END = re.compile(r"\s*(?:$|[.,;:)\]|·•–—-]|by\b|in\b|at\b)")
_LABEL_WORDS = 14
_INLINE = {"span", "a", "b", "i", "em", "strong", "small", "abbr", "font", "u", "mark", "time"}

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = (
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+)?"
    rf"(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|\d\d?(?:st|nd|rd|th)?\s+{_MONTH},?\s+\d{{4}}|{_MONTH}\s+\d\d?(?:st|nd|rd|th)?,?\s+\d{{4}})"
)
_CLOCK_HINT = re.compile(r":[0-5]\d")
_MOMENT = re.compile(
    rf"(?i)\b(?:(?P<before>{_DATE})(?:T|,?\s+(?:at\s+)?))?"
    r"(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:\.\d+)?)?(?:\s*(?P<half>[ap])\.?m\b)?"
    r"(?P<zone>Z\b|\s*(?:UTC|GMT)\b(?![+-])|\s*(?:UTC|GMT)?(?P<offset>[+-][01]\d):?(?P<rest>[0-5]\d)\b)?"
    rf"(?:,?\s+(?:on\s+)?(?P<after>{_DATE}))?"
)
_CLOCK_LABEL = re.compile(
    r"(?i)\b(?:generated|rendered|served|retrieved|printed|loaded|(?:server|current|local) time|now)\b"
)


def settle(root: etree._Element, now: datetime | None) -> None:
    whole = etree.tostring(root, method="text", encoding="utf-8", with_tail=False)
    hints = [re.escape(hint) for hint in _RELATIVE_HINTS if hint.encode() in whole]
    hints += [_CLOCK_HINT.pattern] if now and re.search(_CLOCK_HINT.pattern.encode(), whole) else []
    if not hints:
        return
    hinted = re.compile("|".join(hints)).search
    for element, side, owner, written in (one for one in _texts(root) if hinted(one[3])):
        settled = _without_relative(written, owner)
        if now and _CLOCK_HINT.search(written):
            settled = _without_clock(settled, now)
        if (
            settled != written
            and next(iter(owner.xpath("ancestor-or-self::pre | ancestor-or-self::code")), None) is None
        ):
            setattr(element, side, writable(settled))


def _texts(root: etree._Element) -> Iterator[tuple[etree._Element, str, etree._Element, str]]:
    for element in root.iter():
        if (text := element.text) and len(text) > 4:
            yield element, "text", element, text
        if (
            (tail := element.tail)
            and len(tail) > 4
            and element is not root
            and (owner := element.getparent()) is not None
        ):
            yield element, "tail", owner, tail


def _without_relative(text: str, owner: etree._Element) -> str:
    def settled(found: re.Match[str]) -> str:
        if owner.tag in ("time", "relative-time", "time-ago"):
            date = re.match(r"\d{4}-\d\d-\d\d", owner.get("datetime", ""))
            return date[0] if date else AGO
        return AGO if _is_stamp(found, owner) else found[0]

    return _RELATIVE.sub(settled, text)


def _is_stamp(found: re.Match[str], owner: etree._Element) -> bool:
    """A stamp, that is, and not prose such as "founded 20 years ago" or "placed more than 24 hours ago"."""
    before, after = found.string[: found.start()], found.string[found.end() :]
    if not _STAMP_END.match(after):
        return False
    while owner.tag in _INLINE and (parent := owner.getparent()) is not None:
        owner = parent
    block = " ".join(owner.itertext())
    if _THRESHOLD.search(block.partition(found[0])[0][-20:]):
        return False
    if found["short"] or found["foreign"]:
        return True
    alone = not before.strip(" \t\n·•|–—-(") and any(sign.isdigit() for sign in found[0])
    return len(block.split()) <= _LABEL_WORDS and (alone or bool(_STAMP_VERB.search(block)))


def _without_clock(text: str, now: datetime) -> str:
    labelled = bool(_CLOCK_LABEL.search(text))
    return _MOMENT.sub(lambda found: NOW if _is_now(found, now, labelled) else found[0], text)


def _is_now(found: re.Match[str], now: datetime, labelled: bool) -> bool:
    date = found["before"] or found["after"]
    if not date and not (labelled and found["second"]):
        return False  # opening hours and timetables also meet the present, once a day
    hour = int(found["hour"]) % 12 + 12 * (found["half"].lower() == "p") if found["half"] else int(found["hour"])
    shown = timedelta(hours=hour, minutes=int(found["minute"]), seconds=int(found["second"] or 30))
    numbers = {int(number) for number in re.findall(r"\d+", date or "")}
    for zone in _zones(found, now, labelled):
        for days in (-1, 0, 1):
            day = (now.astimezone(zone) + timedelta(days)).replace(hour=0, minute=0, second=0)
            month = day.month in numbers or f"{day:%b}".lower() in (date or "").lower()
            same_day = not date or (month and day.day in numbers and bool({day.year, day.year % 100} & numbers))
            if same_day and abs(day + shown - now) <= CLOCK_SLACK:
                return True
    return False


def _zones(found: re.Match[str], now: datetime, labelled: bool) -> list[tzinfo | None]:
    if found["offset"]:
        minutes = int(found["offset"][0] + found["rest"])
        return [timezone(timedelta(hours=int(found["offset"]), minutes=minutes))]
    if found["zone"]:
        return [UTC]
    # Trying every zone would take one real time in fifteen for the present, so that needs a word such as "generated".
    return [timezone(timedelta(hours=hours)) for hours in range(-12, 15)] if labelled else [UTC, now.tzinfo]
