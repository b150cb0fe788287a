"""What walls say. A wall is never known by one phrase alone, unless the page says next to nothing else."""

import re
import tomllib
from pathlib import Path
from typing import NamedTuple

SMALL = 150  # words outside links: a page with more is a wall only by its structure
TINY = 40

_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
WORDS: dict[str, str] = {}  # a pattern for each list of words


class Wording(NamedTuple):
    """A wall's name and its patterns, which phrases.toml explains."""

    name: str
    address: str
    headline: str
    vague: str
    sentence: str


def says(pattern: str, *headlines: str) -> bool:
    """Whether one of the headlines matches as a whole, or in a part that a dash or bar sets off."""
    parts = (part for line in headlines for part in (line, *re.split(r"\s+[-|–—·:•‹›«»]+\s+|:\s+|｜", line)))
    return any(re.fullmatch(pattern, part.strip(" .!¡?…。！"), re.I) for part in parts if part)


def _pattern(entries: list[str], lead: str = "") -> str:
    """Return a pattern for any of the entries. Without entries, it matches nothing."""
    either = "|".join(entries) or "(?!)"
    return re.sub(r"<(\w+)>", lambda name: WORDS[name[1]], f"(?i:{lead}(?:{either}))")


def _wording(key: str) -> Wording:
    wall = _LISTS[key]
    lead = wall.get("lead", "")
    return Wording(
        name=wall["name"],
        address=_pattern(wall["address"]),
        headline=_pattern(wall["headline"], lead),
        vague=_pattern(wall.get("vague", [])),
        sentence=_pattern(wall.get("sentence", []), lead),
    )


for _name, _entries in _LISTS["words"].items():
    WORDS[_name] = _pattern(_entries)

WORDINGS = tuple(map(_wording, ("bot", "login", "maintenance", "not_found", "error", "script", "age")))
BOT, LOGIN, MAINTENANCE, NOT_FOUND, ERROR, SCRIPT, AGE = WORDINGS
CONSENT = _wording("consent")
