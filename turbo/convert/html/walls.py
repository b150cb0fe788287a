"""Pages that stand in for the real one with status 200: bot walls, login walls, maintenance, "not found" and errors.

Size comes first: a page with much to say is none of these, whatever it is about. A small one needs two signs.
"""

import re
from typing import NamedTuple

from lxml import etree

from turbo.convert.html import cleaner, phrases

SMALL = 150  # words of its own
TINY = 40
_SMALL_WITH_THEME = 500  # links and footers included
_NO_WALL = 10_000  # bytes of text, beyond which words need not be counted

# Only what a challenge page alone loads: the same vendors' other scripts sit on ordinary pages too.
_CHALLENGE = (
    rb"_cf_chl_opt|id=.?(?:challenge-form|px-captcha|anubis_challenge)"
    rb"|captcha-delivery\.com/(?:[ci]\.js|captcha)|window\.gokuProps"
)
_CAPTCHA = rb"g-recaptcha|h-captcha|cf-turnstile"
_TITLE_PARTS = r"\s+[-|–—·:•‹›«»]+\s+|:\s+"


class Signs(NamedTuple):
    """What cleaning would drop, noted before it does."""

    title: str
    asks_password: bool
    markup: bytes


class _Text(NamedTuple):
    title: str
    heading: str
    sentences: list[str]  # the heading aside
    words: int  # the theme aside
    all_words: int
    bare: bool  # it is the whole page, and no heading gives it another subject


def signs_of(root: etree._Element, markup: bytes) -> Signs:
    asks_password = any(field.get("type", "").lower() == "password" for field in root.iter("input"))
    return Signs(root.findtext("head/title") or "", asks_password, markup)


def name(signs: Signs, content: list[etree._Element], *, selected: bool) -> str | None:
    """The kind of wall, if this is one. What `select` found is judged by its own text alone."""
    if any(cleaner.size(root) > _NO_WALL for root in content):
        return None
    pieces: list[str] = []
    all_words = 0
    for piece in (piece for root in content for piece in root.itertext()):
        if not piece.isspace():
            pieces.append(piece)
            all_words += _count(piece)
            if all_words > _SMALL_WITH_THEME:
                return None
    # One vendor folds a long explanation into its challenge.
    tags = ("a", "footer", "details") if b"anubis_challenge" in signs.markup else ("a", "footer")
    theme = (part for root in content for part in root.iterdescendants(*tags))
    outermost = (part for part in theme if next(part.iterancestors(*tags), None) is None)
    words = all_words - sum(_count(piece) for part in outermost for piece in part.itertext())
    if words > SMALL:
        return None
    headings = (heading for root in content for heading in root.iter("h1", "h2"))
    heading = next((" ".join("".join(one.itertext()).split()) for one in headings), "")
    lines = (line for piece in pieces if (line := " ".join(piece.split())) != heading)
    sentences = [one for line in lines for one in re.split(r"(?<=[.!?])\s+", line)]
    bare = not selected and bool(re.fullmatch(rf"(?i)(?:{phrases.APOLOGY}\W*)?", heading))
    text = _Text("" if selected else " ".join(signs.title.split()), heading, sentences, words, all_words, bare)
    return next((wall.name for wall in phrases.WALLS if _is_wall(wall, signs, text)), None)


def _count(text: str) -> int:
    """Scripts without spaces make long words."""
    return len(text.split()) if text.isascii() else sum(1 + len(word) // 16 * 6 for word in text.split())


def _says(pattern: str, *lines: str) -> bool:
    parts = {part.strip(" .!?…。") for line in lines for part in (line, *re.split(_TITLE_PARTS, line))}
    return any(re.fullmatch(pattern, part, re.I) for part in parts)


def _is_wall(wall: phrases.Wall, signs: Signs, text: _Text) -> bool:
    plain = _says(wall.headline, text.title, text.heading)
    headline = plain or _says(wall.vague, text.title, text.heading)
    said = [one for one in text.sentences if re.match(wall.sentence, one, re.I)]
    figures = any(re.search(r"\d", one) for one in text.sentences)
    # "Check back later" also follows "Sold out", and the hours of work that is only planned.
    sentence = any(not re.match(phrases.LATER, one, re.I) for one in said)
    if headline and (sentence or (said and not figures)):
        return True
    if wall is phrases.BOT:
        if re.search(_CHALLENGE, signs.markup) and (headline or sentence or text.all_words < 10):
            return True
        if (plain or sentence) and re.search(_CAPTCHA, signs.markup) and text.words <= TINY:
            return True
    if signs.asks_password and wall is phrases.LOGIN:
        mute = text.all_words < 5 and all(re.search(phrases.LOGIN_HELP, one) for one in text.sentences)
        return headline or (sentence and text.words <= TINY) or mute
    if signs.asks_password and sentence and wall is phrases.MAINTENANCE and text.title == text.heading:
        return text.words <= 20  # the site's name, the notice, and a way in for its owner
    # With one sign only, the page must say next to nothing else.
    if plain or _says("404", text.title):
        return headline and text.words <= 12
    if headline:
        return text.all_words <= 4 and not figures and (not text.title or _says(wall.vague, text.title))
    return sentence and text.bare and text.words <= (TINY if text.heading else 20)
