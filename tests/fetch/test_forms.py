import pytest

from tests.support.fetching import fetch, no_proxies  # noqa: F401
from tests.support.pages import table
from tests.support.site import html

ASKS = '<input name="u"><input type="password" name="p">'
GIVEN = "u=ada&p=t%C3%A9"
FORMS = {  # the markup, and the method, path and body of its request
    "no method": (f'<form action="/in?old=1#top">{ASKS}</form>', f"GET /in?{GIVEN} "),
    "a base": (f'<base href="/in/"><form method=POST action="go">{ASKS}</form>', f"POST /in/go {GIVEN}"),
    "the button's own way": (
        f'<form action="/no">{ASKS}<button formaction="/in" formmethod="post">In</button></form>',
        f"POST /in {GIVEN}",
    ),
    "plain text": (f'<form method=post action=/in enctype="text/plain">{ASKS}</form>', "POST /in u=ada\r\np=té\r\n"),
    "accept-charset": (
        f'<form method=post action=/in accept-charset="x latin1">{ASKS}<input type=hidden name=_charset_></form>',
        "POST /in u=ada&p=t%E9&_charset_=windows-1252",
    ),
    "a letter that the charset lacks": (
        f'<form method=post action=/in accept-charset="koi8-r">{ASKS}</form>',
        "POST /in u=ada&p=t%26%23233%3B",
    ),
    "a form between a table's rows": (
        f"<table><form method=post action=/in><tr><td>{ASKS}</td></tr></form></table><input name=q>",
        f"POST /in {GIVEN}",
    ),
    "controls that name their form": (
        f"<input form=f name=a value=1><form id=f method=post action=/in>{ASKS}<input form=g name=b></form>",
        f"POST /in a=1&{GIVEN}",
    ),
}
CONTROLS = {  # further controls, and what they add to the body
    "an image button": ('<input type="image" name="go"><button name="no">', "&go.x=0&go.y=0"),
    "an image button without a name": ('<input type="image">', "&x=0&y=0"),
    "buttons that submit nothing": ("<button type=button name=a></button><button type=odd name=b></button>", "&b="),
    "a disabled fieldset": (
        "<fieldset disabled><legend><input name=a></legend><input name=b><p><input name=c></fieldset>",
        "&a=",
    ),
    "boxes": ("<input type=checkbox name=a checked><input type=checkbox name=b>", "&a=on"),
    "a list": ("<select name=a><option disabled>No<option> Two  words </select>", "&a=Two+words"),
    "a list of many": ("<select name=a multiple><option>1</select>", ""),
    "lines": ("<textarea name=a>\nb\nc</textarea>", "&a=b%0D%0Ac"),
}


def submitted(site, markup, charset="utf-8", **more):
    url = site.serve("/login", html(markup).encode(charset), content_type=f"text/html; charset={charset}")
    fetch(site.serve("/terms", html("Terms.")), login={"url": url, "form": {"u": ["ada"], "p": ["té"], **more}})
    return next(request for request in site.requests if request.path.startswith("/in"))


@pytest.mark.parametrize("markup, expected", **table(FORMS))
def test_the_request_that_a_form_makes(site, markup, expected):
    request = submitted(site, markup)
    assert f"{request.method} {request.path} {request.body.decode()}" == expected


@pytest.mark.parametrize("markup, added", **table(CONTROLS))
def test_what_a_control_sends(site, markup, added):
    assert submitted(site, f"<form method=post action=/in>{ASKS}{markup}</form>").body.decode() == GIVEN + added


@pytest.mark.parametrize("charset, sent", [("windows-1252", b"u=ada&p=t%E9"), ("utf-16", GIVEN.encode())])
def test_a_form_is_sent_in_the_charset_of_its_page(site, charset, sent):
    assert submitted(site, f"<form method=post action=/in>{ASKS}</form>", charset).body == sent


def test_the_user_may_name_the_button(site):
    buttons = "<button name=do value=join></button><button name=do value=enter formaction=/in></button>"
    request = submitted(site, f"<form method=post action=/join>{ASKS}{buttons}</form>", do=["enter"])
    assert request.body.decode() == f"{GIVEN}&do=enter"


def test_a_multipart_form(site):
    from werkzeug import Request

    request = submitted(
        site, f'<form method=post action=/in enctype="multipart/form-data">{ASKS}<input type=file name=f></form>'
    )
    read = Request.from_values(method="POST", data=request.body, content_type=request.headers["content-type"])
    assert (read.form.to_dict(), list(read.files)) == ({"u": "ada", "p": "té"}, ["f"])
    read.close()


def test_a_button_sends_the_password_to_no_other_origin(site, other_site):
    url = site.serve("/login", html(f'<form>{ASKS}<button formaction="{other_site.url}/in"></button></form>'))
    error = fetch(url, login={"url": url, "form": {"p": ["secret"]}})["error"]
    assert (other_site.host in error, other_site.requests) == (True, [])
