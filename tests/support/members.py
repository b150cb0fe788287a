"""A site with a real login form: a hidden token for each visitor, and sessions that end."""

import secrets
from http.cookies import SimpleCookie
from urllib.parse import parse_qs

from tests.support.site import Answer, html

PASSWORD = "tea & c@ke/99"
FORM = """
<form action="/search"><input name="q"></form>
<form action="/join" method="post"><input name="user"><input name="mail"><input type="password" name="pass"></form>
<form action="{action}" method="post"><input type="hidden" name="token" value="{token}">
<input name="user"><input type="password" name="pass"><input type="checkbox" name="stay">
<button name="do" value="enter">Enter</button><button name="do" value="forgot">Forgot</button></form>
"""


def page(text, status=200, **headers):
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return Answer(text.encode(), status, {"Content-Type": "text/html; charset=utf-8", **named})


class Members:
    """A session ends after `lifetime` pages. Whoever has none gets what `signed_out` returns."""

    def __init__(self, site, lifetime=1000):
        self.site, self.lifetime, self.action = site, lifetime, "/session"
        self.signed_out = lambda _: page("", 302, Location="/login")
        self.tokens, self.sessions, self.posted = {}, {}, []
        self.login = {"url": f"{site.url}/login", "form": {"user": "ada", "pass": PASSWORD}}
        site.answers |= {"/login": self.form, "/session": self._enter}

    def serve(self, path, text, **headers):
        """In the text, {session} stands for the visitor's cookie."""

        def answer(handler):
            session = _cookie(handler, "session")
            if self.sessions.get(session, 0) < 1:
                return self.signed_out(handler)
            self.sessions[session] -= 1
            return page(text.replace("{session}", session), **headers)

        self.site.answers[path] = answer
        return self.site.url + path

    def form(self, _):
        visitor = secrets.token_hex(12)
        self.tokens[visitor] = secrets.token_hex(12)
        form = FORM.format(action=self.action, token=self.tokens[visitor])
        return page(html(form.strip(), title="Sign in"), Set_Cookie=f"visitor={visitor}")

    def _enter(self, handler):
        self.posted.append(fields := parse_qs(handler.asked.body.decode()))
        token = self.tokens.get(_cookie(handler, "visitor"))
        if fields.get("token") != [token] or handler.asked.headers.get("origin") != self.site.url:
            return page("", 403)
        if fields != {"token": [token], "user": ["ada"], "pass": [PASSWORD], "do": ["enter"]}:
            return self.form(handler)
        self.sessions[session := secrets.token_hex(12)] = self.lifetime
        return page("", 303, Location="/welcome", Set_Cookie=f"session={session}; HttpOnly")


def _cookie(handler, name):
    found = SimpleCookie(handler.asked.headers.get("cookie", "")).get(name)
    return found.value if found else ""
