"""What walls say. A wall is never known by one phrase alone, unless the page says next to nothing else."""

import re
from typing import NamedTuple

SMALL = 150  # words outside links: a page with more is a wall only by its structure
TINY = 40
_NOTHING = r"(?!)"


class Wording(NamedTuple):
    name: str  # for the message
    address: str  # a word in the address of such a page, or of a page about it
    headline: str  # all of the title or the headline, less the site's name
    vague: str = _NOTHING  # a headline that real pages have too
    sentence: str = _NOTHING  # how a sentence of the text starts


def says(pattern: str, *headlines: str) -> bool:
    """Whether one of the headlines matches as a whole, or in a part that a dash or bar sets off."""
    parts = (part for line in headlines for part in (line, *re.split(r"\s+[-|–—·:•‹›«»]+\s+|:\s+|｜", line)))
    return any(re.fullmatch(pattern, part.strip(" .!¡?…。！"), re.I) for part in parts if part)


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
BOT = Wording(
    "a bot wall",
    r"captcha",
    rf"(?:{_HUMAN}).{{0,60}}|just a moment|one moment,? please|attention required|pardon our interruption|ddos-guard"
    r"|(?:\w+ )?security checkpoint|zugriff verweigert|accès refusé|acceso denegado|"
    r"доступ (?:запрещ[её]н|ограничен)"
    r"|access (?:to this page has been )?denied|request (?:rejected|blocked)"
    r"|(?:human|bot) verification|robot (?:check|or human|challenge.*)|(?:sorry, )?you have been blocked"
    r"|client challenge|you are now in line|your access to this site has been limited.*|\w+ bot manager.*",
    r"security check|one more step|sicherheits(?:abfrage|überprüfung)|captcha|\w+ website firewall"
    r"|(?:429 )?too many requests|slow down",
    rf"{_HUMAN}|(?:please )?enable (?:javascript|js) and (?:cookies|disable)|press (?:&|and) hold"
    r"|(?:our systems have|we(?:.ve| have)?) detected unusual (?:traffic|activity)"
    r"|(?:please )?(?:complete|solve) th(?:e|is) (?:security check|captcha|challenge)"
    r"|you don.t have permission to access|request unsuccessful|the requested url was rejected"
    r"|(?:cloudflare )?ray id|as you were browsing|enter the characters you see|.{0,80} think (?:that )?you \w+ a bot"
    r"|this website is using a security service|your access to this \w+ has been limited"
    r"|you have (?:sent|made) too many requests|if you (?:own this site|are the site owner)",
)

_LOG_IN = r"(?:please |you (?:must|need to|have to) )?(?:be )?(?:log|sign)(?:g?ed)?[ -]?(?:in|on)"
LOGIN = Wording(
    "a login wall",
    r"(?:log|sign)[-_]?(?:in|on)|sso|saml2?|o?auth2?|authori[sz]e|authenticate|authwall|idp|accounts|sessions?/new"
    r"|anmeld(?:en|ung)|connexion|inloggen|iniciar-sesion|password",
    rf"{_LOG_IN}(?: to .{{1,40}}| required)?|(?:authentication|authori[sz]ation) required|session expired"
    r"|anmelden|connexion|iniciar sesión|entrar|accedi|inloggen|вход|ログイン|登录|로그인"
    r"|se connecter|inicia sesión|logga in|logg? ind?|kirjaudu(?: sisään)?|zaloguj się|logowanie|přihlášení|giriş yap",
    r"members only|welcome back|anmeldung|protected",
    rf"{_LOG_IN}(?: or \w+(?: up)?)? to (?:continue|proceed|(?:view|see|read|access) (?:this|the|other|your)\b)"
    r"|your session has (?:expired|timed out)|to continue to\b|this (?:content|page|post) is password.protected",
)

