import pytest

from tests.support.pages import page, table
from turbo.system.errors import Failure

PROSE = "<p>" + "Many people meet this on the web each day, and wonder what it is for. " * 14
WALLS = {
    "a challenge": ("<title>Just a moment...</title><p>Enable JavaScript and cookies to continue", "bot wall"),
    "by its script alone": ("<p>Un momento</p><script>window._cf_chl_opt={}</script>", "bot wall"),
    "a refusal": (
        "<h1>Access Denied</h1>You don't have permission to access this server.<p>Reference 18.4",
        "bot wall",
    ),
    "a captcha": (
        "<h1>Example Shop</h1><p>Please verify you are a human.</p><div class=g-recaptcha></div>",
        "bot wall",
    ),
    "a login form": (
        "<title>Sign in · Example</title><form><input type=password></form><p>New here? Join us.",
        "login wall",
    ),
    "a login notice": ("<h1>Login required</h1><p>Please log in to view this page.", "login wall"),
    "maintenance": (
        "<h1>We'll be back soon!</h1><p>Sorry, we're performing some maintenance at the moment.",
        "maintenance",
    ),
    "a bare line": ("<p>Briefly unavailable for scheduled maintenance. Check back in a minute.", "maintenance"),
    "not found": ("<title>Page not found | Example</title><h1>Oops!</h1><p>We couldn't find that page.", "not found"),
    "a bare 404": ("<h1>404</h1><a href=/>Home</a>", "not found"),
}
PAGES = {
    "an article about CAPTCHAs": f"<title>Are you a robot?</title><h1>Verify you are human</h1>{PROSE}",
    "a short one": '<h1>How CAPTCHAs work</h1><p>They say "verify you are human", and show pictures.',
    "a page about 404": f"<h1>404 Not Found</h1><p>The page was not found.{PROSE}",
    "a short guide": "<h1>Fixing page not found errors</h1><p>Check the address first.",
    "a notice of maintenance": "<h1>Pool news</h1><p>The pool is closed for maintenance on Monday.",
    "a page with a login box": "<h1>Opening hours</h1><p>We open at nine on weekdays.<form><input type=password>",
    "a contact form": "<h1>Contact</h1><p>Write to us.</p><div class=g-recaptcha></div>",
}


@pytest.mark.parametrize("markup, kind", **table(WALLS))
def test_a_wall_is_named_unless_quiet_is_off(markup, kind):
    with pytest.raises(Failure, match=kind):
        page(markup)
    assert page(markup, quiet=False)["units"]


@pytest.mark.parametrize("markup", **table(PAGES))
def test_a_page_is_still_a_page(markup):
    assert page(markup)["units"]


def test_a_wall_explains_a_selector_that_misses():
    with pytest.raises(Failure, match="bot wall"):
        page(WALLS["a challenge"][0], select="#terms")
