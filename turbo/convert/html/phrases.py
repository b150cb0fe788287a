"""What walls say."""

from typing import NamedTuple


class Wall(NamedTuple):
    name: str
    headline: str  # all of the title or first heading, less the site's name
    vague: str  # a headline that real pages have too
    sentence: str  # how a sentence of the text starts


APOLOGY = r"(?:oops|whoops|sorry|uh.oh|we.re sorry|we are sorry|error|hmm|unfortunately)"
_SORRY = rf"(?:{APOLOGY}\W+)*(?:but )?"
_SITE = r"(?:(?:the|this|our) )?(?:web ?site|site|service|server|store|shop|system|page|portal|app)"
LATER = r"(?:please )?(?:check back|try again) (?:again )?(?:soon|later|shortly|in a)"

_HUMAN = (
    r"(?:please |let.s |we just need to )?(?:verify(?:ing)?|confirm|prove|mak(?:e|ing) sure|checking)(?: that| if)?"
    r" you(?: are|.re) (?:a |not a )?(?:human|robot|bot)|are you (?:a )?(?:human|robot)"
    r"|(?:we.re |we are )?(?:checking|verifying) (?:your browser|(?:if )?the site connection)"
    r"|please wait while (?:your request is being verified|we (?:verify|check))"
)
BOT = Wall(
    "a bot wall",
    rf"(?:{_HUMAN}).{{0,60}}|just a moment|one moment,? please|attention required|pardon our interruption|ddos-guard"
    r"|(?:\w+ )?security checkpoint|access (?:to this page has been )?denied|request (?:rejected|blocked)"
    r"|(?:human|bot) verification|robot (?:check|or human|challenge.*)|(?:sorry, )?you have been blocked"
    r"|client challenge|you are now in line|your access to this site has been limited.*|\w+ bot manager.*",
    r"security check|one more step|captcha|\w+ website firewall|(?:429 )?too many requests|slow down",
    rf"{_HUMAN}|(?:please )?enable (?:javascript|js) and (?:cookies|disable)|press (?:&|and) hold"
    r"|(?:our systems have|we(?:.ve| have)?) detected unusual (?:traffic|activity)"
    r"|(?:please )?(?:complete|solve) th(?:e|is) (?:security check|captcha|challenge)"
    r"|you don.t have permission to access|request unsuccessful|the requested url was rejected"
    r"|(?:cloudflare )?ray id|as you were browsing|enter the characters you see|.{0,80} think (?:that )?you \w+ a bot"
    r"|this website is using a security service|your access to this \w+ has been limited"
    r"|you have (?:sent|made) too many requests|if you (?:own this site|are the site owner)",
)

_LOG_IN = r"(?:please |you (?:must|need to|have to) )?(?:be )?(?:log|sign)(?:g?ed)?[ -]?(?:in|on)"
LOGIN_HELP = r"(?i)passw|forgot|register|account|sign|log.?in"
LOGIN = Wall(
    "a login wall",
    rf"{_LOG_IN}(?: to .{{1,40}}| required)?|(?:authentication|authori[sz]ation) required|session expired"
    r"|anmelden|connexion|iniciar sesión|entrar|accedi|inloggen|вход|ログイン|登录|로그인",
    r"members only|welcome back|anmeldung|protected",
    rf"{_LOG_IN}(?: or \w+(?: up)?)? to (?:continue|proceed|(?:view|see|read|access) (?:this|the|other|your)\b)"
    r"|your session has (?:expired|timed out)|to continue to\b|this (?:content|page|post) is password.protected",
)

_DOWN = (
    rf"(?:(?:{_SITE}|we)(?: is| are|.re)? |[\w.]+ is (?=currently))?(?:currently |temporarily |briefly )?"
    r"(?:(?:down|offline|unavailable) for|under(?:going)?|performing|doing)(?: some)?"
    r"(?: scheduled| routine| planned)? maintenance"
    rf"|(?:503 )?{_SITE}(?: is)? (?:temporarily |currently )?(?:unavailable|offline)"
    r"|we(?:.ll| will| should) be (?:right back|back(?=\W*$| (?:very |up )?(?:soon|shortly|online|in a )))"
)
# A notice that names a day announces the work, and is content.
_NO_DAY = r"(?!.*\b(?:on|from|between) (?:the )?(?:\d|\w+ \d|\w+day\b))"
MAINTENANCE = Wall(
    "a maintenance page",
    rf"{_SORRY}{_NO_DAY}(?:(?:site )?(?:{_DOWN}).{{0,30}}|maintenance (?:mode|in progress)|be right back"
    r"|site en maintenance|(?:sitio )?en mantenimiento|(?:site )?em manutenção|(?:sito )?in manutenzione"
    r"|wir sind (?:bald|gleich) wieder da|(?:ただいま|現在)?メンテナンス中(?:です)?|(?:网站|系统)维护中)",
    r"(?:site |scheduled )?maintenance|wartungsarbeiten",
    rf"{_SORRY}{_NO_DAY}(?:{_DOWN}|{LATER}|.{{0,60}} due to maintenance|wir führen .{{0,20}}wartungsarbeiten)",
)

_GONE = (
    r"(?:404\W*)?(?:error\W*)?(?:(?:the |this |that )?(?:requested )?(?:page|url|file|article|document)\b[^.]{0,60}?"
    r"(?:not found|(?:could|can) ?(?:not|n?.t) be found|does ?(?:not|n.t) exist|no longer (?:exists|available))"
    r"|we (?:could|can) ?(?:not|n?.t) (?:seem to )?find (?:the|that|this|what)\b[^.]{0,60})"
)
NOT_FOUND = Wall(
    'a "not found" page',
    rf"{_SORRY}(?:{_GONE}|404\W*(?:error|not found)|(?<=error )404|not found|(?:seite )?nicht gefunden"
    r"|page (?:introuvable|non trouvée)|página n(?:o|ão) encontrada|pagina (?:non trovata|niet gevonden)"
    r"|страница не найдена|nie znaleziono strony|页面(?:不存在|未找到)|ページが見つかりません(?:でした)?)",
    r"404|nothing (?:was )?found|nothing here",
    rf"{_SORRY}(?:{_GONE}|it looks like nothing was found|you may have mistyped the address)",
)

_FAULT = (
    r"error establishing a database connection|there has been a critical error on"
    rf"|{_SITE} encountered an (?:unexpected|internal) error|this account has been suspended"
    r"|(?:the )?request could not be satisfied|this (?:content|site|page) is not available in your (?:region|country)"
)
ERROR = Wall(
    "an error page",
    rf"{_SORRY}(?:{_FAULT}|(?:50[024]\W+)?(?:internal server error|bad gateway|gateway time-?out)|403 forbidden"
    r"|something went wrong)",
    r"(?:database|application|server|40[13]|50\d) error|account suspended",
    rf"{_SORRY}(?:{_FAULT}|{LATER}|request blocked)",
)
SCRIPT = Wall(
    "a demand for JavaScript (see via in turbo.yaml(5))",
    r"javascript is (?:required|disabled|not available)",
    r"loading",
    r"(?:you need to|you must|please) (?:enable|turn on) javascript",
)
WALLS = (BOT, LOGIN, MAINTENANCE, NOT_FOUND, ERROR, SCRIPT)