_DOWN = (
    rf"(?:(?:{_SITE}|we)(?: is| are|.re)? |[\w.]+ is (?=currently))?(?:currently |temporarily |briefly )?"
    r"(?:(?:down|offline|unavailable) for|under(?:going)?|performing|doing)(?: some)?"
    r"(?: scheduled| routine| planned)? maintenance"
    rf"|(?:503 )?{_SITE}(?: is)? (?:temporarily |currently )?(?:unavailable|offline|down\b)"
    r"|we(?:.ll| will| should) be (?:right back|back(?=\W*$| (?:very |up )?(?:soon|shortly|online|in a )))"
)
# A notice that names a day announces the work, and is content.
_NO_DAY = r"(?!.*\b(?:on|from|between) (?:the )?(?:\d|\w+ \d|\w+day\b))"
MAINTENANCE = Wording(
    "a maintenance page",
    r"maintenance|wartung\w*|onderhoud|offline|503",
    rf"{_SORRY}{_NO_DAY}(?:(?:site )?(?:{_DOWN}).{{0,30}}|maintenance (?:mode|in progress)|be right back"
    r"|(?:(?:this )?(?:web)?site (?:is )?)?under construction"
    r"|site en maintenance|maintenance en cours|(?:sitio |estamos )?en mantenimiento"
    r"|(?:site |estamos )?em manutenção|(?:sito )?in manutenzione"
    r"|wir sind (?:bald|gleich) wieder da|(?:ただいま|現在)?メンテナンス中(?:です)?|(?:网站|系统)维护中)",
    r"(?:site |scheduled )?maintenance|wartungsarbeiten|temporarily (?:unavailable|offline)"
    r"|we(?:.re| are) (?:upgrading|updating|making (?:some )?(?:improvements|changes)).{0,30}",
    rf"{_SORRY}{_NO_DAY}(?:{_DOWN}|{LATER}|.{{0,60}} due to maintenance|wir führen .{{0,20}}wartungsarbeiten)",
)

_GONE = (
    r"(?:404\W*)?(?:error\W*)?(?:(?:the |this |that )?(?:requested )?(?:page|url|file|article|document)\b[^.]{0,60}?"
    r"(?:not found|(?:could|can) ?(?:not|n?.t) be found|does ?(?:not|n.t) exist|no longer (?:exists|available))"
    r"|we (?:could|can) ?(?:not|n?.t) (?:seem to )?find (?:the|that|this|what)\b[^.]{0,60})"
)
NOT_FOUND = Wording(
    'a "not found" page',
    r"404|not[-_]?found",
    rf"{_SORRY}(?:{_GONE}|404\W*(?:error|not found)|(?<=error )404|not found|(?:seite )?nicht gefunden"
    r"|page (?:introuvable|non trouvée)|página n(?:o|ão) encontrada|pagina (?:non trovata|niet gevonden)"
    r"|страница не найдена|nie znaleziono strony|页面(?:不存在|未找到)"
    r"|(?:お探しの)?ページ[がは]見つかりません(?:でした)?"
    r"|(?:die |diese )?seite (?:wurde |konnte |existiert )(?:leider )?nicht(?: gefunden)?(?: werden)?"
    r"|(?:cette|la) page (?:n.existe (?:pas|plus)|est introuvable)|sidan (?:hittades inte|kunde inte hittas)"
    r"|siden (?:blev ikke fundet|ble ikke funnet)|sivua ei löy(?:dy|tynyt)|stránka nenalezena|sayfa bulunamadı"
    r"|strona nie (?:została znaleziona|istnieje)|az oldal nem található|сторінку не знайдено|找不到(?:页面|網頁)"
    r"|페이지를 찾을 수 없습니다|halaman tidak ditemukan|الصفحة غير موجودة"
    r"|(?:fehler|erreur|errore?|fout|błąd|chyba|ошибка) 404)",
    r"404|nothing (?:was )?found|nothing here",
    rf"{_SORRY}(?:{_GONE}|it looks like nothing was found|you may have mistyped the address)",
)

