"""Signing in through a site's form, and again when the session ends. Tracks with the same login share a session."""

import threading
from collections.abc import Callable
from urllib.parse import unquote

from requests.cookies import RequestsCookieJar

from turbo.fetch import forms, posts
from turbo.fetch.cookies import is_within
from turbo.fetch.exchange import Answer, Payload
from turbo.model.settings import Form
from turbo.syntax import secrets, urls
from turbo.system.errors import Failure

Get = Callable[[str, Payload | None], Answer]  # asks for a URL with the session's cookies, and follows redirects

MAX_VAIN_RENEWALS = 3  # logins in a run that opened nothing; after that many, a 403 or 404 is believed
MAX_REFUSALS = 2  # new logins in a row after which the page still asked to sign in
_DOUBTFUL = (403, 404)  # some sites answer so when the session has ended
_REMEMBERED = 100  # cookie values; a site may renew its cookie with every answer


class Session:
    def __init__(self, url: str, form: Form, refused: dict[str, Failure]) -> None:
        """`refused` has the run's forms that were sent in vain, since several addresses may lead to one form."""
        self.url = secrets.expand_address(url)
        self.jar = RequestsCookieJar()
        self._fields = posts.fields_of(form)
        self._refused = refused
        self._lock = threading.Lock()
        self._form: forms.PageForm | None = None  # as the site last offered it
        self._failure: Failure | None = None  # of the login, which is then not tried again
        self._has_worked = False  # a page that was read in this run proved to be closed to guests
        self._is_used = False  # a page was read since the last login
        self._read: list[Callable[[], Answer]] = []  # each asks as a guest for a page that was read
        self._vain_renewals = self._refusals = 0
        self._passwords: dict[str, str] = {}
        self._tokens: dict[str, str] = {}

    def secrets(self) -> dict[str, str]:
        """Return the passwords and cookies that nothing may repeat, each with the name that stands for it."""
        values = [(cookie.value or "").strip('"') for cookie in self.jar.copy()]
        tokens = [value for value in values if secrets.is_token(unquote(value))]
        self._tokens = dict.fromkeys([*self._tokens][-_REMEMBERED:] + tokens, "cookie")
        return self._tokens | self._passwords

    def read(self, ask: Callable[[], Answer], ask_as_guest: Callable[[], Answer], get: Get) -> Answer:
        """Return what `ask` gets while we are signed in."""
        with self._lock:
            if self._form is None or self._failure:
                self._sign_in(get)
            self.secrets()  # the answer may repeat a cookie and replace it
            answer = ask()
            is_signed_out = self._is_signed_out(answer)
            if self._may_have_ended(answer, is_signed_out=is_signed_out):
                self._sign_in(get)
                answer = ask()
                is_signed_out = self._is_signed_out(answer)
                self._vain_renewals += answer.status in _DOUBTFUL
                self._refusals = self._refusals + 1 if is_signed_out else 0
            if is_signed_out:
                raise Failure("the login did not open this page: the site asks to sign in again", code="login")
            if answer.status < 400:
                self._is_used = True
                if not self._has_worked:
                    self._read.append(ask_as_guest)
            return answer

    def _may_have_ended(self, answer: Answer, *, is_signed_out: bool) -> bool:
        """Say whether a new login is worth trying. A wrong password that is sent again may lock the account."""
        if not (is_signed_out or answer.status in _DOUBTFUL):
            return False
        self._has_worked = self._has_worked or self._has_opened_a_page()
        if not self._has_worked:
            return False
        if is_signed_out:  # even a new session may have ended, if the last page was a link that signs out
            return self._refusals < MAX_REFUSALS
        return self._is_used and self._vain_renewals < MAX_VAIN_RENEWALS

    def _has_opened_a_page(self) -> bool:
        """Say whether a page that was read is closed to guests. A public one proves no password."""
        while self._read:
            answer = self._read.pop()()
            if self._is_signed_out(answer) or answer.status in _DOUBTFUL:
                return True
        return False

    def _is_signed_out(self, answer: Answer) -> bool:
        """Say whether an answer asks for the login. A form that changes the password has other fields."""
        assert self._form
        questions = self._form.questions
        return answer.status == 401 or any(questions and form.questions == questions for form in forms.forms_in(answer))

    def _sign_in(self, get: Get) -> None:
        if not self._failure:
            try:
                self._send_form(get)
            except Failure as failure:
                self._failure = failure
        if self._failure:
            raise Failure(f"the login failed: {self._failure}", code="login", transient=self._failure.transient)

    def _send_form(self, get: Get) -> None:
        self.secrets()
        self.jar.clear()
        self._is_used = False
        page = _successful(get(self.url, None), "its page")
        self._form = form = forms.login_form(page, [name for name, _ in self._fields])
        self._passwords = {value: name for name, value in self._fields if form.types[name] == "password"}
        if not is_within(form.action, self.url):
            where = urls.origin_of(form.action) if urls.is_web(form.action) else "a script"
            raise Failure(f"its form goes to {where}, and a password is sent only to the origin of the login's url")
        sent = repr((form.action.partition("?")[0], sorted(self._fields)))
        if sent not in self._refused:
            try:
                self._post(form, page, get)
            except Failure as failure:  # the site may have counted the try, so it earns no early retry
                self._refused[sent] = Failure(str(failure))
        if sent in self._refused:
            raise self._refused[sent]

    def _post(self, form: forms.PageForm, page: Answer, get: Get) -> None:
        headers = {"Content-Type": posts.FORM_TYPE, "Origin": urls.origin_of(page.url), "Referer": page.url}
        answer = get(form.action, Payload(posts.form_text(form.filled(self._fields)).encode(), headers))
        # The page that a successful login leads to may be missing or closed, and is not what we came for.
        if answer.url == form.action or answer.status >= 500:
            _successful(answer, "its form")
        if self._is_signed_out(answer):
            raise Failure("the site asks to sign in again; check the name and the password")


def _successful(answer: Answer, what: str) -> Answer:
    if answer.status >= 400:
        raise Failure(f"{what} was answered with HTTP {answer.status}", transient=answer.status >= 500)
    return answer
