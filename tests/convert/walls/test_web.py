import pytest

from tests.convert.walls.look_alikes import PAGES
from tests.convert.walls.stand_ins import WALLS
from tests.convert.walls.themes import LOGIN, PROSE, bare, themed
from tests.support.pages import table
from turbo.convert import formats
from turbo.convert.body import Body, Rules
from turbo.system.errors import Wall

SITE = "https://example.com"
EMAIL = '<form><input type="email"><button>Jatka</button></form>'


def units(markup, asked="/terms", url=None, **fields):
    asked, url = (one if "//" in one[:8] else SITE + one for one in (asked, url or asked))
    body = Body(markup.encode(), url, "text/html; charset=utf-8", asked=asked, **fields)
    return formats.convert(body, "url").pages[0]["units"]


@pytest.mark.parametrize("markup", **table(WALLS))
def test_a_wall_fails(markup):
    with pytest.raises(Wall):
        units(markup)


@pytest.mark.parametrize("markup", PAGES, ids=range(len(PAGES)))
def test_a_page_that_looks_like_a_wall_is_read(markup):
    assert units(markup)


NAMES = {
    "Cloudflare": "a bot wall",
    "GitLab login": "a login wall",
    "consent": "a consent page",
    "Joomla": "a maintenance page",
    "a long 404": '"not found"',
    "nginx": "default page",
    "Envoy": "an error page",
    "a shell": "an empty shell",
}


@pytest.mark.parametrize("wall, name", NAMES.items())
def test_the_message_names_the_kind_of_wall(wall, name):
    with pytest.raises(Wall, match=name):
        units(WALLS[wall])


@pytest.mark.parametrize("overruled", [{"accepted": True}, {"rules": Rules(quiet=False)}])
def test_the_user_can_overrule(overruled):
    assert units(WALLS["back soon"], **overruled)


@pytest.mark.parametrize("select", ["#terms", "h1"])
def test_a_wall_is_one_whether_select_misses_or_not(select):
    with pytest.raises(Wall, match="bot wall"):
        units(WALLS["Cloudflare"], rules=Rules(select=(select,)))


def test_a_part_of_a_sign_in_page_can_be_selected():
    assert units(WALLS["GitLab login"], rules=Rules(select=("main p",)))


REDIRECTS = {
    "the address first": ("/u/login/identifier", f"<h1>Tervetuloa</h1><p>Anna osoitteesi.</p>{EMAIL}"),
    "a way back": ("/portti?next=%2Fterms", f"<h1>Tervetuloa</h1>{EMAIL}"),
    "another host": ("https://sso.example.org/start", "<h1>Valitse</h1><button>Google</button><button>Apple</button>"),
    "a password under long terms": ("/login", f"<h1>Acme</h1>{PROSE * 40}{LOGIN}"),
    "a script's sign-in": ("/oauth2/authorize?redirect_uri=x", "<p>Hetkinen, ole hyvä</p>"),
    "consent": ("https://consent.example.com/m?continue=x", f"<h1>Ennen kuin jatkat</h1>{PROSE * 20}"),
    "maintenance": ("/maintenance.html", "<h1>Palaamme pian</h1>"),
    "not found": ("/404.html", "<h1>Hups</h1><p>Täällä ei ole mitään.</p>"),
}
MOVES = {
    "a guide to signing in": ("/help/sign-in", f"<h1>Sign in</h1>{PROSE * 10}"),
    "a short page": ("/legal/terms", "<h1>Terms</h1><p>Be kind.</p>"),
    "a page with a login box": ("/club", f"<h1>Club</h1><p>The fee is 20 euros.</p>{LOGIN}"),
    "a page with a newsletter": ("/en/terms", f"<h1>Terms</h1><p>Be kind.</p>{EMAIL}"),
    "a note of where it was": ("/legal?redirect=%2Fterms", f"<h1>Terms</h1>{PROSE * 3}"),
    "a page on accounts": ("/accounts/terms", "<h1>Terms</h1><p>Be kind.</p>"),
}


@pytest.mark.parametrize("url, markup", **table(REDIRECTS))
def test_a_redirect_to_a_gate_fails_in_any_language(url, markup):
    with pytest.raises(Wall):
        units(bare("Acme", markup), url=url)


@pytest.mark.parametrize("url, markup", **table(MOVES))
def test_a_page_that_has_moved_is_read(url, markup):
    assert units(themed("Acme", markup), url=url)


@pytest.mark.parametrize(
    "asked, wall", [("/login", "GitLab login"), ("/http/404", "Shopify 404"), ("/status", "Drupal upkeep")]
)
def test_a_page_whose_own_address_names_the_subject_is_read(asked, wall):
    assert units(WALLS[wall], asked)


def test_a_wall_under_a_long_menu_is_one_though_a_part_is_selected():
    markup = bare("Acme", f"<nav>{'<a href=/a>A section of the site</a>' * 900}</nav><h1>Access denied</h1>")
    with pytest.raises(Wall, match="bot wall"):
        units(markup, rules=Rules(select=("h1",)))


@pytest.mark.parametrize("text", [PROSE * 50, "<div>A line of a long list</div>" * 600], ids=["prose", "lines"])
def test_only_the_selected_part_of_a_long_page_is_walked(text):
    too_deep_to_walk = "<div>" * 2100
    assert units(bare("Acme", f"<h1>Terms</h1>{text}{too_deep_to_walk}"), rules=Rules(select=("h1",)))


@pytest.mark.parametrize(
    "title", ["Siden blev ikke fundet", "Az oldal nem található", "Сторінку не знайдено", "找不到页面"]
)
def test_long_teasers_hide_no_missing_page_in_any_language(title):
    teaser = f'<article><h3><a href="/a">Another story</a></h3>{PROSE}</article>'
    with pytest.raises(Wall, match="not found"):
        units(themed(title, f"<h1>{title}</h1>{teaser * 60}"))


def test_a_long_dialog_hides_no_login_wall():
    with pytest.raises(Wall, match="login wall"):
        units(bare("Acme", f"<h1>Sign in</h1>{LOGIN}<div role=dialog>{PROSE * 60}</div>"))


def test_a_long_list_to_choose_from_hides_no_wall():
    countries = "".join(f"<option>Some country {n}" for n in range(300))
    with pytest.raises(Wall, match="bot wall"):
        units(bare("Acme", f"<h1>Access denied</h1><p>From <select>{countries}</select></p>"))


def test_ignore_text_hides_no_wall():
    with pytest.raises(Wall, match="bot wall"):
        units(bare("Acme", "<h1>Access denied</h1>"), rules=Rules(ignore_text=("denied",)))
