"""Timestamps that only repeat the moment of the fetch."""

import re
from datetime import UTC, datetime, timedelta, timezone
from functools import partial

from turbo.convert.blocks import Piece
from turbo.convert.html.runs import JOINT, Runs
from turbo.syntax.datelines import WEEKDAY

NOW = "(time of reading)"
SLACK = 120  # seconds
TIGHT_SLACK = 10  # where the zone is a guess: with SLACK, one real time in ten would be the present somewhere

_MONTHS = (
    "jan(?:uary?|vier|eiro|uari)?|enero|gennaio", "feb(?:ruary?|rero|ruari|braio)?|février|fevereiro",
    "mar(?:ch|s|zo|ço)?|märz|maart", "apr(?:ile?)?|avril|abril", "mayo?|maio?|maggio|mei",
    "jun(?:e|io?|ho)?|juin|giugno", "jul(?:y|io?|ho)?|juillet|luglio", "aug(?:ust(?:us)?)?|août|agosto",
    "sep(?:t|tember|tembre|tiembre)?|setembro|settembre", "o[ck]t(?:ober|obre|ubre)?|outubro|ottobre",
    "nov(?:ember|i?embr[eo])?", "de[cz](?:ember|embro)?|décembre|dici?embre",
)  # fmt: skip
_ZONES: dict[str, list[float]] = {
    "Z|UTC|GMT|WET": [0], "BST|WEST|CET|MEZ": [1], "CEST|MESZ|EET|SAST": [2], "EEST|MSK": [3], "IST": [5.5, 1, 2],
    "WIB|ICT": [7], "SGT|HKT|AWST": [8], "JST|KST": [9], "AEST": [10], "AEDT": [11], "NZST": [12], "NZDT": [13],
    "BRT|ADT": [-3], "EDT|AST": [-4], "EST|CDT": [-5], "CST": [-6, 8], "MDT": [-6], "MST|PDT": [-7], "PST": [-8],
    "ET": [-4, -5], "CT": [-5, -6], "PT": [-7, -8],
}  # fmt: skip
_ANY_ZONE = [*range(-12, 15), -3.5, -2.5, 3.5, 4.5, 5.5, 6.5, 9.5, 10.5]

_MONTH = rf"(?:{'|'.join(_MONTHS)})\b\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|er|\.)?"
_DATE = (
    rf"(?:{WEEKDAY}\.?,?\s+)?(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|\d{{4}}\s*[年년]\s*\d\d?\s*[月월]\s*\d\d?\s*[日일]"
    rf"|\d\d?[-/]{_MONTH}[-/]\d{{2,4}}|(?:{_DAY}\s+(?:de\s+|of\s+)?{_MONTH}|{_MONTH}\s+{_DAY})(?:,?\s+(?:de\s+)?\d{{4}})?)"
)
_MOMENT = (
    rf"(?i)(?<![a-z0-9])(?:(?P<before>{_DATE})(?:[T:]|(?<=[日일])|,?\s+(?:(?:at|um|à|às|a las|alle|om|[-–|@·])\s+)?))?"
    r"(?P<hour>\d\d?)[:h時时](?P<minute>[0-5]\d)分?(?::?(?P<second>[0-5]\d)秒?(?:\.\d+)?)?(?!\d)"
    r"(?:\s*(?P<half>[ap])\.?m\b)?"
    r"(?:\s*(?:UTC|GMT)?(?P<offset>[+-][01]\d|(?<=[CT])[+-]\d)(?::?(?P<rest>[0-5]\d))?\b(?!:)"
    rf"|\s*\(?(?P<zone>(?-i:{'|'.join(_ZONES)}))\b\)?)?"
    rf"(?(before)(?:\s+(?P<year>20\d\d)\b)?|(?:\.?,?\s+(?:on\s+)?(?P<after>{_DATE})(?!\d))?)"
    rf"(?:\s+\((?P<last>(?-i:{'|'.join(_ZONES)}))\))?"
)
_LABEL = (
    r"(?i)(?:\b(?:generated|rendered|served|retrieved|printed|loaded|accessed"
    r"|now(?=:| is)|generiert|généré|gerado|generado)"
    r"|(?P<clock>\b(?:(?:server|current|local) time|time now|time is|it is now|serverzeit)))\b\D{0,20}$"
)
_EVENT = r"(?i)\b(?:updat|modifi|chang|publish|post|edit|creat|releas|check)\w*\D{0,20}$"
_TODAY = rf"(?i)\b(today(?: is|.s date(?: is)?):?\s+)({_DATE})(?!\d)"


