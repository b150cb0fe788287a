import pytest

from tests.support.pages import markdown, table

BANNERS = {
    "a dialog": "<div role=dialog><p>We use cookies. Accept all?</p></div>",
    "a named box with a button": '<div class="cookie-notice">This site uses cookies. <button>Got it</button></div>',
    "a named bar": '<div id="cookie-banner">We use cookies to count visits.</div>',
    "a known vendor": '<div id="onetrust-consent-sdk"><h2>Privacy centre</h2>Anything at all</div>',
    "in German": '<div id="cookieHinweis">Wir verwenden Cookies. <a href="#">Einverstanden</a></div>',
}
CONTENT = {
    "a policy's section": '<main><section id="cookie-consent"><h2>Cookies</h2>We use cookies for a year.',
    "a paragraph with such a name": '<p class="cookie-notice">We use cookies for a year.</p>',
    "a bakery": '<div class="cookie-banner">Oat cookies, fresh for a year</div>',
    "another dialog": "<div role=dialog>Prices are fixed for a year.</div>",
    "a wrapper with a flag": '<div class="has-cookie-banner"><h1>Terms</h1>We use cookies for a year.<a>OK</a>',
}


@pytest.mark.parametrize("banner", **table(BANNERS))
def test_a_banner_is_dropped_unless_quiet_is_off(banner):
    assert markdown(f"<p>Terms</p>{banner}") == "Terms"
    assert markdown(f"<p>Terms</p>{banner}", quiet=False) != "Terms"


@pytest.mark.parametrize("markup", **table(CONTENT))
def test_content_about_cookies_stays(markup):
    assert "for a year" in markdown(markup)