_FAULT = (
    r"error establishing a database connection|there has been a critical error on"
    rf"|{_SITE} encountered an (?:unexpected|internal) error|this account has been suspended"
    r"|(?:the )?request could not be satisfied|this (?:content|site|page) is not available in your (?:region|country)"
)
ERROR = Wording(
    "an error page",
    r"errors?|40[13]|50[0-4]|suspendedpage",
    rf"{_SORRY}(?:{_FAULT}|(?:50[024]\W+)?(?:internal server error|bad gateway|gateway time-?out)|403 forbidden"
    r"|something went wrong|whitelabel error page|server error in '.*' application|(?:error )?503 backend .*"
    r"|http (?:status|error) 50\d.*|web server is down|origin is unreachable|bandwidth limit exceeded"
    r"|an? (?:unexpected |internal )?error (?:has )?occurred|(?:es ist )?ein fehler (?:ist )?aufgetreten"
    r"|une erreur (?:est survenue|s.est produite)|(?:se ha producido|ha ocurrido) un error|произошла ошибка)",
    r"(?:database|application|server|40[13]|50\d) error|account suspended",
    rf"{_SORRY}(?:{_FAULT}|{LATER}|request blocked|guru me\w+|this application has no explicit mapping"
    r"|an? (?:\w+ )?(?:error|exception) (?:has )?occurred|application error: a|the server returned a .50\d)",
)
SCRIPT = Wording(
    "a demand for JavaScript (see browser in turbo.yaml(5))",
    r"no-?(?:js|script)",
    r"javascript is (?:required|disabled|not available)",
    r"unsupported browser",
    r"(?:you need to|you must|please) (?:enable|turn on) javascript",
)
CONSENT = Wording(
    "a consent page",
    r"\w*consent|cookie[-_]?(?:wall|gate|check)\w*|privacy[-_]?(?:wall|gate)|guce|zustimmung|age[-_]?(?:gate|check)",
    r"before you continue.*|bevor (?:sie|du) .*(?:weiter|fort)\w+|avant (?:de continuer|d.accéder).*"
    r"|antes de (?:continuar|ir a).*|prima di continuare.*|voordat je (?:verder|door)\w+.*|zanim przejdziesz.*"
    r"|we (?:value|respect|care about) your privacy|cookie ?(?:wall|consent)|consent required",
)
AGE = Wording(
    "an age check",
    r"age",
    r"age verification|are you (?:over |at least )?(?:18|21)(?: or older| years .*)?",
    sentence=r"(?:you must be|please (?:confirm|verify) (?:that )?you are)"
    r" (?:over |at least |of legal )?(?:18|21|drinking)",
)
WORDINGS = (BOT, LOGIN, MAINTENANCE, NOT_FOUND, ERROR, SCRIPT, AGE)

# What a server shows before a site is installed, and a registrar after it is gone. Each is a whole title.
DEFAULT_TITLE = r"""(?ix)
    welcome\ to\ (?:nginx|openresty|tengine|centos|jboss|wildfly|xampp)\b.{0,30}
  | apache2\ \w+\ default\ page.* | (?:apache\ )?http\ server\ test\ page.*
  | test\ page\ for\ (?:the\ )?(?:apache|nginx|http).*
  | it\ works! | caddy\ works! | iis\ windows(?:\ server)? | (?:microsoft\ )?iis\ ?[\d.]+ | apache\ tomcat/[\d.]+
  | (?:web\ server.s\ |domain\ )?default\ (?:web\ ?site\ )?page | microsoft\ azure\ app\ service\ -\ welcome
  | the\ install\ worked\ successfully.* | site\ not\ found\ .\ .* | parked\ domain.* | future\ home\ of\ something.*
  | (?:this\ domain(?:\ name)?|[\w-]+\.[a-z.]+)\ (?:is|has|may\ be)\ (?:for\ sale|parked|expired).*
  | [\w-]+\.[a-z.]+\ -\ (?:this\ website\ is\ for\ sale|diese\ website\ steht\ zum\ verkauf).*
"""