def settle(runs: Runs, now: datetime) -> None:
    """Replace the times that show the present moment. Most pages have no minute that could be the present one."""
    text = runs.whole
    minutes = "|".join(f"{(now.minute + step + half) % 60:02}" for step in range(-3, 4) for half in (0, 30))
    rules = [(rf"{sign}(?<=\d{sign})(?:{minutes})", _MOMENT, _settled_moment) for sign in ":h時时" if sign in text]
    rules += [("oday(?: is|.s date)", _TODAY, _settled_day)] if "oday" in text else []
    rules += [(str(int(now.timestamp()))[:5], r"(?<![\d.])(\d{10})(?:\d{3}|\.\d+)?\b", _settled_seconds)]
    for hint, pattern, decide in rules:
        runs.replace([hint], pattern, partial(decide, now))


def is_present(written: str, now: datetime) -> bool:
    """For a time in ISO form, with its zone."""
    try:
        return abs((datetime.fromisoformat(written) - now).total_seconds()) <= SLACK
    except (ValueError, TypeError):
        return False


def _settled_seconds(now: datetime, found: re.Match[str], _: Piece) -> str | None:
    return NOW if abs(int(found[1]) - now.timestamp()) <= SLACK else None


def _settled_day(now: datetime, found: re.Match[str], _: Piece) -> str | None:
    today = any(_is_day(found[2], now + timedelta(days)) for days in (-1, 0, 1))
    return found[1].replace(JOINT, "") + NOW if today else None


def _settled_moment(now: datetime, found: re.Match[str], _: Piece) -> str | None:
    if found[0] in ("0:00", "00:00"):
        return None  # a video player's "Current Time", though every hour is midnight somewhere
    date = found["before"] or found["after"]
    lead = found.string[max(found.start() - 40, 0) : found.start()]
    label, event = re.search(_LABEL, lead), re.search(_EVENT, lead)
    if not date and not ((label or event) and found["second"]) and not (label and (label["clock"] or found["zone"])):
        return None  # opening hours and timetables also meet the present, once a day
    hour = int(found["hour"]) % 12 + 12 * (found["half"].lower() == "p") if found["half"] else int(found["hour"])
    shown = timedelta(hours=hour, minutes=int(found["minute"]), seconds=int(found["second"] or 30))
    guessing = TIGHT_SLACK if found["second"] and not event else 0
    for hours, slack in _zones(found, now, SLACK if label and (date or label["clock"]) else guessing):
        for days in (-1, 0, 1):
            day = (now.astimezone(UTC) + timedelta(days, hours=hours)).replace(hour=0, minute=0, second=0)
            near = abs((day.replace(tzinfo=timezone(timedelta(hours=hours))) + shown - now).total_seconds()) <= slack
            if near and (not date or _is_day(f"{date} {found['year'] or ''}", day)):
                return NOW
    return None


def _zones(found: re.Match[str], now: datetime, guessing: int) -> list[tuple[float, int]]:
    """The offsets in hours that the time may have, each with its slack. `guessing` is that for any zone at all."""
    if found["offset"]:
        return [(int(found["offset"]) + int(found["offset"][0] + (found["rest"] or "0")) / 60, SLACK)]
    if name := found["zone"] or found["last"]:
        return [(hours, SLACK) for names, offsets in _ZONES.items() if name in names.split("|") for hours in offsets]
    likely = [(0, SLACK), ((now.utcoffset() or timedelta()) / timedelta(hours=1), SLACK)]
    return likely + [(hours, guessing) for hours in _ANY_ZONE if guessing]


def _is_day(date: str, day: datetime) -> bool:
    """In whichever order the site writes its numbers."""
    numbers = sorted(int(number) for number in re.findall(r"\d+", date))
    named = re.search(rf"(?i)\b(?:{_MONTHS[day.month - 1]})\b", date)
    known = [day.day] if named else [day.day, day.month]
    return any(numbers == sorted(known + year) for year in ([day.year], [day.year % 100], *([[]] if named else [])))
