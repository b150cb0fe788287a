"""Pages that stand in for the real one with status 200: bot walls, login walls, maintenance and "not found".

Size comes first: a page with much to say is none of these, whatever it is about. A small one needs two signs.
"""

import re
from typing import NamedTuple

from lxml import etree

SMALL = 150  # words
TINY = 40


class Signs(NamedTuple):
    """What cleaning would drop, noted before it does."""

    title: str
    asks_password: bool
    markup: str


class _Wall(NamedTuple):
    name: str
    headline: str  # all of the title or first heading, less the site's name
    sentence: str  # how a sentence of the text starts


_SORRY = r"(?:(?:oops|whoops|sorry|uh.oh|we.re sorry|error|hmm)\W+)*(?:but )?"
_SITE = r"(?:(?:the|this|our) )?(?:web ?site|site|service|server|store|shop|system|page|portal|app)"
_HUMAN = (
    r"(?:please )?(?:verify(?:ing)?|confirm|prove|making sure|checking)(?: that| if)? you(?: are|.re) (?:a |not a )?"
    r"(?:human|robot|bot)|checking (?:your browser|if the site connection)|are you (?:a )?(?:human|robot)"
)
_DOWN = (
    rf"(?:(?:{_SITE}|we)(?: is| are|.re)? )?(?:currently |temporarily |briefly )?"
    r"(?:(?:down|offline|unavailable) for|under(?:going)?|performing|doing)(?: some)?"
    r"(?: scheduled| routine| planned)? maintenance"
    rf"|(?:503 )?{_SITE}(?: is)? (?:temporarily |currently )?(?:unavailable|offline)|we(?:.ll| will) be (?:right )?back"
)
_GONE = (
    r"(?:404\W*)?(?:error\W*)?(?:(?:the |this |that )?(?:requested )?(?:page|url|file|article|document)\b[^.]{0,60}?"
    r"(?:not found|(?:could|can) ?(?:not|n?.t) be found|does ?(?:not|n.t) exist|no longer (?:exists|available))"
    r"|we (?:could|can) ?(?:not|n?.t) (?:seem to )?find (?:the|that|this|what)\b[^.]{0,60})"
)
_LOG_IN = r"(?:please |you (?:must|need to|have to) )?(?:be )?(?:log|sign)(?:g?ed)?[ -]?(?:in|on)"
_BOT = _Wall(
    "a bot wall",
    rf"(?:{_HUMAN}).{{0,60}}|just a moment|one moment,? please|attention required"
    r"|pardon our interruption|security check(?:point)?|one more step|ddos-guard"
    r"|access (?:to this page has been )?denied|request (?:rejected|blocked)"
    r"|(?:human|bot) verification|robot (?:check|or human)|(?:sorry, )?you have been blocked|captcha|client challenge",
    rf"{_HUMAN}|(?:please )?enable (?:javascript|js) and (?:cookies|disable)|press (?:&|and) hold"
    r"|(?:our systems have|we(?:.ve| have)?) detected unusual (?:traffic|activity)"
    r"|(?:please )?(?:complete|solve) the (?:security check|captcha"
    r"|challenge)|you don.t have permission to access|request unsuccessful|the requested url was rejected"
    r"|(?:cloudflare )?ray id|as you were browsing|enter the characters you see"
    r"|this website is using a security service",
)
_LOGIN = _Wall(
    "a login wall",
    rf"{_LOG_IN}(?: to .{{1,40}}| required)?|(?:authentication|authori[sz]ation) required|session expired|members only"
    r"|welcome back|anmelden|anmeldung|connexion|iniciar sesión|entrar",
    rf"{_LOG_IN}(?: or \w+(?: up)?)? to (?:continue|view|see|read|access)|your session has (?:expired|timed out)",
)
_MAINTENANCE = _Wall(
    "a maintenance page",
    rf"{_SORRY}(?:(?:{_DOWN}).{{0,30}}|(?:site |scheduled )?maintenance(?: mode| in progress)?|be right back"
    r"|wartungsarbeiten|site en maintenance|(?:sitio )?en mantenimiento|(?:site )?em manutenção)",
    rf"{_SORRY}(?:{_DOWN}|(?:please )?(?:check back|try again) (?:soon|later|shortly|in a))",
)
_NOT_FOUND = _Wall(
    'a "not found" page',
    rf"{_SORRY}(?:{_GONE}|404(?:\W*(?:error|not found))?|not found|nothing (?:was )?found|seite nicht gefunden"
    r"|page (?:introuvable|non trouvée)|página n(?:o|ão) encontrada)",
    rf"{_SORRY}(?:{_GONE}|it looks like nothing was found)",
)
# Only what a challenge page alone loads: the same vendors' other scripts sit on ordinary pages too.
_CHALLENGE = r"_cf_chl_opt|id=.?(?:challenge-form|px-captcha|anubis_challenge)|captcha-delivery\.com|window\.gokuProps"
_CAPTCHA = r"g-recaptcha|h-captcha|cf-turnstile"
_TITLE_PARTS = r"\s+[-|–—·:•]+\s+|:\s+"


def signs_of(root: etree._Element, markup: str) -> Signs:
    asks_password = any(field.get("type", "").lower() == "password" for field in root.iter("input"))
    return Signs(root.findtext("head/title") or "", asks_password, markup)


def name(signs: Signs, content: list[etree._Element], *, selected: bool) -> str | None:
    """The kind of wall, if this is one. What `select` found is judged by its own text alone."""
    pieces: list[str] = []
    words = 0
    for piece in (piece for root in content for piece in root.itertext()):
        if found := piece.split():
            pieces.append(" ".join(found))
            words += len(found)
            if words > SMALL:
                return None
    headings = (heading for root in content for heading in root.iter("h1", "h2"))
    heading = next((" ".join("".join(one.itertext()).split()) for one in headings), "")
    title = "" if selected else " ".join(signs.title.split())
    headlines = {part.strip(" .!?…") for line in (title, heading) for part in (line, *re.split(_TITLE_PARTS, line))}
    sentences = [one for piece in pieces if piece != heading for one in re.split(r"(?<=[.!?])\s+", piece)]
    for wall in (_BOT, _LOGIN, _MAINTENANCE, _NOT_FOUND):
        headline = any(re.fullmatch(wall.headline, line, re.I) for line in headlines)
        sentence = any(re.match(wall.sentence, one, re.I) for one in sentences)
        if _is_wall(wall, signs, headline, sentence, words, bare=not heading and not selected):
            return wall.name
    return None


def _is_wall(wall: _Wall, signs: Signs, headline: bool, sentence: bool, words: int, bare: bool) -> bool:
    if headline and sentence:
        return True
    if wall is _BOT:
        if re.search(_CHALLENGE, signs.markup) and (headline or sentence or words < 10):
            return True
        if (headline or sentence) and re.search(_CAPTCHA, signs.markup) and words <= TINY:
            return True
    if wall is _LOGIN and signs.asks_password:
        return headline or (sentence and words <= TINY) or words < 5
    # With one sign only, the page must say next to nothing else.
    return (headline and words <= 12) or (sentence and bare and words <= 20)