# Stems, each of which counts only together with other signs. Thus a language costs a word, and no sentences.
ROBOT_WORDS = r"""(?ix)
    robot | \bbots?\b | \bhuma(?:n|no|in)\b | \bumano | \bmensch\b | automat | unusual\ traffic | security\ check
  | робот | ロボット | 机器人 | 人机 | 로봇
"""
NO_ROBOT_WORDS = r"(?i)captcha|\b(?:not|kein|pas|no|non|não|geen|inte|ikke|nie|не)\b(?: \w+){0,2} (?:rob[oô]|робот)"
MAINTENANCE_WORDS = r"""(?ix)
    \b(?: maintenance | wartung | mantenimiento | manuten[çz] | onderhoud | underhåll | vedl\w+hold | huolto | konserwac
        | przerwa\ techniczna | prace\ (?:techniczne|serwisowe) | údržb | karbantart | mentenan | bakım | συντήρηση
        | техні?и?ч\w+\ (?:работ|робот|обслу) | pemeliharaan | bảo\ trì
    )\w* | メンテナンス | 维护 | 維護 | 점검 | صيانة | תחזוקה
"""
SITE_WORDS = r"""(?ix)
    \b(?: (?:web)?(?:sit(?:e|io|o)|seite|plats) | server | s[yi]stem | stron | sivust | stránk | webov
        | honlap | сайт | situs )
  | サイト | システム | 网站 | 系统 | 網站 | 사이트 | 시스템 | 서비스 | موقع | אתר
"""
PATIENCE_WORDS = r"""(?ix)
    \b(?: try\ again | inconvenien | pa[tcz]ien[ctz] | temporar | (?:be|check|come)\ back
        | bald | kürze | später | geduld | verständnis | wieder\ (?:da|erreichbar|online) | de\ retour | volveremos
        | vorübergehend | bientôt | plus\ tard | pronto | tarde | breve | presto | snel | binnenkort | tijdelijk | snart
        | pian | wkrótce | później | przepraszamy | brzy | hamarosan | curând | yakında | kısa\ süre | σύντομα | скоро
        | позже | временно | segera
    ) | しばらく | ご迷惑 | ご不便 | 稍后 | 稍後 | 잠시 | 불편 | قريب | בקרוב
"""
LOADING_WORDS = r"""(?ix)
    (?:(?:the\ )?(?:page|app|content)\ (?:is\ )?)? (?:loading|redirecting|initiali[sz]ing)
    (?:\ (?:the\ )?(?:page|app\w*|content|data))? (?:\W+please\ wait.*)?
  | please\ wait | (?:wird\ ge)?laden | lädt | chargement(?:\ en\ cours)? | cargando | carregando
  | caricamento(?:\ in\ corso)? | загрузка | 読み込み中 | 加载中 | 로딩\ ?중
"""
PLAN_WORDS = r"""(?ix)
    \b(?: every | each | next | tonight | tomorrow | window | \w+days? (?<!today) | jede[nm]? | nächste\w*
        | (?:sams|sonn)tag | no\ (?:\w+\ )?maintenance | (?:on|until|from)\ (?:\d\d?\ [a-z]{3,9}|[a-z]{3,9}\ \d\d?)
        | chaque | prochain\w* | samedi | dimanche | cada | próxim\w+ | sábado | domingo )\b
"""
TEASER_WORDS = r"""(?ix)
    popul | latest | recent | related | recommend | trending | suggest | most\ read | instead | you\ (?:might|may)
  | beliebt | neueste | empf[eo]hl | interess | récent | recomm?[ae]nd | relacionad | популяр | 人気 | おすすめ | 推荐
"""
PRIVACY_WORDS = r"(?i)priva[ct]|confidential|datenschutz|prywatno|конфиденц|プライバシー|隐私"
POLICY_WORDS = r"(?i)policy|notice|statement|terms|richtlinie|erklärung|politi[qckt]|política|beleid|informativa"
# The address or headline of a page that exists to report trouble.
STATUS = r"status(?:es|page)?|health[zy]?(?:check)?|uptime|incidents?|outages?|ping|readyz|livez"
